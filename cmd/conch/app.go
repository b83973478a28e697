package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"unicode"

	"github.com/spf13/viper"
	"golang.org/x/term"
)

// app is what a command is handed: its streams, environment and settings.
type app struct {
	stdin  io.Reader
	stdout io.Writer
	stderr io.Writer
	getenv func(string) string
	config *viper.Viper // config.toml, read before a command runs
	status statusLine
}

// tell writes a line for the person on stderr.
func (a *app) tell(format string, args ...any) {
	a.line("conch: " + fmt.Sprintf(format, args...))
}

// hint writes what the person could do next on stderr.
func (a *app) hint(text string) {
	a.line("hint: " + text)
}

// printable keeps text from driving a terminal: it drops control characters
// other than tabs and line feeds. It needs no state between pieces of a stream.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, s)
}

// isTerminal reports whether one of the app's streams is a terminal.
func isTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// interruptible returns a context that ends at Ctrl-C, at SIGTERM and when the
// terminal closes, for a command that has something to finish first. A second
// signal ends the process.
func interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(ctx, signals...)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

// abandonable runs work that has nothing to finish, and returns at Ctrl-C even
// if the work is waiting for a pipe.
func abandonable(ctx context.Context, work func(context.Context) error) error {
	ctx, stop := interruptible(ctx)
	defer stop()
	done := make(chan error, 1)
	go func() { done <- work(ctx) }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}
