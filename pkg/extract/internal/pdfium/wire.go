package pdfium

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"time"
	"unsafe"
)

// verb says what a message asks or answers.
type verb byte

const (
	// To a worker.
	openFile     verb = iota // a: the file's size, b: PDFium's memory limit
	describeFile             // the answer's body is an Info, as JSON
	readPage                 // a: the page's number; the answer's body is a packed Page
	renderPage               // a: the page's number; the answer's body is a PNG or a JPEG
	renderGrey               // a: the page's number; the answer has a width, a height and the pixels
	readEmbedded             // a: a page's number or 0, b: the index there; the answer's body is the file
	closeFile                // gets no answer
	block                    // the body holds the bytes that needBlock asked for

	// From a worker.
	started
	needBlock // a: offset, b: length
	heavy     // PDFium is past aloneMemory; the answer is still to come
	answered
	refused // a: a Failure; the worker goes on
	crashed // a: a Failure; the worker ends
)

type message struct {
	verb verb
	a, b int64
	// work is the processor time that an answer took.
	work time.Duration
	body []byte
}

const (
	headerSize = 1 + 8 + 8 + 8 + 4
	maxBody    = 64 << 20
)

func (m message) write(w *bufio.Writer) error {
	header := append(w.AvailableBuffer(), byte(m.verb))
	for _, n := range [...]int64{m.a, m.b, int64(m.work)} {
		header = binary.LittleEndian.AppendUint64(header, uint64(n))
	}
	header = binary.LittleEndian.AppendUint32(header, uint32(len(m.body)))
	// A bufio.Writer keeps its first error for Flush.
	_, _ = w.Write(header)
	_, _ = w.Write(m.body)
	return w.Flush()
}

// readMessage puts the body in buf if it fits.
func readMessage(r io.Reader, buf []byte) (message, error) {
	var header [headerSize]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return message{}, err
	}
	size := int(binary.LittleEndian.Uint32(header[25:]))
	if size < 0 || size > maxBody {
		return message{}, errors.New("message too long")
	}
	if size > cap(buf) {
		buf = make([]byte, size)
	}
	number := func(at int) int64 { return int64(binary.LittleEndian.Uint64(header[at:])) }
	m := message{verb(header[0]), number(1), number(9), time.Duration(number(17)), buf[:size]}
	_, err := io.ReadFull(r, m.body)
	return m, err
}

// memoryOf gives the bytes of values that hold no pointers. Both ends of the pipe
// are one program, so a page's thousands of glyphs need no encoding.
func memoryOf[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(*new(T))))
}

// unpack takes n values from the front of body, without copying them. Their
// sizes are multiples of four, so each kind starts aligned.
func unpack[T any](body []byte, n int64) (values []T, rest []byte) {
	if n == 0 {
		return nil, body // An empty body has no room for a pointer to a T.
	}
	rest = body[int(n)*int(unsafe.Sizeof(*new(T))):]
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(body))), n), rest
}
