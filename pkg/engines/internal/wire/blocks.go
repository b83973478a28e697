package wire

import "conch.example/conch.git/pkg/engines"

// Block is a content block of Anthropic's API, which Claude Code takes too.
type Block struct {
	Type   string  `json:"type"`
	Text   string  `json:"text,omitempty"`
	Source *source `json:"source,omitempty"`
	Title  string  `json:"title,omitempty"`
	Cache  *Cache  `json:"cache_control,omitempty"`
}

type source struct {
	Type      string `json:"type"`
	MediaType string `json:"media_type"`
	Data      string `json:"data"`
}

// Cache asks Anthropic to cache the prompt up to where it stands.
type Cache struct {
	Type string `json:"type"`
}

// Ephemeral returns the one kind of [Cache] that there is.
func Ephemeral() *Cache { return &Cache{Type: "ephemeral"} }

// Blocks returns a message's files, then its attachments, then its words.
func Blocks(m engines.Message, encode Encoding) []Block {
	var blocks []Block
	for _, f := range m.Pictures {
		blocks = append(blocks, Block{Type: "image", Source: &source{"base64", f.Type, encode(f)}})
	}
	for _, f := range m.PDFs {
		const longestTitle = 500
		title := []rune(f.Name)
		title = title[max(0, len(title)-longestTitle):]
		blocks = append(blocks, Block{Type: "document", Source: &source{"base64", "application/pdf", encode(f)}, Title: string(title)})
	}
	for _, text := range []string{m.Block, m.Text} {
		if !Blank(text) {
			blocks = append(blocks, Block{Type: "text", Text: text})
		}
	}
	return blocks
}
