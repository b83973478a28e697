package table

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func read(t testing.TB, format Format, text string) []*Table {
	t.Helper()
	r := NewReader(Options{Format: format, Keep: true})
	_, _ = io.WriteString(r, text)
	tables, err := r.Close()
	if err != nil {
		t.Fatal(err)
	}
	return tables
}

// dump writes a table's names and values, a column a line.
func dump(t testing.TB, table *Table) string {
	t.Helper()
	var lines []string
	for _, c := range table.Columns {
		var values []string
		if c.Type == Number {
			numbers, err := table.Numbers(c)
			if err != nil {
				t.Fatal(err)
			}
			for _, n := range numbers {
				values = append(values, FormatNumber(n))
			}
		} else {
			texts, indexes, err := table.Texts(c)
			if err != nil {
				t.Fatal(err)
			}
			for _, i := range indexes {
				values = append(values, texts[i])
			}
		}
		lines = append(lines, fmt.Sprintf("%s %v: %s", c.Name, c.Type, strings.Join(values, "|")))
	}
	return strings.Join(lines, "\n")
}

func remarks(table *Table) string {
	all := slices.Clone(table.Notes)
	for _, c := range table.Columns {
		all = append(all, c.Remarks()...)
	}
	return strings.Join(all, "\n")
}

func TestEveryWayOfSavingGivesTheSameTable(t *testing.T) {
	const (
		header = "region,day,amount\n"
		rows   = "North,2024-01-15,1234.5\nZürich,2024-02-03,-20\nNorth,2024-03-28,7.25\n"
		want   = "region text: North|Zürich|North\nday date: 2024-01-15|2024-02-03|2024-03-28\namount number: 1234.5|-20|7.25"
	)
	swap := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(header + rows) }
	for name, c := range map[string]struct{ text, note string }{
		"clean":             {header + rows, ""},
		"CRLF":              {swap("\n", "\r\n"), ""},
		"CR":                {swap("\n", "\r"), ""},
		"no last line end":  {strings.TrimSpace(header + rows), ""},
		"tabs":              {swap(",", "\t"), ""},
		"spaces":            {swap(",", " , "), ""},
		"sep line":          {"sep=|\n" + swap(",", "|"), ""},
		"trailing comma":    {swap("\n", ",\n"), ""},
		"decomposed accent": {swap("ü", "u\u0308"), ""},
		"German":            {swap(",", ";", "1234.5", "1.234,50", "7.25", "7,25", "2024-01-15", "15.01.2024", "2024-02-03", "3.2.2024"), ""},
		"French":            {swap(",", ";", "1234.5", "1\u202f234,50\u00a0€", "7.25", "7,25 €", "-20", "−20 €", "2024-02-03", "3 févr. 2024"), `"€"`},
		"Swiss":             {swap("1234.5", "CHF 1'234.50", "-20", "CHF -20.-"), `"CHF"`},
		"accounting":        {swap("1234.5", `" $1,234.50 "`, "-20", "($20.00)", "2024-01-15", "1/15/2024", "2024-02-03", "2/3/2024"), `"$"`},
		"trailing minus":    {swap("-20", "20-", "2024-01-15", `"Jan 15, 2024"`, "2024-02-03", "03-Feb-2024", "2024-03-28", "2024年3月28日"), ""},
		"exponent":          {swap("1234.5", "1.2345E+03", "7.25", "７.２５"), ""},
		"empty rows":        {"\n,,\n" + swap("-20\n", "-20\n\n  \n,,\n") + ",,\n", ""},
		"title":             {"Sales, by region\n\n" + header + rows, `above the table: line 1`},
		"details":           {"Account,4711\nFrom,2024-01-01\n\n" + header + rows, `line 2 ("From | 2024-01-01")`},
		"groups":            {"Where,,Values\n" + header + rows, "above the table"},
		"units":             {header + ",,EUR\n" + rows, `"EUR"`},
		"Markdown":          {"```\n|region|day|amount|\n|---|---|--:|\n|North|2024-01-15|1234.5|\n|Zürich|2024-02-03|-20|\n|North|2024-03-28|7.25|\n```\n", "```"},
		"header again":      {swap("-20\n", "-20\n"+header), "header again: line 4"},
		"tabs as padding":   {swap("1234.5\n", "\"1,234.5\"\t\n", "2024-01-15,", "\"2024-01-15\"\t,", "03,", "03\t,", "28,", "28\t,"), ""},
		"formulas":          {swap("North", `="North"`, "region", `"=""region"""`), ""},
		"long dates":        {swap("2024-01-15", `"Monday, January 15, 2024"`, "2024-02-03", "3 de febrero de 2024"), ""},
		"long preamble":     {strings.Repeat("Please note\n", 25) + "\n" + header + rows, "above the table"},
		"wide details":      {"4711,2024-01-01,2024-03-31,3\n\n" + header + rows, "above the table"},
		"total in Chinese":  {header + rows + "人民币合计,,1200\n", "don't add up"},
		"total":             {header + rows + "Total,,1221.75\n\nSource: our books\n", `total of other rows: line 5 ("Total | 1221.75")`},
		"total on top":      {header + "Total,,1221.75\n" + rows, "total of other rows: line 2"},
		"unlabelled total":  {header + rows + ",,1221.75\n", "total of other rows: line 5"},
		"total in Welsh":    {header + rows + "Cyfanswm,,1221.75\n", "total of other rows: line 5"},
		"stale total":       {header + rows + "Total,,1200\n", "don't add up"},
		"average":           {header + rows + "Sum,,1221.75\nAverage,,407.25\nTax,,12\n", `line 7 ("Tax | 12")`},
		"subtotals":         {swap("-20\n", "-20\nFirst total,,1214.5\n") + "Second total,,7.25\nGrand Total,,1221.75\n", "line 7"},
	} {
		t.Run(name, func(t *testing.T) {
			table := read(t, Separated, c.text)[0]
			if got := dump(t, table); got != want {
				t.Errorf("got\n%s\n%s", got, remarks(table))
			}
			if got := remarks(table); !strings.Contains(got, c.note) || c.note == "" && got != "" {
				t.Errorf("the notes are %q, want %q", got, c.note)
			}
			if amount := table.Columns[2]; amount.Sum != 1221.75 || amount.Min != "-20" || amount.Max != "1234.5" || table.Rows != 3 {
				t.Errorf("the profile of %d rows is %s", table.Rows, amount.Profile(table.Rows))
			}
		})
	}
}

