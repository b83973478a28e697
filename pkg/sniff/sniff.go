// Package sniff says what some bytes are.
//
// The bytes decide the [Kind]. A name, or a type that a browser claims, only
// breaks ties: which text format, which zip-based format. Most callers need
// [Reader]; [Head] makes the best guess from a file's first bytes.
package sniff

import (
	"bytes"
	"image"
	_ "image/gif"  // for image.DecodeConfig
	_ "image/jpeg" // for image.DecodeConfig
	_ "image/png"  // for image.DecodeConfig
	"io"
	"sync"
	"unicode/utf8"

	_ "golang.org/x/image/webp" // for image.DecodeConfig

	"conch.example/conch.git/internal/charset"
	"conch.example/conch.git/internal/exif"
	"conch.example/conch.git/internal/scan"
)

// Kind is the broad class that the bytes belong to.
type Kind string

// The kinds.
const (
	Image Kind = "image" // PNG, JPEG, GIF or WebP
	Text  Kind = "text"  // valid UTF-8 with no NUL, and no format with a firm signature
	File  Kind = "file"  // anything else, text in other encodings too
)

// Info describes some bytes.
type Info struct {
	Kind   Kind   `json:"kind"`
	Family Family `json:"family"`
	Type   string `json:"mimeType"`
	Size   int64  `json:"size"`
	// Lines is set for text. A last line without a line end counts.
	Lines int64 `json:"lines,omitempty"`
	// Width and Height are set for an image whose header gives them, as it stands upright.
	Width  int `json:"width,omitempty"`
	Height int `json:"height,omitempty"`
}

// imageHead bounds the search for a picture's size, which in a JPEG comes after
// all of the metadata.
const imageHead = 4 << 20

// A sniffer describes all that it is given, in bounded memory.
type sniffer struct {
	name, claim string
	head        []byte
	guess       Info // by Head, once the head is full
	size, lines int64
	returns     int64 // carriage returns ahead of the first line feed
	last        byte
	partial     []byte // the start of a character that the next write ends
	notText     bool
}

func (s *sniffer) write(p []byte) {
	if len(p) == 0 {
		return
	}
	rest := p
	if s.guess.Kind == "" {
		n := min(len(p), headSize-len(s.head))
		s.head, rest = append(s.head, p[:n]...), p[n:]
		if len(s.head) == headSize {
			s.guess, _ = Head(s.head, s.name, s.claim)
			s.notText = s.notText || s.guess.Kind != Text
		}
	}
	if s.guess.Kind == Image {
		s.head = append(s.head, rest[:min(len(rest), imageHead-len(s.head))]...)
	}
	s.size += int64(len(p))
	s.last = p[len(p)-1]
	if !s.notText {
		s.lines += int64(bytes.Count(p, []byte{'\n'}))
		if s.lines == 0 {
			s.returns += int64(bytes.Count(p, []byte{'\r'}))
		}
		s.notText = !s.continuesText(p)
	}
}

func (s *sniffer) continuesText(p []byte) bool {
	for len(s.partial) > 0 && len(p) > 0 {
		s.partial, p = append(s.partial, p[0]), p[1:]
		if utf8.FullRune(s.partial) {
			if !utf8.Valid(s.partial) {
				return false
			}
			s.partial = s.partial[:0]
		}
	}
	whole := scan.WholeCharacters(p)
	s.partial = append(s.partial, p[len(whole):]...)
	return charset.IsText(whole)
}

// info describes what was written so far.
func (s *sniffer) info() Info {
	info := s.guess
	if info.Kind == "" {
		info, _ = Head(s.head, s.name, s.claim)
	}
	info.Size = s.size
	switch {
	case info.Kind == Image:
		if c, _, err := image.DecodeConfig(bytes.NewReader(s.head)); err == nil {
			info.Width, info.Height = c.Width, c.Height
		}
		if exif.OnItsSide(s.head) {
			info.Width, info.Height = info.Height, info.Width
		}
	case info.Kind == Text && (s.notText || len(s.partial) > 0):
		info.Kind = File
	case info.Kind == Text:
		end := byte('\n')
		info.Lines = s.lines
		if s.lines == 0 {
			info.Lines, end = s.returns, '\r'
		}
		if s.size > 0 && s.last != end {
			info.Lines++
		}
	}
	return info
}

var buffers = sync.Pool{New: func() any { return new([128 << 10]byte) }}

// Reader describes the rest of r, given the file's name and claimed type, either of
// which may be empty. If r can seek, it skips what can't change the answer.
// Otherwise it reads all of r, so an [io.TeeReader] can copy the bytes elsewhere.
func Reader(r io.Reader, name, claim string) (Info, error) {
	buf := buffers.Get().(*[128 << 10]byte)
	defer buffers.Put(buf)
	s := &sniffer{name: name, claim: claim}
	seeker, _ := r.(io.Seeker)
	for {
		n, err := r.Read(buf[:])
		s.write(buf[:n])
		if err == io.EOF {
			return s.info(), nil
		}
		if err != nil {
			return Info{}, err
		}
		if seeker != nil && s.isDecided() {
			if at, err := seeker.Seek(0, io.SeekCurrent); err == nil {
				end, err := seeker.Seek(0, io.SeekEnd)
				s.size += max(0, end-at)
				return s.info(), err
			}
			seeker = nil
		}
	}
}

// isDecided reports whether more bytes can change nothing but the size.
func (s *sniffer) isDecided() bool {
	return s.guess.Kind != "" && s.notText && (s.guess.Kind != Image || len(s.head) == imageHead)
}
