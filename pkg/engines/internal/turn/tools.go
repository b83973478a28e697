package turn

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	_ "image/jpeg" // A picture's cost is read from its header.
	_ "image/png"
	"slices"
	"strings"
	"sync"

	"conch.example/conch.git/internal/share"
	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/plan"
)

// A turn's limits on tools. Each round of calls sends the whole chat again, so
// these also bound what a turn can cost.
const (
	MaxCalls     = 60
	maxTurnBytes = 400_000
	// maxResultBytes is below the size at which the agents cut a result themselves.
	maxResultBytes = 32_000
	minResultBytes = 1000
	// bytesPerToken is low, as tables and code take many tokens.
	bytesPerToken = 3
)

// AnswerNow tells a model that its tools are used up.
const AnswerNow = "No more tools can be called in this turn. Answer from what you have, and say what you could not check."

// Toolbox runs a turn's tool calls, one at a time and within the turn's limits.
type Toolbox struct {
	turn  *Turn
	tools []engines.Tool
	can   plan.Capabilities

	mu        sync.Mutex
	calls     int
	turnBytes int64      // the text that results may still hold
	room      share.Cost // what the next request may still grow by
}

// Toolbox returns the toolbox for a request.
func (t *Turn) Toolbox(req engines.Request) *Toolbox {
	b := &Toolbox{turn: t, tools: req.Tools, can: req.Model.Capabilities, turnBytes: maxTurnBytes, room: share.Room(req.Model.Capabilities)}
	b.spend(Cost(req))
	return b
}

// Cost estimates how much of the model's room a request takes.
func Cost(req engines.Request) share.Cost {
	text := len(req.System) + len(req.Schema)
	for _, tool := range req.Tools {
		text += len(tool.Name) + len(tool.Description) + len(tool.Schema)
	}
	var cost share.Cost
	for _, m := range req.Messages {
		text += len(m.Block) + len(m.Text)
		for _, f := range m.Pictures {
			cost = cost.Add(pictureCost(f, req.Model.Capabilities))
		}
		// A request doesn't say how many pages a PDF has. The provider's count corrects this.
		for _, f := range slices.Concat(m.PDFs, m.Media) {
			cost = cost.Add(share.FileCost(int64(len(f.Data)), 0, 0))
		}
	}
	return cost.Add(textCost(text))
}

func textCost(size int) share.Cost { return share.SizeCost(0, int64(size)) }

func pictureCost(f engines.File, can plan.Capabilities) share.Cost {
	header, _, err := image.DecodeConfig(bytes.NewReader(f.Data))
	if err != nil {
		header.Width, header.Height = can.ImageSide, can.ImageSide
	}
	return share.PictureCost(can, share.Picture{Width: header.Width, Height: header.Height, Bytes: int64(len(f.Data))})
}

func (b *Toolbox) spend(c share.Cost) {
	b.room.Tokens -= c.Tokens
	b.room.Bytes -= c.Bytes
	b.room.Images -= c.Images
}

// Measured replaces the estimate of the context in use by the provider's count,
// if it gave one.
func (b *Toolbox) Measured(u engines.Usage) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if u.Input > 0 {
		b.room.Tokens = share.Room(b.can).Tokens - int64(u.Input+u.Output)
	}
}

func (b *Toolbox) bytesLeft() int64 {
	return min(b.turnBytes, b.room.Bytes, b.room.Tokens*bytesPerToken)
}

// UsedUp reports whether no further call would be run.
func (b *Toolbox) UsedUp() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.usedUp()
}

func (b *Toolbox) usedUp() bool { return b.calls >= MaxCalls || b.bytesLeft() < minResultBytes }

// Call runs one call and reports it as events. It is the first of sharing calls
// that the model made together, and shares the room with them. The error is for
// the model to read.
func (b *Toolbox) Call(ctx context.Context, name, arguments string, sharing int) (engines.Message, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	resume := b.turn.pause()
	defer resume()

	// Some models write nothing for a call without arguments.
	if strings.TrimSpace(arguments) == "" {
		arguments = "{}"
	}
	call := engines.ToolCall{Number: b.calls + 1, Name: b.turn.provider.short(name)}
	call.Arguments = json.RawMessage(b.turn.reply.keys.Mask(arguments))
	if !json.Valid(call.Arguments) {
		call.Arguments, _ = json.Marshal(string(call.Arguments)) // A string always encodes.
	}
	b.turn.reportCall(call)

	result, err := b.run(ctx, name, json.RawMessage(arguments), sharing)
	b.calls++
	call.Result = result.Text
	if err != nil {
		call.Result, call.Failed = err.Error(), true
	}
	b.turnBytes -= int64(len(call.Result))
	b.spend(textCost(len(arguments) + len(call.Result)))
	if ctx.Err() == nil {
		b.turn.reportCall(call)
	}
	return result, err
}

func (b *Toolbox) run(ctx context.Context, name string, arguments json.RawMessage, sharing int) (engines.Message, error) {
	var none engines.Message
	i := slices.IndexFunc(b.tools, func(t engines.Tool) bool { return t.Name == name })
	switch {
	case b.usedUp():
		return none, errors.New(AnswerNow) //nolint:staticcheck // The model reads it, as sentences.
	case i < 0:
		return none, fmt.Errorf("there is no tool %.40q", name)
	case !isObject(arguments):
		return none, errors.New("the arguments are not a valid JSON object")
	}
	// One share is kept for later calls, as a search is usually followed by a read.
	maxBytes := int(min(maxResultBytes, max(minResultBytes, b.bytesLeft()/int64(sharing+1))))
	result, err := b.tools[i].Run(ctx, arguments, maxBytes)
	switch {
	case err != nil && len(err.Error()) > maxBytes:
		return none, errors.New(strings.ToValidUTF8(err.Error()[:maxBytes], ""))
	case err != nil:
		return none, err
	case len(result.Text) > maxBytes:
		// Cutting it would leave its fence open.
		return none, fmt.Errorf("the result is longer than the %d bytes that there is room for; ask for a smaller part", maxBytes)
	}
	return b.fitPictures(result), nil
}

// fitPictures drops the pictures that the model can't take, and tells it so.
func (b *Toolbox) fitPictures(result engines.Message) engines.Message {
	var kept []engines.File
	for _, f := range result.Pictures {
		cost := pictureCost(f, b.can)
		tooLarge := b.can.ImageBytes > 0 && int64(len(f.Data)) > b.can.ImageBytes
		if sees(b.can, f) && !tooLarge && cost.Fits(b.room) {
			kept = append(kept, f)
			b.spend(cost)
		}
	}
	if lost := len(result.Pictures) - len(kept); lost > 0 {
		result.Text += fmt.Sprintf("\n(%d of its pictures can't be shown to you.)", lost)
	}
	result.Pictures = kept
	return result
}

func (t *Turn) reportCall(call engines.ToolCall) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.flush()
	// What a model says before a call, such as "Let me look", is no answer yet.
	t.began, t.replied = true, false
	t.send(engines.Event{Kind: engines.ToolCalled, Call: call})
}

func isObject(data []byte) bool {
	return bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) && json.Valid(data)
}
