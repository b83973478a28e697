package fair

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestWhatOneLeavesGoesToTheOthersByWeight(t *testing.T) {
	if got, want := ByWeight([]int64{900, 10, 900}, []float64{1, 4, 2}, 310), []int64{100, 10, 200}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSharesByWeightFillTheTotalAndNoMore(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var sizes []int64
		var weights []float64
		var wanted, given int64
		for range 1 + rng.IntN(8) {
			sizes, weights = append(sizes, rng.Int64N(1000)), append(weights, 1+rng.Float64()*50)
			wanted += sizes[len(sizes)-1]
		}
		total := rng.Int64N(5000)
		for i, share := range ByWeight(sizes, weights, total) {
			if share < 0 || share > sizes[i] {
				t.Fatalf("a size of %d got %d", sizes[i], share)
			}
			given += share
		}
		if lost := min(wanted, total) - given; lost < 0 || lost > int64(len(sizes)) {
			t.Fatalf("%v by %v of %d got %d", sizes, weights, total, given)
		}
	}
}
