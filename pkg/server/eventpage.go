package server

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"io"
	"time"
	"unicode/utf8"
	"unique"

	"conch.example/conch.git/pkg/chat"
	"conch.example/conch.git/pkg/server/internal/render"
)

// eventPage is some events as a client gets them. It is all that a stream holds
// while its client is slow.
type eventPage struct {
	encoded bytes.Buffer
	// A text of megabytes stands in encoded as placeholder, and is encoded only as it
	// is written. All streams that wait at it share one copy. It ends its page.
	placeholder string
	long        unique.Handle[string]

	lastType string
	took     time.Duration // to render
}

type renderedEvent struct {
	chat.Event
	Render *render.Patch `json:"render,omitempty"`
}

func (p *eventPage) add(event chat.Event, patch *render.Patch) error {
	if len(event.Text) > render.MaxMarkdown && p.placeholder == "" {
		p.placeholder, p.long = rand.Text(), unique.Make(event.Text)
		event.Text = p.placeholder
		if patch != nil {
			patch = render.Whole(render.Plain(p.placeholder))
		}
	}
	fmt.Fprintf(&p.encoded, "id: %d\ndata: ", event.Seq)
	if err := encode(&p.encoded, renderedEvent{event, patch}); err != nil {
		return err
	}
	return p.encoded.WriteByte('\n')
}

func (p *eventPage) writeTo(w io.Writer) error {
	rest := p.encoded.Bytes()
	for p.placeholder != "" {
		before, after, found := bytes.Cut(rest, []byte(p.placeholder))
		if !found {
			break
		}
		if _, err := w.Write(before); err != nil {
			return err
		}
		if err := writeEscaped(w, p.long.Value()); err != nil {
			return err
		}
		rest = after
	}
	_, err := w.Write(rest)
	return err
}

// writeEscaped writes a text as it stands between the quotes of a JSON string.
func writeEscaped(w io.Writer, text string) error {
	const piece = 32 << 10
	var out bytes.Buffer
	for text != "" {
		end := min(len(text), piece)
		for end < len(text) && !utf8.RuneStart(text[end]) {
			end++
		}
		out.Reset()
		_ = encode(&out, text[:end]) // A string always encodes.
		if _, err := w.Write(out.Bytes()[len(`"`) : out.Len()-len("\"\n")]); err != nil {
			return err
		}
		text = text[end:]
	}
	return nil
}
