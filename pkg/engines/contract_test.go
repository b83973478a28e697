package engines_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"conch.example/conch.git/internal/enginetest"
	"conch.example/conch.git/pkg/engines"
)

// received returns the text that reached the model: for the mock, its account.
func (r *rig) received(o outcome) string {
	if r.Engine == "mock" {
		return o.reply
	}
	return r.provider.Last().Text()
}

func (r *rig) leavesNoProcess() {
	r.Helper()
	// A killed process takes a moment to go.
	for end := time.Now().Add(2 * time.Second); len(running(r.home)) > 0 && time.Now().Before(end); {
		time.Sleep(10 * time.Millisecond)
	}
	if left := running(r.home); len(left) > 0 {
		r.Errorf("still running: %q", left)
	}
}

func TestReadyWithModels(t *testing.T) {
	each(t, everyOne, func(r *rig) {
		e := r.open()
		r.must(e.Ready(r.Context()))
		if info := e.Info(); info.Title == "" || info.Setup == "" || info.Agent != info.Capabilities.Paths {
			r.Errorf("info is %+v", info)
		}
		if fmt.Sprint(e.Limits(""), e.Limits("unheard-of")) != fmt.Sprint(e.Info().Capabilities, e.Info().Capabilities) {
			r.Errorf("the limits are %+v", e.Limits(""))
		}
		models, err := e.Models(r.Context())
		if err != nil || len(models) < 3 {
			r.Fatalf("got %d models, %v", len(models), err)
		}
		for _, listed := range models {
			m, err := e.Model(r.Context(), listed.ID)
			if err != nil || fmt.Sprint(m.Capabilities) != fmt.Sprint(listed.Capabilities) {
				r.Errorf("listed as %+v, but alone %+v, %v", listed, m, err)
			}
		}
	})
}

func TestStreamsAndRemembers(t *testing.T) {
	each(t, everyOne, func(r *rig) {
		first := attached("notes.txt", "a < b && “c” 🐚\r\n", "My name is Ada.")
		o := r.send(first)
		if r.Engine != "mock" && o.reply != "Reply 1 from the test provider." || o.pieces < 2 && r.Engine != "codex" || o.notices != "" {
			r.Errorf("got %+v", o)
		}
		got := r.received(r.send(first, reply("Hello, Ada."), words("Who am I?")))
		r.has(got, "a < b && “c” 🐚", "My name is Ada.", "Who am I?")
		if r.Engine != "mock" {
			r.has(got[strings.Index(got, "My name"):strings.Index(got, "Who am I?")], "Hello, Ada.")
		}
		r.leavesNoProcess()
	})
}

func TestOddHistories(t *testing.T) {
	each(t, everyOne, func(r *rig) {
		o := r.send(words("first"), reply(" \n"), words("second"), reply("ok\n"), attached("a.txt", "third", ""))
		r.has(r.received(o), "first", "second", "third")
		r.fails(r.try(r.request(words("hi"), reply("ok"))).err, engines.Rejected)
	})
}

func TestPicturesArriveInOrder(t *testing.T) {
	each(t, providers, func(r *rig) {
		first, second := words("Look."), attached("a.txt", "text", "")
		first.Pictures = []engines.File{picture("a, b.png", 40, 30)}
		second.Pictures = []engines.File{picture("same.png", 2000, 60), picture("same.png", 70, 80)}
		r.send(first, reply("Seen."), second)
		var sizes []image.Point
		for _, f := range r.provider.Last().Pictures() {
			header, _, err := image.DecodeConfig(bytes.NewReader(f.Data))
			r.must(err)
			sizes = append(sizes, image.Pt(header.Width, header.Height))
		}
		if want := []image.Point{{40, 30}, {2000, 60}, {70, 80}}; !slices.Equal(sizes, want) {
			r.Errorf("got %v, want %v", sizes, want)
		}
	})
}

func TestAsManyPicturesAsDeclared(t *testing.T) {
	each(t, providers, func(r *rig) {
		req := r.request(words("Count them."))
		most := req.Model.Capabilities.MaxImages
		for i := range most {
			req.Messages[0].Pictures = append(req.Messages[0].Pictures, picture("p.png", 32+i, 32))
		}
		r.must(r.try(req).err)
		if got := len(r.provider.Last().Pictures()); got != most || most < 60 {
			r.Errorf("%d of %d pictures arrived", got, most)
		}
	})
}

