package redact

import (
	"slices"
	"strings"
)

// meaning is what a name says of its value.
type meaning uint8

const (
	ordinary meaning = iota
	// maybeSecret names, such as STRIPE_KEY, count only with a value that a machine made.
	maybeSecret
	secret
	password // may be any word that a person thought of
	authorization
	cookie
	seedPhrase // a wallet's, of a dozen words or more
)

// name is the name of a setting.
type name struct {
	meaning  meaning
	noun     string // what its value is called in a mask
	words    []string
	capitals bool // it is written as an environment variable is
}

func readName(p []byte) name {
	n := name{words: splitWords(p), capitals: !has(p, "az")}
	words := n.words
	// "DB_PASSWORD_PROD" is a password too.
	for len(words) > 1 && oneOf(words[len(words)-1], " prod production dev development staging test local live old new base b value "+
		"string str raw plain plaintext text confirmation confirm hex default primary secondary ") {
		words = words[:len(words)-1]
	}
	// Vault's secret ID is the secret itself. Elsewhere it is a name.
	if last := len(words) - 1; last > 0 && words[last] == "id" && words[last-1] == "secret" {
		n.meaning, n.noun = maybeSecret, "secret"
	}
	for i := len(words) - 1; i >= 0 && n.meaning == ordinary; i-- {
		if oneOf(words[i], describes) {
			return n
		}
		n.meaning, n.noun = meaningOf(words[:i], words[i], n.capitals)
		if i < len(words)-1 {
			n.meaning = min(n.meaning, maybeSecret)
			if n.noun == "key" && n.meaning == maybeSecret && (i == 0 || !oneOf(words[i-1], secretKeys)) {
				n.meaning = ordinary
			}
		}
	}
	if len(words) > 1 && n.meaning <= password {
		switch qualifier := words[len(words)-2]; {
		case oneOf(qualifier, " public pub publishable page next continuation sync idempotency cancellation "),
			slices.Contains(words, "public") && slices.Contains(words, "key"), words[0] == "hashed", words[0] == "encrypted":
			n.meaning = ordinary
		case oneOf(qualifier, " existing from tls pull bos eos pad unk sep cls mask stop start end unexpected forgot change reset "),
			oneOf(words[0], " existing max min num use has is enable enabled require requires show hide allow ask prompt need needs no skip invalid missing wrong err error "):
			n.meaning = min(n.meaning, maybeSecret)
		}
	}
	return n
}

// describes lists the words that make a name be about a secret, as in "token_url".
const describes = " id ids name names file files filename path dir url uri endpoint host type kind format hash digest sha md checksum fingerprint " +
	"length len size count ttl timeout expiry expires expiration lifetime arn ref header param field label prefix suffix regex pattern " +
	"policy version algorithm alg method provider class env var location alias chars charset alphabet "

// secretKeys lists the words that tell a secret key from the key of a map.
const secretKeys = " api secret access private priv encryption encrypt decryption signing sign master license licence account auth app application " +
	"client hmac jwt crypt crypto cipher aes shared preshared admin subscription consumer webhook nonce in role service "

// meaningOf judges one word of a name, with the words ahead of it.
func meaningOf(before []string, word string, capitals bool) (meaning, string) {
	qualifier := ""
	if len(before) > 0 {
		qualifier = before[len(before)-1]
	}
	ends := func(suffix string) bool { return strings.HasSuffix(word, suffix) }
	switch {
	case ends("password"), ends("passwd"), ends("passphrase"), oneOf(word, " passcode masterauth rootpw bindpw psk "):
		return password, "password"
	case oneOf(word, " pass pwd pw ") && qualifier != "":
		if oneOf(qualifier, " proxy fastcgi uwsgi grpc first second last single multi render compiler test tests must should will to ") {
			return ordinary, ""
		}
		return password, "password"
	case ends("pass") && oneOf(strings.TrimSuffix(word, "pass"), " db require store key ssh admin user smtp root mysql ftp mail "):
		return password, "password"
	case word == "pass", word == "pwd":
		return secret, "password"
	case ends("secret"):
		return secret, "secret"
	case ends("token"):
		return secret, "token"
	case word == "key" && oneOf(qualifier, secretKeys), ends("key") && oneOf(strings.TrimSuffix(word, "key"), secretKeys):
		return secret, "key"
	case word == "key" && qualifier != "" && !oneOf(qualifier, " cache sort primary foreign partition range row object site gpg pgp host ssh "+
		"routing lookup index unique project issue hot map storage translation message resource trace websocket kms "):
		return maybeSecret, "key"
	case word == "salt" && qualifier != "" && capitals:
		return secret, "secret"
	case word == "mnemonic":
		return seedPhrase, "passphrase"
	case oneOf(word, " credentials credential auth "), word == "cookie" && oneOf(qualifier, " erlang release "):
		return maybeSecret, "secret"
	case word == "authorization":
		return authorization, "credential"
	case word == "cookie" && (qualifier == "" || oneOf(qualifier, " set http h ")):
		return cookie, "cookie"
	}
	return ordinary, ""
}

// splitWords returns the words of a name in small letters, without its digits.
func splitWords(p []byte) []string {
	small := strings.ToLower(string(p))
	var words []string
	for start, i := 0, 0; i <= len(p); i++ {
		ends := i == len(p) || !isLetter(p[i])
		turns := !ends && i > start && isCapital(p[i]) && (!isCapital(p[i-1]) || i+1 < len(p) && lower.has(p[i+1]))
		if (ends || turns) && i > start {
			words = append(words, small[start:i])
		}
		if ends {
			start = i + 1
		} else if turns {
			start = i
		}
	}
	return words
}

// oneOf reports whether word is in a list that has a space around each of its words.
func oneOf(word, list string) bool {
	for at := 0; word != ""; {
		i := strings.Index(list[at:], word)
		if i < 0 {
			break
		}
		at += i
		if at > 0 && list[at-1] == ' ' && at+len(word) < len(list) && list[at+len(word)] == ' ' {
			return true
		}
		at++
	}
	return false
}

func isCapital(c byte) bool { return c >= 'A' && c <= 'Z' }
func isDigit(c byte) bool   { return c >= '0' && c <= '9' }
func isLetter(c byte) bool  { return isCapital(c) || lower.has(c) }
func isSpace(c byte) bool   { return c == ' ' || c == '\t' }
func isQuote(c byte) bool   { return c == '"' || c == '\'' || c == '`' }
