// Package archive gives the files in a zip, a tar or a compressed file.
package archive

import (
	"compress/bzip2"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/zip"
	"golang.org/x/text/encoding"
	"golang.org/x/text/unicode/norm"

	"conch.example/conch.git/internal/charset"
	"conch.example/conch.git/pkg/extract/internal/doc"
)

const (
	maxMembers = 100_000
	// maxDirectory bounds the list of files. A zip's is loaded whole before its
	// entries can be counted.
	maxDirectory = 24 << 20
)

func tooManyMembers() error { return doc.PastLimit("It holds more than 100,000 files") }

func listTooLarge() error {
	return doc.PastLimit("Its list of files is larger than %d MB", maxDirectory>>20)
}

func unpacksTooFar(size int64) error {
	return doc.PastLimit("It unpacks to more than %d GB", doc.ArchiveLimit(size)>>30)
}

// ReadZip reads a zip.
func ReadZip(b *doc.Builder, f doc.File) error {
	z, err := OpenZip(f)
	if err != nil {
		return err
	}
	// The zip reader holds each member to its stated sizes, so these can be trusted.
	packed, unpacked := uint64(f.Size), uint64(doc.ArchiveLimit(f.Size))
	for _, m := range z.File {
		if m.UncompressedSize64 > unpacked {
			return unpacksTooFar(f.Size)
		}
		if m.CompressedSize64 > packed {
			return &doc.Error{Reason: "It is damaged: its files overlap."}
		}
		packed, unpacked = packed-m.CompressedSize64, unpacked-m.UncompressedSize64
	}
	names := zipNames(b, z.File)
	for i := 0; i < len(names) && b.OK(); i++ {
		m, name := z.File[i], names[i]
		// The Finder keeps its own records of each file under __MACOSX.
		if m.Mode().IsDir() || strings.HasSuffix(name, "/") || strings.HasPrefix(name, "__MACOSX/") {
			continue
		}
		inner := doc.Inner{Name: name, Size: int64(m.UncompressedSize64)}
		// "zip -" marks what it read from a pipe as a pipe.
		if m.Mode()&(fs.ModeSymlink|fs.ModeDevice|fs.ModeSocket) == 0 {
			inner.Open = func() (io.Reader, error) {
				if err := b.Share(int(m.UncompressedSize64)); err != nil {
					return nil, err
				}
				return OpenMember(m)
			}
		}
		b.File(inner)
	}
	return nil
}

// OpenZip reads a zip's list of files.
func OpenZip(f doc.File) (*zip.Reader, error) {
	data := &rationed{ReaderAt: f.Data, left: maxDirectory}
	z, err := zip.NewReader(data, f.Size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, err
	}
	if len(z.File) > maxMembers {
		return nil, tooManyMembers()
	}
	data.lifted = true
	const methodBzip2 = 12
	z.RegisterDecompressor(methodBzip2, func(r io.Reader) io.ReadCloser { return io.NopCloser(bzip2.NewReader(r)) })
	return z, nil
}

// rationed fails after some bytes, until its limit is lifted.
type rationed struct {
	io.ReaderAt
	left   int
	lifted bool
}

func (r *rationed) ReadAt(p []byte, at int64) (int, error) {
	if !r.lifted {
		r.left -= len(p)
		if r.left < 0 {
			return 0, listTooLarge()
		}
	}
	return r.ReaderAt.ReadAt(p, at)
}

// OpenMember gives the bytes of a zip's member.
func OpenMember(f *zip.File) (io.Reader, error) {
	const flagEncrypted = 1
	if f.Flags&flagEncrypted != 0 {
		return nil, doc.Locked()
	}
	r, err := f.Open()
	if errors.Is(err, zip.ErrAlgorithm) {
		return nil, &doc.Error{Reason: "It is packed by a method that can't be read.", Err: err}
	}
	return selfClosing{r}, err
}

// selfClosing closes a member at its end, so that the next one gets its 40 KB of
// buffers. That is most of the time that a small member takes.
type selfClosing struct{ io.ReadCloser }

func (m selfClosing) Read(p []byte) (int, error) {
	n, err := m.ReadCloser.Read(p)
	if err != nil {
		_ = m.Close()
	}
	return n, err
}

// zipNames gives each member's path in UTF-8, with slashes. macOS writes UTF-8,
// decomposed and without saying so; Windows writes its DOS code page, and
// doesn't say which.
func zipNames(b *doc.Builder, files []*zip.File) []string {
	names := make([]string, len(files))
	var sample []byte
	for i, f := range files {
		names[i] = unicodePath(f)
		if !utf8.ValidString(names[i]) && len(sample) < 4096 {
			sample = append(append(sample, names[i]...), ' ')
		}
	}
	var legacy *encoding.Decoder
	if sample != nil {
		legacy = encodingOfNames(b, sample).NewDecoder()
	}
	for i, name := range names {
		if !utf8.ValidString(name) {
			name, _ = legacy.String(name) // These decoders replace what they can't read.
		}
		// Only now: in Shift-JIS, a backslash can be half of a character.
		names[i] = strings.TrimPrefix(norm.NFC.String(strings.ReplaceAll(name, `\`, "/")), "./")
	}
	return names
}

func encodingOfNames(b *doc.Builder, sample []byte) encoding.Encoding {
	enc, name := charset.Lookup(b.Options.Encoding)
	// These are meant for the files in it, as Windows writes no names in them.
	if enc == nil || strings.HasPrefix(name, "windows-125") || strings.HasPrefix(name, "utf-") {
		enc, name = charset.Lookup(charset.OfZipNames(sample))
		b.Guess(name)
	}
	return enc
}

// unicodePath prefers the second name that Info-ZIP, WinRAR and 7-Zip record.
func unicodePath(f *zip.File) string {
	const tag = 0x7075
	for extra := f.Extra; len(extra) >= 4; {
		size := 4 + int(binary.LittleEndian.Uint16(extra[2:]))
		if size > len(extra) {
			break
		}
		if binary.LittleEndian.Uint16(extra) == tag && size > 9 && binary.LittleEndian.Uint32(extra[5:]) == crc32.ChecksumIEEE([]byte(f.Name)) {
			return string(extra[9:size])
		}
		extra = extra[size:]
	}
	return f.Name
}
