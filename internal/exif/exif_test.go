package exif

import "testing"

func TestOnItsSide(t *testing.T) {
	tags := func(orientation string) string {
		return "MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00" + orientation + "\x00\x00\x00\x00\x00\x00"
	}
	for format, before := range map[string]string{
		"JPEG":               "\xff\xd8\xff\xe1\x00\x22" + Prefix,
		"PNG":                "\x89PNG\x00\x00\x00\x1aeXIf",
		"TIFF":               "",
		"WebP":               "RIFF....WEBPVP8 ....pixels that spell EXIF.EXIF\x1a\x00\x00\x00",
		"WebP with a prefix": "RIFF....WEBPEXIF\x20\x00\x00\x00" + Prefix,
	} {
		if !OnItsSide([]byte(before+tags("\x06"))) || OnItsSide([]byte(before+tags("\x03"))) || OnItsSide([]byte(before)) {
			t.Errorf("%s is misjudged", format)
		}
	}
}
