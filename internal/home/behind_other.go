//go:build !linux

package home

import "os"

// writeBehind does nothing: other systems have no call for it short of a sync.
func writeBehind(*os.File) error { return nil }
