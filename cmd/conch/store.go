package main

import "github.com/spf13/cobra"

func newStoreCommand(_ *app) *cobra.Command {
	return &cobra.Command{Use: "store", Hidden: true}
}
