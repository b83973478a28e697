package engines

import "time"

// Code sorts failures by what the person can do about them. docs/gateway.md
// lists every code.
type Code string

// The usual ways in which a turn fails.
const (
	NotReady        Code = "not_ready"         // no key, no program, signed out or unreachable
	BadKey          Code = "bad_key"           // the provider refused the key
	NoCredit        Code = "no_credit"         // the account can't pay
	NoModel         Code = "no_model"          // the model is unknown, or none was chosen
	Unsupported     Code = "unsupported"       // the engine can't take one of the request's settings
	RateLimited     Code = "rate_limited"      // still refused after the retries
	TooLong         Code = "too_long"          // past the model's context or the size of a request
	TooManyPictures Code = "too_many_pictures" // past the model's number of pictures
	Rejected        Code = "rejected"          // the provider refused what the request holds
	Incomplete      Code = "incomplete"        // the reply ended early, as at its limit
	Stalled         Code = "stalled"           // nothing arrived for too long
	Failed          Code = "failed"            // anything else, such as an error in mid-stream
)

// Error is a failure of an engine. Its texts never hold a key.
type Error struct {
	Engine  string `json:"-"`
	Code    Code   `json:"code"`
	Message string `json:"message"` // the cause
	// Advice says what to do next, in words that suit any front end. It may name
	// a provider's variable or program.
	Advice     string        `json:"hint,omitempty"`
	RetryAfter time.Duration `json:"-"`
	// Setting is, for [Unsupported], the JSON name of the field of [Settings].
	Setting string `json:"setting,omitempty"`
	// Limit is the most tokens for [TooLong], or pictures for [TooManyPictures],
	// if the provider said how many.
	Limit int `json:"-"`
}

func (e *Error) Error() string {
	if e.Engine == "" {
		return e.Message
	}
	return e.Engine + ": " + e.Message
}
