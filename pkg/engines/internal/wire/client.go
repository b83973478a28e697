// Package wire is what the engines for HTTP APIs share: a client with retries
// and errors that hold no key, and the loop that runs a turn's tool calls. An
// engine adds its [Dialect], and the way to list its models.
package wire

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/engines/internal/turn"
)

const (
	retries      = 2
	firstBackoff = 500 * time.Millisecond
	askTimeout   = 20 * time.Second
	readyTimeout = 3 * time.Second
	largestJSON  = 64 << 20
	largestError = 64 << 10
)

// Config says how to reach a provider.
type Config struct {
	turn.Provider
	Dialect Dialect
	// Base is the API's address, and Variable the one that sets it.
	Base, Variable string
	// Suffixes are taken off the end of the address, in order. People often give
	// it with a part of the path that the dialect adds.
	Suffixes []string
	// MaybeV1 says that the right address may have a last /v1 that Base lacks, or the reverse.
	MaybeV1 bool
	// Credentials are headers whose values are secret; Headers are the others.
	Credentials, Headers http.Header
	// Missing says which variable must be set before the engine is ready, if any, and Setup how.
	Missing, Setup string
}

// Client talks to one provider. It has the methods of [engines.Engine] that are
// the same for every API.
type Client struct {
	turn.Provider
	dialect Dialect
	config  Config
	base    atomic.Pointer[url.URL] // nil if the address is bad
	header  http.Header
	answers turn.Memo[gjson.Result]
}

// New returns a client.
func New(config Config) *Client {
	c := &Client{Provider: config.Provider, dialect: config.Dialect, config: config, header: http.Header{"User-Agent": {"conch"}}}
	c.Secrets = c.Secrets.WithURL(config.Base)
	for name, values := range config.Headers {
		c.header[name] = values
	}
	for name, values := range config.Credentials {
		c.header[name] = values
		c.Secrets = c.Secrets.With(values...)
	}
	u, err := url.Parse(strings.TrimSpace(config.Base))
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return c
	}
	// Servers print 0.0.0.0 as their address. HTTP_PROXY spares loopback, but
	// not that, and would take a local chat off this machine.
	if ip := net.ParseIP(u.Hostname()); ip.IsUnspecified() {
		loopback := "[::1]"
		if ip.To4() != nil {
			loopback = "127.0.0.1"
		}
		u.Host = strings.TrimSuffix(loopback+":"+u.Port(), ":")
	}
	if u.User != nil {
		password, _ := u.User.Password()
		c.Secrets = c.Secrets.With(base64.StdEncoding.EncodeToString([]byte(u.User.Username() + ":" + password)))
	}
	u.Path = strings.TrimRight(u.Path, "/")
	for _, suffix := range config.Suffixes {
		u.Path = strings.TrimSuffix(u.Path, suffix)
	}
	c.base.Store(u)
	return c
}

// Credentials returns the header that carries a key, if there is a key, and those
// of a variable such as OPENAI_CUSTOM_HEADERS, which has a "Name: value" a line.
func Credentials(name, prefix, key, custom string) http.Header {
	header := http.Header{}
	if !Blank(key) {
		header.Set(name, prefix+strings.TrimSpace(key))
	}
	for line := range strings.Lines(custom) {
		if name, value, ok := strings.Cut(line, ":"); ok {
			header.Set(strings.TrimSpace(name), strings.TrimSpace(value))
		}
	}
	return header
}

// Configured checks what can be checked without a request.
func (c *Client) Configured() error {
	if c.config.Missing != "" {
		return c.NotReady(c.config.Missing+" is not set", c.config.Setup)
	}
	return c.valid()
}

// valid refuses an address that is no URL. It doesn't repeat it: a mistyped
// one may hold a key anywhere.
func (c *Client) valid() error {
	if c.base.Load() == nil {
		return c.NotReady(c.config.Variable+" is not an http or https address", "set it to one such as https://host/path, or unset it")
	}
	return nil
}

// Host names the client's server, for [engines.Engine].
func (c *Client) Host() string {
	if c.valid() != nil {
		return ""
	}
	return Host(c.origin())
}

// Local is the host of any server on this machine.
const Local = "localhost"

// Host names the server at an address, without anything that could be a key.
func Host(address string) string {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil {
		return ""
	}
	host := strings.ToLower(u.Hostname())
	if ip := net.ParseIP(host); ip.IsLoopback() || ip.IsUnspecified() {
		return Local
	}
	return host
}

// origin is the part of the address that is safe to show.
func (c *Client) origin() string {
	base := c.base.Load()
	return (&url.URL{Scheme: base.Scheme, Host: base.Host}).String()
}

