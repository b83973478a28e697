package pdfium

import (
	"bytes"
	"context"
	"encoding/binary"
	"io"
	"math"
	"reflect"
	"unicode/utf16"

	gopdfium "github.com/klippa-app/go-pdfium"
	webassembly "github.com/klippa-app/go-pdfium/experimental/wazy"
	"github.com/samyfodil/wazy"
	"github.com/samyfodil/wazy/api"
)

// library calls PDFium's C functions by name. Handles and pointers are offsets
// into its heap.
//
// go-pdfium loads the module, but its wrappers are not used: they make a UUID
// for each handle, and some pages have an object for each glyph.
type library struct {
	heap      *wasmHeap
	wrapper   gopdfium.Pdfium
	lookUp    reflect.Value
	functions map[string]function
	files     fileAccess
	stack     [10]uint64
	// out points to outSize bytes, for what a function gives through its arguments.
	out int
}

const outSize = 1024

type function interface {
	CallWithStack(ctx context.Context, stack []uint64) error
}

// fileAccess makes the FPDF_FILEACCESS through which PDFium reads a file.
type fileAccess interface {
	CreateFileAccessReader(size int64, r io.ReadSeeker) (access *uint64, id *uint32, err error)
}

func load(heap *wasmHeap, cacheDir string) (*library, error) {
	config := wazy.NewRuntimeConfig().
		WithCoreFeatures(api.CoreFeaturesV2 | api.CoreFeatureExceptionHandling).
		WithDebugInfoEnabled(false)
	if cacheDir != "" {
		cache, err := wazy.NewCompilationCacheWithDir(cacheDir)
		if err != nil {
			return nil, err
		}
		config = config.WithCompilationCache(cache)
	}
	lib := &library{heap: heap, functions: map[string]function{}}
	// A function listener in this context would have each start validate the whole module.
	ctx := api.WithMemoryAllocator(context.Background(), api.MemoryAllocatorFunc(func(_, _ uint64) api.LinearMemory { return heap }))
	// A second core takes 70 MB more.
	ctx = api.WithCompilationWorkers(ctx, 2)
	pool, err := webassembly.Init(webassembly.Config{
		Context: ctx, RuntimeConfig: config, MaxIdle: 1, MaxTotal: 1,
		FSConfig: wazy.NewFSConfig(), // The default shows PDFium the whole disk.
		Stdout:   io.Discard, Stderr: io.Discard,
	})
	if err != nil {
		return nil, err
	}
	instance, err := pool.GetInstanceWithContext(ctx)
	if err != nil {
		return nil, err
	}
	lib.wrapper = instance
	lib.files, lib.lookUp = internalsOf(instance)
	lib.out = lib.call("malloc", outSize)
	return lib, nil
}

// internalsOf gives go-pdfium's access to files, and the module's method that finds
// a function by its name. Both are exported, but their types are internal to
// go-pdfium. If an upgrade renames one, this panics in every test of this package.
func internalsOf(instance gopdfium.Pdfium) (files fileAccess, lookUp reflect.Value) {
	files = instance.GetImplementation().(fileAccess)
	module := reflect.ValueOf(files).Elem().FieldByName("Module")
	return files, module.MethodByName("ExportedFunction")
}

// invoke panics when PDFium traps, after which its memory can't be trusted.
// The worker then reports a crash, and ends.
func (l *library) invoke(name string, args []int) uint64 {
	f := l.functions[name]
	if f == nil {
		f, _ = reflect.TypeAssert[function](l.lookUp.Call([]reflect.Value{reflect.ValueOf(name)})[0])
		l.functions[name] = f
	}
	for i, arg := range args {
		l.stack[i] = uint64(uint32(arg))
	}
	if err := f.CallWithStack(context.Background(), l.stack[:]); err != nil {
		panic(err)
	}
	return l.stack[0]
}

// call is for a function that returns an int, a handle or nothing.
func (l *library) call(name string, args ...int) int { return int(int32(l.invoke(name, args))) }

// ok is for a function that returns an FPDF_BOOL.
func (l *library) ok(name string, args ...int) bool { return l.call(name, args...) != 0 }

// double is for a function that returns a double.
func (l *library) double(name string, args ...int) float32 {
	return float32(math.Float64frombits(l.invoke(name, args)))
}

func (l *library) int(at int) int { return int(int32(binary.LittleEndian.Uint32(l.heap.buf[at:]))) }

// outFloat and outDouble give the value of that index in out.
func (l *library) outFloat(i int) float32 { return math.Float32frombits(uint32(l.int(l.out + 4*i))) }

func (l *library) outDouble(i int) float32 {
	return float32(math.Float64frombits(binary.LittleEndian.Uint64(l.heap.buf[l.out+8*i:])))
}

// key puts a short C string in out, where it lasts for the next call.
func (l *library) key(s string) int {
	copy(l.heap.buf[l.out:l.out+outSize], s+"\x00")
	return l.out
}

// bytes is for a function whose last two arguments are a buffer and its size,
// and which returns the size that it needs.
func (l *library) bytes(name string, args ...int) []byte {
	size := l.call(name, append(args, 0, 0)...)
	if size <= 0 {
		return nil
	}
	buf := l.alloc(size)
	defer l.call("free", buf)
	l.call(name, append(args, buf, size)...)
	return bytes.Clone(l.heap.buf[buf : buf+size])
}

// text is like bytes, for a function that gives UTF-16 with a closing zero.
func (l *library) text(name string, args ...int) string {
	raw := l.bytes(name, args...)
	return string(utf16.Decode(units(raw[:max(len(raw)-2, 0)])))
}

func units(raw []byte) []uint16 {
	all := make([]uint16, len(raw)/2)
	for i := range all {
		all[i] = binary.LittleEndian.Uint16(raw[2*i:])
	}
	return all
}

func (l *library) alloc(size int) int {
	at := l.call("malloc", size)
	if at == 0 {
		panic(TooLarge)
	}
	return at
}
