package main

import "github.com/spf13/cobra"

func newAskCommand(_ *app) *cobra.Command {
	return &cobra.Command{Use: "ask", Hidden: true}
}