func TestWhatIsAmbiguousIsSaid(t *testing.T) {
	for _, c := range []struct{ text, want, note string }{
		{"k;v\na;1.234\nb;2.567\n", "v text: 1.234|2.567", "thousands or decimals"},
		{"k,v\na,\"1,234\"\nb,5\n", "v text: 1,234|5", "thousands or decimals"},
		{"k,v\na,1.234\nb,2.567\n", "v number: 1.234|2.567", ""},
		{"k,v\na,\"1,200\"\nb,5\n", "v number: 1200|5", `"1,200" is read as 1200`},
		{"k;v;w\na;1.234;0,5\nb;2;1\n", "v number: 1234|2", `"1.234" is read as 1234`},
		{"k;v\na;1.5\nb;2,5\n", "v text: 1.5|2,5", "decimal comma"},
		{"k,v\na,\"12,34,567\"\nb,1\n", "v number: 1234567|1", ""},
		{"k,v\na,00417\nb,12\n", "v text: 00417|12", "codes"},
		{"k,v\na,12345678901234567\nb,12\n", "v text: 12345678901234567|12", "codes"},
		{"k,v\na,12\nb,about 5\nc,1\n", "v text: 12|about 5|1", `"about 5" in line 3`},
		{"k,v\na,12\nb,inf\n", "v text: 12|inf", `"inf" in line 3`},
		{"k,v\na,12\nb,n/a\nc,#DIV/0!\nd,\n", "v number: 12|NaN|NaN|NaN", "Read as empty: 2 cells"},
		{"k,v\nNA,1\nUS,2\n", "k text: NA|US", ""},
		{"k,v\na,12%\nb,0.5 %\n", "v number: 0.12|0.005", "fractions"},
		{"k,v\na,12%\nb,5\n", "v text: 12%|5", "only some"},
		{"k,v\na,$5\nb,€5\n", "v text: $5|€5", "different units"},
		{"k,v\na,5 kg\nb,500 g\n", "v text: 5 kg|500 g", "different units"},
		{"k,v\na,01/02/2024\nb,03/04/2024\n", "v text: 01/02/2024|03/04/2024", "the day or the month"},
		{"k,v\na,01/02/2024\nb,13/04/2024 5:07 PM\n", "v date: 2024-02-01|2024-04-13 17:07:00", ""},
		{"k,v\na,1.2.10\nb,1.3.11\n", "v text: 1.2.10|1.3.11", ""},
		{"k,v\nNorth,1\nnorth,2\n", "k text: North|north", "differ only"},
		{"v\n1,5\n2,25\n", "v number: 1.5|2.25", ""},
		{"k,v\na,1\nb,1,234.5\nc,2\n", "v number: 1|2", "more cells than the header"},
		{"k,v\na,1,5\nb,2,5\n", "column2 number: 1|2", "has 2 cells, but the rows have 3"},
		{"k,v,w\na,1,1\nb,2,2\nc,3", "w number: 1|2|NaN", "fewer cells"},
		{"k,v\n\"a,1\nb,2\n\"c\",3\n", "v number: 1|2|3", ""},
		{"k,v\n\"5\" disk,1\n\"a \\\"b\\\", c\",2\n", `k text: "5" disk|a "b", c`, ""},
		{"a,1\nb,2\nc,5\n", "column2 number: 1|2|5", "No row looks like a header"},
		{"land,2020,2021\na,5,6\nb,7,8\n", "2021 number: 6|8", ""},
		{",2020,,2021,\nk,q1,q2,q1,q2\na,1,2,3,4\n", "2021 q1 number: 3", ""},
		{"day,Travel,,Cost\n,Air,Rail,\nMon,1,2,3\nTue,4,5,9\nWed,1,1,2\n", "Travel Rail number: 2|5|1", "more of the header"},
		{"k,v\na,1\nb,missing\n", "v number: 1|NaN", "Read as empty"},
		{"k,a,b,c\nx,1,2,3\nof which y,1,1,1\nz,4,5,6\nTotal cases,5,7,9\n", "a number: 1|1|4|5", "perhaps a total"},
		{"k,v,V\na,1,2\n", "V_2 number: 2", ""},
		{"name,town\nAda,London\nAlan,Leeds\n", "town text: London|Leeds", ""},
		{"firm,v\nShell,10\nTotal,25\nBP,7\n", "v number: 10|25|7", "perhaps a total"},
		{"film,v\nAlien,10\nUp,15\nTotal Recall,31\n", "v number: 10|15|31", ""},
		{"k,v\na,1\nb,1\nc,2\nd,4\n", "v number: 1|1|2|4", "perhaps a total"},
	} {
		table := read(t, Separated, c.text)[0]
		got, notes := dump(t, table), remarks(table)
		if !slices.Contains(strings.Split(got, "\n"), c.want) || !strings.Contains(notes, c.note) || c.note == "" && notes != "" && c.text[0] != ',' {
			t.Errorf("%q gives\n%s\n%s\nwant %s, with %q", c.text, got, notes, c.want, c.note)
		}
	}
}

