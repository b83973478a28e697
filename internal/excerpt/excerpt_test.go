package excerpt

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func scanOf(words string, source Source, keep Keep, text string, landmarks ...Landmark) *Text {
	t := Ask(words).Scan(source, keep, 20_000)
	for _, l := range landmarks {
		t.Mark(l)
	}
	_, _ = t.Write([]byte(text))
	return t
}

func mustHave(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in\n%s", part, text)
		}
	}
}

// prose returns paragraphs that say nothing.
func prose(n int) string {
	return strings.Repeat("Lorem ipsum dolor sit amet, consetetur sadipscing elitr, sed diam nonumy eirmod.\n\n", n)
}

func TestTheWordsFindTheirPassage(t *testing.T) {
	for _, c := range []struct{ words, answer, decoy string }{
		{"How are refunds handled?", "We refunded the order.", "How are you?"},
		{"where is the retry count", "int maxRetryCount = 3", "the country is"},
		{"parseHTTPBody", "call parse_http_body here", "a body"},
		{"What is making it slow?", "It makes a copy.", "What is it?"},
		{"the cash flow", "Our cash flow rose.", "Cash is king. Rivers flow."},
		{`who prints "it is not so"`, `print("it is not so")`, `print("so it is not")`},
		{"request 7f3a9c21", "id=7f3a9c21 done", "id=9c217f3a done"},
		{"Wie lang sind die Kündigungsfristen?", "Die Kündigungsfrist beträgt drei Monate.", "Wie sind die Preise?"},
		{"Welche Kündigungsfrist gilt für mich?", "Eine Kündigung braucht eine Frist.", "Welche ist für mich?"},
		{"Wann endet die Frist?", "Die Zahlungsfrist ist kurz.", "Wann ist die Feier?"},
		{"Quels sont les délais de paiement ?", "Le délai est court.", "Quels sont les prix ?"},
		{"Какие сроки оплаты?", "Срок — десять дней.", "Какие цены?"},
		{"解約の通知期間は何日ですか", "解約は三十日前までに通知する。", "これは何ですか。"},
		{"退款需要多少天？", "我们会在七个工作日内退款。", "这个多少钱？"},
		{"office", "the main oﬃce", "an offer"},
	} {
		text := prose(200) + c.decoy + "\n\n" + prose(200) + c.answer + "\n\n" + prose(200)
		scanned := scanOf(c.words, Source{Name: "a.txt"}, Auto, text)
		if best := scanned.Best(1); len(best) != 1 || !strings.Contains(string(best[0].Text), c.answer) {
			t.Errorf("%q: the best passage is not %q", c.words, c.answer)
		}
		if e := scanned.Choose(600); !e.Matched || !strings.Contains(e.String(), c.answer) {
			t.Errorf("%q: a small share lacks %q", c.words, c.answer)
		}
	}
}

// report returns 100 pages, with a heading on every fifth.
func report() (text string, landmarks []Landmark) {
	line := int64(1)
	for page := range int64(100) {
		landmarks = append(landmarks, Landmark{Unit: Page, Line: line, Number: page + 1})
		body := fmt.Sprintf("--- Page %d ---\n", page+1)
		if page%5 == 0 {
			title := "Part " + string(rune('A'+page/5))
			landmarks = append(landmarks, Landmark{Unit: Heading, Line: line + 1, Level: 1, Title: title})
			body += "# " + title + "\n"
		}
		body += prose(12)
		if page == 41 {
			body += prose(10) + "This report covers walruses.\n"
		}
		text += body
		line += int64(strings.Count(body, "\n"))
	}
	return text, landmarks
}

func TestADocument(t *testing.T) {
	text, landmarks := report()
	choose := func(words string, keep Keep, share int64) *Excerpt {
		return scanOf(words, Source{Name: "r.pdf", Document: true}, keep, text, landmarks...).Choose(share)
	}
	mustHave(t, choose("walrus", Auto, 6000).String(), "Part T #96\n", "--- Page 1 ---", "walruses", "[… left out: r.pdf#")
	mustHave(t, choose("What is on pages 77-78?", Auto, 6000).String(), "--- Page 77 ---", "--- Page 78 ---")
	mustHave(t, choose("", End, 3000).String(), "characters left out, in r.pdf#1-98 …]\n", "--- Page 100 ---")
	mustHave(t, choose("", Outline, 3000).String(), "Part A #1\nPart B #6\n")

	// With nothing to look for, every quarter of it is seen.
	e := choose("Summarize this report", Auto, 10_000)
	quarters := map[int64]bool{}
	for page := range placesIn(e.Places) {
		quarters[(page-1)/25] = true
	}
	if e.Matched || len(quarters) != 4 || e.Total.Pages != 100 {
		t.Errorf("matched: %v; pages %s of %d", e.Matched, e.Places, e.Total.Pages)
	}
}

