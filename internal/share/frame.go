package share

import (
	"bytes"

	"conch.example/conch.git/pkg/fence"
)

// Frame returns all of a prompt that is no attachment's: the block's own lines,
// and the words. It takes its room before any attachment does.
func Frame(words string) []byte {
	var text bytes.Buffer
	block := fence.Writer{W: &text}
	_, _ = block.Write(nil) // A buffer takes all.
	_ = block.End(words)
	return text.Bytes()
}