func TestASecondTableIsNotAddedToTheFirst(t *testing.T) {
	tables := read(t, Separated, "k,v\na,1\nb,2\n\nCosts\nitem,price\nx,10\ny,20\nz,40\n")
	if len(tables) != 2 || dump(t, tables[0]) != "item text: x|y|z\nprice number: 10|20|40" || dump(t, tables[1]) != "k text: a|b\nv number: 1|2" {
		t.Fatalf("got %d tables; the first is\n%s", len(tables), dump(t, tables[0]))
	}
}

func TestTablesSideBySide(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{"k,v,,item,price\na,1,,x,10\nb,2,,y,20\nc,4\nd,8\nTotal,15", "k text: a|b|c|d\nv number: 1|2|4|8 & item text: x|y\nprice number: 10|20"},
		{"k,v,,k,v\na,1,,x,10\nb,2,,y,20", "k text: a|b\nv number: 1|2 & k text: x|y\nv number: 10|20"},
		{"k,v\na,1,,item,price\nb,2,,x,10\nc,4,,y,20\nTotal,7,,z,40\n,,,w,1\n,,,u,2", "item text: x|y|z|w|u\nprice number: 10|20|40|1|2 & k text: a|b|c\nv number: 1|2|4"},
		{"k,v,,place,sum\na,1,,x,10.5\nb,2,,y,20\nc,4,,TOTAL,30.5\nd,8", "k text: a|b|c|d\nv number: 1|2|4|8 & place text: x|y\nsum number: 10.5|20"},
		// A table below them can be as wide as both.
		{"k,v,,k,v\na,1,,x,10\nb,2,,y,20\nc,4,,z,5\nd,9,,w,7\n\np,q,r,s\nm,1,2,3", "k text: a|b|c|d\nv number: 1|2|4|9 & k text: x|y|z|w\nv number: 10|20|5|7 & p text: m\nq number: 1\nr number: 2\ns number: 3"},
		// An empty column alone doesn't part a table.
		{"k,v,,kind,w\na,1,,x,10\nb,2,,y,20", "k text: a|b\nv number: 1|2\nkind text: x|y\nw number: 10|20"},
		{"k,v,,w,x\na,1,,5,6\nb,2,,7,8\nc,4\nd,9", "k text: a|b|c|d\nv number: 1|2|4|9\nw number: 5|7|NaN|NaN\nx number: 6|8|NaN|NaN"},
	} {
		for _, tables := range [][]*Table{sheetOf(c.text), read(t, Separated, c.text)} {
			var dumps []string
			for _, table := range tables {
				dumps = append(dumps, dump(t, table))
			}
			if got := strings.Join(dumps, " & "); got != c.want {
				t.Errorf("%q gives\n%s", c.text, got)
			}
		}
	}
}

