package chat

import (
	"context"
	"slices"
	"strings"

	"conch.example/conch.git/internal/share"
	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/fence"
	"conch.example/conch.git/pkg/plan"
	"conch.example/conch.git/pkg/redact"
)

// noReply stands for a reply that never began: providers refuse an empty one.
const noReply = "(No reply.)"

// turnMarkup is about what a provider wraps the two messages of a turn in.
const turnMarkup = 32

// replayed returns the turns that go with later ones: those that the provider
// took, and those that the person stopped before it could say.
func replayed(turns []*Turn) (kept []*Turn) {
	proven := 0
	for _, t := range turns {
		switch {
		case t.refused(), t.unanswered():
			// The cause may lie in a stopped turn, which no provider has taken yet.
			kept = kept[:proven]
		case t.Status == Done || t.Reply != "":
			kept = append(kept, t)
			proven = len(kept)
		case t.Status == stopped || t.Status == Running:
			kept = append(kept, t)
		}
	}
	return kept
}

// history fits the turns of a chat into one request.
type history struct {
	turns  []*Turn // those that are replayed, and then the new one
	moved  int     // how many of them went to another provider
	limits plan.Capabilities
	tools  bool // they are offered
	copies copies
	folder *agentFolder
	// composer makes copies again that were lost.
	composer composer

	lost    map[*sent]bool
	remade  map[*Turn]bool
	reduced [causes][]Attachment
	resent  []Attachment // those that the new message sends
	keyed   []int        // the numbers of the turns in whose words a key is masked
}

func (o *outgoing) history() *history {
	h := &history{
		turns: append(replayed(o.past.Turns), o.turn), limits: o.limits(), copies: o.copies, folder: o.folder,
		composer: o.composer(), lost: map[*sent]bool{}, remade: map[*Turn]bool{},
	}
	for i, t := range h.turns {
		if !t.sameProvider(o.turn) {
			h.moved = i + 1
		}
	}
	h.tools = o.offersTools(h.given())
	return h
}

// room returns what the request may take. A long chat would fill all that the model
// has, so some is kept free for the results of tools.
func (h *history) room() share.Cost {
	const mostKeptFree = 8000 // tokens
	room := share.Room(h.limits)
	if h.tools {
		room.Tokens -= min(room.Tokens/16, mostKeptFree)
	}
	return room
}

func (t *Turn) measure() (m share.Turn) {
	markup := int64(turnMarkup)
	if len(t.sent) > 0 {
		markup += int64(len(share.Frame("")))
	}
	if t.words == (share.Cost{}) {
		t.words = share.TextCost(t.Text).Add(share.TextCost(t.Reply))
	}
	m.Words = t.words.Add(share.SizeCost(markup, markup))
	for _, s := range t.sent {
		var note strings.Builder
		_ = handedOff.note(s.attachment).Write(&note, nil) // No other note is longer.
		a := s.measure()
		a.Note = share.TextCost(note.String())
		m.Attachments = append(m.Attachments, a)
	}
	return m
}

// fit returns the fates of all turns, the new one included.
func (h *history) fit() share.History {
	newest := lastOf(h.turns)
	measured := make([]share.Turn, len(h.turns))
	for i, t := range h.turns {
		measured[i] = t.measure()
		for j, s := range t.sent {
			m := &measured[i].Attachments[j]
			m.Withheld, m.Refused = i < h.moved || h.lost[s], t.Number < newest.learnt.FilesFrom
		}
	}
	last := len(measured) - 1
	next := measured[last].Words.Add(share.TextCost(newest.Settings.System))
	var fates []share.Fate
	for _, m := range measured[last].Attachments {
		fate := m.FateFor(h.limits)
		fates, next = append(fates, fate), next.Add(m.Cost(fate, h.limits))
	}
	fit := share.FitHistory(measured[:last], next, h.limits, h.room())
	fit.Fates = append(fit.Fates, fates)
	return fit
}

// fitIntact is fit without what is lost, and with content it loads the rest. What
// is lost shows only when it is read, and frees room for something else.
func (h *history) fitIntact(ctx context.Context, content bool) share.History {
	for {
		fit, lost := h.fit(), len(h.lost)
		for i := fit.Dropped; i < len(h.turns); i++ {
			for j, s := range h.turns[i].sent {
				if fit.Fates[i][j] <= share.TextOnly && !h.intact(ctx, h.turns[i], s, content) {
					h.lost[s] = true
				}
			}
		}
		if len(h.lost) == lost {
			return fit
		}
	}
}

