// Package plan holds the two limits by which a message is planned: the [Budget]
// that a person sets, and the [Capabilities] of a model. Give both to
// [conch.example/conch.git/pkg/prompt], which keeps a message within them.
package plan

// Budget bounds the text of one message. Zero lifts a bound.
type Budget struct {
	Each   int64 `json:"each"`             // characters of one attachment
	Total  int64 `json:"total"`            // characters of all
	Tokens int64 `json:"tokens,omitempty"` // of the whole prompt
}

// DefaultBudget holds unless the person sets another.
var DefaultBudget = Budget{Each: 150_000, Total: 400_000}
