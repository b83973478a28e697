package excerpt

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/dutch"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/french"
	"github.com/blevesearch/snowballstem/german"
	"github.com/blevesearch/snowballstem/italian"
	"github.com/blevesearch/snowballstem/portuguese"
	"github.com/blevesearch/snowballstem/russian"
	"github.com/blevesearch/snowballstem/spanish"
	"golang.org/x/text/unicode/norm"
)

// longestWord is how many bytes of an ASCII word are looked at.
const longestWord = 40

type class uint8

const (
	other class = iota
	lower
	upper
	digit
	unspaced // of a script that puts no spaces between words
)

func classOf(r rune) class {
	switch {
	case 'a' <= r && r <= 'z':
		return lower
	case 'A' <= r && r <= 'Z':
		return upper
	case '0' <= r && r <= '9':
		return digit
	case r < utf8.RuneSelf:
		return other
	case isHan(r), isHiragana(r), 0x30A1 <= r && r <= 0x30FF && r != '・', 0xAC00 <= r && r <= 0xD7A3, 0x0E01 <= r && r <= 0x0EFF:
		return unspaced // also Katakana, Hangul, Thai and Lao
	case unicode.IsUpper(r):
		return upper
	case unicode.IsLetter(r) || unicode.IsMark(r):
		return lower
	case unicode.IsDigit(r):
		return digit
	}
	return other
}

func isHan(r rune) bool {
	return 0x3400 <= r && r <= 0x9FFF || r == '々' || 0x20000 <= r && r <= 0x3FFFF
}
func isHiragana(r rune) bool { return 0x3041 <= r && r <= 0x309F }

// eachWord calls found for each word of p. A name is split where its case
// changes, and between letters and digits: "parseHTTPBody2" has four words. In
// a script without spaces, each character is a word, and so is each pair.
func eachWord(p []byte, found func(start, end int)) {
	start, previous := 0, 0 // of the word, and of the character before this one
	before := other
	for at := 0; at <= len(p); {
		r, size := utf8.DecodeRune(p[at:])
		c := classOf(r)
		switch {
		case c == lower && before == upper:
			if previous > start {
				found(start, previous)
				start = previous
			}
		case c != before:
			if before != other && before != unspaced {
				found(start, at)
			}
			start = at
		case c == unspaced:
			found(previous, at+size)
		}
		if c == unspaced {
			found(at, at+size)
		}
		before, previous = c, at
		at += max(size, 1)
	}
}

// fold returns a word in the form in which words are compared.
func fold(word []byte) string { return strings.ToLower(norm.NFKC.String(string(word))) }

// language is what is needed to read a question in it.
type language struct {
	stem func(*snowballstem.Env) bool
	// common are the words that say nothing of what is looked for: those of its
	// grammar, and those with which a person asks for help with an attachment.
	common string
	// compounds says that it writes several words as one.
	compounds bool
}

// languages has English first, which is taken if no other has more of its common words.
var languages = [...]language{
	{english.Stem, `a about above after again all also am an and any are as at be because been before being below between both but by
		can could did do does doing don done each for from get gets give got had has have having he her here him his how i if in into is isn it its
		just ll many me more most much my no nor not of off on once only or other our out over own re same shall she should so some such than that the
		their them then there these they this those through to too under until up us ve very was we were what when where whether which while who
		whom whose why will with would you your doesn didn
		please thanks explain describe summarize summarise tell show help briefly attached attachment`, false},
	{german.Stem, `aber alle als am an auch auf aus bei bin bis da damit dann das dass dem den der des die dies diese diesem diesen dieser dieses
		du durch ein eine einem einen einer eines er es für gibt haben hat ich ihr im in ist kann können man mich mir mit muss nach nicht noch nur ob
		oder sein sich sie sind so soll über um und uns vom von vor wann war warum was welche welchem welchen welcher welches wenn wer werden wie wir
		wird wo wurde zu zum zur bitte erkläre erklär beschreibe fasse zusammen`, true},
	{french.Stem, `à au aux avec ce ces cette comment dans de des du elle en est et il je la le les leur mais moi ne nous ou où par pas pour pourquoi
		qu quand que quel quelle quelles quels qui quoi sa se ses son sont sur un une vous explique résume`, false},
	{spanish.Stem, `al como cómo con cual cuál cuáles cuando cuándo de del donde dónde el en es esta este esto hay la las lo los me no para pero por
		que qué quién se son su sus un una explica resume`, false},
	{italian.Stem, `al alla che chi come con cosa da dei del della di dove è gli il in la le lo nel nella non per perché qual quale quali quando
		questa questo si sono su un una spiega riassumi`, false},
	{portuguese.Stem, `ao as com como da das de do dos é em esta este isso na não no onde os para por porque quais qual quando que quem são se um uma
		explique resuma`, false},
	{dutch.Stem, `aan als bij dat de deze die dit een en er het hoe ik in is met naar niet of om op te uit van voor waar waarom wanneer wat welke
		wie wordt zijn`, true},
	{russian.Stem, `а в где да для до же за и из или к как какая какие какой когда кто ли мне на не но о об он она от по почему при с так то у что
		это этот я объясни пожалуйста`, false},
}

// commonUnspaced are the words with which a question is asked in Chinese and
// Japanese. They are blanked before the words are told apart.
const commonUnspaced = `为什么 什么 怎么样 怎么 如何 哪些 哪里 是否 请问 多少 解释 总结 一下 这个 的 吗 呢 请 説明 要約 教えて 何 下さい`

// Some words often speak of an attachment as a whole, or of the reply, so they count
// for little. On their own, vagueWords count for nothing, and topicWords only if
// a heading has them.
const (
	vagueWords = `codebase code repo repository project document file files report review change changes work works main key points overall
		high level make short shorter long longer simpler simple detail details continue go rewrite rephrase try answer example examples
		thank ok okay yes good great sure projekt dokument bericht datei danke kürzer weiter`
	topicWords = `architecture overview summary structure design architektur überblick aufbau zusammenfassung`
)

// languageOf returns the language of some words, and the words to pass over in it.
func languageOf(words []string) (*language, map[string]bool) {
	var best *language
	var bestSet map[string]bool
	most := -1
	for i := range languages {
		set := setOf(languages[i].common)
		n := 0
		for _, w := range words {
			if set[w] && len(w) > 1 {
				n += min(len(w), 3) // "de" or "la" alone may be a name in English
			}
		}
		if n > most && (i == 0 || n > 2) {
			best, bestSet, most = &languages[i], set, n
		}
	}
	return best, bestSet
}

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for w := range strings.FieldsSeq(words) {
		set[w] = true
	}
	return set
}

// stemOf returns the stem of a folded word.
func (l *language) stemOf(word string) string {
	stem := l.stem
	first, _ := utf8.DecodeRuneInString(word)
	switch {
	case classOf(first) != lower:
		return word
	case unicode.Is(unicode.Cyrillic, first):
		stem = russian.Stem
	}
	env := snowballstem.NewEnv(word)
	stem(env)
	return env.Current()
}
