package home

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"conch.example/conch.git/internal/home/db"
)

// TurnSuffix tells the lock of a chat from that of an upload.
const TurnSuffix = ".turn"

// HoldTurn takes the right to write a chat's next reply. Across all goroutines and
// processes a chat has one holder at most, until it calls release or dies. Unless
// it is to wait for that, it fails with [ErrTurnRunning]. The chat need not exist yet.
func (h *Home) HoldTurn(ctx context.Context, chat string, wait bool) (release func(), err error) {
	if !ValidID(chat) {
		return nil, NotFound("chat", chat)
	}
	take := h.tryLock
	if wait {
		take = h.waitLock
	}
	l, err := take(ctx, chat+TurnSuffix)
	if err == nil && l == nil {
		err = ErrTurnRunning
	}
	if err != nil {
		return nil, Failed("start a turn in chat "+chat, err)
	}
	return sync.OnceFunc(func() {
		defer l.Release()
		// The holder may have filled the folder after the chat was deleted.
		there, err := db.Exists(context.Background(), h.DB, "SELECT 1 FROM chats WHERE id = ?", chat)
		if err == nil && !there {
			_ = h.Remove(path.Join(AgentsDir, chat)) // What stays is swept.
		}
	}), nil
}

// AgentDir returns the absolute path of a chat's folder for agents, which stays
// between turns and goes with the chat. Only the holder of its turn may create it.
func (h *Home) AgentDir(chat string, create bool) (string, error) {
	if !ValidID(chat) {
		return "", NotFound("chat", chat)
	}
	if create {
		if err := h.mkdir(path.Join(AgentsDir, chat)); err != nil {
			return "", Failed("make the agent's folder", err)
		}
	}
	return filepath.Join(h.Path, AgentsDir, chat), nil
}

// gatewayLock holds the address of the home's gateway, and a line end.
const gatewayLock = "gateway"

// HoldGateway makes the caller the home's one gateway, at an address, until it
// calls release or dies. It fails with the code serving if there is one.
func (h *Home) HoldGateway(ctx context.Context, address string) (release func(), err error) {
	var l *Lock
	err = h.withReserve(ctx, func() (err error) {
		l, err = h.tryLock(ctx, gatewayLock)
		if l == nil {
			return cmp.Or[error](err, ErrServing)
		}
		err = l.file.Truncate(0)
		if err == nil {
			_, err = l.file.WriteString(address + "\n")
		}
		if err != nil {
			l.Release()
		}
		return err
	})
	if err != nil {
		return nil, Failed("serve "+h.Path, err)
	}
	return sync.OnceFunc(l.Release), nil
}

// Gateway returns the address of the home's gateway, or "" if none is running.
func (h *Home) Gateway() (string, error) {
	// One that has just taken the lock may not have written its address yet.
	for range 200 {
		if held, err := h.locked(gatewayLock); !held {
			return "", Failed("look for the gateway", err)
		}
		line, err := h.ReadSmall(path.Join(LocksDir, gatewayLock))
		if address, whole := strings.CutSuffix(string(line), "\n"); whole || UnlessMissing(err) != nil {
			return address, Failed("look for the gateway", err)
		}
		time.Sleep(5 * time.Millisecond)
	}
	return "", Failed("look for the gateway", ErrServing)
}
