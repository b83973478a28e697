// Serve puts load on the gateway, for bench/serve.sh. It reads /proc, so it
// runs on Linux.
//
//	serve uploads URL PID FILE   twenty uploads at once, beside other requests
//	serve previews URL FILE...   the first window on each file
//	serve cycles N               upload, send and delete, in a gateway of its own
//	serve replies                long replies as they stream, and a long chat
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

func main() {
	log.SetFlags(0)
	switch args := os.Args[1:]; {
	case len(args) == 4 && args[0] == "uploads":
		uploads(client(args[1]), args[2], args[3])
	case len(args) >= 2 && args[0] == "previews":
		previews(client(args[1]), args[2:])
	case len(args) == 2 && args[0] == "cycles":
		cycles(must(strconv.Atoi(args[1])))
	case len(args) == 1 && args[0] == "replies":
		stream()
		longChat()
	default:
		log.Fatal("run bench/serve.sh")
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

// client is the URL of a gateway that takes CONCH_TOKEN.
type client string

// call returns the answer to a line such as "GET /api/info", which must succeed.
func (c client) call(line string, body io.Reader, headers ...string) []byte {
	method, path, _ := strings.Cut(line, " ")
	req := must(http.NewRequest(method, string(c)+path, body))
	req.Header.Set("Authorization", "Bearer "+os.Getenv("CONCH_TOKEN"))
	req.Header.Set("Content-Type", "application/json")
	for pair := range slices.Chunk(headers, 2) {
		req.Header.Set(pair[0], pair[1])
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		log.Fatal(err)
	}
	data := must(io.ReadAll(resp.Body))
	if _ = resp.Body.Close(); resp.StatusCode >= http.StatusMultipleChoices {
		log.Fatalf("%s: %s", line, data)
	}
	return data
}

func (c client) upload(name string, data []byte) string {
	var out struct{ Attachment struct{ ID string } }
	must(0, json.Unmarshal(c.call("POST /api/attachments", bytes.NewReader(data), "Content-Type", "application/octet-stream", "X-Conch-Name", name), &out))
	return out.Attachment.ID
}

func (c client) send(chat, text string, attachments ...string) string {
	var out struct{ ConversationID string }
	body := must(json.Marshal(map[string]any{"conversationId": chat, "text": text, "attachments": attachments, "engine": "mock"}))
	must(0, json.Unmarshal(c.call("POST /api/conversations/send", bytes.NewReader(body)), &out))
	return out.ConversationID
}

func timed(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}

func report(what string, times []time.Duration) {
	slices.Sort(times)
	ms := func(share int) float64 { return times[(len(times)-1)*share/100].Seconds() * 1000 }
	fmt.Printf("  %9.1f ms  %s (median of %d; slowest %.1f ms)\n", ms(50), what, len(times), ms(100))
}

// memory returns a line of a process's status, in MB.
func memory(pid, field string) float64 {
	_, rest, _ := strings.Cut(string(must(os.ReadFile("/proc/"+pid+"/status"))), field+":")
	return must(strconv.ParseFloat(strings.Fields(rest)[0], 64)) / 1024
}

func uploads(c client, pid, file string) {
	data, ids := must(os.ReadFile(file)), make([]string, 20)
	chat := c.send("", "hello")
	others := []struct{ line, body string }{
		{"GET /api/info", ""},
		{"GET /api/conversations/" + chat, ""},
		{"POST /api/plan", `{"engine":"mock","text":"hello"}`},
		{"PUT /api/drafts/new", `{"text":"hello"}`},
	}
	times, finished := make([][]time.Duration, len(others)), make(chan struct{})
	var uploading, probing sync.WaitGroup
	for i, o := range others {
		probing.Go(func() {
			for {
				times[i] = append(times[i], timed(func() { c.call(o.line, strings.NewReader(o.body)) }))
				select {
				case <-finished:
					return
				case <-time.After(10 * time.Millisecond):
				}
			}
		})
	}
	took := timed(func() {
		for i := range ids {
			uploading.Go(func() { ids[i] = c.upload(filepath.Base(file), data) })
		}
		uploading.Wait()
	})
	close(finished)
	probing.Wait()
	fmt.Printf("Twenty uploads at once\n  %9.0f ms  %.0f MB at the peak\n", took.Seconds()*1000, memory(pid, "VmHWM"))
	for i, o := range others {
		report("meanwhile "+strings.Replace(o.line, chat, "{id}", 1), times[i])
	}
	for _, id := range ids {
		c.call("DELETE /api/attachments/"+id, nil)
	}
}

func previews(c client, files []string) {
	fmt.Println("Previews of 30 MB")
	for _, file := range files {
		var times []time.Duration
		for range 5 {
			id := c.upload(filepath.Base(file), must(os.ReadFile(file)))
			times = append(times, timed(func() { c.call("GET /api/attachments/"+id+"/preview", nil) }))
			c.call("DELETE /api/attachments/"+id, nil)
		}
		report(filepath.Base(file), times)
	}
}
