package extract

import (
	"path"
	"slices"
	"strings"

	"conch.example/conch.git/pkg/extract/internal/archive"
	"conch.example/conch.git/pkg/extract/internal/cfb"
	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/epub"
	"conch.example/conch.git/pkg/extract/internal/mail"
	"conch.example/conch.git/pkg/extract/internal/msdoc"
	"conch.example/conch.git/pkg/extract/internal/msg"
	"conch.example/conch.git/pkg/extract/internal/notebook"
	"conch.example/conch.git/pkg/extract/internal/odf"
	"conch.example/conch.git/pkg/extract/internal/pdf"
	"conch.example/conch.git/pkg/extract/internal/ppt"
	"conch.example/conch.git/pkg/extract/internal/rtf"
	"conch.example/conch.git/pkg/extract/internal/tnef"
	"conch.example/conch.git/pkg/extract/internal/web"
	"conch.example/conch.git/pkg/extract/internal/xls"
)

// A format is a row of the table.
type format struct {
	// types are MIME types. One that ends in a dot stands for all that start with it.
	types []string
	read  doc.Reader

	// A format that package sniff doesn't know gives its extensions, its first
	// bytes, or both. A file that has them gets the first of the types.
	extensions []string
	signature  string

	// A format of compound files has these in place of read: the streams of which a
	// file has one, and the reader of its root.
	streams  []string
	readRoot func(*doc.Builder, *cfb.Entry) error

	archive bool
	// untimed says that the reader limits its own work.
	untimed bool
	// advice stands in for the reader of a format that has none.
	advice string
}

const (
	officeOpenXML = "application/vnd.openxmlformats-officedocument."
	openDocument  = "application/vnd.oasis.opendocument."
)

