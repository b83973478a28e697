package layout

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

var (
	leftColumn  = []string{"The tenant shall pay the rent on the", "first day of each month and keep the", "garden and the windows in good order", "until the lease comes to its end and"}
	rightColumn = []string{"the keys have been handed back to an", "agent who will then look at the flat", "and write a list of what is in it so", "that the deposit can be paid."}
)

const leftText = "The tenant shall pay the rent on the first day of each month and keep the garden and the windows in good order until the lease comes to its end and"

func TestHeadingsListsAndCode(t *testing.T) {
	s := newSheet().in(18, Bold).text(50, 150, "Lease").in(10, 0).text(50, 180, leftColumn...)
	s.in(10, Bold).text(50, 250, "Duties").in(10, 0)
	s.text(50, 270, "• Pay the rent on the first day of a", "  month", "    ◦ by transfer", "• Keep it clean")
	s.text(50, 330, "1. Sign", "2. Move in")
	s.in(10, Monospaced).text(50, 370, "if late:", "    pay(rent,  fee)")
	s.in(18, Bold).text(50, 430, "Annex").in(10, 0).text(50, 450, "Ann Lee", "12 High Street")
	want(t, `
# Lease

`+leftText+`

## Duties

- Pay the rent on the first day of a month
    - by transfer
- Keep it clean
1. Sign
2. Move in

`+"```\nif late:\n    pay(rent,  fee)\n```"+`

# Annex

Ann Lee
12 High Street
`, s)
}

func TestColumnsAreReadInOrderHoweverTheyAreDrawn(t *testing.T) {
	byLine := newSheet()
	for i := range leftColumn {
		byLine.text(50, 200+12*float32(i), leftColumn[i]).text(245, 200+12*float32(i), rightColumn[i])
	}
	for _, s := range []*sheet{byLine, newSheet().text(50, 200, leftColumn...).text(245, 200, rightColumn...), newSheet().text(245, 200, rightColumn...).text(50, 200, leftColumn...)} {
		want(t, leftText+" "+strings.Join(rightColumn, " ")+"\n", s)
	}
}

func TestGutterStopsAtATableAbove(t *testing.T) {
	s := newSheet().rows([]float32{50, 130, 245}, 140, "Plan|Seats|Help", "Basic|One|Email", "Team|Ten|Chat")
	want(t, "| Plan | Seats | Help |\n| --- | --- | --- |\n| Basic | One | Email |\n| Team | Ten | Chat |\n\n"+leftText+" "+strings.Join(rightColumn, " ")+"\n",
		s.text(50, 192, leftColumn...).text(245, 192, rightColumn...))
}

func TestHyphensAtLineEnds(t *testing.T) {
	for _, c := range []struct{ makers, end, start, joined string }{
		{"pdfTeX", "an exam-", "ple", "an example"},
		{"pdfTeX", "a market-", "based", "a market-based"},
		{"pdfTeX", "the tenant-", "rent", "the tenant-rent"}, // Both halves are words of the page.
		{"Microsoft Word", "a third-", "party", "a third-party"},
		{"Microsoft Word", "the ten-", "ant", "the tenant"},
		{"", "Anglo-", "Saxon", "Anglo-Saxon"},
		{"", "short-", "and long-term", "short- and long-term"},
		{"pdfTeX", "key sk-", "ant-api03-x", "key sk-ant-api03-x"},
	} {
		got := markdownOf(c.makers, newSheet().text(50, 200, "The tenant shall pay rent for "+c.end, c.start))
		if got != "The tenant shall pay rent for "+c.joined+"\n" {
			t.Errorf("%s and %s give %q", c.end, c.start, got)
		}
	}
}

func TestRunningHeadersComeOnce(t *testing.T) {
	var sheets []*sheet
	for n := 1; n <= 3; n++ {
		sheets = append(sheets, newSheet().text(50, 40, "Acme Ltd").text(50, 70, fmt.Sprint("Invoice ", 100+n)).
			text(50, 300, "Thank you.").text(280, 770, fmt.Sprintf("Page %d of 3", n)))
	}
	want(t, "Acme Ltd\n\nInvoice 101\n\nThank you.\n\nPage 1 of 3\n---\nInvoice 102\n\nThank you.\n---\nInvoice 103\n\nThank you.\n", sheets...)
}

func TestContentsAreNoTable(t *testing.T) {
	s := newSheet().text(50, 200, "Preface ............ 1", "The lease .......... 4", "Paying the rent .... 9")
	want(t, "Preface ... 1\nThe lease ... 4\nPaying the rent ... 9\n", s)
}

func TestRaisedAndStruckText(t *testing.T) {
	s := newSheet().text(50, 200, "Pay 10").in(7, 0).text(80, 196, "6").in(10, 0).text(88, 200, "in thirty sixty days").shape(Rule, 103, 197, 133, 197)
	want(t, "Pay 10⁶ in ~~thirty~~ sixty days\n", s)
}

func TestTurnedPagesReadAlike(t *testing.T) {
	draw := func() *sheet {
		return newSheet().text(50, 150, leftColumn...).rows([]float32{50, 150}, 250, "Name|Role", "Ann|Lead").grid([]float32{45, 145, 230}, []float32{238, 254, 270})
	}
	for _, d := range []Direction{Down, Left, Up} {
		s, back := draw(), Slanted-d
		s.Box = s.Box.turned(back)
		for i := range s.Glyphs {
			g := &s.Glyphs[i]
			origin := Box{g.X, g.Y, g.X, g.Y}.turned(back)
			g.Box, g.X, g.Y, g.Direction = g.turned(back), origin.Left, origin.Top, d
		}
		for i := range s.Shapes {
			s.Shapes[i].Box = s.Shapes[i].turned(back)
		}
		want(t, markdownOf("", draw()), s)
	}
}

