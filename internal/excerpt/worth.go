package excerpt

import (
	"math"
	"path"
	"strings"

	"conch.example/conch.git/internal/filekind"
)

// weighFiles says what each file is worth to one who is new to the project:
// the README, manifests and entry points, then the source that the rest is built on.
func (f *Folder) weighFiles() {
	f.findCentral()
	// A README or a main file is worth as much as there is source under its folder.
	under := map[string]float64{}
	inFolder := map[string]float64{}
	// Each of a project's programs is worth seeing, however small, unless there are very many.
	const fewPrograms = 15
	programs := 0
	for _, m := range f.files {
		if m.role == source {
			under[m.dir] += float64(m.chars)
			inFolder[m.dir]++
			if _, ofProgram := isEntryPoint(m.source.Name); ofProgram {
				programs++
			}
		}
	}
	mass := map[string]float64{}
	for dir, chars := range under {
		for ; dir != "." && dir != "/"; dir = path.Dir(dir) {
			mass[dir] += chars
		}
		mass["."] += chars
	}
	for _, m := range f.files {
		part := 1.0
		if m.dir != "." {
			part = math.Sqrt(ratio(mass[m.dir], mass["."]))
		}
		m.worth, m.reason = roles[m.role].worth, roles[m.role].noun
		switch {
		case m.role == readme || m.role == manifest:
			if m.dir != "." {
				m.worth = max(m.worth*part*part/2, roles[docs].worth)
			}
		case m.role == docs && isGuide(m.source.Name):
			m.worth, m.reason = 1, "guide to the project"
		case m.role == source:
			m.worth *= 0.15 + 0.85*m.central
			if m.central > 0.5 {
				m.reason = "central source"
			}
			isEntry, ofProgram := isEntryPoint(m.source.Name)
			if ofProgram && programs <= fewPrograms {
				part = max(part, 0.4)
			}
			if isEntry && part > 0.25 && 1.5*part > m.worth {
				m.worth, m.reason = min(1, 1.5*part), "entry point"
			}
		default:
			m.worth /= 1 + float64(strings.Count(m.dir, "/"))/4
		}
	}
	// Each further file of a folder adds less, so that every part of the project is seen.
	taken := map[string]float64{}
	for _, m := range f.sorted(func(m *member) float64 { return m.worth }) {
		if m.role == source {
			m.worth = max(m.worth/(1+taken[m.dir]/math.Sqrt(inFolder[m.dir])/2), 0.05)
			taken[m.dir]++
		}
	}
}

// findCentral rates each source file by how many others import it, how many it
// imports, and its size. A small helper that all import is not what a project is about.
func (f *Folder) findCentral() {
	imported := map[uint32]float64{}
	folders := map[uint32]map[string]bool{} // those that have something of each name
	keys := make([][2]uint32, len(f.files))
	for i, m := range f.files {
		if m.role != source {
			continue
		}
		for _, key := range m.imports {
			imported[key]++
		}
		keys[i] = [2]uint32{importKey([]byte(stemOfName(m.source.Name))), importKey([]byte(folderName(m.dir)))}
		switch {
		case importsFolders(m.source.Name):
			keys[i][0] = keys[i][1]
		case !standsForFolder(m.source.Name):
			keys[i][1] = keys[i][0]
		}
		for _, key := range keys[i] {
			if folders[key] == nil {
				folders[key] = map[string]bool{}
			}
			folders[key][m.dir] = true
		}
	}
	top := 0.0
	for i, m := range f.files {
		if m.role != source {
			continue
		}
		var in, out float64
		for _, key := range keys[i] {
			in = max(in, imported[key]/float64(len(folders[key])))
		}
		for _, key := range m.imports {
			if folders[key] != nil {
				out++
			}
		}
		m.central = (math.Log1p(in) + math.Log1p(out) + 0.5) * math.Log1p(float64(min(m.chars, 30_000))/1000)
		if importsFolders(m.source.Name) && !standsForFolder(m.source.Name) {
			m.central *= 0.7
		}
		// Nothing is built on a dump or a migration, whatever its name and size.
		if strings.HasSuffix(m.source.Name, ".sql") || strings.Contains(strings.ToLower(m.dir), "migrat") {
			m.central /= 4
		}
		top = max(top, m.central)
	}
	for _, m := range f.files {
		m.central = ratio(m.central, top)
	}
}

// importsFolders reports whether a file's language imports folders. Most import files.
func importsFolders(name string) bool {
	return strings.HasSuffix(name, ".go") || strings.HasSuffix(name, ".cs")
}

// rankByWorth gives the candidates, which come file by file, the values that they
// have with no words, in a budget of total. The more of a file is taken, the
// less the rest of it adds.
func (f *Folder) rankByWorth(candidates []candidate, total int64) []candidate {
	scale := float64(max(total/100, passageSize))
	for rest := candidates; len(rest) > 0; {
		c := rest[0].choice
		m, inFile := f.files[c.file], rest[:len(c.passages)]
		rest = rest[len(inFile):]
		for i := range inFile {
			// What is left of a weak match still tells equal passages apart.
			inFile[i].match = max(0, inFile[i].value) * f.strength
			inFile[i].value, inFile[i].own = c.text.kind.rank(inFile[i].passage, 0), false
		}
		if m.role != readme && m.role != manifest && !filekind.IsMarkup(m.source.Name) {
			sortCandidates(inFile)
		}
		taken := 0.0
		for i := range inFile {
			cand := &inFile[i]
			// Part of a generated file is of no use.
			if cand.value <= 0 || m.role == generated {
				cand.value = 0
				continue
			}
			cand.value = m.worth / (1 + taken/scale)
			// All of the source still comes before the docs and the tests.
			cand.value = max(cand.value, min(m.worth/4, roles[docs].worth*(1+m.worth))) * (1 + cand.match)
			taken += float64(cand.chars)
		}
	}
	return candidates
}
