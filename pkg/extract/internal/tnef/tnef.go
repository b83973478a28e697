// Package tnef reads winmail.dat, in which Outlook may wrap a message's body and its
// attachments. It follows [MS-OXTNEF].
package tnef

import (
	"bytes"
	"cmp"
	"io"

	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/mail"
	"conch.example/conch.git/pkg/extract/internal/msg"
	"conch.example/conch.git/pkg/extract/internal/raw"
	"conch.example/conch.git/pkg/extract/internal/web"
)

// Signature is how every such file starts.
const Signature = "\x78\x9f\x3e\x22"

// maxSize bounds a file, which is held in memory.
const maxSize = 100 << 20

// The attributes, of which a file is a series.
const (
	subject              = 0x8004
	body                 = 0x800C
	attachmentData       = 0x800F
	attachmentTitle      = 0x8010
	attachmentStart      = 0x9002
	messageProperties    = 0x9003
	attachmentProperties = 0x9005
	codePage             = 0x9007
)

// The properties, which the larger attributes hold.
const (
	plainBody        = 0x1000
	rtfBody          = 0x1009
	htmlBody         = 0x1013
	attachedObject   = 0x3701
	longFileName     = 0x3707
	internetCodePage = 0x3FDE
)

// An item is the message or an attachment: its attributes and properties, whose
// numbers differ. Text is in UTF-8.
type item map[int]raw.Bytes

// Read reads the body and the attachments. The addresses are in the mail around the file.
func Read(b *doc.Builder, f doc.File) error {
	if f.Size > maxSize {
		return doc.PastLimit("It is larger than %d MB", maxSize>>20)
	}
	data, err := io.ReadAll(f.Stream())
	if err != nil {
		return err
	}
	b.Unshown() // It has many properties that are not shown.
	message, attachments, cut := readItems(b, data)
	b.Labelled("Subject", doc.Plain(doc.OneLine(string(message[subject]))).Paragraphs())
	rich, err := richBody(b, message)
	plain := cmp.Or(string(message[plainBody]), string(message[body]))
	b.Add(mail.BestBody(b, mail.PlainBody(plain), rich)...)
	for _, a := range attachments {
		content := a[attachedObject]
		if content == nil {
			content = a[attachmentData]
		}
		b.Attach(doc.Inner{
			Name: cmp.Or(string(a[longFileName]), string(a[attachmentTitle]), "attachment"), Size: int64(len(content)),
			Open: func() (io.Reader, error) { return bytes.NewReader(content), nil },
		})
	}
	return cmp.Or(cut, err)
}

func richBody(b *doc.Builder, message item) (doc.Blocks, error) {
	if html := bytes.TrimRight(message[htmlBody], "\x00"); len(html) > 0 {
		return mail.HTMLBody(b, web.Page{Source: html, Charset: raw.CodePage(message[internetCodePage].U32(0)).Label()})
	}
	return msg.PackedBody(b, message[rtfBody], web.Page{})
}

func readItems(b *doc.Builder, data raw.Bytes) (message item, attachments []item, err error) {
	const fileHeader, header, checksum = 6, 9, 2
	message = item{}
	current := message
	// A few stray bytes may follow the last attribute.
	for data = data.From(fileHeader); len(data) >= header && b.OK(); {
		id, size := data.U16(1), data.U32(5)
		value, page := data.Slice(header, size), raw.CodePage(message[codePage].U32(0))
		if len(value) < size {
			return message, attachments, io.ErrUnexpectedEOF
		}
		switch id {
		case attachmentStart:
			b.Keep(4 * doc.EntryCost)
			current = item{}
			attachments = append(attachments, current)
		case codePage, attachmentData:
			current[id] = value
		case subject, body, attachmentTitle:
			current[id] = raw.Bytes(page.Decode(value))
		case messageProperties:
			message.readProperties(value, page)
		case attachmentProperties:
			current.readProperties(value, page)
		}
		data = data.From(header + size + checksum)
	}
	return message, attachments, nil
}

// The types of property.
const (
	typeObject  = 0x000D
	typeNarrow  = 0x001E
	typeUnicode = 0x001F
	typeGUID    = 0x0048
	typeBinary  = 0x0102
	typeList    = 0x1000 // is added to another
)

const guidSize = 16

func (it item) readProperties(data raw.Bytes, page raw.CodePage) {
	const firstNamed = 0x8000
	for data = data.From(4); len(data) >= 8; {
		kind, id := data.U16(0), data.U16(2)
		data = data.From(4)
		if id >= firstNamed { // Its name is a GUID, and then a number or a text.
			nameSize := data.U32(guidSize) * data.U32(guidSize+4)
			data = data.From(guidSize + 8 + padded(nameSize))
		}
		var value raw.Bytes
		value, data = cutValue(data, kind)
		switch id {
		case plainBody, rtfBody, htmlBody, attachedObject, longFileName, internetCodePage:
			it[id] = decode(value, kind, page)
		}
	}
}

// cutValue returns a property's last value, and what follows the property.
func cutValue(data raw.Bytes, kind int) (value, rest raw.Bytes) {
	size, count := sizeOf(kind&^typeList), 1
	if size == 0 || kind&typeList != 0 {
		count, data = data.U32(0), data.From(4)
	}
	for ; count > 0 && len(data) > 0; count-- {
		n := size
		if size == 0 {
			n, data = data.U32(0), data.From(4)
		}
		value, data = data.Slice(0, n), data.From(padded(n))
	}
	return value, data
}

// sizeOf returns the size of a type's values, or 0 if each states its own.
func sizeOf(kind int) int {
	const double, currency, days, long, time = 0x05, 0x06, 0x07, 0x14, 0x40
	switch kind {
	case typeObject, typeNarrow, typeUnicode, typeBinary:
		return 0
	case double, currency, days, long, time:
		return 8
	case typeGUID:
		return guidSize
	}
	return 4
}

func padded(size int) int { return (size + 3) &^ 3 }

func decode(value raw.Bytes, kind int, page raw.CodePage) raw.Bytes {
	switch kind {
	case typeNarrow:
		return raw.Bytes(page.Decode(value))
	case typeUnicode:
		return raw.Bytes(value.UTF16())
	case typeObject: // After its GUID comes a compound file, or a message like this one.
		return value.From(guidSize)
	}
	return value
}
