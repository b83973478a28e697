package reading

import (
	"cmp"
	"fmt"
	"io"

	"conch.example/conch.git/internal/bytesize"
	"conch.example/conch.git/internal/ignore"
	"conch.example/conch.git/pkg/extract"
	"conch.example/conch.git/pkg/names"
	"conch.example/conch.git/pkg/walk"
)

// maxIgnoreBytes bounds all the ignore files of an archive.
const maxIgnoreBytes = 8 << 20

// listed is a member of an archive. One that has no path is not mentioned.
type listed struct {
	path    string
	size    int64
	verdict walk.Entry
}

// archive gives a listing as the text, and then reads the members. It goes through
// the archive twice, since an ignore file may come after what it ignores.
func (d *document) archive(file extract.Document) (*File, error) {
	f := d.file
	d.at.inArchive = true
	members, listErr := d.list(file)
	if listErr != nil && len(members) == 0 {
		return f, f.finish(listErr)
	}
	if len(members) == 1 && members[0].size < 0 {
		return d.unpack(file)
	}
	place, err := d.pickMembers(members)
	if err == nil {
		err = d.writeListing(members)
	}
	if err != nil {
		return nil, err
	}
	n := 0
	err = extract.Read(d.ctx, file, extract.Options{Encoding: d.opt.Encoding}, func(p extract.Part) error {
		if p.Kind != extract.File || n == len(members) {
			return nil
		}
		n++
		if d.opt.Progress != nil {
			d.opt.Progress(f.Name, int64(n), int64(len(members)))
		}
		return d.addMember(members[n-1], n, place, p)
	})
	return f, d.finish(cmp.Or(err, listErr))
}

// unpack reads a lone compressed file, which is the file that the person named.
func (d *document) unpack(file extract.Document) (*File, error) {
	var inner *File
	err := extract.Read(d.ctx, file, extract.Options{Encoding: d.opt.Encoding}, func(p extract.Part) (err error) {
		if p.Kind != extract.File {
			return nil
		}
		in, at := d.member(names.Path(memberPath(p)), p), d.inside(0, 0)
		in.Place, in.Credential, at.alone = d.in.Place, d.in.Credential, d.at.depth == 0
		inner, err = d.inner.input(in, at)
		return err
	})
	if inner == nil {
		return d.file, d.file.finish(err)
	}
	return inner, inner.finish(err)
}

// addMember reads the nth member. A picture becomes one of the archive's figures.
func (d *document) addMember(m listed, nth int, place string, p extract.Part) error {
	if m.path == "" {
		return nil
	}
	in := d.member(cmp.Or(m.verdict.Path, m.path), p)
	in.Found, in.LeftOut, in.Detail, in.Place = true, m.verdict.Reason, m.verdict.Detail, place
	// A cache knows it by its position among all members, whichever are read.
	if err := d.add(in, nth, d.inside(nth, m.size)); err != nil {
		return err
	}
	member := d.file.Files[len(d.file.Files)-1]
	if member.Text == nil && len(member.Figures) == 1 && member.Figures[0].Name != "" {
		figure := member.Figures[0]
		figure.Name, figure.nth, member.Figures = m.path, nth, nil
		member.Picture = !figure.facts.Icon
		figure.Member = len(d.file.Files) - 1
		d.addFigure(figure)
	}
	return nil
}

func (d *document) writeListing(members []listed) error {
	for _, m := range members {
		if m.path == "" {
			continue
		}
		line := fmt.Sprintf("%s (%s)\n", m.path, bytesize.String(m.size))
		if m.verdict.Reason != "" {
			line = fmt.Sprintf("%s (left out: %s)\n", m.verdict.Path, m.verdict.Reason)
		}
		if err := d.write(extract.Part{Text: []byte(line)}); err != nil {
			return err
		}
	}
	return d.endText()
}

// pickMembers keeps the files and folders that the input's place names, as in
// "src,README.md". It returns any place inside them, as in "main.go#100-200".
func (d *document) pickMembers(members []listed) (inner string, err error) {
	if d.in.Place == "" {
		return "", nil
	}
	d.file.Picked = d.in.Place
	matched := false
	for i, m := range members {
		if place, picked := PicksMember(d.in.Place, m.path); picked {
			inner, matched = place, true
		} else {
			members[i].path = ""
		}
	}
	if !matched {
		return "", &PlaceError{d.file.Name, d.in.Place, "it holds no file or folder of that name"}
	}
	return inner, nil
}

// list judges each member. A folder that is left out, such as .git, is named
// once: its members after the first have no path.
func (d *document) list(file extract.Document) ([]listed, error) {
	var members []listed
	ignores, room, stored := map[string][]byte{}, int64(maxIgnoreBytes), map[string]bool{}
	err := extract.Read(d.ctx, file, extract.Options{Encoding: d.opt.Encoding}, func(p extract.Part) error {
		if p.Kind == extract.Note {
			d.note(p)
		}
		if p.Kind != extract.File {
			return nil
		}
		m := listed{path: memberPath(p), size: p.Size}
		stored[m.path] = true
		if p.Open == nil {
			m.verdict.Reason = walk.Special
		} else if clean := names.Path(m.path); ignore.IsFile(clean) {
			if f, err := p.Open(); err == nil {
				ignores[clean], _ = io.ReadAll(io.LimitReader(f, room))
				room -= int64(len(ignores[clean]))
			}
		}
		members = append(members, m)
		return nil
	})
	judge := walk.Members(d.opt.Members, func(path string) []byte { return ignores[path] })
	unique := UniqueNames{Taken: func(name string) bool { return stored[name] }}
	named := map[string]bool{}
	for i := range members {
		m := &members[i]
		e := judge(names.Path(m.path))
		m.path = unique.Name(m.path)
		switch {
		case e.Reason != "":
			m.verdict = e
			if named[e.Path] {
				m.path = ""
			}
			named[e.Path] = true
		case m.verdict.Reason != "":
			m.verdict.Path = m.path
		}
	}
	return members, err
}
