#!/usr/bin/env bash
# PDFs, with the budget off, against pdftotext. The files are Debian's r-doc-pdf.
source "$(dirname "$0")/lib.sh"
need pdftotext pdftocairo

manuals=/usr/share/R/doc/manual
[ -f $manuals/R-intro.pdf ] || { echo "bench: install r-doc-pdf" >&2; exit 1; }
export XDG_CACHE_HOME=$WORK/cache
fence="conch fence --max-each 0 --max-total 0"

mkdir -p "$WORK/pdfs"
for page in $(seq 10 59); do
	[ -f "$WORK/pdfs/$page.pdf" ] || pdftocairo -pdf -f "$page" -l "$page" $manuals/R-intro.pdf "$WORK/pdfs/$page.pdf"
done
one=$WORK/pdfs/10.pdf

HYPERFINE="--runs 3" compare "One page, with no cache" "env -u HOME -u XDG_CACHE_HOME $fence $one"
compare "One page" "$fence $one" "pdftotext $one -"
compare "50 files of one page" "$fence -r $WORK/pdfs" "find $WORK/pdfs -name *.pdf -exec pdftotext {} - ;"
for name in R-intro R-exts refman; do
	file=$manuals/$name.pdf
	HYPERFINE="--min-runs 3" compare "$name.pdf, $(pdfinfo "$file" | awk '/^Pages:/ { print $2 }') pages" "$fence $file" "pdftotext $file -"
done
compare "refman.pdf, with the default budget" "conch fence $manuals/refman.pdf"
