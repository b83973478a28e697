// Package text holds the benchmarks of the packages that text passes through.
// They share their inputs, so that the steps can be set side by side.
package text
