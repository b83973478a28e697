// Command mcp times 'conch mcp' as a client sees it: from its start to the list of
// tools, and each tool's first and second call, in a new server each time.
//
// Its arguments are a root, the path to ask about, the words to search for, the
// path to read and, for a table, the SQL.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func main() {
	root, path, words, place := os.Args[1], os.Args[2], os.Args[3], os.Args[4]
	start := time.Now()
	session := connect(root)
	_, err := session.ListTools(context.Background(), nil)
	check(err)
	fmt.Printf("  %-14s %6d", path, time.Since(start).Milliseconds())
	check(session.Close())

	timeCalls(root, "outline", map[string]string{"path": path})
	timeCalls(root, "search", map[string]string{"path": path, "words": words})
	timeCalls(root, "read", map[string]string{"path": place})
	if len(os.Args) > 5 {
		timeCalls(root, "query", map[string]string{"path": path, "sql": os.Args[5]})
	}
	fmt.Println()
}

func connect(root string) *mcp.ClientSession {
	client := mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil)
	session, err := client.Connect(context.Background(), &mcp.CommandTransport{Command: exec.Command("conch", "mcp", "--root", root)}, nil)
	check(err)
	return session
}

func timeCalls(root, tool string, arguments map[string]string) {
	session := connect(root)
	var took [2]int64
	for i := range took {
		start := time.Now()
		result, err := session.CallTool(context.Background(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
		check(err)
		if result.IsError {
			log.Fatalf("%s failed: %s", tool, result.Content[0].(*mcp.TextContent).Text)
		}
		took[i] = time.Since(start).Milliseconds()
	}
	check(session.Close())
	fmt.Printf(" %7d %5d", took[0], took[1])
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
