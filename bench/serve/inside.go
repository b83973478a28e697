package main

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"time"

	"conch.example/conch.git/pkg/chat"
	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/engines/mock"
	"conch.example/conch.git/pkg/plan"
	"conch.example/conch.git/pkg/server"
	"conch.example/conch.git/pkg/store"
)

// inside runs a gateway in this process, where its goroutines can be counted.
func inside(engine engines.Engine, work func(client)) {
	ctx, stop := context.WithCancel(context.Background())
	s := must(store.Open(ctx, os.Getenv("CONCH_HOME")))
	defer s.Close()
	l := must(server.Listen(ctx, "127.0.0.1:0"))
	go func() {
		defer stop()
		work(client("http://" + l.Addr().String()))
	}()
	opt := chat.Options{Engines: []engines.Engine{engine}, Budget: plan.DefaultBudget}
	must(0, server.New(server.Options{Store: s, Chat: opt, Token: os.Getenv("CONCH_TOKEN")}).Serve(ctx, l))
}

func cycles(n int) {
	fmt.Println("Cycles of upload, send, stream and delete")
	inside(mock.New(), func(c client) {
		start := time.Now()
		for i := 1; i <= n; i++ {
			id := c.send("", fmt.Sprint("Message ", i), c.upload("notes.txt", []byte(strings.Repeat(fmt.Sprintln("line", i), 200))))
			c.call("GET /api/conversations/"+id+"/events?until=idle&render=true", nil)
			c.call("DELETE /api/conversations/"+id, nil)
			if i == n/100 || i%max(1, n/5) == 0 {
				fmt.Printf("  %9d in %3.0f s: %s\n", i, time.Since(start).Seconds(), holdings())
			}
		}
	})
}

func holdings() string {
	http.DefaultClient.CloseIdleConnections()
	time.Sleep(100 * time.Millisecond)
	runtime.GC()
	debug.FreeOSMemory()
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	return fmt.Sprintf("%.2f MB of heap, %.1f MB resident, %d goroutines, %d open files",
		float64(m.HeapAlloc)/store.MB, memory("self", "VmRSS"), runtime.NumGoroutine(), len(must(os.ReadDir("/proc/self/fd"))))
}

// parrot streams the person's words back, with a pause after every 200 bytes.
type parrot struct {
	mock.Engine
	pause time.Duration
}

func (p parrot) Send(_ context.Context, req engines.Request, emit func(engines.Event)) error {
	for text := req.Messages[len(req.Messages)-1].Text; text != ""; time.Sleep(p.pause) {
		n := min(200, len(text))
		emit(engines.Event{Text: text[:n]})
		text = text[n:]
	}
	return nil
}

func stream() {
	fmt.Println("A reply, rendered as it streams")
	inside(parrot{pause: 5 * time.Millisecond}, func(c client) {
		for _, shape := range []struct{ name, head, line string }{
			{"prose", "", "Paragraph %d has *some* words, and `code` among them.\n\n"},
			{"one code block", "```go\n", "total += price(%d, \"each\") // before tax\n"},
			{"one table", "| a | b |\n|---|---|\n", "| row %d | another cell of the table |\n"},
		} {
			for _, size := range []int{20 << 10, 200 << 10} {
				var text strings.Builder
				for text.WriteString(shape.head); text.Len() < size; {
					fmt.Fprintf(&text, shape.line, text.Len())
				}
				before := processorTime()
				events := c.call("GET /api/conversations/"+c.send("", text.String())+"/events?until=idle&render=true", nil)
				fmt.Printf("  %9d ms  of processor time, and %d KB sent: %d KB of %s\n", (processorTime() - before).Milliseconds(), len(events)>>10, size>>10, shape.name)
			}
		}
	})
}

func longChat() {
	fmt.Println("A chat of 500 messages, each 2 KB of prose and code")
	text := strings.Repeat("A paragraph has *some* words, and `code` among them, and goes on for a while.\n\n", 15) +
		"```python\n" + strings.Repeat("total += price(12, 'each')  # before tax\n", 20) + "```\n"
	inside(parrot{}, func(c client) {
		id := ""
		for range 250 {
			id = c.send(id, text)
		}
		for _, limit := range []string{"20", "250"} {
			var times []time.Duration
			for range 5 {
				times = append(times, timed(func() { c.call("GET /api/conversations/"+id+"?limit="+limit, nil) }))
			}
			report("its last "+limit+" turns", times)
		}
	})
}

func processorTime() time.Duration {
	const tick = 10 * time.Millisecond
	var user, system time.Duration
	fields := strings.Fields(string(must(os.ReadFile("/proc/self/stat"))))
	must(fmt.Sscan(fields[13]+" "+fields[14], &user, &system))
	return (user + system) * tick
}
