package wire

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/engines/internal/turn"
)

// Stream posts a body and hands each event of the answer to handle, until that
// says that the reply is done. An event with an "error" ends it with that error.
func Stream[E any](ctx context.Context, c *Client, t *turn.Turn, path string, body any, handle func(E) (done bool, err error)) error {
	data, err := Marshal(body)
	if err != nil {
		return err
	}
	resp, err := c.open(ctx, t, path, data)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	next, seen := events(watched{io.LimitReader(resp.Body, largestStream), t}), false
	for {
		data, err := next()
		switch {
		case err != nil && !seen && ctx.Err() == nil && isPage(resp.Header.Get("Content-Type")):
			return c.notTheAPI()
		case err != nil:
			return c.Fail(engines.Failed, "the connection ended before the reply did")
		case string(data) == "[DONE]":
			return nil
		}
		seen = true
		var failure struct{ Error any }
		if json.Unmarshal(data, &failure) == nil && failure.Error != nil {
			return c.Refusal(0, string(data))
		}
		var event E
		if json.Unmarshal(data, &event) != nil {
			return c.notTheAPI()
		}
		if done, err := handle(event); done || err != nil {
			return err
		}
	}
}

// largestStream is far above the longest reply, at some 200 bytes a token.
const largestStream = 512 << 20

func isPage(contentType string) bool { return strings.HasPrefix(contentType, "text/html") }

// watched counts any bytes, such as a keep-alive comment, as a sign of life.
type watched struct {
	io.Reader
	turn *turn.Turn
}

func (w watched) Read(p []byte) (int, error) {
	n, err := w.Reader.Read(p)
	if n > 0 {
		w.turn.Alive()
	}
	return n, err
}

// events returns a function that reads the next event's data. The body holds
// server-sent events, or bare JSON values: Ollama's lines, or the one object
// that some servers give in place of a stream.
func events(body io.Reader) func() ([]byte, error) {
	r := bufio.NewReader(body)
	first, _ := r.Peek(1) // An error shows at the next read.
	for len(first) > 0 && first[0] <= ' ' {
		_, _ = r.Discard(1)
		first, _ = r.Peek(1)
	}
	if string(first) == "{" {
		dec := json.NewDecoder(r)
		return func() ([]byte, error) {
			var value json.RawMessage
			err := dec.Decode(&value)
			return value, err
		}
	}
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, largestJSON)
	return func() ([]byte, error) {
		var data []byte
		for lines.Scan() {
			if value, ok := bytes.CutPrefix(lines.Bytes(), []byte("data:")); ok {
				data = append(append(data, value...), '\n')
			} else if len(lines.Bytes()) == 0 && len(bytes.TrimSpace(data)) > 0 {
				return bytes.TrimSpace(data), nil
			}
		}
		// Some servers leave out the blank line after the last event.
		if data = bytes.TrimSpace(data); json.Valid(data) || string(data) == "[DONE]" {
			return data, nil
		}
		return nil, errors.Join(io.ErrUnexpectedEOF, lines.Err())
	}
}
