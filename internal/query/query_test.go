package query

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	_ "modernc.org/sqlite"

	"conch.example/conch.git/internal/table"
)

var roomy = Limits{Time: time.Hour, Memory: 256 << 20, Rows: 1e6, Bytes: 1 << 30}

func load(t testing.TB, name, text string) *Table {
	t.Helper()
	r := table.NewReader(table.Options{Format: table.Separated, Keep: true})
	_, _ = io.WriteString(r, text)
	tables, err := r.Close()
	if err != nil {
		t.Fatal(err)
	}
	return NewTable(name, tables[0])
}

func answer(tables []*Table, sql string, limits Limits) string {
	result, err := Run(context.Background(), tables, sql, limits)
	if err != nil {
		return "error: " + err.Error()
	}
	return rowsText(result.Rows)
}

func rowsText(rows [][]any) string {
	var lines []string
	for _, row := range rows {
		var values []string
		for _, v := range row {
			values = append(values, Text(v))
		}
		lines = append(lines, strings.Join(values, ","))
	}
	return strings.Join(lines, " ")
}

func TestAnswers(t *testing.T) {
	tables := []*Table{load(t, "My orders", "k;order;odd;day;j\na;1;1.234;01/02/2024;[1]\nb;2;5.678;03/04/2024;[2,3]\na;;1.001;03/04/2024;[]\n")}
	for sql, want := range map[string]string{
		`select k, sum("order"), count(*) from t group by k;`:                "a,1,2 b,2,1",
		`select avg("order"), total("order") from "My orders" -- both`:       "1.5,3",
		`select sum("order") over (rows 1 preceding) from t`:                 "1 3 2",
		`select sum(x) from (select .1 x union select .2 union select -.3)`:  "0",
		`select sum(number(odd, ',')), sum(number(odd, '.')) from t`:         "7913,7.913",
		`select min(iso_date(day, 'dmy')), min(iso_date(day, 'mdy')) from t`: "2024-02-01,2024-01-02",
		`select sum(value) from t, json_each(j)`:                             "6",
		`select sum(strftime('%Y', '2024-01-01')) from t`:                    "6072",
		`select count(*) from t where odd = '1.234' and day <> ''`:           "1",
		`select group_concat(rowid) from t`:                                  "2,3,4",
		`select name from sqlite_master`:                                     "My orders t",
	} {
		if got := answer(tables, sql, roomy); got != want {
			t.Errorf("%s gives %q, want %q", sql, got, want)
		}
	}
	for sql, want := range map[string]string{
		`select sum(odd) from t`:                                          "thousands or decimals",
		`select sum(x) from (select odd x from t)`:                        "thousands or decimals",
		`select sum("order" * t."odd") from t`:                            "thousands or decimals",
		`select count(*) from t where odd >= 2`:                           "thousands or decimals",
		`select sum(cast(odd as real)) from t`:                            "thousands or decimals",
		`select k from t order by k, odd desc limit 1`:                    "thousands or decimals",
		`select max(odd) from t`:                                          "thousands or decimals",
		`select strftime('%m', day) from t`:                               "iso_date(day, 'dmy')",
		`select 1 from t where day >= '2024-02-01'`:                       "the day or the month",
		`select avg(k) from t`:                                            `"a" is text`,
		`select sum("ordr") from t`:                                       `there is "My orders"(k, "order", odd, day, j)`,
		`select * from cells`:                                             "no such table",
		`selec 1`:                                                         "syntax error",
		`select length(printf('%.*c', 1000000, 'x') || 1), zeroblob(1e9)`: "100 KB",
	} {
		if got := answer(tables, sql, roomy); !strings.HasPrefix(got, "error") || !strings.Contains(got, want) {
			t.Errorf("%s gives %q, want an error with %q", sql, got, want)
		}
	}
}

func TestDivisionKeepsTheFraction(t *testing.T) {
	tables := []*Table{load(t, "t", "id,a,b,a/b,year,month\n900719925474099,7,2,x,1994,3\n5,1,4,y,2001,4\n6,2,2,z,2009,12\n")}
	for sql, want := range map[string]string{
		`select 7/2, 8/2, 1/0, 7 % 4 / 2, 1/2/2, -7/2, 2/.5`:                   "3.5,4,,1.5,0.25,-3.5,4",
		`select sum(a)/sum(b), 100*count(*)/8, sum(t.a)/4 from t`:              "1.25,37.5,2.5",
		`select id, id/1, a/b from t where a/b > 3`:                            "900719925474099,900719925474099,3.5",
		`select "a/b", '1/2', /*/ 1/2 */ a/**//b from t limit 1 -- 1/2`:        "x,1/2,3.5",
		`select year/10*10, count(*) from t group by (year/10)*10`:             "1990,1 2000,2",
		`select round(year/10)*10, floor(year/100) from t`:                     "1990,19 2000,20 2010,20",
		`select (month+2)/3, (month-1)/3+1 from t`:                             "1,1 2,2 4,4",
		`select a from t order by a limit 1 offset (select count(*)/2 from t)`: "2",
		`select a from t order by a limit 1 offset (select count(*) from t)/2`: "2",
	} {
		if got := answer(tables, sql, roomy); got != want {
			t.Errorf("%s gives %q, want %q", sql, got, want)
		}
	}
	result, err := Run(t.Context(), tables, "select a / b, (month + 2) / 3 from t", roomy)
	if err != nil || result.Columns[0] != "a / b" || !strings.Contains(result.Notes[0], "/ 3.0") {
		t.Error(result, err)
	}
}

