// Package wire is the HTTP client of the API engines: JSON out, JSON or a
// stream of it back, with retries and errors that hold no key.
package wire

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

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

// Client talks to one provider.
type Client struct {
	turn.Provider
	base     *url.URL // nil if the address is bad
	variable string
	header   http.Header
}

// New returns a client for the API at base, which the variable sets. The
// values of credentials are secret.
func New(p turn.Provider, variable, base string, credentials http.Header) *Client {
	c := &Client{Provider: p, variable: variable, header: credentials.Clone()}
	c.Secrets = c.Secrets.WithURL(base)
	for _, values := range credentials {
		c.Secrets = c.Secrets.With(values...)
	}
	if u, err := url.Parse(strings.TrimSpace(base)); err == nil && u.Host != "" && (u.Scheme == "http" || u.Scheme == "https") {
		c.base = u
		// Servers print 0.0.0.0 as their address. HTTP_PROXY spares loopback, but
		// not that, and would take a local chat off this machine.
		if ip := net.ParseIP(u.Hostname()); ip.IsUnspecified() {
			loopback := "[::1]"
			if ip.To4() != nil {
				loopback = "127.0.0.1"
			}
			u.Host = strings.TrimSuffix(loopback+":"+u.Port(), ":")
		}
		if password, _ := u.User.Password(); u.User != nil {
			c.Secrets = c.Secrets.With(base64.StdEncoding.EncodeToString([]byte(u.User.Username() + ":" + password)))
		}
	}
	if c.header == nil {
		c.header = http.Header{}
	}
	c.SetHeader("User-Agent", "conch")
	return c
}

// SetHeader adds a header that is no secret to every request.
func (c *Client) SetHeader(name, value string) { c.header.Set(name, value) }

// Valid refuses an address that is no URL. It doesn't repeat it: a mistyped
// one may hold a key anywhere.
func (c *Client) Valid() error {
	if c.base == nil {
		return c.NotReady(c.variable+" is not an http or https address", "set it to one such as https://host/path, or unset it")
	}
	return nil
}

// Host names the client's server, for [engines.Engine].
func (c *Client) Host() string {
	if c.base == nil {
		return ""
	}
	return Host(c.base.String())
}

// Host names the server at an address, without anything that could be a key.
func Host(address string) string {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil {
		return ""
	}
	host := strings.ToLower(u.Hostname())
	if ip := net.ParseIP(host); ip.IsLoopback() || ip.IsUnspecified() {
		return engines.Local
	}
	return host
}

// origin is the part of the address that is safe to show.
func (c *Client) origin() string { return c.base.Scheme + "://" + c.base.Host }

// Ask sends a body, or a GET for nil, and decodes the answer.
func (c *Client) Ask(ctx context.Context, path string, body, answer any) error {
	limited, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	data, err := Marshal(body)
	if err != nil {
		return c.Wrap(ctx, err)
	}
	resp, err := c.do(limited, path, data)
	if err == nil {
		defer resp.Body.Close()
		if resp.StatusCode != http.StatusOK {
			return c.refusal(resp)
		}
		if err = json.NewDecoder(io.LimitReader(resp.Body, largestJSON)).Decode(answer); err != nil {
			err = c.notTheAPI()
		}
	}
	if err != nil && limited.Err() != nil {
		err = c.silent()
	}
	return c.Wrap(ctx, err)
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

func (c *Client) silent() error {
	return c.NotReady(c.origin()+" doesn't answer", "check the server, and "+c.variable)
}

func (c *Client) notTheAPI() *engines.Error {
	err := c.Fail(engines.Failed, c.origin()+" didn't answer as this API does")
	err.Advice = "check " + c.variable
	return err
}

// open posts a body until it is accepted, or there is no use in trying again.
func (c *Client) open(ctx context.Context, t *turn.Turn, path string, data []byte) (*http.Response, error) {
	for attempt := 0; ; attempt++ {
		resp, err := c.do(ctx, path, data)
		if err != nil || resp.StatusCode == http.StatusOK {
			return resp, err
		}
		refusal := c.refusal(resp)
		resp.Body.Close()
		wait := refusal.RetryAfter
		if wait == 0 {
			wait = firstBackoff << attempt
		}
		status := resp.StatusCode
		passing := refusal.Code == engines.RateLimited || refusal.Code == engines.Failed &&
			(status == http.StatusRequestTimeout || status == http.StatusConflict || status >= http.StatusInternalServerError)
		if !passing || attempt == retries || wait > turn.LongestWait {
			return nil, refusal
		}
		t.Retrying(wait)
		if err := t.Wait(ctx, wait); err != nil {
			return nil, err
		}
	}
}

func (c *Client) do(ctx context.Context, path string, data []byte) (*http.Response, error) {
	if err := c.Valid(); err != nil {
		return nil, err
	}
	path, query, _ := strings.Cut(path, "?")
	u := c.base.JoinPath(path)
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

func (c *Client) transportError(err error) error {
	if inner, ok := errors.AsType[*url.Error](err); ok {
		err = inner.Err // The outer one repeats the whole address.
	}
	if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "dial" {
		return c.NotReady(fmt.Sprintf("can't reach %s: %v", c.origin(), op.Err), "start the server or check the network; "+c.variable+" sets the address")
	}
	return c.Fail(engines.Failed, fmt.Sprintf("the request to %s failed: %v", c.origin(), err))
}

func (c *Client) refusal(resp *http.Response) *engines.Error {
	said, _ := io.ReadAll(io.LimitReader(resp.Body, largestError)) // The status says enough without it.
	err := c.Refusal(resp.StatusCode, string(said))
	if err.Code == engines.Failed && resp.StatusCode <= http.StatusMethodNotAllowed {
		err.Advice = "check " + c.variable
	}
	return turn.After(err, retryAfter(resp.Header.Get("Retry-After")))
}

// retryAfter reads a number of seconds or a date.
func retryAfter(value string) time.Duration {
	const year = 365 * 24 * 3600
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds >= 0 {
		return max(time.Millisecond, time.Duration(min(seconds, year)*float64(time.Second)))
	}
	if at, err := http.ParseTime(value); err == nil {
		return max(time.Millisecond, time.Until(at))
	}
	return 0
}
