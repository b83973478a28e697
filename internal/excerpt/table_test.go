package excerpt

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
)

func orderRows(n int) string {
	var rows strings.Builder
	for i := 1; i <= n; i++ {
		customer := "Customer " + fmt.Sprint(i%700)
		if i == n*2/3 {
			customer = `"Quillfeather,` + "\n" + `Ltd"`
		}
		fmt.Fprintf(&rows, "%d,%s,%s,%d.25\n", i, []string{"North", "South"}[i%2], customer, i%10)
	}
	return rows.String()
}

func wantAll(t *testing.T, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
}

func TestATableGetsItsProfileItsMatchesAndASample(t *testing.T) {
	csv := "Orders of 2024\n\nid,region,customer,amount\n" + orderRows(300_000) + "Total,,,1425000\n"
	choose := func(piece int) *Excerpt {
		text := Ask("What did Quillfeather order?").Scan(Source{Name: "orders.csv"}, Auto, 8000)
		for p := range slices.Chunk([]byte(csv), piece) {
			_, _ = text.Write(p)
		}
		return text.Choose(8000)
	}
	e := choose(1 << 20)
	wantAll(t, e.String(), "Table: 300,000 rows of data, 4 columns", "- amount (number): 0.25 to 9.25, sum 1425000, mean 4.75",
		`"North" (150,000)`, "only a sample", "id,region,customer,amount\n1,South", "200000,North,\"Quillfeather,\nLtd\",0.25\n", "Total,,,1425000\n")
	if e.Chars > 8000 || len(e.Spans()) < 6 || choose(777).String() != e.String() {
		t.Errorf("%d characters in %d places, or other ones for other writes", e.Chars, len(e.Spans()))
	}
}

func TestEverySheetGetsAProfile(t *testing.T) {
	text := Ask("").Scan(Source{Name: "book.xlsx", Document: true}, Auto, 6000)
	line := int64(1)
	write := func(l Landmark, lines string) {
		l.Line = line
		text.Mark(l)
		_, _ = io.WriteString(text, lines)
		line += int64(strings.Count(lines, "\n"))
	}
	write(Landmark{Unit: Sheet, Number: 1, Title: "Orders"}, "## Sheet: Orders\n")
	write(Landmark{Unit: Row, Number: 1}, "id,region,customer,amount\n"+strings.Replace(orderRows(20_000), ",\nL", " L", 1))
	write(Landmark{Unit: Row}, "\nComment on A2: checked, twice, by, 12\n\n")
	write(Landmark{Unit: Sheet, Number: 2, Title: "Rates"}, "## Sheet: Rates\n")
	write(Landmark{Unit: Row, Number: 30}, "region,rate\nNorth,5%\nSouth,7%\n")
	wantAll(t, text.Choose(6000).String(), "Sheet Orders: 20,000 rows of data, 4 columns, in rows 2-20001\n", "sum 95000,",
		"Sheet Rates: 2 rows of data, 2 columns, in rows 31-32\n", "## Sheet: Rates\nregion,rate\nNorth,5%\nSouth,7%\n", "\n20000,North")
}
