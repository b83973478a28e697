package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"conch.example/conch.git/internal/oneline"
	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/store"
)

// maxReply is some thirty times what any model writes in one turn.
const maxReply = 16 << 20

var errReplyTooLong = &Error{Code: engines.Incomplete, Message: "the reply went past 16 MB, so it was cut off there"}

// delivery sends a turn's request, and gathers the reply.
type delivery struct {
	o      *outgoing
	ctx    context.Context
	cancel context.CancelCauseFunc
	req    request
	first  func() error // sends req, once

	// Nothing of a reply shows until its message is saved, or never will be.
	saved   chan struct{}
	unsaved error // why it never will be
	rec     *recorder
	// accepted, if set, records a smaller request once the provider has taken it.
	accepted func()

	reply, thinking strings.Builder
	received        int // bytes of both, and of what they replaced
	outcome         Outcome
}

func newDelivery(life context.Context, o *outgoing, req request) *delivery {
	d := &delivery{o: o, req: req, saved: make(chan struct{})}
	d.ctx, d.cancel = context.WithCancelCause(life)
	d.first = sync.OnceValue(func() error {
		if err := cmp.Or(d.ctx.Err(), o.to.unreachable); err != nil {
			return err
		}
		return o.to.engine.Send(d.ctx, req.Request, d.take)
	})
	return d
}

// run takes the turn to its end. Its opening events are saved, up to seq.
func (d *delivery) run(seq int64) error {
	o := d.o
	d.rec = &recorder{chat: o.chat, turn: o.turn.Number, watch: o.m.Watch, seq: seq, wake: make(chan struct{}, 1)}
	var helpers sync.WaitGroup
	streaming := make(chan struct{})
	if o.m.NoSave {
		d.rec.chat = ""
		defer func() { o.folder.discard(o.turn) }()
	} else {
		d.rec.store = o.service.store
		steady, turn := context.WithoutCancel(d.ctx), *o.turn
		helpers.Go(func() { o.copies.index(d.ctx, o.chat, &turn) })
		helpers.Go(func() { d.rec.keepUp(steady, streaming, d.cancel) })
	}
	for _, r := range o.opening(d.req.notices, false) {
		d.rec.show(r.Event)
	}
	close(d.saved)
	err := causeOf(d.ctx, d.send())
	close(streaming)
	helpers.Wait()

	end, err := d.ending(err)
	switch saveErr := d.rec.finish(context.WithoutCancel(d.ctx), end); {
	case errors.Is(saveErr, store.ErrNotFound):
		return errDeleted
	case saveErr != nil:
		d.unsaved = fmt.Errorf("the end of this turn is not saved: %w", saveErr)
	}
	switch {
	case d.unsaved == nil:
		return err
	case err == nil, errors.Is(err, context.Canceled):
		return d.unsaved // Behind a stop, the person would not hear of it.
	}
	return fmt.Errorf("%w; %w", err, d.unsaved)
}

// ending returns the turn's last event and its error, given how sending ended.
func (d *delivery) ending(err error) (record, error) {
	reply := d.reply.String()
	if d.received > maxReply {
		err = errReplyTooLong
	}
	if err == nil && d.o.schema != nil {
		reply, err = d.o.schema.check(reply)
	}
	end := record{Event: Event{Type: TurnEnded, Text: reply, Status: Done, Outcome: d.outcome}, Learnt: d.o.turn.learnt}
	end.Thinking = d.thinking.String()
	if err == nil && d.o.retried != nil {
		d.o.hideReplaced(&end, nil)
	}
	switch {
	case err == nil:
	case errors.Is(err, context.Canceled):
		end.Status = stopped
	case errors.Is(err, errClosed):
		end.Status, end.Error = interrupted, errInterrupted
	default:
		end.Status, end.Error = failed, explain(err)
		err = end.Error
	}
	return end, err
}

// send sends the request. A model's limits are partly guesses, so while the
// provider refuses it, a smaller one follows.
func (d *delivery) send() error {
	const mostTries = 8
	o, req := d.o, d.req
	first, suspectFiles := *o.turn, o.mayRefuseFiles()
	err := d.first()
	req.close()
	for try := 1; try < mostTries && d.received == 0 && len(d.outcome.ToolCalls) == 0; try++ {
		if !o.turn.learnFrom(err, req.cost, try, suspectFiles) {
			break
		}
		smaller, ok := o.shrink(d.ctx, req)
		if !ok {
			break
		}
		req = smaller
		d.accepted = func() { d.recordSmaller(&first, req.notices) }
		err = o.to.engine.Send(d.ctx, req.Request, d.take)
		req.close()
	}
	if err == nil {
		d.accept()
	}
	return err
}

func (d *delivery) accept() {
	if d.accepted != nil {
		d.accepted()
		d.accepted = nil
	}
}

// recordSmaller starts the turn again, with what the provider took in place of
// the first try.
func (d *delivery) recordSmaller(first *Turn, notices []Notice) {
	o := d.o
	if !slices.Equal(first.sent, o.turn.sent) {
		notices = append(notices, Notice{Kind: aboutEngine, Text: "The provider takes less than expected, so the model gets less of the attachments."})
		if !o.m.NoSave {
			_ = o.copies.saveAll(d.ctx, o.turn.sent) // Later turns say what is missing.
		}
	}
	for _, r := range o.opening(notices, true) {
		d.rec.add(r)
	}
}

// take is called with each event of the engine.
func (d *delivery) take(e engines.Event) {
	<-d.saved
	text := strings.ToValidUTF8(e.Text, "\uFFFD")
	switch e.Kind {
	case engines.Notice:
		d.tell(aboutEngine, text)
	case engines.Ended:
		d.outcome.Usage, d.outcome.StopReason = &e.Usage, e.StopReason
	case engines.ToolCalled:
		d.takeCall(e.Call)
	default:
		d.accept()
		d.takeText(e.Kind, text)
	}
}

// takeCall records a call that is about to run or, the second time, its result.
func (d *delivery) takeCall(call engines.ToolCall) {
	i := slices.IndexFunc(d.outcome.ToolCalls, func(c engines.ToolCall) bool { return c.Number == call.Number })
	if i < 0 {
		d.accept()
		d.outcome.ToolCalls = append(d.outcome.ToolCalls, call)
		d.tell(aboutTool, "The model calls "+oneline.Short(call.Name+": "+string(call.Arguments), 300))
		return
	}
	d.outcome.ToolCalls[i] = call
	if call.Failed {
		d.tell(aboutTool, "The call of "+oneline.Short(call.Name, 40)+" failed, and the model is told why.")
	}
}

func (d *delivery) tell(kind, text string) {
	d.rec.add(record{Event: Notice{Kind: kind, Text: text}.event()})
}

func (d *delivery) takeText(kind engines.EventKind, text string) {
	room := max(0, maxReply-d.received)
	d.received += len(text)
	if len(text) > room {
		d.cancel(errReplyTooLong)
		text = strings.ToValidUTF8(text[:room], "")
		if text == "" {
			return
		}
	}
	piece := Event{Type: ReplyDelta, Replace: kind == engines.Replace}
	if piece.Replace {
		d.reply.Reset()
	}
	whole, field := &d.reply, &piece.Text
	if kind == engines.Thinking {
		whole, field = &d.thinking, &piece.Thinking
	}
	whole.WriteString(text)
	for more := true; more; more = text != "" {
		*field = strings.ToValidUTF8(text[:min(len(text), maxPiece)], "")
		d.rec.add(record{Event: piece})
		text, piece.Replace = text[len(*field):], false
	}
}
