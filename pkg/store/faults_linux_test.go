package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"conch.example/conch.git/internal/home"
)

func init() {
	children["large"] = func(ctx context.Context, homeDir string, _ []string) {
		must(must(Open(ctx, homeDir)).Add(ctx, zeros(3*mb), Upload{Name: "large"}))
	}
	children["actor"] = func(ctx context.Context, homeDir string, args []string) {
		runtime.LockOSThread() // strace counts each thread's calls apart.
		var sc scene
		must(0, json.Unmarshal([]byte(args[1]), &sc))
		s, err := Open(ctx, homeDir)
		if err == nil {
			err = sc.act(ctx, s, args[0])
			_ = s.Close()
		}
		if err != nil {
			// Not a write, which might be the call that fails.
			must(0, os.Symlink(err.Error(), args[2]))
		}
	}
}

func findStrace(t *testing.T) string {
	strace, err := exec.LookPath("strace")
	needs(t, "strace", err)
	needs(t, "leave to trace a child", exec.Command(strace, "-o", os.DevNull, strace, "-V").Run())
	return strace
}

// The steps that a test can fail from inside leave out SQLite's own. This fails
// the system calls themselves, one after another.
func TestFailureAtEachSystemCall(t *testing.T) {
	t.Parallel()
	strace := findStrace(t)
	homeDir, sc := newScene(t)
	// Each of the several hundred calls takes a process, so most runs sample them.
	stride, actions := sample(15, 1), sample([]string{"add", "send"}, allActions)
	failures := 0
	for _, action := range actions {
		for _, fault := range []string{"pwrite64:error=ENOSPC", "write:error=ENOSPC", "fsync,fdatasync:error=EIO", "/^rename:error=EIO", "ftruncate:error=EIO"} {
			calls, _, _ := strings.Cut(fault, ":")
			for at := 1; ; at++ {
				if calls == "pwrite64" && at > 1 {
					at += stride - 1
				}
				dir, copied := t.TempDir(), copyHome(t, homeDir)
				trace, verdict := filepath.Join(dir, "trace"), filepath.Join(dir, "verdict")
				cmd := child(t, "actor", copied, action, string(must(json.Marshal(sc))), verdict)
				cmd.Path = strace
				cmd.Args = append([]string{strace, "-f", "--seccomp-bpf", "-o", trace, "-e", "trace=" + calls, "-e", fmt.Sprintf("inject=%s:when=%d", fault, at)}, cmd.Args...)
				if output, err := cmd.CombinedOutput(); err != nil {
					t.Fatalf("%s with %s at call %d: %v\n%s", action, fault, at, err, output)
				}
				if !strings.Contains(string(must(os.ReadFile(trace))), "(INJECTED)") {
					break
				}
				message, _ := os.Readlink(verdict)
				if message != "" {
					failures++
					if !strings.Contains(message, "the disk is full") && !strings.Contains(message, "I/O error") && !strings.Contains(message, "input/output error") {
						t.Errorf("%s with %s at call %d hides the cause: %s", action, fault, at, message)
					}
				}
				sc.verify(t, copied, action, message == "")
			}
		}
	}
	t.Logf("%d calls made their action fail", failures)
	if failures < len(actions) {
		t.Error("too few")
	}
}

// The system reports a failed write only to the first call that waits for it.
func TestFailureWhileALargeFileIsHandedOver(t *testing.T) {
	t.Parallel()
	strace := findStrace(t)
	for cause, stored := range map[string]bool{"EIO": false, "ENOSYS": true} {
		s := newStore(t)
		cmd := child(t, "large", s.Home())
		cmd.Path = strace
		cmd.Args = append([]string{strace, "-f", "-o", os.DevNull, "-e", "inject=/^sync_file_range:error=" + cause}, cmd.Args...)
		equal(t, "acknowledged after "+cause, cmd.Run() == nil, stored)
		equal(t, "listed after "+cause, len(must(s.attachments(t.Context(), Listing{}))) == 1, stored)
		tidy(t, s)
	}
}

// smallDisk mounts a disk of 6 MB that only this test sees. To be allowed to,
// it first runs the test again in namespaces of its own, and then returns "".
func smallDisk(t *testing.T) string {
	const inside = "STORE_TEST_OWN_MOUNTS"
	if os.Getenv(inside) != "" {
		disk := t.TempDir()
		if err := syscall.Mount("tmpfs", disk, "tmpfs", 0, "size=6m"); err != nil {
			t.Fatalf("can't mount: %v", err)
		}
		t.Cleanup(func() { ok(t, syscall.Unmount(disk, syscall.MNT_DETACH)) })
		return disk
	}
	t.Parallel()
	cmd := exec.CommandContext(t.Context(), must(os.Executable()), "-test.run=^"+t.Name()+"$")
	cmd.Env = []string{inside + "=1", "TMPDIR=" + t.TempDir()}
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil || strings.Contains(string(output), "can't mount") {
		needs(t, "a user namespace", fmt.Errorf("%w: %s", err, output))
	}
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return ""
}

