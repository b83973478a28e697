package extract

import (
	"cmp"
	"fmt"
	"mime"
	"regexp"
	"strings"
	"sync"

	"github.com/gabriel-vasile/mimetype"
)

// emailPart is a message or one of its parts.
type emailPart struct {
	header     map[string][]string // the fields in emailFields, by their names in lower case
	start, end int64               // of its content
	cut        bool                // the message ends in the middle of it
	number     int
	children   []*emailPart

	mediaType string
	params    map[string]string
	name      string
	attached  bool
}

func (p *emailPart) field(name string) string { return strings.TrimSpace(cmp.Or(p.header[name]...)) }

// settle reads the fields that say what the part is.
func (p *emailPart) settle(usualType string) {
	p.mediaType, p.params = headerParams(p.field("content-type"))
	if !strings.Contains(p.mediaType, "/") {
		p.mediaType = usualType
	}
	disposition, params := headerParams(p.field("content-disposition"))
	p.name, p.attached = decodeWords(cmp.Or(params["filename"], p.params["name"])), disposition == "attachment"
}

func (p *emailPart) transferEncoding() string {
	encoding, _ := headerParams(p.field("content-transfer-encoding"))
	return encoding
}

func (p *emailPart) isMultipart() bool { return strings.HasPrefix(p.mediaType, "multipart/") }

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
	case len(p.children) > 0:
		return emailContainer
	case p.attached || p.name != "":
		return emailFile
	case t == "text/plain", t == "text/html", t == "message/delivery-status", p.isMultipart():
		return emailBody
	}
	return emailFile
}

func (p *emailPart) fileName() string {
	if p.name != "" {
		return p.name
	}
	extension := ""
	if p.mediaType == "message/rfc822" {
		extension = ".eml"
	} else if known := mimetype.Lookup(p.mediaType); known != nil {
		extension = known.Extension()
	}
	return fmt.Sprintf("part-%d%s", p.number, extension)
}

var (
	headerKind = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w.+/-]*`) })
	// A name without quotes may hold spaces; other values end at one.
	headerParam = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)([\w-]*name[\d*]*)\s*=\s*([^";\s][^;]*)|([\w*-]+)\s*=\s*(?:"((?:\\.|[^"])*)|([^;\s]*))`)
	})
)

// headerParams splits a value such as `text/plain; name="a.txt"`, as mail
// programs write it. The mime package gives up on all of it for one lost quote
// or semicolon, or one repeat, so it gets a fair copy. It also drops a name that
// is encoded in anything but UTF-8.
func headerParams(value string) (kind string, params map[string]string) {
	const most = 100
	fair, seen, label := "a", map[string]bool{}, ""
	for _, m := range headerParam().FindAllStringSubmatch(value, most) {
		key, text := strings.ToLower(m[1]+m[3]), m[4]+strings.ReplaceAll(strings.TrimSpace(m[2]+m[5]), `"`, "")
		if first, rest, ok := strings.Cut(text, "'"); ok && (strings.HasSuffix(key, "*0*") || strings.Index(key, "*") == len(key)-1) {
			label, text = first, "utf-8'"+rest
		}
		if !seen[key] {
			seen[key], fair = true, fair+";"+key+`="`+strings.TrimRight(text, `\`)+`"`
		}
	}
	_, params, _ = mime.ParseMediaType(fair)
	for _, key := range []string{"filename", "name"} {
		if name, ok := params[key]; ok {
			params[key] = string(decodeCharset([]byte(name), label))
		}
	}
	return strings.ToLower(headerKind().FindString(strings.TrimLeft(value, `"' `))), params
}
