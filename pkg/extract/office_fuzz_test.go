package extract

import (
	"archive/zip"
	"maps"
	"slices"
	"strings"
	"testing"
)

// fuzzMembers changes one member at a time of a format's cases and of a real
// file, so that the changes get past the zip's checksums.
func fuzzMembers(f *testing.F, extension, fixture string) {
	minimizeBriefly(f)
	_, file := officeFixture(f, fixture)
	maps.DeleteFunc(file, func(name, _ string) bool {
		unread := []string{"slideLayout", "slideMaster", "theme", "Replacements", "docProps", "settings.xml", "meta.xml", ".png"}
		return strings.HasSuffix(name, "/") || slices.ContainsFunc(unread, func(s string) bool { return strings.Contains(name, s) })
	})
	files := []members{file}
	for _, c := range append(officeCases(), shownCases()...) {
		if strings.HasPrefix(c.name, extension) {
			files = append(files, c.file)
		}
	}
	for i, file := range files {
		for j, name := range slices.Sorted(maps.Keys(file)) {
			f.Add(uint8(i), uint8(j), file[name])
		}
	}
	f.Fuzz(func(t *testing.T, i, j uint8, content string) {
		file := files[int(i)%len(files)]
		name := slices.Sorted(maps.Keys(file))[int(j)%len(file)]
		_, _ = officeText(t, file.officeType(), file.with(name, content).pack(t, zip.Store))
	})
}

func FuzzDOCX(f *testing.F) { fuzzMembers(f, "docx", "report.docx") }
func FuzzXLSX(f *testing.F) { fuzzMembers(f, "xlsx", "book.xlsx") }
func FuzzPPTX(f *testing.F) { fuzzMembers(f, "pptx", "talk.pptx") }
func FuzzODT(f *testing.F)  { fuzzMembers(f, "odt", "report.odt") }
func FuzzODS(f *testing.F)  { fuzzMembers(f, "ods", "book.ods") }
func FuzzODP(f *testing.F)  { fuzzMembers(f, "odp", "talk.odp") }
func FuzzEPUB(f *testing.F) { fuzzMembers(f, "epub", "report.epub") }

func FuzzOfficeContainer(f *testing.F) {
	for _, file := range []members{docxOf("<p><r><t>x</t></r></p>"), odsOf(""), epubOf("x")} {
		f.Add(file.officeType(), file.pack(f, zip.Deflate))
	}
	f.Add("application/x-ole-storage", make([]byte, 256))
	f.Fuzz(func(t *testing.T, mimeType string, data []byte) {
		if formatOf(mimeType) != nil {
			_, _ = officeText(t, mimeType, data)
		}
	})
}
