package chat_test

import (
	"context"
	"fmt"
	"testing"

	"conch.example/conch.git/pkg/chat"
	"conch.example/conch.git/pkg/engines"
)

func TestAnotherServerIsAnotherProvider(t *testing.T) {
	f := setUp(t)
	f.api.host = "localhost"
	f.say("1", f.add("private.txt", "for this machine"))
	f.api.then(failing("", engines.NotReady))
	f.send(chat.Message{Text: "2"})

	f.api.host = "hosted.example"
	for _, send := range []func(context.Context, chat.Message) (*chat.Reply, error){f.Send, f.Retry} {
		_, err := send(f.ctx, chat.Message{Chat: f.chat, Text: "3"})
		has(t, fmt.Sprint(err), "with api at localhost", "now hosted.example")
	}
	same(t, "requests", len(f.api.requests), 2)

	has(t, told(f.send(chat.Message{Text: "3", Choice: chat.Choice{Engine: "api"}})), "from localhost to hosted.example", "not sent: private.txt")
	f.say("4")
	lacks(t, fmt.Sprint(f.api.last()), "for this machine")

	f.api.host = "localhost"
	has(t, told(f.say("5")), "from hosted.example to localhost")
}

func TestABadAddressDoesNotHideAMove(t *testing.T) {
	f := setUp(t)
	f.api.host = "localhost"
	f.say("1")
	f.api.host = ""
	f.api.then(failing("", engines.NotReady))
	f.send(chat.Message{Text: "2"})
	f.api.host = "hosted.example"
	_, err := f.Send(f.ctx, chat.Message{Chat: f.chat, Text: "3"})
	has(t, fmt.Sprint(err), "with api at localhost")
}

func TestAChatWithNoHostOnRecordGoesOn(t *testing.T) {
	f := setUp(t)
	f.say("1", f.add("a.txt", "still here"))
	f.api.host = "hosted.example"
	same(t, "notices", told(f.say("2")), "")
	has(t, f.api.last().Messages[0].Block, "still here")
}

func TestACloudModelIsAnotherProvider(t *testing.T) {
	f := setUp(t)
	f.api.host, f.api.relays = "localhost", map[string]string{"mock-text": "cloud.example"}
	f.say("1", f.add("private.txt", "for this machine"))
	has(t, told(f.send(chat.Message{Text: "2", Choice: chat.Choice{Model: "mock-text"}})), "from localhost to cloud.example", "not sent: private.txt")
	same(t, "notices of the next turn", told(f.say("3")), "")
	lacks(t, fmt.Sprint(f.api.last()), "for this machine")
}

func TestHandoffAndResend(t *testing.T) {
	f := setUp(t)
	id := f.add("private.txt", "for the first provider")
	f.say("1", id, f.add("a.png", picture(8)))

	to := chat.Choice{Engine: "other"}
	p, err := f.Plan(f.ctx, chat.Message{Chat: f.chat, Choice: to}, nil)
	f.ok(err)
	same(t, "kind", p.Notices[0].Kind, "handoff")
	same(t, "offered", p.Notices[0].Attachments[0].ID, id)

	has(t, told(f.send(chat.Message{Text: "2", Choice: to})), "from api to other", "private.txt, a.png")
	same(t, "notices of the next turn", told(f.say("3")), "")
	req := f.other.last()
	same(t, "words", words(req), "1|ok|2|ok|3")
	has(t, req.Messages[0].Block, `name="private.txt" note="It was sent to another provider`)
	lacks(t, fmt.Sprint(req), "for the first provider")
	same(t, "pictures", len(req.Messages[0].Pictures), 0)

	f.say("4", id)
	has(t, f.other.last().Messages[6].Block, "for the first provider")
}

func TestAFailedMoveIsNoHandoff(t *testing.T) {
	f := setUp(t)
	f.say("1", f.add("a.txt", "still here"))
	f.other.then(failing("", engines.BadKey))
	f.send(chat.Message{Text: "2", Choice: chat.Choice{Engine: "other"}})
	r, err := f.Retry(f.ctx, chat.Message{Chat: f.chat, Choice: chat.Choice{Engine: "api"}})
	f.ok(err)
	f.ok(r.Wait())
	has(t, f.api.last().Messages[0].Block, "still here")
	same(t, "notices", told(f.lastTurn()), "")
}

func TestTypedKeysStayWithTheirProvider(t *testing.T) {
	f := setUp(t)
	f.api.then(func(_ context.Context, _ engines.Request, emit func(engines.Event)) error {
		emit(engines.Event{Text: "I see " + token})
		return nil
	})
	f.send(chat.Message{Text: "Use " + token, Settings: engines.Settings{System: "The key is " + token}})
	f.say("2")
	same(t, "words for the first provider", words(f.api.last()), "Use "+token+"|I see "+token+"|2")

	has(t, told(f.send(chat.Message{Text: "3", Choice: chat.Choice{Engine: "other"}})), "Message 1 first went to another provider")
	lacks(t, fmt.Sprint(f.other.last()), token)
	same(t, "notices of the next turn", told(f.say("4")), "")
	lacks(t, fmt.Sprint(f.other.last()), token)
	same(t, "the record", f.turns()[0].Text, "Use "+token)

	f.say("You may have " + token)
	has(t, words(f.other.last()), "You may have "+token)
}

func TestARetryElsewhereMasksTypedKeysForGood(t *testing.T) {
	f := setUp(t)
	f.say("Use " + token)
	for range 2 {
		has(t, told(f.retry(chat.Message{Choice: chat.Choice{Engine: "other"}})), "the keys in it")
		lacks(t, fmt.Sprint(f.other.last()), token)
	}
	f.say("2")
	lacks(t, fmt.Sprint(f.other.last()), token)

	f.say("Again " + token)
	f.retry(chat.Message{Choice: chat.Choice{Engine: "api"}})
	f.send(chat.Message{Text: "Edited " + token, Replaces: 3})
	has(t, words(f.api.last()), "Edited "+token)
}
