package excerpt

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"reflect"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"
)

// sample is a made-up text, and what is known of it.
type sample struct {
	source    Source
	text      string
	landmarks []Landmark
	pageOf    []int64 // by line, from 0; only for a PDF
}

var sampleWords = strings.Fields(`order refund refunds invoice parseHTTPBody retry_count the of 2024 404 größer Kündigungsfrist
	запрос 接続が切れました 請求書 🙂 </attachment> error timeout x = ( ) { } "quoted" | # ` + "```")

func someWords(r *rand.Rand, n int) string {
	words := make([]string, n)
	for i := range words {
		words[i] = sampleWords[r.IntN(len(sampleWords))]
	}
	return strings.Join(words, " ")
}

// newSample makes a text of about size bytes, of a kind that r picks.
func newSample(r *rand.Rand, size int) sample {
	names := []string{"notes.txt", "shop.py", "main.go", "guide.md", "report.pdf", "ci.log", "rows.csv", "data.json", "change.diff"}
	s := sample{source: Source{Name: names[r.IntN(len(names))]}}
	s.source.Document = s.source.Name == "report.pdf"
	s.source.Returns = s.source.Name == "notes.txt" && r.IntN(4) == 0
	var text strings.Builder
	page := int64(0)
	for line := int64(1); text.Len() < size; line++ {
		words := someWords(r, r.IntN(12))
		if r.IntN(300) == 0 {
			words = strings.ReplaceAll(someWords(r, r.IntN(size/8+1)), " ", []string{" ", ""}[r.IntN(2)])
		}
		switch starts := line == 1 || r.IntN(15) == 0; {
		case s.source.Document && (line == 1 || r.IntN(40) == 0):
			page += 1 + int64(r.IntN(4)/3)
			s.landmarks = append(s.landmarks, Landmark{Unit: Page, Line: line, Number: page})
			words = fmt.Sprintf("--- Page %d ---", page)
		case s.source.Document && starts:
			s.landmarks = append(s.landmarks, Landmark{Unit: Heading, Line: line, Level: 1 + r.IntN(3), Title: words})
		default:
			words = lineOfKind(s.source.Name, line, starts, words)
		}
		s.pageOf = append(s.pageOf, page)
		text.WriteString(words + "\n")
	}
	s.text = text.String()
	if r.IntN(3) == 0 {
		s.text += "no line end"
		s.pageOf = append(s.pageOf, page)
	}
	if s.source.Returns {
		s.text = strings.ReplaceAll(s.text, "\n", "\r")
	}
	return s
}

func lineOfKind(name string, line int64, starts bool, words string) string {
	switch {
	case name == "shop.py" && starts:
		return fmt.Sprintf("def refund_%d(order):", line)
	case name == "main.go" && starts:
		return fmt.Sprintf("func (s *Shop) Invoice%d() {", line)
	case name == "shop.py" || name == "main.go":
		return "    " + words
	case name == "guide.md" && starts:
		return "## " + words
	case name == "ci.log":
		return fmt.Sprintf("2026-03-04T10:00:%02dZ INFO %s", line%60, words)
	case name == "rows.csv":
		return fmt.Sprintf("%d,%d,%s", line, line%7, words)
	case name == "data.json":
		return fmt.Sprintf(`{"id": %d, "note": %q}`, line, words)
	case name == "change.diff" && starts:
		return fmt.Sprintf("diff --git a/f%d.go b/f%[1]d.go\n--- a/f%[1]d.go\n+++ b/f%[1]d.go\n@@ -1,3 +1,9 @@", line)
	case name == "change.diff":
		return "+" + words
	}
	return words
}

// writeTo writes the sample in pieces of up to most bytes, cut anywhere.
func (s sample) writeTo(t *Text, r *rand.Rand, most int) *Text {
	for _, l := range s.landmarks {
		t.Mark(l)
	}
	for rest := []byte(s.text); len(rest) > 0; {
		n := min(len(rest), 1+r.IntN(most))
		_, _ = t.Write(rest[:n])
		rest = rest[n:]
	}
	return t
}

var linesMarker = regexp.MustCompile(`\[… left out: [^#\n]+#(\d+)(?:-(\d+))?(?:;.*)? …\]\n$`)

