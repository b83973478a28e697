#!/usr/bin/env bash
# conch mcp over folders, PDFs and tables: a small one, a usual one and ten times that.
# The folders are from Go's source, and the PDFs are Debian's r-doc-pdf.
# shellcheck source=bench/lib.sh
. "$(dirname "$0")/lib.sh"

need awk pdfseparate pdfunite
manual=/usr/share/R/doc/manual/R-intro.pdf
[ -f $manual ] || { echo "bench: install r-doc-pdf" >&2; exit 1; }
export XDG_CACHE_HOME=$WORK/cache
(cd "$REPO" && go build -o "$WORK/bin/mcp-bench" ./bench/mcp)
src=$(cd "$REPO" && go env GOROOT)/src
mkdir -p "$WORK/mcp"
cd "$WORK/mcp"

[ -s 1-page.pdf ] || pdfseparate -f 12 -l 12 $manual 1-page.pdf
[ -s 113-pages.pdf ] || cp $manual 113-pages.pdf
[ -s 1130-pages.pdf ] || pdfunite $manual{,,,,,,,,,} 1130-pages.pdf
orders 1k-rows.csv 1000
orders 100k-rows.csv 100000
orders 1m-rows.csv 1000000
conch read 1-page.pdf >/dev/null # The PDF reader is compiled once.

echo "Milliseconds      start       outline        search          read         query"
echo "                           1st   2nd     1st   2nd     1st   2nd     1st   2nd"
words='where is the idle connection closed'
mcp-bench "$src" net/mail "$words" net/mail/message.go
mcp-bench "$src" net "$words" 'net/http/transport.go#100-200'
mcp-bench "$src" . "$words" 'net/http/transport.go#100-200'
words='divert the output to a file'
mcp-bench . 1-page.pdf "$words" '1-page.pdf#1'
mcp-bench . 113-pages.pdf "$words" '113-pages.pdf#100'
mcp-bench . 1130-pages.pdf "$words" '1130-pages.pdf#1000'
sql='select sum(amount) from t group by region'
mcp-bench . 1k-rows.csv 'Customer 4711' '1k-rows.csv#900-1000' "$sql"
mcp-bench . 100k-rows.csv 'Customer 4711' '100k-rows.csv#90000-90100' "$sql"
mcp-bench . 1m-rows.csv 'Customer 4711' '1m-rows.csv#900000-900100' "$sql"
