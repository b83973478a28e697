package extract

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
)

const zipType, tarType, gzipType = "application/zip", "application/x-tar", "application/gzip"

// storedZip gives each member the content "hi", whatever its header says.
func storedZip(headers ...zip.FileHeader) []byte {
	var buf bytes.Buffer
	w := zip.NewWriter(&buf)
	for _, h := range headers {
		if h.CompressedSize64 == 0 {
			h.CRC32, h.CompressedSize64, h.UncompressedSize64 = crc32.ChecksumIEEE([]byte("hi")), 2, 2
		}
		member, _ := w.CreateRaw(&h)
		_, _ = io.WriteString(member, "hi")
	}
	w.Close()
	return buf.Bytes()
}

func tarOf(headers ...tar.Header) []byte {
	var buf bytes.Buffer
	w := tar.NewWriter(&buf)
	for _, h := range headers {
		_ = w.WriteHeader(&h)
		_, _ = io.WriteString(w, "hi")
	}
	w.Close()
	return buf.Bytes()
}

func gzipOf(data []byte) []byte {
	var buf bytes.Buffer
	w := gzip.NewWriter(&buf)
	_, _ = w.Write(data)
	w.Close()
	return buf.Bytes()
}

func projectZip() []byte {
	link := zip.FileHeader{Name: "link"}
	link.SetMode(fs.ModeSymlink)
	return storedZip(zip.FileHeader{Name: "z.txt"}, zip.FileHeader{Name: "__MACOSX/._z.txt"}, zip.FileHeader{Name: `win\`},
		zip.FileHeader{Name: `win\a.txt`}, link, zip.FileHeader{Name: "locked", Flags: 1}, zip.FileHeader{Name: "lzma", Method: 14},
		zip.FileHeader{Name: "bad", CRC32: 1, CompressedSize64: 2, UncompressedSize64: 2}, zip.FileHeader{Name: "../up"})
}

func projectTar() []byte {
	return tarOf(tar.Header{Typeflag: tar.TypeXGlobalHeader, PAXRecords: map[string]string{"comment": "x"}}, tar.Header{Name: "./src/"},
		tar.Header{Name: "./src/é.go", Size: 2}, tar.Header{Name: "link", Typeflag: tar.TypeSymlink, Linkname: "/etc/passwd"}, tar.Header{Name: "a", Size: 2})
}

func TestZipMembers(t *testing.T) {
	wantTranscript(t, zipType, projectZip(), `<file z.txt: hi>
<file win/a.txt: hi>
<link link>
<file locked: It needs a password.>
<file lzma: It is packed by a method that can't be read.>
<file bad: It is damaged or incomplete.>
<file ../up: hi>
`)
	wantTranscript(t, zipType, storedZip(), "")
	wantTranscript(t, zipType, projectZip()[:300], damagedEnding)
}

func TestZipNames(t *testing.T) {
	for _, c := range []struct {
		page encoding.Encoding
		name string
	}{
		{charmap.CodePage850, "Übersicht/Größe.txt"}, {charmap.CodePage437, "résumé été.doc"}, {charmap.CodePage850, "Informação.txt"},
		{charmap.CodePage866, "Документы/отчёт.txt"}, {charmap.CodePage866, "договор аренды.pdf"},
		{japanese.ShiftJIS, "資料/表のテスト.txt"}, {japanese.ShiftJIS, "新しいフォルダー/請求書.pdf"}, {japanese.ShiftJIS, "請求書.pdf"},
		{simplifiedchinese.GBK, "新建文件夹/中文报告.txt"}, {traditionalchinese.Big5, "新增資料夾/中文報告.txt"}, {korean.EUCKR, "새 폴더/보고서.txt"},
	} {
		raw, _ := c.page.NewEncoder().String(c.name)
		got := transcript(t.Context(), t, documentOf(zipType, storedZip(zip.FileHeader{Name: raw})))
		if !strings.HasPrefix(got, "<guess: ") || !strings.HasSuffix(got, ">\n<file "+c.name+": hi>\n") {
			t.Errorf("%s: %s", c.name, got)
		}
	}
	wantTranscript(t, zipType, storedZip(zip.FileHeader{Name: "cafe\u0301"}), "<file café: hi>\n")
	extra := append(binary.LittleEndian.AppendUint32([]byte{0x75, 0x70, 7, 0, 1}, crc32.ChecksumIEEE([]byte("_"))), "Ω"...)
	wantTranscript(t, zipType, storedZip(zip.FileHeader{Name: "_", Extra: extra}), "<file Ω: hi>\n")
}

func TestTarMembers(t *testing.T) {
	const want = "<file src/é.go: hi>\n<link link>\n<file a: hi>\n"
	packed := gzipOf(projectTar())
	wantTranscript(t, tarType, projectTar(), want)
	wantTranscript(t, gzipType, packed, want)
	wantTranscript(t, gzipType, slices.Concat(packed, make([]byte, 512)), want)
	wantTranscript(t, gzipType, packed[:len(packed)-4], want+damagedEnding)
}

func TestLoneGzip(t *testing.T) {
	doc := documentOf(gzipType, slices.Concat(gzipOf([]byte("one ")), gzipOf([]byte("two"))))
	for name, want := range map[string]string{"logs/app.log.GZ": "app.log", "fake.tar.gz": "fake.tar", "stdin": "stdin"} {
		doc.Name = name
		if got := transcript(t.Context(), t, doc); got != "<file "+want+": one two>\n" {
			t.Errorf("%s: %s", name, got)
		}
	}
	wantTranscript(t, gzipType, gzipOf([]byte("cut short"))[:15], "<file doc: It is damaged or incomplete.>\n")
}

// A log that is cut off, as one that is still being written, gives its start and then an error.
func TestCompressedLogs(t *testing.T) {
	var log []byte
	for i := range 40_000 {
		log = fmt.Appendf(log, "line %d\n", i)
	}
	// These are "seq -f 'line %g' 0 39999", through "xz" and "bzip2 -1".
	inXZ, xzErr := os.ReadFile("testdata/log.xz")
	inBzip2, bzip2Err := os.ReadFile("testdata/log.bz2")
	z, err := zstd.NewWriter(nil)
	if err := errors.Join(err, xzErr, bzip2Err); err != nil {
		t.Fatal(err)
	}
	for mimeType, packed := range map[string][]byte{
		gzipType: gzipOf(log), "application/x-xz": inXZ, "application/x-bzip2": inBzip2, "application/zstd": z.EncodeAll(log, nil),
	} {
		for _, size := range []int{len(packed), len(packed) * 9 / 10} {
			var got []byte
			err := Read(t.Context(), documentOf(mimeType, packed[:size]), Options{}, func(p Part) error {
				r, err := p.Open()
				if err == nil {
					got, err = io.ReadAll(r)
				}
				return err
			})
			whole := size == len(packed)
			if !bytes.HasPrefix(log, got) || len(got) < len(log)/2 || (err == nil) != whole || whole && len(got) != len(log) {
				t.Errorf("%s, %d of %d bytes: got %d of %d, %v", mimeType, size, len(packed), len(got), len(log), err)
			}
		}
	}
	wantTranscript(t, "application/zstd", z.EncodeAll(projectTar(), nil), "<file src/é.go: hi>\n<link link>\n<file a: hi>\n")
	// A frame whose header asks for a window of 1 GB.
	wantTranscript(t, "application/zstd", []byte("\x28\xb5\x2f\xfd\x00\xa0\x01\x00\x00"), "<file doc: Unpacking it takes more than 128 MB of memory, which is past the limit.>\n")
}

func TestArchiveBombs(t *testing.T) {
	const tooFar = "<error: It unpacks to more than 1 GB, which is past the limit.>\n"
	huge := zip.FileHeader{Name: "a", CompressedSize64: 2, UncompressedSize64: 600 << 20}
	wantTranscript(t, zipType, storedZip(huge, huge), tooFar)
	wide := zip.FileHeader{Name: "a", CompressedSize64: 150, UncompressedSize64: 150}
	wantTranscript(t, zipType, storedZip(wide, wide), "<error: It is damaged: its files overlap.>\n")
	wantTranscript(t, gzipType, gzipOf(tarOf(tar.Header{Name: "a", Size: 4 << 30})), tooFar)
	folders := gzipOf(bytes.Repeat(tarOf(tar.Header{Name: "a/"})[:512], 1000))
	wantTranscript(t, gzipType, bytes.Repeat(folders, 1000), "<error: It holds more than 100,000 files, which is past the limit.>\n")

	var unpacked int64
	err := Read(t.Context(), documentOf(gzipType, bytes.Repeat(gzipOf(make([]byte, 8<<20)), 500)), Options{}, func(p Part) error {
		r, err := p.Open()
		if err == nil {
			unpacked, err = io.Copy(io.Discard, r)
		}
		return err
	})
	if _, ok := errors.AsType[*Error](err); !ok || fmt.Sprintf("<error: %s>\n", err) != tooFar || unpacked < 1000<<20 || unpacked > 1<<30 {
		t.Errorf("after %d bytes: %v", unpacked, err)
	}
}

func TestArchiveGoesOnAfterEnough(t *testing.T) {
	var names []string
	err := Read(t.Context(), documentOf(gzipType, gzipOf(projectTar())), Options{}, func(p Part) error {
		names = append(names, fmt.Sprint(p.Name, ":", p.Size))
		return ErrEnough
	})
	if got := strings.Join(names, " "); err != nil || got != "src/é.go:2 link:0 a:2" {
		t.Errorf("got %s, %v", got, err)
	}
}

func FuzzZipArchive(f *testing.F) {
	fuzzTranscript(f, zipType, projectZip(), storedZip(zip.FileHeader{Name: "\x95\x5c\x82\xcc", Extra: []byte("up\x06\x00\x01abcde")}))
}

func FuzzTar(f *testing.F) { fuzzTranscript(f, tarType, projectTar()) }

func FuzzGzip(f *testing.F) {
	fuzzTranscript(f, gzipType, gzipOf(projectTar()), gzipOf([]byte("a log")))
}

func TestPackedFilesShareALimit(t *testing.T) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	if _, err := w.Write(make([]byte, 100<<20)); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	doc := Document{Name: "a.gz", Type: "application/gzip", Data: bytes.NewReader(packed.Bytes()), Size: int64(packed.Len())}
	ctx := Within(t.Context(), 3*doc.Size)
	for i := range 3 {
		err := Read(ctx, doc, Options{}, func(p Part) error {
			r, err := p.Open()
			if err == nil {
				_, err = io.Copy(io.Discard, r)
			}
			return err
		})
		if refused := err != nil && strings.Contains(err.Error(), "more than 256 MB"); refused != (i == 2) {
			t.Errorf("file %d: %v", i, err)
		}
	}
}

func TestOnlyAWorkbookMayBeHuge(t *testing.T) {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	// A ratio of 100 would pass.
	f, err := w.CreateRaw(&zip.FileHeader{Name: "content.xml", Method: zip.Deflate, CompressedSize64: 3 << 20, UncompressedSize64: 300 << 20})
	if err == nil {
		_, err = f.Write(make([]byte, 3<<20))
	}
	if err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	for kind, want := range map[string]string{"text": "more than 256 MB", "spreadsheet": "damaged"} {
		doc := Document{Type: "application/vnd.oasis.opendocument." + kind, Data: bytes.NewReader(packed.Bytes()), Size: int64(packed.Len())}
		if err := Read(t.Context(), doc, Options{}, func(Part) error { return nil }); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", kind, err)
		}
	}
}

func TestEncodingOfNames(t *testing.T) {
	wantTranscript(t, tarType, tarOf(tar.Header{Name: "._caf\xe9", Size: 2}, tar.Header{Name: "caf\xe9", Size: 2}), "<guess: windows-1252>\n<file café: hi>\n")
	for encoding, want := range map[string]string{"ibm866": "да", "windows-1252": "guess ñá"} {
		got := ""
		err := Read(t.Context(), documentOf(zipType, storedZip(zip.FileHeader{Name: "\xa4\xa0"})), Options{Encoding: encoding}, func(p Part) error {
			got += map[bool]string{true: "guess ", false: p.Name}[p.Kind == Note]
			return nil
		})
		if got != want || err != nil {
			t.Errorf("with %s: %q, %v", encoding, got, err)
		}
	}
}
