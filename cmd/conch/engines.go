package main

import "github.com/spf13/cobra"

func newEnginesCommand(_ *app) *cobra.Command {
	return &cobra.Command{Use: "engines", Hidden: true}
}