func TestWordsInAnUnusedColumnAfterATotalStartATable(t *testing.T) {
	tables := sheetOf("task,bad,good,hours\na,,20,21\nb,,30,32\nc,,25,27\nTOTAL,,,=80\n\nWage,Expenses,5\nx,1,2")
	if len(tables) != 2 || tables[0].Rows != 3 {
		t.Errorf("got %d tables; the first is\n%s", len(tables), dump(t, tables[0]))
	}
}

func TestJSONLines(t *testing.T) {
	table := read(t, JSONLines, `{"a":1.234,"b":"x"}`+"\n\n{broken\n"+`{"c":{"d":[1]},"a":2e1,"b":null}`)[0]
	if got, want := dump(t, table), "a number: 1.234|20\nb text: x|\nc text: |{\"d\":[1]}"; got != want {
		t.Errorf("got\n%s", got)
	}
	if !strings.Contains(remarks(table), "not being a JSON object: line 3") {
		t.Error(remarks(table))
	}
}

func TestSheet(t *testing.T) {
	word := func(s string) Cell { return Cell{Text: []byte(s)} }
	number := func(s string) Cell { return Cell{Text: []byte(s), Type: Number} }
	r := NewReader(Options{Format: Sheet, Keep: true})
	for i, cells := range [][]Cell{
		{{}, word("item"), word("cost")},
		{{}, word("a"), number("1.234")},
		{{}, word("b"), word("tbd")},
		{{}, word("c"), number("2"), word("check")},
		{{}, word("d"), word("4")},
		{{}, word("Everything"), {Text: []byte("7.234"), Type: Number, Formula: true}},
		{{}, word("Prices as of May")},
	} {
		if err := r.Add(int64(i+3), cells); err != nil {
			t.Fatal(err)
		}
	}
	tables, _ := r.Close()
	if got, want := dump(t, tables[0]), "item text: a|b|c|d\ncost number: 1.234|NaN|2|4\ncolumn4 text: ||check|"; got != want {
		t.Errorf("got\n%s", got)
	}
	for _, want := range []string{`total of other rows: row 8`, `"tbd" in row 5`, "stored as text", "row 9"} {
		if !strings.Contains(remarks(tables[0]), want) {
			t.Errorf("no %q in\n%s", want, remarks(tables[0]))
		}
	}
}

