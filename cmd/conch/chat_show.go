package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"conch.example/conch.git/internal/bytesize"
	"conch.example/conch.git/pkg/chat"
	"conch.example/conch.git/pkg/store"
)

func newChatShowCommand(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "show [ID]",
		Short: "Print a chat, or the latest one",
		Long: `Print a chat as Markdown: each message with its attachments and their ids, and
each reply. With no id, it is the latest chat.`,
		Example: `  conch chat show
  conch chat show 4k7wq2m5xd3vb6ha > chat.md`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withChats(cmd.Context(), func(st *store.Store, chats *chat.Service) error {
				return showChat(cmd.Context(), a, st, chats, strings.Join(args, ""), asJSON)
			})
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the chat as one JSON object")
	return cmd
}

func showChat(ctx context.Context, a *app, st *store.Store, chats *chat.Service, id string, asJSON bool) (err error) {
	if id == "" {
		id, err = latestChat(ctx, st)
		if err != nil {
			return err
		}
	}
	all, err := chats.Turns(ctx, id, 0, 0)
	if err != nil {
		return err
	}
	if asJSON {
		return writeJSON(a.stdout, all)
	}
	var b strings.Builder
	fmt.Fprintf(&b, "# %s\n\nChat %s\n", all.Title, all.ID)
	system := ""
	for _, t := range all.Turns {
		if t.Settings.System != system {
			system = t.Settings.System
			fmt.Fprintf(&b, "\n## System prompt\n\n%s\n", cmp.Or(system, "(None.)"))
		}
		if t.Previous != nil {
			writeTurn(&b, t.Previous)
			b.WriteString("\n> The next try did not finish, so the chat goes on from this reply.\n")
		}
		writeTurn(&b, t)
	}
	_, err = io.WriteString(a.stdout, printable(b.String()))
	return err
}

func writeTurn(b *strings.Builder, t *chat.Turn) {
	paragraph := func(text string) {
		if text != "" {
			b.WriteString("\n" + strings.TrimRight(text, "\n") + "\n")
		}
	}
	paragraph("## You, " + shortTime(t.Time))
	var list strings.Builder
	for _, at := range t.Attachments {
		fmt.Fprintf(&list, "- %s (%s, %s, id %s)\n", at.Name, at.Type, bytesize.String(at.Size), at.ID)
		if at.Place != "" {
			fmt.Fprintf(&list, "  - Picked: #%s\n", at.Place)
		}
		if at.AsSent {
			list.WriteString("  - Saved as the text that was sent.\n")
		}
		for _, w := range at.Warnings {
			fmt.Fprintf(&list, "  - %s\n", w.Text)
		}
	}
	paragraph(list.String())
	paragraph(t.Text)
	paragraph("## " + engineAndModel(t.Choice))
	for _, n := range t.Notices {
		paragraph("> " + n.Text)
	}
	if t.Thinking != "" {
		paragraph("> Thinking: " + strings.ReplaceAll(strings.TrimSpace(t.Thinking), "\n", "\n> "))
	}
	paragraph(t.Reply)
	switch {
	case t.Error != nil:
		paragraph(fmt.Sprintf("> [%s] %s", t.Status, t.Error.Message))
	case t.Status != chat.Done:
		paragraph(fmt.Sprintf("> [%s]", t.Status))
	}
}
