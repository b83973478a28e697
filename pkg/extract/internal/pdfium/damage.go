package pdfium

import (
	"bytes"
	"encoding/ascii85"
	"encoding/binary"
	"errors"
	"hash/adler32"
	"io"

	"github.com/klauspost/compress/flate"
	"golang.org/x/image/tiff/lzw"
)

// PDFium takes a damaged stream for a short or an empty one, and has no function
// that tells. But it fetches each stream in one read, so a damageCheck stands
// between it and the file, and tests the streams that pass.
type damageCheck struct {
	file io.ReaderAt
	// off is set while the file is opened, since PDFium mends a damaged index itself,
	// and in an encrypted file, whose streams can't be tested as they lie.
	off bool
	// found is set by a stream that is damaged. unreadable is set by one that is no
	// text and has no checksum, as a font may be, but not a page's content.
	found, unreadable bool

	inflater io.Reader
	buf      [32 << 10]byte
}

func (c *damageCheck) ReadAt(p []byte, offset int64) (int, error) {
	n, err := c.file.ReadAt(p, offset)
	if err != nil || c.off {
		return n, err
	}
	const lookBack, lookAhead = 1024, 8
	if !bytes.HasPrefix(bytes.TrimSpace(c.peek(offset+int64(n), lookAhead)), []byte("end")) {
		return n, nil
	}
	start := max(0, offset-lookBack)
	if before := c.peek(start, int(offset-start)); startsStream(before, p) {
		c.found = !c.isSound(before, p) || c.found
	}
	return n, nil
}

// startsStream tells a stream from PDFium's other reads, which may start anywhere.
func startsStream(before, data []byte) bool {
	keyword := bytes.TrimSpace(before)
	lineEnd := before[len(bytes.TrimRight(before, "\r\n")):]
	isWholeLineEnd := has(lineEnd, "\n") || len(lineEnd) > 0 && !bytes.HasPrefix(data, []byte("\n"))
	return isWholeLineEnd && bytes.HasSuffix(keyword, []byte("stream")) && !bytes.HasSuffix(keyword, []byte("endstream"))
}

func (c *damageCheck) peek(offset int64, length int) []byte {
	n, _ := c.file.ReadAt(c.buf[:length], offset) // There may be fewer at the file's end.
	return c.buf[:n]
}

func has(data []byte, text string) bool { return bytes.Contains(data, []byte(text)) }

// isSound takes a stream's data, and what comes before it, which ends in its dictionary.
func (c *damageCheck) isSound(before, data []byte) bool {
	entries := before[max(0, bytes.LastIndex(before, []byte("obj"))):]
	isPicture := has(entries, "/Width") && has(entries, "/Height")
	if isPicture || len(data) <= shortestStream {
		return true
	}
	var err error
	if has(entries, "/ASCII85Decode") {
		text := bytes.TrimSuffix(bytes.TrimSpace(data), []byte("~>"))
		data, err = io.ReadAll(ascii85.NewDecoder(bytes.NewReader(text)))
	}
	switch {
	case err != nil:
		return false
	case has(entries, "/ASCIIHexDecode"):
		return len(bytes.Trim(data, "0123456789abcdefABCDEF> \t\r\n")) == 0
	case has(entries, "/FlateDecode"):
		return c.inflates(data)
	case has(entries, "/LZWDecode"):
		_, err = io.CopyN(io.Discard, lzw.NewReader(bytes.NewReader(data), lzw.MSB, 8), MemoryLimit)
		return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || has(entries, "/EarlyChange")
	}
	c.unreadable = c.unreadable || bytes.ContainsAny(data, "\x00\x01\x02\x03\x04\x05\x06\x07")
	// A download or a disk that failed leaves a stretch of zeros. So may an inline picture.
	isContent := has(data, " Tf") && !has(data, "ID") && !has(entries, "/Length1")
	return !isContent || !bytes.Contains(data, make([]byte, 32))
}

// shortestStream is the size of a zlib stream that holds nothing. Some programs
// write a bare line end instead.
const shortestStream = 8

// inflates reports whether zlib data is sound. Some programs end it between two
// blocks, or before its checksum, which loses nothing.
func (c *damageCheck) inflates(data []byte) bool {
	const header, deflate, blockEnd = 2, 8, "\x00\x00\xff\xff"
	if len(data) < header || data[0]&0x0f != deflate || binary.BigEndian.Uint16(data)%31 != 0 {
		return false
	}
	source := bytes.NewReader(data[header:])
	if c.inflater == nil {
		c.inflater = flate.NewReader(source)
	}
	_ = c.inflater.(flate.Resetter).Reset(source, nil) // It never fails.
	sum := adler32.New()
	// PDFium itself runs out of memory on more than this.
	n, err := io.CopyBuffer(sum, io.LimitReader(c.inflater, MemoryLimit), c.buf[:])
	if err != nil {
		return errors.Is(err, io.ErrUnexpectedEOF) && bytes.HasSuffix(bytes.TrimRight(data, "\r\n"), []byte(blockEnd))
	}
	checksum := data[len(data)-source.Len():]
	return n == MemoryLimit || len(checksum) < 4 || binary.BigEndian.Uint32(checksum) == sum.Sum32()
}
