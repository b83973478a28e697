package store_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"conch.example/conch.git/pkg/store"
)

func Example() {
	ctx := context.Background()
	home, err := os.MkdirTemp("", "conch")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(home)
	s, err := store.Open(ctx, home)
	if err != nil {
		log.Panic(err)
	}
	defer s.Close()

	const notes = "Order more paper by Friday."
	a, err := s.Add(ctx, strings.NewReader(notes), store.Upload{Name: "notes.txt"})
	if err != nil {
		log.Panic(err)
	}
	sent, err := s.Send(ctx, store.Message{
		New:         true,
		Title:       "Supplies",
		Events:      []store.Entry{{Type: "user.message", Payload: []byte(`{"text":"What is due?"}`), Text: "What is due?"}},
		Attachments: []store.Claim{{ID: a.ID, Text: notes}},
	})
	if err != nil {
		log.Panic(err)
	}
	hits, err := s.Search(ctx, "frid", 10, 0)
	if err != nil {
		log.Panic(err)
	}
	for _, h := range hits {
		fmt.Printf("%s, %s: %s\n", h.Title, h.Name, h.Snippet.Match)
	}
	fmt.Println(s.DeleteChat(ctx, sent.Chat))
	// Output:
	// Supplies, notes.txt: Frid
	// <nil>
}
