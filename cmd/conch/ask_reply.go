package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"conch.example/conch.git/pkg/chat"
	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/store"
)

// replyPrinter writes a reply to the output, and all else to stderr.
type replyPrinter struct {
	a    *app
	w    io.Writer
	file *outputFile // of -o
	json bool
	// whole holds the reply back until it is known to be good.
	whole bool

	stop    context.CancelFunc
	err     error // of writing
	printed strings.Builder
	// again is the reply since it started over, while it repeats what is printed.
	again    *strings.Builder
	open     bool // the last line has no end yet
	thinking bool // so has the last line of thinking on stderr
	planned  bool // a dry run has written its output
	result   askResult
}

// askResult is what --json prints.
type askResult struct {
	Chat string `json:"chat,omitempty"`
	chat.Choice
	Status      string            `json:"status"`
	Reply       string            `json:"reply"`
	Error       *chat.Error       `json:"error,omitempty"`
	Attachments []chat.Attachment `json:"attachments"`
	Notices     []chat.Notice     `json:"notices"`
	chat.Outcome
}

func (p *replyPrinter) dryRun(ctx context.Context, chats *chat.Service, m chat.Message) error {
	var request bytes.Buffer
	m.NoSave = true
	plan, err := chats.Plan(ctx, m, &request)
	if err != nil {
		return err
	}
	p.planned = true
	p.a.tell("%s would get this; nothing was sent", engineAndModel(plan.Choice))
	if plan.Problem != nil {
		p.a.tell("a real run would fail: %s", plan.Problem.Message)
	}
	for _, n := range plan.Notices {
		p.notice(n)
	}
	switch {
	case p.json:
		return writeJSON(p.w, struct {
			*chat.Plan
			Request string `json:"request"`
		}{plan, request.String()})
	case isTerminal(p.w):
		p.write(request.String())
	default:
		_, p.err = request.WriteTo(p.w)
	}
	return p.err
}

// turn runs one turn. Ctrl-C or a closed output stops it early.
func (p *replyPrinter) turn(ctx context.Context, send func(context.Context, chat.Message) (*chat.Reply, error), m chat.Message) error {
	ctx, p.stop = context.WithCancel(ctx)
	defer p.stop()
	m.Watch = p.watch
	reply, err := send(ctx, m)
	if err != nil {
		return err
	}
	context.AfterFunc(ctx, reply.Stop)
	err = reply.Wait()
	if p.err != nil {
		return p.err
	}
	e, ok := errors.AsType[*chat.Error](err)
	if !ok || p.result.Chat == "" || e.Code == "deleted" {
		return err
	}
	retry := "conch ask --retry --chat " + p.result.Chat
	switch {
	case e.Code == engines.TooLong && len(p.result.Attachments) > 0:
		retry += " --max-total NUMBER"
	case p.result.StopReason == "length":
		retry += " --max-output NUMBER"
	}
	return withHint(err, joinAdvice(adviceFor(e), fmt.Sprintf("the message is kept, and '%s' sends it again", retry)))
}

// finish writes what was held back, given how the command ends. A failure goes to
// stdout, so that the file of -o keeps what it had.
func (p *replyPrinter) finish(err error) error {
	r, done := &p.result, p.result.Status == chat.Done
	var text []byte
	switch {
	case p.planned || !p.whole:
	case p.json:
		r.Status = cmp.Or(r.Status, "failed")
		r.Attachments, r.Notices = append([]chat.Attachment{}, r.Attachments...), append([]chat.Notice{}, r.Notices...)
		if err != nil && r.Status != "stopped" {
			r.Error = &chat.Error{Code: codeOf(err), Message: err.Error(), Advice: hintOf(err)}
		}
		text, _ = jsonLine(r) // The JSON in it has been checked.
	case done:
		text = []byte(strings.TrimSuffix(printable(r.Reply), "\n") + "\n")
	case r.Chat == "" && r.Reply != "":
		// The reply is not saved in a chat, so this is its only copy.
		p.a.tell("the reply was:\n%s", r.Reply)
	}
	if done && p.file != nil && p.whole {
		return errors.Join(err, p.file.replace(text))
	}
	if len(text) > 0 {
		_, writeErr := p.a.stdout.Write(text)
		err = cmp.Or(err, writeErr)
	}
	if p.file != nil {
		return p.file.close(err)
	}
	return err
}

// codeOf returns the code by which a script can tell failures apart.
func codeOf(err error) engines.Code {
	if e, ok := errors.AsType[*chat.Error](err); ok {
		return e.Code
	}
	if code, ok := errors.AsType[store.Error](err); ok {
		return engines.Code(code)
	}
	if f, ok := errors.AsType[*failure](err); ok {
		return cmp.Or(map[int]engines.Code{exitUsage: "usage", exitStrict: "strict"}[f.status], engines.Failed)
	}
	return engines.Failed
}

// replace gives the file this content, and closes it. A file that held something
// keeps that unless all of the new content can be written.
func (o *outputFile) replace(content []byte) error {
	path, err := filepath.EvalSymlinks(o.file.Name())
	var fresh *os.File
	if err == nil && o.info.Mode().IsRegular() && o.info.Size() > 0 {
		fresh, err = os.CreateTemp(filepath.Dir(path), ".conch-*")
	}
	if fresh == nil {
		// Write in place if there is nothing to lose, or no temporary file can stand beside it.
		if err == nil || errors.Is(err, fs.ErrPermission) || !o.info.Mode().IsRegular() {
			_, err = o.Write(content)
		}
		return o.close(err)
	}
	defer os.Remove(fresh.Name())
	_, err = fresh.Write(content)
	if err := o.close(cmp.Or(err, fresh.Chmod(o.info.Mode().Perm()), fresh.Close())); err != nil {
		return err
	}
	return os.Rename(fresh.Name(), path)
}
