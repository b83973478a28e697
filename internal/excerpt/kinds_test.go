package excerpt

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// excerptOf returns the excerpt of a text, having checked it and that it is the same for other writes.
func excerptOf(t *testing.T, name, text, words string, share int64) string {
	t.Helper()
	s := sample{source: Source{Name: name}, text: text, pageOf: make([]int64, strings.Count(text, "\n")+1)}
	r := rand.New(rand.NewPCG(1, 2))
	e := s.writeTo(Ask(words).Scan(s.source, Auto, share), r, 1<<20).Choose(share)
	s.check(t, e, share)
	if other := s.writeTo(Ask(words).Scan(s.source, Auto, share), r, 5000).Choose(share); other.String() != e.String() {
		t.Errorf("other writes give\n%s\nand not\n%s", other, e)
	}
	return e.String()
}

func wantNone(t *testing.T, got string, unwanted ...string) {
	t.Helper()
	for _, s := range unwanted {
		if strings.Contains(got, s) {
			t.Errorf("%q is in\n%s", s, got)
		}
	}
}

func requests(from, to int) string {
	var log strings.Builder
	for i := from; i < to; i++ {
		fmt.Fprintf(&log, "2026-03-04T10:%02d:%02dZ INFO GET /orders/%d id=%08x status=200\n", i/60%60, i%60, i, uint32(i)*2654435761)
	}
	return log.String()
}

func TestALogKeepsWhatIsRareAndFoldsTheRest(t *testing.T) {
	const crash = "panic: index out of range\n\ngoroutine 7 [running]:\nmain.pick(...)\n\t/app/pick.go:41 +0x1d\n"
	failed := strings.ReplaceAll(requests(7, 8), "=200", "=503")
	log := requests(0, 70_000) + crash + requests(70_000, 90_000) + failed + requests(90_000, 120_000) + "Settings were read again\n" + requests(120_000, 150_000)
	for _, name := range []string{"app.log", "stdin"} {
		got := excerptOf(t, name, log, "Why did the orders request fail?", 150_000)
		wantAll(t, got, requests(0, 1), requests(69_998, 70_000)+crash, failed, "Settings were read again\n", requests(149_999, 150_000), "150,000 × ")
		if n := strings.Count(got, "status=200"); n > 40 {
			t.Errorf("%d of the repeats are sent", n)
		}
	}
	wantAll(t, excerptOf(t, "app.log", log, "What became of order 101234?", 4000), requests(101_234, 101_235))
}

func TestAnErrorThatRecursComesWithItsCount(t *testing.T) {
	var log strings.Builder
	for i := range 500 {
		fmt.Fprintf(&log, "%s10:00:00 ERROR lost the lock on row %d\n", requests(0, 50), i)
	}
	got := excerptOf(t, "app.log", log.String(), "", 4000)
	wantAll(t, got, "ERROR lost the lock on row 0\n", "500 × 10:00:00 ERROR lost the lock")
	wantNone(t, got, "row 100\n")
}

// No two lines are alike here, so the counts and what is held must stay bounded by other means.
func TestAFailureIsFoundAmongLinesThatNeverRepeat(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	var log strings.Builder
	for i := range 150_000 {
		word := make([]byte, 24)
		for j := range word {
			word[j] = byte('g' + r.IntN(20))
		}
		fmt.Fprintf(&log, "10:00:00 %s %s\n", []string{"INFO", "INFO", "INFO", "ERROR the upstream host is slow:"}[i%4], word)
		if i == 70_000 {
			log.WriteString("10:00:00 kernel: Out of memory: killed process 41\n")
		}
	}
	wantAll(t, excerptOf(t, "app.log", log.String(), "", 3000), "Out of memory")
	text := Ask("").Scan(Source{Name: "app.log"}, Auto, 3000)
	_, _ = text.Write([]byte(log.String()))
	if n := len(text.kind.(*logKind).shapes.byKey); n > mostShapes {
		t.Errorf("%d shapes are kept", n)
	}
}

func TestALongLineAtABlocksEndIsMeasuredOnce(t *testing.T) {
	long := strings.Repeat("word ", blockSize/4) + "\n"
	wantAll(t, excerptOf(t, "app.log", requests(0, 30)+long+long+"FATAL no disk\n"+long+requests(0, 3000), "", 4000), "FATAL no disk\n")
}

