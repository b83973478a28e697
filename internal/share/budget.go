package share

import "conch.example/conch.git/pkg/plan"

// mostCharsPerToken is more than ordinary text has, so that a text which fits a
// budget of tokens is not cut before they are counted.
const mostCharsPerToken = 8

// Longest returns the most characters that one attachment can get from a
// budget and a model, or 0 if there is no bound.
func Longest(b plan.Budget, model plan.Capabilities) int64 {
	if n := min(orUnlimited(b.Each), Total(b, model)); n < unlimited/2 {
		return n
	}
	return 0
}

// Total returns the budget's total, or less where the model has less room for
// plain English. It is huge when neither has a bound; see [HasTotal].
func Total(b plan.Budget, model plan.Capabilities) int64 {
	room := Room(model)
	return min(orUnlimited(b.Total), orUnlimited(b.Tokens*mostCharsPerToken), room.Chars, room.Bytes, room.Tokens*bytesPerToken)
}

// HasTotal reports whether one attachment's text can take room from another's.
func HasTotal(b plan.Budget, model plan.Capabilities) bool { return Total(b, model) < unlimited/2 }

// MessageRoom returns the most that a message may cost.
func MessageRoom(b plan.Budget, model plan.Capabilities) Cost {
	room := Room(model)
	room.Tokens = min(room.Tokens, orUnlimited(b.Tokens))
	return room
}

func orUnlimited(n int64) int64 {
	if n <= 0 {
		return unlimited
	}
	return n
}