func TestBlindModelIsSentNoPicture(t *testing.T) {
	// Gemini's list of models doesn't say which see.
	each(t, append(except(apis, "gemini"), target{Engine: "codex"}), func(r *rig) {
		r.Model = enginetest.Blind
		m := words("Look.")
		r.send(m)
		m.Pictures = []engines.File{picture("a.png", 8, 8)}
		r.fails(r.try(r.request(m)).err, engines.Rejected)
		if n := len(r.provider.Requests()); n != 1 {
			r.Errorf("%d requests were made", n)
		}
	})
}

func TestLongPromptArrivesWhole(t *testing.T) {
	each(t, providers, func(r *rig) {
		var body strings.Builder
		for i := 0; body.Len() < 410_000; i++ {
			fmt.Fprintf(&body, "line %06d costs $price, and <b>says</b> é @someone\n", i)
		}
		r.env["OLLAMA_CONTEXT_LENGTH"] = "128000"
		r.has(r.received(r.send(attached("big.txt", body.String(), "Sum up."))), body.String())
	})
}

func TestShowSendsNothing(t *testing.T) {
	each(t, everyOne, func(r *rig) {
		m := attached("a.txt", "the body", "the words")
		m.Pictures = []engines.File{picture("a.png", 8, 8)}
		req := r.request(m)
		req.Integrations = []engines.Integration{{Name: "tracker", Command: "x", Env: map[string]string{"TOKEN": "tracker-secret"}}}
		calls := len(r.provider.Calls())
		var shown strings.Builder
		r.must(r.open().Show(&shown, req))
		r.has(shown.String(), "the body", "the words", "png")
		r.lacks(shown.String(), enginetest.Key, "tracker-secret", "iVBOR")
		if len(r.provider.Calls()) != calls {
			r.Errorf("calls: %q", r.provider.Calls())
		}
	})
}

func TestSameHistorySameBytes(t *testing.T) {
	each(t, apis, func(r *rig) {
		first := attached("a.txt", "body", "one")
		first.Pictures = []engines.File{picture("a.png", 8, 8)}
		r.send(first)
		r.send(first)
		r.send(first, reply("ok"), words("two"))
		sent := r.provider.Requests()
		opening := func(body []byte) string { return gjson.GetBytes(body, "[messages.0,input.0,contents.0]").Raw }
		r.has(opening(sent[0].Body), "body")
		if !bytes.Equal(sent[0].Body, sent[1].Body) || opening(sent[0].Body) != opening(sent[2].Body) {
			r.Errorf("the history changed:\n%s%s%s", sent[0].Body, sent[1].Body, sent[2].Body)
		}
	})
}

func TestPromptCachingIsOnUnlessTurnedOff(t *testing.T) {
	each(t, []target{{Engine: "anthropic"}, {Engine: "openrouter", Model: "anthropic/claude-sonnet-5.6"}, {Engine: "claude-code"}, realClaude}, func(r *rig) {
		r.send(words("hi"))
		if n := bytes.Count(r.provider.Last().Body, []byte(`"cache_control":{"type":"ephemeral"}`)); n != 1 {
			r.Errorf("%d cache marks in %s", n, r.provider.Last().Body)
		}
		once := r.request(words("hi"))
		once.NoCache = true
		r.must(r.try(once).err)
		r.env["DISABLE_PROMPT_CACHING"] = "1"
		r.send(words("hi"))
		for _, req := range r.provider.Requests()[1:] {
			r.lacks(string(req.Body), "cache_control")
		}
	})
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		step enginetest.Step
		code engines.Code
	}{
		{enginetest.Step{Status: 401, Message: "bad key " + enginetest.Key}, engines.BadKey},
		{enginetest.Step{Status: 402, Message: "Your credit balance is too low"}, engines.NoCredit},
		{enginetest.Step{Status: 403, Message: "Country, region, or territory not supported"}, "denied"},
		{enginetest.Step{Status: 400, Message: "Too many images provided. This model supports up to 5 images"}, engines.TooManyPictures},
		{enginetest.Step{Status: 429, RetryAfter: time.Millisecond}, engines.RateLimited},
		{enginetest.Step{Status: 400, Message: "prompt is too long: 300000 tokens > 200000 maximum"}, engines.TooLong},
		{enginetest.Step{Status: 400, Message: "no \x1b[2Jthanks\n"}, engines.Rejected},
		{enginetest.Step{Status: 404, Message: "model: no such model"}, engines.NoModel},
		{enginetest.Step{Status: 500, RetryAfter: time.Millisecond}, engines.Failed},
	} {
		t.Run(string(c.code), func(t *testing.T) {
			each(t, providers, func(r *rig) {
				step := c.step
				step.Always = true
				if r.Engine == "ollama" {
					// Its only key is one in its address.
					r.env["OLLAMA_HOST"] = strings.Replace(r.provider.URL, "//", "//me:"+enginetest.Key+"@", 1)
				}
				r.provider.Script(step)
				o := r.try(r.request(words("hi")))
				r.lacks(r.fails(o.err, c.code).Message, "\x1b")
				if o.reply != "" {
					r.Errorf("the reply is %q", o.reply)
				}
				r.leavesNoProcess()
			})
		})
	}
}

