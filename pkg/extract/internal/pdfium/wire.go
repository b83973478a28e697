package pdfium

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
)

// verb says what a message asks or answers.
type verb byte

const (
	// To a worker.
	openFile   verb = iota // a: the file's size, b: PDFium's memory limit
	readPage               // a: the page's number
	renderPage             // a: the page's number
	closeFile              // gets no answer
	block                  // the body holds the bytes that needBlock asked for

	// From a worker.
	started
	needBlock // a: offset, b: length
	swelling  // PDFium is past aloneMemory; the answer is still to come
	opened    // a: pages, b: attached files; a body says that the file had to be repaired
	pageRead  // a: 1 if the page is a picture; the body is its text
	rendered  // the body is a PNG or JPEG
	refused   // a: a Failure; the worker goes on
	crashed   // a: a Failure; the worker ends
)

type message struct {
	verb verb
	a, b int64
	body []byte
}

const (
	headerSize = 1 + 8 + 8 + 4
	maxBody    = 32 << 20
)

func (m message) write(w *bufio.Writer) error {
	header := append(w.AvailableBuffer(), byte(m.verb))
	header = binary.LittleEndian.AppendUint64(header, uint64(m.a))
	header = binary.LittleEndian.AppendUint64(header, uint64(m.b))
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
	size := int(binary.LittleEndian.Uint32(header[17:]))
	if size < 0 || size > maxBody {
		return message{}, errors.New("message too long")
	}
	if size > cap(buf) {
		buf = make([]byte, size)
	}
	m := message{verb(header[0]), int64(binary.LittleEndian.Uint64(header[1:])), int64(binary.LittleEndian.Uint64(header[9:])), buf[:size]}
	_, err := io.ReadFull(r, m.body)
	return m, err
}
