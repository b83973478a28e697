// Package limits has the one table of what models take, for providers that don't say.
package limits

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"conch.example/conch.git/pkg/plan"
)

// usualContext is taken for a model of which nothing is known.
const usualContext = 128_000

// Facts are what is known of a model. Zero is unknown.
type Facts struct {
	Context     int
	Output      int // the longest reply
	Sees        bool
	NoTools     bool
	Reasons     bool // it thinks before it replies
	MaxImages   int
	ImageTokens int
}

// table gives the facts of the first row that has a part of the model's name.
// In that name every mark is a dash, and a dash stands at each end. A model
// counts as blind unless it is known to see: the person is then told, whereas a
// server may drop a picture silently.
var table = []struct {
	parts string
	Facts
}{
	{"-claude-opus-5- -claude-sonnet-5- -claude-fable-5- -claude-mythos-5- -claude-haiku-5- -claude-opus-4-7- -claude-opus-4-8-",
		Facts{Context: 1_000_000, Output: 128_000, Sees: true, ImageTokens: 4784}},
	{"-claude-haiku-4-5-", Facts{Context: 200_000, Output: 64_000, Sees: true}},
	{"-claude-", Facts{Context: 200_000, Sees: true, ImageTokens: 4784}},

	{"-audio- -search- -spark- -o1-mini- -o1-preview- -gpt-4-turbo-preview- -gpt-4-0125- -gpt-4-1106-preview-", Facts{}},
	{"-o3-mini-", Facts{Context: 200_000, Reasons: true}},
	{"-o1- -o3- -o4-", Facts{Context: 200_000, Sees: true, Reasons: true}},
	{"-gpt-5-chat- -gpt-5-1-chat- -gpt-5-2-chat- -gpt-5-3-chat- gpt-4o- -gpt-4-turbo-", Facts{Context: 128_000, Sees: true}},
	// These keep 128,000 of their 400,000 or 1,050,000 tokens for the reply.
	{"-gpt-5-4-mini- -gpt-5-4-nano-", Facts{Context: 272_000, Sees: true, Reasons: true}},
	{"-gpt-5-4- -gpt-5-5- -gpt-5-6- -gpt-6-", Facts{Context: 922_000, Sees: true, Reasons: true}},
	{"-gpt-5-", Facts{Context: 272_000, Sees: true, Reasons: true}},
	{"-gpt-4-1-", Facts{Context: 1_000_000, Sees: true}},
	{"-gpt-4-32k-", Facts{Context: 32_768}},
	{"-gpt-4-vision-", Facts{Sees: true, NoTools: true}},
	{"-gpt-4-", Facts{Context: 8192}},
	{"-gpt-3-5- -gpt-35-", Facts{Context: 16_385}},

	{"-flash-image- -pro-image- -lite-image- -nano-banana-", Facts{Context: 32_768, Sees: true, NoTools: true}},
	{"-gemini-", Facts{Context: 1_048_576, Output: 65_536, Sees: true, Reasons: true}},
	{"-gemma-3-1b- -gemma3-1b- -gemma-3-270m- -gemma3-270m-", Facts{Context: 32_768}},
	{"-gemma-3- -gemma3- -gemma-4- -gemma4-", Facts{Sees: true}},
	{"-grok-4-", Facts{Context: 256_000, Sees: true}},
	{"-deepseek-v4- -glm-5-2- -glm-5-3- -qwen3-7-max-", Facts{Context: 1_000_000}},
	{"-kimi-k3-", Facts{Context: 1_000_000, Sees: true}},
	{"-kimi-k2-5- -kimi-k2-6- -kimi-k2-7-", Facts{Context: 256_000, Sees: true}},
	{"-qwen3-6-max-", Facts{Context: 256_000}},
	{"-llama-4- -llama4- -qwen3-5- -qwen3-6- -qwen3-7- -glm-4-6v- -mistral-medium-3- -mistral-small-3-2-", Facts{Sees: true}},
	{"vision llava pixtral -vl vl-", Facts{Sees: true}},
}

// Of returns what a model's name says of it.
func Of(id string) Facts {
	name := strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= '0' && r <= '9' {
			return r
		}
		return '-'
	}, "-"+path.Base(strings.ToLower(id))+"-")
	for _, row := range table {
		if slices.ContainsFunc(strings.Fields(row.parts), func(part string) bool { return strings.Contains(name, part) }) {
			return row.Facts
		}
	}
	return Facts{}
}

// Capabilities completes the facts with the limits that hold on every provider
// and route: those of Anthropic's older routes are the tightest. All take PNG
// and JPEG; local servers often refuse GIF and WebP.
func (f Facts) Capabilities(moreImageTypes ...string) plan.Capabilities {
	c := plan.Capabilities{Tools: !f.NoTools, ContextTokens: cmp.Or(f.Context, usualContext), RequestBytes: 30 << 20}
	if f.Sees {
		c.Images = true
		c.ImageSide = 2000
		c.ImageBytes = 3840 << 10
		c.ImageTypes = append([]string{"image/png", "image/jpeg"}, moreImageTypes...)
		c.MaxImages = cmp.Or(f.MaxImages, 100)
		c.ImageTokens = f.ImageTokens
	}
	return c
}

// OllamaCloud returns "ollama.com" if Ollama passes a model's requests on to its
// cloud, and else "". Ollama decides that by the name alone.
func OllamaCloud(id string) string {
	id = strings.ToLower(strings.TrimSpace(id))
	if strings.HasSuffix(id, ":cloud") || strings.HasSuffix(id, "-cloud") {
		return "ollama.com"
	}
	return ""
}
