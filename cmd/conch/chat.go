package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"conch.example/conch.git/pkg/chat"
	"conch.example/conch.git/pkg/store"
)

func newChatCommand(a *app) *cobra.Command {
	return group(&cobra.Command{
		Use:   "chat",
		Short: "List, show, search and delete chats",
		Long:  `Work with the chats that 'conch ask' and the web app have saved.`,
		Example: `  conch chat ls
  conch chat search "connection refused"
  conch chat show 4k7wq2m5xd3vb6ha`,
	},
		newChatLsCommand(a),
		newChatShowCommand(a),
		newChatSearchCommand(a),
		newChatRmCommand(a),
	)
}

func newChatRmCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "rm ID...",
		Short: "Delete chats",
		Long: `Delete chats for good, with the attachments that no other chat has and every
copy made from them. A reply that is being written stops.`,
		Example: `  conch chat rm 4k7wq2m5xd3vb6ha`,
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, ids []string) error {
			return a.withChats(cmd.Context(), func(_ *store.Store, chats *chat.Service) error {
				return a.lastOf(chats.Delete(cmd.Context(), ids...))
			})
		},
	}
}

// withChats runs work on the saved chats, for a command that starts no turn.
func (a *app) withChats(ctx context.Context, work func(*store.Store, *chat.Service) error) error {
	err := a.withStore(ctx, store.OpenExisting, func(st *store.Store) error {
		chats := chat.New(st, chat.Options{})
		defer chats.Close()
		return work(st, chats)
	})
	if errors.Is(err, store.ErrNoStore) {
		return errNoChats()
	}
	return err
}

func errNoChats() error {
	return withHint(errors.New("there is no chat yet"), `start one with 'conch ask -m "…"'; chats are kept in CONCH_HOME, or ~/.conch`)
}

func latestChat(ctx context.Context, st *store.Store) (string, error) {
	latest, err := st.Chats(ctx, "", 1)
	if err != nil {
		return "", err
	}
	if len(latest) == 0 {
		return "", errNoChats()
	}
	return latest[0].ID, nil
}
