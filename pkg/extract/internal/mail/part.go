package mail

import (
	"cmp"
	"fmt"
	"mime"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/gabriel-vasile/mimetype"

	"conch.example/conch.git/pkg/extract/internal/doc"
)

// part is a message or one of its parts.
type part struct {
	header     map[string][]string // the fields that are used, by their names in lower case
	start, end int64               // of its content
	cut        bool                // the message ends in the middle of it
	number     int
	children   []*part

	mediaType string
	params    map[string]string
	name      string
	attached  bool
	inText    bool // it is a picture that a page shows
}

func (p *part) field(name string) string { return strings.TrimSpace(cmp.Or(p.header[name]...)) }

// readType reads the fields that say what the part is.
func (p *part) readType(b *doc.Builder, usualType string) {
	p.mediaType, p.params = headerParams(b, p.field("content-type"))
	if !strings.Contains(p.mediaType, "/") {
		p.mediaType = usualType
	}
	disposition, params := headerParams(b, p.field("content-disposition"))
	p.name, p.attached = decodeWords(b, cmp.Or(params["filename"], p.params["name"]), ""), disposition == "attachment"
}

func (p *part) transferEncoding() string { return kindOf(p.field("content-transfer-encoding")) }

func (p *part) isMultipart() bool { return strings.HasPrefix(p.mediaType, "multipart/") }

type role int

const (
	file role = iota
	body
	container
	encrypted
	signature
	resource // a style sheet, a script or a font of a saved page
)

func (p *part) role() role {
	switch t := p.mediaType; {
	case t == "multipart/encrypted", strings.HasSuffix(t, "pkcs7-mime") && p.params["smime-type"] != "signed-data":
		return encrypted
	case strings.HasSuffix(t, "pkcs7-signature"), t == "application/pgp-signature":
		return signature
	case len(p.children) > 0:
		return container
	case p.attached || p.name != "":
		return file
	case p.field("content-location") != "" && t != "text/html" && t != "text/plain" && !strings.HasPrefix(t, "image/"):
		return resource
	case t == "text/plain", t == "text/html", t == "message/delivery-status", p.isMultipart():
		return body
	}
	return file
}

func (p *part) fileName() string {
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

// In headerParam, a name without quotes may hold spaces; other values end at one.
var headerParam = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)([\w-]*name[\d*]*)\s*=\s*([^";\s][^;]*)|([\w*-]+)\s*=\s*(?:"((?:\\.|[^"])*)|([^;\s]*))`)
})

// headerParams splits a value such as `text/plain; name="a.txt"`, as mail
// programs write it. The mime package gives up on all of it for one lost quote
// or semicolon, or one repeat, so it gets a fair copy. It also drops a name that
// is encoded in anything but UTF-8.
func headerParams(b *doc.Builder, value string) (kind string, params map[string]string) {
	const most = 100
	if value == "" {
		return "", nil
	}
	// The patterns take ten times as long, and most values name no file.
	if kind, params, err := mime.ParseMediaType(value); err == nil && !strings.Contains(strings.ToLower(value), "name") {
		return kind, params
	}
	fair, seen, label := "a", map[string]bool{}, ""
	for _, m := range headerParam().FindAllStringSubmatch(value, most) {
		key, text := strings.ToLower(m[1]+m[3]), m[4]+strings.ReplaceAll(strings.TrimSpace(m[2]+m[5]), `"`, "")
		if first, rest, ok := strings.Cut(text, "'"); ok && (strings.HasSuffix(key, "*0*") || strings.Index(key, "*") == len(key)-1) {
			label, text = first, "utf-8'"+rest
		}
		if !seen[key] {
			seen[key] = true
			fair += ";" + key + `="` + strings.TrimRight(text, `\`) + `"`
		}
	}
	_, params, _ = mime.ParseMediaType(fair)
	for _, key := range []string{"filename", "name"} {
		if name, ok := params[key]; ok {
			params[key] = string(b.Decode([]byte(name), label))
		}
	}
	return kindOf(value), params
}

// kindOf returns the first word of a header's value, in lower case.
func kindOf(value string) string {
	value = strings.TrimLeft(value, `"' `)
	isOther := func(c rune) bool {
		return !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune("_.+/-", c)
	}
	if end := strings.IndexFunc(value, isOther); end >= 0 {
		value = value[:end]
	}
	return strings.ToLower(value)
}
