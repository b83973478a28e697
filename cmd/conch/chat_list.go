package main

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"conch.example/conch.git/pkg/store"
)

// chatListOptions are the flags of the commands that list.
type chatListOptions struct {
	limit uint
	json  bool
}

func (o *chatListOptions) bind(cmd *cobra.Command, thing string) {
	cmd.Flags().UintVar(&o.limit, "limit", 0, "list only the newest `n`")
	cmd.Flags().BoolVar(&o.json, "json", false, "print one JSON object a "+thing)
}

func newChatLsCommand(a *app) *cobra.Command {
	var o chatListOptions
	cmd := &cobra.Command{
		Use:   "ls",
		Short: "List chats, the latest first",
		Long: `List chats, the latest first. A pipe gets tab-separated lines: id, when it was
last used, engine, model and title.`,
		Example: `  conch chat ls --limit 10
  conch chat ls --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return listStored(cmd.Context(), a, o.json, func(st *store.Store) ([]store.Chat, error) {
				return st.Chats(cmd.Context(), "", int(o.limit))
			}, []string{"ID", "USED", "ENGINE", "MODEL", "TITLE"}, func(c store.Chat) []string {
				return []string{c.ID, shortTime(c.Used), c.Engine, c.Model, c.Title}
			})
		},
	}
	o.bind(cmd, "chat")
	return cmd
}

func newChatSearchCommand(a *app) *cobra.Command {
	var o chatListOptions
	cmd := &cobra.Command{
		Use:   "search WORD...",
		Short: "Find words in messages, replies and attachments",
		Long: `Find the messages, replies and attachments that hold all the words, the newest
first. Letter case and accents don't matter, and part of a word will do.

A pipe gets tab-separated lines: the chat's id, its title, the attachment's name
if one matched, and the text around the match.`,
		Example: `  conch chat search invoice 2291
  conch chat search --json "connection refused"`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, words []string) error {
			return listStored(cmd.Context(), a, o.json, func(st *store.Store) ([]store.Hit, error) {
				return st.Search(cmd.Context(), strings.Join(words, " "), int(o.limit), 0)
			}, []string{"CHAT", "TITLE", "ATTACHMENT", "MATCH"}, func(h store.Hit) []string {
				return []string{h.Chat, h.Title, h.Name, h.Snippet.Before + h.Snippet.Match + h.Snippet.After}
			})
		},
	}
	o.bind(cmd, "match")
	return cmd
}

// listStored prints what find gives. A home that has no store holds nothing.
func listStored[T any](ctx context.Context, a *app, asJSON bool, find func(*store.Store) ([]T, error), header []string, cells func(T) []string) error {
	var all []T
	err := a.withStore(ctx, store.OpenExisting, func(st *store.Store) (err error) {
		all, err = find(st)
		return err
	})
	switch {
	case err != nil && !errors.Is(err, store.ErrNoStore):
		return err
	case asJSON:
		return printJSONLines(a, all)
	case len(all) == 0:
		if isTerminal(a.stdout) {
			a.tell("nothing found")
		}
		return nil
	}
	t := a.newTable(header...)
	for _, item := range all {
		t.row(cells(item)...)
	}
	return t.flush()
}
