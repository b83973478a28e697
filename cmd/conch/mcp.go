package main

import (
	"context"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"conch.example/conch.git/internal/tools"
	"conch.example/conch.git/pkg/picture"
)

func newMCPCommand(a *app) *cobra.Command {
	var roots []string
	var ocrLanguage string
	cmd := &cobra.Command{
		Use:   "mcp [--root DIR]...",
		Short: "Let an agent or an editor outline, search, read and query files",
		Long: `Mcp is a Model Context Protocol server on standard input and output. Its tools
read every format that Conch does, with secrets masked. They reach only the files
under its roots that 'conch fence -r' would attach.`,
		Example: `  claude mcp add conch -- conch mcp
  codex mcp add conch -- conch mcp --root ~/reports`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return serveMCP(cmd.Context(), a, roots, ocrLanguage) },
	}
	cmd.Flags().StringArrayVar(&roots, "root", nil, "a `folder` that may be read (repeatable; default: the working folder)")
	cobra.CheckErr(cmd.MarkFlagDirname("root"))
	bindOCRLanguage(cmd, &ocrLanguage)
	return cmd
}

func serveMCP(ctx context.Context, a *app, roots []string, ocrLanguage string) error {
	if err := checkOCRLanguage(ctx, ocrLanguage); err != nil {
		return err
	}
	if len(roots) == 0 {
		// Some programs start their servers in the home or top folder, which the person did not mean to share.
		if isTopOrHome(".") {
			return usageError("name the folder to read with --root", "the working folder holds all of your files")
		}
		roots = []string{"."}
	}
	// The client doesn't say which model it is for, so these are limits that every model with vision accepts.
	pictures := &picture.Limits{Side: 1568, Bytes: 3 << 20, Types: []string{"image/png", "image/jpeg"}}
	set, err := tools.ForFolders(roots, tools.Options{Pictures: pictures, OCRLanguage: ocrLanguage})
	if err != nil {
		return withHint(err, "--root takes a folder")
	}
	defer set.Close()
	if isTerminal(a.stdin) {
		a.hint("this waits for an MCP client; see 'conch mcp --help' for how to add it to one")
	}
	return abandonable(ctx, func(ctx context.Context) error { return set.Serve(ctx, a.stdin, a.stdout, buildVersion()) })
}

// isTopOrHome reports whether dir is the home folder, lies above it, or is the top of a disk.
func isTopOrHome(dir string) bool {
	isDir := func(other string) bool {
		a, errA := os.Stat(dir)
		b, errB := os.Stat(other)
		return errA == nil && errB == nil && os.SameFile(a, b)
	}
	abs, _ := filepath.Abs(dir)
	home, _ := os.UserHomeDir()
	for ; home != filepath.Dir(home); home = filepath.Dir(home) {
		if isDir(home) {
			return true
		}
	}
	return isDir(filepath.VolumeName(abs) + string(filepath.Separator))
}
