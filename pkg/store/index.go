package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/binary"
	"encoding/json"
	"errors"
	"slices"

	"conch.example/conch.git/internal/home"
	"conch.example/conch.git/internal/home/db"
)

// The index is made of shelves, each of which lists, for every gram, which of a
// run of passages have it. The passages after the last shelf are few enough to
// read. A shelf that loses a passage is made anew, so a deletion costs the same
// in a home of any size. SQLite's own FTS5 finds parts of words only from three
// characters on, which is past most Chinese words, and indexes at a fifth of the speed.
//
// A shelf's lists lie in rows of bucketGrams each, in order. A list is its
// length in bytes, and then the steps from one id to the next, all as varints.
const (
	bucketGrams = 128
	buckets     = allGrams / bucketGrams
	// shelfSize is the bytes of text on a shelf, with rowCost added for each passage.
	shelfSize = mb
	rowCost   = 256
)

// shelf has the passages whose ids are above after, and up to last.
type shelf struct{ after, last int64 }

func scanShelf(r db.Row) (sh shelf, err error) {
	err = r.Scan(&sh.after, &sh.last)
	return sh, err
}

// rowOf returns the id of the row of postings that has a gram.
func (sh shelf) rowOf(gram int) int64 { return sh.last*buckets + int64(gram/bucketGrams) }

const lastShelved = "(SELECT coalesce(max(last), 0) FROM shelves)"

// shelveNew indexes the newest passages once they fill a shelf. Search is right
// without it, so a failure costs only time.
func (s *Store) shelveNew(ctx context.Context) {
	_ = s.shelve(ctx, s.home.Write, func(q db.Querier) (sh shelf, err error) {
		rows, err := q.QueryContext(ctx, "SELECT "+lastShelved+", id, octet_length(text) FROM passages WHERE id > "+lastShelved+" ORDER BY id")
		if err != nil {
			return sh, err
		}
		defer rows.Close()
		for total, size := 0, 0; rows.Next(); {
			if err := rows.Scan(&sh.after, &sh.last, &size); err != nil {
				return sh, err
			}
			total += size + rowCost
			if total >= s.shelfSize {
				return sh, nil
			}
		}
		return sh, cmp.Or(rows.Err(), sql.ErrNoRows)
	})
}

// purgeIndex drops the entries of deleted passages.
func (s *Store) purgeIndex(ctx context.Context) error {
	return s.shelve(ctx, s.home.WriteToFree, func(q db.Querier) (shelf, error) {
		return scanShelf(q.QueryRowContext(ctx, "SELECT after, last FROM shelves WHERE stale"))
	})
}

