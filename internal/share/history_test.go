package share_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"conch.example/conch.git/internal/share"
	"conch.example/conch.git/pkg/plan"
)

func TestFitHistory(t *testing.T) {
	tokens := func(n int64) share.Cost { return share.SizeCost(3*n, 3*n) }
	note := tokens(10)
	text := func(n int64) share.Sent { return share.Sent{Text: tokens(n), Body: true, Note: note} }
	photo := share.Sent{Text: tokens(5), Pictures: []share.Picture{{Width: 1500, Height: 1000, Bytes: 300_000}}, Types: []string{"image/webp"}, Note: note}
	scan, gone := photo, text(500)
	scan.Body, gone.Withheld = true, true
	refused := photo
	refused.Refused = true
	pdf := share.Sent{Text: tokens(5), PDF: share.FileCost(1000, 60, 0), Note: note}
	turn := func(attachments ...share.Sent) share.Turn {
		return share.Turn{Words: tokens(100), Attachments: attachments}
	}
	// A context of 4,000 tokens leaves 3,000 for the request.
	small := plan.Capabilities{ContextTokens: 4000}
	const kept, crowded, unusable = share.Whole, share.Crowded, share.Unusable
	type fates = [][]share.Fate

	for _, c := range []struct {
		name    string
		model   plan.Capabilities
		turns   []share.Turn
		next    share.Cost
		fates   fates
		dropped int
	}{
		{"no history", small, nil, tokens(10), fates{}, 0},
		{"no limits", plan.Capabilities{}, []share.Turn{turn(text(1e9))}, tokens(1e9), fates{{kept}}, 0},
		{"an exact fit", small, []share.Turn{turn(text(2800))}, tokens(100), fates{{kept}}, 0},
		{"one token past it", small, []share.Turn{turn(text(2800))}, tokens(101), fates{{crowded}}, 0},
		{"the oldest first, and no more than must", small, []share.Turn{turn(text(500), text(1000)), turn(text(2000))}, tokens(100), fates{{crowded, crowded}, {kept}}, 0},
		{"one that is smaller than its note stays", small, []share.Turn{turn(text(4), text(3000))}, tokens(100), fates{{kept, crowded}}, 0},
		{"then the oldest turns", small, []share.Turn{turn(text(50)), turn(), turn(text(50))}, tokens(2800), fates{{crowded}, nil, {crowded}}, 2},
		{"the next message never gives way", small, []share.Turn{turn(), turn()}, tokens(9000), fates{nil, nil}, 2},
		{"characters", plan.Capabilities{RequestChars: 4000}, []share.Turn{turn(text(500)), turn(text(500))}, tokens(1), fates{{crowded}, {kept}}, 0},
		{"bytes", plan.Capabilities{Images: true, RequestBytes: 900_000}, []share.Turn{turn(photo, photo, photo)}, tokens(1), fates{{crowded, kept, kept}}, 0},
		{"too many pictures spare the text", plan.Capabilities{Images: true, MaxImages: 2}, []share.Turn{turn(text(900), photo), turn(photo)}, share.Cost{Images: 1}, fates{{kept, crowded}, {kept}}, 0},
		{"too many pages spare the pictures", plan.Capabilities{Images: true, PDF: true, PDFPages: 100}, []share.Turn{turn(photo, pdf), turn(pdf)}, tokens(1), fates{{kept, crowded}, {kept}}, 0},
		{"a model that can't see", plan.Capabilities{}, []share.Turn{turn(photo, scan, pdf, text(9))}, tokens(1), fates{{unusable, share.TextOnly, unusable, kept}}, 0},
		{"smaller pictures only", plan.Capabilities{Images: true, ImageSide: 1499}, []share.Turn{turn(photo)}, tokens(1), fates{{unusable}}, 0},
		{"lighter pictures only", plan.Capabilities{Images: true, ImageBytes: 299_999}, []share.Turn{turn(photo)}, tokens(1), fates{{unusable}}, 0},
		{"other formats only", plan.Capabilities{Images: true, ImageTypes: []string{"image/png"}}, []share.Turn{turn(photo)}, tokens(1), fates{{unusable}}, 0},
		{"a picture that was refused", plan.Capabilities{Images: true}, []share.Turn{turn(refused, photo)}, tokens(1), fates{{unusable, kept}}, 0},
		{"what is withheld takes only a note's room", small, []share.Turn{turn(text(2700), gone)}, tokens(100), fates{{kept, share.Withheld}}, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := share.FitHistory(c.turns, c.next, c.model, share.Room(c.model))
			if !reflect.DeepEqual(got.Fates, c.fates) || got.Dropped != c.dropped {
				t.Errorf("fates %v with %d turns dropped, want %v with %d", got.Fates, got.Dropped, c.fates, c.dropped)
			}
		})
	}
}

func TestInChatLeavesRoom(t *testing.T) {
	for _, c := range []struct{ context, words, want int64 }{
		{4096, 0, 2304}, {4096, 300, 2004}, {4096, 9000, 1536},
		{200_000, 0, 183_616}, {200_000, 10_000, 173_616}, {200_000, 1e6, 135_664},
	} {
		if got := share.Room(share.InChat((plan.Capabilities{ContextTokens: int(c.context)}), c.words)).Tokens; got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
	if got := share.InChat((plan.Capabilities{}), 1e6); got.ContextTokens != 0 {
		t.Errorf("a model without a limit got %+v", got)
	}
}

func TestFitHistoryAlwaysFits(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 7))
	size := func(most int64) share.Cost {
		n := r.Int64N(most)
		return share.SizeCost(n, n)
	}
	for range 2000 {
		model := plan.Capabilities{Images: r.IntN(4) > 0, MaxImages: r.IntN(6), ContextTokens: r.IntN(30_000), RequestBytes: r.Int64N(200_000)}
		turns := make([]share.Turn, r.IntN(12))
		for i := range turns {
			turns[i].Words = size(3000)
			for range r.IntN(4) {
				turns[i].Attachments = append(turns[i].Attachments, share.Sent{
					Text: size(9000), Body: r.IntN(2) == 0, Note: size(200), Withheld: r.IntN(9) == 0,
					Pictures: slices.Repeat([]share.Picture{{Width: 800, Height: 600, Bytes: 9000}}, r.IntN(3)),
				})
			}
		}
		next := size(20_000)
		h := share.FitHistory(turns, next, model, share.Room(model))
		sum := next
		for i := h.Dropped; i < len(turns); i++ {
			sum = sum.Add(turns[i].Words)
			for j, a := range turns[i].Attachments {
				sum = sum.Add(a.Cost(h.Fates[i][j], model))
			}
		}
		if sum != h.Cost || next.Fits(share.Room(model)) && !sum.Fits(share.Room(model)) || !model.Images && sum.Images > 0 {
			t.Fatalf("for %+v the request costs %+v, and is said to cost %+v", model, sum, h.Cost)
		}
	}
}
