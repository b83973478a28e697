//go:build !linux

package main

// widenPipe does nothing: only Linux lets a pipe's size be set.
func widenPipe(any) {}
