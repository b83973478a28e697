//go:build !linux

package main

// widenPipe does nothing: only Linux lets a pipe's size be set.
func widenPipe(any) {}

// spentPipe can't tell here whether a pipe holds anything.
func spentPipe(any) bool { return false }
