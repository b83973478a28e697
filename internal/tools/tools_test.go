package tools

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"conch.example/conch.git/pkg/prompt"
)

func TestADocument(t *testing.T) {
	r := withAttachments(t, input("report.pdf", "", pdfOf("Welcome aboard", "The warranty lasts nine years", "Farewell")))
	found := r.call("search", "words", "warranty")
	r.has(found, "<attachments>", "nine years", "#PLACE")
	r.has(r.call("search", "words", "xylophone"), "Nothing matches")
	page := r.call("read", "path", "report.pdf#2")
	r.has(page, "nine years", `pages="3"`)
	r.lacks(page, "Welcome", "Farewell")
	r.has(r.call("read", "path", "report.pdf#9"), "error", "page 3")
	r.has(r.call("query", "path", "report.pdf", "sql", "select 1"), "It holds no table")
}

func TestAFolder(t *testing.T) {
	dir := writeFiles(t, "src/a.go", "package a\n\nfunc ParseInvoice() {}\n", "docs/guide.md", "# Setting up\n\nRun it.\n", "a#1.txt", "one\ntwo\n",
		"shot.png", pngOf(200), "data/sales.csv", "item,n\npen,2\npen,3\n", "data/items.tsv", "item\tprice\npen\t1.5\n",
		"old.zip", zipOf("x/b.csv", "k,v\na,40\nb,2\n", "x/c.txt", "first\nsecond walrus\n", "d.txt", "other walrus\n", "e.png", pngOf(200)))
	r := withFolders(t, dir)
	r.has(r.call("outline"), "ParseInvoice", "Setting up", "sales.csv")
	r.has(r.call("search", "words", "parse invoice"), `name="src/a.go"`, "func ParseInvoice")
	r.lacks(r.call("search", "words", "parse invoice", "path", "docs"), "ParseInvoice")
	r.has(r.call("read", "path", filepath.Join(dir, "src", "a.go")+"#3"), ">\nfunc ParseInvoice() {}\n</attachment>")
	r.has(r.call("read", "path", "a#1.txt"), "one\ntwo")
	r.has(r.call("read", "path", "a#1.txt#2"), ">\ntwo\n<")
	r.has(r.call("read", "path", "src"), "error", "outline")
	r.has(r.call("read", "path", "nothing.txt"), "no such file")
	r.has(r.call("query", "path", "data", "sql", "select sum(n * price) s from sales join items using (item)"), "s\n7.5\n")

	r.has(r.call("read", "path", "old.zip/x/c.txt#2"), ">\nsecond walrus\n<")
	r.has(r.call("query", "path", "old.zip/x/b.csv", "sql", "select sum(v) from t"), "\n42\n")
	inside := r.call("search", "path", "old.zip/x", "words", "walrus")
	r.has(inside, "second walrus")
	r.lacks(inside, "other walrus")
	for _, path := range []string{"shot.png", "old.zip/e.png"} {
		r.has(r.call("read", "path", path), "as a picture")
		if len(r.pictures) != 1 {
			t.Errorf("%s gives %d pictures", path, len(r.pictures))
		}
	}

	// What was loaded is not used once the file has changed.
	r.has(r.call("query", "path", "data/sales.csv", "sql", "select sum(n) from t"), "\n5\n")
	if err := os.WriteFile(filepath.Join(dir, "data/sales.csv"), []byte("item,n\npen,700\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	r.has(r.call("query", "path", "data/sales.csv", "sql", "select sum(n) from t"), "\n700\n")

	other := writeFiles(t, "b.txt", "elsewhere\n")
	r = withFolders(t, dir, other)
	r.has(r.call("read", "path", filepath.Base(other)+"/b.txt"), "elsewhere")
}

func TestALargeFolderIsListedByItsFolders(t *testing.T) {
	files := []string{"README.md", "# Hello\n", ".env", "A=1\n", token + ".txt", "x"}
	for i := range 600 {
		files = append(files, fmt.Sprintf("src/part%d/deep/file%d.go", i%40, i), "package a\n")
	}
	r := withFolders(t, writeFiles(t, files...))
	listing := r.call("outline")
	r.has(listing, "./ (2 files): README.md", "src/part39/deep/ (15 files): ", "file599.go", "narrower path")
	r.lacks(listing, ".env", token)
	r.maxBytes = 1500
	r.has(r.call("outline"), "src/ (600 files): part0/deep/file0.go", "…")
}

func TestAWrongPathGetsAdvice(t *testing.T) {
	r := withFolders(t, writeFiles(t, "src/lock.go", "package a\n", ".hidden/lock.go", "package a\n"))
	r.has(r.call("read", "path", "src/lock.go:1-2"), "src/lock.go#1-2")
	r.has(r.call("read", "path", "Lock.go#1"), "these have that name: src/lock.go\n")
	r.has(r.call("search", "path", "**/*.go", "words", "a"), "no pattern")
}

func TestPagesAreTheSameBeforeAndAfterAllOfAPDFIsRead(t *testing.T) {
	r := withFolders(t, writeFiles(t, "a.pdf", pdfOf("Welcome aboard", "The warranty lasts nine years", "Farewell")))
	before := r.call("read", "path", "a.pdf#2")
	r.has(before, "nine years", `pages="3"`)
	r.lacks(before, "Welcome", "Farewell")
	r.has(r.call("read", "path", "a.pdf#9"), "error", "last page is 3")
	r.has(r.call("search", "words", "farewell"), "Farewell")
	r.has(r.call("read", "path", "a.pdf#2"), before)
	r.has(r.call("read", "path", "a.pdf#3"), "Farewell")
}

func TestTablesOfAFolderAndOfASheet(t *testing.T) {
	r := withFolders(t, writeFiles(t, "a.csv", "k,v\nx,4\n", "b.csv", "k,v\nx,5\n", "broken.xlsx", "PK\x03\x04 and no more", "empty.csv", "",
		"book.xlsx", workbook("Sales", "k,v\na,1\nb,2\nc,4\n\nitem,price\nx,10", "Other", "k,v\na,1")))
	r.has(r.call("query", "path", ".", "sql", "select v from a"), "v\n4\n", "broken.xlsx can't be queried")
	r.has(r.call("query", "path", "book.xlsx#Sales", "sql", "select price from Sales_2"), "price\n10\n")
	r.has(r.call("query", "path", "empty.csv", "sql", "select 1"), "error", "It is empty")
	r.has(r.call("query", "path", "a.csv", "sql", "select year(k) from t"), "error", "strftime")
}

func TestAWorkbookIsAddedUpByItsValues(t *testing.T) {
	r := withAttachments(t, input("book.xlsx", "", workbook("Big orders", "Report\n\nitem,cost\na,0.4\nb,0.4\nc,0.4\n!d,100\nTotal,1.2", "Rates", "item,rate\na,2")))
	r.has(r.call("outline", "path", "book.xlsx"), `Table "Big orders": 3 rows`, "- cost REAL: 0.4 to 0.4, sum 1.2", "Table Rates")
	r.has(r.call("query", "path", "book.xlsx", "sql", `select sum(cost) from "Big orders"`), "\n1.2\n", "as a total of other rows: row 8", "idden")
	r.has(r.call("query", "path", "book.xlsx#rates", "sql", "select * from t"), "a,2")
	r.has(r.call("query", "path", "book.xlsx", "sql", "select * from t"), "error", "no such table", "Rates(item, rate)")
	r.has(r.call("read", "path", "book.xlsx#Big orders:4-5"), ">\na,0\nb,0\n<")
}

func TestReadingOnGivesAllOfTheText(t *testing.T) {
	text := strings.Repeat("短い行 </attachment>\n", 300) + strings.Repeat("é", 5000) + "\nend\n"
	next := regexp.MustCompile(`(?s)">\n(.*)</attachment>\n</attachments>\n(?:.*offset (\d+))?`)
	for _, size := range []int{1000, 1777, 6000} {
		r := withAttachments(t, input("a.txt", "", text))
		r.maxBytes = size
		got := ""
		for offset := 0; offset >= 0; {
			m := next.FindStringSubmatch(r.call("read", "path", "a.txt", "offset", offset))
			if m == nil {
				t.Fatal(r.call("read", "path", "a.txt", "offset", offset))
			}
			got += m[1]
			offset = -1
			if m[2] != "" {
				offset, _ = strconv.Atoi(m[2])
			}
		}
		// A part that ends inside a line gets a line end.
		if plain := strings.NewReplacer("\n", "", `\`, ""); plain.Replace(got) != plain.Replace(text) {
			t.Errorf("parts of %d bytes give another text", size)
		}
	}
}

func TestResultsKeepToTheirRoom(t *testing.T) {
	var rows strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&rows, "%d,東京の注文 %d\n", i, i)
	}
	r := withAttachments(t, input("a.csv", "", "id,note\n"+rows.String()))
	for _, r.maxBytes = range []int{1000, 5000, 40_000} {
		r.has(r.call("query", "path", "a.csv", "sql", "select * from t"), "0,東京の注文 0", "There are more rows", "OFFSET")
		r.has(r.call("search", "words", "東京"), "東京の注文")
		r.has(r.call("outline", "path", "a.csv"), "3,000 rows")
	}
}

func TestBadArgumentsAreExplained(t *testing.T) {
	r := withAttachments(t, input("a.csv", "", "k,v\na,1\n"))
	r.has(r.call("query", "file", "a.csv"), "query takes path and sql", `"file"`)
	r.has(r.call("read", "path", 3), "read takes")
	r.has(r.call("read", "path", "a.csv", "offset", -1), "offset must be")
	r.has(r.call("read", "path", "a.csv", "offset", 999), "ends at offset 8")
	r.has(r.call("search", "path", "a.csv"), "needs words")
	r.has(r.call("read", "path", "b.csv"), "the attachments are: a.csv")
	r.has(r.call("query", "path", "a.csv", "sql", "pragma table_info(t)"), "only one SELECT", "t(k, v)")
}

// dirCache is a cache as a store gives one.
type dirCache string

func (d dirCache) Get(key string) (io.ReadSeekCloser, bool) {
	f, err := os.Open(filepath.Join(string(d), key))
	return f, err == nil
}

func (d dirCache) Put(key string, fill func(io.Writer) error) {
	if f, err := os.Create(filepath.Join(string(d), key)); err == nil {
		_ = fill(f)
		_ = f.Close()
	}
}

func TestALaterSetQueriesWithoutReadingAgain(t *testing.T) {
	in := input("a.csv", "", "k,v\n"+strings.Repeat("a,2\nb,3\n", 20_000))
	in.Cache = dirCache(t.TempDir())
	sum := func(in prompt.Input) string {
		return withAttachments(t, in).call("query", "path", "a.csv", "sql", "select k, sum(v) from t group by k")
	}
	first, picked := sum(in), in
	picked.Place = "1-3"
	in.Open = func() (io.ReadCloser, error) { return nil, errors.New("it was opened") }
	if again := sum(in); again != first || !strings.Contains(first, "a,40000\nb,60000") {
		t.Errorf("first\n%s\nthen\n%s", first, again)
	}
	if got := sum(picked); !strings.Contains(got, "a,2\nb,3\n") {
		t.Errorf("a part of it gives\n%s", got)
	}
}

func TestAHugeTableIsRefusedUnread(t *testing.T) {
	dir := writeFiles(t, "a.csv", "k,v\n"+strings.Repeat("a,1\n", 100_000))
	if err := os.Truncate(filepath.Join(dir, "a.csv"), 501<<20); err != nil {
		t.Fatal(err)
	}
	r := withFolders(t, dir)
	r.has(r.call("query", "path", "a.csv", "sql", "select 1"), "over 500 MB")
}
