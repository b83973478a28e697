#!/usr/bin/env bash
# Whether DOC, XLS, XLSB and PPT files give the same words as LibreOffice's conversions
# of them. The files are those in SAMPLES, or else Apache POI's test files (Apache-2.0).
# The first run takes some minutes, to fetch and convert them.
# shellcheck source=bench/lib.sh
. "$(dirname "$0")/lib.sh"
need git python3 soffice

if [ -z "${SAMPLES:-}" ]; then
	[ -d "$WORK/poi" ] || git clone --quiet --depth 1 https://github.com/apache/poi "$WORK/poi"
	SAMPLES=$WORK/poi/test-data
fi
set=$WORK/legacy-words/$(printf %s "$SAMPLES" | cksum | cut -d' ' -f1)
mkdir -p "$set/old"

# Files that were made to break a parser are no measure of ordinary ones.
hostile='fuzz|crash|secur|cve|oom|poc|exploit|malform|malware|bomb|xxe|attack|malicious|evil|timeout|leak|overflow'
for formats in doc:docx rtf:docx xls:xlsx xlsb:xlsx ppt:pptx; do
	old=${formats%:*} new=${formats#*:}
	[ ! -e "$set/$old.done" ] || continue
	(cd "$SAMPLES" && find . -type f -iname "*.$old") | { grep -viE "$hostile" || true; } | while IFS= read -r file; do
		cp "$SAMPLES/$file" "$set/old/"
	done
	find "$set/old" -iname "*.$old" -print0 | xargs -0 -r -n 25 \
		soffice "-env:UserInstallation=file://$WORK/libreoffice" --headless --convert-to "$new" --outdir "$set/$old" >/dev/null 2>&1
	touch "$set/$old.done"
done
python3 "$REPO/bench/legacy-words.py" "$CONCH" "$set/old" "$set"
