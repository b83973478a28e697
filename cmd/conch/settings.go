package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/pelletier/go-toml/v2"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/spf13/viper"
)

const (
	settingMark = "conch-setting"
	// These are the tables in config.toml; every other key is a flag.
	integrationsKey = "integrations"
	limitsKey       = "limits"
)

// settable lets CONCH_* variables and config.toml give these flags their
// values. Flag.Changed stays false for a value that came from there.
func settable(cmd *cobra.Command, flags ...string) {
	for _, name := range flags {
		cobra.CheckErr(cmd.Flags().SetAnnotation(name, settingMark, nil))
	}
}

// home returns the absolute path of Conch's home, which need not exist.
func (a *app) home() (string, error) {
	if dir := a.getenv("CONCH_HOME"); dir != "" {
		return filepath.Abs(dir)
	}
	dir, err := os.UserHomeDir()
	if err != nil {
		return "", withHint(fmt.Errorf("can't find Conch's home: %w", err), "set CONCH_HOME to the folder that Conch may keep its data in")
	}
	return filepath.Abs(filepath.Join(dir, ".conch"))
}

// loadSettings gives each settable flag that is not on the command line its
// value from the environment or config.toml.
func (a *app) loadSettings(cmd *cobra.Command) error {
	a.config = viper.New()
	if err := a.readConfig(cmd.Root()); err != nil {
		return err
	}
	var err error
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		if _, ok := f.Annotations[settingMark]; ok && !f.Changed && err == nil {
			err = a.applySetting(f)
		}
	})
	return err
}

func (a *app) applySetting(f *pflag.Flag) error {
	snake := strings.ReplaceAll(f.Name, "-", "_")
	source := "CONCH_" + strings.ToUpper(snake)
	value := a.getenv(source)
	for _, key := range []string{f.Name, snake} {
		if value == "" && a.config.IsSet(key) {
			source, value = a.config.ConfigFileUsed()+": "+key, fmt.Sprint(a.config.Get(key))
		}
	}
	if value == "" {
		return nil
	}
	if err := f.Value.Set(value); err != nil {
		return usageError("it takes the same values as --"+f.Name, "%s: bad value %q: %v", source, value, err)
	}
	return nil
}

func (a *app) readConfig(root *cobra.Command) error {
	home, err := a.home()
	if err != nil {
		return nil //nolint:nilerr // With no home there are no settings; a command that needs one says so.
	}
	path := filepath.Join(home, "config.toml")
	// A home that can't be entered is as good as none.
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.ENOTDIR) {
		return nil
	}
	text, err := readTextFile(path)
	if err == nil {
		a.config.SetConfigFile(path)
		err = a.config.ReadConfig(strings.NewReader(text))
	}
	if err != nil {
		if at, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := at.Position()
			err = fmt.Errorf("line %d: %w", line, at)
		}
		return usageError(`fix or remove the file; it is UTF-8 TOML, with lines such as max-each = 50000 or keep = "end"`, "%s: %v", path, err)
	}
	known := settingKeys(root)
	for _, key := range slices.Sorted(slices.Values(a.config.AllKeys())) {
		top, _, _ := strings.Cut(key, ".")
		switch {
		case key == "token":
			return usageError("remove it, and set CONCH_TOKEN in the environment", "%s: a token can't be kept here", path)
		case top != integrationsKey && top != limitsKey && !slices.Contains(known, strings.ReplaceAll(key, "_", "-")):
			return usageError("the keys are "+strings.Join(known, ", ")+", "+integrationsKey+" and "+limitsKey, "%s: unknown key %q", path, key)
		}
	}
	return nil
}

// settingKeys lists the settable flags of a command and those below it.
func settingKeys(cmd *cobra.Command) []string {
	var keys []string
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		if _, ok := f.Annotations[settingMark]; ok {
			keys = append(keys, f.Name)
		}
	})
	for _, sub := range cmd.Commands() {
		keys = append(keys, settingKeys(sub)...)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
