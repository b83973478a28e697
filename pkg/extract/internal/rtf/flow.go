package rtf

import (
	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/grid"
)

// A flow gathers the paragraphs of the body, or of a note, header or text box. RTF
// has no start or end of a table: each paragraph says how deep in tables it lies.
type flow struct {
	b      *doc.Builder
	line   *doc.Line
	tables []table // those that are open, the outermost first
	// label is the number or bullet that the file spells out for this paragraph.
	label     string
	dropCap   bool
	isEndnote bool
	// The cells of a row are described apart from their text, before it or after.
	layout, nestedLayout rowLayout
}

type table struct {
	rows grid.Table
	row  []grid.Cell
	cell doc.Blocks
}

type rowLayout struct {
	edges []int // from the row's left end
	// covered has a bit for each cell that a vertical merge covers.
	covered uint64
}

// put adds what fill writes to the cell that is open at a depth, or to the flow.
func (f *flow) put(depth int, fill func()) {
	if depth == 0 {
		fill()
		return
	}
	t := &f.tables[depth-1]
	t.cell = append(t.cell, f.b.Capture(fill)...)
}

// reach closes the tables below a depth, and opens those up to it.
func (f *flow) reach(depth int) {
	for len(f.tables) > depth {
		f.endRow(rowLayout{})
		last := len(f.tables) - 1
		rows := f.tables[last].rows
		f.tables = f.tables[:last]
		f.put(last, func() { rows.End(f.b) })
	}
	for len(f.tables) < depth {
		f.tables = append(f.tables, table{rows: grid.Table{Nested: len(f.tables) > 0}})
	}
}

func (f *flow) endParagraph(depth int, role doc.Role) {
	if depth == 0 && len(f.tables) > 0 && len(f.tables[0].row) > 0 {
		// Some writers don't mark the paragraphs in the middle of a row.
		depth = 1
	}
	f.reach(depth)
	f.put(depth, func() { f.line.End(role) })
	f.label = ""
}

// endCell ends the cell of the innermost table.
func (f *flow) endCell() {
	t := &f.tables[len(f.tables)-1]
	if f.b.Hold(doc.EntryCost / 2) {
		t.row, t.cell = append(t.row, grid.Cell{Blocks: t.cell}), nil
	}
}

// endRow ends the row of the innermost table, if it has any cells.
func (f *flow) endRow(layout rowLayout) {
	t := &f.tables[len(f.tables)-1]
	if len(t.cell) > 0 {
		f.endCell()
	}
	for i := range t.row {
		t.row[i].Left = grid.Left(layout.edges, i)
		if layout.covered>>i&1 != 0 {
			t.row[i].Blocks = nil
		}
	}
	if len(t.row) > 0 {
		t.rows.AddRow(f.b, t.row)
		t.row = nil
	}
}

// tableWord handles the control words of tables.
func (r *reader) tableWord() {
	f := r.flow
	layout := &f.layout
	if r.inNestedRow {
		layout = &f.nestedLayout
	}
	const maxCells = 1 << 10
	switch string(r.s.text) {
	case "trowd":
		*layout = rowLayout{edges: append(layout.edges[:0], 0)}
	case "trleft":
		if len(layout.edges) > 0 {
			layout.edges[0] = r.s.number
		}
	case "cellx":
		if len(layout.edges) > 0 && len(layout.edges) < maxCells {
			layout.edges = append(layout.edges, r.s.number)
		}
	case "clvmrg":
		layout.covered |= 1 << max(0, len(layout.edges)-1)
	case "cell":
		f.endParagraph(1, r.role())
		f.endCell()
	case "nestcell":
		f.endParagraph(max(r.tableDepth(), 2), r.role())
		f.endCell()
	case "row":
		f.reach(1)
		r.endRow(f.layout)
	case "nestrow":
		f.reach(max(r.tableDepth(), 2))
		r.endRow(f.nestedLayout)
	}
}

func (r *reader) endRow(layout rowLayout) {
	t := &r.flow.tables[len(r.flow.tables)-1]
	if r.deleted && grid.IsEmpty(t.row) {
		t.row = nil
	}
	r.flow.endRow(layout)
}

func (r *reader) tableDepth() int {
	if r.inTable {
		return max(r.nesting, 1)
	}
	return r.nesting
}
