package server

import (
	"errors"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"conch.example/conch.git/pkg/store"
)

func TestEveryRouteIsGuarded(t *testing.T) {
	g := start(t)
	picture := g.add("shot.png", input("png-named.jpg"))
	chat := g.post(object{"text": "secret words"})
	_, grant, _ := strings.Cut(g.linksOf(picture).URL, "?")
	_, port, _ := net.SplitHostPort(g.addr)

	// These are all the routes that need no token.
	open := map[string]bool{"/": true, "POST /api/sign-in": true}
	for _, rt := range g.routes() {
		id, line, query := chat, rt.pattern, ""
		if strings.Contains(line, "/attachments/") || strings.Contains(line, "/media/") {
			id = picture
		}
		line = strings.ReplaceAll(line, "{id}", id)
		if line[0] == '/' {
			line = "GET " + strings.Replace(line, "/api/", "/api/unknown", 1)
		}
		signedOut := http.StatusUnauthorized
		if strings.Contains(line, "/media/") {
			query, signedOut = "?"+grant, http.StatusForbidden
		}
		refused := func(status int, line string, headers ...string) {
			t.Helper()
			a := g.do(line, nil, headers...)
			if a.status != status || a.header.Get("Access-Control-Allow-Origin") != "" {
				t.Errorf("%s with %q: status %d, want %d; headers %v", line, headers, a.status, status, a.header)
			}
		}

		for _, host := range []string{"example.com:" + port, "example.com", "localhost.example.com:" + port, "127.0.0.1.example.com:" + port, "0.0.0.0:" + port, "127.0.0.1:1", "localhost"} {
			refused(http.StatusForbidden, line+query, "Host", host)
		}
		if rt.pattern != "/" {
			for _, origin := range []string{"http://127.0.0.1:1", "http://localhost:" + port, "https://" + g.addr, "https://example.com", "null"} {
				refused(http.StatusForbidden, line+query, "Origin", origin)
			}
			refused(http.StatusForbidden, line+query, "Sec-Fetch-Site", "cross-site")
			refused(http.StatusForbidden, line+query, "Sec-Fetch-Site", "same-site", "Origin", "http://"+g.addr)
		}
		if !open[rt.pattern] {
			for _, auth := range []string{"", "Bearer", "Bearer wrong", "Bearer " + testToken[1:], "Basic " + testToken, testToken, "Bearer " + grant} {
				refused(signedOut, line, "Authorization", auth)
			}
			refused(signedOut, line+"?token="+testToken, "Authorization", "", "Cookie", "token="+testToken)
		}
	}

	// Nothing was deleted along the way, and the same requests pass from the app.
	own := []string{"Host", "localhost:" + port, "Origin", "http://localhost:" + port, "Sec-Fetch-Site", "same-origin"}
	g.do("GET /api/conversations/"+chat, nil, own...).is(http.StatusOK, "secret words")
	g.do("GET /media/"+picture+"?"+grant, nil, append(own, "Authorization", "")...).is(http.StatusOK)
	g.do("OPTIONS /api/attachments", nil, "Authorization", "", "Origin", "http://127.0.0.1:1", "Access-Control-Request-Method", "POST").is(http.StatusForbidden)
}

func TestNoTokenSetAcceptsNoEmptyOne(t *testing.T) {
	g := start(t)
	if err := New(Options{Store: g.Store}).checkToken(t.Context(), ""); !errors.Is(err, errSignedOut) {
		t.Errorf("got %v", err)
	}
}

func TestCodeWorksOnce(t *testing.T) {
	g := start(t)
	signIn := func(code string) answer { return g.do("POST /api/sign-in", object{"code": code}, "Authorization", "") }
	code := must(g.Store.Internal().NewCode(t.Context(), time.Minute))
	g.do("GET /api/info", nil, "Authorization", "Bearer "+code).is(http.StatusUnauthorized)
	if a := signIn(code).is(http.StatusOK); a.header.Get("Set-Cookie") != "" {
		t.Error("it sets a cookie")
	}
	for _, bad := range []string{code, "", testToken, must(g.Store.Internal().NewCode(t.Context(), -time.Second))} {
		signIn(bad).is(http.StatusUnauthorized, "bad_code")
	}
}

