package reading

import (
	"sync"

	"conch.example/conch.git/pkg/redact"
)

// maskRules says how a text is masked. The fields but for off are as in [redact.Filter].
type maskRules struct {
	off                  bool
	credential, document bool
	name                 string
	ignored              func(path string) bool
}

func rulesOf(in *Input) maskRules {
	return maskRules{off: in.NoRedact, credential: in.Credential, name: in.Name, ignored: in.Ignored}
}

// masker masks a file's text on its way to a receiver.
type masker struct {
	filter *redact.Filter // nil if nothing is to be masked
	to     Receiver
	masked bool // it has changed something
}

// A filter is larger than many of a folder's files.
var filters = sync.Pool{New: func() any { return new(redact.Filter) }}

func newMasker(rules maskRules, to Receiver) *masker {
	return &masker{to: to, filter: newFilter(rules)}
}

func newFilter(rules maskRules) *redact.Filter {
	if rules.off {
		return nil
	}
	filter := filters.Get().(*redact.Filter)
	*filter = redact.Filter{Name: rules.name, Credential: rules.credential, Document: rules.document, Ignored: rules.ignored}
	filter.Skip(nil) // A pipe may give only the end of a text.
	return filter
}

// free lets the next masker use this one's memory.
func (m *masker) free() {
	if m.filter != nil {
		filters.Put(m.filter)
	}
}

func (m *masker) write(p []byte, last bool) error {
	var marks []redact.Mark
	if m.filter != nil {
		p, marks = m.filter.Next(p, last)
	}
	m.masked = m.masked || len(marks) > 0
	if err := m.to.Text(p, marks); err != nil || !last {
		return err
	}
	return m.to.End()
}
