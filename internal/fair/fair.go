// Package fair divides a total among things of different sizes.
package fair

import (
	"cmp"
	"slices"
)

// Level returns the largest size to which the bigger of sizes can be cut, with
// the smaller staying whole, so that all come to at most total. If all fit, it is total.
func Level(sizes []int64, total int64) int64 {
	total = max(0, total)
	left := total
	for i, size := range slices.Sorted(slices.Values(sizes)) {
		if share := left / int64(len(sizes)-i); size > share {
			return share
		}
		left -= size
	}
	return total
}

// ByWeight divides total in proportion to the weights, which must be more than
// zero. None gets more than its size, and what that leaves goes to the others.
func ByWeight(sizes []int64, weights []float64, total int64) []int64 {
	order := make([]int, len(sizes))
	weightLeft := 0.0
	for i := range order {
		order[i] = i
		weightLeft += weights[i]
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Compare(float64(sizes[a])/weights[a], float64(sizes[b])/weights[b])
	})
	shares := make([]int64, len(sizes))
	for _, i := range order {
		shares[i] = min(sizes[i], total, int64(float64(total)*weights[i]/weightLeft))
		total -= shares[i]
		weightLeft -= weights[i]
	}
	return shares
}
