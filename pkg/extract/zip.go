package extract

import (
	"errors"
	"io"

	"github.com/klauspost/compress/zip"
)

// maxDirectory bounds a zip's table of contents, which is loaded whole
// before its entries can be counted.
const maxDirectory = 24 << 20

// openZip reads a zip's table of contents.
func openZip(doc Document) (*zip.Reader, error) {
	data := &rationed{ReaderAt: doc.Data, left: maxDirectory}
	z, err := zip.NewReader(data, doc.Size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, err
	}
	if len(z.File) > maxMembers {
		return nil, tooManyMembers()
	}
	data.lifted = true
	return z, nil
}

type rationed struct {
	io.ReaderAt
	left   int
	lifted bool
}

func (r *rationed) ReadAt(p []byte, at int64) (int, error) {
	if !r.lifted {
		if r.left -= len(p); r.left < 0 {
			return 0, pastLimit("Its list of files is larger than %d MB", maxDirectory>>20)
		}
	}
	return r.ReaderAt.ReadAt(p, at)
}

// A zipMember closes itself at its end, so that the next one gets its 40 KB of
// buffers. That is most of the time that a small member takes.
type zipMember struct{ io.ReadCloser }

func (m zipMember) Read(p []byte) (int, error) {
	n, err := m.ReadCloser.Read(p)
	if err != nil {
		_ = m.Close()
	}
	return n, err
}
