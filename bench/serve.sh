#!/usr/bin/env bash
# Every route of the gateway, on small inputs, usual ones and ten times those.
# A route's row is its slowest case; CASES=all prints each, and ROUTES=REGEXP
# picks some. It needs Linux, and Debian's r-doc-pdf and poppler-utils.
# shellcheck source=bench/lib.sh
. "$(dirname "$0")/lib.sh"
need pdftocairo

manual=/usr/share/R/doc/manual/refman.pdf
[ -f $manual ] || { echo "bench: install r-doc-pdf" >&2; exit 1; }
mkdir -p "$WORK/serve"
for pages in 1 100 1000; do
	pdf=$WORK/serve/$pages.pdf
	[ -f "$pdf" ] || { pdftocairo -pdf -f 40 -l $((39 + pages)) $manual "$pdf.part" && mv "$pdf.part" "$pdf"; }
done

# The first PDF on a machine compiles the reader, which is no route's time.
XDG_CACHE_HOME=$WORK/serve/cache conch fence "$WORK/serve/1.pdf" >/dev/null
cd "$REPO"
go run ./bench/serve -cases "${CASES:-slowest}" -only "${ROUTES:-.}" routes "$CONCH" "$WORK/serve"
