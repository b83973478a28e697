// Package home is the folder and the database in which Conch keeps everything.
//
// It has the transactions, durable files and locks that packages store and drafts
// are built on, and the gateway's sign-ins. Any number of goroutines and processes
// may use one home at once.
package home

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"
)

// Limits.
const (
	mb = 1 << 20
	// MaxSize is the size of the largest attachment.
	MaxSize = 30 * mb
	// MaxAttachments is how many attachments one message or draft can hold.
	MaxAttachments = 20
	// MaxUnsent is how many bytes all unsent uploads may take together.
	MaxUnsent = 2048 * mb
	// MaxIndexed is how much of one text can be searched: of a longer one, the
	// start and the end in halves.
	MaxIndexed = 1 * mb
	// MaxTitle is how many characters a chat's title may have.
	MaxTitle = 200
	// UploadLife is the usual age at which a sweep removes an unsent upload.
	UploadLife = 24 * time.Hour
	// DraftLife is how long after its last edit a draft protects its cards.
	DraftLife = 14 * 24 * time.Hour
)

// What the home holds.
const (
	DatabaseFile   = "conch.db"
	AttachmentsDir = "attachments"
	DerivedDir     = "derived"
	AgentsDir      = "agents"
	LocksDir       = "locks"
	TmpDir         = "tmp"
)

// Home is an open home. It is safe for concurrent use.
type Home struct {
	Disk
	Path string // absolute
	DB   *sql.DB
	// Now and Patience, which is for another process's locks, are set by tests.
	Now      func() time.Time
	Patience time.Duration

	// writing queues this process's writers, which SQLite would leave to poll.
	writing chan struct{}
	written atomic.Pointer[chan struct{}]
	large   int64 // largeDatabase, but in tests
	// usedReserve says that the disk was found full.
	usedReserve atomic.Bool
}

// Open opens a home. Unless it is to create one, it fails with [ErrNoStore] where
// there is none, and can also read one that is read-only.
func Open(ctx context.Context, dir string, create bool) (*Home, error) {
	if create {
		if err := makeHome(dir); err != nil {
			return nil, Failed("make the home "+dir, err)
		}
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if errors.Is(err, fs.ErrNotExist) {
		err = ErrNoStore
	}
	if err != nil {
		return nil, Failed("open "+dir, err)
	}
	h := &Home{Disk: Disk{Root: root}, Path: dir, Now: time.Now, Patience: busyTimeout, large: largeDatabase, writing: make(chan struct{}, 1)}
	h.written.Store(new(make(chan struct{})))
	if err := h.openDatabase(ctx, create); err != nil {
		_ = h.Close()
		return nil, Failed("open "+dir, err)
	}
	// Sizing the reserve reads the schema, which can wait until something is stored.
	if create && !h.Has(ReserveFile) {
		h.FillReserve(ctx)
	}
	return h, nil
}

// Close releases the home. All that was acknowledged is on disk without it.
func (h *Home) Close() error {
	if h.DB == nil {
		return h.Root.Close()
	}
	var reserve int64
	if h.usedReserve.Load() {
		reserve = h.reserveSize(context.Background())
	}
	err := h.DB.Close()
	// The log's files are gone now, and the next process needs their room.
	if info, statErr := h.Regular(ReserveFile); statErr == nil && info.Size() < reserve {
		h.resizeReserve(info.Size(), reserve, info.Size()+mb)
	}
	return errors.Join(err, h.Root.Close())
}

const idLength = 16 // of base 32: 80 random bits

// NewID returns a random id.
func NewID() string {
	return strings.ToLower(rand.Text()[:idLength])
}

// ValidID reports whether id has the form of an id. One that has is a plain
// file name everywhere, also where letter case is ignored.
func ValidID(id string) bool {
	return len(id) == idLength && !strings.ContainsFunc(id, func(r rune) bool { return (r < 'a' || r > 'z') && (r < '2' || r > '7') })
}

// Stamp returns the present, as precise as the database keeps it.
func (h *Home) Stamp() time.Time {
	return time.UnixMicro(h.Now().UnixMicro()).UTC()
}

// ScanTime scans a time from the database.
func ScanTime(to *time.Time) sql.Scanner { return moment{to} }

type moment struct{ to *time.Time }

func (m moment) Scan(v any) error {
	micros, ok := v.(int64)
	if !ok {
		return Damaged(DatabaseFile, "a time is not a number")
	}
	*m.to = time.UnixMicro(micros).UTC()
	return nil
}

// OnlyIDs drops what others have put in a folder, such as .DS_Store.
func OnlyIDs(names []string) []string {
	return slices.DeleteFunc(names, func(name string) bool { return !ValidID(name) })
}

// Digest is how a key or a secret is kept.
func Digest(s string) []byte {
	sum := sha256.Sum256([]byte(s))
	return sum[:]
}
