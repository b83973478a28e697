package extract

// otherReader gives the reader for a format that is not an office document,
// or nil.
func otherReader(mimeType string) reader {
	switch mimeType {
	case "application/pdf":
		return readPDF
	case "message/rfc822":
		return readEmail
	case "application/x-ipynb+json":
		return readNotebook
	case "application/zip":
		return readZip
	case "application/x-tar":
		return readTar
	case "application/gzip":
		return readGzip
	}
	return nil
}
