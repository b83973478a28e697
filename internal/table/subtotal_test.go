package table

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestSubtotalsWithoutALabel(t *testing.T) {
	for name, c := range map[string]struct {
		text  string
		lines []int64
	}{
		"above":               {"k,v\n,30\na,10\nb,20\n,90\nc,40\nd,50", []int64{3, 4, 6, 7}},
		"below":               {"k,v\na,10\nb,20\n,30\nc,40\nd,50\n,90", []int64{2, 3, 5, 6}},
		"named for a group":   {"g,k,v\nNorth,,30\nNorth,a,10\nNorth,b,20\nSouth,,90\nSouth,c,40\nSouth,d,50", []int64{3, 4, 6, 7}},
		"a group of one":      {"k,v\n,30\na,10\nb,20\n,7\nc,7\n,90\nd,40\ne,50", []int64{3, 4, 6, 8, 9}},
		"with a total on top": {"k,v\n,120\n,30\na,10\nb,20\n,90\nc,40\nd,50", []int64{4, 5, 7, 8}},
		"with a total below":  {"k,v\n,30.25\na,10.25\nb,20\n,90\nc,40\nd,50\n,120.25", []int64{3, 4, 6, 7}},
		"only one":            {"k,v\n,1234.5\na,1000\nb,234.5", []int64{3, 4}},
		"formulas above":      {"k,v\nNorth,=30\na,10\nb,20\nSouth,=90\nc,40\nd,50", []int64{3, 4, 6, 7}},
		"over other formulas": {"k,n,cost\n,,=30\na,1,=10\nb,2,=20\n,,=90\nc,4,=40\nd,5,=50", []int64{3, 4, 6, 7}},
		"a block of formulas": {"k,p,q\nfives,=11,=2\nfours,=5,=13\nthrees,=3,=4\nAvg,=3.5,=3.8\nT,=19,=19", []int64{2, 3, 4}},
		"continents":          {"k,p,q\nWorld,1585,1189\nEurope,579,347\nFrance,123,145\nSpain,456,202\nAsia,1006,842\nJapan,789,311\nLaos,217,531", []int64{4, 5, 7, 8}},
		"a price and its tax": {"k,net,gross\na,101,121.2\nb,202,242.4\nc,303,363.6\nd,5,6", []int64{2, 3, 4, 5}},
		"the same trip again": {"k,rail,taxi,cost\na,60.35,,60.35\nb,,18.25,18.25\nc,60.35,18.25,78.6\nd,1,2,3", []int64{2, 3, 4, 5}},
		"a missing name":      {"k,v\na,10\n,25\nb,20\nc,40\n,50", []int64{2, 3, 4, 5, 6}},
	} {
		t.Run(name, func(t *testing.T) {
			table := sheetOf(c.text)[0]
			if !strings.Contains(c.text, "=") {
				table = read(t, Separated, c.text)[0]
			}
			leftOut := len(c.lines) < strings.Count(c.text, "\n")
			if !slices.Equal(table.Lines(), c.lines) || strings.Contains(remarks(table), "Left out, as a total") != leftOut {
				t.Fatalf("the data is in lines %v, want %v\n%s", table.Lines(), c.lines, remarks(table))
			}
			column := table.Columns[len(table.Columns)-1]
			values, _ := table.Numbers(column)
			if column.Max != FormatNumber(slices.Max(values)) || table.Rows != int64(len(values)) {
				t.Errorf("the profile of %v is %s", values, column.Profile(table.Rows))
			}
		})
	}
}

func TestASumThatMayBeChanceStaysAndIsNamed(t *testing.T) {
	table := read(t, Separated, "k,v\nx,9\n,3\na,1\nb,2\n")[0]
	if table.Rows != 4 || !strings.Contains(remarks(table), "perhaps a total that a sum should leave out by its rowid: line 3") {
		t.Errorf("%d rows: %s", table.Rows, remarks(table))
	}
}

func TestSubtotalsInALongTable(t *testing.T) {
	const groups = sampleCells / 10
	text := "k,v\n" + strings.Repeat(",35\na,10\nb,25\n,97\nc,40\nd,57\n", groups)
	if table := read(t, Separated, text)[0]; table.Columns[1].Sum != 132*groups {
		t.Errorf("the sum is %v: %s", table.Columns[1].Sum, remarks(table))
	}
	// A profile keeps no cells, so it can only name them.
	r := NewReader(Options{Format: Separated})
	_, _ = r.Write([]byte(text))
	if tables, _ := r.Close(); !strings.Contains(remarks(tables[0]), "every sum is too high") {
		t.Error(remarks(tables[0]))
	}
}

func TestRowsThatOnlyHaveEmptyCellsStay(t *testing.T) {
	for seed := range uint64(600) {
		random := rand.New(rand.NewPCG(seed, 1))
		pick := func(values ...string) string { return values[random.IntN(len(values))] }
		text, rows := []string{"k,v\n", "id,k,n,x\n", "k,n,x\n"}[seed%3], 20+random.IntN(200)
		for id := range rows {
			name, n, x := pick("", "a", "b", "c", "d"), pick("-1", "1", "2", "10", ""), pick("0.5", "1", "-2")
			switch seed % 3 {
			case 0:
				text += fmt.Sprintf("%s,%d\n", name, 1+random.IntN(9))
			case 1:
				text += fmt.Sprintf("%d,%s,%s,%s\n", id, name, n, x)
			default:
				text += fmt.Sprintf("%s,%s,%s\n", name, n, x)
			}
		}
		if table := read(t, Separated, text)[0]; strings.Contains(remarks(table), "Left out, as a total") {
			t.Errorf("seed %d: %d of %d rows: %s", seed, table.Rows, rows, remarks(table))
		}
	}
}
