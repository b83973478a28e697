package share

import (
	"cmp"
	"math"

	"conch.example/conch.git/pkg/plan"
)

// Estimates of what providers count. They lean to the safe side: English has
// about four bytes to a token, and code, logs and other scripts have fewer.
const (
	bytesPerToken      = 3
	pixelsPerToken     = 750
	patchSide          = 28   // pixels; each patch that a picture touches is a token
	pictureTokens      = 1600 // most providers shrink a larger picture, or a page, to about this
	mediaBytesPerToken = 50   // as for speech that is compressed hard
	replyTokens        = 8192 // kept free for the reply, or a quarter of a small context
	requestSlack       = 64 << 10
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

// Fits reports whether c exceeds none of room's limits.
func (c Cost) Fits(room Cost) bool {
	return c.Tokens <= room.Tokens && c.Chars <= room.Chars && c.Bytes <= room.Bytes && c.Images <= room.Images && c.Pages <= room.Pages
}

// unlimited is past any real size, and far from overflowing.
const unlimited = math.MaxInt64 >> 8

// Room returns the most that one request to the model may cost.
func Room(c plan.Capabilities) Cost {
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

// SizeCost returns the cost of a text of which only the measures are at hand.
// Numbers and symbols take more tokens than this: see [TextCost].
func SizeCost(chars, bytes int64) Cost {
	return Cost{Tokens: (bytes + bytesPerToken - 1) / bytesPerToken, Chars: chars, Bytes: bytes}
}

// PictureCost returns the cost of a prepared picture.
func PictureCost(c plan.Capabilities, p Picture) Cost {
	patches := func(pixels int) int64 { return int64(pixels+patchSide-1) / patchSide }
	tokens := max(patches(p.Width)*patches(p.Height), int64(p.Width)*int64(p.Height)/pixelsPerToken+1)
	return Cost{Tokens: min(tokens, int64(cmp.Or(c.ImageTokens, pictureTokens))), Bytes: base64Size(p.Bytes), Images: 1}
}

// FileCost returns the cost of a file that is sent as it is. A PDF costs its text
// and a picture of each page. Audio and video have no pages.
func FileCost(size int64, pages int, textBytes int64) Cost {
	tokens := size / mediaBytesPerToken
	if pages > 0 {
		tokens = int64(pages)*pictureTokens + textBytes/bytesPerToken
	}
	return Cost{Tokens: tokens, Bytes: base64Size(size), Pages: int64(pages)}
}

func base64Size(n int64) int64 { return (n + 2) / 3 * 4 }
