package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"conch.example/conch.git/internal/scratch"
	"conch.example/conch.git/pkg/chat"
	"conch.example/conch.git/pkg/plan"
	"conch.example/conch.git/pkg/server"
	"conch.example/conch.git/pkg/store"
)

// defaultAddr is fixed, because a browser keeps its sign-in for one port.
const defaultAddr = "127.0.0.1:4717"

type serveOptions struct {
	addr        string
	choice      chat.Choice
	budget      plan.Budget
	ocrLanguage string
	noOpen      bool
	noTools     bool
	verbose     bool
}

func newServeCommand(a *app) *cobra.Command {
	var o serveOptions
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the web app and its API on this machine",
		Long: `Run the web app and its HTTP API, on loopback, until Ctrl-C.

It prints a link that signs one browser in, and opens the browser when run from
a terminal. A sign-in survives a restart. A script sets CONCH_TOKEN to a secret
of its own, and sends that as "Authorization: Bearer".`,
		Example: `  conch serve
  conch serve --addr 127.0.0.1:8080 --no-open
  conch serve link
  conch serve sign-out`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return runServe(cmd.Context(), a, o) },
	}
	f := cmd.Flags()
	f.StringVar(&o.addr, "addr", defaultAddr, "the loopback `HOST:PORT` to listen on; port 0 takes a free one")
	f.StringVarP(&o.choice.Engine, "engine", "e", "", "the engine for new chats")
	f.StringVar(&o.choice.Model, "model", "", "the model for new chats")
	f.BoolVar(&o.noOpen, "no-open", false, "don't open the browser")
	f.BoolVarP(&o.verbose, "verbose", "v", false, "log each request")
	f.BoolVar(&o.noTools, "no-tools", false, "don't let models search, read and query the attachments")
	bindOCRLanguage(cmd, &o.ocrLanguage)
	bindBudget(cmd, &o.budget)
	settable(cmd, "addr", "no-open", "no-tools")
	cmd.AddCommand(newServeLinkCommand(a), newServeSignOutCommand(a))
	return cmd
}

func runServe(ctx context.Context, a *app, o serveOptions) error {
	ctx, stop := interruptible(ctx)
	defer stop()
	if err := checkOCRLanguage(ctx, o.ocrLanguage); err != nil {
		return err
	}
	opt, err := a.gatewayOptions(o)
	if err != nil {
		return err
	}
	return a.withStore(ctx, store.Open, func(s *store.Store) error {
		opt.Store = s
		return serve(ctx, a, opt, o)
	})
}

func serve(ctx context.Context, a *app, opt server.Options, o serveOptions) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s := opt.Store
	// This comes first, since the port is then likely to be busy too.
	running, err := s.Internal().Gateway()
	if err != nil {
		return err
	}
	if running != "" {
		return withHint(fmt.Errorf("%s is already being served, at http://%s", s.Home(), running),
			"open that address; 'conch serve link' prints a link that signs a browser in")
	}
	l, err := server.Listen(ctx, o.addr)
	if err != nil {
		return listenError(o.addr, err)
	}
	defer l.Close()
	addr := l.Addr().String()
	release, err := s.Internal().HoldGateway(ctx, addr)
	if err != nil {
		return err
	}
	defer release()
	if err := a.printLink(ctx, s, addr); err != nil {
		return err
	}

	opt.Log.Info("serving", "address", "http://"+addr)
	var opening sync.WaitGroup
	if !o.noOpen && isTerminal(a.stdout) && a.hasDesktop() {
		opening.Go(func() {
			if err := openBrowser(ctx, s, addr); err != nil {
				a.tell("can't open a browser (%v): open the link yourself", err)
			}
		})
	}
	err = server.New(opt).Serve(ctx, l)
	stop()
	opening.Wait()
	opt.Log.Info("stopped")
	return err
}

func (a *app) gatewayOptions(o serveOptions) (server.Options, error) {
	chats, err := a.chatOptions(o.budget)
	if err != nil {
		return server.Options{}, err
	}
	chats.OrMock, chats.NoTools, chats.OCRLanguage = true, o.noTools, o.ocrLanguage
	if o.choice.Engine != "" && o.choice.Engine != chats.Default.Engine {
		chats.Default = o.choice
	} else if o.choice.Model != "" {
		chats.Default.Model = o.choice.Model
	}
	if name := chats.Default.Engine; name != "" {
		if _, err := a.engine(name); err != nil {
			return server.Options{}, err
		}
	}
	level := slog.LevelInfo
	if o.verbose {
		level = slog.LevelDebug
	}
	opt := server.Options{
		Chat:    chats,
		Token:   strings.TrimSpace(a.getenv("CONCH_TOKEN")),
		Version: buildVersion(),
		Sweep:   func() []string { return scratch.SweepAll(a.getenv, false) },
		Log:     slog.New(slog.NewTextHandler(a.stderr, &slog.HandlerOptions{Level: level})),
	}
	if opt.Token != "" && len(opt.Token) < 16 {
		opt.Log.Warn("CONCH_TOKEN is short enough for another user of this machine to guess")
	}
	// No program that the gateway starts, be it a browser or a converter, inherits it.
	return opt, os.Unsetenv("CONCH_TOKEN")
}

func listenError(addr string, err error) error {
	_, badForm := errors.AsType[*net.AddrError](err)
	_, badPort := errors.AsType[*net.DNSError](err)
	switch {
	case badForm, badPort:
		return usageError("write it as HOST:PORT, such as "+defaultAddr, "can't listen on %q: it is not a host and a port", addr)
	case errors.Is(err, server.ErrNotLoopback):
		return usageError("use 127.0.0.1; from another machine, reach it with 'ssh -L 4717:127.0.0.1:4717 HOST'", "%v", err)
	case errors.Is(err, portInUse):
		return withHint(fmt.Errorf("can't listen on %s: another program has that port", addr), "choose another with --addr, or any free one with --addr 127.0.0.1:0")
	}
	return withHint(err, "choose another address with --addr")
}
