package turn

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"conch.example/conch.git/internal/oneline"
	"conch.example/conch.git/pkg/engines"
)

// denied says that the account or the country may not use what it asked for.
const denied engines.Code = "denied"

// longestMessage bounds what a provider's error adds to a message, in characters.
const longestMessage = 400

// short makes a provider's text one line without a key.
func (p Provider) short(text string) string {
	return oneline.Short(p.Secrets.Mask(text), longestMessage)
}

// Fail returns an error with the usual advice for its code.
func (p Provider) Fail(code engines.Code, message string) *engines.Error {
	_, advice := p.wording(code)
	return &engines.Error{Engine: p.Name, Code: code, Message: p.short(message), Advice: advice}
}

// NotReady returns an error that says how to set the engine up.
func (p Provider) NotReady(message, advice string) *engines.Error {
	err := p.Fail(engines.NotReady, message)
	err.Advice = advice
	return err
}

// After adds the provider's retry-after to a failure that time can cure.
func After(err *engines.Error, wait time.Duration) *engines.Error {
	if wait > 0 && (err.Code == engines.RateLimited || err.Code == engines.Failed) {
		err.RetryAfter, err.Advice = wait, fmt.Sprintf("try again in %v", max(time.Second, wait.Round(time.Second)))
	}
	return err
}

// wording returns how a provider's refusal with this code is introduced, and what to do about it.
func (p Provider) wording(code engines.Code) (lead, advice string) {
	switch code {
	case engines.BadKey:
		return "the key was refused", p.KeyAdvice
	case denied:
		return "access was denied", "check what the account may use, and from where"
	case engines.NoCredit:
		return "the account is out of credit", "add credit to the account, or choose another engine"
	case engines.NoModel:
		return "the model was not found", "choose one of the engine's models"
	case engines.Unsupported:
		return "a setting was refused", "leave that setting out, or choose another model"
	case engines.RateLimited:
		return "the rate limit is reached", "wait a little, then try again"
	case engines.TooLong:
		return "the request is too long", "attach less, or choose a model with a larger context"
	case engines.TooManyPictures:
		return "the request has too many pictures", "attach fewer pictures, or choose another model"
	case engines.Rejected:
		return "the request was refused", "change the message or its attachments, or choose another model"
	case engines.Stalled:
		return "", "try again; if the model is just slow, raise " + stallVariable + " (as in 20m)"
	}
	return "the provider failed", "try again"
}

// Refusal sorts what a provider said, a JSON error or plain text. The status
// is 0 for an error in mid-stream.
func (p Provider) Refusal(status int, said string) *engines.Error {
	message, inner := explain(said, 0)
	status = cmp.Or(status, inner)
	code := classify(status, said)
	lead, _ := p.wording(code)
	if status != 0 {
		lead += fmt.Sprintf(" (%d)", status)
	}
	err := p.Fail(code, lead+": "+cmp.Or(message, http.StatusText(status), "no reason given"))
	if code == engines.TooLong || code == engines.TooManyPictures {
		err.Limit = statedLimit(code, message)
	}
	return err
}

// Mentions reports whether a text holds one of some phrases, which are in lower case.
func Mentions(text string, phrases ...string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(phrases, func(p string) bool { return strings.Contains(text, p) })
}

// classify goes by the words too: providers share no codes, and give a 400 or
// a 429 for several causes.
func classify(status int, said string) engines.Code {
	says := func(phrases ...string) bool { return Mentions(said, phrases...) }
	switch {
	case status == http.StatusUnauthorized, says("authentication_error", "invalid_api_key", "api_key_invalid", "api key not valid", "api key expired"):
		return engines.BadKey
	case status == http.StatusPaymentRequired, says("insufficient_quota", "credit balance", "billing_error", "quota exceeded. check your plan"):
		return engines.NoCredit
	case says("unsupported_country", "location is not supported"):
		return denied
	case says("request too large"):
		// OpenAI's 429 for more than an account may send in a minute, which no wait cures.
		return engines.TooLong
	case status == http.StatusTooManyRequests, status == 0 && says("rate_limit", "rate limit", "usage limit"):
		return engines.RateLimited
	case says("too many images", "too much media", "number of images", "image(s) may be provided", "images per request"):
		return engines.TooManyPictures
	case status == http.StatusRequestEntityTooLarge,
		says("context length", "context_length", "context size", "context window", "context limit", "prompt is too long", "input is too long",
			"exceeds the maximum length", "maximum prompt length", "input token count", "range of input length", "reduce the length of the messages",
			"payload size exceeds"):
		return engines.TooLong
	case status == http.StatusNotFound && says("image input", "tool use", "requested parameters"):
		return engines.Rejected
	// A server that has no such route may repeat the path, which can hold "/models".
	case status == http.StatusNotFound && Mentions(strings.ReplaceAll(said, "/models", ""), "model", "no endpoints", "deployment"),
		says("model_not_found", "not a valid model"):
		return engines.NoModel
	case status == http.StatusForbidden && says("moderation", "flagged"):
		return engines.Rejected
	case status == http.StatusForbidden && says("invalid", "incorrect", "expired", "leaked", "revoked") && says("key", "token"):
		return engines.BadKey
	case status == http.StatusForbidden:
		return denied
	case status == http.StatusNotFound:
		return engines.Failed
	case status == http.StatusBadRequest, status == http.StatusUnprocessableEntity,
		says("invalid_request", "image input is not supported", "failed to load image", "unknown format"):
		return engines.Rejected
	}
	return engines.Failed
}

// statedLimit finds the most tokens or pictures in a refusal, or gives 0.
func statedLimit(code engines.Code, message string) int {
	pattern := `(?:> |maximum (?:context|prompt) length is |context (?:size|length) (?:\(|of only |of )|tokens allowed \(|\(TPM\): Limit )(\d+)`
	if code == engines.TooManyPictures {
		pattern = `(?i)(?:> |up to |at most |maximum (?:allowed |of |is )?\(?|max is |limit (?:is|of) )(\d+)`
	}
	match := regexp.MustCompile(pattern).FindStringSubmatch(message)
	if match == nil {
		return 0
	}
	limit, _ := strconv.Atoi(match[1]) // One that overflows is no limit either.
	return limit
}

// explain finds the sentence in an error, and the status if it holds one.
// Gateways wrap the errors that they pass on, so it looks a few levels deep.
func explain(said string, depth int) (message string, status int) {
	const deepest = 6
	said = strings.TrimSpace(said)
	switch {
	case strings.HasPrefix(said, "<"):
		return "", 0 // a proxy's page
	case depth == deepest || !json.Valid([]byte(said)):
		return said, 0
	}
	body := gjson.Parse(said)
	sentence := body.Get("message")
	switch {
	case body.Type == gjson.String:
		return explain(body.Str, depth+1)
	case body.IsArray(): // as Gemini sends it
		return explain(body.Get("0").Raw, depth+1)
	case sentence.Str == "":
		inner := cmp.Or(body.Get("error").Raw, body.Get("detail").Raw)
		if inner == "" {
			return said, 0
		}
		return explain(inner, depth+1)
	}
	if code := body.Get("code"); code.Num >= 400 && code.Num < 600 {
		status = int(code.Num)
	}
	message, _ = explain(sentence.Str, depth+1)
	// OpenRouter adds a copy of the upstream error.
	if upstream, _ := explain(body.Get("metadata.raw").Str, depth+1); upstream != "" {
		message += ": " + upstream
	}
	return message, status
}
