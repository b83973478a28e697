// Package e2e holds the browser tests of the web app, which drive the real
// binary in Chromium. They are written for Node's test runner; the Go test here
// builds the binary and runs them.
package e2e
