package prompt

import (
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strings"
	"time"

	"conch.example/conch.git/internal/bytesize"
	"conch.example/conch.git/internal/reading"
)

// The limits on fetching one web address.
const (
	maxFetched   = 100 << 20
	maxFetchTime = time.Minute
	maxRedirects = 10
)

func isWebAddress(arg string) bool {
	scheme, _, ok := strings.Cut(arg, "://")
	return ok && (strings.EqualFold(scheme, "https") || strings.EqualFold(scheme, "http"))
}

// fetch adds what a web address gives. It is named by its host and path, since a
// query or a user's name can hold a secret.
func (g *gatherer) fetch(ctx context.Context, arg string) error {
	address, err := url.Parse(arg)
	if err != nil {
		return &reading.InputError{Name: "the web address", Err: errors.Unwrap(err)}
	}
	if !g.once(arg) {
		return nil
	}
	in := Input{Name: address.Hostname() + strings.TrimSuffix(address.Path, "/")}
	data, contentType, err := download(ctx, arg)
	if err != nil {
		return &reading.InputError{Name: in.Name, Err: err}
	}
	claim, parameters, _ := mime.ParseMediaType(contentType)
	in.Claim, in.Charset, in.Open = claim, parameters["charset"], reading.OpenBytes(data)
	// In a page's address, what follows "#" is an anchor. Elsewhere, numbers pick a part.
	place := strings.TrimPrefix(address.Fragment, "page=")
	if claim != "text/html" && strings.Trim(place, "0123456789,-") == "" {
		in.Place = place
	}
	g.named = append(g.named, in)
	return nil
}

func download(ctx context.Context, address string) (data []byte, contentType string, err error) {
	client := http.Client{Timeout: maxFetchTime, CheckRedirect: checkRedirect}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, "", err
	}
	req.Header.Set("User-Agent", "conch")
	resp, err := client.Do(req)
	if withAddress, ok := errors.AsType[*url.Error](err); ok {
		return nil, "", withAddress.Err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil, "", fmt.Errorf("the server answered %d %s", resp.StatusCode, http.StatusText(resp.StatusCode))
	}
	if resp.ContentLength <= maxFetched {
		data, err = io.ReadAll(io.LimitReader(resp.Body, maxFetched+1))
	}
	switch {
	case err != nil:
		return nil, "", fmt.Errorf("the download broke off: %w", err)
	case resp.ContentLength > maxFetched || len(data) > maxFetched:
		return nil, "", fmt.Errorf("it is over %s, the limit for a download", bytesize.String(maxFetched))
	case len(data) == 0:
		return nil, "", errors.New("the server sent nothing")
	}
	return data, resp.Header.Get("Content-Type"), nil
}

// checkRedirect keeps a secure address from leading to a plain one, such as a
// service on the person's own network.
func checkRedirect(next *http.Request, before []*http.Request) error {
	if len(before) > maxRedirects {
		return errors.New("it redirects too often")
	}
	if before[len(before)-1].URL.Scheme == "https" && next.URL.Scheme != "https" {
		return errors.New("it redirects to an address that is not https")
	}
	next.Header.Del("Referer") // It would hold the query of the address before.
	return nil
}
