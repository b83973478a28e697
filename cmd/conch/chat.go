package main

import "github.com/spf13/cobra"

func newChatCommand(_ *app) *cobra.Command {
	return &cobra.Command{Use: "chat", Hidden: true}
}