func TestVerticalJapanese(t *testing.T) {
	s := newSheet()
	for column, text := range []string{"吾輩は猫である。名前はまだ無", "い。どこで生れたか。"} {
		for i, r := range []rune(text) {
			x, y := 500-16*float32(column), 200+10*float32(i)
			s.Glyphs = append(s.Glyphs, Glyph{Rune: r, Box: Box{x, y - 10, x + 10, y}, X: x, Y: y, Size: 10})
		}
	}
	want(t, "吾輩は猫である。名前はまだ無い。どこで生れたか。\n", s)
}

// scatter draws words and shapes where the bytes say, and gives the words that must come out.
func scatter(data []byte) (s *sheet, words []string) {
	s = newSheet()
	taken := map[[2]byte]bool{}
	for ; len(data) >= 4; data = data[4:] {
		column, row := data[0]%10, data[1]%40
		x, y := 20+55*float32(column), 30+7*float32(row)*float32(1+data[1]/128)
		if data[2]%8 == 0 {
			s.shape(ShapeKind(data[3]%4), x-3, y+3, x-3+55*float32(data[3]/4%8)*float32(data[2]/8%2), y+3+14*float32(data[3]/32))
			continue
		}
		if taken[[2]byte{column, byte(y / 7)}] {
			continue
		}
		taken[[2]byte{column, byte(y / 7)}] = true
		id := fmt.Sprintf("%03d", len(words))
		shapes := []string{"7%s7", "Qx%sz", "qx%sz and", "• q%sz", "$ 7%s7", "q%sz ....", "1. Q%sz:", "אב 7%s7"}
		text := fmt.Sprintf(shapes[data[3]%8], id)
		s.in([]float32{10, 10, 10, 7}[data[2]%4], Style(data[3]/32)).text(x, y, text)
		words = append(words, id)
	}
	return s, words
}

func keepsEveryWord(t *testing.T, data []byte) {
	s, words := scatter(data[:min(len(data), 2000)])
	got := strings.NewReplacer("~~", "", "⁰", "0", "¹", "1", "²", "2", "³", "3", "⁴", "4", "⁵", "5", "⁶", "6", "⁷", "7", "⁸", "8", "⁹", "9").Replace(markdownOf("", s))
	for _, id := range words {
		if !strings.Contains(got, id+"7") && !strings.Contains(got, id+"z") {
			t.Fatalf("word %s of %q is not in\n%s", id, data, got)
		}
	}
}

func TestNoWordIsLost(t *testing.T) {
	random := rand.NewChaCha8([32]byte{1})
	for size := 4; size < 2000; size += 4 {
		data := make([]byte, size)
		_, _ = random.Read(data)
		keepsEveryWord(t, data)
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte("a table, or some such thing, is what these bytes may draw"))
	f.Fuzz(keepsEveryWord)
}

func TestBoldItalicsAndLinks(t *testing.T) {
	s := newSheet().text(50, 200, "Pay the whole sum of ").in(10, Bold).text(155, 200, "forty pounds").in(10, 0).text(215, 200, ", or ")
	s.in(10, Italic).text(240, 200, "else x").in(10, 0).text(270, 200, " see our terms and ").in(10, Italic).text(365, 200, "y")
	s.in(10, 0).text(50, 240, "- See https://shop.example/terms.")
	s.Links = []Link{{Box{295, 190, 340, 200}, "https://shop.example/terms"}, {Box{80, 230, 210, 240}, "https://shop.example/terms"}}
	want(t, `
Pay the whole sum of **forty pounds**, or *else x* see [our terms](https://shop.example/terms) and y

- See https://shop.example/terms.
`, s)
}

func TestAddressesSideBySideAreNoTable(t *testing.T) {
	s := newSheet().text(50, 200, "Bill to", "Harbour Stores", "4 Quay Road", "20457 Hamburg", "Germany")
	s.text(200, 200, "Ship to", "North Depot", "Leeds LS1 4DY").text(350, 200, "Date:", "Terms:", "Order:").text(450, 200, "3 May", "Net 30", "A-17")
	want(t, `
Bill to
Harbour Stores
4 Quay Road
20457 Hamburg
Germany

Ship to
North Depot
Leeds LS1 4DY

Date: 3 May
Terms: Net 30
Order: A-17
`, s)
	want(t, `
| Firm | Harbour Stores |
| --- | --- |
| Street | Quay Road |
| Town | 20457 Hamburg |
`, newSheet().rows([]float32{50, 200}, 200, "Firm|Harbour Stores", "Street|Quay Road", "Town|20457 Hamburg"))
}

func TestOverprintedWordsComeOnce(t *testing.T) {
	want(t, "That is is so.\n", newSheet().text(50, 200, "That is is so.").text(50.3, 200.3, "That is is so."))
}

func TestBulletsNestByHalfAnEm(t *testing.T) {
	want(t, "- one\n    - two\n", newSheet().text(50, 200, "• one").text(57, 212, "• two"))
}

func TestDrawnCheckboxes(t *testing.T) {
	s := newSheet().text(50, 200, "Insured?").text(112, 200, "Yes").text(147, 200, "No")
	s.grid([]float32{100, 109}, []float32{192, 201}).grid([]float32{135, 144}, []float32{192, 201})
	want(t, "Insured? Yes No\n", s)
	want(t, "Insured? ☐ Yes ☒ No\n", s.shape(Curve, 135, 192, 144, 201))
}

func TestWidelySpacedChinese(t *testing.T) {
	const full = "服务设施出入口加减速车道用地指标平原一般不宜超过三点四公顷每处"
	s := newSheet().text(50, 200, full).text(50, 220, full).text(50, 240, "的规定。")
	want(t, full+full+"的规定。\n", s)
}
