package xls

import (
	"strconv"
	"strings"

	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/raw"
)

// results finds out whether a sheet's formulas were worked out. Programs other than
// spreadsheets save 0 or an empty text, and leave the work to Excel.
type results struct {
	// hasIndex is set by a record that Excel writes, and such programs mostly don't.
	hasIndex bool
	// Whether any formula has another result, and any that asks to be worked out.
	anyReal, anyAskingReal bool
}

// parseResult takes a formula's fields from its result on.
func parseResult(fields raw.Bytes) (isBlank, asksForWork bool) {
	const emptyText, onLoad = 3, 0x2
	return fields.U64(0) == 0 || fields.U8(0) == emptyText && fields.U16(6) == 0xFFFF, fields.U8(8)&onLoad != 0
}

func (r *results) add(fields raw.Bytes) {
	isBlank, asks := parseResult(fields)
	r.anyReal = r.anyReal || !isBlank
	r.anyAskingReal = r.anyAskingReal || asks && !isBlank
}

func (s *sheetReader) lacksResult(fields raw.Bytes) bool {
	isBlank, asks := parseResult(fields)
	switch {
	case !isBlank || s.isFromCalc || s.version < biff5:
		return false
	case asks:
		return !s.results.anyAskingReal
	}
	return !s.results.anyReal && !s.results.hasIndex && !s.hasEngine
}

// A decompiler turns a formula's tokens, which are in postfix order, back into text.
type decompiler struct {
	*workbook
	stack []string
}

// formulaText spells a formula out, if it has only the usual operators and functions.
func (w *workbook) formulaText(fields raw.Bytes) string {
	const maxTokens = 4 << 10
	d := decompiler{workbook: w}
	tokens := fields.Slice(16, fields.U16(14))
	w.b.Spend(len(tokens) * len(tokens) / 8)
	for size := 1; w.version == biff8 && size > 0 && len(tokens) > 0 && len(tokens) < maxTokens; tokens = tokens.From(size) {
		size = d.token(tokens)
	}
	if len(tokens) > 0 || len(d.stack) != 1 {
		return "=(a formula with no saved result)"
	}
	return "=" + d.stack[0]
}

// apply joins the last n operands. It returns size, or 0 if there are fewer.
func (d *decompiler) apply(size, n int, before, between, after string) int {
	first := len(d.stack) - n
	if first < 0 {
		return 0
	}
	d.stack = append(d.stack[:first], before+strings.Join(d.stack[first:], between)+after)
	return size
}

func (d *decompiler) push(size int, operand string) int { return d.apply(size, 0, operand, "", "") }

// token reads one, and returns its size, or 0 if it is not known.
func (d *decompiler) token(data raw.Bytes) int {
	operators := [...]string{0x03: "+", "-", "*", "/", "^", "&", "<", "<=", "=", ">=", ">", "<>", " ", ",", ":", "+", "-"}
	switch kind := data.U8(0); {
	case kind >= 0x20:
		// Two bits say whether a reference or a value is wanted.
		return d.operand(kind&0x1F, data)
	case kind >= 0x03 && kind <= 0x11:
		return d.apply(1, 2, "", operators[kind], "")
	case kind == 0x12, kind == 0x13:
		return d.apply(1, 1, operators[kind], "", "")
	case kind == 0x14:
		return d.apply(1, 1, "", "", "%")
	case kind == 0x15:
		return d.apply(1, 1, "(", "", ")")
	case kind == 0x16:
		return d.push(1, "")
	case kind == 0x17:
		size, text := data.U8(1), raw.AppendNarrow(nil, data.Slice(3, data.U8(1)))
		if data.U8(2)&1 != 0 {
			size *= 2
			text = raw.AppendUTF16(nil, data.Slice(3, size))
		}
		return d.push(3+size, `"`+strings.ReplaceAll(string(text), `"`, `""`)+`"`)
	case kind == 0x19:
		return d.hint(data)
	case kind == 0x1C:
		return d.push(2, ErrorName(data.U8(1)))
	case kind == 0x1D:
		return d.push(2, strings.ToUpper(strconv.FormatBool(data.U8(1) != 0)))
	case kind == 0x1E:
		return d.push(3, strconv.Itoa(data.U16(1)))
	case kind == 0x1F:
		return d.push(9, strconv.FormatFloat(data.F64(1), 'G', 15, 64))
	}
	return 0
}

// hint reads a token that speeds Excel up. Only that for a sum means anything.
func (d *decompiler) hint(data raw.Bytes) int {
	const choice, sum = 0x04, 0x10
	switch data.U8(1) {
	case choice:
		return 6 + 2*data.U16(2)
	case sum:
		return d.apply(4, 1, "SUM(", "", ")")
	}
	return 4
}

