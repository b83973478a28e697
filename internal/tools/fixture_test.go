package tools

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"html"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"conch.example/conch.git/internal/enginetest"
	"conch.example/conch.git/internal/reading"
	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/picture"
	"conch.example/conch.git/pkg/prompt"
)

// token is put together here, so that no scanner takes this file for a leak.
var token = "ghp_" + strings.Repeat("aB3dE6", 6)

var seeing = Options{Pictures: &picture.Limits{Side: 1568}}

func TestMain(m *testing.M) {
	// The PDF reader is compiled into the cache, which must not be the person's.
	dir, err := os.MkdirTemp("", "conch-cache-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LOCALAPPDATA"} {
		_ = os.Setenv(name, dir)
	}
	m.Run()
}

// rig calls a set's tools as a model does.
type rig struct {
	*testing.T
	set      *Set
	maxBytes int
	pictures []engines.File // of the last result
}

func withAttachments(t *testing.T, inputs ...prompt.Input) *rig {
	set := ForAttachments(inputs, seeing)
	t.Cleanup(set.Close)
	return &rig{T: t, set: set, maxBytes: 20_000}
}

func withFolders(t *testing.T, roots ...string) *rig {
	set, err := ForFolders(roots, seeing)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(set.Close)
	return &rig{T: t, set: set, maxBytes: 20_000}
}

func input(name, place, content string) prompt.Input {
	return prompt.Input{Name: name, Place: place, Open: reading.OpenBytes([]byte(content))}
}

// call returns a result, or "error: " and the reason. The arguments are names and values in turn.
func (r *rig) call(name string, arguments ...any) string {
	r.Helper()
	named := map[string]any{}
	for pair := range slices.Chunk(arguments, 2) {
		named[pair[0].(string)] = pair[1]
	}
	raw, _ := json.Marshal(named)
	tools := r.set.Tools()
	result, err := tools[slices.IndexFunc(tools, func(t engines.Tool) bool { return t.Name == name })].Run(r.Context(), raw, r.maxBytes)
	r.pictures = result.Pictures
	if err != nil {
		result.Text = "error: " + err.Error()
	}
	if len(result.Text) > r.maxBytes {
		r.Errorf("%s %s gives %d bytes", name, raw, len(result.Text))
	}
	return result.Text
}

// everyWay returns what all four tools give for a path.
func (r *rig) everyWay(path, words string) string {
	r.Helper()
	return r.call("outline", "path", path) + r.call("read", "path", path) + r.call("search", "path", path, "words", words) +
		r.call("query", "path", path, "sql", "select * from t") + r.call("query", "path", path, "sql", "")
}

func (r *rig) has(text string, wanted ...string) {
	r.Helper()
	enginetest.Has(r.T, text, wanted...)
}

func (r *rig) lacks(text string, unwanted ...string) {
	r.Helper()
	enginetest.Lacks(r.T, text, unwanted...)
}

// writeFiles makes a folder of files, from names and contents in turn.
func writeFiles(t *testing.T, files ...string) string {
	dir := t.TempDir()
	for pair := range slices.Chunk(files, 2) {
		path := filepath.Join(dir, pair[0])
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(pair[1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func zipOf(files ...string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for pair := range slices.Chunk(files, 2) {
		f, _ := w.Create(pair[0])
		_, _ = f.Write([]byte(pair[1]))
	}
	_ = w.Close()
	return out.String()
}

// workbook makes an XLSX from sheets' names and rows in turn. A name or a row that
// starts with "!" is hidden. Numbers are shown without decimals.
func workbook(sheets ...string) string {
	const relation = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	list, relations := "", `<Relationship Id="s" Type="`+relation+`/styles" Target="styles.xml"/>`
	var files []string
	for i := 0; i < len(sheets); i += 2 {
		name, hidden := strings.CutPrefix(sheets[i], "!")
		list += fmt.Sprintf(`<sheet name="%s" state="%s" r:id="r%d"/>`, name, map[bool]string{true: "hidden", false: "visible"}[hidden], i)
		relations += fmt.Sprintf(`<Relationship Id="r%d" Type="%s/worksheet" Target="s%[1]d.xml"/>`, i, relation)
		var rows strings.Builder
		for row := range strings.SplitSeq(sheets[i+1], "\n") {
			row, hidden := strings.CutPrefix(row, "!")
			fmt.Fprintf(&rows, `<row hidden="%v">`, hidden)
			for cell := range strings.SplitSeq(row, ",") {
				if _, err := strconv.ParseFloat(cell, 64); err == nil {
					fmt.Fprintf(&rows, `<c s="1"><v>%s</v></c>`, cell)
				} else {
					fmt.Fprintf(&rows, `<c t="inlineStr"><is><t>%s</t></is></c>`, html.EscapeString(cell))
				}
			}
			rows.WriteString("</row>")
		}
		files = append(files, fmt.Sprintf("xl/s%d.xml", i), "<worksheet><sheetData>"+rows.String()+"</sheetData></worksheet>")
	}
	return zipOf(append([]string{
		"[Content_Types].xml", "<Types/>",
		"_rels/.rels", `<Relationships><Relationship Id="r" Type="` + relation + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`,
		"xl/workbook.xml", `<workbook xmlns:r="` + relation + `"><sheets>` + list + "</sheets></workbook>",
		"xl/_rels/workbook.xml.rels", "<Relationships>" + relations + "</Relationships>",
		"xl/styles.xml", `<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="1"/></cellXfs></styleSheet>`,
	}, files...)...)
}

// pdfOf makes a PDF with a line of text on each page. A page with none is black, as a scan has no text either.
func pdfOf(pages ...string) string {
	kids, objects := "", ""
	for i, text := range pages {
		n, stream := 3+2*i, "BT /F1 12 Tf 20 100 Td ("+text+") Tj ET"
		if text == "" {
			stream = "600 0 0 600 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 00> EI"
		}
		kids += fmt.Sprint(n, " 0 R ")
		objects += fmt.Sprintf("%d 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 600 600]/Contents %d 0 R"+
			"/Resources<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj\n%[2]d 0 obj <</Length %d>> stream\n%s\nendstream endobj\n",
			n, n+1, len(stream), stream)
	}
	return fmt.Sprintf("%%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n2 0 obj <</Type/Pages/Kids[%s]/Count %d>> endobj\n%strailer <</Root 1 0 R>>\n%%%%EOF\n",
		kids, len(pages), objects)
}

func pngOf(side int) string {
	var out bytes.Buffer
	_ = png.Encode(&out, image.NewGray(image.Rect(0, 0, side, side)))
	return out.String()
}
