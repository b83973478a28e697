package fence

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func TestManyMentionsChangeNoAnswer(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"Makefile", "é", ".env", "a-b_1"} {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	exists := ExistsIn(dir, dir)
	for i := range 2 * listAfter {
		if exists(fmt.Sprint("user", i)) {
			t.Fatalf("user%d exists", i)
		}
	}
	for _, mention := range []string{"Makefile", "é", ".env", "a-b_1", "~", "~/.env", "nothing/../.env", " Makefile ", dir} {
		if !exists(mention) {
			t.Errorf("%q does not exist", mention)
		}
	}
}
