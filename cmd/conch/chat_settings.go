package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"conch.example/conch.git/pkg/chat"
	"conch.example/conch.git/pkg/plan"
)

// chatOptions gathers the settings of a command that runs turns. The default
// engine and model are those that are set, whatever the command's flags say: a
// model that is set belongs to the engine that is set.
func (a *app) chatOptions(budget plan.Budget) (chat.Options, error) {
	all, err := a.engines()
	if err != nil {
		return chat.Options{}, err
	}
	integrations, err := a.integrations()
	setting := func(key string) string {
		return cmp.Or(a.getenv("CONCH_"+strings.ToUpper(key)), a.config.GetString(key))
	}
	return chat.Options{
		Engines:      all,
		Default:      chat.Choice{Engine: setting("engine"), Model: setting("model")},
		System:       setting("system"),
		Budget:       budget,
		Integrations: integrations,
	}, err
}

// readTable decodes one table of config.toml into the field of that name. It reads
// the file once more, since viper puts every key in lower case and splits it at
// dots, and the names of variables and models must stay as they are.
func (a *app) readTable(table string, into any, hint string) error {
	if !a.config.IsSet(table) {
		return nil
	}
	path := a.config.ConfigFileUsed()
	text, err := readTextFile(path)
	if err != nil {
		return err
	}
	err = toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(into)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		for _, e := range unknown.Errors {
			if key := e.Key(); strings.EqualFold(key[0], table) {
				return usageError(hint, "%s: unknown key %q", path, strings.Join(key, "."))
			}
		}
		return nil
	}
	if e, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := e.Position()
		return usageError(hint, "%s: line %d: the value has the wrong type", path, line)
	}
	if err != nil {
		return usageError(hint, "%s: %v", path, err)
	}
	return nil
}

const integrationHint = `under [integrations.NAME], give words = ["…"], and either command, args and env, or url and headers`

func (a *app) integrations() ([]chat.Integration, error) {
	var file struct{ Integrations map[string]chat.Integration }
	if err := a.readTable(integrationsKey, &file, integrationHint); err != nil {
		return nil, err
	}
	var list []chat.Integration
	for _, name := range slices.Sorted(maps.Keys(file.Integrations)) {
		in := file.Integrations[name]
		in.Name = name
		if err := checkIntegration(in); err != nil {
			return nil, usageError(integrationHint, "%s: %v", a.config.ConfigFileUsed(), err)
		}
		list = append(list, in)
	}
	return list, nil
}

// checkIntegration returns an error for an entry that no agent could use.
func checkIntegration(in chat.Integration) error {
	const letters = "abcdefghijklmnopqrstuvwxyz0123456789_-"
	switch {
	case in.Name == "" || strings.Trim(strings.ToLower(in.Name), letters) != "":
		return fmt.Errorf("integration %q: a name holds only letters, digits, _ and -", in.Name)
	case (in.Command == "") == (in.URL == ""):
		return fmt.Errorf("integration %s needs either a command or a url", in.Name)
	case in.URL != "" && len(in.Args)+len(in.Env) > 0, in.Command != "" && len(in.Headers) > 0:
		return fmt.Errorf("integration %s: args and env go with a command, and headers with a url", in.Name)
	}
	return nil
}