func TestSignInSurvivesRestartUntilSignOut(t *testing.T) {
	g := start(t)
	first, second := g.browser(), g.browser()
	g.halt()

	g = startAt(t, g.Store.Home(), func(ts *times) { ts.heartbeat = 20 * time.Millisecond })
	link := g.linksOf(g.add("a.txt", "a"), "Authorization", first)
	chat := g.post(object{"text": "hello"})
	g.turns(chat)
	stream := g.open(chat, "", "Authorization", first)
	stream.until("turn.ended")

	g.do("POST /api/sign-out", nil, "Authorization", second).is(http.StatusNoContent)
	g.do("GET /api/info", nil, "Authorization", first).is(http.StatusUnauthorized)
	g.do("GET /api/info", nil, "Authorization", second).is(http.StatusUnauthorized)
	g.do("GET "+link.URL, nil).is(http.StatusForbidden)
	stream.wantEnd()
	g.do("GET /api/info", nil).is(http.StatusOK)
}

func TestMediaURLIsForOneAttachment(t *testing.T) {
	g := start(t)
	mine, other := g.add("a.txt", "mine"), g.add("b.txt", "other")
	link := g.linksOf(mine).URL
	g.do("GET "+link, nil, "Authorization", "").is(http.StatusOK, "mine")
	if strings.Contains(link, testToken) {
		t.Errorf("%s shows the token", link)
	}

	path, grant, _ := strings.Cut(link, "=")
	altered := []string{strings.Replace(link, mine, other, 1), path + "=", link + "A", link[:len(link)-1]}
	for i := range grant {
		letter := "A"
		if grant[i] == 'A' {
			letter = "B"
		}
		altered = append(altered, path+"="+grant[:i]+letter+grant[i+1:])
	}
	for _, link := range altered {
		g.do("GET "+link, nil).is(http.StatusForbidden, "bad_link")
	}
	g.do("GET /api/attachments/"+mine+"?grant="+grant, nil, "Authorization", "").is(http.StatusUnauthorized)
}

func TestMediaURLExpires(t *testing.T) {
	onFakeClock(t, func(_ *testing.T, g *gateway) {
		link := g.linksOf(g.add("a.txt", "a"))
		time.Sleep(g.times.link - time.Second)
		g.do("GET "+link.URL, nil).is(http.StatusOK)
		time.Sleep(time.Second)
		g.do("GET "+link.URL, nil).is(http.StatusForbidden, "bad_link")
	})
}

