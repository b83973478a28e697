package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"strings"
	"sync"

	"conch.example/conch.git/internal/home"
	"conch.example/conch.git/pkg/store"
)

func entry(kind, text string) store.Entry {
	return store.Entry{Type: kind, Text: text, Payload: must(json.Marshal(map[string]string{"text": text}))}
}

// fill makes chats of five turns. Nine of each chat's ten attachments are sent;
// one in 500 is long, and one chat in ten is in Chinese characters.
func fill(ctx context.Context, s *store.Store, chats int, source string) {
	corpus := readCorpus(source)
	const workers = 8 // They share their waits for the disk.
	var wg sync.WaitGroup
	for w := range workers {
		wg.Go(func() {
			for n := w; n < chats; n += workers {
				fillChat(ctx, s, n, corpus)
			}
		})
	}
	wg.Wait()
}

func fillChat(ctx context.Context, s *store.Store, n int, corpus string) {
	random := rand.New(rand.NewPCG(uint64(n), 0))
	han := rand.NewZipf(random, 1.1, 5, 3000)
	text := func(usual int) string {
		size := usual/2 + random.IntN(usual)
		if n%10 != 0 {
			return strings.ToValidUTF8(corpus[random.IntN(len(corpus)-size):][:size], "")
		}
		var b strings.Builder
		for b.Len() < size {
			b.WriteRune('一' + rune(han.Uint64()))
		}
		return b.String()
	}
	chat := home.NewID()
	for turn := range 5 {
		m := store.Message{Chat: chat, New: turn == 0, Title: text(40), Engine: "mock"}
		m.Events = []store.Entry{entry("user.message", text(150)), entry("reply", text(800))}
		for i := range 2 {
			size := 1000
			if random.IntN(500) == 0 {
				size = 100_000
			}
			body := text(size)
			a := must(s.Add(ctx, strings.NewReader(body), store.Upload{Name: fmt.Sprintf("notes-%d-%d%d.txt", n, turn, i)}))
			if turn+i > 0 {
				m.Attachments = append(m.Attachments, store.Claim{ID: a.ID, Text: body})
			}
		}
		must(s.Send(ctx, m))
	}
}

func readCorpus(source string) string {
	var corpus strings.Builder
	tree := os.DirFS(source)
	must(0, fs.WalkDir(tree, ".", func(name string, e fs.DirEntry, err error) error {
		if err == nil && e.Type().IsRegular() && strings.HasSuffix(name, ".go") {
			corpus.Write(must(fs.ReadFile(tree, name)))
		}
		return err
	}))
	return corpus.String()
}
