package text

import (
	"bytes"
	"fmt"
	"io"
	"iter"
	"slices"
	"testing"

	"conch.example/conch.git/internal/share"
	"conch.example/conch.git/pkg/fence"
	"conch.example/conch.git/pkg/names"
	"conch.example/conch.git/pkg/plan"
	"conch.example/conch.git/pkg/prompt"
	"conch.example/conch.git/pkg/redact"
	"conch.example/conch.git/pkg/sniff"
	"conch.example/conch.git/pkg/walk"
)

func BenchmarkSniff(b *testing.B) {
	texts(b, func(b *testing.B, text []byte) {
		_, err := sniff.Reader(bytes.NewReader(text), "a.log", "")
		check(b, err)
	}, "log", "japanese")
}

func BenchmarkNames(b *testing.B) {
	for _, size := range sizes {
		b.Run(size.name, func(b *testing.B) {
			for b.Loop() {
				for i := range size.files {
					names.Path(fmt.Sprint("docs/Re\u0301sume\u0301 ", i, "?.pdf"))
				}
			}
		})
	}
}

func BenchmarkRedact(b *testing.B) {
	texts(b, func(_ *testing.B, text []byte) {
		var f redact.Filter
		f.Next(text, true)
	}, "log", "coloured", "keys", "key-prefixes")
}

func BenchmarkFence(b *testing.B) {
	dir := b.TempDir()
	texts(b, func(b *testing.B, text []byte) {
		check(b, fence.Write(io.Discard, []fence.Attachment{{Tag: fence.Tag{Name: "a"}, Body: text}}, fence.ExistsIn(dir, dir)))
	}, "log", "angles", "tags", "mentions", "open-quotes")
}

func BenchmarkPlan(b *testing.B) {
	for _, size := range sizes {
		b.Run(size.name, func(b *testing.B) {
			items := make([]share.Item, size.files)
			for i := range items {
				n := int64(i * 7919 % 50_000)
				items[i] = share.Item{Origin: share.Found, Pool: 1, HasText: true, Text: share.SizeCost(n, 2*n), Markup: 80}
			}
			for b.Loop() {
				share.Make(items, share.TextCost("Review this"), plan.Capabilities{ContextTokens: 128_000}, plan.DefaultBudget)
			}
		})
	}
}

func BenchmarkWalk(b *testing.B) {
	folders(b, func(b *testing.B, dir string, files int) {
		if n := len(slices.Collect(walk.Folder(dir, walk.Options{}))); n < files {
			b.Fatalf("found %d of %d files", n, files)
		}
	})
}

func BenchmarkPrompt(b *testing.B) {
	texts(b, func(b *testing.B, text []byte) { write(b, prompt.Options{Budget: &plan.Budget{}}, one(text)) })
}

func BenchmarkPromptBudget(b *testing.B) {
	texts(b, func(b *testing.B, text []byte) {
		write(b, prompt.Options{Words: "Why does the upload time out?"}, one(text))
	})
}

func BenchmarkPromptTokens(b *testing.B) {
	texts(b, func(b *testing.B, text []byte) {
		write(b, prompt.Options{Budget: &plan.Budget{}, Tokens: true}, one(text))
	}, "log")
}

func BenchmarkPromptFolder(b *testing.B) {
	folders(b, func(b *testing.B, dir string, _ int) {
		inputs, err := prompt.Sources{Args: []string{dir}, Recursive: true}.Inputs(b.Context())
		check(b, err)
		write(b, prompt.Options{Words: "Why does the upload time out?"}, inputs)
	})
}

// write takes inputs down the whole road, as conch fence does.
func write(b *testing.B, opt prompt.Options, inputs iter.Seq[prompt.Input]) {
	block := fence.Writer{W: io.Discard}
	check(b, prompt.Stream(b.Context(), inputs, opt, func(p *prompt.Part) error { return p.Write(&block) }))
}

func one(text []byte) iter.Seq[prompt.Input] { return slices.Values([]prompt.Input{input(text)}) }

func input(text []byte) prompt.Input {
	return prompt.Input{Name: "a.log", Open: func() (io.ReadCloser, error) { return file{bytes.NewReader(text)}, nil }}
}

// file can be read again, as one on disk can.
type file struct{ *bytes.Reader }

func (file) Close() error { return nil }
