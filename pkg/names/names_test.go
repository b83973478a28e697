package names_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"conch.example/conch.git/pkg/names"
)

func ExampleClean() {
	fmt.Println(names.Clean(`C:\Users\sam\what?.txt`))
	fmt.Println(names.Path("../src/CON.go"))
	// Output:
	// what_.txt
	// src/_CON.go
}

func TestClean(t *testing.T) {
	data, err := os.ReadFile("../../testdata/inputs/names.json")
	if err != nil {
		t.Fatal(err)
	}
	var cases []struct{ Given, Clean string }
	if err := json.Unmarshal(data, &cases); err != nil || len(cases) == 0 {
		t.Fatalf("%d cases, %v", len(cases), err)
	}
	const scotland = "🏴\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F"
	cases = append(cases, []struct{ Given, Clean string }{
		{"می\u200cخواهم.txt", "می\u200cخواهم.txt"},
		{"a\u200db.txt", "ab.txt"},
		{"❤\ufe0f\u200d🔥.png", "❤\ufe0f\u200d🔥.png"},
		{scotland + "\U000E0041.txt", scotland + ".txt"},
		{"C\u200bON .txt", "_CON .txt"},
		{"LPT²", "_LPT²"},
		{"com10.txt", "com10.txt"},
		{"caf\xe9.txt", "caf_.txt"},
		{strings.Repeat("a", 300) + ".tar.gz", strings.Repeat("a", 248) + ".tar.gz"},
	}...)
	for _, c := range cases {
		if got := names.Clean(c.Given); got != c.Clean {
			t.Errorf("Clean(%+q) = %+q, want %+q", c.Given, got, c.Clean)
		}
	}
}

func checkClean(t *testing.T, name string) {
	got := names.Clean(name)
	switch {
	case names.Clean(got) != got:
		t.Fatalf("%+q cleans to %+q, and then to %+q", name, got, names.Clean(got))
	case got == "" || len(got) > 255 || !utf8.ValidString(got) || !norm.NFC.IsNormalString(got),
		strings.ContainsAny(got, "/\\<>:\"|?*\u202e\u200b"), strings.ContainsFunc(got, unicode.IsControl),
		strings.HasSuffix(got, "."), strings.HasSuffix(got, " "):
		t.Fatalf("%+q cleans to the unsafe %+q", name, got)
	}
}

func TestCleaningTwiceChangesNothing(t *testing.T) {
	pieces := []string{".", " ", "/", "CON", "com1", "e", "\u0301", "\u200d", "\u200c", "\u202e", "\ufe0f", "👩", "🏴",
		"\U000E0067", "\xff", "\x00", "?", "ع", ".txt", strings.Repeat("é", 60), strings.Repeat("a", 125), strings.Repeat("\u0301", 29)}
	rng := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		var name strings.Builder
		for range rng.IntN(10) {
			name.WriteString(pieces[rng.IntN(len(pieces))])
		}
		checkClean(t, name.String())
	}
}

func FuzzClean(f *testing.F) {
	f.Add("re\u0301sume\u0301\u200d. ")
	f.Fuzz(checkClean)
}
