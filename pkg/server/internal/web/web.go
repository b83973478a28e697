// Package web holds the web app: plain ES modules and CSS, with no build step.
// [Find] returns the file that a browser asks for.
package web

import (
	"cmp"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"
)

//go:embed *.html *.js *.css *.svg css elements
var files embed.FS

// File is one file of the app, as it is served.
type File struct {
	Data []byte
	Type string
	// Lasting says that its path never leads to other bytes.
	Lasting bool
}

// Version changes when any file does. The page loads its files from a folder of
// that name, so a browser keeps them, and asks for none of them at later visits.
var Version = sync.OnceValue(func() string {
	sum := sha256.New()
	_ = fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, _ error) error {
		data, _ := files.ReadFile(name) // Only a folder fails, and it counts by its name.
		_, err := fmt.Fprintf(sum, "%s %d %s", name, len(data), data)
		return err
	})
	return fmt.Sprintf("%.8x", sum.Sum(nil))
})

// Find returns the file at a URL's path. The page is at "/".
func Find(urlPath string) (File, bool) {
	name, version := cmp.Or(strings.TrimPrefix(urlPath, "/"), "index.html"), ""
	if versioned, ok := strings.CutPrefix(name, "app/"); ok {
		// A tab from before an upgrade still gets what it asks for, but doesn't keep it.
		version, name, _ = strings.Cut(versioned, "/")
	}
	data, err := files.ReadFile(name)
	if err != nil {
		return File{}, false
	}
	switch name {
	case "index.html":
		folder := "/app/" + Version() + "/"
		data = []byte(strings.NewReplacer(` href="`, ` href="`+folder, ` src="`, ` src="`+folder).Replace(string(data)))
	case "style.css":
		data = withImports(data)
	}
	return File{data, mediaType(name), version == Version()}, true
}

// withImports puts each sheet in the place of the line that imports it.
func withImports(sheet []byte) (whole []byte) {
	for line := range strings.Lines(string(sheet)) {
		name := strings.Trim(strings.TrimPrefix(line, "@import"), " \";\r\n")
		if imported, err := files.ReadFile(name); err == nil {
			line = string(imported)
		}
		whole = append(whole, line...)
	}
	return whole
}

// mediaType doesn't ask package mime, to which Windows' registry can give any
// type, while a browser insists on the right one.
func mediaType(name string) string {
	types := map[string]string{".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8", ".svg": "image/svg+xml"}
	return cmp.Or(types[path.Ext(name)], "text/html; charset=utf-8")
}
