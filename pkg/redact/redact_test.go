package redact

import (
	"bytes"
	stdbase64 "encoding/base64"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"conch.example/conch.git/internal/scan"
)

func ExampleString() {
	text, marks := String("\x1b[31mtoken\x1b[0m=ghp_" + strings.Repeat("a1", 18))
	fmt.Println(text, len(marks))
	// Output: token=[REDACTED GitHub token] 3
}

const (
	begin = "-----BEGIN RSA " + "PRIVATE KEY-----"
	end   = "-----END RSA " + "PRIVATE KEY-----"
)

var (
	line   = strings.Repeat("Qk1+", 16)
	github = "ghp_" + strings.Repeat("Zq9", 12)
	openAI = "sk-proj-" + strings.Repeat("Zq9-", 39)
	jwt    = "eyJ" + "hbGciOiJIUzI1NiJ9.eyJ" + "zdWIiOiIxMjM0NTY3ODkwIn0." + strings.Repeat("Zq9", 14) + "x"
	awsID  = "AKIA" + strings.Repeat("Q7", 8)
)

func TestEveryTokenIsMasked(t *testing.T) {
	for _, tok := range tokens {
		if tok.rules&accessKey != 0 {
			tok.prefix += "_access_key"
		}
		kept := ""
		if tok.rules&label != 0 {
			kept = tok.prefix
		}
		key := tok.prefix + strings.Repeat("E7", tok.length)[:tok.length]
		if tok.rules&infix != 0 {
			key = "4711" + key
		}
		if got, _ := String("a " + key + ". b"); got != "a "+kept+"[REDACTED "+tok.name+"]. b" {
			t.Errorf("%s: %s", tok.prefix, got)
		}
	}
}