// formats is the table of all that can be read. The first row that has a type wins.
var formats = []format{
	{read: pdf.Read, types: []string{"application/pdf"}, untimed: true},

	{read: readOffice, types: []string{
		officeOpenXML + "wordprocessingml.", "application/vnd.ms-word.",
		officeOpenXML + "spreadsheetml.", "application/vnd.ms-excel.",
		officeOpenXML + "presentationml.", "application/vnd.ms-powerpoint.",
	}},
	{read: odf.Read, types: []string{
		openDocument + "text", openDocument + "text-template",
		openDocument + "spreadsheet", openDocument + "spreadsheet-template",
		openDocument + "presentation", openDocument + "presentation-template",
	}},
	{read: odf.ReadFlat, types: []string{openDocument + "text-flat-xml"}, extensions: []string{".fodt"}},
	{read: odf.ReadFlat, types: []string{openDocument + "spreadsheet-flat-xml"}, extensions: []string{".fods"}},
	{read: odf.ReadFlat, types: []string{openDocument + "presentation-flat-xml"}, extensions: []string{".fodp"}},
	{read: epub.Read, types: []string{"application/epub+zip"}},
	{read: mail.Read, types: []string{"message/rfc822", "application/x-mimearchive"}},
	{read: mail.ReadApple, types: []string{"message/x-emlx"}, extensions: []string{".emlx"}},
	{read: tnef.Read, types: []string{"application/vnd.ms-tnef"}, signature: tnef.Signature},
	{read: mail.ReadMailbox, types: []string{"application/mbox"}},
	{read: web.Read, types: []string{"text/html", "application/xhtml+xml"}},
	{read: notebook.Read, types: []string{"application/x-ipynb+json"}},
	{read: archive.ReadZip, types: []string{"application/zip"}, archive: true},
	{read: archive.ReadTar, types: []string{"application/x-tar"}, archive: true},
	{read: archive.ReadCompressed, types: []string{"application/gzip", "application/x-bzip2", "application/x-xz", "application/zstd"}, archive: true},
	{readRoot: msdoc.Read, streams: []string{"WordDocument"}, types: []string{"application/msword"}},
	{readRoot: xls.Read, streams: []string{"Workbook", "Book"}, types: []string{"application/vnd.ms-excel"}},
	{readRoot: ppt.Read, streams: []string{"PowerPoint Document"}, types: []string{"application/vnd.ms-powerpoint"}},
	{readRoot: msg.Read, streams: []string{"__properties_version1.0"}, types: []string{"application/vnd.ms-outlook"}},
	{readRoot: readEncrypted, streams: []string{"EncryptedPackage"}, types: []string{"application/x-ole-storage"}},
	{read: rtf.Read, types: []string{"text/rtf"}},

	{types: []string{"application/vnd.apple.pages"}, advice: "It is a Pages document, which can't be read. In Pages, export it to Word from the File menu, and attach that."},
	{types: []string{"application/vnd.apple.numbers"}, advice: "It is a Numbers spreadsheet, which can't be read. In Numbers, export it to Excel from the File menu, and attach that."},
	{types: []string{"application/vnd.apple.keynote"}, advice: "It is a Keynote presentation, which can't be read. In Keynote, export it to PowerPoint from the File menu, and attach that."},
	{types: []string{"application/x-7z-compressed"}, advice: "It is a 7z archive, which can't be read. Unpack it with 7-Zip, and attach the files or a zip of them."},
	{types: []string{"application/vnd.rar"}, advice: "It is a RAR archive, which can't be read. Unpack it with WinRAR or 7-Zip, and attach the files or a zip of them."},
	{types: []string{"application/x-mobipocket-ebook"}, advice: "It is a Kindle book, which can't be read. Convert it to EPUB with Calibre, and attach that."},
	{types: []string{"application/onenote"}, advice: "It is a OneNote section, which can't be read. In OneNote, export it as a Word document or a PDF, and attach that."},
	{types: []string{"application/vnd.ms-visio."}, advice: "It is a Visio drawing, which can't be read. In Visio, export it as a PDF, and attach that."},
	{types: []string{"application/x-msaccess"}, advice: "It is an Access database, which can't be read. In Access, export its tables to Excel, and attach that."},
	{types: []string{"application/vnd.wordperfect"}, advice: "It is a WordPerfect document, which can't be read. In WordPerfect or LibreOffice, save it as .docx, and attach that."},
	{types: []string{"application/oxps"}, advice: "It is an XPS document, which can't be read. In XPS Viewer, print it to a PDF, and attach that."},
	{types: []string{openDocument + "graphics"}, advice: "It is a LibreOffice drawing, which can't be read. In LibreOffice, export it as a PDF, and attach that."},
}

// formatOf returns the row of a type, or nil.
func formatOf(mimeType string) *format {
	for i := range formats {
		for _, t := range formats[i].types {
			if t == mimeType || t[len(t)-1] == '.' && strings.HasPrefix(mimeType, t) {
				return &formats[i]
			}
		}
	}
	return nil
}

// Identify returns the type that [Read] takes file for, and whether it holds only
// files, as zip, tar and xz do. The type is "" if Read doesn't know it. For some, all
// that Read knows is how to say why there is no text.
//
// It can tell more than package sniff, which sees only a file's first bytes.
func Identify(file Document) (mimeType string, isArchive bool) {
	f := formatOf(file.Type)
	switch {
	case f != nil && f.readRoot != nil:
		return compoundTypeOf(file), false
	case f == nil || file.Type == "application/zip": // Many formats are a zip.
		extension, start := strings.ToLower(path.Ext(file.Name)), startOf(file)
		for i := range formats {
			if formats[i].recognizes(extension, start) {
				return formats[i].types[0], formats[i].archive
			}
		}
	}
	if f == nil {
		return "", false
	}
	return file.Type, f.archive
}

func (f *format) recognizes(extension, start string) bool {
	if f.extensions == nil {
		return f.signature != "" && strings.HasPrefix(start, f.signature)
	}
	return slices.Contains(f.extensions, extension) && strings.HasPrefix(start, f.signature)
}

// startOf returns as much of a file as a signature may take.
func startOf(file Document) string {
	start := make([]byte, 32)
	n, _ := file.Data.ReadAt(start, 0) // The reader meets the same error.
	return string(start[:n])
}
