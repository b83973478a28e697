# conch fence and conch sniff beside their peers. The budget is off unless a row
# says otherwise; escaping and masking are on.
. "$(dirname "$0")/lib.sh"
need aichat repomix file

SRC=$(go env GOROOT)/src
FENCE="conch fence --max-each 0 --max-total 0"
cd "$WORK"

# aichat wants a model's name. With --dry-run it calls nothing.
export AICHAT_CONFIG_DIR=$WORK/aichat
mkdir -p "$AICHAT_CONFIG_DIR"
cat >"$AICHAT_CONFIG_DIR/config.yaml" <<'YAML'
model: local:none
clients:
  - {type: openai-compatible, name: local, api_base: "http://127.0.0.1:9/v1", models: [{name: none}]}
YAML
AICHAT="aichat --dry-run -S -f"

# log FILE BYTES WORDS writes a server's log whose messages are drawn from WORDS.
log() {
	[ -s "$1" ] || LC_ALL=C awk -v size="$2" -v words="$3" 'BEGIN {
		srand(1); n = split(words, word, " ")
		while (written < size) {
			line = sprintf("2026-03-04T%02d:%02d:%02d.%03dZ %s [worker-%d] request_id=%08x", rand() * 24, rand() * 60, rand() * 60, rand() * 1000,
				rand() < 0.05 ? "ERROR" : "INFO", rand() * 16, rand() * 2^31)
			for (i = 4 + rand() * 10; i > 0; i--) line = line " " word[1 + int(rand() * n)]
			print line; written += length(line) + 1
		}
	}' >"$1"
}
ASCII="GET /api/v1/orders status=200 took 12ms user=sam@example.com cache miss retrying <nil> connection reset by peer session token expired task-queue"
log ascii.log $((30 << 20)) "$ASCII"
log mixed.log $((30 << 20)) "GET /api/v1/orders status=200 démarrage größer запрос выполнен 接続が切れました 请求完成 تم ✓ 🙂 <nil>"
head -c 2048 "$SRC/net/http/server.go" >small.go

compare "A 2 KB file" "$FENCE small.go" "$AICHAT small.go" "cat small.go"
compare "Go's src/net" "$FENCE -r $SRC/net" "$AICHAT $SRC/net" "repomix --stdout $SRC/net" "find $SRC/net -type f -exec cat {} +"
compare "All of Go's src" "$FENCE -r $SRC" "find $SRC -type f -exec cat {} +"
peak "All of Go's src" "$FENCE -r $SRC | cat"
compare "A 30 MB log, ASCII" "$FENCE ascii.log" "$AICHAT ascii.log" "cat ascii.log"
compare "A 30 MB log, mixed scripts" "$FENCE mixed.log" "$AICHAT mixed.log" "cat mixed.log"
find "$SRC" -type f | sort | awk 'NR <= 5000' >files.txt
HYPERFINE="--runs 5" compare "The types of 5,000 files" "xargs -a files.txt conch sniff" "xargs -a files.txt file"
# There is no folder for temporary files, so a copy would fail the run.
peak "1 GB on standard input, default budget" "for i in {1..35}; do cat ascii.log; done | TMPDIR=/nonexistent conch fence"

echo "Odd shapes, beside cat"
[ -s line.txt ] || tr '\n' ' ' <ascii.log >line.txt
[ -s angles.txt ] || head -c $((30 << 20)) /dev/zero | tr '\0' '<' >angles.txt
log large.log $((300 << 20)) "$ASCII"
[ -d tiny ] || (mkdir -p tiny/{0..99} && awk 'BEGIN { for (i = 0; i < 100000; i++) { f = "tiny/" i % 100 "/" i ".txt"; print "file " i >f; close(f) } }')
compare "One line of 30 MB" "$FENCE line.txt" "cat line.txt"
compare "30 MB of <" "$FENCE angles.txt" "cat angles.txt"
compare "A 300 MB log" "$FENCE large.log" "cat large.log"
compare "A 300 MB log, default budget" "conch fence large.log" "cat large.log"
HYPERFINE="--runs 5" compare "100,000 tiny files" "$FENCE -r tiny" "find tiny -type f -exec cat {} +"
compare "All of Go's src, default budget" "conch fence -r $SRC" "find $SRC -type f -exec cat {} +"

echo "Options and other commands: 3 MB or 10,000 files, and ten times that"
head -c $((3 << 20)) ascii.log >usual.log
find tiny -type f | sort >100000.txt
grep '^tiny/[0-9]/' 100000.txt >10000.txt
for files in 10000 100000; do
	[ -s $files.tgz ] || tar czf $files.tgz -T $files.txt
done
for flag in -n --json --strict --tokens; do
	growth "fence $flag, a log" "$FENCE $flag usual.log" "$FENCE $flag ascii.log"
done
for flag in "" --json --tree --tokens; do
	growth "fence $flag --files-from" "$FENCE $flag --files-from 10000.txt" "$FENCE $flag --files-from 100000.txt"
done
growth "fence --files-from, default budget" "conch fence --files-from 10000.txt" "conch fence --files-from 100000.txt"
growth "fence, a tar.gz of the files" "$FENCE 10000.tgz" "$FENCE 100000.tgz"
growth "sniff, a log" "conch sniff usual.log" "conch sniff ascii.log"
growth "sniff, the files" "xargs -a 10000.txt conch sniff" "xargs -a 100000.txt conch sniff"
growth "name, the files" "xargs -a 10000.txt conch name" "xargs -a 100000.txt conch name"
