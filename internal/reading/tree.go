package reading

import "iter"

// Tree yields a file, in whatever form, and then those inside it at every depth.
func Tree[T any](root T, inside func(T) []T) iter.Seq[T] {
	return func(yield func(T) bool) { yieldTree(root, inside, yield) }
}

func yieldTree[T any](root T, inside func(T) []T, yield func(T) bool) bool {
	if !yield(root) {
		return false
	}
	for _, inner := range inside(root) {
		if !yieldTree(inner, inside, yield) {
			return false
		}
	}
	return true
}
