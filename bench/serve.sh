#!/usr/bin/env bash
# The gateway: uploads against "conch store add", twenty at once, previews, long
# chats and replies, and leaks over CYCLES (10,000) rounds. It needs Linux.
# shellcheck source=bench/lib.sh
. "$(dirname "$0")/lib.sh"
need curl
load=$WORK/bin/serve-load
(cd "$REPO" && go build -o "$load" ./bench/serve)

mkdir -p "$WORK/serve"
cd "$WORK/serve"
# fill FILE FORMAT writes numbered lines, up to the largest upload.
fill() {
	[ -s "$1" ] || awk -v format="$2" 'BEGIN {
		for (i = 0; (size += length(line = sprintf(format, i, i * 7919 % 100003))) <= 30 * 1048576; i++) printf "%s", line
	}' >"$1"
}
fill big.log '2026-03-01T10:00:00Z INFO request %d was served in %d us\n'
fill big.csv '%d;"Lamp, brass";%d,50;in stock\n'
fill big.go 'var price%d = cost(%d, "each") // before tax\n'

export CONCH_HOME=$WORK/serve/home CONCH_TOKEN=$RANDOM$RANDOM$RANDOM$RANDOM-benchmark no_proxy=127.0.0.1
rm -rf "$CONCH_HOME" link
conch serve --addr 127.0.0.1:0 -e mock >link 2>log &
gateway=$!
trap 'kill $gateway 2>/dev/null || true; wait; rm -rf "$CONCH_HOME"' EXIT
until [ -s link ]; do
	kill -0 $gateway
	sleep 0.05
done
url=$(cut -d/ -f1-3 link)

"$load" uploads "$url" $gateway big.log

printf 'Authorization: Bearer %s\nContent-Type: application/octet-stream\nX-Conch-Name: big.log\n' "$CONCH_TOKEN" >headers
HYPERFINE="--runs 15" compare "A 30 MB upload" "curl -fsS -X POST -T big.log -H @headers $url/api/attachments" "conch store add big.log"

"$load" previews "$url" big.csv big.log big.go
kill $gateway
wait

rm -rf "$CONCH_HOME"
"$load" replies
rm -rf "$CONCH_HOME"
"$load" cycles "${CYCLES:-10000}"
