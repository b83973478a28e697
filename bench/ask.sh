#!/usr/bin/env bash
# conch ask against a provider on loopback, beside aichat: the time until the
# request has arrived, for a small text, a later turn, and a chat of 200 turns.
# shellcheck source=bench/lib.sh
. "$(dirname "$0")/lib.sh"
need aichat vips

cd "$WORK"
(cd "$REPO" && CGO_ENABLED=0 go build -o "$WORK/bin/timeask" ./bench/ask)
rm -rf "$CONCH_HOME"
source=$(cd "$REPO" && go env GOROOT)/src/net/http
head -n 60 "$source/server.go" >small.txt
head -c 30000 "$source/server.go" >medium.txt
cp "$REPO/testdata/inputs/orders.xlsx" .
vips gaussnoise noise.v 400 300
vips resize noise.v photo.jpg 10
ask="conch ask -e openai --model gpt-4o"

echo "A small text"
timeask 41 "$ask small.txt -m Review" "$ask --no-save small.txt -m Review" "aichat -f small.txt Review" \
	"conch ask -e anthropic small.txt -m Review" "$ask medium.txt -m Review" "$ask -m Hello"

echo "A first turn with a 12-megapixel photo and a workbook, and the next turn"
timeask 11 "$ask photo.jpg orders.xlsx -m Look" "conch ask -c -m More"

echo "A folder of source files"
timeask 11 "$ask -r $source/httputil $source/cookiejar $source/httptest -m Review"

echo "A chat of 200 turns, each with a small text: making it, and turns 201 to 211"
timeask 1 "$ask small.txt -m Review" >/dev/null
timeask 199 "conch ask -c small.txt -m More"
timeask 11 "conch ask -c -m More"
compare "Showing it" "conch chat show"
