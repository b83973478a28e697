# The Go packages, called as a library. Each benchmark has a small input, a usual
# one and one of ten times the usual; the last column should stay near 10.
# A large input may run once only, in memory that is new to the process, which can
# treble its time. BENCH=REGEXP BENCHTIME=2s takes such a row again.
. "$(dirname "$0")/lib.sh"
cd "$REPO"
go test -p 1 -run '^$' -bench "${BENCH:-.}" -benchtime "${BENCHTIME:-300ms}" ${PACKAGES:-./bench/text ./pkg/...} | awk '
	BEGIN { printf "%-44s %11s %11s %11s %7s\n", "", "small", "usual", "tenfold", "growth" }
	$1 == "pkg:" { sub(".*/", "", $2); package = $2 }
	/FAIL/ { print }
	$4 == "ns/op" {
		name = substr($1, length("Benchmark") + 1); sub(/-[0-9]+$/, "", name)
		if (!match(name, "/(small|usual|tenfold)")) next
		size = substr(name, RSTART + 1, RLENGTH - 1)
		name = package " " substr(name, 1, RSTART - 1) substr(name, RSTART + RLENGTH)
		ms[name, size] = $3 / 1e6
		if (size == "tenfold") printf "%-44s %8.3f ms %8.1f ms %8.1f ms %7.1f\n", name, ms[name, "small"], ms[name, "usual"], ms[name, size], ms[name, size] / ms[name, "usual"]
	}'
