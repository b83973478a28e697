package codex

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"conch.example/conch.git/internal/scratch"
	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/engines/internal/agent"
	"conch.example/conch.git/pkg/engines/internal/wire"
)

const profileSuffix = ".config.toml"

// config is what Conch must know of Codex's own settings.
type config struct {
	Model     string              `toml:"model"`
	Context   int                 `toml:"model_context_window"`
	Provider  string              `toml:"model_provider"`
	OpenAIURL string              `toml:"openai_base_url"`
	Providers map[string]provider `toml:"model_providers"`
	Servers   map[string]any      `toml:"mcp_servers"`
}

type provider struct {
	BaseURL     string            `toml:"base_url"`
	EnvKey      string            `toml:"env_key"`
	EnvHeaders  map[string]string `toml:"env_http_headers"`
	Token       string            `toml:"experimental_bearer_token"`
	NeedsSignIn bool              `toml:"requires_openai_auth"`
	onAWS       bool
}

// systemFolder holds an administrator's settings and skills.
func systemFolder() string {
	if runtime.GOOS == "windows" {
		return filepath.Join(os.Getenv("PROGRAMDATA"), "OpenAI", "Codex")
	}
	return "/etc/codex"
}

func readConfig(home string) (c config, err error) {
	for _, dir := range []string{systemFolder(), home} {
		path := filepath.Join(dir, "config.toml")
		data, err := os.ReadFile(path)
		if err != nil || dir == "" {
			continue // What Conch can't read, Codex can't either.
		}
		if err := toml.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &c); err != nil {
			if at, ok := errors.AsType[*toml.DecodeError](err); ok {
				line, _ := at.Position()
				return c, fmt.Errorf("%s: line %d: %w", path, line, err)
			}
			return c, fmt.Errorf("%s: %w", path, err)
		}
	}
	return c, nil
}

func (c config) provider() provider {
	if c.Provider == "" || c.Provider == "openai" {
		return provider{BaseURL: cmp.Or(c.OpenAIURL, "https://api.openai.com"), NeedsSignIn: true}
	}
	p := c.Providers[c.Provider]
	p.onAWS = strings.HasPrefix(c.Provider, "amazon-bedrock")
	return p
}

// Host names the server of the provider in Codex's settings, or else that provider.
func (e *engine) Host() string {
	c, err := readConfig(scratch.CodexFolder(e.getenv))
	switch {
	case err != nil:
		return "" // Send reports a broken file.
	case c.Provider == "ollama", c.Provider == "lmstudio": // built in
		return cmp.Or(wire.Host(e.getenv("CODEX_OSS_BASE_URL")), wire.Local)
	}
	return cmp.Or(wire.Host(c.provider().BaseURL), c.Provider)
}

// variables lists what Codex needs of the environment. OPENAI_API_KEY is there
// only if the provider names it: it may be another server's key.
func (p provider) variables() []string {
	names := strings.Fields("CODEX_API_KEY CODEX_ACCESS_TOKEN CODEX_CA_CERTIFICATE CODEX_SQLITE_HOME CODEX_OSS_* OPENAI_ORGANIZATION OPENAI_PROJECT")
	if p.onAWS {
		names = append(names, "AWS_*")
	}
	return append(slices.AppendSeq(names, maps.Values(p.EnvHeaders)), p.EnvKey)
}

// serverName keeps an integration apart from a server of the person's own,
// whose settings Codex would merge into it.
func (c config) serverName(in engines.Integration) string {
	name := agent.ServerName(in)
	for c.Servers[name] != nil {
		name = "conch_" + name
	}
	return name
}

func needsProfile(req engines.Request) bool { return len(req.Integrations) > 0 || req.System != "" }

// writeProfile writes integrations and the system prompt where Codex reads
// settings from a file: as -c flags, they would show in the list of processes.
func writeProfile(path string, c config, req engines.Request) error {
	type server struct {
		Command string            `toml:"command,omitempty"`
		Args    []string          `toml:"args,omitempty"`
		Env     map[string]string `toml:"env,omitempty"`
		URL     string            `toml:"url,omitempty"`
		Headers map[string]string `toml:"http_headers,omitempty"`
		TokenIn string            `toml:"bearer_token_env_var,omitempty"`
		// Required makes Codex wait for the server before it asks the model.
		Required bool `toml:"required"`
		// Nobody is there to approve a call; naming the integration was the approval.
		Approval string `toml:"default_tools_approval_mode"`
	}
	servers := map[string]server{}
	for _, in := range req.Integrations {
		s := server{Command: in.Command, Args: in.Args, Env: in.Env}
		if agent.IsToolServer(in) {
			s = server{URL: in.URL, TokenIn: agent.TokenVariable}
		} else if in.URL != "" {
			s = server{URL: in.URL, Headers: in.Headers}
		}
		s.Required, s.Approval = true, "approve"
		servers[c.serverName(in)] = s
	}
	profile := map[string]any{"mcp_servers": servers}
	wire.Set(profile, "developer_instructions", strings.ToValidUTF8(req.System, "\ufffd"))
	data, err := toml.Marshal(profile)
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}

// brokenIntegration returns the index of an integration whose server kept Codex
// from starting, and why, or -1.
func brokenIntegration(err error, c config, integrations []engines.Integration) (index int, why string) {
	exit, ok := errors.AsType[*agent.ExitError](err)
	if !ok {
		return -1, ""
	}
	for i, in := range integrations {
		if _, why, ok := strings.Cut(exit.Stderr, "MCP servers failed to initialize: "+c.serverName(in)+": "); ok {
			why, _, _ = strings.Cut(why, "\n")
			return i, why
		}
	}
	return -1, ""
}
