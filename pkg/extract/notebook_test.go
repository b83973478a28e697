package extract

import (
	"strings"
	"testing"
)

const notebookType = "application/x-ipynb+json"

// In these, ' stands for a backtick and @ for some base64.
const (
	sampleNotebook = `{"cells": [
{"cell_type": "markdown", "source": ["# Title\n", "![](data:image/png;base64,@)"], "attachments": {"a.png": {"image/png": "aGkh"}}},
{"cell_type": "code", "source": [], "outputs": []},
{"cell_type": "code", "source": "print(\"'''\")", "outputs": [
  {"output_type": "stream", "text": ["10%\r", "100%\r\n", "caf\u00e9\n"]},
  {"output_type": "display_data", "data": {"image/png": ["aG\n", "kh\n"], "text/plain": ["<Figure size 640x480>"]}},
  {"output_type": "display_data", "data": {"text/html": "<b>bold</b>", "text/plain": "<IPython.core.display.HTML object>"}},
  {"output_type": "execute_result", "data": {"text/html": "<table></table>", "text/plain": ["   a\n", "0  1"]}},
  {"output_type": "display_data", "data": {"text/markdown": [], "text/plain": "<IPython.core.display.Markdown object>"}},
  {"output_type": "execute_result", "data": {"text/plain": "<class int>"}},
  {"output_type": "error", "ename": "E", "traceback": ["\u001b[0;31mKeyError\u001b[0m", "line 2"]}]}],
"metadata": {"kernelspec": {"language": "python"}}, "nbformat": 4}`
	sampleNotebookText = `# Title
![](data:image/png;base64,…)
<picture on line 2: hi!>

''''python
print("'''")
''''
Output:
'''
100%
café
'''
[Picture]
<picture on line 12: hi!>
'''
**bold**
   a
0  1
<class int>
KeyError
line 2
'''
`
)

func fillNotebook(s string) string {
	return strings.NewReplacer("'", "`", "@", strings.Repeat("iVBO", 50)).Replace(s)
}

func TestNotebookHeadingsAreLandmarks(t *testing.T) {
	const book = `{"cells": [{"source": "## One\n\na"}, {"source": "# Two\nb"}, {"source": "#3"}]}`
	var got string
	err := Read(t.Context(), documentOf(notebookType, []byte(book)), Options{}, func(p Part) error {
		got += p.Heading + ": " + string(p.Text)
		return nil
	})
	if want := "One: ## One\n\na\n\nTwo: # Two\nb\n\n#3\n"; got != want || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestNotebookCells(t *testing.T) {
	book := fillNotebook(sampleNotebook)
	for _, saved := range []string{book, "\ufeff" + book, strings.ReplaceAll(book, "\n", "\r\n")} {
		wantTranscript(t, notebookType, []byte(saved), fillNotebook(sampleNotebookText))
	}
	wantTranscript(t, notebookType, []byte(`{"cells": []}`), "")
	wantTranscript(t, notebookType, []byte(`{"worksheets": [{"cells": [{"cell_type": "code", "language": "r", "input": "1", "outputs": [{"text": "2"}]}]}]}`),
		"```r\n1\n```\nOutput:\n```\n2\n```\n")
}

func TestBadNotebooks(t *testing.T) {
	for _, book := range []string{"", "{}", "[1]", `{"cells": ` + strings.Repeat("[", 1<<20)} {
		wantTranscript(t, notebookType, []byte(book), damagedEnding)
	}
	wantTranscript(t, notebookType, []byte(`{"cells": [{"source": "kept"}, {"sou`), "kept\n"+damagedEnding)
}

func FuzzNotebook(f *testing.F) {
	fuzzTranscript(f, notebookType, []byte(fillNotebook(sampleNotebook)))
}
