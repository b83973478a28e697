package wire

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"path"
	"strings"

	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/plan"
)

// Encoding writes a file's bytes into a request.
type Encoding func(engines.File) string

// Base64 is the encoding of a request that is sent.
func Base64(f engines.File) string { return base64.StdEncoding.EncodeToString(f.Data) }

// Elided is the encoding of a request that is shown.
func Elided(f engines.File) string { return fmt.Sprintf("[%s: %d bytes]", f.Name, len(f.Data)) }

// Marshal encodes a body on one line, and nil as nil. Markup stays as it is,
// where the default would take six bytes for each bracket.
func Marshal(body any) ([]byte, error) {
	if body == nil {
		return nil, nil
	}
	var b bytes.Buffer
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	err := enc.Encode(body)
	return b.Bytes(), err
}

// Indent writes a body for a person to read.
func Indent(w io.Writer, body any) error {
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	return enc.Encode(body)
}

// Show writes a request as [Stream] would post it, without its credentials.
func (c *Client) Show(w io.Writer, endpoint string, body any) error {
	if err := c.Valid(); err != nil {
		return err
	}
	if _, err := fmt.Fprintf(w, "POST %s%s\n", c.origin(), c.Secrets.Mask(path.Join("/", c.base.Path, endpoint))); err != nil {
		return err
	}
	return Indent(w, body)
}

// Blank reports whether a text is one that providers refuse as empty.
func Blank(text string) bool { return strings.TrimSpace(text) == "" }

// Seeing returns the limits on pictures that hold on every provider and route:
// Anthropic's on older routes are the tightest. All take PNG and JPEG.
func Seeing(moreTypes ...string) plan.Capabilities {
	return plan.Capabilities{
		Images:       true,
		ImageSide:    2000,
		ImageBytes:   3840 << 10,
		ImageTypes:   append([]string{"image/png", "image/jpeg"}, moreTypes...),
		MaxImages:    100,
		RequestBytes: 30 << 20,
	}
}

// Blind returns capabilities without what they say of pictures.
func Blind(c plan.Capabilities) plan.Capabilities {
	c.Images, c.ImageSide, c.ImageBytes, c.ImageTypes, c.MaxImages = false, 0, 0, nil, 0
	return c
}

// Plain returns the capabilities of a model on a server that may be local.
// Those often refuse GIF and WebP.
func Plain(sees bool, contextTokens int) plan.Capabilities {
	c := Seeing()
	c.ContextTokens = contextTokens
	if !sees {
		return Blind(c)
	}
	return c
}
