package share

import (
	"slices"

	"conch.example/conch.git/pkg/plan"
)

// Turn measures an earlier message with its reply.
type Turn struct {
	Words       Cost // the person's and the reply's
	Attachments []Sent
}

// Sent measures an attachment as it was sent. Its budget was fixed then, so it
// goes again as it is, or gives way.
type Sent struct {
	Text       Cost // its tags and bodies
	Body       bool // that text is worth sending without what travelled beside it
	Pictures   []Picture
	Types      []string // of the pictures
	PDF        Cost     // zero if it was not sent as a PDF
	Media      Cost     // of its audio or video
	MediaTypes []string
	Note       Cost // of a note about it
	// Withheld says that it can't be sent, whatever the model.
	Withheld bool
	// Refused says that the provider refuses its pictures or PDF, whatever the
	// model's capabilities claim.
	Refused bool
}

// History is how earlier turns fit a model.
type History struct {
	Dropped int      // how many of the oldest turns are left out
	Fates   [][]Fate // by turn and attachment, dropped turns included
	Cost    Cost     // of the whole request
}

// FitHistory fits earlier turns into the room that the next message leaves. The
// oldest attachments give way to notes, whole, and then the oldest turns go. The
// next message never gives way, so the cost can still be past the room.
func FitHistory(turns []Turn, next Cost, model plan.Capabilities, room Cost) History {
	h := History{Fates: make([][]Fate, len(turns)), Cost: next}
	for i, t := range turns {
		h.Cost = h.Cost.Add(t.Words)
		for _, a := range t.Attachments {
			fate := a.FateFor(model)
			h.Fates[i] = append(h.Fates[i], fate)
			h.Cost = h.Cost.Add(a.Cost(fate, model))
		}
	}
	for i, t := range turns {
		for j, a := range t.Attachments {
			// A log need not give way because there are too many pictures.
			if saved := a.Cost(h.Fates[i][j], model).sub(a.Note); saved.eases(h.Cost, room) {
				h.Fates[i][j], h.Cost = Crowded, h.Cost.sub(saved)
			}
		}
	}
	for ; h.Dropped < len(turns) && !h.Cost.Fits(room); h.Dropped++ {
		t := turns[h.Dropped]
		h.Cost = h.Cost.sub(t.Words)
		for j, a := range t.Attachments {
			h.Cost = h.Cost.sub(a.Cost(h.Fates[h.Dropped][j], model))
		}
	}
	return h
}

// InChat returns the limits by which to plan a message that follows so many
// tokens of words. One that filled the context would push the whole chat out,
// and give way itself at the very next question.
func InChat(c plan.Capabilities, words int64) plan.Capabilities {
	if c.ContextTokens > 0 {
		room := Room(c).Tokens
		room -= min(words, room/4) + min(replyTokens, room/4)
		c.ContextTokens = int(room + min(replyTokens, room/3))
	}
	return c
}

// eases reports whether dropping something of cost c helps with a limit that is exceeded.
func (c Cost) eases(used, room Cost) bool {
	over := used.sub(room)
	return min(c.Tokens, over.Tokens) > 0 || min(c.Chars, over.Chars) > 0 || min(c.Bytes, over.Bytes) > 0 ||
		min(c.Images, over.Images) > 0 || min(c.Pages, over.Pages) > 0
}

// FateFor returns what the model gets of the attachment where there is room.
func (a Sent) FateFor(model plan.Capabilities) Fate {
	switch {
	case a.Withheld:
		return Withheld
	case len(a.Pictures) == 0 && a.PDF == Cost{} && a.Media == Cost{}:
		return Whole
	case !a.Refused && a.seenBy(model) && (a.PDF == Cost{} || model.PDF) && a.playedBy(model):
		return Whole
	case a.Body:
		return TextOnly
	}
	return Unusable
}

func (a Sent) playedBy(model plan.Capabilities) bool {
	return !slices.ContainsFunc(a.MediaTypes, func(t string) bool { return !slices.Contains(model.MediaTypes, t) })
}

func (a Sent) seenBy(model plan.Capabilities) bool {
	tooLarge := func(p Picture) bool {
		return int64(max(p.Width, p.Height)) > orUnlimited(int64(model.ImageSide)) || p.Bytes > orUnlimited(model.ImageBytes)
	}
	foreign := func(t string) bool { return len(model.ImageTypes) > 0 && !slices.Contains(model.ImageTypes, t) }
	return len(a.Pictures) == 0 || model.Images && !slices.ContainsFunc(a.Pictures, tooLarge) && !slices.ContainsFunc(a.Types, foreign)
}

// Cost returns how much of a request the attachment takes, given its fate.
func (a Sent) Cost(fate Fate, model plan.Capabilities) Cost {
	switch fate {
	case Whole:
		c := a.Text.Add(a.PDF).Add(a.Media)
		for _, p := range a.Pictures {
			c = c.Add(PictureCost(model, p))
		}
		return c
	case TextOnly:
		return a.Text.Add(a.Note)
	}
	return a.Note
}
