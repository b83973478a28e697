package store

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/binary"
	"encoding/json"
	"slices"
	"time"

	"modernc.org/sqlite"
)

// erase removes what deleted rows leave in the database's files. SQLite's
// secure_delete zeroes a row where it is, but not its entries in the search
// index, the copies where it used to be, or the older pages in the log.
// A step that fails, as on a full disk, doesn't keep the others from running.
func (s *Store) erase(ctx context.Context) error {
	return cmp.Or(s.purgeIndex(ctx), s.zeroGaps(ctx), s.emptyLog(ctx))
}

// zeroBatch is how many pages are cleared while other writers wait.
const zeroBatch = 128

// zeroGaps clears the unused middle of each table's pages, where SQLite leaves
// old copies of rows when it rearranges a page. VACUUM would too, but it
// rewrites the whole database, needs room for it, and locks it meanwhile.
func (s *Store) zeroGaps(ctx context.Context) error {
	var stained []int64
	err := s.read(ctx, func(tx querier) error {
		level, err := collect(ctx, tx, column[int64], "SELECT rootpage FROM sqlite_schema WHERE type = 'table' AND rootpage > 0")
		// The bound on depth ends a loop in a damaged file.
		for depth := 0; err == nil && len(level) > 0 && depth < 20; depth++ {
			var below []int64
			err = readPages(ctx, tx, level, "AND "+pageFilter+"(data)", func(number int64, p page) {
				below = append(below, p.children()...)
				if !allZero(p.gap()) {
					stained = append(stained, number)
				}
			})
			level = below
		}
		return err
	})
	if err != nil {
		return err
	}
	for batch := range slices.Chunk(stained, zeroBatch) {
		if err := s.writeToFree(ctx, quick, func(tx querier) error { return zeroGapsOf(ctx, tx, batch) }); err != nil {
			return err
		}
	}
	return nil
}

// zeroGapsOf reads the pages again, since they may have changed.
func zeroGapsOf(ctx context.Context, tx querier, numbers []int64) error {
	for _, number := range numbers {
		var p page
		if err := readPages(ctx, tx, []int64{number}, "", func(_ int64, read page) { p = slices.Clone(read) }); err != nil {
			return err
		}
		if allZero(p.gap()) {
			continue
		}
		clear(p.gap())
		if err := run(ctx, tx, "UPDATE sqlite_dbpage SET data = ? WHERE pgno = ?", []byte(p), number); err != nil {
			return err
		}
	}
	return nil
}

func readPages(ctx context.Context, tx querier, numbers []int64, condition string, visit func(int64, page)) error {
	list, err := json.Marshal(numbers)
	if err != nil {
		return err
	}
	rows, err := tx.QueryContext(ctx, "SELECT pgno, data FROM sqlite_dbpage WHERE pgno IN (SELECT value FROM json_each(?)) "+condition, string(list))
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var number int64
		var data sql.RawBytes
		if err := rows.Scan(&number, &data); err != nil {
			return err
		}
		visit(number, page(data))
	}
	return rows.Err()
}

// pageFilter is an SQL function that passes only the pages that are stained or
// lead to others. It looks at each where it lies: to copy them all out of SQLite
// takes longer than to read them.
const pageFilter = "conch_page_matters"

func pageMatters(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
	p, _ := args[0].([]byte)
	return len(p) > 0 && p[0] == tableInterior || !allZero(page(p).gap()), nil
}

func allZero(p []byte) bool { return bytes.Count(p, []byte{0}) == len(p) }

// page is a page of the database, other than the first, as described in
// https://sqlite.org/fileformat.html#b_tree_pages.
type page []byte

const (
	tableInterior = 0x05
	tableLeaf     = 0x0d
	// maxPages keeps a page's first byte decisive: overflow and free pages start
	// with a page number, whose first byte then stays below tableInterior.
	maxPages = tableInterior<<24 - 1
)

// layout returns the list of the offsets of a table page's cells, and the gap
// between that list and the cells. Any other page has neither.
func (p page) layout() (offsets, gap []byte) {
	header := 8
	switch {
	case len(p) < 12 || p[0] != tableLeaf && p[0] != tableInterior:
		return nil, nil
	case p[0] == tableInterior:
		header = 12
	}
	from, to := header+2*int(binary.BigEndian.Uint16(p[3:])), int(binary.BigEndian.Uint16(p[5:]))
	if from > to || to > len(p) {
		return nil, nil
	}
	return p[header:from], p[from:to]
}

func (p page) gap() []byte {
	_, gap := p.layout()
	return gap
}

// children returns the numbers of the pages below an interior page.
func (p page) children() []int64 {
	offsets, _ := p.layout()
	if offsets == nil || p[0] != tableInterior {
		return nil
	}
	numbers := []int64{int64(binary.BigEndian.Uint32(p[8:]))}
	for offset := range slices.Chunk(offsets, 2) {
		if at := int(binary.BigEndian.Uint16(offset)); at+4 <= len(p) {
			numbers = append(numbers, int64(binary.BigEndian.Uint32(p[at:])))
		}
	}
	return numbers
}

// emptyLog folds the log into the database, and cuts it to nothing. It must
// outwait every reader that began before; other writers go on between tries.
func (s *Store) emptyLog(ctx context.Context) error {
	for start := time.Now(); time.Since(start) < s.patience; {
		busy := false
		err := s.withReserve(func() error {
			return s.alone(ctx, func(conn *sql.Conn) error {
				return impatiently(ctx, conn, func() error {
					return conn.QueryRowContext(ctx, "PRAGMA wal_checkpoint(truncate)").Scan(&busy, new(int), new(int))
				})
			})
		})
		if err != nil || !busy {
			return err
		}
		if err := pause(ctx, 10*time.Millisecond); err != nil {
			return err
		}
	}
	return ErrBusy
}
