package extract

import (
	"cmp"
	"errors"
	"strings"

	"conch.example/conch.git/pkg/extract/internal/cfb"
	"conch.example/conch.git/pkg/extract/internal/doc"
	"conch.example/conch.git/pkg/extract/internal/officecrypto"
	"conch.example/conch.git/pkg/extract/internal/xls"
)

// formatOfRoot goes by the names of a compound file's streams, as its first bytes
// often don't tell which program saved it. It returns nil if there is no reader.
func formatOfRoot(root *cfb.Entry) *format {
	for i := range formats {
		for _, stream := range formats[i].streams {
			if root.Child(stream) != nil {
				return &formats[i]
			}
		}
	}
	return nil
}

func compoundTypeOf(file Document) string {
	root, err := cfb.Open(file.Data, file.Size)
	if err != nil {
		return file.Type
	}
	if f := formatOfRoot(root); f != nil {
		return f.types[0]
	}
	return "application/x-ole-storage"
}

// readCompound reads a file of Office before 2007, or of Outlook.
func readCompound(b *doc.Builder, f doc.File) error {
	// Free sectors and fast saves keep deleted text in these files, where no reader looks.
	b.Unshown()
	switch start := startOf(f); {
	case strings.HasPrefix(start, "\x09"):
		return xls.ReadBare(b, f)
	case strings.HasPrefix(start, "\xdb\xa5"), strings.HasPrefix(start, "\x9b\xa5"):
		return doc.SaveAs("from a version of Word before 6", ".docx")
	}
	root, err := cfb.Open(f.Data, f.Size)
	if err != nil {
		return err
	}
	return cmp.Or(root.Err(), readRoot(b, root))
}

func readRoot(b *doc.Builder, root *cfb.Entry) error {
	switch f := formatOfRoot(root); {
	case root.Child("\x09DRMContent") != nil:
		return &Error{Reason: "It is protected by rights management, and opens only in Office."}
	case f != nil:
		return f.readRoot(b, root)
	case root.Child("PP40") != nil:
		return doc.SaveAs("from PowerPoint 4", ".pptx")
	}
	return &Error{Reason: "It is in an old Microsoft format, which can't be read. Export it as a PDF and attach that."}
}

// readEncrypted opens an XLSX or XLSB that Excel opens without asking for a password.
func readEncrypted(b *doc.Builder, root *cfb.Entry) error {
	data, err := officecrypto.OpenPackage(root, officecrypto.ExcelPassword)
	if errors.Is(err, officecrypto.ErrPassword) {
		return doc.Locked()
	}
	if err != nil {
		return err
	}
	return readOffice(b, doc.File{Data: data, Size: data.Size()})
}