func TestPathTricksFindNothing(t *testing.T) {
	g := start(t)
	id := g.add("a.txt", "a")
	tricks := []string{"..", "../conch.db", "..%2Fconch.db", "%2e%2e%2f%2e%2e%2fconch.db", "..%5Cconch.db", "%2Fetc%2Fpasswd", id + "%2Fa.txt", id + "%2F..", id + "%00", id + ".", strings.ToUpper(id), "%ff"}
	for _, rt := range g.routes() {
		for _, trick := range tricks {
			if rt.access != signedIn || !strings.Contains(rt.pattern, "{id}") {
				break
			}
			var body any
			if strings.HasPrefix(rt.pattern, "PATCH /api/conversations") {
				body = object{"title": "x"}
			}
			g.do(strings.Replace(rt.pattern, "{id}", trick, 1), body).is(http.StatusNotFound)
		}
	}
	for _, trick := range []string{"../conch.db", id + "/a.txt", `..\` + id, "/etc/passwd"} {
		g.do("POST /api/conversations/send", object{"attachments": []string{trick}}).is(http.StatusNotFound)
		g.do("POST /api/conversations/send", object{"conversationId": trick, "text": "x"}).is(http.StatusNotFound)
		g.do("PUT /api/drafts/new", object{"cards": []object{{"id": trick}}}).is(http.StatusNotFound)
		g.do("GET /"+strings.ReplaceAll(trick, `\`, "%5C"), nil).is(http.StatusNotFound)
	}
	g.do("DELETE /api/attachments/"+id, nil).is(http.StatusNoContent)
	g.wantNothingStored()
}

func TestListensOnLoopbackOnly(t *testing.T) {
	for _, addr := range []string{"0.0.0.0:0", "[::]:0", "192.0.2.1:0", "example.com:0"} {
		if _, err := Listen(t.Context(), addr); !errors.Is(err, ErrNotLoopback) {
			t.Errorf("%s: %v", addr, err)
		}
	}
	for _, addr := range []string{":0", "localhost:0"} {
		l := must(Listen(t.Context(), addr))
		_ = l.Close()
		if !strings.HasPrefix(l.Addr().String(), "127.0.0.1:") {
			t.Errorf("%s listens on %s", addr, l.Addr())
		}
	}
}

func TestAppHasItsPolicy(t *testing.T) {
	g := start(t)
	a := g.do("GET /", nil, "Authorization", "", "Sec-Fetch-Site", "cross-site").is(http.StatusOK, "<title>")
	policy := a.header.Get("Content-Security-Policy")
	for _, rule := range []string{"default-src 'none'", "script-src 'self';", "frame-ancestors 'none'"} {
		if !strings.Contains(policy, rule) || strings.ContainsAny(policy, "*/") || strings.Contains(policy, "unsafe") || strings.Contains(policy, "http") {
			t.Errorf("want %s and no other origin in %s", rule, policy)
		}
	}
	g.do("GET /", nil, "If-None-Match", a.header.Get("ETag")).is(http.StatusNotModified)
	g.do("GET /web.go", nil).is(http.StatusNotFound)
	g.do("POST /", nil).is(http.StatusMethodNotAllowed)
	if a := g.do("PUT /api/attachments/x", nil).is(http.StatusMethodNotAllowed); a.header.Get("Allow") != "GET, DELETE" {
		t.Errorf("Allow: %s", a.header.Get("Allow"))
	}
}

func TestOnlyThisVersionOfTheAppIsKept(t *testing.T) {
	g := start(t)
	page := g.do("GET /", nil).is(http.StatusOK)
	_, rest, _ := strings.Cut(page.body, `<script type="module" src="`)
	script, _, _ := strings.Cut(rest, `"`)
	for path, want := range map[string]string{"/": "no-cache", "/app/older/main.js": "no-cache", script: "max-age=31536000, immutable"} {
		if got := g.do("GET "+path, nil).is(http.StatusOK).header.Get("Cache-Control"); got != want {
			t.Errorf("%s: Cache-Control is %q, want %q", path, got, want)
		}
	}
	g.do("GET /app/older", nil).is(http.StatusNotFound)
}

func TestLogHoldsNoSecret(t *testing.T) {
	g := start(t)
	auth := g.browser()
	id := g.add("walrus.txt", "walrus")
	link := g.linksOf(id, "Authorization", auth).URL
	g.do("GET "+link, nil).is(http.StatusOK)
	g.turns(g.post(object{"text": "walrus", "attachments": []string{id}}, "Authorization", auth))
	g.do("GET /api/search?q=walrus", nil).is(http.StatusOK)
	g.do("GET /walrus", nil).is(http.StatusNotFound)
	if err := os.Remove(filepath.Join(g.Store.Home(), "attachments", id, "walrus.txt")); err != nil {
		t.Fatal(err)
	}
	g.do("GET "+link, nil).is(http.StatusInternalServerError, "damaged", "walrus")
	g.halt()

	log := g.log.String()
	for _, secret := range []string{"walrus", testToken, auth[len("Bearer "):], link[len(link)-20:]} {
		if strings.Contains(log, secret) {
			t.Errorf("%s is in the log:\n%s", secret, log)
		}
	}
	if !strings.Contains(log, `route="GET /api/search" status=200`) || !strings.Contains(log, store.ErrDamaged.Error()) {
		t.Errorf("the log lacks a request or the failure:\n%s", log)
	}
}