func TestRetryAfter(t *testing.T) {
	each(t, append(slices.Clone(apis), realClaude), func(r *rig) {
		r.provider.Script(enginetest.Step{Status: http.StatusTooManyRequests, RetryAfter: time.Second})
		start := time.Now()
		if o := r.send(words("hi")); o.reply != "Reply 2 from the test provider." || time.Since(start) < time.Second {
			r.Errorf("got %+v after %v", o, time.Since(start))
		}
		r.provider.Script(enginetest.Step{Status: http.StatusTooManyRequests, RetryAfter: 50 * time.Second})
		e := r.fails(r.try(r.request(words("hi"))).err, engines.RateLimited)
		if e.RetryAfter < 50*time.Second || len(r.provider.Requests()) != 3 {
			r.Errorf("got %#v after %d requests", e, len(r.provider.Requests()))
		}
	})
}

func TestBrokenStreamKeepsThePartialReply(t *testing.T) {
	for name, c := range map[string]struct {
		end  enginetest.End
		code engines.Code
	}{"error": {enginetest.Break, engines.Failed}, "drop": {enginetest.Drop, engines.Failed}, "stall": {enginetest.Stall, engines.Stalled}} {
		t.Run(name, func(t *testing.T) {
			each(t, providers, func(r *rig) {
				if c.end == enginetest.Stall {
					r.env["CONCH_STALL_TIMEOUT"] = map[bool]string{false: "3s", true: "15s"}[r.Real]
				}
				r.provider.Script(enginetest.Step{Text: "Half a reply", End: c.end, Always: true})
				o := r.try(r.request(words("hi")))
				r.fails(o.err, c.code)
				if o.reply != "Half a reply" || o.ended.StopReason != "error" {
					r.Errorf("the reply is %q", o.reply)
				}
				r.leavesNoProcess()
			})
		})
	}
}

func TestCancel(t *testing.T) {
	each(t, everyOne, func(r *rig) {
		r.provider.Script(enginetest.Step{Text: "Half", End: enginetest.Stall})
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		if o := r.run(ctx, r.request(words("hi")), cancel); !errors.Is(o.err, context.Canceled) || o.reply == "" {
			r.Errorf("got %+v", o)
		}
		r.leavesNoProcess()
	})
}

func TestKeyInAReplyIsMasked(t *testing.T) {
	each(t, except(providers, "ollama"), func(r *rig) {
		r.provider.Script(enginetest.Step{Text: "Yours is " + enginetest.Key + " and not sk-te"})
		if o := r.send(words("hi")); o.reply != "Yours is [key] and not sk-te" {
			r.Errorf("the reply is %q", o.reply)
		}
	})
}

func TestNotSetUp(t *testing.T) {
	each(t, providers, func(r *rig) {
		req := r.request(words("hi"))
		gone := enginetest.Start()
		gone.Close()
		r.env["OLLAMA_HOST"], r.env["OPENAI_BASE_URL"] = gone.URL, gone.URL
		for _, key := range []string{"ANTHROPIC_API_KEY", "OPENAI_API_KEY", "OPENROUTER_API_KEY", "GEMINI_API_KEY"} {
			delete(r.env, key)
		}
		for _, path := range []string{r.env["PATH"], r.TempDir()} {
			r.env["PATH"] = path
			r.fails(r.open().Ready(r.Context()), engines.NotReady)
			r.fails(r.try(req).err, engines.NotReady)
		}
		if n := len(r.provider.Requests()); n > 0 {
			r.Errorf("%d requests were made", n)
		}
	})
}
