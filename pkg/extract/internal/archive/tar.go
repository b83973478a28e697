package archive

import (
	"archive/tar"
	"errors"
	"io"
	"path"
	"strings"

	"conch.example/conch.git/pkg/extract/internal/doc"
)

// ReadTar reads a tar, and seeks past the members that are not opened.
func ReadTar(b *doc.Builder, f doc.File) error { return tarMembers(b, f.Stream(), f.Size) }

func tarMembers(b *doc.Builder, r io.Reader, size int64) error {
	archive := tar.NewReader(r)
	unpacked, names := doc.ArchiveLimit(size), maxDirectory
	for members := 1; b.OK(); members++ {
		h, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return err
		}
		// The stated size counts a sparse file's holes, which take no room in the stream.
		unpacked, names = unpacked-max(h.Size, 0), names-len(h.Name)
		switch {
		case unpacked < 0:
			return unpacksTooFar(size)
		case members > maxMembers:
			return tooManyMembers()
		case names < 0:
			return listTooLarge()
		}
		if strings.HasPrefix(path.Base(h.Name), "._") { // The Finder's records of the next file.
			continue
		}
		name := b.Decode([]byte(h.Name), "")
		inner := doc.Inner{Name: strings.TrimPrefix(string(name), "./")}
		switch h.Typeflag {
		case tar.TypeReg, tar.TypeCont, tar.TypeGNUSparse:
			inner.Size, inner.Open = h.Size, func() (io.Reader, error) { return archive, nil }
		case tar.TypeLink, tar.TypeSymlink, tar.TypeChar, tar.TypeBlock, tar.TypeFifo:
		default: // folders, and records about the archive itself
			continue
		}
		b.File(inner)
	}
	return b.Err()
}