func TestSeverity(t *testing.T) {
	for want, lines := range map[float64][]string{
		0: {
			"--- PASS: TestErrorHandling/fails_with_fatal_error (0.00s)", "test_raises_error PASSED", "✓ reports an error when it fails",
			"Tests run: 9, Failures: 0, Errors: 0", "0 errors", "ok=3 failed=0", `{"error":null}`, "Compiling src/error.rs", "go: downloading github.com/pkg/errors",
			"Running org.shop.ParseExceptionTest", "gcc -Werror --fail-fast", "} catch (IOException e) {", "on_failure: retry", "interrupted the terror",
		},
		warning: {"WARN slow query", "a.c:3: warning: unused"},
		trouble: {"cp: cannot stat 'a'", "连接数据库失败", "connection refused", "the download failed, trying again"},
		failure: {"a.c:3:1: error: no type", "[ERROR] No plugin", "##[error]No file", `{"level":"error"}`, "level=error msg=a", "npm ERR! code 1",
			"a.c:3: Fehler: kein Typ", "Ошибка: нет файла", "a.c:3: エラー: 型", "KeyError: 'a'", "java.io.IOException: closed", "Traceback (most recent call last):", "error[E0308]: mismatched types"},
		verdict: {"--- FAIL: TestA", "BUILD FAILURE", "panic: nil map", "fatal: not a repository", "Build failed", "== 2 failed, 9 passed ==", "not ok 3 - a"},
	} {
		for _, line := range lines {
			if got := severityOf([]byte(line + "\n")); got != want {
				t.Errorf("%q is %v, not %v", line, got, want)
			}
		}
	}
}

func TestKindsAreToldWithoutAName(t *testing.T) {
	for want, texts := range map[string][]string{
		"*excerpt.logKind":  {requests(0, 9), strings.Repeat("Compiling module one\nCompiling module two\n", 20), strings.Repeat(`{"level":"info","msg":"a"}`+"\n", 9)},
		"*excerpt.jsonKind": {`[{"at": "10:00:00"}]`, "{\n  \"at\": \"10:00:00\",\n  \"to\": \"11:00:00\"\n}\n", `{"at":"10:00:00","level":"info"}`},
		"*excerpt.diffKind": {hunks("a.go", 1), "commit 1a\n\n    Mend it\n\n" + hunks("a.go", 1), "1a2b3c4 Mend it\n" + hunks("a.go", 1)},
		"*excerpt.plain":    {"It was late.\nNobody had come, and the lamps were out.\n\nShe waited.\n", strings.Repeat("item:\n    name: one\n", 20)},
	} {
		for _, text := range texts {
			if got := fmt.Sprintf("%T", kindOf(Ask("").Scan(Source{Name: "stdin"}, Auto, 0), []byte(text))); got != want {
				t.Errorf("%q is a %s", text, got)
			}
		}
	}
}

func TestJSONKeepsEveryPath(t *testing.T) {
	orders, users := make([]map[string]any, 20_000), map[string]any{}
	for i := range orders {
		orders[i] = map[string]any{"id": i, "sku": fmt.Sprint("K", i*7), "state": "paid", "lines": []int{1, 2}}
		users[fmt.Sprint("u", i)] = map[string]int{"seen": i}
	}
	orders[9000]["refund"], orders[13_000]["state"] = map[string]string{"reason": "broken"}, "lost"
	whole := struct {
		Orders []map[string]any `json:"orders"`
		Errors []string         `json:"errors"`
		Users  map[string]any   `json:"users"`
		Blob   string           `json:"blob"`
		Done   bool             `json:"done"`
	}{orders, []string{"the sync stalled"}, users, strings.Repeat(`é"\`, 90_000), false}
	for _, indent := range []string{"", "  "} {
		text, _ := json.Marshal(whole)
		if indent != "" {
			text, _ = json.MarshalIndent(whole, "", indent)
		}
		got := excerptOf(t, "a.json", string(text), "Who bought K77777?", 9000)
		wantAll(t, got, ".orders: array of 20,000 items\n", ".orders[].lines[]: number ×40,000", ".orders[].refund.reason: string", `"lost" ×1`,
			".users.*.seen: number ×20,000\n", ".done: boolean (false)\n", ".orders has 20,000 items")
		_, passages, _ := strings.Cut(got, "\n…]\n")
		wantAll(t, passages, `"K0"`, `"K77777"`, `"broken"`, `"lost"`, `"the sync stalled"`, `"done"`, "the string goes on")
	}
}

// Whatever the shape of the JSON, the list has just the paths that a parser finds.
func TestJSONPathsAgreeWithAParser(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	var grow func(path string, depth int, leaves map[string]bool) any
	grow = func(path string, depth int, leaves map[string]bool) any {
		n := r.IntN(6)
		switch {
		case depth == 0 || depth < 4 && r.IntN(3) == 0:
			object := map[string]any{}
			for _, i := range r.Perm(6)[:n+1] {
				key := string(rune('a' + i))
				object[key] = grow(path+"."+key, depth+1, leaves)
			}
			return object
		case depth < 4 && r.IntN(3) == 0:
			array := make([]any, 1+n*n)
			for i := range array {
				array[i] = grow(path+"[]", depth+1, leaves)
			}
			return array
		}
		leaves[path] = true
		return []any{nil, true, -1.5e30, `],"\`, strings.Repeat(`{\"é`, r.IntN(600))}[r.IntN(5)]
	}
	for range 60 {
		leaves := map[string]bool{}
		data, _ := json.MarshalIndent(grow("", 0, leaves), "", strings.Repeat(" ", r.IntN(2)))
		text := Ask("").Scan(Source{Name: "a.json"}, Outline, 0)
		_, _ = text.Write(data)
		for line := range strings.Lines(text.Choose(1 << 20).String()) {
			path, types, _ := strings.Cut(line, ": ")
			types, _, _ = strings.Cut(types, "(")
			if slices.ContainsFunc(jsonTypes[2:], func(name string) bool { return strings.Contains(types, name) }) {
				if !leaves[path] {
					t.Fatalf("%q is not in %s", line, data)
				}
				delete(leaves, path)
			}
		}
		if len(leaves) > 0 {
			t.Fatalf("%v are not listed for %s", leaves, data)
		}
	}
}

