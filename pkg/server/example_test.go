package server_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"os"

	"conch.example/conch.git/pkg/server"
	"conch.example/conch.git/pkg/store"
)

func Example() {
	ctx, stop := context.WithCancel(context.Background())
	home, _ := os.MkdirTemp("", "conch")
	defer os.RemoveAll(home)
	s, err := store.Open(ctx, home)
	if err != nil {
		log.Panic(err)
	}
	defer s.Close()
	l, err := server.Listen(ctx, "127.0.0.1:0")
	if err != nil {
		log.Panic(err)
	}
	served := make(chan error)
	go func() { served <- server.New(server.Options{Store: s, Token: "a-long-secret"}).Serve(ctx, l) }()

	for _, token := range []string{"a-guess", "a-long-secret"} {
		req, _ := http.NewRequest(http.MethodGet, "http://"+l.Addr().String()+"/api/info", nil)
		req.Header.Set("Authorization", "Bearer "+token)
		if resp, err := http.DefaultClient.Do(req); err == nil {
			fmt.Println(resp.Status)
			_ = resp.Body.Close()
		}
	}
	stop()
	fmt.Println(<-served)
	// Output:
	// 401 Unauthorized
	// 200 OK
	// <nil>
}
