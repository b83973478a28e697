// Command query times a chat's first and second tool call on each of some tables,
// and the first of a later process, which has only what the store kept.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"time"

	"conch.example/conch.git/internal/tools"
	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/prompt"
)

// folderCache stands for the store's copies of one attachment.
type folderCache string

func (dir folderCache) Get(key string) (io.ReadSeekCloser, bool) {
	f, err := os.Open(filepath.Join(string(dir), key))
	return f, err == nil
}

func (dir folderCache) Put(key string, fill func(io.Writer) error) {
	f, err := os.Create(filepath.Join(string(dir), key))
	check(err)
	check(fill(f))
	check(f.Close())
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	fmt.Printf("A chat's tool calls %22s %9s %15s\n", "first", "second", "later process")
	for _, path := range os.Args[2:] {
		timeCalls(path, "query", map[string]string{"path": path, "sql": os.Args[1]})
		timeCalls(path, "search", map[string]string{"path": path, "words": "Customer 4711"})
		timeCalls(path, "read", map[string]string{"path": path + "#50000-50100"})
	}
}

func timeCalls(path, name string, arguments map[string]string) {
	dir, err := os.MkdirTemp("", "conch-bench-")
	check(err)
	defer os.RemoveAll(dir)
	inputs := []prompt.Input{{Name: path, Cache: folderCache(dir), Open: func() (io.ReadCloser, error) { return os.Open(path) }}}
	raw, err := json.Marshal(arguments)
	check(err)
	took := func(all []engines.Tool) float64 {
		start := time.Now()
		for _, tool := range all {
			if tool.Name == name {
				_, err := tool.Run(context.Background(), raw, 40_000)
				check(err)
			}
		}
		return time.Since(start).Seconds() * 1000
	}
	set, later := tools.ForAttachments(inputs, tools.Options{}), tools.ForAttachments(inputs, tools.Options{})
	defer set.Close()
	defer later.Close()
	fmt.Printf("  %-7s %-22s %6.0f ms %6.0f ms %12.0f ms\n", name, path, took(set.Tools()), took(set.Tools()), took(later.Tools()))
}