func TestMasked(t *testing.T) {
	const mask = "[REDACTED private key]"
	for _, c := range [][2]string{
		{"a\n" + begin + "\n" + line + "\nAb==\n" + end + "\nb\n", "a\n" + mask + "\n\n\n\nb\n"},
		{begin + "\r\nProc-Type: 4,ENCRYPTED\r\n\r\n" + line + "\r\n" + end + "\r\n", mask + "\r\n\r\n\r\n\r\n\r\n"},
		{`{"key": "` + begin + `\n` + line + `\nAb==\n` + end + `\n"}`, `{"key": "` + mask + `\n"}`},
		{"-" + begin + "\n-" + line + "\n-Ab==\n-" + end + "\n b", "-" + mask + "\n\n\n\n b"},
		{"12:00 " + begin + "\n12:00 " + line + "\n12:00 " + end, "12:00 " + mask + "\n\n"},
		{begin + "\nMIIEvQ\n" + end, mask + "\n\n"},
		{begin + "\n" + line + "\nQk1\nThe rest stays.\n", mask + "\n\n\nThe rest stays.\n"},
		{begin + "\n" + line + "\n" + begin + "\n" + line + "\n" + end, mask + "\n\n" + mask + "\n\n"},
		{github[:9] + "\x1b[0m\U000E0041" + github[9:], "[REDACTED GitHub token]"},
		{`"a\nsk-` + strings.Repeat("x", 48) + `"`, `"a\n[REDACTED API key]"`},
		{"aws_secret_access_key = " + line[:40] + "\n", "aws_secret_access_key = [REDACTED AWS key]\n"},
		{"| AWS_SECRET_ACCESS_KEY | **" + line[:40] + "** |", "| AWS_SECRET_ACCESS_KEY | **[REDACTED AWS key]** |"},
		{"the Secret access\r\nkey: " + line[:40] + "\n", "the Secret access\r\nkey: [REDACTED AWS key]\n"},
		{"Secret Access Key\n" + line[:40] + "\n", "Secret Access Key[REDACTED AWS key]\n\n"},
		{`secretAccessKey: "` + line[:40] + `"`, `secretAccessKey: "[REDACTED AWS key]"`},
		{"aws-secret-access-key: " + line[:40], "aws-secret-access-key: [REDACTED AWS key]"},
		{"Public-Lines: 1\nAAAA\nPrivate-Lines: 2\n" + line + "\nAb==\nPrivate-MAC: 3f78\n", "Public-Lines: 1\nAAAA\n" + mask + "\n\n\nPrivate-MAC: 3f78\n"},
		{"Private-Lines: 14\r\n" + line + "\r\nThe rest stays.", mask + "\r\n\r\nThe rest stays."},
		{"<SecretAccessKey>" + line[:40] + "<", "<SecretAccessKey>[REDACTED AWS key]<"},
		{awsID + "," + line[:40] + "\r\n", "[REDACTED AWS key],[REDACTED AWS key]\r\n"},
		{awsID + " " + strings.Repeat("3f", 20), "[REDACTED AWS key] " + strings.Repeat("3f", 20)},
		{"**" + github[:10] + "**" + github[10:] + " b", "**[REDACTED GitHub token] b"},
		{github[:12] + "\u200b" + github[12:], "[REDACTED GitHub token]"},
		{"> " + github[:38] + "\r\n> " + github[38:] + " b", "> [REDACTED GitHub token]\r\n b"},
		{openAI[:60] + "\n" + openAI[60:67] + "\n" + openAI[67:] + " b", "[REDACTED OpenAI key]\n\n b"},
		{openAI[:56] + "\nNEXT_1=b\n", "[REDACTED OpenAI key]\nNEXT_1=b\n"},
		{github + "\nAb1\n", "[REDACTED GitHub token]\nAb1\n"},
		{"key-data: " + stdbase64.StdEncoding.EncodeToString([]byte(begin+"\n"+line)) + "\n", "key-data: " + mask + "\n"},
		{"\x1b[1;31mred\x1b(B\x1b[m \x1b]8;;http://x\x1b\\link\x1b]8;;\a\x1b[2K", "red link"},
		{"a " + jwt + ".\nnext", "a [REDACTED JWT].\nnext"},
		{jwt[:30] + "\r\n" + jwt[30:60] + "\r\n" + jwt[60:] + " b", "[REDACTED JWT]\r\n\r\n b"},
		{jwt[:60] + "\nNEXT=b\n", "[REDACTED JWT]\nNEXT=b\n"},
		{"Authorization: Bearer " + jwt, "Authorization: Bearer [REDACTED JWT]"},
		{"https://" + github + "@github.com/a", "https://[REDACTED GitHub token]@github.com/a"},
		{`token = "Zq9Zq9Zq9Zq9Zq.atlas` + "v1." + strings.Repeat("Zq9", 22) + `"`, `token = "[REDACTED Terraform token]"`},
		{"🏴\U000E0068\U000E0069\U000E007F", "🏴"},
	} {
		if got, _ := String(c[0]); got != c[1] {
			t.Errorf("%q\n got %q\nwant %q", c[0], got, c[1])
		}
	}
}

func TestLeftAlone(t *testing.T) {
	for _, s := range []string{
		"3f786850e387550fdab836ed7e6dc881de23001b 123e4567-e89b-12d3-a456-426614174000",
		"task-" + strings.Repeat("a", 40) + " mask_live_" + strings.Repeat("a", 30),
		"ASIAPACIFICREGIONALOFFICE sk-ant-your-key-here",
		"glpat-\nglptt-\nglrt-\ngldt-\nglft-\n `ghp_` `gho_` sk-proj-****Ab12",
		`head = "` + begin + "\"\nrun(head)\nfoot = \"" + end + `"`,
		"It starts with " + begin + " and ends with " + end,
		begin + "\n...\n" + end,
		"Private-Lines: 1\n...\nPrivate-MAC: " + strings.Repeat("3f", 32),
		"-----BEGIN CERTIFICATE-----\n" + line + "\n-----END CERTIFICATE-----",
		"葛\U000E0100 \x1b] not a title\n\x1b",
	} {
		if got, marks := String(s); got != s || len(marks) > 0 {
			t.Errorf("%q became %q", s, got)
		}
	}
}

