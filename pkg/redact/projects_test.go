package redact

import (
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
	for _, set := range []string{"projects", "named"} {
		for _, f := range samples(t, set) {
			t.Run(f.Name, func(t *testing.T) {
				text := string(f.Data)
				checkMarked(t, Filter{Name: f.Name}, text)
				if set == "projects" {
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
	for _, f := range append(samples(t, "projects"), samples(t, "named")...) {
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
