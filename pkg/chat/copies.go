package chat

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"os"
	"slices"
	"sync"

	"conch.example/conch.git/internal/reading"
	"conch.example/conch.git/pkg/prompt"
	"conch.example/conch.git/pkg/store"
)

// copies reads and writes what the store keeps beside each attachment.
type copies struct {
	store    *store.Store
	readOnly bool
	present  map[string]bool // the chat's attachments whose files are there
}

// maxInline is the size of text that costs less to carry in every reading of the
// chat than to keep in a file.
const maxInline = 4 << 10

// keep saves a blob with its attachment.
func (c copies) keep(ctx context.Context, id string, b *blob) error {
	if b.Name == "" && b.Size <= maxInline {
		b.Inline = string(b.data)
		return nil
	}
	b.Sum = sum(b.data)
	if b.Original {
		return nil
	}
	return c.put(ctx, id, b.key(), b.data)
}

func (c copies) put(ctx context.Context, id, key string, data []byte) error {
	if c.readOnly {
		return nil
	}
	return c.store.PutDerived(ctx, id, key, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// loadAll reports whether all that was sent of an attachment is in memory.
func (c copies) loadAll(ctx context.Context, s *sent) bool {
	return !slices.ContainsFunc(s.blobs(), func(b *blob) bool { return !c.load(ctx, s.attachment.ID, b) })
}

// load reads a blob into memory. It checks the bytes, since a damaged picture
// would get every later turn refused.
func (c copies) load(ctx context.Context, id string, b *blob) bool {
	var f *os.File
	switch {
	case b.data != nil:
		return true
	case b.Sum == "":
		b.data = []byte(b.Inline)
		return true
	case b.Original:
		f, _, _ = c.store.OpenAttachment(ctx, id)
	default:
		f, _ = c.store.OpenDerived(ctx, id, b.key())
	}
	if f == nil {
		return false
	}
	defer f.Close()
	data := make([]byte, max(0, b.Size))
	if _, err := io.ReadFull(f, data); err == nil && sum(data) == b.Sum {
		b.data = data
	}
	return b.data != nil
}

// storedInput reads an attachment from the store.
func (c copies) storedInput(ctx context.Context, a Attachment, m masking) *input {
	// A tool may open it long after the request that sent it has been answered.
	ctx = context.WithoutCancel(ctx)
	open := func() (io.ReadCloser, error) {
		f, _, err := c.store.OpenAttachment(ctx, a.ID)
		if err != nil {
			return nil, err
		}
		return f, nil
	}
	return &input{stored: true, ignored: m.Ignored, given: prompt.Input{
		Name: a.Name, Claim: a.Type, NoRedact: a.NoRedact, Place: a.Place, Credential: m.Credential, Open: open, Cache: cache{ctx, c, a.ID},
	}}
}

// inputsOf returns what an attachment that was sent is made of, to be read as a
// says. Of one that was saved as sent, these are the files that still lie
// unchanged where they did, and all says whether that is every one.
func (c copies) inputsOf(ctx context.Context, s *sent, a Attachment) (inputs []*input, all bool) {
	switch {
	case s.inputs != nil:
		return slices.Clone(s.inputs), true
	case !s.attachment.AsSent:
		a.Name = s.attachment.Name
		return []*input{c.storedInput(ctx, a, s.Masking)}, true
	}
	files, known := c.originsOf(ctx, s, a.ID)
	if !known {
		return nil, false
	}
	for _, f := range files {
		if !s.Several {
			f.Place = a.Place
		}
		if f.matches(os.Stat(f.Path)) {
			inputs = append(inputs, f.input(a.NoRedact))
		}
	}
	return inputs, len(inputs) == len(files)
}

// originsOf returns where the files lay of an attachment that was saved as sent.
func (c copies) originsOf(ctx context.Context, s *sent, id string) (files []origin, known bool) {
	if s.OnDisk == nil || !c.load(ctx, id, s.OnDisk) || json.Unmarshal(s.OnDisk.data, &files) != nil {
		return nil, false
	}
	return files, true
}

// cache keeps what was prepared of an attachment as derived copies, which go
// when it does.
type cache struct {
	ctx    context.Context
	copies copies
	id     string
}

func (c cache) Get(key string) (io.ReadSeekCloser, bool) {
	f, err := c.copies.store.OpenDerived(c.ctx, c.id, key)
	return f, err == nil
}

func (c cache) Put(key string, fill func(io.Writer) error) {
	if !c.copies.readOnly {
		_ = c.copies.store.PutDerived(c.ctx, c.id, key, fill) // A cache that fails only costs time.
	}
}

// pendingCache holds what was prepared of an attachment that is not stored yet.
type pendingCache struct{ entries sync.Map }

func (c *pendingCache) Get(key string) (io.ReadSeekCloser, bool) {
	data, ok := c.entries.Load(key)
	if !ok {
		return nil, false
	}
	entry, _ := reading.OpenBytes(data.([]byte))() // Bytes always open.
	return entry.(io.ReadSeekCloser), true
}

func (c *pendingCache) Put(key string, fill func(io.Writer) error) {
	var data bytes.Buffer
	if fill(&data) == nil {
		c.entries.Store(key, data.Bytes())
	}
}

func (c *pendingCache) saveTo(ctx context.Context, to copies, id string) {
	for key, data := range c.entries.Range {
		_ = to.put(ctx, id, key.(string), data.([]byte)) // A cache that fails only costs time.
	}
}
