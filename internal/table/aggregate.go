package table

import (
	"math"
	"slices"
)

// longestGroup is the most rows that one such as "World" is taken to add up.
const longestGroup = 300

// markAggregates marks, in a small table, the rows that look like any other but
// add up the rows before them, as "Europe" does its countries.
func (b *body) markAggregates(rows []*sampledRow) {
	if !b.isSmall() {
		return
	}
	var data []*sampledRow
	sums := []mark{{sums: make([][2]float64, len(b.columns))}} // before each row of data, and after the last
	for _, r := range rows {
		if r.isSubtotal || r.isSummary {
			continue
		}
		n, end := len(data), sums[len(data)]
		for size := 2; size <= min(n, longestGroup) && !r.isSubtotal; size++ {
			addsUp, isPast := b.compareGroup(r, data[n-1], sums[n-size], end)
			if isPast {
				break
			}
			r.isSubtotal = addsUp && typeOf(r.cell(b.labelColumn)) == Text
		}
		if !r.isSubtotal {
			end = end.clone()
			end.add(r)
			data, sums = append(data, r), append(sums, end)
		}
	}
}

// compareGroup reports whether most of a row's numbers are the sums between two
// marks, or whether most of those sums are too large already.
//
// A match proves little for a small number, for one that a single row has too, or
// for columns that are multiples of each other, such as a price and its tax. So
// two long numbers must match, of which the group's last row has different shares.
func (b *body) compareGroup(r, last *sampledRow, start, end mark) (addsUp, isPast bool) {
	var shares []float64
	numbers, misses, tooLarge := 0, 0, 0
	for i, p := range b.columns {
		spelling := p.numbers.shown().first()
		value, sum := r.value(i)[spelling], end.sums[i][spelling]-start.sums[i][spelling]
		if value == 0 {
			continue
		}
		numbers++
		switch share := last.value(i)[spelling] / value; {
		case !nearlyEqual(value, sum, end.rows-start.rows):
			misses++
			if math.Abs(sum) > math.Abs(value) {
				tooLarge++
			}
		case significantDigits(value) >= 3 && share != 0 && share != 1:
			shares = append(shares, share)
		}
	}
	addsUp = len(shares) > 1 && len(shares) >= misses && slices.Max(shares)-slices.Min(shares) > 0.001
	return addsUp, numbers < 2 || tooLarge*2 > numbers
}
