package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"conch.example/conch.git/internal/excerpt"
	"conch.example/conch.git/internal/ignore"
	"conch.example/conch.git/internal/reading"
	"conch.example/conch.git/pkg/plan"
	"conch.example/conch.git/pkg/prompt"
)

// attachOptions are the flags that fence and ask share: what to attach, and how.
type attachOptions struct {
	gather  prompt.Sources
	prompt  prompt.Options
	budget  plan.Budget
	outline bool
	strict  bool
	verbose bool
}

func (o *attachOptions) bind(cmd *cobra.Command) {
	g, p, f := &o.gather, &o.prompt, cmd.Flags()
	f.SortFlags = false
	cmd.PreRun = func(*cobra.Command, []string) { o.liftDefaults(cmd) }
	f.VarP(words{&p.Words}, "message", "m", "your own words, which come last and choose what stays (repeatable)")
	f.Var(wordsFile{&p.Words}, "message-file", "more words, from this `file`")
	f.BoolVarP(&g.Recursive, "recursive", "r", false, "attach the files in folders")
	f.StringArrayVar(&g.Walk.Include, "include", nil, "take only the files that match this `glob` (repeatable)")
	f.StringArrayVar(&g.Walk.Exclude, "exclude", nil, "leave out what matches this `glob` (repeatable)")
	f.BoolVar(&g.Walk.Hidden, "hidden", false, "take hidden files too, but never credentials")
	f.BoolVar(&g.Walk.NoIgnore, "no-ignore", false, "follow no .gitignore or .conchignore")
	f.StringVar(&g.FilesFrom, "files-from", "", "attach the paths that this `file` lists; - is standard input")
	f.BoolVarP(&g.Null, "null", "0", false, "that list's paths end in NUL")
	f.StringVar(&g.Diff, "diff", "", "attach the changes since this git `revision`, and the files that they touch")
	f.BoolVarP(&p.Numbers, "line-numbers", "n", false, "number the lines")
	f.BoolVar(&g.Tree, "tree", false, "start with a tree of the names")
	bindBudget(cmd, &o.budget)
	f.Var((*count)(&o.budget.Tokens), "token-budget", "the most tokens of the whole prompt, in place of the default limits")
	p.Budget, p.Keep = &o.budget, excerpt.Auto
	f.Var((*keep)(&p.Keep), "keep", "which part of a text stays when it is cut")
	f.BoolVar(&o.outline, "outline", false, "send only declarations and headings")
	o.bindReading(cmd)
	f.BoolVar(&p.Tokens, "tokens", false, "count each attachment's tokens")
	f.BoolVarP(&o.verbose, "verbose", "v", false, "say why each file is chosen or left out")
	settable(cmd, "token-budget", "keep", "hidden", "line-numbers")
	complete(cmd, "keep", "auto", "start", "end", "both")
}

// bindReading adds the flags that conch read has too.
func (o *attachOptions) bindReading(cmd *cobra.Command) {
	o.bindDecoding(cmd)
	cmd.Flags().BoolVar(&o.strict, "strict", false, "stop with status 3 if anything is cut, doesn't fit or can't be read")
	bindOCRLanguage(cmd, &o.prompt.OCRLanguage)
	settable(cmd, "strict")
}

// bindDecoding adds those of them that conch query has too.
func (o *attachOptions) bindDecoding(cmd *cobra.Command) {
	g, p, f := &o.gather, &o.prompt, cmd.Flags()
	f.StringVar(&g.StdinName, "name", "stdin", "the `name` of standard input")
	f.StringVar(&p.Encoding, "encoding", "", "the `encoding` of text that is not UTF-8 (default: guessed)")
	f.BoolVar(&g.NoRedact, "no-redact", false, "leave keys, hidden characters and colour codes in")
	complete(cmd, "encoding", "windows-1252", "windows-1250", "windows-1251", "shift_jis", "gb18030", "big5", "euc-kr", "utf-16le")
	settable(cmd, "encoding")
}

// bindBudget adds --max-each and --max-total.
func bindBudget(cmd *cobra.Command, b *plan.Budget) {
	*b = plan.DefaultBudget
	cmd.Flags().Var((*count)(&b.Each), "max-each", "the most characters of one attachment; 0 is no limit")
	cmd.Flags().Var((*count)(&b.Total), "max-total", "the most characters of all together; 0 is no limit")
	settable(cmd, "max-each", "max-total")
}

// complete offers a flag's values to the shell.
func complete(cmd *cobra.Command, flag string, values ...string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
}

