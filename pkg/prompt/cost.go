package prompt

import (
	"bytes"

	"conch.example/conch.git/internal/share"
	"conch.example/conch.git/internal/tokens"
)

// wordsCost returns the cost of all in the prompt that is not an attachment.
func (m *message) wordsCost() share.Cost {
	if !m.hasOtherLimits() {
		return share.Cost{}
	}
	return m.cost(share.Frame(m.opt.Words))
}

// hasOtherLimits reports whether anything but the characters of bodies is limited.
func (m *message) hasOtherLimits() bool {
	model := m.opt.Model
	return m.opt.Budget.Tokens > 0 || model.ContextTokens > 0 || model.RequestChars > 0 || model.RequestBytes > 0
}

func (m *message) textCost(parts []*Part) (share.Cost, error) {
	if !m.hasOtherLimits() {
		return share.Cost{}, nil
	}
	var text bytes.Buffer
	for _, p := range parts {
		if err := p.Write(&text); err != nil {
			return share.Cost{}, err
		}
	}
	return m.cost(text.Bytes()), nil
}

// cost returns what a text costs. A model's context is held to an estimate, and a
// budget of tokens to their count; both are scaled to the smaller of the two.
func (m *message) cost(text []byte) share.Cost {
	cost := share.TextCost(text)
	budget := m.opt.Budget
	if budget.Tokens == 0 {
		return cost
	}
	room := float64(share.MessageRoom(*budget, m.opt.Model).Tokens)
	estimated := float64(cost.Tokens) / float64(share.Room(m.opt.Model).Tokens)
	// Texts that are counted apart can join to a token or two more.
	counted := float64(tokens.Count(text)+2) / float64(budget.Tokens)
	cost.Tokens = int64(room*max(estimated, counted) + 0.999)
	return cost
}
