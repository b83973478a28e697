package plan

import (
	"math"
	"unicode/utf8"
)

// Estimates of what providers count. They lean to the safe side: English has
// about four bytes to a token, and code, logs and other scripts have fewer.
const (
	bytesPerToken  = 3
	pixelsPerToken = 750
	pictureTokens  = 1600 // providers shrink a larger picture to about this
	replyTokens    = 8192 // kept free for the reply, or a quarter of a small context
	requestSlack   = 64 << 10
)

// Cost is how much of a request something takes.
type Cost struct {
	Tokens int64 `json:"tokens"`
	Chars  int64 `json:"chars"`
	Bytes  int64 `json:"bytes"`
	Images int64 `json:"images,omitempty"`
	Pages  int64 `json:"pages,omitempty"`
}

// Add returns the sum of two costs.
func (c Cost) Add(d Cost) Cost {
	return Cost{c.Tokens + d.Tokens, c.Chars + d.Chars, c.Bytes + d.Bytes, c.Images + d.Images, c.Pages + d.Pages}
}

func (c Cost) sub(d Cost) Cost {
	return c.Add(Cost{-d.Tokens, -d.Chars, -d.Bytes, -d.Images, -d.Pages})
}

// Fits reports whether c passes none of room's figures.
func (c Cost) Fits(room Cost) bool {
	return c.Tokens <= room.Tokens && c.Chars <= room.Chars && c.Bytes <= room.Bytes && c.Images <= room.Images && c.Pages <= room.Pages
}

// unlimited is past any real size, and far from overflowing.
const unlimited = math.MaxInt64 >> 8

// Room returns the most that one request to the model may cost.
func (c Capabilities) Room() Cost {
	room := func(limit, kept int64) int64 {
		if limit <= 0 {
			return unlimited
		}
		return limit - min(kept, limit/4)
	}
	return Cost{
		Tokens: room(int64(c.ContextTokens), replyTokens),
		Chars:  room(int64(c.RequestChars), requestSlack),
		Bytes:  room(c.RequestBytes, c.RequestBytes/16),
		Images: room(int64(c.MaxImages), 0),
		Pages:  room(int64(c.PDFPages), 0),
	}
}

// TextCost returns the cost of a text.
func TextCost(s string) Cost { return SizeCost(int64(utf8.RuneCountInString(s)), int64(len(s))) }

// SizeCost returns the cost of a text of which only the measures are at hand.
func SizeCost(chars, bytes int64) Cost {
	return Cost{Tokens: (bytes + bytesPerToken - 1) / bytesPerToken, Chars: chars, Bytes: bytes}
}

// PictureCost returns the cost of a prepared picture.
func PictureCost(p Picture) Cost {
	return Cost{Tokens: min(pictureTokens, int64(p.Width)*int64(p.Height)/pixelsPerToken+1), Bytes: base64Size(p.Bytes), Images: 1}
}

// PDFCost returns the cost of a PDF sent as it is: its text, and a picture of
// each page.
func PDFCost(size int64, pages int, textBytes int64) Cost {
	return Cost{Tokens: int64(pages)*pictureTokens + textBytes/bytesPerToken, Bytes: base64Size(size), Pages: int64(pages)}
}

func base64Size(n int64) int64 { return (n + 2) / 3 * 4 }
