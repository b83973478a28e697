#!/usr/bin/env bash
# The store: a 30 MB upload against cp, sync and a hash; then a home of 100,000
# attachments and 10,000 chats, which takes some minutes and 2 GB to make, once.
# Each time is that of a whole process, which opens and closes the home.
# shellcheck source=bench/lib.sh
. "$(dirname "$0")/lib.sh"
need openssl sha256sum sync

cd "$WORK"
(cd "$REPO" && CGO_ENABLED=0 go build -o "$WORK/bin/storejob" ./bench/store)

head -c $((30 << 20)) /dev/urandom >upload.bin
base64 upload.bin >encoded.txt
head -c $((30 << 20)) encoded.txt >upload.txt
# Each run starts with nothing of the last one still to be written.
cat >reset <<'END'
#!/bin/sh
conch store sweep --older-than 0 >/dev/null
rm -f copy
sync -f .
END
chmod +x reset
for file in upload.bin upload.txt; do
	# OpenSSL uses the processor's SHA instructions, which sha256sum may not.
	HYPERFINE="--runs 15 --prepare=./reset" compare "Storing 30 MB, $file" \
		"conch store add $file" \
		"sh -c 'cp $file copy && sync copy && openssl sha256 copy'" \
		"sh -c 'cp $file copy && sync copy && sha256sum copy'"
done
peak "Storing 30 MB" "conch store add upload.txt"

rm -rf small
HYPERFINE="--runs 20" compare "A first message, in a home that exists" "storejob small send"
HYPERFINE="--runs 5" compare "The same, and a reply in 1,000 pieces" "storejob small stream"

if [ ! -e large.done ]; then
	rm -rf large
	storejob large fill 10000 "$(cd "$REPO" && go env GOROOT)/src"
	touch large.done
fi
export CONCH_HOME=$WORK/large
# The age keeps the home's 10,000 unsent uploads for the next run.
HYPERFINE="--runs 5" compare "100,000 attachments and 10,000 chats: sweeping" "conch store sweep --older-than 36500d"
for job in "conch store ls --limit 50" "conch chat ls --limit 50" "conch chat ls" "storejob large open" \
	"conch chat search --limit 20 "{the,goroutine,marshall,"'context deadline'",zyzzyva,qz,中,丁七}; do
	HYPERFINE="--runs 20" compare "There: $job" "$job"
done
HYPERFINE="--runs 3" compare "There: listing every attachment" "conch store ls"
peak "There: deleting a chat" "storejob large send && storejob large delete"
peak "There: checking" "conch store check"
