package home

import (
	"cmp"
	"context"
	"path"
	"strings"
	"sync"
	"time"
)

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
