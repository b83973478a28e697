// Package tools lets a model ask for more than a prompt could hold. Its four
// tools outline, search, read and query a chat's attachments, or some folders.
//
// Start with [ForAttachments] or [ForFolders], and give [Set.Tools] to an engine
// or call [Set.Serve]. Every result is masked, fenced and bounded. [Query] answers
// SQL over files for a program or a person.
package tools

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/dustin/go-humanize/english"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"conch.example/conch.git/internal/toolserver"
	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/picture"
	"conch.example/conch.git/pkg/prompt"
	"conch.example/conch.git/pkg/walk"
)

// Options says how files are read.
type Options struct {
	// Pictures holds the limits of a model that sees. If it is nil, no picture is given.
	Pictures *picture.Limits
	// Encoding is that of text which is not UTF-8. If empty, it is guessed.
	Encoding string
	// OCRLanguage is as in [prompt.Options].
	OCRLanguage string
	// Members holds the rules for an archive's members.
	Members walk.Options
}

// Set is the four tools over some files. It is safe for concurrent use.
type Set struct {
	opt   Options
	files finder

	mutex  sync.Mutex // held while tables are loaded
	loaded []*book    // the most recently used last
}

// ForAttachments returns tools that reach only these inputs, and of each only its
// Place. Of two with one name, the later comes first. An input's Cache, if it has
// one, also keeps its tables for the next process.
func ForAttachments(inputs []prompt.Input, opt Options) *Set {
	return &Set{opt: opt, files: attachments(inputs)}
}

// ForFolders returns tools that reach only what a walk of these folders gives: no
// credential file, nothing hidden or ignored, and no link that leads out.
func ForFolders(roots []string, opt Options) (*Set, error) {
	files, err := openFolders(roots)
	if err != nil {
		return nil, err
	}
	return &Set{opt: opt, files: files}, nil
}

// Close frees the files that the set holds open.
func (s *Set) Close() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, b := range s.loaded {
		b.close()
	}
	s.loaded = nil
	s.files.close()
}

// Serve offers the tools over the Model Context Protocol until in ends.
func (s *Set) Serve(ctx context.Context, in io.Reader, out io.Writer, version string) error {
	return toolserver.New(s.Tools(), version).Run(ctx, &mcp.IOTransport{Reader: io.NopCloser(in), Writer: neverClosed{out}})
}

type neverClosed struct{ io.Writer }

func (neverClosed) Close() error { return nil }

// arguments are those of any tool.
type arguments struct {
	Path    string      `json:"path"`
	Words   string      `json:"words"`
	SQL     string      `json:"sql"`
	Offset  json.Number `json:"offset"`
	Picture bool        `json:"picture"`
	OCR     bool        `json:"ocr"`
}

// call is one call of a tool.
type call struct {
	*Set
	ctx context.Context
	arguments
	maxBytes int
}

// maxResult bounds a result, however much room there is.
const maxResult = 40_000

// Tools returns outline, search, read and query.
func (s *Set) Tools() []engines.Tool {
	path := s.files.describePath()
	return []engines.Tool{
		s.tool("outline", (*call).outline,
			"List what is in a file or folder: a folder's files, a document's headings with their places, a source file's declarations, "+
				"or a table's columns with a profile of all rows.",
			parameter{"path", path + " Leave it out to list everything.", false}),
		s.tool("search", (*call).search,
			"Find the passages that best match some words, in documents, code, logs and tables, with their places. "+
				"It ranks, and takes no regular expression; it does not list every match.",
			parameter{"words", "Words, names or a \"quoted phrase\" that the passage is likely to hold.", true},
			parameter{"path", path + " Leave it out to search everything.", false}),
		s.tool("read", (*call).read,
			"Read a file as text: PDF, Word, Excel, PowerPoint, mail, a file in an archive, or plain text. Pictures and scanned pages come as pictures.",
			parameter{"path", path + " It may end in a place: report.pdf#12-14 for pages or slides, book.xlsx#Orders or book.xlsx#Orders:100-200 " +
				"for a sheet or its rows, main.go#100-200 for lines.", true},
			parameter{"offset", "Only to go on where an earlier result ended: the number that it gave. It is no line number.", false},
			parameter{"picture", "Set it to also get a PDF's pages as pictures, up to 4.", false},
			parameter{"ocr", "Set it if you can't see pictures, to get the text of a scan or a picture instead.", false}),
		s.tool("query", (*call).query,
			"Run one read-only SQLite SELECT over ALL rows of a CSV, TSV or JSON Lines file or a workbook. Use it for every count, sum or ranking: "+
				"never work one out from a sample. A file's one table is t, and sheets go by their names. Dates are ISO text. "+
				"Total rows are already left out, and rowid is a row's line or its number in the sheet. Division keeps the fraction (7/2 is 3.5): use floor() to drop it.",
			parameter{"path", path + " For a folder, each table goes by its file's name without the extension.", true},
			parameter{"sql", "The SELECT statement. Put names with spaces in double quotes. With an empty one, you get the tables and their columns.", true}),
	}
}

type parameter struct {
	name, description string
	required          bool
}

func (s *Set) tool(name string, run func(*call) (engines.Message, error), description string, parameters ...parameter) engines.Tool {
	properties, required, names := map[string]any{}, []string{}, []string{}
	for _, p := range parameters {
		kind := cmp.Or(map[string]string{"offset": "integer", "picture": "boolean", "ocr": "boolean"}[p.name], "string")
		properties[p.name] = map[string]string{"type": kind, "description": p.description}
		names = append(names, p.name)
		if p.required {
			required = append(required, p.name)
		}
	}
	schema, _ := json.Marshal(map[string]any{"type": "object", "properties": properties, "required": required}) // Strings always encode.
	return engines.Tool{Name: name, Description: description, Schema: schema,
		Run: func(ctx context.Context, raw json.RawMessage, maxBytes int) (engines.Message, error) {
			c := &call{Set: s, ctx: ctx, maxBytes: min(maxBytes, maxResult)}
			decoder := json.NewDecoder(bytes.NewReader(raw))
			decoder.DisallowUnknownFields()
			if err := decoder.Decode(&c.arguments); err != nil {
				return engines.Message{}, c.forModel(fmt.Errorf("%s takes %s: %s", name, english.WordSeries(names, "and"), strings.TrimPrefix(err.Error(), "json: ")))
			}
			result, err := run(c)
			if err == nil && len(result.Text) > c.maxBytes {
				err = errNoRoom
			}
			if err != nil {
				return engines.Message{}, c.forModel(err)
			}
			return result, nil
		}}
}

var errNoRoom = errors.New("there is no room left for the result; ask for less, or answer with what you have")
