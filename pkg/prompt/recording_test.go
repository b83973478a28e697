package prompt_test

import (
	"io"
	"os"
	"strings"
	"testing"

	"conch.example/conch.git/pkg/plan"
	"conch.example/conch.git/pkg/prompt"
)

func TestAnAgentsCopyOfARecordingHasNoPlace(t *testing.T) {
	t.Chdir(t.TempDir())
	const film = "\x00\x00\x00\x18ftypmp42\x00\x00\x00\x00mp42isom\x00\x00\x00\x2amoov\x00\x00\x00\x22udta\x00\x00\x00\x1a\xa9xyz+48.8584+002.2945/"
	if err := os.WriteFile("trip.mp4", []byte(film), 0o600); err != nil {
		t.Fatal(err)
	}
	send := func(place func(prompt.File) (string, error)) *prompt.Part {
		opt := prompt.Options{Model: plan.Capabilities{Paths: true}, Place: place}
		parts, err := prompt.Write(t.Context(), io.Discard, prompt.Sources{Args: []string{"trip.mp4"}}, opt)
		if err != nil {
			t.Fatal(err)
		}
		return parts[0]
	}
	var copied strings.Builder
	p := send(func(f prompt.File) (string, error) { return "copy.mp4", f.Write(&copied) })
	if copied.Len() != len(film) || strings.Contains(copied.String(), "48.8584") || len(p.Warnings) > 0 {
		t.Errorf("the copy is %q, with %v", &copied, p.Warnings)
	}
	p = send(func(f prompt.File) (string, error) { return f.Path, nil })
	if len(p.Warnings) != 1 || p.Warnings[0].Kind != prompt.Metadata {
		t.Errorf("the file's own path gives %v", p.Warnings)
	}
}
