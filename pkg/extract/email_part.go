package extract

import (
	"cmp"
	"fmt"
	"io"
	"mime"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/emersion/go-message"
	"github.com/emersion/go-message/textproto"
	"github.com/gabriel-vasile/mimetype"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/charmap"
)

// emailPart is a message or one of its parts.
type emailPart struct {
	header    textproto.Header
	raw       io.Reader
	mediaType string
	params    map[string]string
	name      string
	attached  bool
}

func newEmailPart(header textproto.Header, raw io.Reader) *emailPart {
	p := &emailPart{header: header, raw: raw}
	p.mediaType, p.params = headerParams(header.Get("Content-Type"))
	disposition, params := headerParams(header.Get("Content-Disposition"))
	p.name, p.attached = decodeWords(cmp.Or(params["filename"], p.params["name"])), disposition == "attachment"
	return p
}

type emailRole int

const (
	emailFile emailRole = iota
	emailBody
	emailContainer
	emailEncrypted
	emailSignature
)

func (p *emailPart) role() emailRole {
	switch t := p.mediaType; {
	case t == "multipart/encrypted", strings.HasSuffix(t, "pkcs7-mime") && p.params["smime-type"] != "signed-data":
		return emailEncrypted
	case strings.HasSuffix(t, "pkcs7-signature"), t == "application/pgp-signature":
		return emailSignature
	case strings.HasPrefix(t, "multipart/") && p.params["boundary"] != "":
		return emailContainer
	case p.attached || p.name != "":
		return emailFile
	case t == "", t == "text", t == "text/plain", t == "text/html", t == "message/delivery-status", strings.HasPrefix(t, "multipart/"):
		return emailBody
	}
	return emailFile
}

// content undoes the transfer encoding alone, so that a file keeps its bytes.
func (p *emailPart) content() io.Reader {
	var h message.Header
	h.Set("Content-Transfer-Encoding", strings.TrimSpace(p.header.Get("Content-Transfer-Encoding")))
	entity, _ := message.New(h, p.raw) // An unknown encoding leaves the body as it is.
	return entity.Body
}

func (p *emailPart) fileName(number int) string {
	if p.name != "" {
		return p.name
	}
	extension := ""
	if p.mediaType == "message/rfc822" {
		extension = ".eml"
	} else if known := mimetype.Lookup(p.mediaType); known != nil {
		extension = known.Extension()
	}
	return fmt.Sprintf("part-%d%s", number, extension)
}

var extendedCharset = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\*="?([\w-]+)'`) })

// headerParams splits a value such as `text/plain; name="a.txt"`, as mail
// programs write it. The mime package alone drops a name that is encoded in
// anything but UTF-8, and refuses unquoted spaces and equals signs.
func headerParams(value string) (string, map[string]string) {
	label := ""
	if m := extendedCharset().FindStringSubmatch(value); m != nil {
		label, value = m[1], strings.ReplaceAll(value, m[1]+"'", "utf-8'")
	}
	kind, params, err := mime.ParseMediaType(value)
	if err != nil {
		kind, value, _ = strings.Cut(value, ";")
		kind, params = strings.ToLower(strings.TrimSpace(kind)), map[string]string{}
		for param := range strings.SplitSeq(value, ";") {
			if key, v, ok := strings.Cut(param, "="); ok {
				params[strings.ToLower(strings.TrimSpace(key))] = strings.Trim(v, "\" \t")
			}
		}
	}
	for _, key := range []string{"filename", "name"} {
		if name, ok := params[key]; ok {
			params[key] = string(decodeCharset([]byte(name), label))
		}
	}
	return kind, params
}

// decodeWords reads a header's text, with its =?charset?…?= words.
func decodeWords(value string) string {
	value = utf8Text(value)
	decoded, err := (&mime.WordDecoder{CharsetReader: charset.NewReaderLabel}).DecodeHeader(value)
	if err != nil {
		return value
	}
	return utf8Text(decoded)
}

// decodeCharset gives valid UTF-8. Mail that is labelled ASCII is often not.
func decodeCharset(raw []byte, label string) []byte {
	if e, _ := charset.Lookup(label); e != nil && !strings.EqualFold(label, "us-ascii") {
		if text, err := e.NewDecoder().Bytes(raw); err == nil && utf8.Valid(text) {
			return text
		}
	}
	return []byte(utf8Text(string(raw)))
}

// utf8Text reads text that has no label as UTF-8 or, failing that, as
// Windows-1252.
func utf8Text(s string) string {
	if !utf8.ValidString(s) {
		s, _ = charmap.Windows1252.NewDecoder().String(s) // Every byte has a reading.
	}
	return s
}
