package excerpt

import (
	"bytes"
	"hash/crc32"
	"slices"
	"strings"

	"conch.example/conch.git/internal/filekind"
	"conch.example/conch.git/internal/scan"
)

// File takes one file of a folder in pieces, and keeps only a few figures on it.
type File struct {
	question     *Question
	source       Source
	chars, bytes int64
	generated    bool // it says so, or is minified
	counts       []count
	imports      []uint32 // see importKey

	blocks  blocks
	matcher *matcher
}

// Survey returns a File to write one file of a folder to. It must be closed.
func (q *Question) Survey(source Source) *File {
	f := &File{question: q, source: source}
	f.blocks.use = f.use
	return f
}

// Write takes the next piece of the file. It never fails.
func (f *File) Write(p []byte) (int, error) {
	if f.source.Returns {
		p = swapLineEnds(p)
	}
	f.blocks.write(p)
	return len(p), nil
}

// Close ends the file. It never fails.
func (f *File) Close() error {
	if f.blocks.use == nil {
		return nil
	}
	f.blocks.close()
	f.counts = slices.Clone(f.matcher.tally.take())
	f.matcher.release()
	f.blocks, f.matcher = blocks{}, nil
	return nil
}

func (f *File) use(block []byte, _ bool) int {
	if f.matcher == nil {
		f.matcher = f.question.terms().matcher()
		isCode := filekind.IsCode(f.source.Name)
		f.generated = !f.source.Document && (saysGenerated(block) || isCode && isMinified(block))
		if isCode {
			f.imports = importsOf(block)
		}
	}
	f.chars += scan.Chars(block)
	f.bytes += int64(len(block))
	for _, h := range f.matcher.find(block) {
		f.matcher.tally.add(h.term, 1)
	}
	return len(block)
}

// importsOf returns keys for what a source file imports, in any language: the
// names in the lines near its top that start as imports do.
func importsOf(head []byte) []uint32 {
	const reach, most = 6000, 64
	var keys [most]uint32
	n, inList := 0, false
	for line := range bytes.Lines(head[:min(len(head), reach)]) {
		line = bytes.TrimLeft(line, " \t#}")
		word, rest := leadingName(line)
		switch string(word) {
		case "func", "def", "class", "fn", "function", "impl", "type":
			return slices.Clone(keys[:n])
		case "import", "from", "use", "using", "include", "require", "require_relative", "alias":
			inList = bytes.HasPrefix(rest, []byte(" (")) && string(word) == "import"
		default:
			inList = inList && !bytes.HasPrefix(line, []byte(")"))
			if !inList && (string(word) != "const" && string(word) != "var" && string(word) != "local" || !bytes.Contains(rest, []byte("require"))) {
				continue
			}
		}
		names := importedNames(rest)
		if string(word) == "using" { // C# names a whole folder.
			names[1] = nil
		}
		for _, name := range names {
			if key := importKey(name); len(name) > 0 && n < most && !slices.Contains(keys[:n], key) {
				keys[n] = key
				n++
			}
		}
	}
	return slices.Clone(keys[:n])
}

// importedNames returns the last name in an import's path and, unless the path
// is in quotes, the one before, since the last may be a thing inside a module.
func importedNames(line []byte) (names [2][]byte) {
	open := bytes.IndexAny(line, `"'<`)
	line = bytes.TrimLeft(line[open+1:], " \t")
	if end := bytes.IndexAny(line, " \"'>;,{\r\n"); end >= 0 {
		line = bytes.TrimRight(line[:end], ":.*")
	}
	if open >= 0 {
		names[0], _, _ = bytes.Cut(line[bytes.LastIndexByte(line, '/')+1:], []byte("."))
		return names
	}
	for i := range names {
		start := bytes.LastIndexAny(line, `.:\`) + 1
		names[i], line = line[start:], bytes.TrimRight(line[:start], `.:\`)
	}
	return names
}

func importKey(name []byte) uint32 { return crc32.ChecksumIEEE(name) }

// stemOfName returns a file's name without its folder and extensions.
func stemOfName(name string) string {
	stem, _, _ := strings.Cut(name[strings.LastIndexByte(name, '/')+1:], ".")
	return stem
}
