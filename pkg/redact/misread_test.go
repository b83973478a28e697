package redact

import (
	"bytes"
	"testing"
)

// The keys are made up, and misspelt as tesseract misspelt them.
func TestMisread(t *testing.T) {
	for text, want := range map[string]string{
		"GITHUB TOKEN=ghp R8dK2mQ7VvLxOZt4NbY6wHs 1JcF9aVe3GoPi5\n":      "GITHUB TOKEN=ghp [REDACTED key]\n",
		"DB_PASSWORD=Xk29f j qoLm3zPw\nA1b2 stays\n":                     "DB_PASSWORD=[REDACTED password]\nA1b2 stays\n",
		"use ghp_Z!I1LIOOMQ7VLxOZt4NbY6wHs1JcF9aVe3GoPi, \x1b[0mthen go": "use [REDACTED key], then go",
		"IBAN DE89370400440532013000, commit 9fceb02d0ae598e95dc970b74":  "",
		"getElementsByClassName https://example.com/Docs/GettingStarted": "",
		"McDonald iPhone15 Q3 FY2024 3,674 4,336 5,203 1,200,300":        "",
	} {
		if want == "" {
			want = text
		}
		cleaned, marks := String(text)
		got, marks := maskMisread([]byte(cleaned), marks)
		keys := 0
		for _, m := range marks {
			if m.Key != "" && bytes.HasPrefix(got[m.At:], []byte("[REDACTED "+m.Key+"]")) {
				keys++
			}
		}
		if string(got) != want || keys != bytes.Count(got, []byte("[REDACTED")) {
			t.Errorf("%q gives %q, with the marks %v", text, got, marks)
		}
	}
}

func FuzzMisread(f *testing.F) {
	f.Add("DB_PASSWORD=Xk29fj qoLm3zPw R8dK2mQ7Vv\x1b[0mLxOZt4NbY6wHs\n")
	f.Fuzz(func(t *testing.T, text string) {
		cleaned, marks := String(text)
		got, marks := maskMisread([]byte(cleaned), marks)
		if bytes.Count(got, []byte("\n")) != bytes.Count([]byte(cleaned), []byte("\n")) {
			t.Errorf("%q loses a line end", text)
		}
		for i, m := range marks {
			if m.At > len(got) || i > 0 && m.At < marks[i-1].At {
				t.Errorf("%q has the marks %v", got, marks)
			}
		}
	})
}
