package store

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"conch.example/conch.git/internal/home"
	"conch.example/conch.git/internal/home/db"
)

func TestSearchFindsPartsOfWordsInAnyScript(t *testing.T) {
	s := newStore(t)
	s.shelfSize = 1500
	for _, text := range []string{
		"The quarterly Report is late", "明天去北京开会", "東京タワーへ行きます", "ｶﾞｲﾄﾞ ＰＤＦ", "안녕하세요 세계",
		"Привет, МИР", "ΟΔΟΣ", "Straße zum Café", "nai\u0308ve", "مَرْحَبًا بالعالم", "สวัสดีครับ", "नमस्ते दुनिया", "İstanbul",
		"ship it 🚀", `say "hi" NEAR(a b) x* -flag col:val 100% a_b (OR) ^top`, "don’t", "soft\u00adware", "nul\x00byte",
	} {
		send(t, s, "", text)
	}
	for query, want := range map[string]string{
		"report": "Report", "ARTERL": "arterl", "qu": "qu", "late  quarterly": "late", "report is": "Report is",
		"北": "北", "北京": "北京", "去北京开": "去北京开", "タワー": "タワー", "京タ": "京タ", "き": "き", "ガイド": "ｶﾞｲﾄﾞ", "pdf": "ＰＤＦ",
		"녕하": "녕하", "\u1109\u1166\u1100\u1168": "세계", "мир": "МИР", "риве": "риве", "οδος": "ΟΔΟΣ",
		"strasse": "Straße", "cafe": "Café", "naï": "nai\u0308", "مرحبا": "مَرْحَبًا", "ดีค": "ดีค", "दुनि": "दुनि", "istanbul": "İstanbul",
		"🚀": "🚀", "don't": "don’t", "software": "soft\u00adware", "byte": "byte",
		`"hi"`: `"hi"`, `"`: `"`, "NEAR(a": "NEAR(a", "near": "NEAR", "x*": "x*", "*": "*", "-flag": "-flag", "-": "-",
		"col:val": "col:val", "%": "%", "_": "_", "(OR)": "(OR)", "^top": "^top",
		"rep*": "", `"report"`: "", "report OR 北京": "", "report NEAR late": "", "report -late": "", "北开": "", "'; DROP": "", "": "", " \t": "",
	} {
		var got []string
		for _, h := range must(s.Search(t.Context(), query, 0, 0)) {
			got = append(got, h.Snippet.Match)
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q matches %q, want %q", query, got, want)
		}
	}
}

func TestSearchNamesTheChatMessageAndAttachment(t *testing.T) {
	s, ctx := newStore(t), t.Context()
	a := add(t, s, "Budget 2027.xlsx", "bytes")
	first := send(t, s, "", "hello")
	m := message(first, "see this")
	m.Events = []Entry{{Type: "handoff"}, m.Events[0], {Type: "started"}}
	m.Attachments = []Claim{{a.ID, strings.Repeat("left ", 20) + "\n\tneedle\x1b\n" + strings.Repeat("right ", 20)}}
	must(s.Send(ctx, m))
	second := send(t, s, "", "again, with no text handed in", a)

	for _, query := range []string{"needle", "budget", "budget needle"} {
		hits := must(s.Search(ctx, query, 0, 0))
		equal(t, "hits", len(hits), 2)
		for i, want := range []Hit{{Chat: second, Seq: 1}, {Chat: first, Seq: 3}} {
			want.Title, want.Attachment, want.Name, want.Used, want.Snippet = "A chat", a.ID, a.Name, hits[i].Used, hits[i].Snippet
			equal(t, query, hits[i], want)
		}
	}
	hits := must(s.Search(ctx, "needle", 1, 0))
	equal(t, "limited", len(hits), 1)
	equal(t, "snippet", hits[0].Snippet, Snippet{"…ft left left left left left ", "needle", " " + strings.Repeat("right ", 12) + "right…"})

	ok(t, s.Rename(ctx, first, "Aardvark"))
	ok(t, s.Rename(ctx, first, "Zebra"))
	equal(t, "old title", len(must(s.Search(ctx, "aardvark", 0, 0))), 0)
	equal(t, "new title", must(s.Search(ctx, "zebra", 0, 0))[0].Chat, first)
}

