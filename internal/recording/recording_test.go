package recording

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func box(kind string, content ...string) string {
	body := strings.Join(content, "")
	return string(binary.BigEndian.AppendUint32(nil, uint32(8+len(body)))) + kind + body
}

func track(handler string, more ...string) string {
	return box("trak", append(more, box("mdia", box("hdlr", "\x00\x00\x00\x00mhlr", handler)))...)
}

func chunk(name string, content ...string) string {
	body := strings.Join(content, "")
	return name + string(binary.LittleEndian.AppendUint32(nil, uint32(len(body)))) + body
}

const place = "+48.8584+002.2945/"

var (
	start   = box("ftyp", "mp42")
	samples = box("mdat", "the samples")
	android = box("udta", box("\xa9xyz", place))
	apple   = box("meta", box("keys", "com.apple.quicktime.location.ISO6709"), box("ilst", place))
)

func TestStrip(t *testing.T) {
	for name, c := range map[string]struct {
		file  string
		clean bool
	}{
		"Android":             {start + box("moov", android, track("vide"), track("soun")) + samples, true},
		"Apple":               {start + samples + box("moov", track("vide", apple), apple, "\x00\x00\x00\x00"), true},
		"XMP":                 {start + box("uuid", place) + samples, true},
		"a long size":         {start + "\x00\x00\x00\x01mdat\x00\x00\x00\x00\x00\x00\x00\x1bthe samples" + box("moov", android), true},
		"no size":             {start + box("moov", android) + "\x00\x00\x00\x00mdatthe samples", true},
		"a track of data":     {start + box("moov", track("meta"), android) + samples, false},
		"cut off":             {start + box("moov", android) + samples + box("moof", "more")[:10], false},
		"another format":      {"FLV\x01the samples", false},
		"WAV":                 {chunk("RIFF", "WAVE", chunk("iXML", place), chunk("LIST", "INFO", place), chunk("data", "the samples ")), true},
		"WAV with no sizes":   {"RIFF\x24\x00\x00\x00WAVEdata\x00\x00\x00\x00the samples, which are no chunk", false},
		"MP3":                 {"ID3\x04\x00\x00\x00\x00\x00\x12" + place + "\xff\xfbthe samples" + fmt.Sprintf("TAG%125s", place), true},
		"FLAC":                {"fLaC\x84\x00\x00\x12" + place + "the samples", true},
		"WebM from a browser": {"\x1a\x45\xdf\xa3\x80\x18\x53\x80\x67\xff\x1f\x43\xb6\x75\xff\xa3\x8bthe samples\x12\x54\xc3\x67\x92" + place, true},
	} {
		data := []byte(c.file)
		clean := Strip(data)
		if clean != c.clean || bytes.Contains(data, []byte(place)) || bytes.Index(data, []byte("the samples")) != strings.Index(c.file, "the samples") {
			t.Errorf("%s: clean is %v, and it is now %q", name, clean, data)
		}
	}
}

func ffmpeg(t *testing.T, args ...string) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "ffmpeg", append([]string{"-nostdin", "-y", "-v", "warning"}, args...)...).Output()
	if errors.Is(err, exec.ErrNotFound) && os.Getenv("CONCH_TEST_ALL") == "" {
		t.Skip("needs ffmpeg")
	}
	if err != nil {
		t.Fatal(err)
	}
	return string(out)
}

func TestRealRecordingsPlayTheSame(t *testing.T) {
	t.Chdir(t.TempDir())
	names := []string{"a.wav", "a.aiff", "a.mp3", "a.flac", "a.ogg", "a.opus", "a.m4a", "v.avi", "v.webm", "v.mkv", "v.mov"}
	args := []string{"-f", "lavfi", "-i", "sine=duration=0.3", "-f", "lavfi", "-i", "testsrc=duration=0.3:size=64x48"}
	for _, name := range names {
		// The comment is longer than a page of Ogg.
		args = append(args, "-metadata", "title="+place, "-metadata", "comment="+strings.Repeat(place, 4000), "-map", "0")
		if name[0] == 'v' {
			args = append(args, "-map", "1")
		}
		args = append(args, name)
	}
	ffmpeg(t, args...)
	for _, name := range names {
		played := ffmpeg(t, "-i", name, "-f", "md5", "-")
		data, _ := os.ReadFile(name)
		if !bytes.Contains(data, []byte(place)) || !Strip(data) || bytes.Contains(data, []byte(place)) {
			t.Errorf("%s keeps its metadata, or had none", name)
		}
		if err := os.WriteFile(name, data, 0o600); err != nil {
			t.Fatal(err)
		}
		if ffmpeg(t, "-xerror", "-i", name, "-f", "md5", "-") != played {
			t.Errorf("%s plays differently", name)
		}
	}
}

func FuzzStrip(f *testing.F) {
	f.Add([]byte(chunk("RIFF", "WAVE", chunk("LIST", "INFO", place))))
	f.Add([]byte("ID3\x04\x00\x00\x00\x00\x00\x00fLaC\x84\x00\x00\x01a"))
	f.Add([]byte("OggS" + strings.Repeat("\x00", 14) + "\x01\x00\x00\x00\x00\x00\x00\x00\x01\x09OpusTagsa"))
	f.Add([]byte("\x1a\x45\xdf\xa3\x80\x12\x54\xc3\x67\x81a"))
	f.Add([]byte(start + box("moov", android, track("vide", apple)) + samples))
	f.Fuzz(func(t *testing.T, data []byte) {
		clean := Strip(data)
		once := bytes.Clone(data)
		if Strip(data) != clean || !bytes.Equal(data, once) {
			t.Error("a second pass gave another result")
		}
	})
}
