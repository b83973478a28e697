package prompt

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"conch.example/conch.git/pkg/redact"
)

// Warning is something that the person is told before a message is sent.
type Warning struct {
	Kind WarningKind `json:"kind"`
	Text string      `json:"text"` // a plain sentence, in which "it" is the attachment
}

// MarshalJSON adds "loss", so that no reader needs its own list of the kinds.
func (w Warning) MarshalJSON() ([]byte, error) {
	type fields Warning
	return json.Marshal(struct {
		fields
		Loss bool `json:"loss,omitempty"`
	}{fields(w), w.Kind.Loss()})
}

// WarningKind sorts warnings by what the person can do about them.
type WarningKind string

// The kinds of warning.
const (
	TooLong  WarningKind = "cut"       // the model gets part of the text
	NoRoom   WarningKind = "omitted"   // files did not fit
	Unread   WarningKind = "unread"    // it, or part of it, can't be read
	Unseen   WarningKind = "unseen"    // the model does not get a picture
	Skipped  WarningKind = "skipped"   // nor pictures or other things without text inside it
	HeldBack WarningKind = "held-back" // what the person can't see, or has ruled out, stays out
	AsText   WarningKind = "as-text"   // its text goes, though the model takes such files as they are
	Masked   WarningKind = "redacted"  // keys were masked
	Stripped WarningKind = "hidden"    // hidden text was dropped
	Guessed  WarningKind = "encoding"  // the encoding was guessed
	Repaired WarningKind = "broken"    // bytes were replaced
	Metadata WarningKind = "metadata"  // a recording goes with what its camera may have added
)

// Loss reports whether the model gets less than the person asked for.
func (k WarningKind) Loss() bool { return k == TooLong || k == NoRoom || k == Unread || k == Unseen }

// lessens reports whether the model gets less than the file holds.
func (k WarningKind) lessens() bool { return k.Loss() || k == Skipped || k == HeldBack }

// note tells the model.
func (p *Part) note(sentence string) { p.Note = strings.TrimSpace(p.Note + " " + sentence) }

// warn tells the person.
func (p *Part) warn(kind WarningKind, sentence string) {
	p.Warnings = append(p.Warnings, Warning{kind, sentence})
}

// tell tells both, in the same words. A reader's sentence can quote its document.
func (p *Part) tell(kind WarningKind, sentence string) {
	sentence, _ = redact.String(sentence)
	p.note(sentence)
	p.warn(kind, sentence)
}

// tally counts the changes in a text.
type tally struct {
	hidden, hunks int
	keys          map[string]int // by [redact.Mark.Key]
}

func (t *tally) add(marks []redact.Mark) {
	for _, m := range marks {
		switch {
		case m.Dropped:
			t.hunks++
		case m.Key == "":
			t.hidden += m.Count
		case t.keys == nil:
			t.keys = map[string]int{m.Key: 1}
		default:
			t.keys[m.Key]++
		}
	}
}

// count records the changes in the text that is sent.
func (p *Part) count(t tally) {
	p.Hidden = t.hidden
	if t.hidden > 0 {
		p.warn(Stripped, fmt.Sprintf("Dropped from it: %s.", plural(int64(t.hidden), "hidden character or colour code")))
	}
	if t.hunks > 0 {
		p.warn(HeldBack, fmt.Sprintf("Left out of it: %s of files that .conchignore names.", plural(int64(t.hunks), "hunk")))
	}
	var keys []string
	for _, name := range slices.Sorted(maps.Keys(t.keys)) {
		p.Redacted += t.keys[name]
		keys = append(keys, plural(int64(t.keys[name]), name))
	}
	if keys != nil {
		p.warn(Masked, "Masked in it: "+strings.Join(keys, ", ")+".")
	}
}

// plural counts a noun, or each side of an "or".
func plural(n int64, noun string) string {
	if n != 1 {
		noun = strings.Replace(noun, " or ", "s or ", 1) + "s"
	}
	return humanize.Comma(n) + " " + noun
}
