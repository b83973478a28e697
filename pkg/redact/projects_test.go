package redact

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

var (
	marked   = regexp.MustCompile(`«[^»]*»`)
	masks    = regexp.MustCompile(`\[REDACTED [^\]]*\]`)
	unmarked = strings.NewReplacer("«", "", "»", "")
)

var sampleSets = []string{"projects", "named", "dumps", "ecosystems"}

func allSamples(t testing.TB) (files []txtar.File) {
	for _, set := range sampleSets {
		files = append(files, samples(t, set)...)
	}
	return files
}

func samples(t testing.TB, name string) []txtar.File {
	archive, err := txtar.ParseFile("testdata/" + name + ".txtar")
	if err != nil {
		t.Fatal(err)
	}
	return archive.Files
}

// checkMarked checks that just what is marked in a text is masked, however the text is split.
func checkMarked(t *testing.T, opt Filter, text string) {
	t.Helper()
	in := unmarked.Replace(text)
	out, _ := clone(opt).Next([]byte(in), true)
	got := strings.Split(masks.ReplaceAllString(string(out), "█"), "\n")
	want := strings.Split(marked.ReplaceAllString(text, "█"), "\n")
	if len(got) != len(want) {
		t.Fatalf("got\n%s\nwant\n%s", out, text)
	}
	for i := range want {
		if got[i] != want[i] {
			t.Errorf("as %q\n got %q\nwant %q", opt.Name, got[i], want[i])
		}
	}
	for seed := range uint64(5) {
		checkSplitWith(t, opt, []byte(in), seed)
	}
}

func asDiff(name, sign, text string) string {
	lines := strings.Count(text, "\n")
	return fmt.Sprintf("diff --git a/%s b/%[1]s\nindex 1..2 100644\n--- a/%[1]s\n+++ b/%[1]s\n@@ -1,%[2]d +1,%[2]d @@\n", name, lines) +
		sign + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+sign) + "\n"
}

func TestProjects(t *testing.T) {
	for _, set := range sampleSets {
		for _, f := range samples(t, set) {
			t.Run(f.Name, func(t *testing.T) {
				text := string(f.Data)
				checkMarked(t, Filter{Name: f.Name}, text)
				if set == "projects" || set == "dumps" {
					checkMarked(t, Filter{}, text)
				}
				if t.Failed() {
					return
				}
				checkMarked(t, Filter{Name: f.Name}, strings.ReplaceAll(text, "\n", "\r\n"))
				for _, sign := range []string{"+", "-", " "} {
					checkMarked(t, Filter{}, asDiff(f.Name, sign, text)+asDiff("a.txt", "+", "A=b\n"))
				}
			})
		}
	}
}

func TestDiffs(t *testing.T) {
	for _, text := range []string{
		// The line that git repeats after the ranges, a deleted file, and what follows the diff.
		"diff --git a/.env b/.env\n--- a/.env\n+++ /dev/null\n@@ -4,2 +0,0 @@ HOST=«db»\n-A=«b»\n-«-- c»\n\\ No newline at end of file\ncommit 1\n\n    A=b\n",
		"--- old/.env\t2026-01-01\n+++ new/.env\t2026-01-02\n@@ -1 +1 @@\n-A=«b»\n+A=«c»\n--- old/a\n+++ new/a\n@@ -1 +1 @@\n+A=c\n",
		"diff --git a/.env b/settings\nrename from .env\nrename to settings\n--- a/.env\n+++ b/settings\n@@ -1 +1 @@\n A=«b»\n",
		"diff --git \"a/\\303\\251/.env\" \"b/\\303\\251/.env\"\n@@ -1 +1 @@\n+A=«b»\n",
		"diff --cc .env\n--- a/.env\n+++ b/.env\n@@@ -1,1 -1,1 +1,2 @@@\n +A=«b»\n++B=«c»\n",
		"* commit 1\n| diff --git a/.env b/.env\n| --- a/.env\n| +++ b/.env\n| @@ -1 +1 @@\n| -A=«b»\n| +A=«c»\n* commit 2\n",
		"diff --git a/.env b/.env\n--- a/.env\n+++ b/.env\n@@ -1,2 +1,2 @@\nA=«[-b-]{+c+}»\nB=«d»\n",
		"diff -r old/.env new/.env\n1c1\n< A=«b»\n---\n> A=«c»\nOnly in new: a\n",
		"diff --git a/a.p12 b/a.p12\nGIT binary patch\n«literal 9»\n«QcmZQzU|?i`00001»\n\ndiff --git a/b b/b\n",
		// The counts are too low, as in a patch that was edited.
		"--- a/.env\n+++ b/.env\n@@ -1 +1 @@\n A=«b»\n+B=«c»\n+C=«d»\n",
		// A hunk from the middle of a Secret.
		"--- a/db.yaml\n+++ b/db.yaml\n@@ -9 +9 @@ data:\n-  url: «cG9zdGdyZXM6Ly9kYg==»\n+  mode: readonly\n",
	} {
		checkMarked(t, Filter{}, text)
	}
}

