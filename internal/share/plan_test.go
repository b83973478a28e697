package share_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"conch.example/conch.git/internal/share"
	"conch.example/conch.git/pkg/engines/catalog"
	"conch.example/conch.git/pkg/plan"
)

func text(chars int64) share.Item {
	return share.Item{HasText: true, Text: share.SizeCost(chars, chars), Markup: 80}
}

func found(chars int64) share.Item {
	it := text(chars)
	it.Origin = share.Found
	return it
}

func ExampleMake() {
	items := []share.Item{text(100), text(5000), text(9000)}
	for _, d := range share.Make(items, share.Cost{}, plan.Capabilities{}, plan.Budget{Total: 2100}).Decisions {
		fmt.Println(d.Text == share.Whole, d.Limit)
	}
	// Output:
	// true 0
	// false 1000
	// false 1000
}

func describe(decisions ...share.Decision) string {
	var all []string
	for _, d := range decisions {
		var forms []string
		add := func(on bool, form string) {
			if on {
				forms = append(forms, form)
			}
		}
		add(d.Text == share.Whole, "text")
		add(d.Text == share.Cut, "cut")
		add(d.Text == share.Pooled, "pooled")
		add(d.Pictures > 0, "picture")
		add(d.Native, "pdf")
		add(d.Path, "path")
		add(d.Note != "" || len(forms) == 0, "note")
		all = append(all, strings.Join(forms, "+"))
	}
	return strings.Join(all, " ")
}

func TestKindByEngineByModel(t *testing.T) {
	photo := []share.Picture{{Width: 2000, Height: 1500, Bytes: 500_000}}
	with := func(it share.Item, change func(*share.Item)) share.Item { change(&it); return it }
	sheet := with(text(3000), func(it *share.Item) { it.Original, it.Size = true, 9000 })
	pdf := with(sheet, func(it *share.Item) { it.Pages = 3 })
	// What an agent gets, what Anthropic's and Google's APIs get, and what the other engines get.
	kinds := map[string]struct {
		item share.Item
		want [3]string
	}{
		"text":              {text(3000), [3]string{"text", "text", "text"}},
		"long text":         {text(9e6), [3]string{"cut", "cut", "cut"}},
		"picture":           {share.Item{Picture: true, Pictures: photo}, [3]string{"picture", "picture", "picture"}},
		"damaged picture":   {share.Item{}, [3]string{"note", "note", "note"}},
		"video":             {share.Item{Original: true, Size: 9e6}, [3]string{"path", "note", "note"}},
		"sheet":             {sheet, [3]string{"text+path", "text", "text"}},
		"PDF":               {pdf, [3]string{"text+path", "pdf", "text"}},
		"PDF with a key":    {with(pdf, func(it *share.Item) { it.Original = false }), [3]string{"text", "text", "text"}},
		"PDF of many pages": {with(pdf, func(it *share.Item) { it.Pages = 900 }), [3]string{"text+path", "text+note", "text"}},
		"PDF of 29 MB":      {with(pdf, func(it *share.Item) { it.Size = 29 << 20 }), [3]string{"text+path", "text+note", "text"}},
		"scanned PDF":       {share.Item{Original: true, Size: 9000, Pages: 1, Pictures: photo}, [3]string{"picture+path", "pdf", "picture"}},
		"PDF in a folder":   {with(pdf, func(it *share.Item) { it.Origin = share.Found }), [3]string{"text", "text", "text"}},
	}
	engines := catalog.All(func(string) string { return "" })
	if len(engines) != 8 {
		t.Errorf("%d engines", len(engines))
	}
	for _, engine := range engines {
		info, column := engine.Info(), 2
		if info.Agent {
			column = 0
		} else if info.Name == "anthropic" || info.Name == "gemini" {
			column = 1
		}
		for kind, c := range kinds {
			for _, sees := range []bool{true, false} {
				model, want := info.Capabilities, c.want[column]
				model.Images = sees
				if !sees && strings.Contains(want, "picture") {
					want = strings.TrimPrefix(strings.TrimPrefix(want, "picture")+"+note", "+")
					if c.item.Pages > 0 && column == 0 {
						want = "path" // Pages that don't go are named one by one.
					}
				}
				if got := describe(decide([]share.Item{c.item}, model, plan.DefaultBudget)...); got != want {
					t.Errorf("%s to %s (sees: %v): %s, want %s", kind, info.Name, sees, got, want)
				}
			}
		}
	}
}