func (d *decompiler) operand(kind int, data raw.Bytes) int {
	const fixedCall, call, cell, area, cached, cellOnSheet, areaOnSheet = 0x01, 0x02, 0x04, 0x05, 0x09, 0x1A, 0x1B
	size, prefix := 1, ""
	if kind == cellOnSheet || kind == areaOnSheet {
		name, ok := d.referencedSheet(data.U16(1))
		if !ok {
			return 0
		}
		size, prefix = 3, "'"+name+"'!"
	}
	fields := data.From(size)
	switch kind {
	case fixedCall:
		if name, count := function(fields.U16(0)); name != "" {
			return d.apply(3, count, name+"(", ",", ")")
		}
	case call:
		if name, _ := function(fields.U16(1)); name != "" {
			return d.apply(4, fields.U8(0), name+"(", ",", ")")
		}
	case cell, cellOnSheet:
		return d.push(size+4, prefix+reference(fields.U16(0), fields.U16(2)))
	case area, areaOnSheet:
		return d.push(size+8, prefix+reference(fields.U16(0), fields.U16(4))+":"+reference(fields.U16(2), fields.U16(6)))
	case cached:
		return 3
	}
	return 0
}

// referencedSheet looks a sheet up, unless it may be one of another workbook.
func (w *workbook) referencedSheet(index int) (string, bool) {
	entry := w.references.Slice(2+6*index, 6)
	if len(entry) < 6 || w.linkedBooks > 1 || entry.U16(2) != entry.U16(4) || entry.U16(2) >= len(w.sheets) {
		return "", false
	}
	return w.sheets[entry.U16(2)].Name, true
}

func reference(row, column int) string {
	const relativeColumn, relativeRow = 0x4000, 0x8000
	fixed := func(flag int) string {
		if column&flag != 0 {
			return ""
		}
		return "$"
	}
	return fixed(relativeColumn) + doc.ColumnName(column&0x3FFF+1) + fixed(relativeRow) + strconv.Itoa(row+1)
}

// functions has the usual ones, each with its number and its count of arguments, where
// that is fixed.
const functions = " 0=COUNT 1=IF 2=ISNA/1 3=ISERROR/1 4=SUM 5=AVERAGE 6=MIN 7=MAX 8=ROW 9=COLUMN 10=NA 11=NPV 12=STDEV" +
	" 15=SIN/1 16=COS/1 17=TAN/1 19=PI 20=SQRT/1 21=EXP/1 22=LN/1 23=LOG10/1 24=ABS/1 25=INT/1 26=SIGN/1 27=ROUND/2" +
	" 28=LOOKUP 29=INDEX 30=REPT/2 31=MID/3 32=LEN/1 33=VALUE/1 34=TRUE 35=FALSE 36=AND 37=OR 38=NOT/1 39=MOD/2 46=VAR" +
	" 48=TEXT/2 56=PV 57=FV 58=NPER 59=PMT 60=RATE 62=IRR 63=RAND 64=MATCH 65=DATE/3 66=TIME/3 67=DAY/1 68=MONTH/1" +
	" 69=YEAR/1 70=WEEKDAY 71=HOUR/1 72=MINUTE/1 73=SECOND/1 74=NOW 78=OFFSET 82=SEARCH 100=CHOOSE 101=HLOOKUP" +
	" 102=VLOOKUP 109=LOG 111=CHAR/1 112=LOWER/1 113=UPPER/1 115=LEFT 116=RIGHT 118=TRIM/1 119=REPLACE/4 120=SUBSTITUTE" +
	" 124=FIND 126=ISERR/1 127=ISTEXT/1 128=ISNUMBER/1 129=ISBLANK/1 148=INDIRECT 169=COUNTA 183=PRODUCT 197=TRUNC" +
	" 212=ROUNDUP/2 213=ROUNDDOWN/2 216=RANK 221=TODAY 227=MEDIAN 228=SUMPRODUCT 285=FLOOR/2 288=CEILING/2 325=LARGE/2" +
	" 326=SMALL/2 336=CONCATENATE 337=POWER/2 344=SUBTOTAL 345=SUMIF 346=COUNTIF/2 347=COUNTBLANK/1 359=HYPERLINK"

func function(number int) (name string, arguments int) {
	_, entry, _ := strings.Cut(functions, " "+strconv.Itoa(number)+"=")
	entry, _, _ = strings.Cut(entry, " ")
	name, count, _ := strings.Cut(entry, "/")
	arguments, _ = strconv.Atoi(count)
	return name, arguments
}
