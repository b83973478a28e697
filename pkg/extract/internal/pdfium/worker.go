package pdfium

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"runtime/metrics"

	gopdfium "github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

// A worker is this same program, started with these two arguments and the cache
// folder. Arguments, unlike variables, are not inherited by mistake.
const (
	workerFlag = "--conch-pdf-worker"
	warm, cold = "warm", "cold"
)

func init() {
	if len(os.Args) == 4 && os.Args[1] == workerFlag {
		serve(os.Args[2] == cold, os.Args[3])
	}
}

// serve answers requests until the parent closes the pipe or dies, and never
// returns.
//
// Compiled WebAssembly can't be preempted, so a collection that began during a
// page that never ends would stop every goroutine, the one that notices the
// parent's death included. The collector therefore runs only between requests.
func serve(compile bool, cacheDir string) {
	signal.Ignore(os.Interrupt) // Ctrl-C is the parent's to handle.
	// The inbox has room for the request that follows an unanswered closeFile.
	link := &parentLink{out: bufio.NewWriterSize(os.Stdout, 64<<10), inbox: make(chan message, 1)}
	go link.listen()

	heap := &wasmHeap{buf: make([]byte, 0, MemoryLimit)}
	if compile {
		debug.SetGCPercent(15) // of a heap that is mostly the untouched buffer above
	}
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
	if compile {
		debug.SetGCPercent(-1)
		debug.FreeOSMemory()
	}
	link.send(message{verb: started})

	e := &engine{lib: lib, heap: heap, link: link}
	allocated := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(allocated)
	collected := allocated[0].Value.Uint64()
	for request := range link.inbox {
		if request.verb == closeFile {
			e.close()
			continue
		}
		reply := e.answer(request)
		link.send(reply)
		if reply.verb == crashed {
			os.Exit(1)
		}
		if metrics.Read(allocated); allocated[0].Value.Uint64()-collected > 16<<20 {
			runtime.GC()
			collected = allocated[0].Value.Uint64()
		}
	}
}

func load(heap *wasmHeap, cacheDir string) (gopdfium.Pdfium, error) {
	config := wazero.NewRuntimeConfig().
		WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithDebugInfoEnabled(false)
	if cacheDir != "" {
		cache, err := wazero.NewCompilationCacheWithDir(cacheDir)
		if err != nil {
			return nil, err
		}
		config = config.WithCompilationCache(cache)
	}
	ctx := experimental.WithCompilationWorkers(context.Background(), min(runtime.NumCPU(), 4))
	ctx = experimental.WithMemoryAllocator(ctx, experimental.MemoryAllocatorFunc(func(_, _ uint64) experimental.LinearMemory { return heap }))
	pool, err := webassembly.Init(webassembly.Config{
		Context: ctx, RuntimeConfig: config, MaxIdle: 1, MaxTotal: 1,
		FSConfig: wazero.NewFSConfig(), // The default shows PDFium the whole disk.
		Stdout:   io.Discard, Stderr: io.Discard,
	})
	if err != nil {
		return nil, err
	}
	return pool.GetInstanceWithContext(ctx)
}

// wasmHeap is PDFium's memory. It is reserved once and grows in place, so only
// the pages in use are resident.
type wasmHeap struct {
	buf       []byte
	exhausted bool
}

func (h *wasmHeap) Reallocate(size uint64) []byte {
	if h.exhausted = size > uint64(cap(h.buf)); h.exhausted {
		return nil
	}
	return h.buf[:size]
}

func (h *wasmHeap) Free() {}

// parentLink is a worker's end of the pipes.
type parentLink struct {
	out   *bufio.Writer
	inbox chan message
}

func (l *parentLink) listen() {
	in := bufio.NewReader(os.Stdin)
	// One buffer serves, since no block is asked for until the last is used.
	buf := make([]byte, blockSize)
	for {
		m, err := readMessage(in, buf)
		if err != nil {
			os.Exit(0)
		}
		l.inbox <- m
	}
}

func (l *parentLink) send(m message) {
	if m.write(l.out) != nil {
		os.Exit(0)
	}
}

const blockSize = 32 << 10

// remoteFile reads the parent's file, and keeps the blocks that it used last.
type remoteFile struct {
	link    *parentLink
	fetched int64
	blocks  [128]struct {
		offset int64
		data   []byte
	}
}

func (f *remoteFile) ReadAt(p []byte, offset int64) (n int, err error) {
	for n < len(p) {
		at := offset + int64(n)
		start := at - at%blockSize
		b := &f.blocks[start/blockSize%int64(len(f.blocks))]
		if len(b.data) == 0 || b.offset != start {
			f.link.send(message{verb: needBlock, a: start})
			b.offset, b.data = start, append(b.data[:0], (<-f.link.inbox).body...)
			f.fetched += blockSize
		}
		if at-start >= int64(len(b.data)) {
			return n, io.ErrUnexpectedEOF
		}
		n += copy(p[n:], b.data[at-start:])
	}
	return n, nil
}
