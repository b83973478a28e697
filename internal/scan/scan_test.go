package scan

import (
	"fmt"
	"testing"
)

func ExampleTrail() {
	var trail Trail
	trail.Pass([]byte("write to sam"))
	piece := []byte("e@example.com")
	fmt.Printf("%s\n", trail.Before(piece, Index(piece, 0, '@')))
	// Output: same
}

func TestLineEnd(t *testing.T) {
	for text, want := range map[string]byte{
		"":                            '\n',
		"a\r":                         '\n',
		"a\r\nb\r\n":                  '\n',
		"10%\r20%\r30%\ndone\n":       '\n',
		"10%\r20%\r5\" disk\ndone\n":  '\n',
		"\"a\rb\",c\n":                '\n',
		"\"a\nb\"\r\"cut\noff":        '\r',
		"a\rb\r":                      '\r',
		"a,b\r\"two\nlines\",c\r":     '\r',
		"\"two\nlines\",c\r1,\"2\"\r": '\r',
	} {
		if got := LineEnd([]byte(text)); got != want {
			t.Errorf("%q has %q", text, got)
		}
	}
}
