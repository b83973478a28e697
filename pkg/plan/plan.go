// Package plan decides what a model gets of each attachment, and why.
//
// [Make] takes measurements and the model's [Capabilities], and does no I/O, so
// what a person is told beforehand is what the model gets.
package plan

// Item is what is known of one attachment.
type Item struct {
	// Found says that it was found in a folder or an archive, not named. It
	// goes as whole text or not at all, after the named ones.
	Found bool

	// Text says that it gives text. Chars and Bytes measure that text as it would
	// be sent whole, and Markup the tags around it.
	Text         bool
	Chars, Bytes int64
	Markup       int64

	// Picture says that it is a picture. Pictures are its prepared copies, or a
	// document's pages that have no text.
	Picture  bool
	Pictures []Picture

	// Original says that the file itself may travel: nothing in it was masked,
	// held back or found damaged, and it is more than its text.
	Original bool
	Size     int64
	Pages    int // of a PDF
}

// Picture measures a prepared picture.
type Picture struct {
	Width, Height int
	Bytes         int64
}

// Share says how much of an attachment's text is sent.
type Share int

// The shares.
const (
	NoText  Share = iota // it has none, or it travels in another form
	Whole                // all of it
	Cut                  // at most Decision.Limit characters
	Omitted              // it does not fit, and has no tag of its own
)

// Decision is what the model gets of one attachment.
type Decision struct {
	Text     Share
	Limit    int64 // the characters that a cut body may have
	Pictures int   // how many of its pictures travel, from the first on
	PDF      bool  // it travels as a PDF
	Path     bool  // the model gets the path of the original
	TextPath bool  // the model gets the path of the whole text
	// Note says in a plain sentence why it, or some of its pictures, can't be sent.
	Note string
}

// Make decides on each item of one message. Words is the person's own text,
// which is never cut, and takes its room first.
func Make(items []Item, words string, model Capabilities, budget Budget) []Decision {
	decisions := make([]Decision, len(items))
	room, used := model.Room(), TextCost(words)
	take := func(c Cost) bool {
		fits := used.Add(c).Fits(room)
		if fits {
			used = used.Add(c)
		}
		return fits
	}
	// Pictures have no other form, so they take their room before any PDF does.
	for i, it := range items {
		if it.Picture && !it.Found {
			decisions[i] = placePictures(it, model, take)
		}
	}
	for i, it := range items {
		d := &decisions[i]
		switch {
		case it.Found:
			if it.Text {
				d.Text = Whole
			}
		case it.Picture:
		case model.PDF && it.Pages > 0 && it.Original && budget.allowsPDF(it) && take(PDFCost(it.Size, it.Pages, it.Bytes)):
			d.PDF = true
			budget = budget.less(it.Chars)
		default:
			if len(it.Pictures) > 0 {
				*d = placePictures(it, model, take)
			}
			if it.Text {
				d.Text = Whole
			}
			d.Path = model.Paths && it.Original
		}
	}
	boundNotes(items, decisions, budget.Within(model))
	shareText(items, decisions, budget, room.sub(used))
	for i := range decisions {
		d := &decisions[i]
		d.TextPath = model.Paths && d.Text == Cut
	}
	return decisions
}

func placePictures(it Item, model Capabilities, take func(Cost) bool) (d Decision) {
	if !model.Images {
		return Decision{Note: "It is a picture, and this model gets text only."}
	}
	for _, p := range it.Pictures {
		if !take(PictureCost(p)) {
			d.Note = "The message has no room for more pictures."
			break
		}
		d.Pictures++
	}
	return d
}
