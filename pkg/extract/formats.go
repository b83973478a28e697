package extract

import "context"

// otherReader gives the reader for a format that is not an office document,
// or nil.
func otherReader(mimeType string) func(ctx context.Context, doc Document, opt Options, yield func(Part) error) error {
	return nil
}
