//go:build !linux

package engines_test

func isolate() {}

// running can't list processes here.
func running(string) []string { return nil }
