package server

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"sync"
	"time"

	"conch.example/conch.git/pkg/server/web"
)

// appPolicy allows no inline script or style, and nothing from another origin.
const appPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; font-src 'self'; " +
	"img-src 'self' blob: data:; media-src 'self' blob:; frame-src 'self'; worker-src 'self'; manifest-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// appFolder is the path under which the page loads its files. It changes when
// any of them does, so a browser keeps them, and makes no request for each of
// some forty at every visit.
var appFolder = sync.OnceValue(func() string {
	sum := sha256.New()
	_ = fs.WalkDir(web.Files, ".", func(name string, _ fs.DirEntry, _ error) error {
		data, _ := fs.ReadFile(web.Files, name) // Only a folder fails, and it counts by its name.
		_, err := fmt.Fprintf(sum, "%s %d %s", name, len(data), data)
		return err
	})
	return fmt.Sprintf("/app/%.8x/", sum.Sum(nil))
})

func serveApp(w http.ResponseWriter, r *http.Request) error {
	name, caching := cmp.Or(strings.TrimPrefix(r.URL.Path, "/"), "index.html"), "no-cache"
	if versioned, ok := strings.CutPrefix(name, "app/"); ok {
		// A tab from before an upgrade still gets what it asks for, but doesn't keep it.
		_, name, _ = strings.Cut(versioned, "/")
		if r.URL.Path == appFolder()+name {
			caching = "max-age=31536000, immutable"
		}
	}
	data, err := fs.ReadFile(web.Files, name)
	if err != nil {
		return errNoRoute
	}
	if name == "index.html" {
		data = []byte(strings.NewReplacer(` href="`, ` href="`+appFolder(), ` src="`, ` src="`+appFolder()).Replace(string(data)))
	}
	h := w.Header()
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		h.Set("Allow", "GET, HEAD")
		return errMethod
	}
	// Windows' registry can give these any type, and a browser insists on the right one.
	switch path.Ext(name) {
	case ".js":
		h.Set("Content-Type", "text/javascript; charset=utf-8")
	case ".css":
		h.Set("Content-Type", "text/css; charset=utf-8")
	case ".svg":
		h.Set("Content-Type", "image/svg+xml")
	}
	h.Set("Content-Security-Policy", appPolicy)
	h.Set("Cross-Origin-Opener-Policy", "same-origin")
	h.Set("Cache-Control", caching)
	h.Set("ETag", fmt.Sprintf(`"%.12x"`, sha256.Sum256(data)))
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(data))
	return nil
}
