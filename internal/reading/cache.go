package reading

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"conch.example/conch.git/pkg/extract"
	"conch.example/conch.git/pkg/picture"
)

// Cache keeps what was made of one attachment. Keys are short, and hold only
// letters, digits and dashes. A cache that fails only costs time. It must be safe
// for concurrent use.
type Cache interface {
	Get(key string) (entry io.ReadSeekCloser, ok bool)
	// Put keeps what fill writes, or nothing if fill fails.
	Put(key string, fill func(io.Writer) error)
}

// cacheVersion changes when the same bytes are to give other parts or pictures.
const cacheVersion = 5

// record is one step of a document's extraction, as a cache keeps it. It is not
// masked, so that it serves every use, and gains from later rules.
type record struct {
	Part  extract.Part // without its Open
	Facts pictureFacts // of a Picture
	Data  []byte       // of a File
	Total int          // if it is set, the record only says how many Part.Unit there are
	// Reason says why a File's Data ends early, or with Failed why the document does.
	Reason string
	Failed bool
}

// readCached takes the document's parts from its one extraction, which is of all
// of it, whatever was picked. But its notes are about all of it too, so where
// there are any, picked pages, slides and sheets are read afresh.
func (d *document) readCached(file extract.Document, opt extract.Options) error {
	notesKey := d.file.key("has-notes")
	if entry, ok := d.file.cached(notesKey); ok {
		_ = entry.Close()
		if d.picker != nil {
			return d.readAfresh(file, opt)
		}
	}
	// Only a document with scans is kept once more for each language of OCR.
	key, scansKey := d.file.key("parts", file.Type), d.file.key("scans", opt.OCR)
	for _, key := range []string{key, scansKey} {
		if entry, ok := d.file.cached(key); ok {
			defer entry.Close()
			return d.replay(entry)
		}
	}
	if d.opt.Glance {
		return d.readAfresh(file, opt)
	}
	var spool Spool
	defer spool.Close()
	tape := spool.NewTape()
	lasting, err := d.record(tape, file, opt)
	if err != nil {
		return err
	}
	if d.hasScans {
		key = scansKey
	}
	if lasting && d.hasNotes {
		d.file.keep(notesKey, func(io.Writer) error { return nil })
	}
	if lasting {
		d.file.keep(key, func(w io.Writer) error {
			_, err := io.Copy(w, tape.Reader())
			return err
		})
	}
	if d.hasNotes && d.picker != nil {
		return d.readAfresh(file, opt)
	}
	return d.replay(tape.Reader())
}

// record extracts the document. It reports whether another try would give the same.
func (d *document) record(w io.Writer, file extract.Document, opt extract.Options) (lasting bool, err error) {
	buffered := bufio.NewWriterSize(w, chunkSize)
	encoder := gob.NewEncoder(buffered)
	lasting = true
	// A failure to write stays with the buffer, and shows when it is flushed.
	opt.Total = func(unit extract.Unit, n int) {
		_ = encoder.Encode(record{Part: extract.Part{Place: extract.Place{Unit: unit}}, Total: n})
	}
	reason := func(err error) string {
		e, ok := errors.AsType[*extract.Error](err)
		lasting = lasting && (!ok || !e.MayPass)
		return reasonOf(err)
	}
	err = extract.Read(d.ctx, file, opt, func(p extract.Part) (err error) {
		r := record{Part: p, Facts: d.examine(p)}
		d.hasScans = d.hasScans || p.Kind == extract.Page
		d.hasNotes = d.hasNotes || p.Kind == extract.Note && p.Cause != extract.Guessed
		if p.Kind == extract.File && p.Open != nil {
			r.Data, err = readPart(p)
			r.Reason = reason(err)
		}
		if err != nil && r.Reason == "" {
			return err
		}
		lasting = lasting && !p.MayPass
		return encoder.Encode(r)
	})
	if why := reason(err); why != "" {
		err = encoder.Encode(record{Reason: why, Failed: true})
	}
	return lasting, errors.Join(err, buffered.Flush())
}

func (d *document) replay(recorded io.Reader) error {
	decoder := gob.NewDecoder(bufio.NewReaderSize(recorded, 64<<10))
	for d.ctx.Err() == nil {
		var r record
		switch err := decoder.Decode(&r); {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case r.Failed:
			return &extract.Error{Reason: r.Reason}
		case r.Total > 0:
			d.total(r.Part.Unit, r.Total)
			continue
		}
		r.Part.Open = r.open
		if err := d.part(r.Part, r.Facts); err != nil {
			return err
		}
	}
	return d.ctx.Err()
}

func (r record) open() (io.Reader, error) {
	return &recordedFile{bytes.NewReader(r.Data), r.Reason}, nil
}

// recordedFile ends as the file did when it was recorded.
type recordedFile struct {
	data   *bytes.Reader
	reason string
}

func (f *recordedFile) Read(p []byte) (int, error) {
	n, err := f.data.Read(p)
	if err == io.EOF && f.reason != "" {
		err = &extract.Error{Reason: f.reason}
	}
	return n, err
}

func (f *File) key(kind string, settings ...any) string {
	sum := sha256.Sum256(fmt.Appendln(nil, cacheVersion, f.cacheKey, settings))
	return fmt.Sprintf("%s-%x", kind, sum[:12])
}

func (f *File) pictureKey(figure *Figure, limits picture.Limits) string {
	return f.key("picture", figure.Page, figure.nth, limits)
}

func (f *File) cachedPicture(key string) (fitted Fitted, ok bool) {
	entry, ok := f.cached(key)
	if !ok {
		return fitted, false
	}
	defer entry.Close()
	return fitted, gob.NewDecoder(entry).Decode(&fitted.Pictures) == nil
}

// cachePicture keeps no failure, since installing a converter may end it.
func (f *File) cachePicture(key string, fitted Fitted) {
	if len(fitted.Pictures) > 0 {
		f.keep(key, func(w io.Writer) error { return gob.NewEncoder(w).Encode(fitted.Pictures) })
	}
}

// keep puts an entry in the cache, with a checksum at its end.
func (f *File) keep(key string, fill func(io.Writer) error) {
	if f.cache == nil {
		return
	}
	f.cache.Put(key, func(w io.Writer) error {
		sum := crc32.NewIEEE()
		if err := fill(io.MultiWriter(w, sum)); err != nil {
			return err
		}
		return binary.Write(w, binary.BigEndian, sum.Sum32())
	})
}

// cached returns an entry without its checksum. It checks that first, since text
// that has been passed on can't be taken back.
func (f *File) cached(key string) (io.ReadCloser, bool) {
	if f.cache == nil {
		return nil, false
	}
	entry, ok := f.cache.Get(key)
	if !ok {
		return nil, false
	}
	size, err := checkEntry(entry)
	if err != nil {
		_ = entry.Close()
		return nil, false
	}
	return struct {
		io.Reader
		io.Closer
	}{io.LimitReader(entry, size), entry}, true
}

// checkEntry returns the size of an entry's content, and goes back to its start.
func checkEntry(entry io.ReadSeeker) (int64, error) {
	var want uint32
	size, err := entry.Seek(-crc32.Size, io.SeekEnd)
	if err != nil {
		return 0, err
	}
	readErr := binary.Read(entry, binary.BigEndian, &want)
	_, seekErr := entry.Seek(0, io.SeekStart)
	sum := crc32.NewIEEE()
	_, copyErr := io.CopyN(sum, entry, size)
	_, err = entry.Seek(0, io.SeekStart)
	if sum.Sum32() != want {
		err = errors.New("the entry is damaged")
	}
	return size, errors.Join(readErr, seekErr, copyErr, err)
}
