package main

import (
	"context"
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
)

// version is set when a release is linked.
var version string

// buildCommands are added by files behind a build tag.
var buildCommands []*cobra.Command

// run runs one command line and returns its exit status.
func (a *app) run(ctx context.Context, args []string) int {
	root := newRootCommand(a)
	started := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		if err := cmd.ValidateFlagGroups(); err != nil {
			return err
		}
		started = true
		return a.loadSettings(cmd)
	}
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	if err != nil && !started {
		// Cobra's own errors are all about the command line.
		err = usageError(usageHint(cmd, args), "%v", strings.TrimSpace(err.Error()))
	}
	a.line("")
	return a.report(err)
}

func newRootCommand(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "conch",
		Short: "Get files, pictures and long pastes to any language model",
		Long: `Conch gets files, pictures and long pastes to any language model: whole,
safely, and in the form that the model can use.`,
		Example: `  conch fence -r src -m "Review this" | claude -p
  go test ./... 2>&1 | conch fence -m "Why does this fail?"`,
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.AddCommand(
		newFenceCommand(a),
		newQueryCommand(a),
		newAskCommand(a),
		newReadCommand(a),
		newServeCommand(a),
		newMCPCommand(a),
		newChatCommand(a),
		newEnginesCommand(a),
		newStoreCommand(a),
		newSniffCommand(a),
		newNameCommand(a),
	)
	root.AddCommand(buildCommands...)
	return root
}

// group makes cmd a command that only holds others: alone it prints its help,
// and an unknown subcommand is wrong usage.
func group(cmd *cobra.Command, subcommands ...*cobra.Command) *cobra.Command {
	cmd.Args = cobra.NoArgs
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	cmd.AddCommand(subcommands...)
	return cmd
}

// usageHint guesses that a file in the place of a command was meant for conch fence.
func usageHint(cmd *cobra.Command, args []string) string {
	if !cmd.HasParent() && len(args) > 0 {
		if _, err := os.Stat(args[0]); err == nil {
			return "put a command before the file: fence makes a prompt, ask sends it, and read prints its text"
		}
	}
	return seeHelp(cmd)
}

func seeHelp(cmd *cobra.Command) string {
	return fmt.Sprintf("see '%s --help'", cmd.CommandPath())
}

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
