package table

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

// randomTable returns a table with awkward texts, and the sum of its second column in cents.
func randomTable(random *rand.Rand, rows int) (text []byte, notes []string, cents int64) {
	var out bytes.Buffer
	w := csv.NewWriter(&out)
	w.Comma, w.UseCRLF = rune(separators[random.IntN(len(separators))]), false
	_ = w.Write([]string{"note", "amount", "n"})
	pieces := []string{"x", "é", ",", ";", "\t", "|", `"`, "\n", " ", `\`}
	for i := range rows {
		note := "a"
		for range random.IntN(8) {
			note += pieces[random.IntN(len(pieces))]
		}
		amount := random.Int64N(2e8) - 1e8
		notes, cents = append(notes, note+"z"), cents+amount
		_ = w.Write([]string{note + "z", fmt.Sprintf("%.2f", float64(amount)/100), fmt.Sprint(i)})
	}
	w.Flush()
	return out.Bytes(), notes, cents
}

func readInPieces(text []byte, format Format, size func() int) ([]*Table, error) {
	r := NewReader(Options{Format: format, Keep: true})
	for len(text) > 0 {
		piece := bytes.Clone(text[:min(len(text), size())])
		_, _ = r.Write(piece)
		text = text[len(piece):]
		clear(piece)
	}
	return r.Close()
}

func TestRandomTablesAreReadExactlyHoweverTheyArrive(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 40 {
		text, notes, cents := randomTable(random, 5+random.IntN(6000))
		most := 1 << random.IntN(18)
		tables, err := readInPieces(text, Separated, func() int { return 1 + random.IntN(most) })
		if err != nil || len(tables) != 1 || len(tables[0].Columns) != 3 {
			t.Fatalf("%v, %d tables of %.200q", err, len(tables), text)
		}
		table := tables[0]
		texts, indexes, _ := table.Texts(table.Columns[0])
		if !slices.EqualFunc(indexes, notes, func(i int32, note string) bool { return texts[i] == note }) {
			t.Fatalf("other texts came out of %.200q: %s", text, remarks(table))
		}
		if got, want := FormatNumber(table.Columns[1].Sum), FormatNumber(float64(cents)/100); got != want {
			t.Fatalf("the sum is %s, want %s", got, want)
		}
	}
}

func TestSavedTablesLoadTheSame(t *testing.T) {
	tables := read(t, Separated, "k,v,e\nTotal,3,\na,1,\nb,2,\n")
	var file bytes.Buffer
	if err := Save(&file, tables, tables); err != nil {
		t.Fatal(err)
	}
	load := func(data []byte) (loaded []*Table, err error) {
		err = Load(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), &loaded, func() []*Table { return loaded })
		return loaded, err
	}
	loaded, err := load(file.Bytes())
	if err != nil || dump(t, loaded[0]) != "k text: a|b\nv number: 1|2\ne text: |" {
		t.Fatal(err, dump(t, loaded[0]))
	}
	if _, err := load(file.Bytes()[:file.Len()-1]); err == nil {
		t.Error("a copy that is cut off was loaded")
	}
}

func FuzzReader(f *testing.F) {
	f.Add([]byte("Title\n\nk;v;d\n\"a\n\"\"\";1.234,5 €;1 Jan 24\nb;(2);3/4/2024 1:00 PM\nTotal;3;\n\nx;y\n1;2"), false)
	f.Add([]byte("k,v,,k,v\na,1,,x,10\nb,2,,y,20\n\np,q,r\nm,1,2"), false)
	f.Add([]byte(`{"a":1}`+"\n"+`{"b":"2"}`), true)
	f.Fuzz(func(t *testing.T, text []byte, isJSON bool) {
		format := Separated
		if isJSON {
			format = JSONLines
		}
		whole, err := readInPieces(text, format, func() int { return math.MaxInt })
		pieces, _ := readInPieces(text, format, func() int { return 3 })
		if err != nil {
			return
		}
		for i, table := range whole {
			if dump(t, table) != dump(t, pieces[i]) || !reflect.DeepEqual(table.Notes, pieces[i].Notes) {
				t.Fatal("the pieces give another table")
			}
			for _, c := range table.Columns {
				if c.Type != Number {
					continue
				}
				// What a query adds up is what the profile does.
				numbers, _ := table.Numbers(c)
				var sum Sum
				numbers = slices.DeleteFunc(numbers, math.IsNaN)
				for _, n := range numbers {
					sum.Add(n)
				}
				if int64(len(numbers)) != table.Rows-c.Empty || math.Abs(sum.Value()-c.Sum) > 1e-9*sum.size {
					t.Fatalf("%v has the profile %s", numbers, c.Profile(table.Rows))
				}
			}
		}
	})
}

func BenchmarkProfile(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	text := []byte("id,day,region,customer,product,quantity,amount\n")
	for i := 0; len(text) < 20<<20; i++ {
		text = fmt.Appendf(text, "%d,2024-%02d-%02d,%s,Customer %d,SKU-%d,%d,%.2f\n", i, 1+i%12, 1+i%28,
			[]string{"North", "South", "East", "West"}[random.IntN(4)], random.IntN(50000), random.IntN(900), random.IntN(20), random.Float64()*1000)
	}
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		r := NewReader(Options{Format: Separated})
		for piece := range slices.Chunk(text, 256<<10) {
			_, _ = r.Write(piece)
		}
		_, _ = r.Close()
	}
}
