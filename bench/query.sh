#!/usr/bin/env bash
# Queries against the sqlite3 program, a table's excerpt against cat, and a chat's second tool call.
# shellcheck source=bench/lib.sh
. "$(dirname "$0")/lib.sh"

need sqlite3 awk
mkdir -p "$WORK/query"
(cd "$REPO" && go build -o "$WORK/bin/query-bench" ./bench/query)
cd "$WORK/query"

orders small.csv 100000
orders million.csv 1000000
orders large.csv 1850000
[ -e huge.csv ] || { cp small.csv huge.csv && truncate -s 600M huge.csv; }

sql='select sum(amount) from t group by region'
echo ".import --csv million.csv t
$sql;" >import.sql
HYPERFINE="--runs 3"
compare "A grouped sum over a million rows" "conch query million.csv --sql 'select sum(amount) from t group by region'" "sqlite3 -init import.sql :memory: .quit"
peak "The same" "conch query million.csv --sql '$sql'"
HYPERFINE="--runs 5"
compare "The excerpt of a CSV of 100 MB" "conch fence large.csv -m 'What did Customer 4711 order?'" "cat large.csv"
peak "The same" "conch fence large.csv -m 'What did Customer 4711 order?'"
HYPERFINE="--runs 5 --ignore-failure" compare "Refusing a table of 600 MB" "conch query huge.csv"

query-bench "$sql" small.csv million.csv
