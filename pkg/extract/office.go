package extract

// officeReader gives the reader for an office document or a book, or nil.
func officeReader(string) reader { return nil }
