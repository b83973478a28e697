package server

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"conch.example/conch.git/pkg/store"
)

// pipeListener serves connections in memory, which lets a test run on a fake clock.
type pipeListener struct {
	conns  chan net.Conn
	closed context.Context
	close  func()
}

func (l *pipeListener) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 1} }
func (l *pipeListener) Close() error   { l.close(); return nil }

func (l *pipeListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.closed.Done():
		return nil, net.ErrClosed
	}
}

type pipeConn struct {
	net.Conn
	local net.Addr
}

func (c pipeConn) LocalAddr() net.Addr { return c.local }

// onFakeClock runs a test against a gateway with its real time limits.
func onFakeClock(t *testing.T, test func(*testing.T, *gateway)) {
	synctest.Test(t, func(t *testing.T) {
		l := &pipeListener{conns: make(chan net.Conn)}
		l.closed, l.close = context.WithCancel(context.Background())
		g := startOn(t, t.TempDir(), l)
		g.connect = func() net.Conn {
			client, server := net.Pipe()
			l.conns <- pipeConn{server, l.Addr()}
			return client
		}
		g.client.Transport = &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) { return g.connect(), nil }}
		g.client.Timeout = 0
		test(t, g)
	})
}

func TestStalledAndSlowClientsTimeOut(t *testing.T) {
	onFakeClock(t, func(t *testing.T, g *gateway) {
		drip := func(length int) net.Conn {
			conn := g.dial(fmt.Sprintf("Content-Length: %d\r\n\r\n", length))
			go func() {
				for range length {
					if _, err := conn.Write([]byte("a")); err != nil {
						return
					}
					select {
					case <-time.After(g.times.stall / 2):
					case <-t.Context().Done():
					}
				}
			}()
			return conn
		}
		wantStatus(t, g.dial("Content-Length: 100\r\n\r\nhalf"), http.StatusRequestTimeout)
		// An upload may take longer than a stall, but not for ever.
		wantStatus(t, drip(20), http.StatusOK)
		wantStatus(t, drip(10000), http.StatusRequestTimeout)
		if _, err := io.ReadAll(g.dial("")); err != nil {
			t.Errorf("a connection that stalled in its headers was not closed: %v", err)
		}
		if swept := must(g.Store.Sweep(t.Context(), store.SweepOptions{OlderThan: time.Nanosecond})); len(swept.Uploads) != 1 {
			t.Errorf("stored: %v", swept.Uploads)
		}
		g.wantNothingStored()
	})
}

func TestOnlyAClientThatStopsReadingIsDropped(t *testing.T) {
	onFakeClock(t, func(t *testing.T, g *gateway) {
		const size = 1 << 20
		a := must(g.Store.Add(t.Context(), bytes.NewReader(make([]byte, size)), store.Upload{}))
		id := g.post(object{"text": strings.Repeat("word ", size/5)})
		g.turns(id)
		for _, route := range []string{"attachments/" + a.ID, "conversations/" + id, "conversations/" + id + "/events?until=idle"} {
			for pause, whole := range map[time.Duration]bool{g.times.stall / 2: true, 2 * g.times.stall: false} {
				resp, err := g.client.Do(g.request("GET /api/"+route, nil))
				if err != nil {
					t.Fatal(err)
				}
				for range 8 {
					time.Sleep(pause)
					_, _ = io.CopyN(io.Discard, resp.Body, 8<<10)
				}
				if _, err := io.Copy(io.Discard, resp.Body); (err == nil) != whole {
					t.Errorf("%s, read every %v: %v", route, pause, err)
				}
				_ = resp.Body.Close()
			}
		}
	})
}

func TestStalledClientsHoldLittleMemory(t *testing.T) {
	onFakeClock(t, func(t *testing.T, g *gateway) {
		const size = 5 << 20
		id := g.post(object{"text": "go on", "engine": "puppet"})
		g.puppet.say(strings.Repeat("word ", size/5))
		g.puppet.end(nil)
		g.turns(id)
		heap := func() int {
			synctest.Wait()
			runtime.GC()
			runtime.GC() // Pools are emptied by the second one.
			var m runtime.MemStats
			runtime.ReadMemStats(&m)
			return int(m.HeapAlloc)
		}
		before := heap()
		for range 20 {
			conn := g.connect()
			defer conn.Close()
			ok := g.request("GET /api/conversations/"+id+"/events?render=true", nil).Write(conn)
			resp, err := http.ReadResponse(bufio.NewReader(conn), nil) //nolint:bodyclose // Its connection is closed.
			if ok != nil || err != nil || resp.StatusCode != http.StatusOK {
				t.Fatal(ok, err)
			}
		}
		for range 200 {
			defer g.dial("Content-Length: 1000000\r\n\r\nhalf").Close()
		}
		if held := heap() - before; held > 9*size {
			t.Errorf("they hold %d MB", held>>20)
		}
	})
}
