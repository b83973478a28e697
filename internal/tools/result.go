package tools

import (
	"errors"
	"slices"
	"strings"

	"conch.example/conch.git/internal/reading"
	"conch.example/conch.git/internal/scan"
	"conch.example/conch.git/pkg/fence"
	"conch.example/conch.git/pkg/redact"
)

// noMentions says that no "@" names a file. No agent looks for mentions in a
// tool's result, and an escape would tell the model which files exist.
func noMentions(string) bool { return false }

// fenced writes one attachment as a block. The words after it are Conch's own,
// and must hold nothing from a file.
func fenced(tag fence.Tag, body, words string) string {
	attachment := fence.Attachment{Tag: tag}
	if body != "" {
		attachment.Body = []byte(strings.TrimSuffix(body, "\n") + "\n")
	}
	if !tag.Truncated {
		attachment.Lines = int64(strings.Count(string(attachment.Body), "\n"))
	}
	var out strings.Builder
	_ = fence.Write(&out, []fence.Attachment{attachment}, noMentions) // A builder never fails.
	if words != "" {
		out.WriteString("\n" + words + "\n")
	}
	return out.String()
}

// fenced fences a text that was made from the target's names or tables. Their cells
// are masked already, but SQL and JSON's escapes can put together new text.
func (t target) fenced(folderName, body, words string) string {
	tag := fence.Tag{Name: folderName, Truncated: words != ""}
	if !t.folder {
		tag.Name, tag.Picked = t.name(), t.inputs[0].Place
	}
	if slices.ContainsFunc(t.inputs, func(s source) bool { return !s.NoRedact }) {
		tag.Name, _ = redact.String(tag.Name)
		body, _ = redact.String(body)
	}
	return fenced(tag, body, words)
}

// fit returns what render writes of as much as fits in maxBytes. It starts with
// all of size, and goes down by as much as the result was over.
func fit(size, maxBytes int, render func(size int) (string, error)) (string, error) {
	for {
		text, err := render(size)
		if err != nil || len(text) <= maxBytes {
			return text, err
		}
		size = int(int64(size) * int64(maxBytes) / int64(len(text)) * 19 / 20)
		if size <= 0 {
			return "", errNoRoom
		}
	}
}

// wholeLines returns at most size bytes of a text, up to a line end where that loses little.
func wholeLines(text string, size int) string {
	if len(text) <= size {
		return text
	}
	if end := strings.LastIndexByte(text[:size], '\n') + 1; end > size/2 {
		return text[:end]
	}
	return scan.Prefix(text, size)
}

// quoting is an error that quotes a file, such as its sheets' or columns' names.
type quoting struct{ error }

func (q quoting) Unwrap() error { return q.error }

// forModel makes an error as safe to read as a result.
func (c *call) forModel(err error) error {
	if c.ctx.Err() != nil {
		return c.ctx.Err()
	}
	text, _ := redact.String(err.Error())
	text = wholeLines(text, min(c.maxBytes/2, 4000))
	_, namesPlaces := errors.AsType[*reading.PlaceError](err)
	if _, quotes := errors.AsType[quoting](err); quotes || namesPlaces {
		return errors.New(fenced(fence.Tag{Name: "(error)"}, text, ""))
	}
	escaped, _, _ := fence.Escape([]byte(text), noMentions)
	return errors.New(string(escaped))
}