func (h *history) intact(ctx context.Context, t *Turn, s *sent, content bool) bool {
	switch {
	case s.fresh:
		return true
	case !s.Body && !h.folder.canOpen(s):
		return false
	case !s.repeated && !h.copies.present[s.attachment.ID]:
		return false // Whoever deletes a stored file means it to be gone, copies and all.
	case !content || h.copies.loadAll(ctx, s):
		return true
	}
	if !h.remade[t] {
		h.remade[t] = true
		h.remake(ctx, t)
	}
	return h.copies.loadAll(ctx, s)
}

// remake prepares an earlier message again, and takes from that the copies which
// are lost, as after a backup that left them out. Only the very bytes will do.
func (h *history) remake(ctx context.Context, t *Turn) {
	c := h.composer.forTurn(t)
	c.review, c.dry, c.opt.Model = nil, true, share.InChat(h.limits, wordsOf(h.turns[:slices.Index(h.turns, t)], t.Settings.System))
	there := slices.DeleteFunc(c.sourcesOf(ctx, t), func(s *source) bool { return !h.copies.present[s.ID] })
	again, _ := c.compose(ctx, there, nil) // With an error, the copies stay lost.
	made := map[string][]byte{}
	for _, s := range again {
		for _, b := range s.blobs() {
			made[sum(b.data)] = b.data
		}
	}
	for _, s := range t.sent {
		for _, b := range s.blobs() {
			if made[b.Sum] != nil && !h.copies.load(ctx, s.attachment.ID, b) {
				b.data = made[b.Sum]
				_ = h.copies.put(ctx, s.attachment.ID, b.key(), b.data) // It can be made again.
			}
		}
	}
}

// wordsOf returns the tokens that a chat takes without its attachments' content.
func wordsOf(turns []*Turn, system string) int64 {
	words := share.TextCost(system).Tokens
	for _, t := range turns {
		m := t.measure()
		words += m.Words.Tokens
		for _, a := range m.Attachments {
			words += a.Note.Tokens
		}
	}
	return words
}

func (h *history) messages(fit share.History) (messages []engines.Message) {
	for i := fit.Dropped; i < len(h.turns); i++ {
		messages = append(messages, h.message(i, fit.Fates[i], i > 0 && i == fit.Dropped))
		if i == len(h.turns)-1 {
			break
		}
		reply := h.turns[i].Reply
		if i < h.moved {
			reply = h.withoutKeys(h.turns[i], reply)
		}
		if strings.TrimSpace(reply) == "" {
			reply = noReply
		}
		messages = append(messages, engines.Message{Role: engines.Assistant, Text: reply})
	}
	return messages
}

// withoutKeys masks words that were written for another provider, or by one. The
// person trusted that one with the keys in them, and no other.
func (h *history) withoutKeys(t *Turn, words string) string {
	safe, marks := redact.String(words)
	hasKey := slices.ContainsFunc(marks, func(m redact.Mark) bool { return m.Key != "" })
	if hasKey && !slices.Contains(h.keyed, t.Number) {
		h.keyed = append(h.keyed, t.Number)
	}
	return safe
}

// message returns the person's side of the ith turn. afterGap says that the turns
// before it are left out.
func (h *history) message(i int, fates []share.Fate, afterGap bool) engines.Message {
	t := h.turns[i]
	m := engines.Message{Role: engines.User, Text: t.Text}
	if i < h.moved || t.retriedElsewhere {
		m.Text = h.withoutKeys(t, t.Text)
	}
	// Writing to a builder can't fail.
	var text strings.Builder
	block := fence.Writer{W: &text}
	addNote := func(tag *fence.Tag) { _ = tag.Write(&block, nil) }
	if afterGap {
		addNote(&fence.Tag{Name: "(earlier turns)", Note: "The start of this chat is left out to make room."})
	}
	for j, s := range t.sent {
		c := [...]cause{share.Whole: asBefore, share.TextOnly: textOnly, share.Unusable: unusable, share.Withheld: missing, share.Crowded: crowded}[fates[j]]
		switch {
		case i < h.moved:
			c = handedOff
		case c == asBefore && !h.folder.canOpen(s):
			c = noPath
		}
		if fates[j] <= share.TextOnly {
			_, _ = block.Write(s.Text.data)
			m.HasPaths = m.HasPaths || len(s.Files) > 0 && c != noPath
		}
		if fates[j] == share.Whole {
			m.Pictures, m.PDFs, m.Media = appendFiles(m.Pictures, s.Pictures), appendFiles(m.PDFs, s.PDFs), appendFiles(m.Media, s.Media)
			if i == len(h.turns)-1 && s.Of == nil {
				h.resent = append(h.resent, *s.attachment)
			}
		}
		// What happens to an attachment is told once, and not for its passages too.
		if c != asBefore && s.Of == nil {
			addNote(c.note(s.attachment))
			h.reduced[c] = append(h.reduced[c], *s.attachment)
		}
	}
	_ = block.End("")
	m.Block = text.String()
	return m
}
