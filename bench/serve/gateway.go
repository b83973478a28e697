package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

const token = "the-token-of-a-benchmark"

type object = map[string]any

// gateway is a running "conch serve", whose every engine leads to one provider.
type gateway struct {
	client
	conch, home string
	env         []string
	process     *os.Process
	replies     chan string // what the provider streams next
	stop        func()
}

func startGateway(conch, dir, home string) *gateway {
	g := &gateway{conch: conch, home: home, replies: make(chan string, 1)}
	provider := httptest.NewServer(http.HandlerFunc(g.provide))
	g.env = []string{"PATH=", "HOME=" + home, "CONCH_HOME=" + home, "XDG_CACHE_HOME=" + filepath.Join(dir, "cache"), "CONCH_TOKEN=" + token}
	for _, name := range []string{"OPENAI_BASE_URL", "ANTHROPIC_BASE_URL", "OPENROUTER_BASE_URL", "OLLAMA_HOST"} {
		g.env = append(g.env, name+"="+provider.URL)
	}
	cmd := g.command("serve", "--addr", "127.0.0.1:0", "-e", "mock")
	out := must(cmd.StdoutPipe())
	must(0, cmd.Start())
	g.process, g.stop = cmd.Process, func() {
		_ = cmd.Process.Signal(os.Interrupt)
		_ = cmd.Wait()
		provider.Close()
	}
	url, _, _ := strings.Cut(must(bufio.NewReader(out).ReadString('\n')), "/#")
	g.client = client(url)
	return g
}

func (g *gateway) command(args ...string) *exec.Cmd {
	cmd := exec.Command(g.conch, args...)
	cmd.Env = g.env
	return cmd
}

// provide speaks just enough of OpenAI's API, at about 100 KB a second.
func (g *gateway) provide(w http.ResponseWriter, r *http.Request) {
	switch r.URL.Path {
	case "/models":
		fmt.Fprint(w, `{"data":[{"id":"parrot"}]}`)
	case "/chat/completions":
		w.Header().Set("Content-Type", "text/event-stream")
		for piece := range slices.Chunk([]rune(<-g.replies), 200) {
			fmt.Fprintf(w, `data: {"choices":[{"delta":{"content":%s}}]}`+"\n\n", must(json.Marshal(string(piece))))
			_ = http.NewResponseController(w).Flush()
			time.Sleep(2 * time.Millisecond)
		}
		fmt.Fprint(w, `data: {"choices":[{"finish_reason":"stop"}]}`+"\n\n")
	default:
		http.NotFound(w, r)
	}
}

// processorTime is what the gateway's threads have used so far.
func (g *gateway) processorTime() (sum time.Duration) {
	for _, file := range must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", g.process.Pid))) {
		var used time.Duration
		text, _ := os.ReadFile(file) // A thread may have ended.
		_, _ = fmt.Sscan(string(text), &used)
		sum += used
	}
	return sum
}

// memory returns a line of a process's status, in MB.
func memory(pid int, field string) float64 {
	_, rest, _ := strings.Cut(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)))), field+":")
	return must(strconv.ParseFloat(strings.Fields(rest)[0], 64)) / 1024
}

// client is the URL of a gateway that takes the token.
type client string

// call returns the answer to a line such as "GET /api/info", which must succeed.
func (c client) call(line string, body []byte, headers ...string) []byte {
	method, path, _ := strings.Cut(line, " ")
	req := must(http.NewRequest(method, string(c)+path, bytes.NewReader(body)))
	req.Header.Set("Authorization", "Bearer "+token)
	req.Header.Set("Content-Type", "application/json")
	for pair := range slices.Chunk(headers, 2) {
		req.Header.Set(pair[0], pair[1])
	}
	resp, err := http.DefaultClient.Do(req)
	must(0, err)
	defer resp.Body.Close()
	data := must(io.ReadAll(resp.Body))
	if resp.StatusCode >= http.StatusMultipleChoices {
		panic(fmt.Sprintf("%s: %s", line, data))
	}
	return data
}

func encode(v any) []byte {
	var b bytes.Buffer
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false) // as a browser writes it
	must(0, enc.Encode(v))
	return b.Bytes()
}

// answer has the fields of the gateway's answers that lead to other requests.
type answer struct {
	Attachment                           struct{ ID string }
	Conversation                         struct{ Seq int64 }
	ConversationID, URL, Thumbnail, Next string
}

func decode(data []byte) (a answer) {
	must(0, json.Unmarshal(data, &a))
	return a
}

func (c client) upload(name string, data []byte) string {
	return decode(c.call("POST /api/attachments", data, "Content-Type", "application/octet-stream", "X-Conch-Name", name)).Attachment.ID
}

func (c client) send(message object) string {
	return decode(c.call("POST /api/conversations/send", encode(message))).ConversationID
}

// await returns once the chat has no running reply.
func (c client) await(chat string) {
	seq := decode(c.call("GET /api/conversations/"+chat+"?limit=1", nil)).Conversation.Seq
	c.call("GET /api/conversations/"+chat+"/events?until=idle", nil, "Last-Event-ID", fmt.Sprint(seq))
}
