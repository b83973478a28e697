package tools

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"sort"
	"strings"

	"github.com/dustin/go-humanize/english"

	"conch.example/conch.git/pkg/engines"
)

// mostOutlined is the most files of a folder that each get an outline. Of more,
// only a few outlines would fit, so their names say more, and take no reading.
const mostOutlined = 30

// list gives a line for each folder at a path, with as many of its files as fit.
func (c *call) list(t target) (engines.Message, error) {
	size := min(outlineSize, c.maxBytes*3/4)
	// Folders are listed as deep as leaves half of the room for their files.
	folders := byFolder(t.inputs, 0)
	for depth := 1; ; depth++ {
		deeper := byFolder(t.inputs, depth)
		if len(listFolders(deeper, 0)) > size/2 || maps.EqualFunc(deeper, folders, slices.Equal) {
			break
		}
		folders = deeper
	}
	const words = "For more names, and for declarations and headings, call outline with a narrower path. To find a file by what it holds, call search."
	names := sort.Search(size, func(names int) bool { return len(listFolders(folders, names+1)) > size })
	listing := listFolders(folders, names)
	text, err := fit(size, c.maxBytes, func(size int) (string, error) {
		return t.fenced("(folders)", wholeLines(listing, size), words), nil
	})
	return engines.Message{Text: text}, err
}

// byFolder sorts files under their folders, down to a depth.
func byFolder(files []source, depth int) map[string][]string {
	folders := map[string][]string{}
	for _, f := range files {
		parts := strings.SplitN(f.Name, "/", depth+1)
		last := len(parts) - 1
		folder := path.Clean(strings.Join(parts[:last], "/"))
		folders[folder] = append(folders[folder], parts[last])
	}
	return folders
}

func listFolders(folders map[string][]string, names int) string {
	var out strings.Builder
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		files := folders[folder]
		shown := files
		if len(files) > names {
			shown = slices.Concat(files[:names], []string{"…"})
		}
		fmt.Fprintf(&out, "%s/ (%s): %s\n", folder, english.Plural(len(files), "file", ""), strings.Join(shown, ", "))
	}
	return out.String()
}

// unlisted names a folder's files that its outline lacks, such as scans, pictures
// and archives. It returns "" if there are none, or no room for them.
func unlisted(t target, outline string, room int) string {
	var names strings.Builder
	for _, s := range t.inputs {
		inMap := strings.Contains(outline, " "+path.Base(s.Name))
		if !inMap && !strings.Contains(outline, `"`+s.Name+`"`) && !strings.Contains(outline, "\n"+s.Name+" ") {
			fmt.Fprintln(&names, s.Name)
		}
	}
	text := t.fenced("(other files)", names.String(), "Call read for a scan or a picture among these, and outline for an archive.")
	if names.Len() == 0 || len(text) > room {
		return ""
	}
	return text
}
