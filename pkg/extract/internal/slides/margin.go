package slides

// Background labels the text of a master slide that is along neither edge, such as a watermark.
const Background = "Background"

// LabelAt returns "Header", "Footer" or [Background] for a shape on a slide of this height.
func LabelAt(box Box, height float64) string {
	const edge = 0.12
	switch middle := box.Top + box.Height/2; {
	case height <= 0:
		return Background
	case middle < edge*height:
		return "Header"
	case middle > (1-edge)*height:
		return "Footer"
	}
	return Background
}