func TestReadOnlyBackupCanBeCheckedAndRead(t *testing.T) {
	disk := smallDisk(t)
	if disk == "" {
		return
	}
	homeDir, sc := newScene(t)
	ok(t, os.CopyFS(disk, os.DirFS(homeDir)))
	ok(t, syscall.Mount("", disk, "", syscall.MS_REMOUNT|syscall.MS_RDONLY, ""))
	s := must(OpenExisting(t.Context(), disk))
	defer s.Close()
	sound(t, s)
	equal(t, "content", content(t, s, sc.Sent), "sent bytes")
	fails(t, s.Remove(t.Context(), sc.Unsent), home.ErrNoAccess)
	fails(t, errorOf(Open(t.Context(), disk)), home.ErrNoAccess)
}

func TestFullDisk(t *testing.T) {
	disk := smallDisk(t)
	if disk == "" {
		return
	}
	original, sc := newScene(t)
	homeDir := filepath.Join(disk, "home")
	// fill leaves so many bytes free.
	fill := func(free int64) {
		name := filepath.Join(disk, "filler")
		fails(t, os.WriteFile(name, make([]byte, 7*mb), 0o600), syscall.ENOSPC)
		ok(t, os.Truncate(name, must(os.Stat(name)).Size()-free))
	}
	for _, action := range allActions {
		for _, free := range []int64{0, 4 << 10, 48 << 10} {
			for _, openFirst := range []bool{false, true} {
				ok(t, os.CopyFS(homeDir, os.DirFS(original)))
				s := openAt(t, homeDir)
				if !openFirst {
					ok(t, s.Close())
				}
				fill(free)
				if !openFirst {
					s = openAt(t, homeDir)
				}
				equal(t, "readable", content(t, s, sc.Sent), "sent bytes")
				err := sc.act(t.Context(), s, action)
				switch frees := action == "remove" || action == "delete" || action == "sweep"; {
				case frees:
					ok(t, err)
				case err != nil || action == "add":
					fails(t, err, ErrDiskFull)
				}
				_ = s.Close()
				ok(t, os.Remove(filepath.Join(disk, "filler")))
				sc.verify(t, homeDir, action, err == nil)
				ok(t, os.RemoveAll(homeDir))
			}
		}
	}
	// The web app is one way to make room, so signing in must work without any.
	s := openAt(t, homeDir)
	fill(0)
	must(s.home.Redeem(t.Context(), must(s.home.NewCode(t.Context(), time.Minute))))
	ok(t, s.home.SignOutAll(t.Context()))
	ok(t, errors.Join(s.Close(), os.RemoveAll(homeDir), os.Remove(filepath.Join(disk, "filler"))))

	fill(8 << 10)
	if _, err := Open(t.Context(), homeDir); !errors.Is(err, ErrDiskFull) {
		t.Fatalf("making a store: %v", err)
	}
	ok(t, os.Remove(filepath.Join(disk, "filler")))
	tidy(t, openAt(t, homeDir))
}

func TestLargeChatsGoOnAFullDisk(t *testing.T) {
	disk := smallDisk(t)
	if disk == "" {
		return
	}
	ok(t, syscall.Mount("", disk, "", syscall.MS_REMOUNT, "size=24m"))
	homeDir, ctx := filepath.Join(disk, "home"), t.Context()
	s := openAt(t, homeDir)
	marks := []string{"zanzibar", "timbuktu", "kathmandu", "samarkand"}
	var chats []string
	for _, mark := range marks {
		chats = append(chats, send(t, s, "", strings.Repeat(mark+" ", 80_000)))
		must(s.Append(ctx, chats[len(chats)-1], said("a reply")))
		ok(t, s.home.EmptyLog(ctx))
	}
	ok(t, s.Close())

	// Each step has a process of its own, and something else takes all room between them.
	step := func(do func(*Store) error) {
		t.Helper()
		filler := must(os.CreateTemp(disk, "filler"))
		fails(t, errorOf(filler.Write(make([]byte, 25*mb))), syscall.ENOSPC)
		ok(t, filler.Close())
		s := must(OpenExisting(ctx, homeDir))
		ok(t, errors.Join(do(s), s.Close()))
	}
	for i, chat := range chats {
		step(func(s *Store) error { return s.DeleteChat(ctx, chat) })
		equal(t, "files with its text", len(holders(t, homeDir, marks[i])), 0)
		step(func(s *Store) error { return errorOf(s.Sweep(ctx, SweepOptions{})) })
	}
	for range 40 {
		step(func(s *Store) error { return errorOf(s.Chats(ctx, "", 0)) })
	}
}
