// Package web holds the web app: plain ES modules and CSS, which the gateway
// serves as they are. There is no build step.
package web

import (
	"embed"
	"io/fs"
)

//go:embed *.html *.js *.svg css elements
var files embed.FS

// Files is the app, with index.html at its root.
var Files fs.FS = files
