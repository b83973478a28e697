#!/usr/bin/env bash
# 12 MP photos to 2,000 px, the mock engine's limit, against vipsthumbnail.
source "$(dirname "$0")/lib.sh"
need vips vipsthumbnail

# A public photo, enlarged and given a sensor's grain, weighs what a phone's does.
original=$REPO/../shared/public/orientation/Landscape_1.jpg
[ -f "$original" ] || { echo "bench: $original is missing" >&2; exit 1; }
mkdir -p "$WORK/photos"
cd "$WORK/photos"
if [ ! -f phone.jpg ]; then
	vips thumbnail "$original" large.v 4032 --height 3024 --crop centre
	for n in 1 2 3 4; do
		vips gaussnoise grain.v 4032 3024 --mean 0 --sigma 4 --seed "$n"
		vips add large.v grain.v sum.v
		vips jpegsave sum.v "$n.jpg" --Q 89
	done
	vips jpegsave sum.v progressive.jpg --Q 89 --interlace
	vips webpsave sum.v photo.webp --effort 0
	# Phones write a restart marker after each row of blocks.
	vips jpegsave sum.v phone.jpg --Q 89 --restart-interval 252
	rm ./*.v
fi

ask="conch ask -e mock --no-save -m x"
vipsthumbnail="vipsthumbnail --size 2000 -o $WORK/photos/small-%s.jpg"
compare "One photo of $(($(wc -c <1.jpg) / 1024)) KB" "$ask 1.jpg" "$vipsthumbnail 1.jpg"
for file in phone.jpg progressive.jpg photo.webp; do
	compare "$file" "$ask $file" "$vipsthumbnail $file"
done
compare "Four photos" "$ask 1.jpg 2.jpg 3.jpg 4.jpg" "$vipsthumbnail 1.jpg 2.jpg 3.jpg 4.jpg"
peak "Four photos" "$ask 1.jpg 2.jpg 3.jpg 4.jpg"
