package text

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var sizes = []struct {
	name         string
	bytes, files int
}{{"small", 2 << 10, 10}, {"usual", 3 << 20, 2000}, {"tenfold", 30 << 20, 20_000}}

// shapes give the next piece of a text. All but the first are made of what one
// step or another must stop at.
var shapes = []struct {
	name  string
	piece func(*rand.Rand) string
}{
	{"log", func(r *rand.Rand) string { return logLine(r) + "\n" }},
	{"one-line", logLine},
	{"japanese", func(r *rand.Rand) string {
		return fmt.Sprintf("%d,接続が切れました,再試行します\n", r.Int32())
	}},
	{"windows-1252", func(r *rand.Rand) string { return fmt.Sprintf("%d;K\xf6ln;12,50 \x80\r\n", r.Int32()) }},
	{"coloured", func(r *rand.Rand) string { return "\x1b[32mok\x1b[0m " + logLine(r) + "\n" }},
	{"angles", func(*rand.Rand) string { return "<" }},
	{"tags", func(*rand.Rand) string { return "</attachment>" }},
	{"mentions", func(r *rand.Rand) string { return fmt.Sprintf("thanks @user%d\n", r.Int32()) }},
	{"open-quotes", func(*rand.Rand) string { return ` @"` }},
	{"keys", func(r *rand.Rand) string { return fmt.Sprintf("token=ghp_%036x\n", r.Uint64()) }},
	{"key-prefixes", func(*rand.Rand) string { return "sk- secret Private-Lines: -----BEGIN " }},
}

func logLine(r *rand.Rand) string {
	words := strings.Fields("GET /api/v1/orders status=200 took 12ms user=sam@example.com cache miss <nil> session token expired")
	line := fmt.Sprintf("2026-03-04T10:%02d:%02d INFO request_id=%08x", r.IntN(60), r.IntN(60), r.Uint32())
	for range 4 + r.IntN(10) {
		line += " " + words[r.IntN(len(words))]
	}
	return line
}

// texts times do on each shape at each size, or only on the shapes named.
func texts(b *testing.B, do func(b *testing.B, text []byte), only ...string) {
	for _, shape := range shapes {
		if len(only) > 0 && !strings.Contains(strings.Join(only, " "), shape.name) {
			continue
		}
		for _, size := range sizes {
			b.Run(shape.name+"/"+size.name, func(b *testing.B) {
				var text bytes.Buffer
				for r := rand.New(rand.NewPCG(1, 2)); text.Len() < size.bytes; {
					text.WriteString(shape.piece(r))
				}
				b.SetBytes(int64(text.Len()))
				for b.Loop() {
					do(b, text.Bytes())
				}
			})
		}
	}
}

// folders times do on a tree of tiny files, with ignore rules in each folder.
func folders(b *testing.B, do func(b *testing.B, dir string, files int)) {
	for _, size := range sizes {
		b.Run(size.name, func(b *testing.B) {
			root := b.TempDir()
			for i := range size.files {
				dir := filepath.Join(root, fmt.Sprint(i/1000), fmt.Sprint(i/20))
				if i%20 == 0 {
					check(b, os.MkdirAll(dir, 0o700))
					check(b, os.WriteFile(filepath.Join(dir, ".gitignore"), []byte("*.log\n/build\n"), 0o600))
				}
				check(b, os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".txt")), fmt.Appendln(nil, "file", i), 0o600))
			}
			for b.Loop() {
				do(b, root, size.files)
			}
		})
	}
}

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
