package store

import (
	"cmp"
	"context"
)

// erase removes what deleted rows leave in the database's files: their entries
// in the search index, their bytes in its pages, and older pages in the log.
// A step that fails doesn't keep the others from running.
func (s *Store) erase(ctx context.Context) error {
	return cmp.Or(s.purgeIndex(ctx), s.home.Vacuum(ctx), s.home.EmptyLog(ctx))
}