// atEitherAddress calls try with the API's address. If nothing is there, it
// tries with /v1 added or removed, and keeps that address if the API is there.
func (c *Client) atEitherAddress(try func(base *url.URL) error) error {
	base := c.base.Load()
	err := try(base)
	if !c.config.MaybeV1 || !isWrongAddress(err) {
		return err
	}
	other := *base
	other.Path = strings.TrimSuffix(base.Path, "/v1")
	if other.Path == base.Path {
		other.Path += "/v1"
	}
	otherErr := try(&other)
	if isWrongAddress(otherErr) {
		return err
	}
	if otherErr == nil {
		c.base.Store(&other)
	}
	return otherErr
}

// Ask sends a body, or a GET for nil, and returns the answer. A path that starts
// with "../" is one of the server's own, beside the API.
func (c *Client) Ask(ctx context.Context, path string, body any) (answer gjson.Result, err error) {
	if err := c.Configured(); err != nil {
		return answer, err
	}
	limited, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	try := func(base *url.URL) error {
		answer, err = c.fetch(limited, base, path, body)
		return err
	}
	if strings.HasPrefix(path, "../") {
		err = try(c.base.Load())
	} else {
		err = c.atEitherAddress(try)
	}
	if err != nil && limited.Err() != nil {
		err = c.silent()
	}
	return answer, c.Wrap(ctx, err)
}

func (c *Client) fetch(ctx context.Context, base *url.URL, path string, body any) (gjson.Result, error) {
	resp, err := c.do(ctx, base, path, body)
	if err != nil {
		return gjson.Result{}, err
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(io.LimitReader(resp.Body, largestJSON))
	if err != nil || !json.Valid(data) {
		return gjson.Result{}, c.notTheAPI()
	}
	answer := gjson.ParseBytes(data)
	if said := errorIn(answer); said != "" {
		return gjson.Result{}, c.failureIn(said)
	}
	return answer, nil
}

// Unanswered reports whether an error of [Client.Ask] only says that the server
// has no answer to that question, as a gateway may have no list of models.
func Unanswered(err error) bool {
	e, ok := errors.AsType[*engines.Error](err)
	return ok && e.Code != engines.NotReady && e.Code != engines.BadKey
}

// LookUp gets a route that not every server has, and keeps the answer for a
// while. It gives nothing if the server has none, or the engine is not set up:
// the request for a reply then has the last word.
func (c *Client) LookUp(ctx context.Context, path string) (gjson.Result, error) {
	if c.config.Missing != "" {
		return gjson.Result{}, nil
	}
	return c.answers.Get(path, func() (gjson.Result, error) {
		answer, err := c.Ask(ctx, path, nil)
		if Unanswered(err) {
			err = nil
		}
		return answer, err
	})
}

// Probe runs a check of readiness, which must not keep a person waiting.
func (c *Client) Probe(ctx context.Context, check func(context.Context) error) error {
	limited, cancel := context.WithTimeout(ctx, readyTimeout)
	defer cancel()
	err := check(limited)
	if errors.Is(err, context.DeadlineExceeded) {
		err = c.silent()
	}
	return c.Wrap(ctx, err)
}

// do makes one request. It returns a response only if its status is 200.
func (c *Client) do(ctx context.Context, base *url.URL, path string, body any) (*http.Response, error) {
	data, err := Marshal(body)
	if err != nil {
		return nil, err
	}
	path, query, _ := strings.Cut(path, "?")
	u := base.JoinPath(path)
	u.RawQuery = strings.Trim(u.RawQuery+"&"+query, "&")
	method := http.MethodGet
	if data != nil {
		method = http.MethodPost
	}
	req, err := http.NewRequestWithContext(ctx, method, u.String(), bytes.NewReader(data))
	if err != nil {
		return nil, c.transportError(err)
	}
	req.Header = c.header.Clone()
	if data != nil {
		req.Header.Set("Content-Type", "application/json")
	}
	resp, err := (&http.Client{CheckRedirect: sameOrigin}).Do(req)
	if err != nil {
		return nil, c.transportError(err)
	}
	if resp.StatusCode != http.StatusOK {
		defer resp.Body.Close()
		return nil, c.refusal(resp)
	}
	return resp, nil
}

// sameOrigin keeps a redirect from carrying the key and the chat elsewhere.
func sameOrigin(req *http.Request, via []*http.Request) error {
	const most = 3
	if first := via[0]; len(via) > most || req.URL.Host != first.URL.Host || req.URL.Scheme != first.URL.Scheme || req.Method != first.Method {
		return http.ErrUseLastResponse
	}
	return nil
}
