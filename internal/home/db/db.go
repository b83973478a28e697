// Package db runs SQL statements and reads their rows.
package db

import (
	"context"
	"database/sql"
)

// Querier is the pool, or one connection inside a transaction.
type Querier interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
	PrepareContext(ctx context.Context, query string) (*sql.Stmt, error)
}

// Run runs a statement that returns no rows.
func Run(ctx context.Context, q Querier, statement string, args ...any) error {
	_, err := q.ExecContext(ctx, statement, args...)
	return err
}

// Affects runs a statement, and reports whether it changed a row.
func Affects(ctx context.Context, q Querier, statement string, args ...any) (bool, error) {
	result, err := q.ExecContext(ctx, statement, args...)
	if err != nil {
		return false, err
	}
	n, err := result.RowsAffected()
	return n > 0, err
}

// Row is a row of a result.
type Row interface{ Scan(dest ...any) error }

// Collect returns the rows of a query, each read by scan.
func Collect[T any](ctx context.Context, q Querier, scan func(Row) (T, error), query string, args ...any) ([]T, error) {
	rows, err := q.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	return ScanAll(rows, scan)
}

// ScanAll reads rows to their end, and closes them.
func ScanAll[T any](rows *sql.Rows, scan func(Row) (T, error)) ([]T, error) {
	defer rows.Close()
	all := []T{}
	for rows.Next() {
		v, err := scan(rows)
		if err != nil {
			return nil, err
		}
		all = append(all, v)
	}
	return all, rows.Err()
}

// Column scans a row of one column.
func Column[T any](r Row) (v T, err error) {
	err = r.Scan(&v)
	return v, err
}

// Exists reports whether a query has a row.
func Exists(ctx context.Context, q Querier, query string, args ...any) (bool, error) {
	return Column[bool](q.QueryRowContext(ctx, "SELECT EXISTS ("+query+")", args...))
}

// Limit turns a caller's limit, where 0 is none, into SQLite's.
func Limit(limit int) int {
	if limit <= 0 {
		return -1
	}
	return limit
}
