package pdfium

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"testing"
)

func TestNoReadOfASoundFileFindsDamage(t *testing.T) {
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	fmt.Fprint(w, "BT (some words) Tj ET")
	w.Close()
	var file []byte
	for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
		file = fmt.Appendf(file, "1 0 obj<</Filter/FlateDecode>>stream%[1]s%[2]s%[1]sendstream%[1]sendobj 2 0 obj 33 endobj\n", lineEnd, &packed)
	}
	isFound := func(from, to int) bool {
		c := &damageCheck{file: bytes.NewReader(file)}
		if _, err := c.ReadAt(make([]byte, to-from), int64(from)); err != nil {
			t.Fatal(err)
		}
		return c.found
	}
	for from := range file {
		for to := from + 1; to <= len(file); to++ {
			if isFound(from, to) {
				t.Fatalf("it is found in %q", file[from:to])
			}
		}
	}
	start := bytes.Index(file, packed.Bytes())
	file[start+5] ^= 0xff
	if !isFound(start, start+packed.Len()) {
		t.Error("real damage is not found")
	}
}
