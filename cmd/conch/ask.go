package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/spf13/cobra"

	"conch.example/conch.git/pkg/chat"
	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/store"
)

type askOptions struct {
	attachOptions
	choice         chat.Choice
	chat           string
	latest, retry  bool
	attach         []string
	dryRun, noSave bool
	output         string
	json           bool
	noTools        bool
	settings       engines.Settings
	schemaFile     string
	options        []string

	budgetGiven bool // on the command line
	noSystem    bool // the command line has an empty system prompt
	maybeStdin  bool // standard input is read only if it has something
}

func newAskCommand(a *app) *cobra.Command {
	var o askOptions
	cmd := &cobra.Command{
		Use:   "ask [flags] [FILE[#PLACE]|DIR|URL|-]...",
		Short: "Send files and a message to a model, and print its reply",
		Long: `Ask sends files, folders and standard input to a model, each in the form that
the model can use, and streams the reply. The chat is saved, so it can go on.

With no engine chosen or set, it takes the one that is ready. With --continue,
--chat or --attach, standard input is read only for -.`,
		Example: `  git diff | conch ask -e mock -m "Review this"
  conch ask -e anthropic shot.png report.pdf orders.xlsx -m "What is wrong here?"
  conch ask --continue -m "And how do I fix it?"
  conch ask --schema verdict.json -s "You review code." change.diff
  conch ask --dry-run -r src --include '*.go' -m "Explain this"`,
		RunE: func(cmd *cobra.Command, args []string) error {
			out := &replyPrinter{a: a, w: a.stdout, json: o.json, whole: o.json || o.schemaFile != ""}
			args, err := o.resolve(a, cmd, args)
			if err == nil {
				err = o.run(cmd.Context(), a, out, args)
			}
			return out.finish(askError(err))
		},
	}
	f := cmd.Flags()
	f.StringVarP(&o.choice.Engine, "engine", "e", "", "the `engine` to ask; 'conch engines' lists them")
	f.StringVar(&o.choice.Model, "model", "", "the engine's `model`")
	f.StringVar(&o.chat, "chat", "", "go on with the chat that has this `id`")
	f.BoolVarP(&o.latest, "continue", "c", false, "go on with the latest chat")
	f.BoolVar(&o.retry, "retry", false, "send the chat's last message again, after a failure")
	f.StringArrayVar(&o.attach, "attach", nil, "send the stored attachment with this `id`, which may end in #PLACE (repeatable)")
	f.BoolVar(&o.dryRun, "dry-run", false, "print the request, and send and save nothing")
	f.BoolVar(&o.noSave, "no-save", false, "keep nothing of this turn")
	f.StringVarP(&o.settings.System, "system", "s", "", "the system `prompt`, which stays with the chat")
	f.StringVar(&o.schemaFile, "schema", "", "fail unless the reply is JSON that fits the JSON Schema in this `file`")
	f.IntVar(&o.settings.MaxOutput, "max-output", 0, "the longest reply in `tokens`, thinking included")
	f.StringVar(&o.settings.Effort, "effort", "", "how much the model thinks: a `level` from none to max")
	f.StringArrayVar(&o.options, "option", nil, "add `key=value` to the provider's request (repeatable)")
	f.BoolVar(&o.noTools, "no-tools", false, "don't let the model search, read and query the attachments")
	o.bind(cmd)
	f.StringVarP(&o.output, "output", "o", "", "write to this `file`, not to standard output")
	f.BoolVar(&o.json, "json", false, "print one JSON object at the end: the reply, and what became of each attachment")
	settable(cmd, "engine", "model", "system", "no-tools")
	complete(cmd, "effort", "none", "minimal", "low", "medium", "high", "xhigh", "max")
	cmd.MarkFlagsMutuallyExclusive("chat", "continue")
	for _, other := range []string{"message", "message-file", "diff", "attach", "dry-run", "no-save", "files-from", "recursive"} {
		cmd.MarkFlagsMutuallyExclusive("retry", other)
	}
	return cmd
}

