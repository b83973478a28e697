package server

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"strconv"
	"strings"
	"time"

	"conch.example/conch.git/pkg/store"
)

// Link returns a link that signs one browser in to the gateway at HOST:PORT,
// within life. The code is in the fragment, which no request or log holds.
func Link(ctx context.Context, s *store.Store, addr string, life time.Duration) (string, error) {
	code, err := s.Internal().NewCode(ctx, life)
	if err != nil {
		return "", err
	}
	return "http://" + addr + "/#code=" + code, nil
}

func (s *Server) signIn(w http.ResponseWriter, r *http.Request) error {
	var in struct {
		Code string `json:"code"`
	}
	if err := readJSON(r, &in, smallJSON); err != nil {
		return err
	}
	token, err := s.home.Redeem(r.Context(), in.Code)
	if err != nil {
		return err
	}
	s.Log.Info("a browser signed in")
	return writeJSON(w, object{"token": token})
}

func (s *Server) signOut(w http.ResponseWriter, r *http.Request) error {
	return done(w, s.home.SignOutAll(r.Context()))
}

// allowedHost refuses any name that a stranger could point at this machine.
func allowedHost(r *http.Request) bool {
	host, port, err := net.SplitHostPort(r.Host)
	if err != nil {
		host, port = strings.Trim(r.Host, "[]"), "80"
	}
	local, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	return ok && port == strconv.Itoa(local.Port) && isLoopback(host)
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return err == nil && ip.IsLoopback() || strings.EqualFold(host, "localhost")
}

// admit checks a request against its route's access.
func (s *Server) admit(r *http.Request, a access) error {
	switch {
	case a == anyone:
		return nil
	case !fromOwnOrigin(r):
		return errForeignOrigin
	case a == sameOrigin:
		return nil
	case a == granted:
		return s.checkGrant(r)
	}
	return s.checkToken(r.Context(), bearer(r))
}

// fromOwnOrigin holds for reading too, unlike net/http's CrossOriginProtection.
// Another port of this machine is "same-site", and as foreign as any.
func fromOwnOrigin(r *http.Request) bool {
	site, origin := r.Header.Get("Sec-Fetch-Site"), r.Header.Get("Origin")
	return (site == "" || site == "same-origin" || site == "none") && (origin == "" || strings.EqualFold(origin, "http://"+r.Host))
}

func bearer(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

func (s *Server) checkToken(ctx context.Context, token string) error {
	if token == "" {
		return errSignedOut
	}
	// Comparing hashes hides the length too.
	got, want := sha256.Sum256([]byte(token)), sha256.Sum256([]byte(s.Token))
	if subtle.ConstantTimeCompare(got[:], want[:]) == 1 {
		return nil
	}
	good, err := s.home.SignedIn(ctx, token)
	if err == nil && !good {
		return errSignedOut
	}
	return err
}

// A grant lets a URL load one attachment for a while. It is the expiry and the
// token that asked for it, sealed with the attachment's id under a key that only
// this process has. So it gives nothing else away, and ends with its sign-in.

func newGrants() cipher.AEAD {
	key := make([]byte, 32)
	_, _ = rand.Read(key) // It never fails.
	// Neither fails with a key of this size.
	block, _ := aes.NewCipher(key)
	aead, _ := cipher.NewGCMWithRandomNonce(block)
	return aead
}

func (s *Server) newGrant(id, token string, expires time.Time) string {
	plain := append(binary.BigEndian.AppendUint64(nil, uint64(expires.UnixMilli())), token...)
	return base64.RawURLEncoding.EncodeToString(s.grants.Seal(nil, nil, plain, []byte(id)))
}

func (s *Server) checkGrant(r *http.Request) error {
	sealed, err := base64.RawURLEncoding.Strict().DecodeString(r.URL.Query().Get("grant"))
	if err != nil {
		return errBadGrant
	}
	plain, err := s.grants.Open(nil, nil, sealed, []byte(r.PathValue("id")))
	if err != nil || time.Now().UnixMilli() >= int64(binary.BigEndian.Uint64(plain)) {
		return errBadGrant
	}
	err = s.checkToken(r.Context(), string(plain[8:]))
	if errors.Is(err, errSignedOut) {
		return errBadGrant
	}
	return err
}
