package server

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"conch.example/conch.git/internal/drafts"
	"conch.example/conch.git/pkg/chat"
	"conch.example/conch.git/pkg/store"
)

func (g *gateway) edit(id string, e object) (d drafts.Draft) {
	g.t.Helper()
	g.do("PATCH /api/drafts/"+id, e).into(&d)
	return d
}

func typed(from, to string) object { return object{"text": object{"from": from, "to": to}} }

func sendOf(d drafts.Draft) object { return object{"send": object{"revision": d.Revision}} }

// draftWhen returns a draft once its send has a status.
func (g *gateway) draftWhen(id, status string) (d drafts.Draft) {
	g.t.Helper()
	eventually(g.t, "a send that is "+status, func() bool {
		d = drafts.Draft{}
		g.do("GET /api/drafts/"+id, nil).into(&d)
		return d.Send != nil && d.Send.Status == status
	})
	return d
}

func want[T comparable](t *testing.T, what string, got, wanted T) {
	t.Helper()
	if got != wanted {
		t.Errorf("%s: got %v, want %v", what, got, wanted)
	}
}

func TestARevisionIsSentOnce(t *testing.T) {
	g := start(t)
	first := object{"editor": "tab", "number": 1, "text": object{"from": "", "to": "Once"}, "add": []object{{"id": g.add("a.txt", "a")}}}
	g.edit("new", first)
	d := g.edit("new", first)
	g.do(fmt.Sprint("GET /api/drafts/new?unless=", d.Revision), nil).is(http.StatusNoContent)
	g.do("PATCH /api/drafts/new", object{"send": object{"revision": d.Revision - 1}}).is(http.StatusConflict, "draft_changed")
	var tabs sync.WaitGroup
	for range 4 {
		tabs.Go(func() { g.edit("new", sendOf(d)) })
	}
	tabs.Wait()
	id := g.draftWhen("new", "sent").Send.Chat

	g.edit("new", first)
	g.edit("new", sendOf(d))
	left := g.edit("new", typed("Once", "Once more"))
	want(t, "what is left", fmt.Sprint(left.Text, " ", len(left.Cards)), "more 0")
	turns := g.turns(id)
	want(t, "the message", fmt.Sprint(len(turns), " ", turns[0].Text, " ", len(turns[0].Attachments)), "1 Once 1")
	want(t, "chats", len(must(g.Store.Chats(t.Context(), "", 0))), 1)
}

func TestASendWaitsForUploadsAndTheReplyAcrossARestart(t *testing.T) {
	g := start(t)
	id := g.post(object{"text": "First", "engine": "puppet"})
	g.edit(id, object{"add": []object{{"key": "late", "name": "late.txt", "status": "uploading"}}})
	d := g.edit(id, typed("", "Second"))
	g.edit(id, object{"send": object{"revision": d.Revision, "engine": "mock"}})
	g.edit(id, typed("", "Third"))
	g.edit(id, object{"add": []object{{"id": g.add("stays.txt", "stays")}}})
	d = g.edit(id, object{"change": []object{{"key": "late", "id": g.add("late.txt", "late"), "problem": "none"}}})
	want(t, "during the reply", d.Send.Status, "waiting")
	g.halt()

	g = startAt(t, g.Store.Home())
	d = g.draftWhen(id, "sent")
	want(t, "what is left", fmt.Sprint(d.Text, " ", len(d.Cards), " ", d.Cards[0].Name), "Third 1 stays.txt")
	turns := g.turns(id)
	want(t, "the message", fmt.Sprint(len(turns), " ", turns[1].Text, " ", turns[1].Attachments[0].Name), "2 Second late.txt")
}

func TestAHeldSendGivesItsWordsBack(t *testing.T) {
	g := start(t)
	key := "ghp_" + strings.Repeat("Zx81Qm4Lw7Tn", 3)
	many := []object{}
	for i := range store.MaxAttachments + 2 {
		many = append(many, object{"id": g.add(fmt.Sprint(i, ".txt"), "x")})
	}
	long := g.add("long.txt", strings.Repeat("A line of a long text.\n", 50_000))
	for code, c := range map[string]struct {
		text    string
		cards   []object
		consent object
	}{
		"stuck":    {"words", []object{{"key": "k", "name": "a", "status": "failed", "problem": "It broke."}}, object{"without": []string{"k"}}},
		"warned":   {"words", []object{{"id": long}}, object{"warned": []string{long}}},
		"key":      {key, []object{}, object{"withKeys": true}},
		"too_many": {"words", many, nil},
	} {
		g.do("PUT /api/drafts/new", object{"text": c.text}).is(http.StatusNoContent)
		g.edit("new", sendOf(g.edit("new", object{"add": c.cards})))
		d := g.draftWhen("new", "held")
		want(t, "the reason", d.Send.Why.Code, code)
		want(t, code+" draft", fmt.Sprint(d.Text, len(d.Cards)), fmt.Sprint(c.text, len(c.cards)))
		if c.consent != nil {
			c.consent["revision"] = d.Revision
			g.edit("new", object{"send": c.consent})
			want(t, code+" message", g.turns(g.draftWhen("new", "sent").Send.Chat)[0].Text, c.text)
		}
	}
}

func TestWhatIsReplacedStaysUntilTheNewReplyIsDone(t *testing.T) {
	g := start(t)
	id := g.post(object{"text": "Tides?", "engine": "puppet", "attachments": []string{g.add("a.txt", "a")}})
	try := func(reply string, err error) chat.Turn {
		g.puppet.say(reply)
		g.puppet.end(err)
		turns := g.turns(id)
		want(t, "turns", len(turns), 1)
		return turns[0]
	}
	try("Twice a day.", nil)
	retry := "POST /api/conversations/" + id + "/retry"
	g.do(retry, nil).is(http.StatusConflict, "nothing_to_retry")
	g.do(retry, object{"evenIfDone": true}).is(http.StatusNoContent)
	want(t, "after a failed retry", try("A longer start that breaks", errors.New("cut")).Previous.Reply, "Twice a day.")

	g.do("POST /api/conversations/send", object{"conversationId": id, "text": "Waves?", "replaces": 2}).is(http.StatusConflict, "not_last")
	g.post(object{"conversationId": id, "text": "Waves?", "replaces": 1})
	turn := try("Wind", errors.New("cut"))
	want(t, "after a failed edit", fmt.Sprint(turn.Text, len(turn.Attachments), turn.Previous.Text, len(turn.Previous.Attachments)), "Waves?0Tides?1")
	g.do(retry, nil).is(http.StatusNoContent)
	turn = try("Wind makes them.", nil)
	want(t, "at last", fmt.Sprint(turn.Text, turn.Reply, turn.Previous), "Waves?Wind makes them.<nil>")
}