func TestOnlyReadsAndReachesNoFile(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	tables := []*Table{load(t, "t", "k,v\na,1\n")}
	for _, sql := range []string{
		"", "attach 'other.db' as o", "vacuum", "vacuum into 'copy.db'", "pragma temp_store = file", "pragma database_list",
		"select * from pragma_database_list", "select load_extension('x')", "select readfile('x')", "select * from sqlite_dbpage", "select * from dbstat",
		"create table x(a)", "create temp table x as select 1", "create virtual table x using fts5(a)", "drop table t", "delete from t", "begin", "analyze",
		"with x as (select 1) insert into t select 1, 2", "select 1; attach 'other.db' as o", "select 1\x00; vacuum",
	} {
		if got := answer(tables, sql, roomy); !strings.HasPrefix(got, "error") {
			t.Errorf("%q gives %q", sql, got)
		}
	}
	if files, _ := os.ReadDir(dir); len(files) > 0 || answer(tables, "select * from t", roomy) != "a,1" {
		t.Errorf("something was changed: %v", files)
	}
}

func TestLimits(t *testing.T) {
	const endless = "with recursive n(i) as (select 1 union all select i + 1 from n) "
	limits := roomy
	limits.Memory, limits.Rows = 16<<20, 3
	if got := answer(nil, endless+"select i, printf('%1000d', i) from n order by 2 desc", limits); !strings.Contains(got, "16 MB of memory") {
		t.Error(got)
	}
	result, err := Run(t.Context(), nil, endless+"select i from n", limits)
	if err != nil || !result.More || rowsText(result.Rows) != "1 2 3" {
		t.Error(result, err)
	}
	limits.Time = time.Millisecond
	if got := answer(nil, endless+"select count(*) from n", limits); !strings.Contains(got, "stopped after 1ms") {
		t.Error(got)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Run(ctx, nil, endless+"select count(*) from n", roomy); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
	long := []*Table{load(t, "t", "k,v\n"+strings.Repeat("x", 3*maxValue)+",1\nb,2\n")}
	if got := answer(long, "select max(length(k)) from t", roomy); got != "300000" {
		t.Error(got)
	}
}

// The lookups and the grouping must give what SQLite gives over ordinary tables.
func TestAgreesWithOrdinaryTables(t *testing.T) {
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	db.SetMaxOpenConns(1)
	random := rand.New(rand.NewPCG(3, 4))
	pick := func(values ...string) string { return values[random.IntN(len(values))] }
	var tables []*Table
	for _, name := range []string{"a", "b"} {
		text, script := "id,k,code,n,x\n", "create table "+name+"(id integer, k text, code text, n integer, x real);"
		for id := range 200 {
			k, code, n, x := pick("p", "P", "é", "q", ""), pick("01", "1", "2", ""), pick("-1", "1", "2", "10", ""), pick("0.5", "1", "-2.25", "")
			text += fmt.Sprintf("%d,%s,%s,%s,%s\n", id, k, code, n, x)
			script += strings.ReplaceAll(fmt.Sprintf("insert into %s values(%d,'%s','%s','%s','%s');", name, id, k, code, n, x), "''", "null")
		}
		tables = append(tables, load(t, name, text))
		if _, err := db.Exec(script); err != nil {
			t.Fatal(err)
		}
	}
	for _, query := range []string{
		"select k, count(*), sum(x), avg(n) from a group by k",
		"select n, k, sum(x) from a group by n, k",
		"select x, n, count(*) from a where id > 50 group by 1, 2 order by 1 desc, 2",
		"select lower(k), count(*) from a group by k collate nocase",
		"select k, sum(n) from a where x = 1 group by k having count(*) > 1",
		"select count(*), sum(a.x * b.n) from a join b using (k)",
		"select count(*) from a join b on a.n = b.x",
		"select count(*) from a join b on a.code = b.n",
		"select count(*), count(b.id) from a left join b on a.k = b.k collate nocase and b.n = 10",
		"select count(*) from a where code in (1, '01', null) or n = '2'",
		"select count(*) from a where n in (1, '2', 1.0, 'x')",
		"select count(*) from a where k = '' or k is null",
		"select sum((select count(*) from b where b.k = a.k)) from a",
		"select a.k, count(*) from a join b on a.id = b.id group by a.k",
		"select distinct code from a order by 1",
		"select k, sum(x) over (partition by k order by id) from a order by id limit 20",
	} {
		rows, err := db.Query(query)
		if err != nil {
			t.Fatal(err)
		}
		names, _ := rows.Columns()
		var want [][]any
		for rows.Next() {
			row, pointers := make([]any, len(names)), make([]any, len(names))
			for i := range row {
				pointers[i] = &row[i]
			}
			if err := rows.Scan(pointers...); err != nil {
				t.Fatal(err)
			}
			want = append(want, row)
		}
		if got := answer(tables, query, roomy); got != rowsText(want) {
			t.Errorf("%s\n got %s\nwant %s", query, got, rowsText(want))
		}
	}
}