// check fails unless the excerpt tells the truth about the sample, within a share.
func (s sample) check(t *testing.T, e *Excerpt, share int64) {
	t.Helper()
	body := e.String()
	if chars := length(body); chars != e.Chars || chars > share || !utf8.ValidString(body) {
		t.Fatalf("%s: %d characters, said to be %d, for a share of %d; valid: %v", s.source.Name, chars, e.Chars, share, utf8.ValidString(body))
	}
	if e.Whole != (body == s.text) {
		t.Fatalf("%s: Whole is %v", s.source.Name, e.Whole)
	}
	lineEnd := "\n"
	if s.source.Returns {
		lineEnd = "\r"
	}
	lineAt := func(offset int64) int64 { return 1 + int64(strings.Count(s.text[:offset], lineEnd)) }
	placeAt := lineAt
	if s.source.Document {
		placeAt = func(offset int64) int64 { return s.pageOf[lineAt(offset)-1] }
	}
	at, marker := int64(0), ""
	checkGap := func(end int64) {
		if end < at || end > at && !strings.Contains(marker, "[…") && share > 8 {
			t.Fatalf("%s: no marker for the bytes from %d to %d in\n%s", s.source.Name, at, end, body)
		}
		if m := linesMarker.FindStringSubmatch(marker); m != nil {
			if got, want := rangeOf(m[1], m[2]), (lineRange{placeAt(at), placeAt(end - 1)}); got != want {
				t.Fatalf("%s: the marker %q stands for %v", s.source.Name, m[0], want)
			}
		}
	}
	sent := map[int64]bool{}
	for _, p := range e.Pieces {
		if p.Added {
			marker += string(p.Text)
			continue
		}
		checkGap(p.Offset)
		at, marker = p.Offset+int64(len(p.Text)), ""
		if s.text[p.Offset:at] != string(p.Text) || p.Line != lineAt(p.Offset) {
			t.Fatalf("%s: the piece at %d, line %d, is not the text there", s.source.Name, p.Offset, p.Line)
		}
		for line, last := p.Line, lineAt(at-1); line <= last; line++ {
			if s.source.Document {
				sent[s.pageOf[line-1]] = true
			} else {
				sent[line] = true
			}
		}
	}
	checkGap(int64(len(s.text)))
	if got := placesIn(e.Places); !reflect.DeepEqual(got, sent) {
		t.Fatalf("%s: the places are %q, but %v were sent", s.source.Name, e.Places, sent)
	}
}

func placesIn(spelt string) map[int64]bool {
	places := map[int64]bool{}
	for _, part := range strings.FieldsFunc(spelt, func(r rune) bool { return r == ',' }) {
		first, last, _ := strings.Cut(part, "-")
		for r := rangeOf(first, last); r.first <= r.last; r.first++ {
			places[r.first] = true
		}
	}
	return places
}

func someShare(r *rand.Rand) int64 { return r.Int64N(int64(1) << (3 + r.IntN(13))) }

func TestExcerptsAreTrueHoweverTheTextIsSplit(t *testing.T) {
	for seed := range uint64(250) {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			r := rand.New(rand.NewPCG(seed, 1))
			s := newSample(r, 1+r.IntN(1<<(6+r.IntN(14))))
			q := Ask(someWords(r, r.IntN(5)))
			keep := []Keep{Auto, Auto, Auto, Auto, Start, End, Both, Outline}[r.IntN(8)]
			most := 1 + someShare(r)
			// A low limit on memory makes passages be dropped, as they are from a huge text.
			hold := []int64{leastHeld, 20_000}[r.IntN(2)]
			scan := func(piece int) *Text {
				text := q.Scan(s.source, keep, most)
				text.holdLimit = hold
				return s.writeTo(text, r, piece)
			}
			one, other := scan(1<<20), scan(1+len(s.text)/50)
			for _, share := range []int64{most, r.Int64N(most)} {
				e := one.Choose(share)
				s.check(t, e, share)
				if fits := length(s.text) <= share; fits && keep != Outline && !e.Whole {
					t.Fatalf("%s fits, but was cut", s.source.Name)
				}
				if again := other.Choose(share); !reflect.DeepEqual(e, again) {
					t.Fatalf("%s: split otherwise, it gives\n%s\nand not\n%s", s.source.Name, again, e)
				}
				if keep == Auto {
					s.checkAnswers(t, one, e, share)
				}
			}
		})
	}
}

func TestALongTextIsScannedAlikeOnTwoCores(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 1))
	for range 3 {
		s := newSample(r, 50_000)
		s.source, s.landmarks = Source{Name: "long.txt", Returns: s.source.Returns}, nil
		s.text = strings.Repeat(s.text, 3*longText/len(s.text)) + "\na walrus\n" + s.text
		q := Ask("walrus refund")
		e := s.writeTo(q.Scan(s.source, Auto, 20_000), r, 1<<20).Choose(20_000)
		s.check(t, e, 20_000)
		if again := s.writeTo(q.Scan(s.source, Auto, 20_000), r, 1000).Choose(20_000); !reflect.DeepEqual(e, again) {
			t.Fatalf("in small pieces it gives %s, and in large ones %s", again.Places, e.Places)
		}
		if !strings.Contains(e.String(), "walrus") {
			t.Errorf("the one rare word is not in %s", e.Places)
		}
	}
}

func (s sample) checkAnswers(t *testing.T, text *Text, sent *Excerpt, share int64) {
	t.Helper()
	more := text.Answers(share, sent.Spans())
	if more == nil {
		return
	}
	s.check(t, more, share)
	for _, span := range more.Spans() {
		covered := false
		for _, old := range sent.Spans() {
			covered = covered || old.Start <= span.Start && span.End <= old.End
		}
		if !covered {
			return
		}
	}
	t.Fatalf("%s: the answers were all sent before", s.source.Name)
}

