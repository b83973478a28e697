package redact

import "strings"

// class is a set of the characters that a token is made of.
type class uint8

const (
	upper class = 1 << iota // and digits
	lower
	dashes // - and _
	dot
	slashes // the +, / and = of base64

	alnum   = upper | lower
	urlSafe = alnum | dashes
	base64  = alnum | slashes
)

func (c class) has(b byte) bool {
	switch {
	case b >= 'A' && b <= 'Z', b >= '0' && b <= '9':
		return c&upper != 0
	case b >= 'a' && b <= 'z':
		return c&lower != 0
	case b == '-', b == '_':
		return c&dashes != 0
	case b == '+', b == '/', b == '=':
		return c&slashes != 0
	}
	return b == '.' && c&dot != 0
}

// run returns how many bytes at the start of p are in the class.
func (c class) run(p []byte) int {
	for i, b := range p {
		if !c.has(b) {
			return i
		}
	}
	return len(p)
}

type rules uint8

const (
	// exact tokens have just their length; a longer word is something else.
	exact rules = 1 << iota
	// midWord prefixes are the end of no ordinary word, as "sk-" is of "task-".
	midWord
	// label prefixes name the secret that follows them, and stay in the text.
	label
)

// token is a prefix followed by at least length characters of a class.
type token struct {
	prefix string
	body   class
	length int
	rules  rules
	name   string
}

// maxToken is far longer than any issuer's token.
const maxToken = 4096

var tokens = [...]token{
	{blockStart, 0, 0, 0, "private key"},
	{"AGE-SECRET-KEY-1", upper, 58, midWord, "age key"},
	{"AKIA", upper, 16, exact, "AWS key"},
	{"ASIA", upper, 16, exact, "AWS key"},
	{"secret_access_key", base64, 40, exact | label, "AWS key"},
	{"SECRET_ACCESS_KEY", base64, 40, exact | label, "AWS key"},
	{"SecretAccessKey", base64, 40, exact | label, "AWS key"},
	{"AIza", urlSafe, 35, 0, "Google key"},
	{"GOCSPX-", urlSafe, 24, midWord, "Google secret"},
	{"ya29.", urlSafe | dot, 40, 0, "Google token"},
	{"ghp_", alnum, 36, midWord, "GitHub token"},
	{"gho_", alnum, 36, midWord, "GitHub token"},
	{"ghu_", alnum, 36, midWord, "GitHub token"},
	{"ghs_", urlSafe | dot, 36, 0, "GitHub token"},
	{"ghr_", alnum, 36, midWord, "GitHub token"},
	{"github_pat_", urlSafe, 50, midWord, "GitHub token"},
	{"glpat-", urlSafe | dot, 20, midWord, "GitLab token"},
	{"glptt-", urlSafe | dot, 20, midWord, "GitLab token"},
	{"glrt-", urlSafe | dot, 20, 0, "GitLab token"},
	{"gldt-", urlSafe | dot, 20, 0, "GitLab token"},
	{"gsk_", alnum, 48, 0, "Groq key"},
	{"xoxb-", urlSafe, 20, midWord, "Slack token"},
	{"xoxp-", urlSafe, 20, midWord, "Slack token"},
	{"xoxa-", urlSafe, 20, midWord, "Slack token"},
	{"xoxr-", urlSafe, 20, midWord, "Slack token"},
	{"xoxs-", urlSafe, 20, midWord, "Slack token"},
	{"xoxc-", urlSafe, 20, midWord, "Slack token"},
	{"xoxe-", urlSafe, 20, midWord, "Slack token"},
	{"xapp-1-", urlSafe, 20, 0, "Slack token"},
	{"hooks.slack.com/services/", base64, 40, label, "Slack webhook"},
	{"xai-", alnum, 60, 0, "xAI key"},
	{"sk_live_", alnum, 20, 0, "Stripe key"},
	{"sk_test_", alnum, 20, 0, "Stripe key"},
	{"rk_live_", alnum, 20, 0, "Stripe key"},
	{"rk_test_", alnum, 20, 0, "Stripe key"},
	{"whsec_", base64, 32, 0, "Stripe secret"},
	{"sk-ant-api", urlSafe, 24, midWord, "Anthropic key"},
	{"sk-ant-", urlSafe, 32, 0, "Anthropic key"},
	{"sk-or-v1-", alnum, 32, midWord, "OpenRouter key"},
	{"sk-proj-", urlSafe, 32, 0, "OpenAI key"},
	{"sk-svcacct-", urlSafe, 32, 0, "OpenAI key"},
	{"sk-admin-", urlSafe, 32, 0, "OpenAI key"},
	{"sk-", alnum, 32, 0, "API key"},
	{"hf_", alnum, 34, 0, "Hugging Face token"},
	{"npm_", alnum, 36, 0, "npm token"},
	{"pypi-AgE", urlSafe, 50, midWord, "PyPI token"},
	{"dop_v1_", alnum, 64, midWord, "DigitalOcean token"},
	{"dckr_pat_", urlSafe, 27, midWord, "Docker token"},
	{"shpat_", alnum, 32, 0, "Shopify token"},
	{"SG.", urlSafe | dot, 66, exact, "SendGrid key"},
}

// bucket groups prefixes whose letters, mixed, spell no common word.
func (t *token) bucket() int {
	for i, firsts := range [...]string{"-", "AG", "S", "g", "xy", "s", "hw"} {
		if strings.IndexByte(firsts, t.prefix[0]) >= 0 {
			return i
		}
	}
	return 7
}

// match takes text that starts with the prefix, and returns how many bytes
// stay and how many after them are the token.
func (t *token) match(p []byte, last bool) (skip, size int) {
	p = p[:min(len(p), maxToken)]
	start := len(t.prefix)
	if t.rules&label != 0 {
		for start < len(p) && strings.IndexByte(" \t=:\"'\\", p[start]) >= 0 {
			start++
		}
		skip = start
	}
	end := start + t.body.run(p[start:])
	if end == len(p) && !last && len(p) < maxToken {
		return 0, needMore
	}
	for end > start && p[end-1] == '.' { // the end of a sentence
		end--
	}
	if n := end - start; n < t.length || n > t.length && t.rules&exact != 0 {
		return 0, 0
	}
	return skip, end - skip
}
