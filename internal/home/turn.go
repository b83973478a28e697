package home

import (
	"context"
	"path"
	"path/filepath"
	"sync"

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