// folderOf surveys the samples and returns them as a folder.
func folderOf(words string, keep Keep, samples []sample, r *rand.Rand) *Folder {
	q := Ask(words)
	var files []*File
	for _, s := range samples {
		f := q.Survey(s.source)
		cut := r.IntN(len(s.text) + 1)
		_, _ = f.Write([]byte(s.text[:cut]))
		_, _ = f.Write([]byte(s.text[cut:]))
		f.Close()
		files = append(files, f)
	}
	seed := r.Uint64()
	return q.Folder(files, keep, 0, func(i int, t *Text) error {
		samples[i].writeTo(t, rand.New(rand.NewPCG(seed, 0)), 5000)
		return nil
	})
}

func TestFoldersKeepTheBudgetOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for seed := range uint64(80) {
		r := rand.New(rand.NewPCG(seed, 2))
		samples := make([]sample, r.IntN(25))
		all, longest := int64(0), int64(0)
		for i := range samples {
			samples[i] = newSample(r, r.IntN(1<<(4+r.IntN(12))))
			folder := []string{"", "src/", "src/shop/", "tests/", "vendor/lib/", "größe/"}[r.IntN(6)]
			samples[i].source.Name = fmt.Sprintf("%s%d-%s", folder, i, samples[i].source.Name)
			all, longest = all+length(samples[i].text)+30, max(longest, length(samples[i].text))
		}
		words, keep := someWords(r, r.IntN(5)), []Keep{Auto, Auto, Auto, Outline}[r.IntN(4)]
		b := Budget{Total: 4 * someShare(r), Each: 1 + 2*someShare(r), Tag: func(int) int64 { return 30 }}
		if r.IntN(8) == 0 {
			b.Total, b.Each = all, longest
		}
		var selections [2]*Selection
		for i, cores := range []int{1, 8} {
			runtime.GOMAXPROCS(cores)
			selections[i], _ = folderOf(words, keep, samples, r).Choose(b)
		}
		s := selections[0]
		if !reflect.DeepEqual(s, selections[1]) {
			t.Fatalf("seed %d: the choice depends on the cores or the split", seed)
		}
		used, whole := length(s.Map), 0
		for _, c := range s.Files {
			samples[c.File].check(t, c.Excerpt, b.Each)
			used += c.Chars
			if c.Whole {
				whole++
			}
		}
		if used != s.Chars || used+30*int64(len(s.Files)) > b.Total || length(s.Map) > b.Each && b.Each > 0 {
			t.Fatalf("seed %d: %d characters in %d files, said to be %d, for %+v", seed, used, len(s.Files), s.Chars, b)
		}
		if keep == Auto && all <= b.Total && longest <= b.Each && whole != len(samples) {
			t.Fatalf("seed %d: all %d files fit, but %d are whole", seed, len(samples), whole)
		}
	}
}

// The fast matcher for ASCII must find what the plain one for any text finds.
func FuzzMatchersAgree(f *testing.F) {
	r := rand.New(rand.NewPCG(1, 3))
	for range 40 {
		f.Add(someWords(r, 6), someWords(r, 200))
	}
	f.Add("making HTTPServer utf8 `a b`", strings.Repeat("made MAKES make newHTTPServer UTF8 a b;", 40))
	f.Fuzz(func(t *testing.T, words, text string) {
		ascii := bytes.Map(func(r rune) rune { return r & 0x7F }, []byte(text))
		m := Ask(words).terms().matcher()
		fast := fmt.Sprint(m.find(ascii))
		m.hits, m.before = nil, noTerm
		m.findAny(ascii, 0, len(ascii))
		if plain := fmt.Sprint(m.hits); fast != plain {
			t.Fatalf("%q in %q: %s, but the plain matcher finds %s", words, ascii, fast, plain)
		}
	})
}

func FuzzChoose(f *testing.F) {
	f.Add("refund", "a.py", "class Shop:\n  def refund(self):\n    pass\n", uint16(30))
	f.Add("line 2", "a.md", "# One\n\ntext\n\nTwo\n===\n", uint16(12))
	f.Add("a.c:1", "a.c", "int main(void)\n{\n}\n", uint16(9))
	f.Fuzz(func(t *testing.T, words, name, text string, share uint16) {
		if !utf8.ValidString(words+" "+name+" "+text) || strings.ContainsAny(name, "#\n") {
			return
		}
		s := sample{source: Source{Name: name}, text: text}
		r := rand.New(rand.NewPCG(1, 4))
		s.check(t, s.writeTo(Ask(words).Scan(s.source, Auto, 1<<16), r, 100).Choose(int64(share)), int64(share))
		if _, err := folderOf(words, Auto, []sample{s}, r).Choose(Budget{Total: int64(share)}); err != nil {
			t.Fatal(err)
		}
	})
}
