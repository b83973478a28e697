package layout

// A Box is a rectangle in points. Y grows down the page.
type Box struct{ Left, Top, Right, Bottom float32 }

func (b Box) width() float32   { return b.Right - b.Left }
func (b Box) height() float32  { return b.Bottom - b.Top }
func (b Box) area() float32    { return b.width() * b.height() }
func (b Box) middleX() float32 { return (b.Left + b.Right) / 2 }
func (b Box) middleY() float32 { return (b.Top + b.Bottom) / 2 }

func (b Box) union(o Box) Box {
	return Box{min(b.Left, o.Left), min(b.Top, o.Top), max(b.Right, o.Right), max(b.Bottom, o.Bottom)}
}

func (b Box) grown(by float32) Box { return Box{b.Left - by, b.Top - by, b.Right + by, b.Bottom + by} }

// sharedX is the width that two boxes have in common, or minus the gap between them.
func (b Box) sharedX(o Box) float32 { return min(b.Right, o.Right) - max(b.Left, o.Left) }
func (b Box) sharedY(o Box) float32 { return min(b.Bottom, o.Bottom) - max(b.Top, o.Top) }

func (b Box) touches(o Box) bool { return b.sharedX(o) >= 0 && b.sharedY(o) >= 0 }

// holds reports whether the middle of o is in b.
func (b Box) holds(o Box) bool {
	x, y := o.middleX(), o.middleY()
	return x >= b.Left && x <= b.Right && y >= b.Top && y <= b.Bottom
}

// turned gives the box as it lies once the page is turned so that text which
// runs in direction d runs to the right.
func (b Box) turned(d Direction) Box {
	switch d {
	case Down:
		return Box{b.Top, -b.Right, b.Bottom, -b.Left}
	case Left:
		return Box{-b.Right, -b.Bottom, -b.Left, -b.Top}
	case Up:
		return Box{-b.Bottom, b.Left, -b.Top, b.Right}
	default:
		return b
	}
}

// A Direction is the way that a baseline runs on the page.
type Direction uint8

// The directions.
const (
	Right Direction = iota
	Down
	Left
	Up
	Slanted
)

// A Style is what a font's look says about its text.
type Style uint8

// The styles, which may be combined.
const (
	Bold Style = 1 << iota
	Italic
	Monospaced
)

// A Tag is what a tagged PDF says about a piece of text. Its numbers count from
// 1 within the page, and 0 means that the file doesn't say.
type Tag struct {
	Block   uint16 // the paragraph or heading
	Row     uint16 // the table row
	Heading uint8  // the heading's level
}

// A Glyph is a character and its place. A space ends a word, and needs no place.
type Glyph struct {
	Rune rune
	// Box is the room that it takes in its line.
	Box
	// X and Y are a point on its baseline.
	X, Y      float32
	Size      float32
	Direction Direction
	Style     Style
	Tag       Tag

	link uint16
}

// A Link is an area that leads to a web or mail address.
type Link struct {
	Box
	Address string
}

// A ShapeKind says what is drawn in a shape's box.
type ShapeKind uint8

// The kinds of shape.
const (
	Rule  ShapeKind = iota // a level or upright line
	Fill                   // a coloured rectangle
	Curve                  // any other path
	Image
)

// A Shape is something on a page that is not text.
type Shape struct {
	Box
	Kind ShapeKind
}

// A Page is what is drawn on one page, in the order of drawing.
type Page struct {
	Number int
	Box    Box
	Glyphs []Glyph
	Shapes []Shape
	Links  []Link
}