func TestFiguresAndContents(t *testing.T) {
	contents := "# A\nRevenue . . . . . . . . 12\nRevenue by region . . . . . . . . 13\n"
	words := "# B\nWe speak of revenue here, and of the way in which it grew.\n"
	table := "# C\n| Revenue | 1,200 | 1,350 |\n| Costs | 900 | 950 |\n| Tax | 90 | 95 |\n"
	for question, want := range map[string]string{"How much revenue?": table, "Why did revenue grow?": words} {
		text := contents + "# X\n" + prose(50) + words + "# Y\n" + prose(50) + table
		if got := scanOf(question, Source{Name: "a.md"}, Auto, text).Best(1)[0].Text; string(got) != want {
			t.Errorf("%q gets\n%s", question, got)
		}
	}
}

func TestAHeadingThatIsAllTheQuestionComesFirst(t *testing.T) {
	answer := "# Employees\nWe had 9,100 at the end of the year.\n"
	var text string
	var headings []Landmark
	for _, section := range []string{
		"# Stock plans for employees\nEmployees may buy shares, and most employees do.\n",
		"# Products\n" + prose(50),
		answer,
		"# Risks\n" + prose(50),
	} {
		title, _, _ := strings.Cut(section[2:], "\n")
		headings = append(headings, Landmark{Unit: Heading, Level: 1, Line: int64(strings.Count(text, "\n") + 1), Title: title})
		text += section
	}
	scanned := scanOf("How many employees are there?", Source{Document: true}, Auto, text, headings...)
	if got := scanned.Best(1)[0].Text; string(got) != answer {
		t.Errorf("got\n%s", got)
	}
}

func TestSheetsShareTheBudget(t *testing.T) {
	rows := strings.Repeat("| a | b |\n", 5000)
	landmarks := []Landmark{
		{Unit: Sheet, Line: 1, Title: "Big"}, {Unit: Row, Line: 2, Number: 1},
		{Unit: Sheet, Line: 5002, Title: "Small"},
		{Unit: Sheet, Line: 5004, Title: "Last"}, {Unit: Row, Line: 5005, Number: 11},
	}
	e := scanOf("", Source{Name: "o.xlsx", Document: true}, End, "Big\n"+rows+"Small\nall of it\nLast\n"+rows, landmarks...).Choose(2000)
	mustHave(t, e.String(), "in o.xlsx#Big:1-49", "Small\nall of it\n", "in o.xlsx#Last:")
	if e.Places != "Big,Small,Last" || e.Chars > 2000 {
		t.Errorf("%d characters of %s", e.Chars, e.Places)
	}
}

func TestPickedLinesKeepTheirNumbers(t *testing.T) {
	text := prose(50) + "walrus\n\n" + prose(50)
	e := scanOf("walrus", Source{Name: "a.txt"}, Auto, text, Landmark{Unit: Line, Line: 1, Number: 1001}).Choose(700)
	if !placesIn(e.Places)[1101] || e.Pieces[1].Line < 1090 {
		t.Errorf("the places are %s in\n%s", e.Places, e)
	}
}

func TestDeclarations(t *testing.T) {
	for line, want := range map[string]string{
		"func (s *Shop) Refund(id int) error {":            "Refund",
		"type Shop struct {":                               "Shop",
		"async def fetch(self, url):":                      "fetch",
		"class Shop(Base):":                                "Shop",
		"def self.build":                                   "build",
		"pub(crate) fn walk<P>(path: P) -> Walk {":         "walk",
		"impl<T> Iterator for Walk<T> {":                   "Walk",
		"export default async function load(url) {":        "load",
		"export const useCart = (id) => {":                 "useCart",
		"public static <T> List<T> copyOf(List<T> list) {": "copyOf",
		"static int parse_line(const char *s,":             "parse_line",
		"const char *name_of(int id) {":                    "name_of",
		"void Shop::refund(int id) {":                      "refund",
		"readNote :: Parser Note":                          "readNote",
		"CREATE TABLE IF NOT EXISTS shop.`orders` (":       "orders",
		"namespace Shop.Orders;":                           "",
		"if (ready) {":                                     "",
		"} else if (ready) {":                              "",
		"struct stat st;":                                  "",
		"type = kind(x)":                                   "",
		"let Some(x) = next() else {":                      "",
		"Ok(entry) => {":                                   "",
		"describe('shop', function() {":                    "",
		"return make(a, b) {":                              "",
		"class names are looked up in the table.":          "",
	} {
		if got := string(declared([]byte(line), 0, nil)); got != want {
			t.Errorf("%s declares %q, not %q", line, got, want)
		}
	}
}

func functions(prefix string, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "// %s%d does a step.\nfunc %[1]s%[2]d() {\n\tadvance()\n}\n\n", prefix, i)
	}
	return text.String()
}

