package reading

import (
	"bytes"
	"encoding/gob"
	"errors"
	"image"
	"io"

	"conch.example/conch.git/internal/ocr"
	"conch.example/conch.git/pkg/picture"
)

// ocrLanguage returns the languages in which an input's scans are read, or "".
// A folder may hold thousands of drawings, so only what was named is read.
func (r reader) ocrLanguage(in Input) string {
	if r.opt.OCR == "" || in.Found || !ocr.Installed() {
		return ""
	}
	return r.opt.OCR
}

// recognize gives a picture its text, if it shows any.
func (r reader) recognize(in Input, src *source, f *File) error {
	data, err := src.all(f.Size)
	if err != nil {
		return err
	}
	f.Size = int64(len(data))
	if f.Open == nil && r.opt.Hold {
		f.Open = OpenBytes(data)
	}
	text, err := r.pictureText(f, data)
	if failure, ok := errors.AsType[ocr.Failure](err); ok {
		f.Lost = append(f.Lost, "OCR failed: "+failure.Error()+".")
		return nil
	}
	if err != nil || text == "" {
		return err
	}
	f.OCR, f.Extracted = true, true
	f.Text = r.opt.Receive(f)
	masker := newMasker(rulesOf(&in), f.Text)
	if masker.filter != nil {
		masker.filter.Misread = true
	}
	err = masker.write([]byte(text), true)
	f.Private = f.Private || masker.masked
	return err
}

func (r reader) pictureText(f *File, data []byte) (text string, err error) {
	key := f.key("text", r.opt.OCR)
	if entry, ok := f.cached(key); ok {
		defer entry.Close()
		err = gob.NewDecoder(entry).Decode(&text)
		return text, err
	}
	// A header that can't be read here gives a size of 0, and so a modest limit.
	header, _, _ := image.DecodeConfig(bytes.NewReader(data))
	upright, err := picture.Thumbnail(r.ctx, data, ocr.LongestSide(header.Width, header.Height))
	if err != nil {
		return "", err
	}
	text, err = ocr.ReadScreen(r.ctx, upright.Data, r.opt.OCR)
	if err != nil {
		return "", err
	}
	if upright.Note != "" {
		f.Lost = append(f.Lost, upright.Note)
		return text, nil // The cache would not keep the note.
	}
	f.keep(key, func(w io.Writer) error { return gob.NewEncoder(w).Encode(text) })
	return text, nil
}
