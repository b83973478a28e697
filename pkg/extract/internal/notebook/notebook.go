// Package notebook reads Jupyter notebooks.
package notebook

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/segmentio/encoding/json"
	"github.com/tidwall/gjson"

	"conch.example/conch.git/internal/charset"
	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/markdown"
	"conch.example/conch.git/pkg/extract/internal/web"
)

const (
	// maxNotebook bounds a notebook, which is held in memory.
	maxNotebook = 128 << 20
	// maxCellText bounds the text of one cell with its outputs.
	maxCellText = 16 << 20
)

// Read reads a notebook.
func Read(b *doc.Builder, f doc.File) error {
	if f.Size > maxNotebook {
		return doc.PastLimit("It is larger than %d MB", maxNotebook>>20)
	}
	data := bytes.NewBuffer(make([]byte, 0, f.Size+bytes.MinRead))
	if _, err := data.ReadFrom(charset.SkipMark(f.Stream())); err != nil {
		return err
	}
	// gjson gives slices of this string, so the pictures are never copied.
	book := fieldsOf(gjson.Parse(unsafe.String(unsafe.SliceData(data.Bytes()), data.Len())))
	cells := book.first("cells")
	if !cells.Exists() {
		cells = book.first("worksheets").Get("0.cells")
	}
	if !cells.IsArray() {
		return errors.New("no list of cells")
	}
	metadata := book.first("metadata")
	language := cmp.Or(metadata.Get("language_info.name").Str, metadata.Get("kernelspec.language").Str)

	for _, cell := range cells.ForEach {
		addCell(b, fieldsOf(cell), language)
		if !b.OK() {
			return nil
		}
	}
	// gjson reads what it can of a broken file, and doesn't complain.
	return check(data.Bytes())
}

func check(data []byte) error {
	// The validator recurses without a bound of its own.
	const deepest = 10_000
	for tokens := json.NewTokenizer(data); tokens.Next(); {
		if tokens.Depth > deepest {
			return errors.New("nested too deep")
		}
	}
	if !json.Valid(data) {
		return errors.New("not valid JSON")
	}
	return nil
}

// fields are those of a JSON object. Each look-up in the object itself would pass over
// the pictures in it again.
type fields map[string]gjson.Result

func fieldsOf(object gjson.Result) fields {
	const most = 100
	all := fields{}
	for key, value := range object.ForEach {
		if len(all) < most {
			all[key.Str] = value
		}
	}
	return all
}

// first returns the first of these fields that is there.
func (f fields) first(names ...string) gjson.Result {
	for _, name := range names {
		if value, ok := f[name]; ok {
			return value
		}
	}
	return gjson.Result{}
}

func tooLong() error {
	return doc.PastLimit("One of its cells holds more than %d MB of text", maxCellText>>20)
}

func addCell(b *doc.Builder, cell fields, language string) {
	source := cell.first("source", "input")
	if len(source.Raw) > maxCellText {
		b.Fail(tooLong())
		return
	}
	text := cellText(source)
	if cell["cell_type"].Str == "code" {
		b.Code(cmp.Or(cell["language"].Str, language), text)
		addOutputs(b, cell["outputs"], text != "")
		return
	}
	addMarkdown(b, text)
	for _, forms := range cell["attachments"].ForEach {
		if picture := fieldsOf(forms).first(pictureTypes[:]...); picture.Exists() {
			b.Paragraph(doc.Picture{Unmarked: true, Open: opener(picture)}.Text())
		}
	}
}

// addOutputs puts the text in fences, and the pictures between them.
func addOutputs(b *doc.Builder, outputs gjson.Result, afterCode bool) {
	var lines strings.Builder
	labelled := false
	add := func(block doc.Block) {
		if block.Text.IsEmpty() {
			return
		}
		if !labelled {
			b.Add(doc.Block{Kind: doc.Verbatim, Text: doc.Label("Output:"), Tight: afterCode})
		}
		labelled, block.Tight = true, true
		b.Add(block)
	}
	endLines := func() {
		add(doc.Block{Kind: doc.Code, Text: doc.Plain(lines.String())})
		lines.Reset()
	}
	for _, output := range outputs.ForEach {
		text, picture := readOutput(b, fieldsOf(output))
		lines.WriteString(text)
		if lines.Len() > maxCellText {
			b.Fail(tooLong())
		}
		if !b.OK() {
			return
		}
		if picture.Exists() {
			endLines()
			add(doc.Block{Text: doc.Picture{Open: opener(picture)}.Text()})
		}
	}
	endLines()
}