func TestSearchKeepsBothEndsOfALongText(t *testing.T) {
	s, ctx := newStore(t), t.Context()
	filler := strings.Repeat("é ", home.MaxIndexed/4)
	m := message("", "see")
	m.Attachments = []Claim{{add(t, s, "log", "1").ID, "opening " + filler + "middle " + filler + "closing"}}
	must(s.Send(ctx, m))
	for query, want := range map[string]int{"opening closing": 1, "middle": 0} {
		equal(t, query, len(must(s.Search(ctx, query, 0, 0))), want)
	}
}

func randomText(random *rand.Rand, length int) string {
	letters := []rune("abcdefgABC  éßΣςяЯ北京東タが한ｶﾞ\u0301\"*-🚀")
	var b strings.Builder
	for range length {
		b.WriteRune(letters[random.IntN(len(letters))])
	}
	return b.String()
}

func TestSearchAgreesWithReadingEverything(t *testing.T) {
	t.Parallel()
	s, ctx, random := newStore(t), t.Context(), rand.New(rand.NewPCG(3, 4))
	s.shelfSize = 8000
	m := Message{New: true}
	for range 100 {
		m.Events = append(m.Events, said(randomText(random, 60)))
	}
	// Other chats' texts come and go on the same shelves.
	chat := must(s.Send(ctx, Message{New: true, Events: m.Events[:10]})).Chat
	for part := range slices.Chunk(m.Events[10:], 30) {
		other := send(t, s, "", randomText(random, 60))
		must(s.Append(ctx, chat, part...))
		ok(t, s.DeleteChat(ctx, other))
	}
	equal(t, "shelves", must(db.Column[int](s.home.DB.QueryRowContext(ctx, "SELECT count(*) FROM shelves"))), 4)
	for range 300 {
		query := string([]rune(m.Events[random.IntN(100)].Text)[random.IntN(50):][:1+random.IntN(10)])
		words := strings.Fields(fold(query))
		var got, want []int64
		for i, e := range slices.Backward(m.Events) {
			if len(words) > 0 && !slices.ContainsFunc(words, func(w string) bool { return !strings.Contains(fold(e.Text), w) }) {
				want = append(want, int64(i+1))
			}
		}
		for _, h := range must(s.Search(ctx, query, 0, 0)) {
			got = append(got, h.Seq)
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%q finds %v, want %v", query, got, want)
		}
	}
}

// Whatever a text holds, the index must not rule it out for a part of it.
func FuzzGrams(f *testing.F) {
	f.Add("before ", "Straße 北京abc", " after")
	f.Add("\u1109", "\u0301㍿ﷺ", "\u200d")
	f.Fuzz(func(t *testing.T, before, part, after string) {
		words := strings.Fields(fold(part))
		if !utf8.ValidString(before) || !utf8.ValidString(part) || !utf8.ValidString(after) || len(words) == 0 {
			t.Skip()
		}
		text := before + part + after
		indexed := slices.Collect(gramsOf(text).all())
		for _, gram := range queryGrams(words) {
			if !slices.Contains(indexed, gram) {
				t.Fatalf("the index of %q lacks a gram of %q", text, part)
			}
		}
		snippet, found := findWords(text, words)
		if !found || !strings.Contains(fold(snippet.Match), words[0]) || !utf8.ValidString(snippet.Before+snippet.Match+snippet.After) {
			t.Fatalf("%q in %q gives %+v", part, text, snippet)
		}
	})
}

func FuzzList(f *testing.F) {
	f.Add([]byte{0, 2, 1, 3}, uint8(1))
	f.Add([]byte{255, 255, 255, 255, 255, 255, 255, 255, 255, 1}, uint8(0))
	f.Fuzz(func(t *testing.T, data []byte, nth uint8) {
		if ids, ok := readList(data, int(nth), 0); len(ids) >= max(1, len(data)) || !ok && ids != nil {
			t.Fatalf("%d bytes give %v, %v", len(data), ids, ok)
		}
	})
}
