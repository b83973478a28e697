package home

import (
	"context"
	"crypto/rand"
	"time"

	"conch.example/conch.git/internal/home/db"
)

// Codes and tokens have 130 random bits, so a plain hash gives nothing away,
// and neither does the time that it takes to look one up. Signing in and out
// may use the reserve: the web app is one way to clear a full disk.

// NewCode returns a sign-in code that any process can redeem, once, within
// life. Only its hash is stored.
func (h *Home) NewCode(ctx context.Context, life time.Duration) (string, error) {
	code, now := rand.Text(), h.Stamp()
	err := h.WriteToFree(ctx, Durable, func(tx db.Querier) error {
		if err := db.Run(ctx, tx, "DELETE FROM codes WHERE expires <= ?", now.UnixMicro()); err != nil {
			return err
		}
		return db.Run(ctx, tx, "INSERT INTO codes VALUES (?, ?)", Digest(code), now.Add(life).UnixMicro())
	})
	if err != nil {
		return "", Failed("make a sign-in code", err)
	}
	return code, nil
}

// Redeem trades a code for a token, which is good until [Home.SignOutAll], or
// fails with the code bad_code. Only the token's hash is stored.
func (h *Home) Redeem(ctx context.Context, code string) (string, error) {
	token := rand.Text()
	err := h.WriteToFree(ctx, Durable, func(tx db.Querier) error {
		now := h.Stamp().UnixMicro()
		if good, err := db.Affects(ctx, tx, "DELETE FROM codes WHERE hash = ? AND expires > ?", Digest(code), now); err != nil {
			return err
		} else if !good {
			return ErrBadCode
		}
		return db.Run(ctx, tx, "INSERT INTO tokens VALUES (?, ?)", Digest(token), now)
	})
	if err != nil {
		return "", Failed("sign in", err)
	}
	return token, nil
}

// SignedIn reports whether [Home.Redeem] gave out this token, and it is still good.
func (h *Home) SignedIn(ctx context.Context, token string) (bool, error) {
	good, err := db.Exists(ctx, h.DB, "SELECT 1 FROM tokens WHERE hash = ?", Digest(token))
	return good, Failed("check the sign-in", err)
}

// SignOutAll forgets every token and every code.
func (h *Home) SignOutAll(ctx context.Context) error {
	return Failed("sign out", h.WriteToFree(ctx, Durable, func(tx db.Querier) error {
		return db.Run(ctx, tx, "DELETE FROM tokens; DELETE FROM codes")
	}))
}
