package chat

import (
	"context"
	"slices"

	"conch.example/conch.git/internal/excerpt"
	"conch.example/conch.git/pkg/prompt"
)

// Given is a stored attachment, and what a model gets of its text.
type Given struct {
	// Input reads it whole, by the rules of its messages.
	Input prompt.Input
	// Attachment is nil, and the rest is empty, if the model gets nothing of it.
	*Attachment
	// All says that it is all of the text that was picked. Otherwise Spans has the
	// bytes of that text, by the name of each file. It is nil if they are not known.
	All   bool
	Spans map[string][]excerpt.Span
	// Converted says that the text came by OCR, or is a web page's Markdown.
	Converted bool
	// OCRLanguage is the one that its scans were read in, or empty for the default.
	OCRLanguage string
}

// Given returns what a message would give the model of a stored attachment. With a
// turn's number, it returns what the message's chat had given by then.
func (s *Service) Given(ctx context.Context, id string, m Message, turn int) (*Given, error) {
	stored, err := s.store.Attachment(ctx, id)
	if err != nil {
		return nil, err
	}
	g := &Given{OCRLanguage: s.opt.OCRLanguage}
	a, rules := Attachment{ID: id, Name: stored.Name, Info: stored.Info}, masking{}
	if t := s.lastSentIn(ctx, nil, stored); t != nil && !t.sentOf(id).attachment.AsSent {
		a.Name, rules = t.sentOf(id).attachment.Name, t.sentOf(id).Masking
		g.OCRLanguage = t.shape.OCRLanguage
	}
	g.Input = copies{store: s.store}.storedInput(ctx, a, rules).later()
	if turn == 0 && !slices.Contains(m.Attachments, id) {
		return g, nil
	}
	turns, err := s.turnsUpTo(ctx, m, turn)
	if err != nil {
		return nil, err
	}
	for _, t := range turns {
		for _, sent := range t.sent {
			switch a := sent.attachment; {
			case a.ID != id:
			case sent.Of == nil:
				g.Attachment, g.Spans, g.Converted = a, sent.Spans, sent.Converted
				g.All = !sent.More && a.Status != prompt.Cut && a.Status != prompt.Noted
				if a.AsSent {
					g.Place, g.Spans = "", nil // They are of files that were not stored.
				}
			case g.Spans != nil:
				for name, spans := range sent.Spans {
					g.Spans[name] = append(g.Spans[name], spans...)
				}
			}
		}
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