func TestSharing(t *testing.T) {
	picture := share.Item{Picture: true, Pictures: []share.Picture{{Width: 10, Height: 10, Bytes: 300}}}
	listed := text(5000)
	listed.Origin = share.Listed
	for name, c := range map[string]struct {
		items  []share.Item
		model  plan.Capabilities
		budget plan.Budget
		want   string
	}{
		"exactly the budget":         {[]share.Item{text(100)}, plan.Capabilities{}, plan.Budget{Each: 100, Total: 100}, "text"},
		"no budget":                  {[]share.Item{text(9e9), found(9e9)}, plan.Capabilities{}, plan.Budget{}, "text text"},
		"found files are pooled":     {[]share.Item{text(500), found(400), found(100), found(300)}, plan.Capabilities{}, plan.Budget{Total: 1000}, "text pooled pooled pooled"},
		"so they are if one is long": {[]share.Item{found(101), found(100)}, plan.Capabilities{}, plan.Budget{Each: 100}, "pooled pooled"},
		"a context in tokens":        {[]share.Item{text(3000)}, plan.Capabilities{ContextTokens: 2000}, plan.Budget{}, "text"},
		"listed files come second":   {[]share.Item{listed, text(9000), listed}, plan.Capabilities{}, plan.Budget{Total: 14_000}, "cut text cut"},
		"and are pooled, not stubs":  {[]share.Item{listed, text(9000), listed}, plan.Capabilities{}, plan.Budget{Total: 10_000}, "pooled text pooled"},
		"many listed files are pooled": {slices.Repeat([]share.Item{listed}, 22), plan.Capabilities{}, plan.Budget{Total: 100_000},
			"pooled" + strings.Repeat(" pooled", 21)},
		"too many pictures": {[]share.Item{picture, picture, picture}, plan.Capabilities{Images: true, MaxImages: 2}, plan.Budget{}, "picture picture note"},
		"too many bytes":    {[]share.Item{picture, picture}, plan.Capabilities{Images: true, RequestBytes: 600}, plan.Budget{}, "picture note"},
		"no stubs of many files": {slices.Repeat([]share.Item{text(5000)}, 22), plan.Capabilities{}, plan.Budget{Total: 10_000},
			"pooled" + strings.Repeat(" pooled", 21)},
	} {
		if got := describe(decide(c.items, c.model, c.budget)...); got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}

func TestTagsOfManyTinyFilesCount(t *testing.T) {
	// 100 is 6,100 and the 2,000 that are free, over 81.
	for files, want := range map[int]share.Fate{100: share.Whole, 101: share.Pooled} {
		if d := decide(slices.Repeat([]share.Item{found(1)}, files), plan.Capabilities{}, plan.Budget{Total: 6100})[0]; d.Text != want {
			t.Errorf("one of %d files gets %+v", files, d)
		}
	}
}

func TestTextThatCostsMoreThanGuessedIsCut(t *testing.T) {
	p := share.Make([]share.Item{text(3000)}, share.Cost{}, plan.Capabilities{ContextTokens: 2000}, plan.Budget{})
	cost := share.Cost{Tokens: 3000, Chars: 3000}
	if p.Fits(cost) || !p.Tighten(cost) || p.Decisions[0].Text != share.Cut || p.Decisions[0].Limit > 1500 || p.Decisions[0].Limit < 1400 {
		t.Errorf("%+v", p.Decisions)
	}
}

func decide(items []share.Item, model plan.Capabilities, budget plan.Budget) []share.Decision {
	return share.Make(items, share.Cost{}, model, budget).Decisions
}

func TestOrderChangesNoShare(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	for range 2000 {
		var items []share.Item
		for _, n := range rng.Perm(400)[:1+rng.IntN(12)] {
			it := text(int64(n * n))
			it.Origin, it.Pool = share.Origin(rng.IntN(3)), 1+rng.IntN(2)
			items = append(items, it)
		}
		budget := plan.Budget{Each: rng.Int64N(200_000), Total: rng.Int64N(500_000)}
		model := plan.Capabilities{ContextTokens: rng.IntN(2) * rng.IntN(100_000)}
		forward := decide(items, model, budget)
		slices.Reverse(items)
		backward := decide(items, model, budget)
		slices.Reverse(backward)
		if !slices.Equal(forward, backward) {
			t.Fatalf("%+v within %+v: %+v, reversed %+v", items, budget, forward, backward)
		}
	}
}

func TestNotesCountAndLeaveRoomForText(t *testing.T) {
	items := append(slices.Repeat([]share.Item{{Markup: 100}}, 1000), share.Item{HasText: true, Text: share.SizeCost(1e6, 1e6)})
	decisions := decide(items, plan.Capabilities{}, plan.Budget{Total: 40_000})
	if first := slices.IndexFunc(decisions, func(d share.Decision) bool { return d.Text == share.Crowded }); first != 100 {
		t.Errorf("%d notes have a tag", first)
	}
	if d := decisions[1000]; d.Text != share.Cut || d.Limit != 32_000 {
		t.Errorf("the text gets %+v", d)
	}
}
