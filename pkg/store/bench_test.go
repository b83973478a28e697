package store

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"conch.example/conch.git/internal/drafts"
	"conch.example/conch.git/internal/home"
	"conch.example/conch.git/internal/home/db"
)

// sized runs a benchmark on three amounts.
func sized(b *testing.B, small, usual int, bench func(b *testing.B, n int)) {
	b.Run("small", func(b *testing.B) { bench(b, small) })
	b.Run("usual", func(b *testing.B) { bench(b, usual) })
	b.Run("tenfold", func(b *testing.B) { bench(b, 10*usual) })
}

// prose returns words that are as unevenly common as a language's.
func prose(random *rand.Rand, size int) string {
	words := rand.NewZipf(random, 1.1, 3, 50_000)
	var b strings.Builder
	for b.Len() < size {
		for n := words.Uint64()*2654435761%9_999_991 + 26; n > 0; n /= 26 {
			b.WriteByte('a' + byte(n%26))
		}
		b.WriteByte(' ')
	}
	return b.String()[:size]
}

// filled returns a home whose chats have five turns, each with an attachment. It
// writes the files itself, since Add would wait for the disk at each.
func filled(b *testing.B, chats int) *Store {
	s, ctx, random := newStore(b), b.Context(), rand.New(rand.NewPCG(1, 2))
	ok(b, s.home.Write(ctx, home.Durable, func(tx db.Querier) error {
		for range chats {
			chat := home.NewID()
			for turn := range 5 {
				body := prose(random, 2000)
				a := Attachment{ID: home.NewID(), Name: "notes.txt", Created: s.home.Stamp(), SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(body)))}
				a.Size = int64(len(body))
				meta := string(must(json.Marshal(a)))
				plant(b, s.Home(), a.path(), body)
				plant(b, s.Home(), path.Join(a.dir(), metaFile), meta)
				ok(b, db.Run(ctx, tx, "INSERT INTO attachments (id, created, size, meta) VALUES (?, ?, ?, ?)", a.ID, a.Created.UnixMicro(), a.Size, meta))
				must(s.insertMessage(ctx, tx, Message{
					Chat: chat, New: turn == 0, Attachments: []Claim{{a.ID, body}},
					Events: []Entry{said("please " + prose(random, 150)), said(prose(random, 1500))},
				}))
			}
		}
		return nil
	}))
	s.shelveNew(ctx)
	return s
}

// BenchmarkHome times what depends on the size of a home: 5, 200 and 2,000 chats.
func BenchmarkHome(b *testing.B) {
	sized(b, 5, 200, func(b *testing.B, chats int) {
		s, ctx := filled(b, chats), b.Context()
		chat := must(s.Chats(ctx, "", 1))[0].ID
		job := func(name string, do func() error) {
			b.Run(name, func(b *testing.B) {
				for b.Loop() {
					ok(b, do())
				}
			})
		}
		job("Open", func() error { return must(OpenExisting(ctx, s.Home())).Close() })
		job("Chats", func() error { return errorOf(s.Chats(ctx, "", 0)) })
		job("Attachments", func() error { return errorOf(s.attachments(ctx, Listing{})) })
		job("Events", func() error { return errorOf(s.Events(ctx, chat, 0, 0)) })
		job("SearchMiss", func() error { return errorOf(s.Search(ctx, "zyzzyva", 0, 0)) })
		job("SearchPage", func() error { return errorOf(s.Search(ctx, "please", 20, 0)) })
		job("SearchAll", func() error { return errorOf(s.Search(ctx, "please", 0, 0)) })
		job("Sweep", func() error { return errorOf(s.Sweep(ctx, SweepOptions{})) })
		job("Check", func() error { return errorOf(s.Check(ctx)) })
		job("SaveDraft", func() error { return drafts.Save(ctx, s.home, chat, drafts.Draft{Text: home.NewID()}) })
		job("AppendPiece", func() error { return errorOf(s.appendPieces(ctx, chat, Entry{Type: "piece"})) })
		job("AddAndRemove", func() error { return s.Remove(ctx, add(b, s, "a.txt", "words").ID) })
		job("SendAndDelete", func() error { return s.DeleteChat(ctx, send(b, s, "", "words")) })
	})
}

// BenchmarkFile times what depends on the size of an attachment: 2 KB, 3 MB and 30 MB.
func BenchmarkFile(b *testing.B) {
	sized(b, 2<<10, MaxSize/10, func(b *testing.B, size int) {
		s, ctx, body := newStore(b), b.Context(), prose(rand.New(rand.NewPCG(1, 2)), size)
		job := func(name string, do func(Attachment)) {
			b.Run(name, func(b *testing.B) {
				b.SetBytes(int64(size))
				for a := add(b, s, "a.txt", body); b.Loop(); {
					do(a)
				}
			})
		}
		job("AddAndRemove", func(Attachment) { ok(b, s.Remove(ctx, add(b, s, "a.txt", body).ID)) })
		job("Copy", func(a Attachment) { ok(b, s.CopyAttachment(ctx, io.Discard, a.ID)) })
	})
}

// BenchmarkIndex sends texts of 10 KB until search has taken 0.1, 1 and 10 MB.
func BenchmarkIndex(b *testing.B) {
	sized(b, 10, 105, func(b *testing.B, texts int) {
		s, random, m := newStore(b), rand.New(rand.NewPCG(1, 2)), Message{New: true}
		for range texts {
			m.Events = append(m.Events, Entry{Type: "message", Text: prose(random, 10_000)})
		}
		b.SetBytes(int64(texts) * 10_000)
		for b.Loop() {
			must(s.Send(b.Context(), m))
		}
	})
}

// BenchmarkDraftDuringUploads saves a draft over and over during 1, 2 and 20
// uploads of 30 MB.
func BenchmarkDraftDuringUploads(b *testing.B) {
	sized(b, 1, 2, func(b *testing.B, uploads int) {
		s, ctx, body := newStore(b), b.Context(), bytes.Repeat([]byte("0123456789abcde\n"), MaxSize/16)
		var saves []time.Duration
		for b.Loop() {
			var uploading sync.WaitGroup
			for range uploads {
				uploading.Go(func() { must(s.Add(ctx, bytes.NewReader(body), Upload{Name: "a.log"})) })
			}
			done := make(chan struct{})
			go func() { uploading.Wait(); close(done) }()
			for running := true; running; {
				start := time.Now()
				ok(b, drafts.Save(ctx, s.home, drafts.NewChat, drafts.Draft{Text: home.NewID()}))
				saves = append(saves, time.Since(start))
				select {
				case <-done:
					running = false
				case <-time.After(10 * time.Millisecond):
				}
			}
			b.StopTimer()
			must(s.Sweep(ctx, SweepOptions{OlderThan: time.Nanosecond}))
			b.StartTimer()
		}
		slices.Sort(saves)
		b.ReportMetric(saves[len(saves)/2].Seconds()*1000, "median-ms")
		b.ReportMetric(slices.Max(saves).Seconds()*1000, "slowest-ms")
	})
}
