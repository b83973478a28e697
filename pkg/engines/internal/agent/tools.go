package agent

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"conch.example/conch.git/internal/toolserver"
	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/engines/internal/turn"
)

const (
	// TokenVariable gives an agent the token for a turn's tools. The token is in no
	// file and no argument, since an old Codex's shell can read any file.
	TokenVariable = "CONCH_TOOLS_TOKEN"
	// authorization stands in the agent's settings. Claude Code fills it in.
	authorization = "Bearer ${" + TokenVariable + "}"
	// mostRefusals is how often a model may call a tool after it was told to stop.
	mostRefusals = 5
)

// IsToolServer reports whether an integration is the one that [WithTools] adds.
func IsToolServer(in engines.Integration) bool { return in.Headers["Authorization"] == authorization }

// WithToolServer returns a request with its tools as one more integration, at this address.
func WithToolServer(req engines.Request, url string) engines.Request {
	if len(req.Tools) == 0 {
		return req
	}
	server := engines.Integration{Name: "conch", URL: url, Headers: map[string]string{"Authorization": authorization}}
	for slices.ContainsFunc(req.Integrations, func(in engines.Integration) bool { return ServerName(in) == server.Name }) {
		server.Name += "_chat"
	}
	req.Integrations = append(slices.Clone(req.Integrations), server)
	return req
}

// WithTools serves a request's tools over MCP, on loopback, while run runs the
// agent. It gives run the request and the environment that lead the agent there.
func WithTools(ctx context.Context, t *turn.Turn, req engines.Request, env []string, run func(context.Context, engines.Request, []string) error) error {
	if len(req.Tools) == 0 {
		return run(ctx, req, env)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return fmt.Errorf("can't offer the tools: %w", err)
	}
	ctx, cancel := context.WithCancel(ctx)
	calls := &toolCalls{toolbox: t.Toolbox(req), turn: ctx, endTurn: cancel}
	token := rand.Text()
	server := &http.Server{Handler: calls.handler(req.Tools, token), ReadHeaderTimeout: time.Minute}
	go server.Serve(listener) //nolint:errcheck // It ends when it is closed.

	env = append(bypassProxy(env), TokenVariable+"="+token)
	err = run(ctx, WithToolServer(req, "http://"+listener.Addr().String()+"/mcp"), env)
	cancel()
	_ = server.Close()
	// A call that is still running must not report to a turn that has ended.
	calls.running.Lock()
	defer calls.running.Unlock()
	if calls.refusals.Load() > mostRefusals {
		return t.Stop(turn.ToolLimit, "")
	}
	return err
}

// toolCalls runs the calls that an agent makes in one turn.
type toolCalls struct {
	toolbox  *turn.Toolbox
	turn     context.Context
	endTurn  context.CancelFunc
	running  sync.Mutex
	refusals atomic.Int32
}

func (c *toolCalls) handler(tools []engines.Tool, token string) http.Handler {
	tools = slices.Clone(tools)
	for i, tool := range tools {
		tools[i].Run = func(_ context.Context, arguments json.RawMessage, _ int) (engines.Message, error) {
			return c.run(tool.Name, arguments)
		}
	}
	server := toolserver.New(tools, "1")
	serve := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+token)) != 1 {
			http.Error(w, "wrong token", http.StatusForbidden)
			return
		}
		serve.ServeHTTP(w, r)
	})
}

func (c *toolCalls) run(name string, arguments json.RawMessage) (engines.Message, error) {
	c.running.Lock()
	defer c.running.Unlock()
	if c.toolbox.UsedUp() && c.refusals.Add(1) > mostRefusals {
		c.endTurn()
	}
	if err := c.turn.Err(); err != nil {
		return engines.Message{}, err
	}
	return c.toolbox.Call(c.turn, name, string(arguments), 1)
}

// bypassProxy keeps the tools' results from going through the person's proxy.
func bypassProxy(env []string) []string {
	value := func(name string) string {
		for _, pair := range env {
			if value, ok := strings.CutPrefix(pair, name+"="); ok {
				return value
			}
		}
		return ""
	}
	hosts := cmp.Or(value("NO_PROXY"), value("no_proxy"))
	if hosts != "*" {
		hosts = strings.TrimPrefix(hosts+",127.0.0.1", ",")
	}
	// Of two values of a variable, the later holds.
	return append(slices.Clone(env), "NO_PROXY="+hosts, "no_proxy="+hosts)
}
