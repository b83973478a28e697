package prompt

import (
	"cmp"
	"slices"

	"conch.example/conch.git/internal/excerpt"
	"conch.example/conch.git/internal/share"
)

// reshare improves on a first plan, which knows only the sizes of the texts that it cuts.
func (m *message) reshare() error {
	if !m.shared || cmp.Or(m.opt.Keep, excerpt.Auto) != excerpt.Auto {
		return nil
	}
	if err := m.favourByWords(); err != nil {
		return err
	}
	return m.passOnUnusedRoom()
}

// favourByWords gives more room to the texts that the words point to.
func (m *message) favourByWords() error {
	cut := m.withFate(share.Cut)
	if len(cut) < 2 || m.opt.Words == "" {
		return nil
	}
	usages := make([]excerpt.Usage, len(cut))
	err := onEveryCore(cut, func(i int, e *entry) error {
		scanned, err := e.text.scanned()
		usages[i] = scanned.Usage()
		return err
	})
	if err != nil {
		return err
	}
	for i, interest := range m.question.Interest(usages) {
		cut[i].interest = interest
	}
	m.makePlan()
	return nil
}

// passOnUnusedRoom gives the other attachments what short excerpts leave of their shares.
func (m *message) passOnUnusedRoom() error {
	cut := m.withFate(share.Cut)
	if len(cut) == 0 || len(cut)+len(m.withFate(share.Pooled)) < 2 {
		return nil
	}
	err := onEveryCore(cut, func(_ int, e *entry) error {
		chosen, err := e.text.cut(e.decision.Limit)
		// One that nearly fills its share would take more.
		if err == nil && chosen.chars < e.decision.Limit*4/5 {
			e.enough = chosen.chars
		}
		return err
	})
	if slices.ContainsFunc(cut, func(e *entry) bool { return e.enough > 0 }) {
		m.makePlan()
	}
	return err
}

func (m *message) withFate(fate share.Fate) (entries []*entry) {
	for _, e := range m.entries {
		if e.decision.Text == fate {
			entries = append(entries, e)
		}
	}
	return entries
}
