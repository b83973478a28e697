package chat

import (
	"context"
	"slices"

	"conch.example/conch.git/internal/reading"
	"conch.example/conch.git/pkg/prompt"
)

// Given is for the gateway's previews. It returns what a message would give the model
// of a stored attachment or, with a turn's number, what the message's chat had given
// by then. The card is nil if that is nothing.
func (s *Service) Given(ctx context.Context, id string, m Message, turn int) (g reading.Given, card *Attachment, err error) {
	stored, err := s.store.Attachment(ctx, id)
	if err != nil {
		return g, nil, err
	}
	g.OCRLanguage = s.opt.OCRLanguage
	a, rules := Attachment{ID: id, Name: stored.Name, Info: stored.Info}, masking{}
	if t := s.lastSentIn(ctx, nil, stored); t != nil && !t.sentOf(id).attachment.AsSent {
		a.Name, rules = t.sentOf(id).attachment.Name, t.sentOf(id).Masking
		g.OCRLanguage = t.shape.OCRLanguage
	}
	g.Input = copies{store: s.store}.storedInput(ctx, a, rules).later()
	if turn == 0 && !slices.Contains(m.Attachments, id) {
		return g, card, nil
	}
	turns, err := s.turnsUpTo(ctx, m, turn)
	if err != nil {
		return g, nil, err
	}
	for _, t := range turns {
		for _, sent := range t.sent {
			switch a := sent.attachment; {
			case a.ID != id:
			case sent.Of == nil:
				card, g.Place, g.Spans, g.Converted = a, a.Place, sent.Spans, sent.Converted
				g.All = !sent.More && a.Status != prompt.Cut && a.Status != prompt.Noted
				if a.AsSent {
					a.Place, g.Place, g.Spans = "", "", nil // They are of files that were not stored.
				}
			case g.Spans != nil:
				for name, spans := range sent.Spans {
					g.Spans[name] = append(g.Spans[name], spans...)
				}
			}
		}
	}
	return g, card, nil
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
