package home

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"golang.org/x/sync/errgroup"
)

const (
	folderMode = 0o700
	fileMode   = 0o600
)

// Disk is the one way to the files of a home. Paths are relative to the home
// and have slashes.
type Disk struct {
	Root *os.Root
	base string // of root in the home, for messages
	// Fault lets a test fail, or stop at, each step that changes the disk.
	Fault func(step string) error
}

func (d *Disk) step(name string, do func() error) error {
	if d.Fault != nil {
		if err := d.Fault(name); err != nil {
			return err
		}
	}
	return do()
}

// makeHome makes a home that a power cut can't take back.
func makeHome(home string) error {
	if _, err := os.Stat(home); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(home, folderMode); err != nil {
		return err
	}
	parent, err := os.Open(filepath.Join(home, ".."))
	if err != nil {
		return nil // A folder that can't be read can't be synced, and still works.
	}
	defer parent.Close()
	return syncFolder(parent)
}

// plain fails if a folder on the way to dir, or dir itself, is a link. The root
// keeps links from leading out of the home; this keeps them from leading to
// another part of it.
func (d *Disk) plain(dir string) error {
	if dir == "." {
		return nil
	}
	if err := d.plain(path.Dir(dir)); err != nil {
		return err
	}
	info, err := d.Root.Lstat(dir)
	if err == nil && !info.IsDir() {
		return Damaged(path.Join(d.base, dir), "it is a link, or not a folder")
	}
	return err
}

// Regular describes a file, which must be no link, pipe or device.
func (d *Disk) Regular(name string) (fs.FileInfo, error) {
	if err := d.plain(path.Dir(name)); err != nil {
		return nil, err
	}
	info, err := d.Root.Lstat(name)
	if err == nil && !info.Mode().IsRegular() {
		return nil, Damaged(path.Join(d.base, name), "it is a link, or not a file")
	}
	return info, err
}

// Within runs work on the files of one folder. A root walks each path from its
// start, which for many small files is most of the cost.
func (d *Disk) Within(dir string, work func(*Disk) error) error {
	if err := d.plain(dir); err != nil {
		return err
	}
	root, err := d.Root.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return work(&Disk{Root: root, base: path.Join(d.base, dir)})
}

// Has reports whether anything has this name.
func (d *Disk) Has(name string) bool {
	_, err := d.Root.Lstat(name)
	return err == nil
}

// OpenFile opens a plain file for reading.
func (d *Disk) OpenFile(name string) (*os.File, error) {
	if _, err := d.Regular(name); err != nil {
		return nil, err
	}
	return d.Root.Open(name)
}

// ReadSmall reads a file that should have a few lines, whatever it has.
func (d *Disk) ReadSmall(name string) ([]byte, error) {
	f, err := d.OpenFile(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, mb))
}

// mkdir makes a folder, and those above it, unless they are there.
func (d *Disk) mkdir(dir string) error {
	if err := d.plain(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := d.mkdir(path.Dir(dir)); err != nil {
		return err
	}
	err := d.step("mkdir", func() error { return d.Root.Mkdir(dir, folderMode) })
	if errors.Is(err, fs.ErrExist) {
		return d.plain(dir)
	}
	return err
}

// List returns the names in a folder, which need not exist, in no order.
func (d *Disk) List(dir string) ([]string, error) {
	if err := d.plain(dir); err != nil {
		return nil, UnlessMissing(err)
	}
	f, err := d.Root.Open(dir)
	if err != nil {
		return nil, UnlessMissing(err)
	}
	defer f.Close()
	return f.Readdirnames(0)
}

// NewFile is a file to make. Its Fill runs after those of the files before it.
type NewFile struct {
	Name string
	Fill func(io.Writer) error
}

// WriteFolder makes files in a folder. Their bytes and names are durable when it
// returns. The syncs need no order, so they share one wait for the disk.
func (d *Disk) WriteFolder(dir string, files ...NewFile) error {
	folder, err := d.Root.Open(dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	var written []*os.File
	for _, file := range files {
		f, err := d.create(path.Join(dir, file.Name), file.Fill)
		if err != nil {
			return err
		}
		defer f.Close()
		written = append(written, f)
	}
	var syncs errgroup.Group
	for _, f := range written {
		err = cmp.Or(err, d.step("sync", func() error {
			syncs.Go(func() error { return cmp.Or(f.Sync(), f.Close()) })
			return nil
		}))
	}
	return cmp.Or(err, d.step("sync", func() error { return syncFolder(folder) }), syncs.Wait())
}

// create makes a new file, which the caller syncs and closes.
func (d *Disk) create(name string, fill func(io.Writer) error) (f *os.File, err error) {
	err = d.step("create", func() (err error) {
		f, err = d.Root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, fileMode)
		return err
	})
	if err != nil {
		return nil, err
	}
	if err := fill(&pacedWriter{disk: d, file: f}); err != nil {
		_ = f.Close()
		return nil, err
	}
	return f, nil
}

// pacedWriter hands a large file to the disk as it comes. Left to their last
// syncs, a few uploads fill the disk's queue, and a draft's sync waits behind
// all of their bytes.
type pacedWriter struct {
	disk *Disk
	file *os.File
	held int // bytes written since the last were handed over
}

func (w *pacedWriter) Write(p []byte) (n int, err error) {
	err = w.disk.step("write", func() (err error) {
		n, err = w.file.Write(p)
		if err != nil {
			return err
		}
		w.held += n
		if w.held < mb {
			return nil
		}
		w.held = 0
		return writeBehind(w.file)
	})
	return n, err
}

// Sync makes the names in a folder durable.
func (d *Disk) Sync(dir string) error {
	f, err := d.Root.Open(dir)
	if err != nil {
		return err
	}
	defer f.Close()
	return d.step("sync", func() error { return syncFolder(f) })
}

// Publish gives something durable its final name, durably. The rename comes
// after the syncs of its content, so that the name never stands for a part.
func (d *Disk) Publish(from, to string) error {
	// Some ways to copy a home leave out its empty folders.
	if dir := path.Dir(to); !d.Has(dir) {
		if err := cmp.Or(d.mkdir(dir), d.Sync(path.Dir(dir))); err != nil {
			return err
		}
	}
	if err := d.Move(from, to); err != nil {
		return err
	}
	return d.Sync(path.Dir(to))
}

// Move renames in a way that a power cut may undo.
func (d *Disk) Move(from, to string) error {
	if err := d.mkdir(path.Dir(to)); err != nil {
		return err
	}
	return d.step("rename", func() error { return d.Root.Rename(from, to) })
}

// Remove removes a file or a tree, which need not exist. Of a link it removes
// only the link.
func (d *Disk) Remove(name string) error {
	if err := d.plain(path.Dir(name)); err != nil {
		return UnlessMissing(err)
	}
	return d.step("remove", func() error {
		if err := d.Root.RemoveAll(name); !errors.Is(err, fs.ErrPermission) {
			return err
		}
		d.makeWritable(name)
		return d.Root.RemoveAll(name)
	})
}

// makeWritable opens up the folders of a tree, as an agent's may be read-only.
func (d *Disk) makeWritable(dir string) {
	if d.plain(dir) != nil || d.Root.Chmod(dir, folderMode) != nil {
		return
	}
	names, _ := d.List(dir)
	for _, name := range names {
		d.makeWritable(path.Join(dir, name))
	}
}

// UnlessMissing drops an error that says only that a file is not there.
func UnlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
