package engines

import (
	"fmt"
	"slices"
	"strings"
)

// Prompt joins the block and the person's words, which come last.
func (m Message) Prompt() string {
	if m.Block == "" || m.Text == "" {
		return m.Block + m.Text
	}
	return strings.TrimSuffix(m.Block, "\n") + "\n\n" + m.Text
}

// Empty reports whether a message holds nothing but white space, as a reply
// that was stopped at once may. Providers refuse such a message.
func (m Message) Empty() bool {
	return len(m.Pictures)+len(m.PDFs) == 0 && strings.TrimSpace(m.Block) == "" && strings.TrimSpace(m.Text) == ""
}

// Check refuses a request that holds what its model can't take. Some providers
// drop such a file without a word, so every engine checks before it sends.
func (r Request) Check(engine string) error {
	refuse := func(format string, args ...any) error {
		return &Error{Engine: engine, Code: Rejected, Message: fmt.Sprintf(format, args...), Advice: "fit the request to the model's capabilities"}
	}
	if n := len(r.Messages); n == 0 || r.Messages[n-1].Role != User || r.Messages[n-1].Empty() {
		return refuse("the request doesn't end with a message from the person")
	}
	can := r.Model.Capabilities
	for _, m := range r.Messages {
		for _, f := range m.Pictures {
			if !can.Images || len(can.ImageTypes) > 0 && !slices.Contains(can.ImageTypes, f.Type) {
				return refuse("%s can't see %s (%s)", r.Model.ID, f.Name, f.Type)
			}
		}
		if len(m.PDFs) > 0 && !can.PDF {
			return refuse("%s can't take %s as a PDF", r.Model.ID, m.PDFs[0].Name)
		}
	}
	return nil
}

// Pick returns the model with this id from an engine's list, or the default
// one for "". Its error names some of the models.
func Pick(engine string, models []Model, id string) (Model, error) {
	const named = 8
	var ids []string
	for _, m := range models {
		if m.ID == id || id == "" && m.Default {
			return m, nil
		}
		ids = append(ids, m.ID)
	}
	err := &Error{Engine: engine, Code: NoModel, Message: fmt.Sprintf("there is no model %q", id)}
	if id == "" {
		err.Message = "no model is chosen"
	}
	err.Advice = fmt.Sprintf("pass --model with one that 'conch engines %s' lists", engine)
	if len(ids) > 0 && len(ids) <= named {
		err.Advice = "pass --model with one of " + strings.Join(ids, ", ")
	}
	return Model{}, err
}
