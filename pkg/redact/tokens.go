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
	// accessKey labels go on with those two words.
	accessKey
	// paired tokens are the public half of a key, whose secret may come next.
	paired
)

// token is a prefix followed by at least length characters of a class.
type token struct {
	prefix string
	body   class
	length int
	usual  int // the length that the issuer gives, where that is more
	rules  rules
	name   string
}

const (
	// maxToken is far longer than any issuer's token.
	maxToken = 8192
	// maxExact has room for an exact token, its label and what may break it up. A
	// longer word is not masked, so it is searched again from each prefix in it.
	maxExact = 192
)

var tokens = [...]token{
	{blockStart, 0, 0, 0, 0, "private key"},
	{puttyStart, 0, 0, 0, 0, "private key"},
	// The same blocks in base64, as in a kubeconfig or a Kubernetes secret.
	{"LS0tLS1CRUdJTiBQUklWQVRF", base64, 64, 0, midWord, "private key"},
	{"LS0tLS1CRUdJTiBSU0EgUFJJVkFU", base64, 64, 0, midWord, "private key"},
	{"LS0tLS1CRUdJTiBFQyBQUklWQVRF", base64, 64, 0, midWord, "private key"},
	{"LS0tLS1CRUdJTiBPUEVOU1NIIFBS", base64, 64, 0, midWord, "private key"},
	{"AGE-SECRET-KEY-1", upper, 58, 0, midWord, "age key"},
	{"AKIA", upper, 16, 0, exact | paired, "AWS key"},
	{"ASIA", upper, 16, 0, exact | paired, "AWS key"},
	{"secret", base64, 40, 0, exact | label | accessKey, "AWS key"},
	{"Secret", base64, 40, 0, exact | label | accessKey, "AWS key"},
	{"SECRET", base64, 40, 0, exact | label | accessKey, "AWS key"},
	{"AWS_SECRET_KEY", base64, 40, 0, exact | label, "AWS key"},
	{"aws_secret_key", base64, 40, 0, exact | label, "AWS key"},
	{"AIza", urlSafe, 35, 0, 0, "Google key"},
	{"GOCSPX-", urlSafe, 24, 28, midWord, "Google secret"},
	{"ya29.", urlSafe | dot, 40, 0, 0, "Google token"},
	{"ghp_", alnum, 36, 0, midWord, "GitHub token"},
	{"gho_", alnum, 36, 0, midWord, "GitHub token"},
	{"ghu_", alnum, 36, 0, midWord, "GitHub token"},
	{"ghs_", urlSafe | dot, 36, 0, 0, "GitHub token"},
	{"ghr_", alnum, 36, 0, midWord, "GitHub token"},
	{"github_pat_", urlSafe, 50, 82, midWord, "GitHub token"},
	{"glpat-", urlSafe | dot, 20, 0, midWord, "GitLab token"},
	{"glptt-", urlSafe | dot, 20, 0, midWord, "GitLab token"},
	{"glrt-", urlSafe | dot, 20, 0, 0, "GitLab token"},
	{"gldt-", urlSafe | dot, 20, 0, 0, "GitLab token"},
	{"gsk_", alnum, 48, 52, 0, "Groq key"},
	{"xoxb-", urlSafe, 20, 52, midWord, "Slack token"},
	{"xoxp-", urlSafe, 20, 74, midWord, "Slack token"},
	{"xoxa-", urlSafe, 20, 0, midWord, "Slack token"},
	{"xoxr-", urlSafe, 20, 0, midWord, "Slack token"},
	{"xoxs-", urlSafe, 20, 0, midWord, "Slack token"},
	{"xoxc-", urlSafe, 20, 0, midWord, "Slack token"},
	{"xoxe-", urlSafe, 20, 0, midWord, "Slack token"},
	{"xapp-1-", urlSafe, 20, 0, 0, "Slack token"},
	{"hooks.slack.com/services/", base64, 40, 0, label, "Slack webhook"},
	{"xai-", alnum, 60, 80, 0, "xAI key"},
	{"sk_live_", alnum, 20, 99, 0, "Stripe key"},
	{"sk_test_", alnum, 20, 99, 0, "Stripe key"},
	{"rk_live_", alnum, 20, 99, 0, "Stripe key"},
	{"rk_test_", alnum, 20, 99, 0, "Stripe key"},
	{"whsec_", base64, 32, 0, 0, "Stripe secret"},
	{"sk-ant-api", urlSafe, 24, 98, midWord, "Anthropic key"},
	{"sk-ant-", urlSafe, 32, 101, 0, "Anthropic key"},
	{"sk-or-v1-", alnum, 32, 64, midWord, "OpenRouter key"},
	{"sk-proj-", urlSafe, 32, 156, 0, "OpenAI key"},
	{"sk-svcacct-", urlSafe, 32, 156, 0, "OpenAI key"},
	{"sk-admin-", urlSafe, 32, 124, 0, "OpenAI key"},
	{"sk-", alnum, 32, 48, 0, "API key"},
	{"hf_", alnum, 34, 0, 0, "Hugging Face token"},
	{"npm_", alnum, 36, 0, 0, "npm token"},
	{"pypi-AgE", urlSafe, 50, 0, midWord, "PyPI token"},
	{"dop_v1_", alnum, 64, 0, midWord, "DigitalOcean token"},
	{"dckr_pat_", urlSafe, 27, 0, midWord, "Docker token"},
	{"shpat_", alnum, 32, 0, 0, "Shopify token"},
	{"SG.", urlSafe | dot, 66, 0, exact, "SendGrid key"},
}

// bucket groups prefixes whose letters, mixed, spell no common word.
func (t *token) bucket() int {
	for i, firsts := range [...]string{"-", "AG", "SL", "g", "xy", "s", "hw"} {
		if strings.IndexByte(firsts, t.prefix[0]) >= 0 {
			return i
		}
	}
	return 7
}