func hunks(name string, n int) string {
	diff := fmt.Sprintf("diff --git a/%s b/%[1]s\nindex 1..2 100644\n--- a/%[1]s\n+++ b/%[1]s\n", name)
	for i := range n {
		diff += fmt.Sprintf("@@ -%d,3 +%[1]d,3 @@\n start of %s %d\n--- was\n+%s\n end of %[2]s %[3]d\n", 10*i+1, name, i, strings.Repeat("new ", 20+i%3*150))
	}
	return diff
}

func TestADiffKeepsEveryNameAndWholeHunks(t *testing.T) {
	diff := hunks("package-lock.json", 400) + hunks("docs/guide.md", 40) + hunks("src/cart.go", 3) + hunks("src/pay.go", 40) +
		"diff --git a/logo.png b/logo.png\nnew file mode 100644\nBinary files /dev/null and b/logo.png differ\n" +
		"diff --git a/a.go b/b c.go\nsimilarity index 100%\nrename from a.go\nrename to b c.go\n"
	for _, share := range []int64{4000, 20_000, 90_000} {
		got := excerptOf(t, "stdin", diff, "Review this", share)
		wantAll(t, got, "changes 6 files", "package-lock.json +400 -400 (generated) #1\n", "src/pay.go +40 -40", "logo.png +0 -0 (new, binary)", "b c.go +0 -0 (was a.go)",
			"+++ b/src/cart.go\n", "start of src/cart.go 0\n", "start of src/pay.go 0\n")
		if starts, ends := strings.Count(got, "\n start of"), strings.Count(got, "\n end of"); starts != ends || starts != strings.Count(got, "\n@@ -") {
			t.Errorf("a hunk is cut in\n%s", got)
		}
		if hasLock := strings.Contains(got, "start of package-lock.json"); hasLock != (share == 90_000) {
			t.Errorf("with %d characters, the lock file is there: %v", share, hasLock)
		}
	}
}

func TestAHunkLargerThanTheShareIsSentInPart(t *testing.T) {
	var diff strings.Builder
	diff.WriteString("--- /dev/null\n+++ b/a.go\n@@ -0,0 +1,20000 @@\n")
	for i := range 20_000 {
		fmt.Fprintf(&diff, "+func step%d() {}\n", i)
	}
	wantAll(t, excerptOf(t, "a.patch", diff.String(), "Is step15000 right?", 8000), "a.go +20000 -0", "@@\n+func step0()", "+func step15000()")
}

func FuzzKinds(f *testing.F) {
	f.Add(requests(0, 3)+"panic: a\n\tat b\nexit code 1\n", uint8(9))
	f.Add(`{"a":[1,{"b":"c\"d"}],"e":null},`, uint8(200))
	f.Add(hunks("a.go", 2)+"-- \n", uint8(9))
	f.Fuzz(func(t *testing.T, text string, repeats uint8) {
		text = strings.Repeat(strings.ToValidUTF8(text, ""), 1+int(repeats))
		for _, name := range []string{"a.log", "a.json", "a.diff"} {
			if text != "" && len(text) < 1<<20 {
				excerptOf(t, name, text, "a b", 700)
			}
		}
	})
}