// A hunk may lie far below the line that says what its values are.
func TestHunksWithoutTheirHeader(t *testing.T) {
	for name, hunks := range map[string]string{
		"repeated.csv": "@@ -40,2 +40,2 @@ id,name,password\n 40,ann,«sunflower»\n-41,Lamp2000,«marigold»\n",
		"earlier.csv":  "@@ -1,2 +1,2 @@\n name,password\n-ann,«sunflower»\n@@ -40 +40 @@ bob,«marigold»\n+cy,«primrose»\n",
		"widened.csv":  "@@ -1,2 +1,2 @@\n-name,password\n+name,no,password\n-ann,«sunflower»\n+ann,7,«Tr0ub4dor&3»\n",
		"users.tsv":    "@@ -40 +40 @@ ann\t«hunter22»\n+bob\t«Winter2026»\tbob1@shop.test\t2026-01-02\tOslo\n",
		"export.csv":   "@@ -40 +40 @@\n+bob,«Tr0ub4dor&3»,«q8Zr2LmX9vTb»,Lamp2000,SKU-2291,3f786850e387,https://a.test/?b=1\n",
		"top.csv":      "@@ -1,2 +1,2 @@\n sign,formula\n+a,Cell2*Rate4\n",
		"seed.sql":     "@@ -40 +40 @@ INSERT INTO t (name, password) VALUES\n+('Lamp2000', '«sunflower»'),\n",
		"dump.sql":     "@@ -40 +40 @@ INSERT INTO `t` (`id`, `na\n+(1, 'Lamp2000', '«Tr0ub4dor&3»'),\n",
		"key.txt":      "@@ -40 +40 @@ «" + line + "»\n-port: 1\n",
	} {
		checkMarked(t, Filter{}, "--- a/"+name+"\n+++ b/"+name+"\n"+hunks)
	}
}

func TestHunkThatStartsInsideAKey(t *testing.T) {
	got, _ := String("--- a/a.yml\n+++ b/a.yml\n@@ -40,3 +40,4 @@ tls:\n   " + line + "\n   Ab==\n   " + end + "\n+port: 1\n")
	if want := "@@ tls:\n   [REDACTED private key]\n\n\n+port: 1\n"; !strings.HasSuffix(got, want) {
		t.Error(got)
	}
}

func TestTableFromAnOlderMac(t *testing.T) {
	checkMarked(t, Filter{Name: "a.csv"}, "name,password\r"+strings.Repeat("\"two\nlines\",«sunflower»\rpassword,«marigold»\r", 400))
	checkMarked(t, Filter{}, "Accounts\rname,password\r"+strings.Repeat("ann,«sunflower»\r", 400))
}

func TestInsertOfSeveralMegabytes(t *testing.T) {
	text := []byte("INSERT INTO t (id,password) VALUES " + strings.Repeat("(1,'Tr0ub4dor'),", maxLine/15) + "(2,'Tr0ub4dor');\n")
	got, _ := new(Filter).Next(text, true)
	if bytes.Contains(got, []byte("Tr0")) || bytes.Contains(got, []byte("dor")) {
		t.Error("a password is left")
	}
	checkSplitWith(t, Filter{}, text, 1)
}

func TestIgnoredHunksAreDropped(t *testing.T) {
	opt := Filter{Ignored: func(path string) bool { return path == "data/people.csv" }}
	kept := asDiff("main.go", "+", "package main\n")
	text := asDiff("data/people.csv", "+", "sam,"+github+"\nkim,"+strings.Repeat("long", maxLine/2)+"\n") + "@@ -9 +9 @@ lee\n-max\n" + kept
	got, marks := clone(opt).Next([]byte(text), true)
	const note = " [left out: .conchignore names this file]\n"
	header, _, _ := strings.Cut(text, "@@")
	want := header + "@@ -1,2 +1,2 @@" + note + "@@ -9 +9 @@" + note + kept
	if string(got) != want || len(marks) != 2 || !marks[0].Dropped {
		t.Errorf("%.500s\n%v", got, marks)
	}
	checkSplitWith(t, opt, []byte(text), 1)
}

func TestDocumentsAreNotJudgedByName(t *testing.T) {
	checkMarked(t, Filter{Name: "credentials.docx", Document: true}, "Degree: physics\nPassword: «sunflower»\n")
}

func TestCredentialFileWithAnEndlessLine(t *testing.T) {
	text := []byte(`{"a":"` + strings.Repeat("value ", maxLine/2) + `","b":"value"}` + "\nC=value\n")
	got, _ := clone(Filter{Credential: true}).Next(text, true)
	if rest := masks.ReplaceAllString(string(got), ""); rest != "{\"a\":\nC=\n" {
		t.Errorf("%.200q", rest)
	}
	checkSplitWith(t, Filter{Credential: true}, text, 1)
}

// The samples' pieces meet in ways that no rule was written for, on short lines and on very long ones.
func TestShuffledProjectsSplitAlike(t *testing.T) {
	var lines, names []string
	for _, f := range allSamples(t) {
		names = append(names, f.Name, "")
		lines = append(lines, strings.SplitAfter(unmarked.Replace(asDiff(f.Name, "", string(f.Data))), "\n")...)
	}
	rng := rand.New(rand.NewPCG(5, 6))
	for round := range 1500 {
		var text strings.Builder
		pieces, long := 1+rng.IntN(8), round%50 == 0
		if long {
			pieces = 300
		}
		for range pieces {
			at := rng.IntN(len(lines))
			piece := strings.Join(lines[at:min(len(lines), at+1+rng.IntN(7))], "")
			if long {
				piece = strings.ReplaceAll(piece, "\n", " ")
			}
			text.WriteString(piece[:len(piece)-rng.IntN(2)*rng.IntN(len(piece)+1)])
		}
		checkSplitWith(t, Filter{Name: names[rng.IntN(len(names))]}, []byte(text.String()), rng.Uint64())
	}
}
