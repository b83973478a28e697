package pdfium

import "testing"

func TestTeXTablesAreWhole(t *testing.T) {
	for font, want := range map[string]int{"CMSY10": 128, "CMEX10": 128, "CMMI10": 128, "": 32, "Arial": 0} {
		if got := len(texTable(font)); got != want {
			t.Errorf("%q has %d codes", font, got)
		}
	}
}

func TestHyphensAtLineEnds(t *testing.T) {
	for raw, want := range map[string]string{
		"an inter\x02national12 body":      "an international12 body\n",
		"is sk\x02ant-api03-x here":        "is sk-ant-api03-x here\n",
		"123e4567-e89b\x02a2d3-a456 again": "123e4567-e89b-a2d3-a456 again\n",
	} {
		if got := string(tidy(raw)); got != want {
			t.Errorf("%q became %q", raw, got)
		}
	}
}
