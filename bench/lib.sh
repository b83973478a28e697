# Shared by the benchmarks; source it. It builds Conch once, and gives:
#   $CONCH  the binary, also on PATH      $WORK  a scratch folder, kept between runs
#   need PROGRAM...                       stops with what to install
#   compare TITLE COMMAND...              times the commands in one run of hyperfine, output
#                                         to a pipe; prints medians, and the first over each
#   peak TITLE COMMAND                    prints a shell command's time and peak memory
#   growth TITLE USUAL TENFOLD            prints how much longer the second command takes
# HYPERFINE holds more options for one compare, such as "--runs 5" or "--prepare=sync".
set -euo pipefail

REPO=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
WORK=${CONCH_BENCH_DIR:-${TMPDIR:-/tmp}/conch-bench-$(printf %s "$REPO" | cksum | cut -d' ' -f1)}
CONCH=$WORK/bin/conch
mkdir -p "$WORK/bin"
(cd "$REPO" && CGO_ENABLED=0 go build -o "$CONCH" ./cmd/conch)
export PATH=$WORK/bin:$PATH CONCH_HOME=$WORK/home

need() {
	for program; do
		command -v "$program" >/dev/null || {
			echo "bench: $program is missing; docs/speed.md says where to get it" >&2
			exit 1
		}
	done
}

compare() {
	need hyperfine
	echo "$1"
	shift
	# shellcheck disable=SC2086 # HYPERFINE is a list of words.
	hyperfine --shell=none --output=pipe --style=none --warmup 2 --export-csv "$WORK/times.csv" ${HYPERFINE:-} "$@" 2>"$WORK/hyperfine.log" ||
		{ cat "$WORK/hyperfine.log" >&2; return 1; }
	tail -n +2 "$WORK/times.csv" | awk -F, '{
		median = $(NF - 4)
		if (NR == 1) first = median
		printf "  %9.1f ms  %s  %.70s\n", median * 1000, NR == 1 ? "       " : sprintf("x%.3f ", first / median), $1
	}'
}

peak() {
	need /usr/bin/time
	/usr/bin/time -o "$WORK/peak" -f '%e %M' bash -o pipefail -c "$2" 2>"$WORK/peak.log" >/dev/null ||
		{ cat "$WORK/peak.log" >&2; return 1; }
	awk -v title="$1" '{ printf "%s\n  %9.0f ms  %.0f MB at the peak\n", title, $1 * 1000, $2 / 1024 }' "$WORK/peak"
}

# growth TITLE USUAL TENFOLD prints the medians of two commands, and the second over the first.
growth() {
	HYPERFINE="--runs 5 ${HYPERFINE:-}" compare "" "$2" "$3" |
		awk -v title="$1" 'NR == 2 { usual = $1 } NR == 3 { printf "  %-36s %8.1f ms %9.1f ms  x%.1f\n", title, usual, $1, $1 / usual }'
}

# orders FILE ROWS writes a CSV of orders, unless it is there.
orders() {
	[ -s "$1" ] || awk -v rows="$2" 'BEGIN {
		split("North South East West", regions); srand(1)
		print "id,day,region,customer,product,quantity,amount"
		for (i = 1; i <= rows; i++)
			printf "%d,2024-%02d-%02d,%s,Customer %d,SKU-%d,%d,%.2f\n", i, 1 + i % 12, 1 + i % 28,
				regions[1 + int(rand() * 4)], rand() * 50000, rand() * 900, rand() * 20, rand() * 1000
	}' >"$1"
}
