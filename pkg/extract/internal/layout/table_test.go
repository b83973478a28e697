package layout

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

// Whatever the order of drawing, the alignment and the rules, each figure stays in its cell.
func TestSparseTables(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		rows, columns := 3+random.IntN(8), 3+random.IntN(4)
		cells := make([][]string, rows)
		var text string
		for r := range cells {
			cells[r] = make([]string, columns)
			sure := 1 + random.IntN(columns-1)
			for c := range cells[r] {
				switch {
				case r == 0:
					cells[r][c] = "Head " + string(rune('A'+c))
				case c == 0:
					cells[r][c] = "Item " + string(rune('A'+r))
				case c == sure || random.IntN(3) == 0:
					cells[r][c] = strconv.Itoa(random.IntN(1800))
				}
			}
			text += "| " + strings.Join(cells[r], " | ") + " |\n"
			if r == 0 {
				text += "|" + strings.Repeat(" --- |", columns) + "\n"
			}
		}
		s, alignment := newSheet(), float32(random.IntN(3))/2
		for _, i := range random.Perm(rows * columns) {
			cell := cells[i/columns][i%columns]
			s.text(50+80*float32(i%columns)+alignment*(60-5*float32(len(cell))), 200+16*float32(i/columns), cell)
		}
		var xs, ys []float32
		for c := range columns + 1 {
			xs = append(xs, 40+80*float32(c))
		}
		for r := range rows + 1 {
			ys = append(ys, 189+16*float32(r))
		}
		switch seed % 3 {
		case 1:
			s.grid(xs, ys)
		case 2:
			s.grid(xs, []float32{ys[0], ys[1], ys[rows]})
		}
		if got := markdownOf("", s); got != text {
			t.Fatalf("seed %d gives\n%s\nfor\n%s", seed, got, text)
		}
	}
}

func TestStatementWithGroupsAndWrappedLabels(t *testing.T) {
	s := newSheet().text(262, 184, "Year ended").shape(Rule, 230, 188, 350, 188)
	s.rows([]float32{50, 260, 330}, 200, "(Millions)|2025|2024", "Costs:")
	s.text(50, 232, "Rent and other costs of the", "offices").rows([]float32{230, 255, 300, 325}, 244, "$|1,200|$|(900)")
	s.rows([]float32{50, 270, 345}, 260, "Travel ..........|45|—")
	want(t, `
|  | Year ended | Year ended |
| --- | --- | --- |
| (Millions) | 2025 | 2024 |
| Costs: |  |  |
| Rent and other costs of the offices | $1,200 | $(900) |
| Travel | 45 | — |
`, s)
}

func TestRowsFarApart(t *testing.T) {
	s := newSheet()
	for i, row := range []string{"Item|Daily rate|Amounts", "Room|Rs 900|Rs 1800", "Total||Rs 1800"} {
		s.rows([]float32{50, 200, 300}, 200+55*float32(i), row)
	}
	want(t, "| Item | Daily rate | Amounts |\n| --- | --- | --- |\n| Room | Rs 900 | Rs 1800 |\n| Total |  | Rs 1800 |\n", s)
}

func TestRuledCellsOfSeveralLines(t *testing.T) {
	s := newSheet().text(50, 180, "Table 1. Roles").rows([]float32{50, 150}, 200, "Name|Role")
	s.text(50, 216, "Ann").text(150, 216, "Leads the team.", "Signs contracts.").rows([]float32{50, 150}, 246, "Bo|Builds")
	s.grid([]float32{45, 145, 260}, []float32{188, 204, 234, 250}).grid([]float32{45, 260}, []float32{168, 188})
	want(t, "Table 1. Roles\n\n| Name | Role |\n| --- | --- |\n| Ann | Leads the team. Signs contracts. |\n| Bo | Builds |\n", s)
}

func TestTableKeepsItsColumnsOnTheNextPage(t *testing.T) {
	xs := []float32{50, 200, 300}
	const header = "| Item | Paid in | Paid out |\n| --- | --- | --- |\n"
	want(t, header+"| Tickets | 120 |  |\n| Hall |  | 80 |\n---\n"+header+"| Posters |  | 15 |\n| Drinks |  | 30 |\n",
		newSheet().rows(xs, 700, "Item|Paid in|Paid out", "Tickets|120|", "Hall||80"), newSheet().rows(xs, 60, "Posters||15", "Drinks||30"))
}

func TestUnclearLinesKeepTheirSpacing(t *testing.T) {
	// The last figure lies under both columns.
	lines := []string{"Name     In    Out", "Hall     10     20", "Food     30     40", "Both     1,000,000"}
	want(t, "```\n"+strings.Join(lines, "\n")+"\n```\n", newSheet().text(50, 200, lines...))
}

func TestChartLabelsAreNoTable(t *testing.T) {
	s := newSheet().shape(Curve, 90, 190, 400, 330)
	for i := range 6 {
		s.rows([]float32{50, 420}, 200+24*float32(i), fmt.Sprint(600-100*i, "|", []string{"North", "", "South"}[i%3]))
	}
	if got := markdownOf("", s); strings.Contains(got, "|") || !strings.Contains(got, "South") {
		t.Errorf("got\n%s", got)
	}
}

func TestHeadersOneSpaceApart(t *testing.T) {
	s := newSheet().text(50, 200, "Item").text(200, 200, "Rate Taxes").text(50, 216, "Oil", "Wax")
	want(t, `
| Item | Rate | Taxes |
| --- | --- | --- |
| Oil | 1.5 | 15% |
| Wax | 2.5 | 21% |
`, s.text(205, 216, "1.5", "2.5").text(235, 216, "15%", "21%"))
}

func TestAFormIsNoTable(t *testing.T) {
	s := newSheet().rows([]float32{50, 150, 400, 480}, 200, "Case:|A-17|Agency:|North").rows([]float32{50, 100, 250, 320}, 216, "Age:|two|Sex:|Male")
	s.rows([]float32{50, 200}, 232, "Needs:|None").rows([]float32{50, 200}, 248, "Doctor:|None")
	want(t, "Case:\tA-17\tAgency:\tNorth\n\nAge:\ttwo\tSex:\tMale\n\nNeeds:\tNone\n\nDoctor:\tNone\n", s)
}
