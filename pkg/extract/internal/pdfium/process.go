package pdfium

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"sync"
	"time"
)

const (
	maxWorkers = 4
	idleTime   = 20 * time.Second
)

// process is the parent's end of a worker.
type process struct {
	cmd    *exec.Cmd
	in     *bufio.Writer
	out    *bufio.Reader
	retire *time.Timer
}

// workers holds the processes between files, so that a folder of PDFs pays for
// each start once.
type workers struct {
	// slots holds a token for each worker that is in use.
	slots chan struct{}
	// compiling holds a token while this process waits for PDFium to be compiled.
	compiling chan struct{}
	noticed   sync.Once

	mu   sync.Mutex
	idle []*process
}

var pool = sync.OnceValue(func() *workers {
	return &workers{slots: make(chan struct{}, min(runtime.GOMAXPROCS(0), maxWorkers)), compiling: make(chan struct{}, 1)}
})

func (w *workers) takeIdle() *process {
	w.mu.Lock()
	defer w.mu.Unlock()
	for len(w.idle) > 0 {
		p := w.idle[len(w.idle)-1]
		w.idle = w.idle[:len(w.idle)-1]
		if p.retire.Stop() {
			return p
		}
	}
	return nil
}

func (w *workers) put(p *process) {
	if (message{verb: closeFile}).write(p.in) != nil {
		p.end()
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.idle = append(w.idle, p)
	p.retire = time.AfterFunc(idleTime, func() {
		p.end()
		w.mu.Lock()
		defer w.mu.Unlock()
		w.idle = slices.DeleteFunc(w.idle, func(other *process) bool { return other == p })
	})
}

// takeHelperSlot takes a slot if one is free, and its worker needs no compiling.
func (w *workers) takeHelperSlot() bool {
	if len(w.slots) == cap(w.slots) {
		return false
	}
	w.mu.Lock()
	cheap := len(w.idle) > 0
	w.mu.Unlock()
	if !cheap && !isWarm(cacheDir()) {
		return false
	}
	select {
	case w.slots <- struct{}{}:
		return true
	default:
		return false
	}
}

// start gives a new worker that is ready for a file.
func (w *workers) start(ctx context.Context, notice func(string)) (*process, error) {
	dir := cacheDir()
	if isWarm(dir) {
		return startProcess(ctx, dir)
	}
	select {
	case w.compiling <- struct{}{}:
		defer func() { <-w.compiling }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if isWarm(dir) {
		return startProcess(ctx, dir)
	}
	lock, err := openLock(dir)
	if err != nil {
		w.notify(notice, "each run, because there is no cache folder to keep it in")
		return startProcess(ctx, "")
	}
	defer lock.Close()
	w.notify(notice, "the first time only")
	if err := waitForLock(ctx, lock); err != nil {
		return nil, err
	}
	return startProcess(ctx, dir)
}

func (w *workers) notify(notice func(string), when string) {
	if notice != nil {
		w.noticed.Do(func() { notice("Setting up the PDF reader. This takes a few seconds, " + when + ".") })
	}
}

// startProcess waits until the worker has loaded PDFium, and ends one that doesn't.
func startProcess(ctx context.Context, dir string) (*process, error) {
	p, err := launch(dir)
	if err != nil {
		return nil, err
	}
	stop := context.AfterFunc(ctx, p.kill)
	hello, err := readMessage(p.out, nil)
	if !stop() {
		err = ctx.Err()
	} else if err == nil && hello.verb != started {
		err = fmt.Errorf("%s", hello.body)
	}
	if err != nil {
		p.end()
		return nil, err
	}
	return p, nil
}

func launch(dir string) (*process, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	if runtime.GOOS == "linux" {
		program = "/proc/self/exe" // This outlives an upgrade that replaces the file.
	}
	cmd := exec.Command(program, workerFlag, dir)
	cmd.Args[0] = os.Args[0]
	// A worker gets none of the parent's keys. Its second thread watches the work.
	cmd.Env = []string{"GOGC=off", "GOMAXPROCS=2"}
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &process{cmd: cmd, in: bufio.NewWriterSize(in, headerSize+blockSize), out: bufio.NewReaderSize(out, 64<<10)}, nil
}

func (p *process) kill() { _ = p.cmd.Process.Kill() }

func (p *process) end() {
	p.kill()
	_ = p.cmd.Wait()
}
