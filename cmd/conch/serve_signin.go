package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"conch.example/conch.git/pkg/server"
	"conch.example/conch.git/pkg/store"
)

// linkLife is how long the sign-in link that a person is shown works.
const linkLife = 24 * time.Hour

func newServeLinkCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "link",
		Short:   "Print a new sign-in link for the running gateway",
		Long:    "Print a link that signs one browser in to the running gateway, within a day.",
		Example: "  conch serve link",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return runServeLink(cmd.Context(), a) },
	}
}

func runServeLink(ctx context.Context, a *app) error {
	notServing := withHint(errors.New("the gateway is not running"), "start it with 'conch serve', which prints a link too")
	err := a.withStore(ctx, store.OpenExisting, func(s *store.Store) error {
		addr, err := s.Internal().Gateway()
		if addr == "" {
			return cmp.Or(err, notServing)
		}
		return a.printLink(ctx, s, addr)
	})
	if errors.Is(err, store.ErrNoStore) {
		return notServing
	}
	return err
}

func (a *app) printLink(ctx context.Context, s *store.Store, addr string) error {
	link, err := server.Link(ctx, s, addr, linkLife)
	if err != nil {
		return err
	}
	if isTerminal(a.stdout) {
		a.tell("this link signs one browser in:")
	}
	_, err = fmt.Fprintln(a.stdout, link)
	return err
}

func newServeSignOutCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "sign-out",
		Short: "Sign every browser out",
		Long: `Sign every browser out, and void the links that were not used yet, whether or
not the gateway is running. CONCH_TOKEN stays good.`,
		Example: "  conch serve sign-out && conch serve link",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return runServeSignOut(cmd.Context(), a) },
	}
}

func runServeSignOut(ctx context.Context, a *app) error {
	// A mistyped CONCH_HOME must not pass for a sign-out, so no store is an error.
	err := a.withStore(ctx, store.OpenExisting, func(s *store.Store) error { return s.Internal().SignOutAll(ctx) })
	if err == nil {
		a.tell("every browser is signed out")
	}
	return err
}