func TestHiddenInput(t *testing.T) {
	data, err := os.ReadFile("../../testdata/inputs/hidden.txt")
	if err != nil {
		t.Fatal(err)
	}
	if got, marks := String(string(data)); got != "Lunch at noon. "+scan.BlackFlag+scan.FlagTags[1]+"\n" || len(marks) != 1 || marks[0].Count != 7 {
		t.Errorf("%+q with %d marks", got, len(marks))
	}
}

func checkSplitWith(t *testing.T, opt Filter, text []byte, seed uint64) {
	t.Helper()
	want, wantMarks := clone(opt).Next(text, true)
	rng := rand.New(rand.NewPCG(seed, 0))
	var (
		f     = clone(opt)
		got   []byte
		marks []Mark
	)
	for rest, last := text, false; !last; {
		n := min(len(rest), 1+rng.IntN(1<<rng.IntN(8))*(1+len(text)/5000))
		last = len(rest) == 0
		out, ms := f.Next(bytes.Clone(rest[:n]), last)
		for _, m := range ms {
			marks = addMark(marks, m.moved(len(got)))
		}
		got, rest = append(got, out...), rest[n:]
	}
	if !bytes.Equal(got, want) || !slices.Equal(marks, wantMarks) {
		t.Fatalf("%q\nsplit %q %v\nwhole %q %v", text, got, marks, want, wantMarks)
	}
	if opt.Ignored == nil && bytes.Count(got, []byte("\n")) != bytes.Count(text, []byte("\n")) {
		t.Fatalf("%q lost a line end: %q", text, got)
	}
}

func TestSplitsChangeNothing(t *testing.T) {
	pieces := []string{"\n", " ", "a", "\\", "%", "-", "\x1b", "\x1b[0m", "\x1b]0;t\a", scan.BlackFlag, scan.FlagTags[0], "\U000E0067", github,
		github[:20], "sk-", line, begin, end, "AKIA" + strings.Repeat("Q", 16), "secret_access_key=", line[:40], "é",
		github[:5], github[5:], github[20:], awsID, ",", "**", "<br>", "\u200b", openAI[:60], openAI[60:], puttyStart, puttyEnd, "Secret", "access", "key", jwt, jwt[:25], jwt[25:], "."}
	rng := rand.New(rand.NewPCG(3, 4))
	for range 20000 {
		var text []byte
		for range rng.IntN(14) {
			text = append(text, pieces[rng.IntN(len(pieces))]...)
		}
		checkSplitWith(t, Filter{}, text, rng.Uint64())
	}
}

func FuzzFilter(f *testing.F) {
	f.Add([]byte(begin+"\n"+line+"\n"+end+" \x1b[0m"+github+scan.BlackFlag+scan.FlagTags[2]), "", uint64(1))
	for _, file := range allSamples(f) {
		text := unmarked.Replace(string(file.Data))
		f.Add([]byte(text), file.Name, uint64(2))
		f.Add([]byte(asDiff(file.Name, "+", text)), "", uint64(3))
	}
	f.Fuzz(func(t *testing.T, text []byte, name string, seed uint64) {
		checkSplitWith(t, Filter{Name: name}, text, seed)
	})
}

// A new trigger can collide with these by chance, and slow the search of most texts.
func TestRunsOfCommonBytesDoNotPassTheFirstStep(t *testing.T) {
	for _, s := range []string{"    ", "\t\t\t\t", "\n\t\t\t", "\n   ", "----", "====", "0000", "the ", " the"} {
		if triggers().threes[hash3(load([]byte(s)))] != 0 {
			t.Errorf("%q passes: hash3 needs another factor", s)
		}
	}
}

func clone(f Filter) *Filter { return &f }
