package chat

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"conch.example/conch.git/internal/ocr"
	"conch.example/conch.git/pkg/fence"
	"conch.example/conch.git/pkg/prompt"
	"conch.example/conch.git/pkg/sniff"
)

// cause is a reason that a model gets less of an earlier attachment.
type cause int

const (
	asBefore cause = iota
	handedOff
	missing
	unusable
	crowded
	textOnly
	noPath
	causes
)

// words returns what the model is told, and the person, after a list of names.
func (c cause) words() (model, person string) {
	switch c {
	case handedOff:
		return "It was sent to another provider earlier in this chat, and is not included here.", ""
	case missing:
		return "Its stored file is missing or damaged, so it is no longer included.", "Missing or damaged in the store, so only named to the model"
	case unusable:
		return "It was sent earlier as a picture, a PDF, a sound or a film, which this model can't take.", "This model can't take what was sent of these earlier, so they are only named to it"
	case crowded:
		return "It was sent earlier, and is left out now to make room.", "Only named to the model from now on, to make room"
	case textOnly:
		return "Only its text is included: this model can't take its pictures.", "This model gets the text, but not the pictures, of"
	case noPath:
		return "The path that is given for it can't be opened any more.", "The agent gets the text, but can no longer open the file, of"
	}
	return "", ""
}

// note returns the tag that the model gets in an attachment's place, or beside it.
func (c cause) note(a *Attachment) *fence.Tag {
	note, _ := c.words()
	return &fence.Tag{Name: a.Name, Note: note}
}

// offered is how many attachments a notice offers to send again: the newest.
const offered = 20

// notices tells the person what the model does not get of the past turns. It
// follows a call of messages.
func (h *history) notices(past []*Turn, dropped int) (notices []Notice) {
	add := func(kind string, text string, about []Attachment) {
		about = slices.DeleteFunc(about, func(a Attachment) bool { return !h.takes(a) })
		notices = append(notices, Notice{kind, text, about[max(0, len(about)-offered):]})
	}
	if h.moved > 0 && h.moved == len(h.turns)-1 {
		last := h.turns[h.moved-1]
		from, to := last.Engine, lastOf(h.turns).Engine
		if from == to {
			from, to = cmp.Or(last.relay, last.host), cmp.Or(lastOf(h.turns).relay, lastOf(h.turns).host)
		}
		text := fmt.Sprintf("This chat moves from %s to %s, which gets its words.", from, to)
		about := h.notResent(h.reduced[handedOff])
		if len(about) > 0 {
			text += " Earlier attachments are named, but not sent: " + listNames(about) + "."
		}
		add(aboutHandoff, text, about)
	}
	for _, number := range h.keyed {
		add(aboutHistory, fmt.Sprintf("Message %d first went to another provider, so the keys in it and in its reply are masked.", number), nil)
	}
	// The turns since the last one that is replayed:
	for _, t := range past[lastOf(h.turns[:len(h.turns)-1]).Number:] {
		how := "failed"
		if t.Status == stopped {
			how = "was stopped and the next one failed"
		}
		add(aboutHistory, fmt.Sprintf("Message %d %s, so the model does not get it.", t.Number, how), h.notResent(t.Attachments))
	}
	for c := missing; c < causes; c++ {
		if about := h.notResent(h.reduced[c]); len(about) > 0 {
			_, text := c.words()
			text += ": " + listNames(about) + "."
			if c == crowded && slices.ContainsFunc(about, func(a Attachment) bool { return a.Status == prompt.Cut }) {
				text += " Of a file that was cut, each question still adds the passages that answer it."
			}
			if c == textOnly {
				about = nil // Sent again, it would give the same text.
			}
			if c == missing {
				about = slices.DeleteFunc(about, func(at Attachment) bool { return !h.copies.present[at.ID] })
			}
			add(aboutHistory, text, about)
		}
	}
	var passages []string
	for _, s := range lastOf(h.turns).sent {
		if s.Of != nil {
			passages = append(passages, s.describePassages())
		}
	}
	if passages != nil {
		add(aboutExcerpt, "Added for this question: "+strings.Join(passages, "; ")+".", nil)
	}
	if dropped > 0 {
		add(aboutHistory, fmt.Sprintf("The chat is too long for the model, which gets it from message %d on.", h.turns[dropped].Number), nil)
	}
	return notices
}

// takes reports whether the model could get more than the name of an attachment.
func (h *history) takes(a Attachment) bool {
	switch a.Family {
	case sniff.Picture:
		return h.limits.Images || h.limits.Paths || ocr.Installed()
	case sniff.Audio, sniff.Video:
		return slices.Contains(h.limits.MediaTypes, a.Type) || h.limits.Paths
	}
	return true
}

// notResent leaves out repeats, and the attachments that the new message sends.
func (h *history) notResent(all []Attachment) (rest []Attachment) {
	seen := map[string]bool{}
	for _, at := range all {
		// A file that is attached a second time gets an id of its own.
		again := func(b Attachment) bool { return b.ID == at.ID || b.Name == at.Name && b.Size == at.Size }
		if !seen[at.ID] && !slices.ContainsFunc(h.resent, again) {
			seen[at.ID], at.Warnings = true, nil
			rest = append(rest, at)
		}
	}
	return rest
}

func listNames(all []Attachment) string {
	const named = 5
	var names []string
	for _, a := range all[max(0, len(all)-named):] {
		names = append(names, a.Name)
	}
	if len(all) > named {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(all)-named)
	}
	return strings.Join(names, ", ")
}
