package preview

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"conch.example/conch.git/internal/reading"
	"conch.example/conch.git/pkg/server/internal/render"
)

func plain(nodes []render.Node) (text string) {
	for _, n := range nodes {
		if e, ok := n.(*render.Element); ok {
			n = plain(e.Children)
		}
		text += n.(string)
	}
	return text
}

func windowOn(t *testing.T, name, text string, q Query) Window {
	t.Helper()
	w, err := WindowOn(t.Context(), reading.Given{Input: reading.Input{Name: name, NoRedact: true, Open: reading.OpenBytes([]byte(text))}}, q)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

// walk goes through all windows, and checks that each leads back to the one before.
func walk(t *testing.T, name, text string) (all []Window) {
	t.Helper()
	at := func(cursor string) Window {
		offset, _ := strconv.ParseInt(cursor, 10, 64)
		return windowOn(t, name, text, Query{Offset: offset})
	}
	for all = append(all, at("")); all[len(all)-1].Next != ""; {
		before := all[len(all)-1]
		w := at(before.Next)
		if w.Next == before.Next || at(w.Previous).Next != before.Next {
			t.Fatalf("the window at %s leads to %s and back to %s", before.Next, w.Next, w.Previous)
		}
		all = append(all, w)
	}
	return all
}

func TestTextWindowsAddUp(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pieces := []string{"\n", "\r\n", "é", "🐚", "/* a", "*/", `"`, "func "}
	for i := range 20 {
		text := "start"
		for range 6 {
			text += strings.Repeat(pieces[random.IntN(len(pieces))], random.IntN(1<<random.IntN(14)))
		}
		var got []string
		for _, w := range walk(t, map[bool]string{true: "a.go", false: "a.txt"}[i%10 == 0], text) {
			for i, runs := range w.Lines {
				if w.Numbers[i] > 0 {
					got = append(got, "")
				}
				if !utf8.ValidString(plain(runs)) || i >= windowLines || w.Numbers[i] > 0 && w.Numbers[i] != int64(len(got)) {
					t.Fatalf("line %d is broken, misnumbered or past the bounds", len(got))
				}
				got[len(got)-1] += plain(runs)
			}
		}
		want := strings.TrimSuffix(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
		if all := strings.Join(got, "\n"); all != want {
			t.Fatalf("got %d bytes %.80q, want %d bytes %.80q", len(all), all, len(want), want)
		}
	}
}

func TestAnyPartOfALongTextCanBeReached(t *testing.T) {
	text := strings.Repeat("a line of a log\n", 300_000) + "the end"
	if w := windowOn(t, "a.log", text, Query{Offset: math.MaxInt64}); plain(w.Lines[len(w.Lines)-1]) != "the end" || w.Next != "" {
		t.Errorf("the last window starts at line %d", w.First)
	}
	if w := windowOn(t, "a.log", text, Query{Place: "200001-200005"}); w.Sought == nil || *w.Sought != 200_000*16 {
		t.Errorf("line 200,001 is sought in the window from line %d", w.First)
	}
	if w := windowOn(t, "a.log", text, Query{Place: "400000"}); w.First != 1 || !strings.Contains(w.Note, "no text at #400000") {
		t.Errorf("from line %d: %s", w.First, w.Note)
	}
}

func TestHighlightingGoesOnAcrossWindows(t *testing.T) {
	text := strings.Repeat("\n", windowLines-2) + "a = \"\"\"\nreturn one\nreturn two\n\"\"\"\nreturn b\n"
	all := walk(t, "a.py", text)
	for i, want := range map[*[]render.Node]string{&all[0].Lines[windowLines-1]: "string", &all[1].Lines[0]: "string", &all[1].Lines[2]: "keyword"} {
		// A machine that is too busy leaves a line plain, but never gives it another colour.
		if span, coloured := (*i)[0].(*render.Element); coloured && span.Class != want {
			t.Errorf("%q is a %s", plain(*i), span.Class)
		}
	}
}

func TestTables(t *testing.T) {
	for text, want := range map[string]string{
		"a,b\n1,2":                     "[[a b] [1 2]] [1 2]",
		"a;b\r\n1,5;2,5\r\n":           "[[a b] [1,5 2,5]] [1 2]",
		"1,5;2,5\n3,5;4,5\n":           "[[1,5 2,5] [3,5 4,5]] [1 2]",
		"a\tb\n5\" pipe\tx, y\n1\t2":   `[[a b] [5" pipe x, y] [1 2]] [1 2 3]`,
		"a|b\n1|2\n":                   "[[a b] [1 2]] [1 2]",
		"a,b\r1,2\r":                   "[[a b] [1 2]] [1 2]",
		"sep=;\r\na,b;c\r\n":           "[[a,b c]] [1]",
		"Report\n\na;b\n1;2\n":         "[[Report] [] [a b] [1 2]] [1 2 3 4]",
		"id,tags\n1,x;y\n2,z;w\n":      "[[id tags] [1 x;y] [2 z;w]] [1 2 3]",
		"1,\"x;y\"\n2,\"z;w\"\n":       "[[1 x;y] [2 z;w]] [1 2]",
		"a,b\n\"1\n\"\"2\"\"\",3,4\n5": "[[a b] [1\n\"2\" 3 4] [5]] [1 2 3]",
		"one\ntwo\n":                   "[[one] [two]] [1 2]",
		"Preis\n1,50\n22,75\n":         "[[Preis] [1,50] [22,75]] [1 2 3]",
	} {
		if w := windowOn(t, "a.csv", text, Query{}); fmt.Sprint(w.Rows, w.Numbers) != want || w.Next != "" {
			t.Errorf("%q: got %q %v, want %s", text, w.Rows, w.Numbers, want)
		}
	}
	if w := windowOn(t, "a.csv", strings.Repeat("a,", 600), Query{}); len(w.Rows[0]) != maxColumns || !strings.Contains(w.Note, "500 columns") {
		t.Errorf("got %d columns, and %q", len(w.Rows[0]), w.Note)
	}
}

func TestTableWindowsAddUp(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	cells := []string{"", "a", "é\n\"b\"", "1,5;2|3", strings.Repeat("long\n", 200)}
	for _, separator := range "\t;|," {
		want := make([][]string, 900)
		for i := range want {
			want[i] = []string{fmt.Sprint(i), cells[random.IntN(len(cells))], cells[random.IntN(len(cells)-1)]}
		}
		var text strings.Builder
		out := csv.NewWriter(&text)
		out.Comma = separator
		_ = out.WriteAll(want)
		var got [][]string
		for _, w := range walk(t, "a.csv", text.String()) {
			if w.First != int64(len(got)+1) || !reflect.DeepEqual(w.Header, want[0]) {
				t.Fatalf("after %d rows comes row %d, under %q", len(got), w.First, w.Header)
			}
			got = append(got, w.Rows...)
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %d rows, not those written", separator, len(got))
		}
	}
}

func TestALongTableInADocumentStaysATable(t *testing.T) {
	page := "<html><h1>Prices</h1><table>" + strings.Repeat("<tr><td>a widget of the usual kind<td>12", 4000) + "</table>"
	in := reading.Input{Name: "a.html", Claim: "text/html", Open: reading.OpenBytes([]byte(page))}
	w, err := WindowOn(t.Context(), reading.Given{Input: in}, Query{Converted: true, Offset: math.MaxInt64})
	if data, _ := json.Marshal(w.Blocks); err != nil || w.Previous == "" || !strings.HasPrefix(string(data), `[[{"tag":"table"`) {
		t.Errorf("%.200s, %v", data, err)
	}
}

func FuzzWindows(f *testing.F) {
	f.Add("a.csv", "sep=;\na;\"b\n\"\r1", 1)
	f.Add("a.tsv", "a\tb\n\n\n\"", 250)
	f.Add("a.py", "def f():\r\n\treturn 'a'", 2)
	f.Add("a.rtf", `{\rtf1 | a\par}`, 1)
	f.Fuzz(func(t *testing.T, name, text string, times int) { walk(t, name, strings.Repeat(text, times&255)) })
}