// resolve works out what the command line means, and returns what it attaches.
func (o *askOptions) resolve(a *app, cmd *cobra.Command, args []string) ([]string, error) {
	given := cmd.Flags().Changed
	// Only a flag may move a chat to another engine; a default from the settings may not.
	if !given("engine") {
		o.choice.Engine = ""
	}
	if !given("model") {
		o.choice.Model = ""
	}
	if !given("system") {
		o.settings.System = ""
	}
	o.noSystem = given("system") && o.settings.System == ""
	if err := o.readSettings(); err != nil {
		return nil, err
	}
	o.budgetGiven = given("max-each") || given("max-total") || given("token-budget")
	o.latest = o.latest || o.retry && o.chat == ""
	switch unnamed := !o.namesInputs(args) && !o.gather.Recursive; {
	case given("chat") && o.chat == "":
		return nil, usageError("'conch chat ls' lists the chats", "--chat needs an id")
	case o.retry && !unnamed:
		return nil, usageError("leave the files out, or --retry", "--retry sends the last message as it was")
	case o.retry:
		return nil, nil
	case unnamed && o.needsStore() && o.prompt.Words == "" && len(o.attach) == 0:
		return nil, usageError("add -m TEXT, a file, or - for standard input", "there is nothing to send")
	case unnamed && o.needsStore():
		return nil, nil
	case unnamed && o.prompt.Words != "" && !given("name"):
		o.maybeStdin = !isTerminal(a.stdin)
		return nil, nil
	}
	return o.orStdin(a, cmd, args)
}

func (o *askOptions) needsStore() bool { return o.latest || o.chat != "" || len(o.attach) > 0 }

// readSettings completes the settings from --option and --schema.
func (o *askOptions) readSettings() error {
	if o.settings.MaxOutput < 0 {
		return usageError("give a number of tokens", "--max-output can't be negative")
	}
	if len(o.options) > 0 {
		o.settings.Options = map[string]string{}
	}
	for _, option := range o.options {
		key, value, ok := strings.Cut(option, "=")
		if !ok || key == "" {
			return usageError("write it as KEY=VALUE, such as temperature=0", "--option %q has no key and value", option)
		}
		o.settings.Options[key] = value
	}
	if o.schemaFile == "" {
		return nil
	}
	schema, err := readTextFile(o.schemaFile)
	if err == nil && strings.TrimSpace(schema) == "" {
		err = errors.New("it is empty")
	}
	if err != nil {
		return usageError("give --schema a file with a JSON Schema", "can't read the schema: %v", err)
	}
	o.settings.Schema = json.RawMessage(schema)
	return nil
}

// readTextFile reads UTF-8, or the UTF-16 that Windows PowerShell writes.
func readTextFile(path string) (string, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(encoding.UTF8Validator), data)
	if err != nil {
		return "", fmt.Errorf("%s is not UTF-8", path)
	}
	return string(data), nil
}

func (o *askOptions) run(ctx context.Context, a *app, out *replyPrinter, args []string) error {
	settings, err := a.chatOptions(o.budget)
	if err != nil {
		return err
	}
	if o.output != "" && o.output != "-" {
		out.file, err = o.openOutput(o.output, args)
		if err != nil {
			return err
		}
		out.w, out.whole = out.file, out.whole || out.file.info.Mode().IsRegular()
	}
	m, err := o.message(ctx, a, args)
	if err != nil {
		return err
	}
	ctx, stop := interruptible(ctx)
	defer stop()

	ask := func(st *store.Store) error { return o.ask(ctx, st, settings, out, m) }
	switch {
	case o.needsStore():
		err = a.withStore(ctx, store.OpenExisting, ask)
	case o.dryRun || o.noSave:
		err = ask(nil)
	default:
		err = a.withStore(ctx, store.Open, ask)
	}
	if o.latest && errors.Is(err, store.ErrNoStore) {
		return errNoChats()
	}
	return err
}

func (o *askOptions) ask(ctx context.Context, st *store.Store, settings chat.Options, out *replyPrinter, m chat.Message) (err error) {
	if o.latest {
		m.Chat, err = latestChat(ctx, st)
		if err != nil {
			return err
		}
	}
	chats := chat.New(st, settings)
	defer chats.Close()
	if o.dryRun {
		return out.dryRun(ctx, chats, m)
	}
	send := chats.Send
	if o.retry {
		send = chats.Retry
	}
	return out.turn(ctx, send, m)
}

// askError gives wrong choices the status of wrong usage.
func askError(err error) error {
	wrong := []engines.Code{"unknown_engine", engines.Unsupported, "empty_message", "bad_schema"}
	if e, ok := errors.AsType[*chat.Error](err); ok && slices.Contains(wrong, e.Code) {
		return usageError(hintOf(err), "%w", err)
	}
	return err
}
