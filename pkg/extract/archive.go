package extract

import (
	"archive/tar"
	"bufio"
	"compress/bzip2"
	"context"
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zip"
)

// archiveLimit is the most that an archive of this size may unpack to. Its
// members are streamed, so it may be far larger than a document, as long as it
// swells no more than text does.
func archiveLimit(size int64) int64 { return max(maxUnpacked, 32*size) }

func unpacksTooFar(size int64) *Error {
	return pastLimit("It unpacks to more than %d GB", archiveLimit(size)>>30)
}

func readZip(ctx context.Context, doc Document, _ Options, yield func(Part) error) error {
	z, err := openZip(doc)
	if err != nil {
		return err
	}
	// The zip reader holds each member to its stated sizes, so these can be trusted.
	packed, unpacked := uint64(doc.Size), uint64(archiveLimit(doc.Size))
	for _, f := range z.File {
		if f.UncompressedSize64 > unpacked {
			return unpacksTooFar(doc.Size)
		}
		if f.CompressedSize64 > packed {
			return &Error{Reason: "It is damaged: its files overlap."}
		}
		packed, unpacked = packed-f.CompressedSize64, unpacked-f.UncompressedSize64
	}
	const methodBzip2 = 12
	z.RegisterDecompressor(methodBzip2, func(r io.Reader) io.ReadCloser { return io.NopCloser(bzip2.NewReader(r)) })

	for i, name := range zipNames(z.File) {
		if err := ctx.Err(); err != nil {
			return err
		}
		f := z.File[i]
		// The Finder keeps its own records of each file under __MACOSX.
		if f.Mode().IsDir() || strings.HasSuffix(name, "/") || strings.HasPrefix(name, "__MACOSX/") {
			continue
		}
		part := Part{Kind: File, Name: name, Size: int64(f.UncompressedSize64)}
		// "zip -" marks what it read from a pipe as a pipe.
		if f.Mode()&(fs.ModeSymlink|fs.ModeDevice|fs.ModeSocket) == 0 {
			part.Open = func() (io.Reader, error) { return openZipMember(ctx, f) }
		}
		if err := yieldOn(yield, part); err != nil {
			return err
		}
	}
	return nil
}

func openZipMember(ctx context.Context, f *zip.File) (io.Reader, error) {
	const flagEncrypted = 1
	if f.Flags&flagEncrypted != 0 {
		return nil, locked()
	}
	if err := allowanceOf(ctx).spend(int(f.UncompressedSize64)); err != nil {
		return nil, err
	}
	r, err := f.Open()
	if errors.Is(err, zip.ErrAlgorithm) {
		return nil, &Error{Reason: "It is packed by a method that can't be read.", Err: err}
	} else if err != nil {
		return nil, damaged(err)
	}
	return fileBody{ctx, zipMember{r}}, nil
}

func readTar(ctx context.Context, doc Document, _ Options, yield func(Part) error) error {
	// The tar reader seeks past the members that are not opened.
	return tarMembers(ctx, io.NewSectionReader(doc.Data, 0, doc.Size), doc.Size, yield)
}

func tarMembers(ctx context.Context, r io.Reader, size int64, yield func(Part) error) error {
	archive := tar.NewReader(r)
	unpacked, names := archiveLimit(size), maxDirectory
	for members := 1; ctx.Err() == nil; members++ {
		h, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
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
			return pastLimit("Its list of files is larger than %d MB", maxDirectory>>20)
		}
		part := Part{Kind: File, Name: strings.TrimPrefix(utf8Text(h.Name), "./"), Size: h.Size}
		switch h.Typeflag {
		case tar.TypeReg, tar.TypeCont, tar.TypeGNUSparse:
			part.Open = func() (io.Reader, error) { return fileBody{ctx, archive}, nil }
		case tar.TypeLink, tar.TypeSymlink, tar.TypeChar, tar.TypeBlock, tar.TypeFifo:
			part.Size = 0
		default: // folders, and records about the archive itself
			continue
		}
		if err := yieldOn(yield, part); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func readGzip(ctx context.Context, doc Document, _ Options, yield func(Part) error) error {
	stream, err := gunzip(ctx, doc)
	if err != nil {
		return err
	}
	_, err = tar.NewReader(io.LimitReader(stream, 2<<20)).Next()
	if err == nil || errors.Is(err, tar.ErrInsecurePath) {
		if stream, err = gunzip(ctx, doc); err != nil {
			return err
		}
		if err := tarMembers(ctx, stream, doc.Size, yield); err != nil {
			return err
		}
		_, err := io.Copy(io.Discard, stream) // The checksum comes last.
		return err
	}
	name := path.Base(doc.Name)
	if ext := path.Ext(name); strings.EqualFold(ext, ".gz") && ext != name {
		name = strings.TrimSuffix(name, ext)
	}
	return yieldOn(yield, Part{Kind: File, Name: name, Size: -1, Open: func() (io.Reader, error) {
		// Each call starts afresh, so the caller need not hold a large log.
		stream, err := gunzip(ctx, doc)
		if err != nil {
			return nil, damaged(err)
		}
		return fileBody{ctx, stream}, nil
	}})
}

// gzipStream unpacks a document up to its limit.
type gzipStream struct {
	ctx        context.Context
	r          *gzip.Reader
	size, left int64
}

func gunzip(ctx context.Context, doc Document) (*gzipStream, error) {
	r, err := gzip.NewReader(bufio.NewReaderSize(io.NewSectionReader(doc.Data, 0, doc.Size), 64<<10))
	return &gzipStream{ctx, r, doc.Size, archiveLimit(doc.Size)}, err
}

func (g *gzipStream) Read(p []byte) (int, error) {
	if err := g.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := g.r.Read(p)
	if g.left -= int64(n); g.left < 0 {
		return 0, unpacksTooFar(g.size)
	}
	if err := allowanceOf(g.ctx).spend(n); err != nil {
		return 0, err
	}
	if errors.Is(err, gzip.ErrHeader) { // Padding after the last stream, which gzip ignores too.
		err = io.EOF
	}
	return n, err
}

// fileBody gives a File part's bytes, and fails with an [*Error] or with the
// context's error.
type fileBody struct {
	ctx context.Context
	r   io.Reader
}

func (f fileBody) Read(p []byte) (int, error) {
	if err := f.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := f.r.Read(p)
	if err == nil || errors.Is(err, io.EOF) || f.ctx.Err() != nil {
		return n, err
	}
	if plain, ok := errors.AsType[*Error](err); ok {
		return n, plain
	}
	return n, damaged(err)
}

// yieldOn lets the next part follow one of which the caller has had enough.
func yieldOn(yield func(Part) error, part Part) error {
	if err := yield(part); !errors.Is(err, ErrEnough) {
		return err
	}
	return nil
}
