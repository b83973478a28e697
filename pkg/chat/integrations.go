package chat

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"conch.example/conch.git/pkg/engines"
)

// Integration is an MCP server, with the words that call for it.
type Integration struct {
	engines.Integration
	Words []string // its name, if empty
}

// namedIn reports whether the text has one of the words, in any letter case and
// not as part of a longer word.
func (in Integration) namedIn(text string) bool {
	words := in.Words
	if len(words) == 0 {
		words = []string{in.Name}
	}
	text = plainWords(text)
	return slices.ContainsFunc(words, func(word string) bool { return hasWord(text, plainWords(word)) })
}

func plainWords(s string) string { return strings.Join(strings.Fields(strings.ToLower(s)), " ") }

func hasWord(text, word string) bool {
	first, size := utf8.DecodeRuneInString(word)
	last, _ := utf8.DecodeLastRuneInString(word)
	for at := 0; word != ""; at += size {
		i := strings.Index(text[at:], word)
		if i < 0 {
			break
		}
		at += i
		before, _ := utf8.DecodeLastRuneInString(text[:at])
		after, _ := utf8.DecodeRuneInString(text[at+len(word):])
		if (!joins(before) || !joins(first)) && (!joins(last) || !joins(after)) {
			return true
		}
	}
	return false
}

// joins reports whether r makes one word with its neighbour. In scripts that are
// written without spaces, or with particles attached, nothing does.
func joins(r rune) bool {
	return (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || r == '_') &&
		!unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

// offerIntegrations hands an agent those that the person's words have named in
// these turns, of which the last is new. They hear of each whenever they name it.
func offerIntegrations(req *request, all []Integration, engine engines.Info, turns []*Turn) {
	for _, in := range all {
		if !slices.ContainsFunc(turns, func(t *Turn) bool { return in.namedIn(t.Text) }) {
			continue
		}
		text := fmt.Sprintf("The integration %s is offered to %s.", in.Name, engine.Name)
		if why := in.whyUnusable(engine); why != "" {
			text = fmt.Sprintf("The integration %s can't be used: %s.", in.Name, why)
		} else {
			req.Integrations = append(req.Integrations, in.Integration)
		}
		if in.namedIn(lastOf(turns).Text) {
			req.notices = append(req.notices, Notice{Kind: aboutIntegration, Text: text})
		}
	}
}

func (in Integration) whyUnusable(engine engines.Info) string {
	if !engine.Agent {
		return engine.Name + " is not an agent, and only claude-code and codex take integrations"
	}
	if _, err := exec.LookPath(in.Command); in.Command != "" && err != nil {
		return "its command, " + in.Command + ", is not found or can't be run"
	}
	return ""
}
