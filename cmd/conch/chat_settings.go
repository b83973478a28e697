package main

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"conch.example/conch.git/pkg/chat"
	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/engines/catalog"
	"conch.example/conch.git/pkg/plan"
)

// chatOptions gathers the settings of a command that runs turns. The default
// engine and model are those that are set, whatever the command's flags say: a
// model that is set belongs to the engine that is set.
func (a *app) chatOptions(budget plan.Budget) (chat.Options, error) {
	integrations, err := a.integrations()
	return chat.Options{
		Engines: catalog.All(a.getenv),
		Default: chat.Choice{
			Engine: cmp.Or(a.getenv("CONCH_ENGINE"), a.config.GetString("engine")),
			Model:  cmp.Or(a.getenv("CONCH_MODEL"), a.config.GetString("model")),
		},
		Budget:       budget,
		Integrations: integrations,
	}, err
}

// integrationEntry is a table under [integrations].
type integrationEntry struct {
	Words   []string
	Command string
	Args    []string
	Env     map[string]string
	URL     string
	Headers map[string]string
}

const integrationHint = `under [integrations.NAME], give words = ["…"], and either command, args and env, or url and headers`

// integrations reads config.toml once more, since viper puts every key in lower
// case, and the names of variables must keep theirs.
func (a *app) integrations() ([]chat.Integration, error) {
	if !a.config.IsSet(integrationsKey) {
		return nil, nil
	}
	path := a.config.ConfigFileUsed()
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var file struct{ Integrations map[string]integrationEntry }
	err = toml.NewDecoder(bytes.NewReader(bytes.TrimPrefix(data, []byte("\ufeff")))).DisallowUnknownFields().Decode(&file)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		for _, e := range unknown.Errors {
			if key := e.Key(); strings.EqualFold(key[0], integrationsKey) {
				return nil, usageError(integrationHint, "%s: unknown key %q", path, strings.Join(key, "."))
			}
		}
	} else if e, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := e.Position()
		return nil, usageError(integrationHint, "%s: line %d: the value has the wrong type", path, line)
	} else if err != nil {
		return nil, usageError(integrationHint, "%s: %v", path, err)
	}
	var list []chat.Integration
	for _, name := range slices.Sorted(maps.Keys(file.Integrations)) {
		e := file.Integrations[name]
		in := chat.Integration{Words: e.Words, Integration: engines.Integration{
			Name: name, Command: e.Command, Args: e.Args, Env: e.Env, URL: e.URL, Headers: e.Headers,
		}}
		if err := in.Check(); err != nil {
			return nil, usageError(integrationHint, "%s: %v", path, err)
		}
		list = append(list, in)
	}
	return list, nil
}
