package chat

import (
	"context"
	"fmt"

	"conch.example/conch.git/internal/home"
	"conch.example/conch.git/internal/reading"
	"conch.example/conch.git/pkg/prompt"
	"conch.example/conch.git/pkg/store"
)

// textSink takes the text of an attachment's files, and keeps its start and its end.
type textSink struct {
	start, end []byte
	most       int // of each
}

func (t *textSink) Write(p []byte) (int, error) {
	n := min(len(p), t.most-len(t.start))
	t.start = append(t.start, p[:n]...)
	t.end = append(t.end, p[n:]...)
	if len(t.end) > 2*t.most {
		t.end = append(t.end[:0], t.end[len(t.end)-t.most:]...)
	}
	return len(p), nil
}

func (t *textSink) read(ctx context.Context, in prompt.Input, opt reading.Options) error {
	opt.Receive = func(f *reading.File) reading.Receiver {
		if f.Member {
			fmt.Fprintf(t, "\n--- %s ---\n", f.Name)
		}
		return reading.Writer{W: t}
	}
	_, err := reading.Read(ctx, in, opt)
	return err
}

// index keeps what was extracted of a turn's new attachments, and gives search the
// text that the model did not get inline. It runs beside the reply, and a failure
// costs only time and those hits.
func (c copies) index(ctx context.Context, chat string, t *Turn) {
	var claims []store.Claim
	for i, a := range t.Attachments {
		s := t.sent[i]
		if !s.fresh || a.AsSent {
			continue
		}
		in := s.inputs[0].later()
		if pending, ok := in.Cache.(*pendingCache); ok {
			pending.saveTo(ctx, c, a.ID)
		}
		if !s.More && len(s.PDFs) == 0 && s.Text.Size < home.MaxIndexed {
			continue
		}
		in.NoRedact = false
		sink := textSink{most: home.MaxIndexed / 2}
		if err := sink.read(ctx, in, reading.Options{Encoding: t.shape.Encoding, Members: t.shape.Members}); err == nil {
			claims = append(claims, store.Claim{ID: a.ID, Text: string(sink.start) + string(sink.end)})
		}
	}
	if len(claims) > 0 {
		_, _ = c.store.Send(ctx, store.Message{Chat: chat, Attachments: claims})
	}
}