// shelve makes the shelves that next gives, until that fails with sql.ErrNoRows.
// Other writers get their turn between two.
func (s *Store) shelve(ctx context.Context, write func(context.Context, string, func(db.Querier) error) error, next func(db.Querier) (shelf, error)) error {
	for {
		_, err := next(s.home.DB)
		if err == nil {
			err = write(ctx, home.Quick, func(tx db.Querier) error {
				sh, err := next(tx)
				if err != nil {
					return err
				}
				return sh.write(ctx, tx)
			})
		}
		if errors.Is(err, sql.ErrNoRows) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// write makes the shelf from its passages, in place of what it was.
func (sh shelf) write(ctx context.Context, tx db.Querier) error {
	lists, previous := make([][]byte, allGrams), make([]int64, allGrams)
	empty := true
	err := eachPassage(ctx, tx, func(id int64, text string) (bool, error) {
		empty = false
		for gram := range gramsOf(text).all() {
			lists[gram] = binary.AppendUvarint(lists[gram], uint64(id-sh.after-previous[gram]))
			previous[gram] = id - sh.after
		}
		return true, nil
	}, "id > ? AND id <= ? ORDER BY id", sh.after, sh.last)
	if err != nil {
		return err
	}
	if err := db.Run(ctx, tx, "DELETE FROM postings WHERE id BETWEEN ? AND ?", sh.rowOf(0), sh.rowOf(allGrams-1)); err != nil {
		return err
	}
	if empty {
		return db.Run(ctx, tx, "DELETE FROM shelves WHERE last = ?", sh.last)
	}
	var data []byte
	for gram, list := range lists {
		data = append(binary.AppendUvarint(data, uint64(len(list))), list...)
		if gram%bucketGrams == bucketGrams-1 {
			if err := db.Run(ctx, tx, "INSERT INTO postings VALUES (?, ?)", sh.rowOf(gram), data); err != nil {
				return err
			}
			data = data[:0]
		}
	}
	return db.Run(ctx, tx, "INSERT OR REPLACE INTO shelves (last, after) VALUES (?, ?)", sh.last, sh.after)
}

const badIndex = "the search index lacks texts"

// find returns the ids of the shelf's passages that have all the grams.
func (sh shelf) find(ctx context.Context, lists *sql.Stmt, grams []int) (ids []int64, err error) {
	// Watching a context costs more than reading a row.
	steady := context.WithoutCancel(ctx)
	for i, gram := range grams {
		data, err := db.Column[[]byte](lists.QueryRowContext(steady, sh.rowOf(gram)))
		if err != nil && !errors.Is(err, sql.ErrNoRows) {
			return nil, err
		}
		have, ok := readList(data, gram%bucketGrams, sh.after)
		if !ok {
			return nil, home.Damaged(home.DatabaseFile, badIndex)
		}
		if i > 0 {
			have = slices.DeleteFunc(have, func(id int64) bool {
				_, found := slices.BinarySearch(ids, id)
				return !found
			})
		}
		ids = have
		if len(ids) == 0 {
			break
		}
	}
	return ids, ctx.Err()
}

// readList returns the ids in the nth list of a row, or false if it is damaged.
func readList(data []byte, nth int, id int64) (ids []int64, ok bool) {
	var list []byte
	for range nth + 1 {
		size, n := binary.Uvarint(data)
		if n <= 0 || size > uint64(len(data)-n) {
			return nil, false
		}
		list, data = data[n:][:size], data[n:][size:]
	}
	for len(list) > 0 {
		step, n := binary.Uvarint(list)
		if n <= 0 {
			return nil, false
		}
		id, list = id+int64(step), list[n:]
		ids = append(ids, id)
	}
	return ids, true
}

// visitor gets a passage, and reports whether it wants more.
type visitor func(id int64, text string) (more bool, err error)

// candidates visits, from the newest, every passage that may have all the grams.
func candidates(ctx context.Context, tx db.Querier, grams []int, visit visitor) error {
	more := true
	noting := func(id int64, text string) (_ bool, err error) {
		more, err = visit(id, text)
		return more, err
	}
	lists, err := tx.PrepareContext(ctx, "SELECT lists FROM postings WHERE id = ?")
	if err != nil {
		return err
	}
	defer lists.Close()
	shelves, err := db.Collect(ctx, tx, scanShelf, "SELECT after, last FROM shelves ORDER BY last DESC")
	if err == nil {
		err = eachPassage(ctx, tx, noting, "id > "+lastShelved+" ORDER BY id DESC")
	}
	for i := 0; i < len(shelves) && more && err == nil; i++ {
		var ids []int64
		ids, err = shelves[i].find(ctx, lists, grams)
		if err == nil && len(ids) > 0 {
			list, _ := json.Marshal(ids) // Numbers always encode.
			err = eachPassage(ctx, tx, noting, "id IN (SELECT value FROM json_each(?)) ORDER BY id DESC", string(list))
		}
	}
	return err
}

func eachPassage(ctx context.Context, tx db.Querier, visit visitor, where string, args ...any) error {
	rows, err := tx.QueryContext(ctx, "SELECT id, text FROM passages WHERE "+where, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var id int64
		var text string
		if err := rows.Scan(&id, &text); err != nil {
			return err
		}
		if more, err := visit(id, text); !more || err != nil {
			return err
		}
	}
	return rows.Err()
}
