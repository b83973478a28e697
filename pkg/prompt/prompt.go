// Package prompt turns attachments into a prompt. Every command and the gateway
// go through it, so what a person is told is what the model gets.
//
// Most callers need only [Write], whose zero [Options] are those of conch fence:
// keys are masked, no file can break out of its place, and what is past the budget
// gives way to the passages that answer the words. [Compose] and [Stream] give the
// result as a tree of [Part] values instead.
package prompt

import (
	"context"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"

	"conch.example/conch.git/internal/excerpt"
	"conch.example/conch.git/internal/reading"
	"conch.example/conch.git/pkg/fence"
	"conch.example/conch.git/pkg/plan"
	"conch.example/conch.git/pkg/walk"
)

// Options says what a message is for.
type Options struct {
	// Words are the person's own. They come last, and choose what stays of a text
	// that is cut.
	Words string
	// Budget is [plan.DefaultBudget] if it is nil.
	Budget *plan.Budget
	// Model is, if it is zero, one that reads text of any length and nothing else.
	Model plan.Capabilities
	// Keep says which part of a text stays when it is cut: "auto" or "" for what
	// the words choose, "start", "end" or "both". With "outline", only declarations
	// and headings are sent.
	Keep     excerpt.Keep
	Numbers  bool         // number the lines
	Tokens   bool         // count each part's tokens
	Encoding string       // of text that is not UTF-8; guessed if empty
	Members  walk.Options // the rules for an archive's members
	// OCRLanguage is that in which tesseract reads scans and named pictures for a
	// model that can't see, such as "deu" or "deu+eng". If it is empty, it is English.
	OCRLanguage string
	Readable    bool // give every web page as Markdown, not only one that is too long

	// OnlyAnswers asks for nothing but the passages that answer the words, and
	// that are not in Sent. A file that has none gets no tag.
	OnlyAnswers bool
	// Sent holds what earlier messages sent, as [Part.Spans] by [Part.Name].
	Sent map[string][]Span

	// Exists says which "@" mentions name a file. If it is nil, they are looked
	// for from the working folder; see [fence.ExistsIn].
	Exists func(path string) bool
	// Place puts a file where the model can open it, and returns its path, or ""
	// if it can't go anywhere. It is called only for a model that takes paths.
	Place func(File) (path string, err error)

	// Progress is told how far a long piece of work has come; total may be 0.
	// Notice gets a sentence about the run. Several goroutines may call them.
	Progress func(name string, done, total int64)
	Notice   func(sentence string)
}

// File is something that a model is to get by path.
type File struct {
	Input int    // the index of the input that it comes from
	Name  string // as on its tag
	// Original says that it is the input's own bytes. Otherwise it is the whole of
	// a text that was cut, decoded and masked.
	Original bool
	Path     string // where these very bytes lie on disk already, if they do
	// Write works until the parts are closed.
	Write func(io.Writer) error
}

// Write writes the sources as one prompt. It returns what became of each. If w is
// a file in one of the folders, it is left out.
func Write(ctx context.Context, w io.Writer, sources Sources, opt Options) ([]*Part, error) {
	if file, ok := w.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			sources.Walk.Output = append(slices.Clip(sources.Walk.Output), info)
		}
	}
	inputs, err := sources.Inputs(ctx)
	if err != nil {
		return nil, err
	}
	var parts []*Part
	block := fence.Writer{W: w}
	err = Stream(ctx, inputs, opt, func(p *Part) error {
		defer p.dropContent()
		parts = append(parts, p)
		return p.Write(&block)
	})
	if err != nil {
		return nil, err
	}
	return parts, block.End(opt.Words)
}

// Compose returns a part for each input, and a last one for the files of folders
// that did not fit, if there are any. The caller ends with [Close].
func Compose(ctx context.Context, inputs iter.Seq[Input], opt Options) ([]*Part, error) {
	var parts []*Part
	c := newComposer(ctx, opt)
	err := c.run(inputs, func(p *Part) error {
		p.spool = &c.spool
		parts = append(parts, p)
		return nil
	})
	if err != nil || parts == nil {
		c.spool.Close()
		return nil, err
	}
	return parts, nil
}

// Close frees the temporary file that the parts of a long message can have.
func Close(parts []*Part) {
	if len(parts) > 0 {
		parts[0].spool.Close()
	}
}

// Stream is [Compose] for a caller that writes each part before yield returns.
// With no total to share out, memory does not grow with the inputs.
func Stream(ctx context.Context, inputs iter.Seq[Input], opt Options, yield func(*Part) error) error {
	c := newComposer(ctx, opt)
	defer c.spool.Close()
	return c.run(inputs, func(p *Part) error {
		defer p.freeText()
		return yield(p)
	})
}

func (opt Options) withDefaults() Options {
	if opt.Budget == nil {
		opt.Budget = &plan.DefaultBudget
	}
	if opt.Exists == nil {
		home, _ := os.UserHomeDir()
		opt.Exists = fence.ExistsIn(".", home)
	}
	return opt
}

// check reports a value that an option can't have.
func (opt Options) check() error {
	if !slices.Contains([]excerpt.Keep{"", excerpt.Auto, excerpt.Start, excerpt.End, excerpt.Both, excerpt.Outline}, opt.Keep) {
		return fmt.Errorf("%q is no part of a text to keep", opt.Keep)
	}
	return reading.CheckEncoding(opt.Encoding)
}
