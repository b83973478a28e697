package pdfium

import "conch.example/conch.git/pkg/extract/internal/layout"

// PDFium's kinds of page object and of path segment.
const (
	objectText  = 1
	objectPath  = 2
	objectImage = 3
	objectForm  = 5

	segmentLine = 0
	segmentMove = 2
)

const (
	maxShapes = 20_000
	// maxSegments is more than the rules of any table need in one path.
	maxSegments = 4000
	// ruleWidth is the thickest that a line is drawn.
	ruleWidth = 3
)

type point struct{ x, y float32 }

type matrix struct{ a, b, c, d, e, f float32 }

// fromPDF maps PDF's own space, in which y grows up the page.
func fromPDF() matrix { return matrix{a: 1, d: -1} }

func (m matrix) apply(p point) point { return point{m.a*p.x + m.c*p.y + m.e, m.b*p.x + m.d*p.y + m.f} }

// then gives the matrix that applies m and then n.
func (m matrix) then(n matrix) matrix {
	origin := n.apply(point{m.e, m.f})
	return matrix{m.a*n.a + m.b*n.c, m.a*n.b + m.b*n.d, m.c*n.a + m.d*n.c, m.c*n.b + m.d*n.d, origin.x, origin.y}
}

func (l *library) outMatrix() matrix {
	return matrix{l.outFloat(0), l.outFloat(1), l.outFloat(2), l.outFloat(3), l.outFloat(4), l.outFloat(5)}
}

func (l *library) matrixOf(object int) matrix {
	l.call("FPDFPageObj_GetMatrix", object, l.out)
	return l.outMatrix()
}

func boxAround(points ...point) layout.Box {
	b := layout.Box{Left: points[0].x, Top: points[0].y, Right: points[0].x, Bottom: points[0].y}
	for _, p := range points[1:] {
		b = layout.Box{Left: min(b.Left, p.x), Top: min(b.Top, p.y), Right: max(b.Right, p.x), Bottom: max(b.Bottom, p.y)}
	}
	return b
}

func isThin(b layout.Box) bool { return min(b.Right-b.Left, b.Bottom-b.Top) <= ruleWidth }

func (e *engine) readShapes(page int) {
	e.textObjects = e.textObjects[:0]
	for i := range e.call("FPDFPage_CountObjects", page) {
		e.readObject(e.call("FPDFPage_GetObject", page, i), fromPDF())
	}
}

func (e *engine) addShape(kind layout.ShapeKind, box layout.Box) {
	e.page.Shapes = append(e.page.Shapes, layout.Shape{Box: box, Kind: kind})
}

func (e *engine) readObject(object int, toPage matrix) {
	if len(e.page.Shapes) >= maxShapes {
		return
	}
	switch e.call("FPDFPageObj_GetType", object) {
	case objectText:
		e.textObjects = append(e.textObjects, object)
	case objectPath:
		e.readPath(object, toPage)
	case objectImage:
		// Some programs draw a rule as a picture of one pixel.
		if box := e.bounds(object, toPage); isThin(box) {
			e.addShape(layout.Rule, box)
		} else {
			e.addShape(layout.Image, box)
		}
	case objectForm:
		inner := e.matrixOf(object).then(toPage)
		for i := range e.call("FPDFFormObj_CountObjects", object) {
			e.readObject(e.call("FPDFFormObj_GetObject", object, i), inner)
		}
	}
}

func (l *library) bounds(object int, toPage matrix) layout.Box {
	l.call("FPDFPageObj_GetBounds", object, l.out, l.out+4, l.out+8, l.out+12)
	return boxAround(toPage.apply(point{l.outFloat(0), l.outFloat(1)}), toPage.apply(point{l.outFloat(2), l.outFloat(3)}))
}

func (e *engine) readPath(path int, toPage matrix) {
	e.call("FPDFPath_GetDrawMode", path, e.out, e.out+4)
	filled, stroked := e.int(e.out) != 0, e.int(e.out+4) != 0
	if !stroked && !filled {
		return
	}
	bounds := e.bounds(path, toPage)
	if isThin(bounds) {
		e.addShape(layout.Rule, bounds)
		return
	}
	// A white line may part shaded cells, but a white area is only a background.
	if !stroked && e.isWhite(path) {
		return
	}
	before := len(e.page.Shapes)
	if !e.readOutlines(path, e.matrixOf(path).then(toPage), stroked) {
		e.page.Shapes = e.page.Shapes[:before]
		e.addShape(layout.Curve, bounds)
	}
}

func (e *engine) isWhite(path int) bool {
	const nearly = 252
	if !e.ok("FPDFPageObj_GetFillColor", path, e.out, e.out+4, e.out+8, e.out+12) {
		return false
	}
	return min(e.int(e.out), e.int(e.out+4), e.int(e.out+8)) > nearly || e.int(e.out+12) == 0
}

// readOutlines adds a path's rules and fills. It reports false if the path is
// not made of level and upright lines, with at most small rounded corners.
func (e *engine) readOutlines(path int, toPage matrix, stroked bool) bool {
	const cornerSize = 8
	count := e.call("FPDFPath_CountSegments", path)
	if count > maxSegments {
		return false
	}
	var outline []point
	straight, bent := 0, 0
	for i := range count {
		segment := e.call("FPDFPath_GetPathSegment", path, i)
		kind := e.call("FPDFPathSegment_GetType", segment)
		e.call("FPDFPathSegment_GetPoint", segment, e.out, e.out+4)
		p := toPage.apply(point{e.outFloat(0), e.outFloat(1)})
		if kind == segmentMove || len(outline) == 0 {
			e.addOutline(outline, stroked)
			outline = append(outline[:0], p)
			continue
		}
		step := boxAround(outline[len(outline)-1], p)
		across, down := step.Right-step.Left, step.Bottom-step.Top
		switch {
		case kind == segmentLine && min(across, down) < 1:
			straight++
		case max(across, down) > cornerSize:
			return false
		default:
			bent++
		}
		outline = append(outline, p)
	}
	e.addOutline(outline, stroked)
	// A rounded corner is three points of a curve.
	return bent <= 3*straight
}

func (e *engine) addOutline(outline []point, stroked bool) {
	if len(outline) < 2 {
		return
	}
	box := boxAround(outline...)
	switch {
	case isThin(box):
		e.addShape(layout.Rule, box)
	case !stroked:
		e.addShape(layout.Fill, box)
	default:
		for i, p := range outline[1:] {
			if side := boxAround(outline[i], p); isThin(side) {
				e.addShape(layout.Rule, side)
			}
		}
	}
}
