// Package share shares a budget among measured things: [Make] for the attachments
// of a message, and [FitHistory] for the turns before it.
//
// Both give each thing a [Fate], and neither does any I/O, so what a person is
// told beforehand is what the model gets.
package share

import (
	"fmt"
	"slices"

	"conch.example/conch.git/pkg/plan"
)

// Fate is what a model gets of an attachment's text.
type Fate int

// The fates. For the last three the model gets at most a note.
const (
	Whole    Fate = iota // all of it
	TextOnly             // all of it, but not the pictures that once went with it
	Cut                  // at most Decision.Limit characters
	Pooled               // its pool's files compete for Decision.Limit characters, tags included
	Unusable             // it has no text that this model needs or takes
	Withheld             // see Sent.Withheld
	Crowded              // it gave way to other things
)

// Origin says who chose an attachment. Room is given in this order.
type Origin int

// The origins.
const (
	Named  Origin = iota // the person
	Listed               // a program
	Found                // nobody: it lay in a folder or an archive
)

// Item is what is known of one attachment.
type Item struct {
	Origin Origin
	// Pool is the same for files that were found together, and more than zero.
	Pool int
	// Listing says that its text lists its pool's files, and shares their room.
	Listing bool

	// HasText says that it gives text. Text measures that as it would be sent
	// whole, and Markup is the length of the tags around it.
	HasText bool
	Text    Cost
	Markup  int64
	// Interest says how strongly the person's words point to it and not to the other
	// texts. From about 1 it gets most of the room that those can spare.
	Interest float64
	// Enough is the length of an excerpt that would use no more room, as that of a
	// log which mostly repeats itself. It is 0 where that is not known.
	Enough int64
	// Once says that its text can't be read again, and so can't join a pool.
	Once bool

	// Picture says that it is a picture. Pictures are its prepared copies, or a
	// document's pages that have no text.
	Picture  bool
	Pictures []Picture

	// Original says that the file itself may travel: nothing in it was masked,
	// held back or left unread, and it is more than its text.
	Original bool
	Type     string
	Size     int64
	Pages    int // of a PDF
}

// Picture measures a prepared picture.
type Picture struct {
	Width, Height int
	Bytes         int64
}

// Decision is what the model gets of one attachment.
type Decision struct {
	Text     Fate
	Limit    int64
	Pool     int  // for Pooled: the item's own, or else NamedPool or ListedPool
	Pictures int  // how many of its pictures travel, from the first on
	Native   bool // the file travels as it is, as a PDF, audio or video
	Path     bool // the model gets the path of the original
	// Note says in a plain sentence why its pictures, or the file as it is, can't go.
	Note string
}

// Plan holds the decisions for one message.
type Plan struct {
	Decisions []Decision

	items      []Item
	model      plan.Capabilities
	each       int64
	total      int64 // the characters that are shared out
	taken      int64 // and those of them that found a use
	room       Cost  // what is left for the attachments' text
	figureRoom int64 // in tokens
}

// Make decides on each item of one message. Words is what the person's own text
// costs, which is never cut, and takes its room first.
func Make(items []Item, words Cost, model plan.Capabilities, budget plan.Budget) *Plan {
	p := &Plan{Decisions: make([]Decision, len(items)), items: items, model: model, each: orUnlimited(budget.Each)}
	p.room, p.total = MessageRoom(budget, model).sub(words), Total(budget, model)
	// Pictures have no other form, so they take their room before any PDF does.
	for i, it := range items {
		if it.Picture && it.Origin != Found {
			p.placePictures(it, &p.Decisions[i])
		}
	}
	for i, it := range items {
		d := &p.Decisions[i]
		if it.Origin != Found && !it.Picture {
			p.placeFile(it, d, budget)
		}
		d.Text = Unusable
		if it.HasText && !d.Native {
			d.Text = Whole
		}
	}
	p.figureRoom = p.room.Tokens / 4
	p.boundNotes()
	p.share()
	return p
}

func (p *Plan) take(c Cost) bool {
	fits := c.Fits(p.room)
	if fits {
		p.room = p.room.sub(c)
	}
	return fits
}

func (p *Plan) placePictures(it Item, d *Decision) {
	if !p.model.Images {
		d.Note = "It is a picture, and this model gets text only."
		return
	}
	for d.Pictures < len(it.Pictures) && p.take(PictureCost(p.model, it.Pictures[d.Pictures])) {
		d.Pictures++
	}
	if d.Pictures < max(1, len(it.Pictures)) {
		d.Note = "The message has no room for more pictures."
	}
}

// placeFile decides whether a file travels as it is, and else what goes beside its text.
func (p *Plan) placeFile(it Item, d *Decision, budget plan.Budget) {
	isPDF := p.model.PDF && it.Pages > 0
	if it.Original && (isPDF || slices.Contains(p.model.MediaTypes, it.Type)) {
		cost := FileCost(it.Size, it.Pages, it.Text.Bytes)
		switch {
		case it.Text.Chars > min(p.each, orUnlimited(budget.Total), p.total):
			d.Note = "its text is over the budget"
		case cost.Pages > p.room.Pages:
			d.Note = fmt.Sprintf("this model takes %d pages in all", p.model.PDFPages)
		case cost.Bytes > p.room.Bytes:
			d.Note = fmt.Sprintf("a request to this model holds %d MB, encoded", p.model.RequestBytes>>20)
		case !p.take(cost):
			d.Note = "it would not fit in this model's context"
		default:
			d.Native = true
			p.total = max(1, p.total-it.Text.Chars)
			return
		}
		d.Note = "It can't go as it is, since " + d.Note + "."
	}
	if len(it.Pictures) > 0 {
		var scanned Decision // Pages that don't go are named one by one, so its note is not needed.
		p.placePictures(it, &scanned)
		d.Pictures = scanned.Pictures
	}
	d.Path = p.model.Paths && it.Original
}

// AddFigure reports whether there is room for a picture from inside a document,
// and takes it. Together they get at most a quarter of the context.
func (p *Plan) AddFigure(tiles []Picture) bool {
	var cost Cost
	for _, tile := range tiles {
		cost = cost.Add(PictureCost(p.model, tile))
	}
	if cost.Tokens > p.figureRoom || !p.take(cost) {
		return false
	}
	p.figureRoom -= cost.Tokens
	return true
}

// Fits reports whether the model has room for the attachments' text as it came out.
func (p *Plan) Fits(text Cost) bool { return text.Fits(p.room) }

// Tighten shares out fewer characters, after the text came out too costly. Texts
// differ so much in characters to a token that only the result tells. It reports
// false if there is nothing left to take away.
func (p *Plan) Tighten(text Cost) bool {
	if p.taken == 0 {
		return false
	}
	ratio := func(room, used int64) float64 { return float64(room) / float64(max(used, 1)) }
	scale := min(ratio(p.room.Tokens, text.Tokens), ratio(p.room.Chars, text.Chars), ratio(p.room.Bytes, text.Bytes))
	p.total = max(0, int64(float64(min(p.taken, text.Chars))*scale*0.985))
	p.boundNotes()
	p.share()
	return true
}
