package chat

import (
	"bytes"
	"context"
	"slices"

	"github.com/dustin/go-humanize/english"

	"conch.example/conch.git/internal/excerpt"
	"conch.example/conch.git/pkg/prompt"
	"conch.example/conch.git/pkg/store"
)

// asSentSuffix ends the name of a stored file that is only the text that was sent.
const asSentSuffix = " (as sent).txt"

// source is an attachment that is being composed.
type source struct {
	*Attachment // nil for a new input, until it is known to stand alone
	inputs      []*input
	several     bool // it is a bundle of files
	// asSent is how it went before, if that text is all that is left of it. With
	// repeat, it goes the same way again.
	asSent *sent
	repeat bool

	parts []*prompt.Part
	files []placed
}

// source finds the bytes of an attachment, which may have been sent before.
func (c copies) source(ctx context.Context, a Attachment, earlier *sent) *source {
	if earlier == nil {
		return &source{Attachment: &a, inputs: []*input{c.storedInput(ctx, a, masking{})}}
	}
	inputs, all := c.inputsOf(ctx, earlier, a)
	if all {
		was := *earlier.attachment
		was.NoRedact, was.Place = a.NoRedact, a.Place
		return &source{Attachment: &was, inputs: inputs, several: earlier.Several}
	}
	a.Place = "" // It was picked from the file, and not from this text.
	return &source{Attachment: &a, inputs: []*input{c.storedInput(ctx, a, masking{})}, asSent: earlier}
}

// lastSentIn returns the last of these turns that sent a stored attachment, or else
// one of another chat.
func (s *Service) lastSentIn(ctx context.Context, turns []*Turn, a store.Attachment) *Turn {
	find := func(turns []*Turn) (last *Turn) {
		for _, t := range turns {
			// A later send may have had room for only a part of the stored text.
			if t.sentOf(a.ID) != nil && (last == nil || !last.sentOf(a.ID).attachment.AsSent) {
				last = t
			}
		}
		return last
	}
	last := find(turns)
	if last != nil || !a.Sent {
		return last
	}
	// Where the other chat can't be read, the attachment still goes, as a file.
	chats, _ := s.store.Holders(ctx, a.ID)
	for _, chat := range chats {
		if other, err := s.read(ctx, chat, 0, 0); err == nil {
			if last := find(other.Turns); last != nil {
				return last
			}
		}
	}
	return nil
}

// result returns what the model gets of the source, and what the person is told.
func (src *source) result() (*sent, error) {
	if src.repeat {
		again := *src.asSent
		again.attachment, again.repeated = new(*again.attachment), true
		return &again, nil
	}
	a := src.card()
	s := &sent{attachment: &a, Several: src.several, Files: src.files, Spans: map[string][]excerpt.Span{}, inputs: src.inputs, fresh: true}
	if !src.several {
		s.Masking = src.inputs[0].origin().masking
	}
	var text bytes.Buffer
	for _, root := range src.parts {
		if err := root.Write(&text); err != nil {
			return nil, err
		}
		for p := range root.All() {
			s.add(p, src.several || p != root)
		}
	}
	s.setText(text.Bytes())
	return s, nil
}

// card returns what the person is told of the source. It all comes from its parts.
func (src *source) card() Attachment {
	a, head := *src.Attachment, src.parts[0]
	a.Status, a.Chars, a.Warnings, a.Included = head.Status, 0, nil, head.Places
	a.Summary, a.Coverage, a.Match = head.Summary()
	switch {
	case src.several:
		a.Status, a.Included = prompt.Whole, ""
		a.Summary, a.Coverage, a.Match = "", "", ""
	case a.ID == "":
		a.Type, a.Size = head.Type, head.Size
	}
	if was := src.asSent; was != nil && len(was.blobs()) > 1 {
		a.warn(prompt.Warning{Kind: prompt.Unseen, Text: "Only the text that was saved of it is sent, without its pictures and PDFs."})
	}
	if head.Status == prompt.Omitted && !src.several {
		a.warn(prompt.Warning{Kind: prompt.NoRoom, Text: "The message has no room for it."})
	}
	var delivered, lost bool
	var chosenInPart int
	for _, root := range src.parts {
		lost = lost || slices.Contains([]prompt.Status{prompt.Partial, prompt.Cut, prompt.Noted, prompt.Omitted}, root.Status)
		for p := range root.All() {
			a.Chars += p.Chars
			delivered = delivered || p.Status != prompt.Noted && p.Status != prompt.LeftOut && !p.Archive || p.Path != "" || len(p.Pictures) > 0
			for _, w := range p.Warnings {
				if w.Kind == prompt.TooLong && p.Why != "" && (src.several || p != root) {
					chosenInPart++
					continue
				}
				if p.Input >= 0 && src.several || p != root {
					w.Text = p.Name + ": " + w.Text
				}
				a.warn(w)
			}
		}
	}
	if chosenInPart > 0 {
		a.warn(prompt.Warning{Kind: prompt.TooLong, Text: "Only passages are included of " + english.Plural(chosenInPart, "file", "") + " in it."})
	}
	if a.Status == prompt.Whole && (lost || a.has(prompt.Unseen)) {
		a.Status = prompt.Partial
	}
	a.unread = !delivered && a.has(prompt.Unread)
	return a
}

// warn adds a warning, up to as many as a card can show, and one of each kind.
func (a *Attachment) warn(w prompt.Warning) {
	const most = 12
	if len(a.Warnings) < most || !a.has(w.Kind) {
		a.Warnings = append(a.Warnings, w)
	}
}

func (a *Attachment) has(kind prompt.WarningKind) bool {
	return slices.ContainsFunc(a.Warnings, func(w prompt.Warning) bool { return w.Kind == kind })
}