// liftDefaults lets a budget of tokens stand in for the limits that nobody has set.
func (o *attachOptions) liftDefaults(cmd *cobra.Command) {
	if o.budget.Tokens == 0 {
		return
	}
	if o.budget.Each == plan.DefaultBudget.Each && !cmd.Flags().Changed("max-each") {
		o.budget.Each = 0
	}
	if o.budget.Total == plan.DefaultBudget.Total && !cmd.Flags().Changed("max-total") {
		o.budget.Total = 0
	}
}

// namesInputs reports whether an argument or a flag says what to attach.
func (o *attachOptions) namesInputs(args []string) bool {
	return len(args) > 0 || o.gather.FilesFrom != "" || o.gather.Diff != ""
}

// orStdin returns what is meant when nothing is named: standard input, or with
// -r the working folder.
func (o *attachOptions) orStdin(a *app, cmd *cobra.Command, args []string) ([]string, error) {
	switch {
	case o.namesInputs(args):
		return args, nil
	case o.gather.Recursive:
		return []string{"."}, nil
	}
	return a.stdinArgs(cmd)
}

// stdinArgs names standard input, unless a person would have to type it.
func (a *app) stdinArgs(cmd *cobra.Command) ([]string, error) {
	if isTerminal(a.stdin) {
		fmt.Fprintln(a.stderr, cmd.UsageString())
		return nil, usageError("name a file, or pipe something in", "there is no input")
	}
	return []string{"-"}, nil
}

// inputs checks the flags and all that is named, and completes o.prompt but for
// its Model and Place.
func (o *attachOptions) inputs(ctx context.Context, a *app, args []string) (iter.Seq[prompt.Input], error) {
	g, p := &o.gather, &o.prompt
	if err := reading.CheckEncoding(p.Encoding); err != nil {
		return nil, usageError("try a name such as windows-1252, shift_jis, gb18030 or utf-16le", "--encoding: %v", err)
	}
	if err := checkOCRLanguage(ctx, p.OCRLanguage); err != nil {
		return nil, err
	}
	if o.outline {
		p.Keep = excerpt.Outline
	}
	g.Walk.Include, g.Walk.Exclude = splitGlobs(g.Walk.Include), splitGlobs(g.Walk.Exclude)
	if err := ignore.CheckGlobs(slices.Concat(g.Walk.Include, g.Walk.Exclude)); err != nil {
		return nil, usageError(`close each [ and {, or put \ before it`, "%v", err)
	}
	for _, stream := range []any{a.stdout, a.stderr} {
		if info := statStream(stream); info != nil && info.Mode().IsRegular() {
			g.Walk.Output = append(g.Walk.Output, info)
		}
	}
	p.Members = g.Walk
	p.Members.Output = nil
	p.Notice = func(sentence string) { a.tell("%s", sentence) }
	p.Progress = a.progress()

	g.Args, g.Stdin = args, a.stdin
	if g.FilesFrom == "-" && slices.Contains(args, "-") {
		return nil, usageError("put the list in a file", "standard input can't be both an attachment and the list of files")
	}
	inputs, err := g.Inputs(ctx)
	if e, ok := errors.AsType[*reading.InputError](err); ok {
		return nil, adviseOnInput(e)
	}
	if err != nil || !missesStdin(a, append([]string{g.FilesFrom}, args...)) {
		return inputs, err
	}
	if o.strict {
		return nil, &failure{errors.New("--strict: standard input is a pipe that would not be read"), "add - to attach it too, or add </dev/null", exitStrict}
	}
	a.hint("standard input is a pipe that was not read; add - to attach it too")
	return inputs, nil
}

// missesStdin reports whether standard input is a pipe that none of args names.
func missesStdin(a *app, args []string) bool {
	stdin := statStream(a.stdin)
	return stdin != nil && stdin.Mode()&fs.ModeNamedPipe != 0 && !spentPipe(a.stdin) && !slices.ContainsFunc(args, func(arg string) bool {
		return arg == "-" || arg == "/dev/stdin" || arg == "/dev/fd/0"
	})
}

// splitGlobs takes "*.go,*.md" for two globs, and "*.{go,md}" for one.
func splitGlobs(values []string) (globs []string) {
	for _, v := range values {
		depth := 0
		globs = append(globs, strings.FieldsFunc(v, func(r rune) bool {
			depth += strings.Count("{[", string(r)) - strings.Count("}]", string(r))
			return r == ',' && depth == 0
		})...)
	}
	return globs
}

func statStream(stream any) fs.FileInfo {
	if f, ok := stream.(*os.File); ok {
		if info, err := f.Stat(); err == nil {
			return info
		}
	}
	return nil
}