// addMarkdown adds a cell as it is. The heading that it starts with is a landmark.
func addMarkdown(b *doc.Builder, text string) {
	first, rest, _ := strings.Cut(text, "\n")
	marks, title, _ := strings.Cut(first, " ")
	isHeading := len(marks) >= 1 && len(marks) <= 6 && strings.Trim(marks, "#") == ""
	if !isHeading || title == "" || title != doc.OneLine(title) || strings.HasPrefix(rest, "\n\n") {
		b.Verbatim(text)
		return
	}
	b.Heading(len(marks), doc.Plain(title))
	b.Add(doc.Block{Kind: doc.Verbatim, Text: doc.Plain(rest), Tight: !strings.HasPrefix(rest, "\n")})
}

// pictureTypes are the forms of an output that are passed on as pictures. The short
// names are those of format 3.
var pictureTypes = [...]string{"image/png", "image/jpeg", "image/gif", "image/webp", "png", "jpeg"}

// opener gives a picture that is in base64.
func opener(value gjson.Result) doc.Opener {
	return func() (io.Reader, error) {
		return base64.NewDecoder(base64.StdEncoding, strings.NewReader(joined(value))), nil
	}
}

func readOutput(b *doc.Builder, output fields) (text string, picture gjson.Result) {
	if kind := output["output_type"].Str; kind == "error" || kind == "pyerr" {
		var trace strings.Builder
		for _, line := range output["traceback"].ForEach {
			trace.WriteString(cellText(line))
		}
		return cmp.Or(trace.String(), output["ename"].Str+": "+output["evalue"].Str+"\n"), picture
	}
	if !output["data"].Exists() {
		return cellText(output["text"]), output.first(pictureTypes[:]...)
	}
	forms := fieldsOf(output["data"])
	picture = forms.first(pictureTypes[:]...)
	plain := cellText(forms["text/plain"])
	if len(forms) > 2 || len(forms) == 2 && (plain == "" || !picture.Exists()) { // Only one form is given.
		b.Unshown()
	}
	// An object that displays itself leaves only its class, in angle brackets, as plain text.
	if plain != "" && (plain[0] != '<' || strings.Count(plain, "\n") > 1 || len(forms) == 1) {
		return plain, picture
	}
	if text := cmp.Or(cellText(forms["text/markdown"]), cellText(forms["text/latex"])); text != "" || picture.Exists() {
		return text, picture
	}
	return richText(b, forms), picture
}

// richText gives an output that has no plain form.
func richText(b *doc.Builder, forms fields) (text string) {
	if data, ok := forms["application/json"]; ok {
		return doc.OneLine(data.Raw) + "\n"
	}
	page := web.Page{Source: []byte(joined(forms["text/html"]))}
	err := b.Try(func() { text = markdown.String(b.Limits, b.Capture(func() { page.Add(b) })) })
	if err == nil && text != "" {
		return text
	}
	// These are empty by now, or show nothing of their own.
	for _, form := range [...]string{"text/plain", "text/markdown", "text/latex", "application/javascript"} {
		delete(forms, form)
	}
	if err == nil {
		delete(forms, "text/html")
	}
	if len(forms) == 0 {
		return ""
	}
	b.NoteOnce(doc.Lost, "Some of its outputs, such as interactive charts, can't be read.")
	return "[" + slices.Min(slices.Collect(maps.Keys(forms))) + " left out]\n"
}

var (
	terminalCodes = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\x1b\\[[0-9;?]*[A-Za-z]") })
	base64URLs    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`;base64,[A-Za-z0-9+/=]{64,}`) })
)

// joined gives a string, or a list of strings as one.
func joined(value gjson.Result) string {
	if !value.IsArray() {
		return value.Str
	}
	var all strings.Builder
	for _, line := range value.ForEach {
		all.WriteString(line.Str)
	}
	return all.String()
}

// cellText gives whole lines, as the notebook shows them.
func cellText(value gjson.Result) string {
	text := joined(value)
	if strings.Contains(text, "\x1b[") {
		text = terminalCodes().ReplaceAllLiteralString(text, "")
	}
	if strings.Contains(text, ";base64,") {
		text = base64URLs().ReplaceAllLiteralString(text, ";base64,…")
	}
	if strings.Contains(text, "\r") { // A progress bar redraws its line.
		var shown strings.Builder
		for line := range strings.Lines(text) {
			line = strings.TrimRight(line, "\r\n")
			shown.WriteString(line[strings.LastIndexByte(line, '\r')+1:] + "\n")
		}
		text = shown.String()
	}
	text = strings.TrimRight(text, " \t\n")
	if text == "" {
		return ""
	}
	return text + "\n"
}
