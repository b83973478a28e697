package filekind

import (
	"path"
	"strings"
)

// IsDocument reports whether a name's extension is that of a document, an archive or
// a picture. It is all there is to go by for a file of no bytes.
func IsDocument(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".pdf", ".xps", ".oxps", ".eml", ".msg", ".mht", ".mhtml", ".ipynb", ".epub",
		".doc", ".docx", ".docm", ".dotx", ".dotm", ".odt", ".rtf", ".pages",
		".xls", ".xlsx", ".xlsm", ".xltx", ".xltm", ".xlsb", ".ods", ".numbers",
		".ppt", ".pptx", ".pptm", ".ppsx", ".potx", ".odp",
		".zip", ".tar", ".gz", ".tgz", ".bz2", ".xz", ".zst", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".heic":
		return true
	}
	return false
}
