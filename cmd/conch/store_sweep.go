package main

import (
	"cmp"
	"context"
	"errors"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"conch.example/conch.git/internal/home"
	"conch.example/conch.git/internal/scratch"
	"conch.example/conch.git/pkg/store"
)

type storeSweepOptions struct {
	olderThan age
	dryRun    bool
	json      bool
}

// sweptItem is a line of the sweep's output.
type sweptItem struct {
	What   string `json:"what"` // "upload" or "debris"
	ID     string `json:"id,omitempty"`
	Name   string `json:"name,omitempty"`
	Size   int64  `json:"size,omitempty"`
	Path   string `json:"path,omitempty"`
	DryRun bool   `json:"dryRun,omitempty"`
}

func newStoreSweepCommand(a *app) *cobra.Command {
	o := storeSweepOptions{olderThan: age(home.UploadLife)}
	cmd := &cobra.Command{
		Use:   "sweep",
		Short: "Remove old unsent uploads, and what a crash left behind",
		Long: `Remove unsent uploads that are older than a day, and what a crash left half
written. What a message holds, an upload in progress, and the cards of a draft
edited in the last 14 days stay. If the database is missing or damaged, nothing
is removed.

With nothing to do it prints nothing, except on a terminal, so it suits cron.`,
		Example: `  conch store sweep
  conch store sweep --older-than 2h --dry-run`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return runStoreSweep(cmd.Context(), a, o) },
	}
	cmd.Flags().Var(&o.olderThan, "older-than", "remove unsent uploads past this age, such as 90m, 12h, 7d or 0")
	cmd.Flags().BoolVar(&o.dryRun, "dry-run", false, "say what would go, and remove nothing")
	cmd.Flags().BoolVar(&o.json, "json", false, "print one JSON object for each thing removed")
	return cmd
}

func runStoreSweep(ctx context.Context, a *app, o storeSweepOptions) error {
	var swept store.Swept
	err := a.withStore(ctx, store.OpenExisting, func(s *store.Store) (err error) {
		swept, err = s.Sweep(ctx, store.SweepOptions{OlderThan: max(time.Duration(o.olderThan), time.Nanosecond), DryRun: o.dryRun})
		return err
	})
	if err == nil || errors.Is(err, store.ErrNoStore) {
		err = nil
		swept.Debris = append(swept.Debris, scratch.SweepAll(a.getenv, o.dryRun)...)
	}
	var items []sweptItem
	for _, u := range swept.Uploads {
		items = append(items, sweptItem{What: "upload", ID: u.ID, Name: u.Name, Size: u.Size, DryRun: o.dryRun})
	}
	for _, path := range swept.Debris {
		items = append(items, sweptItem{What: "debris", Path: path, DryRun: o.dryRun})
	}
	if len(items) == 0 {
		if err == nil && isTerminal(a.stdout) {
			a.tell("nothing to sweep")
		}
		return err
	}
	// What went before a failure is listed too.
	if o.json {
		return cmp.Or(err, printJSONLines(a, items))
	}
	action := "removed"
	if o.dryRun {
		action = "would remove"
	}
	t := a.newTable("ACTION", "WHAT", "ID OR PATH", "NAME")
	for _, item := range items {
		t.row(action, item.What, item.ID+item.Path, item.Name)
	}
	return cmp.Or(err, t.flush())
}

// age is a flag's duration, which can also be in days.
type age time.Duration

const oneDay = 24 * time.Hour

func (v *age) Type() string { return "age" }

func (v *age) String() string {
	d := time.Duration(*v)
	if d%oneDay == 0 {
		return strconv.Itoa(int(d/oneDay)) + "d"
	}
	return d.String()
}

func (v *age) Set(text string) error {
	days, rest, hasDays := strings.Cut(text, "d")
	if !hasDays {
		days, rest = "0", text
	}
	count, badCount := strconv.ParseFloat(days, 64)
	more, badRest := time.ParseDuration(cmp.Or(rest, "0"))
	total := count*float64(oneDay) + float64(more)
	if text == "" || badCount != nil || badRest != nil || count < 0 || more < 0 || !(total < math.MaxInt64) {
		return errors.New("give an age such as 90m, 12h, 7d or 0")
	}
	*v = age(total)
	return nil
}
