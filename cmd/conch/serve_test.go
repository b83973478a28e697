package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"conch.example/conch.git/internal/enginetest"
	"conch.example/conch.git/pkg/store"
)

func init() {
	scriptCommands["gateway"] = cmdGateway
	scriptCommands["smalldisk"] = cmdSmallDisk
}

// smalldisk SCRIPT runs a shell script that has a disk of 8 MB at $DISK.
func cmdSmallDisk(ts *testscript.TestScript, _ bool, args []string) {
	cmdInstall(ts, false, []string{"unshare", "mount"})
	ts.Setenv("DISK", ts.MkAbs("disk"))
	ts.Check(os.Mkdir(ts.Getenv("DISK"), 0o700))
	mounted := func(then string) error {
		return ts.Exec("unshare", "--map-root-user", "--mount", "sh", "-c", `mount -t tmpfs -o size=8m tmpfs "$DISK" && `+then)
	}
	if err := mounted("true"); err != nil {
		skipOutsideCI(ts, "needs a user namespace: "+err.Error())
	}
	ts.Check(mounted("sh -eu " + args[0]))
}

// cmdGateway is the client of a "conch serve" that a script has started.
//
//	gateway ready                            waits for it, and sets $ADDR
//	gateway METHOD PATH STATUS [BODY [HEADER...]]
//	                                         sends $TOKEN, and prints the answer; BODY is JSON or @FILE
//	gateway await PATH TEXT                  reads a stream until a line has the text
//	gateway pick NAME REGEXP                 sets a variable to the group that matches stdout
//	gateway manual FILE                      writes the manual's shell blocks, aimed at $ADDR
//	gateway keepers TEXT...                  prints the home's files that hold any of them
//	gateway searchagent SECRET...            tries what the last agent was given as a token or a code
func cmdGateway(ts *testscript.TestScript, _ bool, args []string) {
	switch args[0] {
	case "ready":
		ts.Setenv("ADDR", awaitGateway(ts))
	case "await":
		resp := callGateway(ts, http.MethodGet, args[1], ts.Getenv("TOKEN"), nil)
		defer resp.Body.Close()
		for lines := bufio.NewScanner(resp.Body); lines.Scan(); {
			if strings.Contains(lines.Text(), args[2]) {
				return
			}
		}
		ts.Fatalf("the stream ended without %q", args[2])
	case "pick":
		match := regexp.MustCompile(args[2]).FindStringSubmatch(ts.ReadFile("stdout"))
		if match == nil {
			ts.Fatalf("no match in stdout")
		}
		ts.Setenv(args[1], match[1])
	case "manual":
		var script strings.Builder
		for _, block := range regexp.MustCompile("(?s)```shell\n(.*?)```").FindAllStringSubmatch(ts.ReadFile(filepath.Join(ts.Getenv("REPO"), "docs", "gateway.md")), -1) {
			script.WriteString(strings.ReplaceAll(block[1], defaultAddr, ts.Getenv("ADDR")))
		}
		ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(script.String()), 0o600))
	case "keepers":
		out := ts.Stdout()
		for _, text := range args[1:] {
			fmt.Fprint(out, strings.Join(enginetest.Keepers(ts.Value(scriptT{}).(testing.TB), text, ts.Getenv("CONCH_HOME")), "\n"))
		}
	case "searchagent":
		searchAgent(ts, args[1:])
	default:
		resp := callGateway(ts, args[0], args[1], ts.Getenv("TOKEN"), args[3:])
		defer resp.Body.Close()
		_, err := io.Copy(ts.Stdout(), resp.Body)
		ts.Check(err)
		if strconv.Itoa(resp.StatusCode) != args[2] {
			ts.Fatalf("status %d", resp.StatusCode)
		}
	}
}

func awaitGateway(ts *testscript.TestScript) string {
	for end := time.Now().Add(time.Minute); time.Now().Before(end); time.Sleep(10 * time.Millisecond) {
		s, err := store.OpenExisting(context.Background(), ts.Getenv("CONCH_HOME"))
		if err != nil {
			continue
		}
		addr, _ := s.Internal().Gateway()
		_ = s.Close()
		if addr != "" {
			// It has printed its link by the time that it answers.
			ts.Setenv("ADDR", addr)
			_ = callGateway(ts, http.MethodGet, "/", "", nil).Body.Close()
			return addr
		}
	}
	ts.Fatalf("the gateway did not start")
	return ""
}

