package share

// The kinds of byte that an estimate of tokens tells apart.
const (
	space = iota
	lineEnd
	lower
	upper
	digit
	symbol
	follower // of a character's first byte
	firstOf2
	firstOf3
	firstOf4
	byteKinds
)

// tenthsAfter holds, by a byte's kind and then the next one's, the tenths of a
// token that the next one costs. A digit costs a whole one, as it does for the
// models that never join digits. Changes of case cost much, since base64 is full
// of them.
var tenthsAfter = [byteKinds][byteKinds]uint8{
	space:    {1, 7, 10, 10, 20, 10, 0, 10, 18, 30},
	lineEnd:  {9, 3, 10, 10, 10, 10, 0, 10, 15, 30},
	lower:    {0, 10, 2, 12, 10, 10, 0, 12, 15, 30},
	upper:    {0, 10, 4, 5, 10, 9, 0, 12, 15, 30},
	digit:    {0, 10, 10, 10, 10, 10, 0, 10, 15, 30},
	symbol:   {0, 5, 9, 10, 10, 8, 0, 10, 15, 30},
	follower: {0, 10, 6, 9, 10, 10, 0, 6, 13, 30},
}

func kindOf(c byte) int {
	switch {
	case c >= 'a' && c <= 'z':
		return lower
	case c == ' ' || c == '\t':
		return space
	case c >= 'A' && c <= 'Z':
		return upper
	case c >= '0' && c <= '9':
		return digit
	case c == '\n' || c == '\r':
		return lineEnd
	case c < 0x80:
		return symbol
	case c < 0xC0:
		return follower
	case c < 0xE0:
		return firstOf2
	case c < 0xF0:
		return firstOf3
	}
	return firstOf4
}

// TextCost returns the cost of a text in UTF-8. Its tokens are an estimate that
// is meant to be too high for any model's vocabulary.
func TextCost[T string | []byte](text T) Cost {
	var tenths, chars int64
	before := lineEnd
	for i := range len(text) {
		kind := kindOf(text[i])
		tenths += int64(tenthsAfter[before][kind])
		if kind != follower {
			chars++
		}
		before = kind
	}
	cost := SizeCost(chars, int64(len(text)))
	cost.Tokens = max(cost.Tokens, (tenths+9)/10)
	return cost
}
