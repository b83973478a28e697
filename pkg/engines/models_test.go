package engines_test

import (
	"slices"
	"testing"

	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/engines/enginetest"
)

func TestKnownModelCostsNoRequest(t *testing.T) {
	each(t, []target{{engine: "anthropic"}, {engine: "anthropic", model: "claude-haiku-4-5"}, {engine: "claude-code"}, {engine: "codex"}}, func(r *rig) {
		r.send(words("hi"))
		if calls := r.provider.Calls(); len(calls) != 1 {
			r.Errorf("the calls are %q", calls)
		}
	})
}

func TestOtherModelIsAskedAboutOnce(t *testing.T) {
	each(t, apis, func(r *rig) {
		e := r.open()
		for range 3 {
			if m, err := e.Model(r.Context(), enginetest.Small); err != nil || !m.Capabilities.Images || m.Capabilities.ContextTokens != 8192 {
				r.Errorf("got %+v, %v", m, err)
			}
		}
		if calls := r.provider.Calls(); len(calls) != 1 {
			r.Errorf("the calls are %q", calls)
		}
		r.model = enginetest.Small
		r.send(words("hi"))
	})
}

func TestUnknownModel(t *testing.T) {
	each(t, append(slices.Clone(apis), target{engine: "mock"}), func(r *rig) {
		m, err := r.open().Model(r.Context(), "no-such-one")
		if err == nil {
			err = r.try(engines.Request{Model: m, Messages: []engines.Message{words("hi")}}).err
		}
		r.has(r.fails(err, engines.NoModel).Advice, "--model")
	})
}

func TestModelIsNeverAFlag(t *testing.T) {
	each(t, standIns, func(r *rig) {
		r.fails(r.try(engines.Request{Model: engines.Model{ID: "--help"}, Messages: []engines.Message{words("hi")}}).err, engines.NoModel)
	})
}

func TestPersonSaysWhatAModelTakes(t *testing.T) {
	each(t, []target{{engine: "openai", model: "my-own"}}, func(r *rig) {
		if r.request().Model.Capabilities.Images {
			r.Error("a model of which nothing is known is taken to see")
		}
		r.env["CONCH_OPENAI_VISION"], r.env["CONCH_OPENAI_CONTEXT"] = "true", "4096"
		if can := r.request().Model.Capabilities; !can.Images || can.ContextTokens != 4096 {
			r.Errorf("got %+v", can)
		}
		r.env["CONCH_OPENAI_CONTEXT"] = "32k"
		_, err := r.open().Model(r.Context(), r.model)
		r.has(r.fails(err, engines.NotReady).Message, "CONCH_OPENAI_CONTEXT")
	})
}

func TestPDFGoesNatively(t *testing.T) {
	each(t, apis, func(r *rig) {
		m := words("Sum up.")
		m.PDFs = []engines.File{{Name: "a.pdf", Type: "application/pdf", Data: []byte("%PDF-1.4 /Type /Page")}}
		o := r.try(r.request(m))
		if r.engine != "anthropic" {
			r.fails(o.err, engines.Rejected)
		} else if o.err != nil || !slices.Equal(r.provider.Last().Messages[0].PDFs[0].Data, m.PDFs[0].Data) {
			r.Errorf("got %v for %s", o.err, r.provider.Last())
		}
	})
}