func TestCodeIsCutAtDeclarations(t *testing.T) {
	wanted := "// Refund pays back.\nfunc Refund() {\n\tpay()\n\n\tlog()\n}\n\n"
	text := functions("a", 300) + wanted + functions("b", 300)
	for _, name := range []string{"shop.go", "stdin"} {
		if got := scanOf("Refund", Source{Name: name}, Auto, text).Best(1)[0]; string(got.Text) != wanted || got.Place != "1501-1507" {
			t.Errorf("%s#%s:\n%s", name, got.Place, got.Text)
		}
	}
	mustHave(t, scanOf("panic at /src/shop.go:1002 +0x1d", Source{Name: "shop.go"}, Auto, text).Choose(900).String(), "func a200()")
	mustHave(t, scanOf("", Source{Name: "shop.go", Changed: []int64{502, 2009}}, Auto, text).Choose(900).String(), "func a100()", "func b100()")
}

func TestMemoryDoesNotGrowWithTheText(t *testing.T) {
	scanned := Ask("walrus lorem").Scan(Source{Name: "a.txt"}, Auto, 10_000)
	block := []byte(prose(3000))
	for i := range 200 {
		_, _ = scanned.Write(block)
		if i == 150 {
			_, _ = scanned.Write([]byte("a walrus\n"))
		}
	}
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	if memory.HeapAlloc > 25<<20 {
		t.Errorf("%d bytes are held of %d", memory.HeapAlloc, scanned.Size().Bytes)
	}
	mustHave(t, scanned.Choose(5000).String(), "a walrus\n")
}

func TestLaterQuestionsAndRanks(t *testing.T) {
	scanned := scanOf("walrus", Source{Name: "a.txt"}, Auto, prose(100)+"a walrus\n\n"+prose(100))
	first := scanned.Answers(8000, nil)
	mustHave(t, first.String(), "a walrus\n")
	if more := scanned.Answers(8000, first.Spans()); more != nil {
		t.Errorf("sent again:\n%s", more)
	}
	if more := scanOf("Thanks, can you make that shorter?", Source{}, Auto, prose(100)+"Make it shorter.").Answers(8000, nil); more != nil {
		t.Errorf("words about the reply add\n%s", more)
	}
	if ranks := scanned.Ranks([]int64{1, 201}); slices.Max(ranks) != ranks[1] || ranks[0] > 0.1 {
		t.Errorf("the ranks are %v", ranks)
	}
}

func TestSettingsAreCutAtTheirBlocks(t *testing.T) {
	block := func(name string) string {
		return name + ":\n  server:\n" + strings.Repeat("\n\n## A comment\n    port: 80\n", 100) + "    timeout: 5\n"
	}
	got := scanOf("What is the proxy's timeout?", Source{Name: "values.yaml"}, Auto, block("mail")+block("proxy")+block("cache")).Choose(900).String()
	mustHave(t, got, "next is in proxy › server …]", "timeout: 5\n")
}

func TestAnOpeningSkipsBadges(t *testing.T) {
	text := "<p align=\"center\">\n" + strings.Repeat("[![Build](https://a.test/b.svg)](https://a.test/b)\n", 40) + "</p>\n\n# Shop\n\nIt sells things.\n\n" + prose(200)
	got := scanOf("", Source{Name: "README.md"}, Auto, text).Choose(1500).String()
	if !strings.Contains(got, "It sells things.") || strings.Contains(got, "Build") {
		t.Error(got)
	}
}

func TestAnOutlineOfFewHeadingsAmongManyIsLeftOut(t *testing.T) {
	scanned := scanOf("", Source{Name: "a.md"}, Auto, strings.Repeat("# A heading of a manual\n\n"+prose(9), 44))
	if got := scanned.Choose(2500).String(); strings.Contains(got, "outline") {
		t.Error(got)
	}
	mustHave(t, scanned.Choose(15_000).String(), "[… outline, with places …]\nA heading of a manual #1\n")
}

func TestADeckGoesBySlides(t *testing.T) {
	var text string
	var slides []Landmark
	for n := range int64(40) {
		title := fmt.Sprint("Topic ", n+1)
		if n == 29 {
			title = "Refunds"
		}
		slides = append(slides, Landmark{Unit: Slide, Line: 1 + int64(strings.Count(text, "\n")), Number: n + 1, Title: title})
		text += "## " + title + "\n\n" + prose(5)
	}
	e := scanOf("What about refunds, and slide 12?", Source{Name: "a.pptx", Document: true}, Auto, text, slides...).Choose(3000)
	mustHave(t, e.String(), "## Refunds\n", "## Topic 12\n", "-40 …]\n")
	if e.Total.Slides != 40 {
		t.Errorf("%d slides", e.Total.Slides)
	}
}
