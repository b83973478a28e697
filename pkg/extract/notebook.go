package extract

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"strings"
	"sync"
	"unsafe"

	"github.com/tidwall/gjson"
)

const (
	// maxNotebook bounds a notebook, which is held in memory.
	maxNotebook = 128 << 20
	// maxCellText bounds the text of one cell with its outputs.
	maxCellText = 16 << 20
)

func readNotebook(ctx context.Context, doc Document, _ Options, yield func(Part) error) error {
	if doc.Size > maxNotebook {
		return pastLimit("It is larger than %d MB", maxNotebook>>20)
	}
	data := bytes.NewBuffer(make([]byte, 0, doc.Size+bytes.MinRead))
	if _, err := data.ReadFrom(withoutBOM(io.NewSectionReader(doc.Data, 0, doc.Size))); err != nil {
		return err
	}
	// gjson gives slices of this string, so the pictures are never copied.
	book := gjson.Parse(unsafe.String(unsafe.SliceData(data.Bytes()), data.Len()))
	cells := firstOf(book, "cells", "worksheets.0.cells")
	if !cells.IsArray() {
		return errors.New("no list of cells")
	}
	language := firstOf(book.Get("metadata"), "language_info.name", "kernelspec.language").Str

	gap := ""
	for _, cell := range cells.ForEach {
		text, err := notebookCell(ctx, cell, language)
		if err != nil {
			return err
		}
		if text == "" {
			continue
		}
		if err := yield(Part{Kind: Text, Text: []byte(gap + strings.ToValidUTF8(text, "\uFFFD"))}); err != nil {
			return err
		}
		gap = "\n"
	}
	// gjson reads what it can of a broken file, and doesn't complain.
	if !json.Valid(data.Bytes()) {
		return errors.New("not valid JSON")
	}
	return nil
}

func firstOf(object gjson.Result, paths ...string) (value gjson.Result) {
	for _, path := range paths {
		if value = object.Get(path); value.Exists() {
			break
		}
	}
	return value
}

func notebookCell(ctx context.Context, cell gjson.Result, language string) (string, error) {
	tooLong := func() error { return pastLimit("One of its cells holds more than %d MB of text", maxCellText>>20) }
	source := firstOf(cell, "source", "input")
	if len(source.Raw) > maxCellText {
		return "", tooLong()
	}
	text := cellText(source)
	if cell.Get("cell_type").Str != "code" {
		return text, ctx.Err()
	}
	var out strings.Builder
	out.WriteString(codeFence(cmp.Or(cell.Get("language").Str, language), text))
	var results strings.Builder
	for _, output := range cell.Get("outputs").ForEach {
		result, err := notebookOutput(ctx, output)
		if err != nil {
			return "", err
		}
		if results.WriteString(result); results.Len() > maxCellText {
			return "", tooLong()
		}
	}
	if results.Len() > 0 {
		out.WriteString("Output:\n" + codeFence("", results.String()))
	}
	return out.String(), ctx.Err()
}

func notebookOutput(ctx context.Context, output gjson.Result) (string, error) {
	if kind := output.Get("output_type").Str; kind == "error" || kind == "pyerr" {
		var text strings.Builder
		for _, line := range output.Get("traceback").ForEach {
			text.WriteString(cellText(line))
		}
		return cmp.Or(text.String(), output.Get("ename").Str+": "+output.Get("evalue").Str+"\n"), ctx.Err()
	}
	data := output.Get("data")
	if !data.Exists() {
		return cellText(output.Get("text")), ctx.Err()
	}

	forms, other := map[string]gjson.Result{}, ""
	for key, value := range data.ForEach {
		switch key.Str {
		case "text/plain", "text/markdown", "text/latex", "text/html":
			forms[key.Str] = value
		default:
			if other == "" || strings.HasPrefix(key.Str, "image/") {
				other = key.Str
			}
		}
	}
	// An object that displays itself leaves only its class, in angle brackets, as plain text.
	plain := cellText(forms["text/plain"])
	if plain != "" && (plain[0] != '<' || strings.Count(plain, "\n") > 1 || len(forms) == 1 && other == "") {
		if strings.HasPrefix(other, "image/") {
			plain += "[" + other + " left out]\n"
		}
		return plain, ctx.Err()
	}
	if text := cmp.Or(cellText(forms["text/markdown"]), cellText(forms["text/latex"])); text != "" {
		return text, ctx.Err()
	}
	if other != "" {
		return "[" + other + " left out]\n", ctx.Err()
	}
	if html := cellText(forms["text/html"]); html != "" {
		markdown, err := htmlToMarkdown(ctx, []byte(html))
		if _, unreadable := errors.AsType[*Error](err); unreadable {
			return "[text/html left out]\n", ctx.Err()
		}
		return string(markdown), err
	}
	return plain, ctx.Err()
}

var (
	terminalCodes = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\x1b\\[[0-9;?]*[A-Za-z]") })
	base64URLs    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`;base64,[A-Za-z0-9+/=]{64,}`) })
)

// cellText joins a string or a list of strings into whole lines, as the
// notebook shows them.
func cellText(value gjson.Result) string {
	text := value.Str
	if value.IsArray() {
		var joined strings.Builder
		for _, line := range value.ForEach {
			joined.WriteString(line.Str)
		}
		text = joined.String()
	}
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
	if text = strings.TrimRight(text, " \t\n"); text == "" {
		return ""
	}
	return text + "\n"
}
