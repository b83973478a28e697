package bundle

import (
	"bytes"
	"io"
	"path"
	"strings"

	"github.com/klauspost/compress/zip"

	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/xmlscan"
)

// maxObject bounds the embedded objects that are read into memory to find the files in them.
const maxObject = 64 << 20

// Relations are the links from one member of an Office Open XML file to other
// members and to the web.
type Relations struct {
	ByID   map[string]string
	ByKind map[string][]string // such as "styles"
}

// First returns the first member of a kind, or "".
func (r Relations) First(kind string) string {
	if all := r.ByKind[kind]; len(all) > 0 {
		return all[0]
	}
	return ""
}

// Relations reads the links of a member, or with "" those of the whole file.
func (b *Bundle) Relations(member string) Relations {
	rels := Relations{map[string]string{}, map[string][]string{}}
	dir, file := path.Split(member)
	b.ParseIf(dir+"_rels/"+file+".rels", func(x *xmlscan.Scanner) {
		for range x.Children() {
			id, kind, target := x.Str("Id"), path.Base(x.Str("Type")), x.Str("Target")
			if !x.Is("TargetMode", "External") && kind != "hyperlink" {
				target = Resolve(member, target)
			}
			rels.ByID[id] = target
			rels.ByKind[kind] = append(rels.ByKind[kind], target)
		}
	})
	return rels
}

// Main returns the member of an Office Open XML file that leads to all the others.
func (b *Bundle) Main() string {
	main := b.Relations("").First("officeDocument")
	for _, usual := range [...]string{"word/document.xml", "xl/workbook.xml", "ppt/presentation.xml"} {
		if main == "" && b.Has(usual) {
			main = usual
		}
	}
	return main
}

// People reads a list of those who wrote comments, by their ids.
func (b *Bundle) People(member, nameAttribute string) map[string]string {
	names := map[string]string{}
	b.ParseIf(member, func(x *xmlscan.Scanner) {
		for range x.Children() {
			names[x.Str("id")] = x.Str(nameAttribute)
		}
	})
	return names
}

// Embed attaches the document that a member holds, as it is or inside an OLE object.
func (b *Bundle) Embed(member string) {
	f := b.files[Key(member)]
	if member == "" || f == nil || b.used[f] {
		return
	}
	b.used[f] = true
	if !b.isObject(f) {
		b.Attach(doc.Inner{Name: path.Base(f.Name), Size: int64(f.UncompressedSize64), Open: b.opener(f)})
		return
	}
	// It stays in memory until the file in it has been read.
	size := int64(f.UncompressedSize64)
	if f.UncompressedSize64 > maxObject || b.embedded+size > maxObject {
		b.Objects.Unread("too large")
		return
	}
	b.embedded += size
	b.Unshown()                // An object may hold more than the file that is taken from it.
	data := b.start(f, size+1) // Its checksum is tested past its end.
	b.Objects.AddFile(bytes.NewReader(data), int64(len(data)))
}

// isObject tells an OLE object from a plain file. LibreOffice gives neither an extension.
func (b *Bundle) isObject(f *zip.File) bool {
	extension := strings.ToLower(path.Ext(f.Name))
	return extension == ".bin" || extension == "" && string(b.start(f, 2)) != "PK"
}

// start returns up to n bytes of a member, or none if it is damaged.
func (b *Bundle) start(f *zip.File, n int64) []byte {
	r, err := b.opener(f)()
	if err != nil {
		return nil
	}
	data, err := io.ReadAll(io.LimitReader(r, n))
	if err != nil {
		return nil
	}
	return data
}