// sheetOf reads rows of cells, in which "=" starts the number that a formula gave.
func sheetOf(text string) []*Table {
	r := NewReader(Options{Format: Sheet, Keep: true})
	for i, line := range strings.Split(text, "\n") {
		var cells []Cell
		for field := range strings.SplitSeq(line, ",") {
			value, isFormula := strings.CutPrefix(field, "=")
			c := Cell{Text: []byte(value), Formula: isFormula}
			if _, err := strconv.ParseFloat(value, 64); err == nil {
				c.Type = Number
			}
			cells = append(cells, c)
		}
		_ = r.Add(int64(i+1), cells)
	}
	tables, _ := r.Close()
	return tables
}

func TestSheetsAsPeopleLayThemOut(t *testing.T) {
	for _, c := range []struct {
		text, want, note string
		lines            []int64
	}{
		{"k,v\nmiles,700\nfuel,=50.5\ntolls,20\nTOTAL,=70.5\n\nMeals\nlunch,9\ndinner,30\nTOTAL,=39\n\nGRAND TOTALS,=109.5",
			"v number: 700|50.5|20|9|30", "only the last few rows above it: row 5", []int64{2, 3, 4, 8, 9}},
		{"k,v\n,1\n,2\nfirst,=3\n,10\n,20\nsecond,=30", "v number: 1|2|10|20", "row 7", []int64{2, 3, 5, 6}},
		{"k,v\n,=674.5\n,=741.25\nmiles,=1415.75\n,=10\n,=20", "v number: 674.5|741.25|10|20", "row 4", []int64{2, 3, 5, 6}},
		{"k,p,q\na,4,3\nb,5,3\nc,4,1\n\nfours,=2,=0\nfives,=1,=0", "p number: 4|5|4", "", []int64{2, 3, 4}},
		{"Sales,,,Growth:,0.06\nid,name,2013,2014,Total\ne1,a,5,7,=12\ne2,b,1,2,=3\ne3,c,4,4,=8\nTOTAL,,=10,=13,=23\n\nregion,,2013,2014,Total\nx,,10,13,=23",
			"2013 number: 5|1|4", "above the table: row 1", []int64{3, 4, 5}},
		{",1,4,1\ntask,worst,likely,best\na,64,36,32\nb,160,115,100\nc,9,8,7\nd,5,3,2\nTOTAL,,,=141\n\n\nCosts,100,,Prices\n0.05,96",
			"worst number: 64|160|9|5", "row 7", []int64{3, 4, 5, 6}},
		{"k,n,each,cost\na,1,2,2\nb,2,2,4\n\nCatering,,,Acme\nc,1,3,3", "cost number: 2|4|3", "Catering", []int64{2, 3, 6}},
	} {
		table := sheetOf(c.text)[0]
		got, notes := dump(t, table), remarks(table)
		if !slices.Contains(strings.Split(got, "\n"), c.want) || !strings.Contains(notes, c.note) || !slices.Equal(table.Lines(), c.lines) {
			t.Errorf("%q gives rows %v\n%s\n%s", c.text, table.Lines(), got, notes)
		}
	}
}

func TestLimits(t *testing.T) {
	for text, want := range map[string]error{
		strings.Repeat("a,", 2000) + "\n":         errTooWide,
		"a,b\n" + strings.Repeat("x", maxRow+100): errLongRow,
	} {
		r := NewReader(Options{Format: Separated})
		_, _ = io.WriteString(r, text)
		if _, err := r.Close(); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}
