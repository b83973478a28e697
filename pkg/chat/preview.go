package chat

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"conch.example/conch.git/internal/excerpt"
	"conch.example/conch.git/internal/reading"
	"conch.example/conch.git/pkg/picture"
	"conch.example/conch.git/pkg/prompt"
	"conch.example/conch.git/pkg/store"
)

// Input returns a stored attachment, to be read whole by the rules of its messages.
func (s *Service) Input(ctx context.Context, id string, noRedact bool) (prompt.Input, error) {
	stored, err := s.store.Attachment(ctx, id)
	if err != nil {
		return prompt.Input{}, err
	}
	a, rules := Attachment{ID: id, Name: stored.Name, Info: stored.Info, NoRedact: noRedact}, masking{}
	if earlier := s.lastSent(ctx, nil, stored); earlier != nil && !earlier.attachment.AsSent {
		a.Name, rules = earlier.attachment.Name, earlier.Masking
	}
	return copies{store: s.store}.storedInput(ctx, a, rules).first, nil
}

// Given is what a model gets of an attachment's text.
type Given struct {
	Attachment
	// All says that it is all of the text that was picked. Otherwise Spans has the
	// bytes of that text, by the name of each file. It is nil if they are not known.
	All   bool
	Spans map[string][]excerpt.Span
	// Converted says that the text came by OCR, or is a web page's Markdown.
	Converted bool
}

// Given returns what a message would give the model of one of its attachments.
// With a turn's number, it returns what the message's chat had given by then.
func (s *Service) Given(ctx context.Context, id string, m Message, turn int) (*Given, error) {
	turns, err := s.turnsUpTo(ctx, m, turn)
	if err != nil {
		return nil, err
	}
	var g *Given
	for _, t := range turns {
		for _, sent := range t.sent {
			switch a := sent.attachment; {
			case a.ID != id:
			case sent.Of == nil:
				all := !sent.More && a.Status != prompt.Cut && a.Status != prompt.Noted
				g = &Given{Attachment: *a, All: all, Spans: sent.Spans, Converted: sent.Converted}
				if a.AsSent {
					g.Place, g.Spans = "", nil // They are of files that were not stored.
				}
			case g != nil && g.Spans != nil:
				for name, spans := range sent.Spans {
					g.Spans[name] = append(g.Spans[name], spans...)
				}
			}
		}
	}
	if g == nil {
		return nil, fmt.Errorf("attachment %.40q of the message: %w", id, store.ErrNotFound)
	}
	return g, nil
}

// turnsUpTo reads a chat up to a turn. For 0 it plans the message as the only one.
func (s *Service) turnsUpTo(ctx context.Context, m Message, turn int) ([]*Turn, error) {
	if turn > 0 {
		past, err := s.Turns(ctx, m.Chat, turn+1, 0)
		if err != nil {
			return nil, err
		}
		return past.Turns, nil
	}
	o, err := s.planned(ctx, m)
	if err != nil {
		return nil, err
	}
	return []*Turn{o.turn}, nil
}

// textSink takes the text of an attachment's files, and keeps its start and its end.
type textSink struct {
	start, end []byte
	most       int // of each
}

func (t *textSink) Write(p []byte) (int, error) {
	n := min(len(p), t.most-len(t.start))
	t.start = append(t.start, p[:n]...)
	t.end = append(t.end, p[n:]...)
	if len(t.end) > 2*t.most {
		t.end = append(t.end[:0], t.end[len(t.end)-t.most:]...)
	}
	return len(p), nil
}

func (t *textSink) read(ctx context.Context, in prompt.Input, opt reading.Options) error {
	opt.Receive = func(f *reading.File) reading.Receiver {
		if f.Member {
			fmt.Fprintf(t, "\n--- %s ---\n", f.Name)
		}
		return reading.Writer{W: t}
	}
	_, err := reading.Read(ctx, in, opt)
	return err
}

// index keeps what was extracted of a turn's new attachments, and gives search the
// text that the model did not get inline. It runs beside the reply, and a failure
// costs only time and those hits.
func (c copies) index(ctx context.Context, chat string, t *Turn) {
	var claims []store.Claim
	for i, a := range t.Attachments {
		s := t.sent[i]
		if !s.fresh || a.AsSent {
			continue
		}
		in := s.inputs[0].later()
		if pending, ok := in.Cache.(*pendingCache); ok {
			pending.saveTo(ctx, c, a.ID)
		}
		if !s.More && len(s.PDFs) == 0 && s.Text.Size < store.MaxIndexed {
			continue
		}
		in.NoRedact = false
		sink := textSink{most: store.MaxIndexed / 2}
		if err := sink.read(ctx, in, reading.Options{Encoding: t.shape.Encoding, Members: t.shape.Members}); err == nil {
			claims = append(claims, store.Claim{ID: a.ID, Text: string(sink.start) + string(sink.end)})
		}
	}
	if len(claims) > 0 {
		_, _ = c.store.Send(ctx, store.Message{Chat: chat, Attachments: claims})
	}
}

// Thumbnail returns an upright PNG or JPEG of a picture, at most side pixels wide
// and high, with its MIME type. For anything else, or a damaged one, the error's code is no_picture.
func (s *Service) Thumbnail(ctx context.Context, id string, side int) (data []byte, mimeType string, err error) {
	c, key := copies{store: s.store}, fmt.Sprint("thumbnail-", side)
	if data, err := c.get(ctx, id, key); err == nil {
		return data, http.DetectContentType(data), nil
	}
	f, a, err := s.store.OpenAttachment(ctx, id)
	if err != nil {
		return nil, "", err
	}
	if !picture.Reads(a.Type) {
		_ = f.Close()
		return nil, "", &Error{Code: "no_picture", Message: a.Name + " is not a picture"}
	}
	data, err = readAll(f)
	if err != nil {
		return nil, "", err
	}
	p, err := picture.Thumbnail(ctx, data, side)
	if e, ok := errors.AsType[*picture.Error](err); ok {
		err = &Error{Code: "no_picture", Message: a.Name + ": " + e.Reason}
	}
	if err != nil {
		return nil, "", err
	}
	_ = c.put(ctx, id, key, p.Data) // It can be made again.
	return p.Data, p.Type, nil
}
