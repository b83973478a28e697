package sniff

import (
	"path"
	"slices"
	"strings"
)

// Family is what a person would call a file. The web app draws its card by it.
type Family string

// The families.
const (
	Prose    Family = "text"
	Code     Family = "code"
	Data     Family = "data"
	PDF      Family = "pdf"
	Document Family = "document"
	Sheet    Family = "sheet"
	Slides   Family = "slides"
	Archive  Family = "archive"
	Picture  Family = "picture"
	Audio    Family = "audio"
	Video    Family = "video"
	Other    Family = "other"
)

type format struct {
	mime   string
	family Family
}

// textFormats gives each format's extensions and whole names, each between
// spaces. It is a slice because a map would be built at every start.
var textFormats = [...]struct {
	format
	names string
}{
	{format{"text/x-go", Code}, " .go "},
	{format{"text/plain", Prose}, " .txt .text .log .out .rst .adoc .org .srt .vtt "},
	{format{"text/markdown", Prose}, " .md .markdown .mdx "},
	{format{"text/csv", Data}, " .csv "},
	{format{"text/tab-separated-values", Data}, " .tsv .tab "},
	{format{"application/json", Data}, " .json .jsonc .json5 .geojson .har "},
	{format{"application/x-ndjson", Data}, " .ndjson .jsonl "},
	{format{"application/yaml", Data}, " .yaml .yml "},
	{format{"application/toml", Data}, " .toml "},
	{format{"text/xml", Data}, " .xml .xsd .xsl .plist .csproj "},
	{format{"text/plain", Data}, " .ini .cfg .conf .properties .env .lock go.mod go.sum "},
	{format{"text/calendar", Data}, " .ics "},
	{format{"message/rfc822", Document}, " .eml "},
	{format{"application/mbox", Document}, " .mbox .mbx "},
	{format{"application/x-mimearchive", Document}, " .mht .mhtml "},
	{format{"application/x-ipynb+json", Document}, " .ipynb "},
	{format{"text/rtf", Document}, " .rtf "},
	{format{"text/html", Code}, " .html .htm .xhtml "},
	{format{"image/svg+xml", Code}, " .svg "},
	{format{"text/css", Code}, " .css .scss .sass .less "},
	{format{"text/javascript", Code}, " .js .mjs .cjs .jsx "},
	{format{"text/x-typescript", Code}, " .ts .mts .cts .tsx "},
	{format{"text/x-python", Code}, " .py .pyi "},
	{format{"text/x-c", Code}, " .c .h "},
	{format{"text/x-c++", Code}, " .cc .cpp .cxx .hh .hpp "},
	{format{"text/x-csharp", Code}, " .cs "},
	{format{"text/x-java", Code}, " .java "},
	{format{"text/x-kotlin", Code}, " .kt .kts "},
	{format{"text/x-swift", Code}, " .swift "},
	{format{"text/x-rust", Code}, " .rs "},
	{format{"text/x-ruby", Code}, " .rb gemfile rakefile "},
	{format{"text/x-php", Code}, " .php "},
	{format{"text/x-perl", Code}, " .pl .pm "},
	{format{"text/x-lua", Code}, " .lua "},
	{format{"text/x-shellscript", Code}, " .sh .bash .zsh .fish "},
	{format{"text/x-asm", Code}, " .s .asm "},
	{format{"application/sql", Code}, " .sql "},
	{format{"text/x-diff", Code}, " .diff .patch "},
	{format{"text/x-tex", Code}, " .tex "},
	{format{"text/plain", Code}, " .vue .svelte .astro .scala .dart .ex .exs .erl .hs .ml .clj .r .jl .m .mm .zig .nim .ps1 .bat .cmd" +
		" .tf .proto .graphql .gradle .cmake .mk .nix .vb .fs .sol makefile dockerfile containerfile justfile "},
}

func textFormatByName(name string) (format, bool) {
	for _, key := range [...]string{path.Ext(name), name} {
		if key == "" || strings.Contains(key, " ") {
			continue
		}
		key = " " + key + " "
		for i := range textFormats {
			if strings.Contains(textFormats[i].names, key) {
				return textFormats[i].format, true
			}
		}
	}
	return format{}, false
}

func textFormatByType(mime string) (format, bool) {
	for i := range textFormats {
		if textFormats[i].mime == mime {
			return textFormats[i].format, true
		}
	}
	return format{}, false
}

const (
	officeOpenXML = "application/vnd.openxmlformats-officedocument."
	openDocument  = "application/vnd.oasis.opendocument."

	docx = officeOpenXML + "wordprocessingml.document"
	xlsx = officeOpenXML + "spreadsheetml.sheet"
	pptx = officeOpenXML + "presentationml.presentation"
	odt  = openDocument + "text"
	ods  = openDocument + "spreadsheet"
	odp  = openDocument + "presentation"

	compound = "application/x-ole-storage"

	pages   = "application/vnd.apple.pages"
	numbers = "application/vnd.apple.numbers"
	keynote = "application/vnd.apple.keynote"
)

func zipTypeByName(name string) string {
	switch path.Ext(name) {
	case ".zip":
		return "application/zip"
	case ".docx", ".docm", ".dotx", ".dotm":
		return docx
	case ".xlsx", ".xlsm", ".xltx", ".xltm", ".xlsb":
		return xlsx
	case ".pptx", ".pptm", ".ppsx", ".potx":
		return pptx
	case ".odt":
		return odt
	case ".ods":
		return ods
	case ".odp":
		return odp
	case ".epub":
		return "application/epub+zip"
	case ".pages":
		return pages
	case ".numbers":
		return numbers
	case ".key":
		return keynote
	case ".xps", ".oxps":
		return "application/oxps"
	}
	return ""
}

func compoundTypeByName(name string) string {
	switch path.Ext(name) {
	case ".doc", ".dot":
		return "application/msword"
	case ".xls", ".xlt":
		return "application/vnd.ms-excel"
	case ".ppt", ".pps", ".pot":
		return "application/vnd.ms-powerpoint"
	case ".msg":
		return "application/vnd.ms-outlook"
	}
	return compound
}

// familyOf returns the family of a type that is not text.
func familyOf(mime string) Family {
	mime = strings.TrimSuffix(mime, "-template")
	top, sub, _ := strings.Cut(mime, "/")
	is := func(subtypes ...string) bool { return slices.Contains(subtypes, sub) }
	switch {
	case top == "image":
		return Picture
	case top == "audio", is("ogg"):
		return Audio
	case top == "video":
		return Video
	case is("pdf"):
		return PDF
	case mime == docx, mime == odt, mime == pages, is("epub+zip", "msword", "vnd.ms-outlook", "x-mobipocket-ebook"):
		return Document
	case mime == xlsx, mime == ods, mime == numbers, is("vnd.ms-excel"):
		return Sheet
	case mime == pptx, mime == odp, mime == keynote, is("vnd.ms-powerpoint"):
		return Slides
	case is("zip", "gzip", "x-tar", "x-7z-compressed", "vnd.rar", "x-xz", "x-bzip2", "zstd", "java-archive"):
		return Archive
	case is("vnd.sqlite3", "vnd.apache.parquet", "vnd.apache.arrow.file"):
		return Data
	}
	return Other
}
