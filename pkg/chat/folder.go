package chat

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"conch.example/conch.git/internal/scratch"
	"conch.example/conch.git/pkg/prompt"
	"conch.example/conch.git/pkg/store"
)

// agentFolder is the folder that an agent may read. Each engine has its own, so
// that after a handoff the new one can't open what the old one got.
type agentFolder struct {
	dir       string
	created   bool
	temporary *scratch.Place // holds dir for a chat that is not saved
}

// placed is a file in an agent's folder.
type placed struct {
	Path  string `json:"path"`
	write func(io.Writer) error
}

// newAgentFolder names the folder of a chat: one under the store's, or with no store
// a temporary one. With create it also makes it, for the holder of the chat's turn.
func newAgentFolder(st *store.Store, chat, engine string, create bool) (d *agentFolder, err error) {
	d = &agentFolder{dir: scratch.Path(os.TempDir(), chat), created: create}
	switch {
	case st != nil:
		d.dir, err = st.Internal().AgentDir(chat, create)
		d.dir = filepath.Join(d.dir, engine)
	case create:
		d.temporary, err = scratch.Take(d.dir)
	}
	if err != nil || !create {
		return d, err
	}
	if err := os.MkdirAll(d.dir, 0o700); err != nil {
		return d, fmt.Errorf("can't make the agent's folder: %w", err)
	}
	return d, nil
}

// place says where the nth file of a turn is to lie. The numbers in front keep
// names apart, and keep an agent from taking a CLAUDE.md or an AGENTS.md for
// instructions.
func (d *agentFolder) place(f prompt.File, turn, nth int) placed {
	const longest = 48 // characters, which take up to 4 bytes each
	name := []rune(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '.' || r == '-' {
			return r
		}
		return '_'
	}, f.Name))
	file := fmt.Sprintf("%d-%d-%s", turn, nth, string(name[max(0, len(name)-longest):]))
	if !f.Original {
		file += ".txt"
	}
	return placed{filepath.Join(d.dir, file), f.Write}
}

// keepOnly takes away the files of other turns than these: one that was refused,
// or whose process died before it could clear up.
func (d *agentFolder) keepOnly(turns []*Turn) {
	given := map[string]bool{}
	for _, t := range turns {
		for _, s := range t.sent {
			for _, f := range s.Files {
				given[filepath.Base(f.Path)] = true
			}
		}
	}
	entries, _ := os.ReadDir(d.dir)
	for _, e := range entries {
		if !given[e.Name()] {
			_ = os.Remove(filepath.Join(d.dir, e.Name())) // What stays goes with the chat.
		}
	}
}

// discard takes away the files of a message that is not kept.
func (d *agentFolder) discard(t *Turn) {
	if d == nil {
		return
	}
	for _, s := range t.sent {
		for _, f := range s.Files {
			if s.fresh {
				_ = os.Remove(f.Path) // What stays goes with the chat.
			}
		}
	}
	if d.temporary != nil {
		d.temporary.Release()
	}
}

// canOpen reports whether the agent still finds the files that it was given.
func (d *agentFolder) canOpen(s *sent) bool {
	if s.fresh {
		return true
	}
	for _, f := range s.Files {
		if _, err := os.Stat(f.Path); d == nil || err != nil || filepath.Dir(f.Path) != d.dir {
			return false
		}
	}
	return true
}

func writeFiles(files []placed) error {
	for _, p := range files {
		f, err := os.OpenFile(p.Path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
		if err == nil {
			err = cmp.Or(p.write(f), f.Close())
		}
		if err != nil {
			return fmt.Errorf("can't write a copy for the agent: %w", err)
		}
	}
	return nil
}
