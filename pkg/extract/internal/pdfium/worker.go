package pdfium

import (
	"bufio"
	"io"
	"math"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
)

// workerFlag, and then the cache folder, make this same program a worker.
// Arguments, unlike variables, are not inherited by mistake.
const workerFlag = "--conch-pdf-worker"

func init() {
	if len(os.Args) == 3 && os.Args[1] == workerFlag {
		serve(os.Args[2])
	}
}

// serve answers requests until the parent closes the pipe or dies, and never
// returns.
//
// The collector runs only when it is called. It would count all of PDFium's reserved
// memory as live, and so let as much garbage pile up.
func serve(cacheDir string) {
	signal.Ignore(os.Interrupt) // Ctrl-C is the parent's to handle.
	link := &parentLink{in: bufio.NewReaderSize(os.Stdin, 64<<10), out: bufio.NewWriterSize(os.Stdout, 64<<10)}

	heap := &wasmHeap{buf: make([]byte, 0, MemoryLimit), limit: MemoryLimit, link: link}
	// Loading from the cache stays under this limit, and never waits for the
	// collector. Compiling holds about 250 MB, and takes twice as long with less room.
	debug.SetMemoryLimit(MemoryLimit + 300<<20)
	lib, err := load(heap, cacheDir)
	if err != nil && cacheDir != "" {
		// The cache is damaged, or its disk is full. The next run starts afresh.
		_ = os.RemoveAll(cacheDir)
		lib, err = load(heap, "")
	}
	if err != nil {
		link.send(message{verb: crashed, body: []byte(err.Error())})
		os.Exit(1)
	}
	debug.SetMemoryLimit(math.MaxInt64)
	if totalAllocated() > 100<<20 {
		debug.FreeOSMemory()
	}
	link.send(message{verb: started})

	e := &engine{library: lib, file: &remoteFile{link: link}}
	work := &workClock{}
	go work.enforce(link)
	collected := totalAllocated()
	for {
		request := link.receive()
		if request.verb == closeFile {
			e.close()
			continue
		}
		work.start()
		reply := e.answer(request)
		reply.work = work.stop()
		link.send(reply)
		if reply.verb == crashed {
			os.Exit(1)
		}
		if totalAllocated()-collected > 16<<20 {
			runtime.GC()
			collected = totalAllocated()
		}
	}
}

// totalAllocated leaves out PDFium's own memory.
func totalAllocated() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64() - MemoryLimit
}

// A workClock measures a request's processor time. The time of day is no measure:
// it runs on while the machine sleeps or is busy.
type workClock struct {
	mu      sync.Mutex
	running bool
	began   time.Duration
}

func (c *workClock) start() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.running, c.began = true, cpuTime()
}

func (c *workClock) stop() time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.running = false
	return cpuTime() - c.began
}

// enforce ends the worker once a request is past [WorkLimit].
func (c *workClock) enforce(link *parentLink) {
	for range time.Tick(100 * time.Millisecond) {
		c.mu.Lock()
		if used := cpuTime() - c.began; c.running && used > WorkLimit {
			link.send(message{verb: crashed, a: int64(TooSlow), work: used})
			os.Exit(1)
		}
		c.mu.Unlock()
	}
}

// wasmHeap is PDFium's memory. It is reserved once and grows in place, so only
// the pages in use are resident.
type wasmHeap struct {
	buf       []byte
	limit     uint64
	exhausted bool
	link      *parentLink
}

func (h *wasmHeap) Reallocate(size uint64) []byte {
	if size > h.limit {
		h.exhausted = true
		return nil
	}
	// A heavy page is worth the wait for the garbage of the start to be given back.
	if len(h.buf) <= helperMemory/2 && size > helperMemory/2 {
		debug.FreeOSMemory()
	}
	if len(h.buf) <= aloneMemory && size > aloneMemory {
		h.link.send(message{verb: heavy})
	}
	h.buf = h.buf[:size]
	return h.buf
}

func (h *wasmHeap) Free() {}

// parentLink is a worker's end of the pipes.
type parentLink struct {
	in *bufio.Reader
	// One buffer serves, since no block is asked for until the last is used.
	buf [maxFetch]byte

	mu  sync.Mutex
	out *bufio.Writer
}

// receive and send end the worker once its parent has gone.
func (l *parentLink) receive() message {
	m, err := readMessage(l.in, l.buf[:])
	if err != nil {
		os.Exit(0)
	}
	return m
}

func (l *parentLink) send(m message) {
	l.mu.Lock()
	err := m.write(l.out)
	l.mu.Unlock()
	if err != nil {
		os.Exit(0)
	}
}

const blockSize, maxFetch = 32 << 10, 1 << 20

// remoteFile reads the parent's file, and keeps the blocks that it used last.
type remoteFile struct {
	link    *parentLink
	fetched int64
	blocks  [128]struct {
		offset int64
		data   []byte
	}
}

// reset forgets the last file.
func (f *remoteFile) reset() {
	f.fetched = 0
	for i := range f.blocks {
		f.blocks[i].data = f.blocks[i].data[:0]
	}
}

func (f *remoteFile) ReadAt(p []byte, offset int64) (n int, err error) {
	for n < len(p) {
		at := offset + int64(n)
		if len(p)-n > blockSize { // A picture or a font is read once, and whole.
			data := f.fetch(at, min(len(p)-n, maxFetch))
			if len(data) == 0 {
				return n, io.ErrUnexpectedEOF
			}
			n += copy(p[n:], data)
			continue
		}
		start := at - at%blockSize
		b := &f.blocks[start/blockSize%int64(len(f.blocks))]
		if len(b.data) == 0 || b.offset != start {
			b.offset, b.data = start, append(b.data[:0], f.fetch(start, blockSize)...)
		}
		if at-start >= int64(len(b.data)) {
			return n, io.ErrUnexpectedEOF
		}
		n += copy(p[n:], b.data[at-start:])
	}
	return n, nil
}

// fetch gives bytes that are valid until the next call.
func (f *remoteFile) fetch(offset int64, length int) []byte {
	f.link.send(message{verb: needBlock, a: offset, b: int64(length)})
	f.fetched += int64(length)
	return f.link.receive().body
}