func callGateway(ts *testscript.TestScript, method, path, token string, rest []string) *http.Response {
	body, headers := "", []string{"Authorization: Bearer " + token, "Content-Type: application/json"}
	if len(rest) > 0 {
		body, headers = rest[0], append(headers, rest[1:]...)
	}
	if file, ok := strings.CutPrefix(body, "@"); ok {
		body, headers = ts.ReadFile(file), append(headers, "Content-Type: application/octet-stream", "X-Conch-Name: "+filepath.Base(file))
	}
	req, err := http.NewRequest(method, "http://"+ts.Getenv("ADDR")+path, strings.NewReader(body))
	ts.Check(err)
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		req.Header.Set(name, value)
	}
	resp, err := (&http.Client{Transport: &http.Transport{DisableKeepAlives: true}, Timeout: time.Minute}).Do(req)
	ts.Check(err)
	return resp
}

// searchAgent goes through the environment, arguments, prompt and folders of an
// agent that is still running, and prints the names of the files that it saw.
func searchAgent(ts *testscript.TestScript, secrets []string) {
	provider, _ := scriptProviders.Load(ts)
	req := provider.(*enginetest.Provider).Last()
	if len(req.Agent.Env) == 0 {
		ts.Fatalf("the last request is not an agent's")
	}
	held := fmt.Sprintln(req.Agent.Env, req.Agent.Args, req.Text())
	for _, dir := range []string{filepath.Dir(req.Agent.Dir), filepath.Join(ts.Getenv("CONCH_HOME"), "agents")} {
		ts.Check(filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
			if err == nil && !d.IsDir() {
				fmt.Fprintln(ts.Stdout(), d.Name())
				held += path + "\n" + ts.ReadFile(path) + "\n"
			}
			return err
		}))
	}
	for _, secret := range append(secrets, "grant=", "#code=") {
		if strings.Contains(held, secret) {
			ts.Fatalf("the agent holds %q", secret)
		}
	}
	tried := map[string]bool{}
	for _, word := range regexp.MustCompile(`[\w-]{16,200}`).FindAllString(held, -1) {
		if tried[word] {
			continue
		}
		tried[word] = true
		asToken := callGateway(ts, http.MethodGet, "/api/info", word, nil)
		asCode := callGateway(ts, http.MethodPost, "/api/sign-in", "", []string{`{"code":"` + word + `"}`})
		_, _ = asToken.Body.Close(), asCode.Body.Close()
		if asToken.StatusCode != http.StatusUnauthorized || asCode.StatusCode != http.StatusUnauthorized {
			ts.Fatalf("the gateway accepts %q", word)
		}
	}
}

func TestBrowserGetsNoCodeOnItsCommandLine(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in launcher is a shell script")
	}
	bin := t.TempDir()
	seen := filepath.Join(bin, "seen")
	for _, name := range []string{"xdg-open", "open"} {
		if err := os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\nprintf %s \"$*\" >'"+seen+"'\n"), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", bin)
	s, err := store.Open(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	opened := make(chan error)
	go func() { opened <- openBrowser(ctx, s, "127.0.0.1:1") }()

	var argument []byte
	for ; len(argument) == 0 && ctx.Err() == nil; time.Sleep(5 * time.Millisecond) {
		argument, _ = os.ReadFile(seen)
	}
	page, _ := os.ReadFile(string(argument))
	link := regexp.MustCompile(`url=http://127\.0\.0\.1:1/#code=(\w+)`).FindSubmatch(page)
	if link == nil || strings.Contains(string(argument), string(link[1])) {
		t.Fatalf("the launcher got %q, which holds %q", argument, page)
	}
	if info, err := os.Stat(string(argument)); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the page is %v, %v", info, err)
	}
	if _, err := s.Internal().Redeem(ctx, string(link[1])); err != nil {
		t.Error(err)
	}
	stop()
	if err := <-opened; err != nil {
		t.Error(err)
	}
	if _, err := os.Stat(string(argument)); err == nil {
		t.Error("the page stays")
	}
}
