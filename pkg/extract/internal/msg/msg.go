// Package msg reads the messages and other items that Outlook saves. It follows
// [MS-OXMSG], and the properties are those of [MS-OXPROPS].
package msg

import (
	"bytes"
	"cmp"
	"io"
	"strings"

	"conch.example/conch.git/pkg/extract/internal/cfb"
	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/mail"
	"conch.example/conch.git/pkg/extract/internal/ole"
	"conch.example/conch.git/pkg/extract/internal/raw"
	"conch.example/conch.git/pkg/extract/internal/rtf"
	"conch.example/conch.git/pkg/extract/internal/web"
)

// The properties of a message.
const (
	messageClass     = 0x001A
	plainBody        = 0x1000
	rtfBody          = 0x1009
	htmlBody         = 0x1013
	internetCodePage = 0x3FDE
	messageLocale    = 0x3FF1
	messageCodePage  = 0x3FFD
)

// The properties of an attachment.
const (
	displayName    = 0x3001
	attachmentData = 0x3701
	shortFileName  = 0x3704
	longFileName   = 0x3707
	contentID      = 0x3712
)

type message struct {
	properties
	attachments []properties
	byContentID map[string]properties
	inText      map[*cfb.Entry]bool // the attachments that the body shows
}

// Read reads a message in a compound file.
func Read(b *doc.Builder, root *cfb.Entry) error {
	m := &message{properties: readProperties(b, root, ""), byContentID: map[string]properties{}, inText: map[*cfb.Entry]bool{}}
	m.charset = m.narrowCharset()
	m.attachments = m.children("__attach_version1.0_")
	class := strings.ToLower(m.text(messageClass))
	m.addHeader()
	m.addDetails(class)

	if strings.HasSuffix(class, ".multipartsigned") && len(m.attachments) == 1 {
		// The body and the files of a signed message are one attachment, as they were sent.
		return mail.AddBody(b, m.bytes(m.attachments[0].entry(attachmentData, typeBinary)))
	}
	body, err := m.body()
	b.Add(body...)
	if strings.HasSuffix(class, ".smime") && len(body) == 0 {
		b.Note(doc.Lost, "Its body is encrypted, or is packed with its signature.")
	}
	m.attach()
	return err
}

// narrowCharset names the encoding of the texts that are not in Unicode, if it can.
func (m *message) narrowCharset() string {
	label := raw.CodePage(m.number(messageCodePage)).Label()
	if locale := m.number(messageLocale); label == "" && locale != 0 {
		label = raw.OfLanguage(locale).Label()
	}
	return cmp.Or(label, raw.CodePage(m.number(internetCodePage)).ForWindows().Label())
}

func (m *message) body() (doc.Blocks, error) {
	plain := mail.PlainBody(m.text(plainBody))
	rich, err := m.richBody()
	if len(plain) > 0 {
		// The plain form has all the words.
		err = nil
	}
	return mail.BestBody(m.b, plain, rich), err
}

func (m *message) richBody() (doc.Blocks, error) {
	for _, a := range m.attachments {
		m.byContentID["cid:"+a.text(contentID)] = a
	}
	page := web.Page{Source: bytes.TrimRight(m.bytes(m.entry(htmlBody, typeBinary)), "\x00"), Picture: m.picture}
	page.Charset = raw.CodePage(m.number(internetCodePage)).Label()
	if len(page.Source) == 0 {
		page.Source, page.Charset = withMark(m.text(htmlBody)), ""
	}
	if len(page.Source) > 0 {
		return mail.HTMLBody(m.b, page)
	}
	return PackedBody(m.b, m.bytes(m.entry(rtfBody, typeBinary)), page)
}

// PackedBody returns a body in compressed RTF. If that wraps HTML, it is read as page.
func PackedBody(b *doc.Builder, packed []byte, page web.Page) (body doc.Blocks, err error) {
	if len(packed) == 0 {
		return nil, nil
	}
	data, cut := unpackRTF(packed)
	if len(data) == 0 {
		return nil, cut
	}
	err = b.Try(func() {
		html, err := rtf.HTML(b, data)
		page.Source = withMark(string(html))
		if html == nil && err == nil {
			body = b.Capture(func() { err = rtf.Read(b, doc.File{Data: bytes.NewReader(data), Size: int64(len(data))}) })
		}
		b.Fail(err)
	})
	if len(page.Source) > 0 {
		cut = cmp.Or(cut, err)
		body, err = mail.HTMLBody(b, page)
	}
	return body, cmp.Or(cut, err)
}

// withMark marks a page as UTF-8, since it still names the encoding that it was sent in.
func withMark(page string) []byte {
	if page == "" {
		return nil
	}
	return []byte("\ufeff" + page)
}

func (m *message) picture(address string) doc.Picture {
	a, ok := m.byContentID[address]
	if !ok || a.entry(attachmentData, typeBinary) == nil {
		return doc.Picture{}
	}
	m.inText[a.storage] = true
	return doc.Picture{Name: a.text(longFileName, shortFileName), Open: a.entry(attachmentData, typeBinary).Open().Reader}
}

func (m *message) attach() {
	objects := ole.NewObjects(m.b)
	for _, a := range m.attachments {
		name := cmp.Or(a.text(longFileName, shortFileName, displayName), "attachment")
		data, object := a.entry(attachmentData, typeBinary), a.entry(attachmentData, typeObject)
		switch {
		case m.inText[a.storage]:
		case data != nil:
			m.b.Attach(doc.Inner{Name: name, Size: data.Open().Len(), Open: data.Open().Reader})
		case ole.Extension(object) == ".msg":
			subject := strings.ReplaceAll(cmp.Or(a.text(displayName), name), "/", "-")
			m.b.Attach(doc.Inner{Name: strings.TrimSuffix(subject, ".msg") + ".msg", Size: -1, Open: ole.Exporter(object)})
		case object != nil:
			objects.Add(object)
		default:
			m.b.Attach(doc.Inner{Name: name, Size: -1, Open: func() (io.Reader, error) {
				return nil, &doc.Error{Reason: "The message has only a link to it."}
			}})
		}
	}
}
