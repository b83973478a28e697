package main

import "github.com/spf13/cobra"

func newServeCommand(_ *app) *cobra.Command {
	return &cobra.Command{Use: "serve", Hidden: true}
}
