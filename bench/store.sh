#!/usr/bin/env bash
# The store: a 30 MB upload against cp, sync and a hash; then every store and chat
# command in homes of 10, 1,000 and 10,000 chats, with ten attachments each. The
# last takes some minutes and 2 GB to make, once; CHATS="10 1000" leaves it out.
# Each time is that of a whole process, which opens and closes the home.
# shellcheck source=bench/lib.sh
. "$(dirname "$0")/lib.sh"
need openssl sha256sum sync

cd "$WORK"
(cd "$REPO" && CGO_ENABLED=0 go build -o "$WORK/bin/storejob" ./bench/store)

script() {
	printf '#!/bin/sh\n%s\n' "$2" >"$1"
	chmod +x "$1"
}

head -c $((30 << 20)) /dev/urandom >upload.bin
base64 upload.bin >encoded.txt
head -c $((30 << 20)) encoded.txt >upload.txt
# Each run starts with nothing of the last one still to be written.
script reset 'conch store sweep --older-than 0 >/dev/null; rm -f copy; sync -f .'
for file in upload.bin upload.txt; do
	# OpenSSL uses the processor's SHA instructions, which sha256sum may not.
	HYPERFINE="--runs 15 --prepare=./reset" compare "Storing 30 MB, $file" \
		"conch store add $file" \
		"sh -c 'cp $file copy && sync copy && openssl sha256 copy'" \
		"sh -c 'cp $file copy && sync copy && sha256sum copy'"
done
peak "Storing 30 MB" "conch store add upload.txt"

head -c 2000 encoded.txt >tiny.txt
head -c $((3 << 20)) encoded.txt >usual.txt
HYPERFINE="--runs 15 --prepare=./reset" compare "Storing 2 KB, 3 MB, and a hundred of 2 KB" \
	"conch store add tiny.txt" "conch store add usual.txt" "conch store add $(printf 'tiny.txt %.0s' {1..100})"
for file in tiny.txt usual.txt upload.txt; do
	HYPERFINE="--runs 10" compare "Reading $file back" "conch store cat $(conch store add $file)" "openssl sha256 $file"
done
./reset

rm -rf small
HYPERFINE="--runs 20" compare "A first message, in a home that exists" "storejob small send"
HYPERFINE="--runs 5" compare "The same, and a reply in 1,000 pieces" "storejob small stream"

# fill HOME CHATS makes a home once. Most of that is waiting for the disk, so it
# is made in memory where there is room.
fill() {
	[ ! -e "$1.done" ] || return 0
	local made=$1.new
	if [ "$(df -Pk /dev/shm 2>/dev/null | awk 'NR == 2 { print ($4 > 3 * 2 ^ 20) }')" = 1 ]; then
		made=/dev/shm/$(basename "$WORK")-$(basename "$1")
	fi
	rm -rf "$1" "$made"
	storejob "$made" fill "$2" "$(cd "$REPO" && go env GOROOT)/src" || { rm -rf "$made"; return 1; }
	mv "$made" "$1"
	sync -f "$1"
	touch "$1.done"
}

for chats in ${CHATS:-10 1000 10000}; do
	export CONCH_HOME=$WORK/chats-$chats
	fill "$CONCH_HOME" "$chats"
	there="$chats chats and $((10 * chats)) attachments"
	chat=$(conch chat ls --limit 1 | cut -f1)
	HYPERFINE="--runs 10" compare "$there: a page" "conch store ls --limit 50" "conch store ls --chat $chat" "conch chat ls --limit 50" \
		"storejob chats-$chats open" "conch chat search --limit 20 "{the,goroutine,marshall,"'context deadline'",zyzzyva,qz,中,丁七}
	# The age keeps the home's unsent uploads for the next run.
	HYPERFINE="--runs 3" compare "$there: all of it" "conch "{store,chat}" ls"{," --json"} "conch store ls --unsent" \
		"conch chat search "{goroutine,the} "conch store sweep --older-than 36500d"
	# These are the commands' own times: making what they delete is not counted.
	script make-upload 'conch store add tiny.txt >ids'
	HYPERFINE="--runs 5 --prepare=./make-upload" compare "$there: deleting an upload" "sh -c 'conch store rm \$(cat ids)'"
	for n in 1 20; do
		script make-chats "for _ in \$(seq $n); do conch ask -e mock tiny.txt >/dev/null 2>&1; done; conch chat ls --limit $n | cut -f1 >ids"
		HYPERFINE="--runs 3 --prepare=./make-chats" compare "$there: deleting $n of its chats" "sh -c 'conch chat rm \$(cat ids)'"
	done
	peak "$there: checking" "conch store check"
done
