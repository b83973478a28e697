package prompt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"conch.example/conch.git/internal/bytesize"
	"conch.example/conch.git/internal/excerpt"
	"conch.example/conch.git/internal/oneline"
	"conch.example/conch.git/internal/share"
	"conch.example/conch.git/pkg/fence"
)

// pool is a set of files that compete for one share.
type pool struct {
	files   []*entry
	archive *entry // that holds them, if one does
	folder  *excerpt.Folder
	limit   int64

	keepsListing bool   // the archive's own listing is short enough to stay
	mapOfRest    string // shows the files that were not chosen
}

// choosePooled lets each pool choose among its files.
func (m *message) choosePooled() error {
	pools := map[int]*pool{}
	for _, e := range m.entries {
		e.chosen = nil
		if e.decision.Text != share.Pooled {
			continue
		}
		p := cmp.Or(pools[e.decision.Pool], &pool{limit: e.decision.Limit})
		pools[e.decision.Pool] = p
		if e.file.Archive {
			p.archive = e
		} else {
			p.files = append(p.files, e)
		}
	}
	for key, p := range pools {
		// A smaller share for the same files needs no new ranking.
		if before := m.pools[key]; before != nil && slices.Equal(before.files, p.files) {
			p.folder = before.folder
		} else if err := m.rank(p); err != nil {
			return err
		}
		if err := m.choose(p); err != nil {
			return err
		}
	}
	m.pools = pools
	return nil
}

// rank surveys the files that were not surveyed while they were read.
func (m *message) rank(p *pool) error {
	surveys := make([]*excerpt.File, len(p.files))
	var late []*text
	for i, e := range p.files {
		if e.text.survey == nil {
			e.text.survey = m.question.Survey(e.text.source())
			late = append(late, e.text)
		}
		surveys[i] = e.text.survey
	}
	if err := onEveryCore(late, func(_ int, t *text) error { return cmp.Or(t.copyTo(t.survey), t.survey.Close()) }); err != nil {
		return err
	}
	p.folder = m.question.Folder(surveys, m.opt.Keep, m.longest, func(i int, to *excerpt.Text) error {
		t := p.files[i].text
		for _, l := range t.landmarks {
			to.Mark(l)
		}
		return t.copyTo(to)
	})
	return nil
}

// cutMarkup is what a tag gains when its text is cut.
const cutMarkup = int64(len(` truncated="true"`))

// choose finds a selection that keeps within the pool's limit and the limit for
// one text, with its numbers and backslashes.
func (m *message) choose(p *pool) error {
	limit, each := p.limit, cmp.Or(m.longest, p.limit)
	if p.archive != nil && !m.alwaysChooses() {
		listing := m.measure(p.archive).Text.Chars
		p.keepsListing = listing <= min(each, limit/8)
		if p.keepsListing {
			limit -= listing
		}
	}
	budget := excerpt.Budget{Total: limit, Each: each, Tag: func(i int) int64 {
		f := p.files[i].file
		return int64(len(f.Name)+len(f.Type)) + plainMarkup + cutMarkup
	}}
	for budget.Total > 0 && budget.Each > 0 {
		selection, err := m.selectFrom(p, budget)
		if err != nil {
			return err
		}
		mapOfRest := m.mapWithin(selection.Map, each)
		all := m.escapedChars([]byte(mapOfRest))
		var longest int64
		for _, chosen := range selection.Files {
			chars := p.files[chosen.File].text.sentChars(chosen.Excerpt)
			all += chars + budget.Tag(chosen.File)
			longest = max(longest, chars)
		}
		switch {
		case longest > each:
			budget.Each = smallerShare(budget.Each, each, longest)
		case all > limit:
			budget.Total = smallerShare(budget.Total, limit-limit/200, all)
		default:
			for _, chosen := range selection.Files {
				p.files[chosen.File].chosen = &chosen
			}
			p.mapOfRest = mapOfRest
			return nil
		}
	}
	return nil
}

func (m *message) selectFrom(p *pool, budget excerpt.Budget) (*excerpt.Selection, error) {
	if m.opt.OnlyAnswers {
		return p.folder.Answers(budget, func(i int) []excerpt.Span { return m.opt.Sent[p.files[i].file.Name] })
	}
	return p.folder.Choose(budget)
}

// mapWithin returns a map whole, or nothing if it is longer as a body than limit.
func (m *message) mapWithin(lines string, limit int64) string {
	if m.escapedChars([]byte(lines)) > limit {
		return ""
	}
	return lines
}

// leftOut returns the part that tells of the files that did not fit, but for those
// in archives, or nil if all did.
func (m *message) leftOut(parts []*Part) *Part {
	var omitted []*Part
	for i, root := range parts {
		if !m.inputs[i].file.Archive || !root.InBlock() {
			omitted = root.omitted(omitted)
		}
	}
	if len(omitted) == 0 || m.opt.OnlyAnswers {
		return nil
	}
	p := &Part{Tag: fence.Tag{Name: "(left out)"}, Status: Noted, Input: -1}
	p.tell(NoRoom, m.didNotFit(omitted))
	var maps string
	for _, key := range []int{share.NamedPool, share.ListedPool, folderPool} {
		if pool := m.pools[key]; pool != nil && pool.archive == nil {
			maps += pool.mapOfRest
		}
	}
	m.setMap(p, m.mapWithin(maps, cmp.Or(m.longest, m.total)))
	return p
}

func (m *message) setMap(p *Part, lines string) {
	if lines != "" {
		m.setBody(p, []byte(lines))
		p.Lines = int64(strings.Count(lines, "\n"))
		p.note("Here is a map of what you have not seen.")
	}
}

// omitted appends the part, and the files under it, that did not fit.
func (p *Part) omitted(list []*Part) []*Part {
	for q := range p.All() {
		if q.Status == Omitted {
			list = append(list, q)
		}
	}
	return list
}

// didNotFit counts files, and names them if they are few.
func (m *message) didNotFit(omitted []*Part) string {
	const named, nameLength = 5, 100
	sentence := plural(int64(len(omitted)), "file") + " did not fit"
	if m.opt.Keep == excerpt.Outline {
		sentence += ", or had no declarations or headings"
	}
	if len(omitted) > named {
		return sentence + "."
	}
	var files []string
	for _, p := range omitted {
		files = append(files, fmt.Sprintf("%s (%s)", oneline.Short(p.Name, nameLength), bytesize.String(p.Size)))
	}
	return sentence + ": " + strings.Join(files, ", ") + "."
}
