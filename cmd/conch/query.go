package main

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"conch.example/conch.git/internal/reading"
	"conch.example/conch.git/internal/tools"
)

type queryOptions struct {
	attachOptions
	sql  string
	json bool
}

func newQueryCommand(a *app) *cobra.Command {
	var o queryOptions
	cmd := &cobra.Command{
		Use:   "query [--sql SQL] [flags] [FILE[#SHEET]|-]...",
		Short: "Run SQL over CSV, TSV, JSON Lines files and workbooks",
		Long: `Query runs one SQLite SELECT over all the rows of some tables, as a model's query
tool does. A file's one table is called t, sheets go by their names, and several
files by theirs, without the extension. With no SQL it lists the tables and their
columns. stderr names each row that is left out, such as a title or a total.`,
		Example: `  conch query orders.xlsx
  conch query sales.csv --sql 'select region, sum(amount) from t group by 1'`,
		RunE: func(cmd *cobra.Command, args []string) error {
			args, err := o.orStdin(a, cmd, args)
			if err != nil {
				return err
			}
			return abandonable(cmd.Context(), func(ctx context.Context) error { return o.run(ctx, a, args) })
		},
	}
	cmd.Flags().StringVar(&o.sql, "sql", "", "the SELECT `statement`")
	cmd.Flags().BoolVar(&o.json, "json", false, "print one JSON object: the columns, the rows and the notes")
	o.bindDecoding(cmd)
	return cmd
}

func (o *queryOptions) run(ctx context.Context, a *app, args []string) error {
	inputs, err := o.inputs(ctx, a, args)
	e, ofInput := errors.AsType[*reading.InputError](err)
	switch {
	case ofInput && errors.Is(e, reading.ErrFolder):
		return usageError("name the tables in it", "%w", e)
	case ofInput && o.sql == "" && strings.Contains(strings.ToLower(e.Name), "select "):
		return withHint(e, "put --sql before the statement")
	case err != nil:
		return err
	}
	result, err := tools.Query(ctx, slices.Collect(inputs), o.sql, tools.Options{Encoding: o.prompt.Encoding})
	if err != nil {
		return err
	}
	for _, note := range result.Notes {
		a.tell("%s", note)
	}
	if o.json {
		return writeJSON(a.stdout, result)
	}
	t := a.newTable(slices.Clone(result.Columns)...)
	cells := make([]string, len(result.Columns))
	for _, row := range result.Rows {
		for i, value := range row {
			cells[i] = cellText(value)
		}
		t.row(cells...)
	}
	return t.flush()
}

func cellText(value any) string {
	switch v := value.(type) {
	case int64:
		return strconv.FormatInt(v, 10)
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	case string:
		return v
	}
	return ""
}
