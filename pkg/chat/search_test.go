package chat_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"conch.example/conch.git/pkg/chat"
	"conch.example/conch.git/pkg/engines"
)

func TestSearchFindsOnlyWhatTheChatShows(t *testing.T) {
	f := setUp(t)
	finds := func(want string) {
		t.Helper()
		hits, err := f.store.Search(f.ctx, "qq", 0, 0)
		f.ok(err)
		var found []string
		for _, h := range hits {
			found = append(found, h.Snippet.After)
		}
		slices.Sort(found)
		same(t, "hits", strings.Join(found, " "), want)
	}
	replies := func(text string) {
		f.api.then(func(_ context.Context, _ engines.Request, emit func(engines.Event)) error {
			emit(engines.Event{Text: text})
			return nil
		})
	}
	earlier, kept, dropped := f.add("a", "qqearlier"), f.add("b", "qqkept"), f.add("c", "qqdropped")
	f.say("first", earlier)
	replies("qqreply1")
	f.say("qqwords1", earlier, kept, dropped)
	finds("dropped earlier kept reply1 words1")

	replies("qqreply2")
	f.retry(chat.Message{})
	finds("dropped earlier kept reply2 words1")

	// Until an edit is done, the try before it stays.
	f.api.then(failing("qqhalf", engines.Failed))
	f.send(chat.Message{Text: "qqwords2", Replaces: 2, Attachments: []string{kept}})
	finds("dropped earlier half kept reply2 words1 words2")
	f.api.then(failing("", engines.Failed))
	f.send(chat.Message{Text: "qqwords3", Replaces: 2, Attachments: []string{kept}})
	finds("dropped earlier kept reply2 words1 words3")
	replies("qqreply3")
	f.retry(chat.Message{})
	finds("earlier kept reply3 words3")

	f.say("again", dropped)
	finds("dropped earlier kept reply3 words3")
}
