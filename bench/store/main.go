// Store makes a large home for bench/store.sh, and does one thing in it.
//
//	store HOME fill CHATS SOURCE   ten attachments and ten messages a chat, cut
//	                               from the Go files under SOURCE
//	store HOME open                all of one chat
//	store HOME send                a first message, in a new chat
//	store HOME stream              the same, and a reply in 1,000 pieces
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strconv"

	"conch.example/conch.git/internal/drafts"
	"conch.example/conch.git/internal/home"
	"conch.example/conch.git/pkg/store"
)

func must[T any](v T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return v
}

func main() {
	ctx, job, args := context.Background(), os.Args[2], os.Args[3:]
	s := must(store.Open(ctx, os.Args[1]))
	defer s.Close()
	switch job {
	case "fill":
		fill(ctx, s, must(strconv.Atoi(args[0])), args[1])
	case "open":
		chat := must(s.Chats(ctx, "", 10))[9].ID
		must(drafts.Read(ctx, s.Internal(), chat))
		must(0, s.EachAttachment(ctx, store.Listing{Chat: chat, Intact: true}, func(store.Attachment) error { return nil }))
		fmt.Println(len(must(s.Events(ctx, chat, 0, 0))), "events")
	case "send", "stream":
		chat := home.NewID()
		defer must(s.Internal().HoldTurn(ctx, chat, true))()
		must(s.Send(ctx, store.Message{Chat: chat, New: true, Events: []store.Entry{entry("user.message", "Why does this test fail?")}}))
		for i := 0; job == "stream" && i < 1000; i++ {
			must(s.Append(ctx, chat, store.Entry{Piece: true, Type: "piece", Payload: []byte(`{"text":"some words "}`)}))
		}
	default:
		log.Panicf("unknown job %q", job)
	}
}
