package server

import (
	"fmt"
	"image"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"conch.example/conch.git/internal/enginetest"
	"conch.example/conch.git/internal/home"
	"conch.example/conch.git/pkg/chat"
	"conch.example/conch.git/pkg/engines"
)

// awsKey is in two parts, so that no scanner takes this file for a leak.
const awsKey = "AKIA" + "Q3EGUK7XW2LMZ5RT"

func TestInfoHasTheLimits(t *testing.T) {
	start(t).do("GET /api/info", nil).is(http.StatusOK, `"protocol":7`, `"attachments":20`, `"attachmentBytes":31457280`, `"pasteFold":{"chars":1000,"lines":20}`, `"each":150000`)
}

func TestEnginesAnswerThoughOneHangs(t *testing.T) {
	onFakeClock(t, func(t *testing.T, g *gateway) {
		g.puppet.hangs = true
		var out struct {
			Engines []engines.Status
			Default chat.Choice
		}
		g.do("GET /api/engines", nil).into(&out)
		if e := out.Engines; !e[0].Ready || len(e[0].Models) == 0 || e[1].Ready || e[1].Problem.Message != "Puppet did not answer in time" || out.Default != (chat.Choice{Engine: "mock", Model: "mock"}) {
			t.Errorf("got %+v", out)
		}
	})
}

func TestTheOfferIsWhatAMessageWouldTake(t *testing.T) {
	g := start(t)
	for _, set := range []chat.Choice{{}, {Engine: "mock", Model: "mock-text"}, {Model: "mock-text"}} {
		g.Chat.Default, g.Chat.Engines = set, []engines.Engine{g.puppet, enginetest.Mock()}
		planned := must(chat.New(nil, g.Chat).Plan(t.Context(), chat.Message{}, nil))
		if offer := g.offer(t.Context(), engines.Check(t.Context(), g.Chat.Engines, true)); offer != planned.Choice {
			t.Errorf("with %v set, %v is offered and %v taken", set, offer, planned.Choice)
		}
	}
}

func TestPlanFollowsTheModel(t *testing.T) {
	g := start(t)
	picture, keys := g.add("shot.png", input("png-named.jpg")), g.add("keys.txt", "key "+awsKey)
	message := object{"text": "look", "attachments": []string{picture, keys}}
	g.do("POST /api/plan", message).is(http.StatusOK, `"status":"picture"`, `"kind":"redacted"`, `"prompt":""`, `"maxChars":400000`)
	message["model"], message["noRedact"] = "mock-text", []string{keys}
	g.do("POST /api/plan?prompt=true", message).is(http.StatusOK, `"kind":"unseen"`, awsKey, `look`)
	g.do("POST /api/plan", object{}).is(http.StatusOK, `"attachments":[]`)
	g.do("GET /api/conversations", nil).is(http.StatusOK, `"conversations":[]`)
}

func TestHandoffAndResend(t *testing.T) {
	g := start(t)
	file := g.add("notes.txt", "walrus")
	id := g.post(object{"attachments": []string{file}})
	g.turns(id)
	g.do("POST /api/plan", object{"conversationId": id, "engine": "puppet"}).is(http.StatusOK, `"kind":"handoff"`, file)
	g.post(object{"conversationId": id, "engine": "puppet", "attachments": []string{file}})
	g.puppet.end(nil)
	if turn := g.turns(id)[1]; turn.Attachments[0].ID != file || turn.Attachments[0].Chars != 6 {
		t.Errorf("got %+v", turn)
	}
}

func TestBadMessagesAreRefused(t *testing.T) {
	g := start(t)
	const send = "POST /api/conversations/send"
	for body, want := range map[string]string{
		`{"text":" "}`: "empty", ``: "empty", `{"text":`: "can't read", `{"text":"a"} {}`: "follows", `[]`: "it has a JSON array in place of an object",
		`{"attachments":"x"}`: "attachments has a JSON string in place of an array", `{"model":4}`: ": model has a JSON number in place of a string",
		`{"text":"K` + "\xf6" + `ln"}`: "not UTF-8", "\xff\xfe{\x00}\x00": "not UTF-8",
		`{"text":"a","attachment":["x"]}`: "unknown field", `{"type":"other","text":"a"}`: "conversation.send",
		`{"text":"a","engine":"nope"}`: "nope", `{"text":"a","model":"nope"}`: "no_model",
	} {
		g.do(send, strings.NewReader(body), "Content-Type", "application/json").is(http.StatusBadRequest, want)
	}
	g.do(send, object{"text": "a"}, "Content-Type", "text/plain").is(http.StatusUnsupportedMediaType)
	g.do("POST /api/sign-in", object{"code": strings.Repeat("a", smallJSON)}).is(http.StatusRequestEntityTooLarge, "1 MB")
	g.do("GET /api/conversations", nil).is(http.StatusOK, `"conversations":[]`)
	g.do(send, strings.NewReader("\ufeff"+`{"text":"a"}`+"\r\n"), "Content-Type", "application/json; charset=utf-8").is(http.StatusOK)
}

func TestDraftSurvivesRestartUntilSent(t *testing.T) {
	g := start(t)
	file, gone := g.add("a.txt", "a"), home.NewID()
	g.do("GET /api/drafts/new", nil).is(http.StatusOK, `"cards":[]`)
	g.do("PUT /api/drafts/new", object{"text": "so far", "data": object{"m": 1}, "cards": []object{{"id": file, "data": true}, {"id": gone, "name": "old.txt"}}}).is(http.StatusNoContent)
	g.halt()

	g = startAt(t, g.Store.Home())
	var draft object
	g.do("GET /api/drafts/new", nil).is(http.StatusOK, "so far", `"data":{"m":1}`, `"data":true`, `"size":1`, `"name":"old.txt","expired":true`).into(&draft)
	id := g.post(object{"text": "so far", "attachments": []string{file}, "clearDraft": true})
	g.do("GET /api/drafts/new", nil).is(http.StatusOK, `"text":""`)
	g.do("PUT /api/drafts/"+id, draft).is(http.StatusNoContent)
	g.do("GET /api/drafts/"+id, nil).is(http.StatusOK, "so far")
}

func TestChatsArePagedRenamedAndFound(t *testing.T) {
	g := start(t)
	old := g.post(object{"text": "turn 1", "attachments": []string{g.add("notes.txt", "a walrus")}})
	for i := 2; i <= 5; i++ {
		g.post(object{"conversationId": old, "text": fmt.Sprint("turn ", i)})
	}
	g.turns(old)
	recent := g.post(object{"text": "recent"})

	var page struct{ Next string }
	g.do("GET /api/conversations?limit=1", nil).is(http.StatusOK, recent).into(&page)
	if a := g.do("GET /api/conversations?limit=1&cursor="+page.Next, nil).is(http.StatusOK, old); strings.Contains(a.body, `"next"`) {
		t.Errorf("the last page has a next: %s", a.body)
	}
	for query, want := range map[string]string{"limit=2": "4 5 <4", "limit=2&before=4": "2 3 <2", "limit=2&before=2": "1 <0", "before=1": "<0", "before=99": "1 2 3 4 5 <0"} {
		var out struct {
			Turns   []chat.Turn
			Earlier int
		}
		g.do("GET /api/conversations/"+old+"?"+query, nil).into(&out)
		got := ""
		for _, turn := range out.Turns {
			got += fmt.Sprint(turn.Number, " ")
		}
		got += fmt.Sprint("<", out.Earlier)
		if got != want {
			t.Errorf("%s: got %s, want %s", query, got, want)
		}
	}
	for _, query := range []string{"limit=0", "limit=1001", "limit=x", "before=-1"} {
		g.do("GET /api/conversations/"+old+"?"+query, nil).is(http.StatusBadRequest)
	}

	g.do("PATCH /api/conversations/"+old, object{"title": " "}).is(http.StatusBadRequest)
	g.do("PATCH /api/conversations/"+old, object{"title": " Sea\nlife "}).is(http.StatusNoContent)
	g.do("GET /api/search?q=WALRUS", nil).is(http.StatusOK, `"title":"Sea life"`, `"name":"notes.txt"`, `"match":"walrus"`)
	g.do("GET /api/search?q=narwhal", nil).is(http.StatusOK, `"hits":[]`)
	for _, query := range []string{"100%", "a;b"} {
		g.do("GET /api/search?q="+query, nil).is(http.StatusBadRequest, "percent-encoded")
	}
	g.do("GET /api/search?q=", nil).is(http.StatusOK, `"hits":[]`)
}

func TestPreviews(t *testing.T) {
	g := start(t)
	for _, c := range []struct{ name, content, query, want string }{
		{"a.go", "package a\n", "", `[[{"tag":"span","class":"keyword","children":["package"]}," a"]]`},
		{"A.GO", "package a\n", "", `"language":"Go"`},
		{"a.txt", "<b>&", "", `"lines":[["<b>&"]]`},
		{"excel.csv", input("excel-1252.csv"), "", `["Renée","Köln","12,50 €"]`},
		{"bom.csv", "\ufeffa,b\r\n1,2\r\n", "", `"rows":[["a","b"],["1","2"]]`},
		{"a.tsv", "a\tb,c\n", "", `"rows":[["a","b,c"]]`},
		{"a.csv", "a,b\n", "?as=text", `"type":"text"`},
		{"wide.txt", "\xff\xfeh\x00\xe9\x00\n\x00", "", `"lines":[["hé"]]`},
		{"build.log", "\x1b[31mfailed\x1b[0m\n", "", `"lines":[["failed"]]`},
		{"keys.txt", awsKey, "?noRedact=true", awsKey},
		{"orders.xlsx", input("orders.xlsx"), "", `"extracted":true`},
		{"a.bin", "\x00\x01\x02\xff", "", `"type":"none"`},
	} {
		g.do("GET /api/attachments/"+g.add(c.name, c.content)+"/preview"+c.query, nil).is(http.StatusOK, c.want)
	}
	preview := "GET /api/attachments/" + g.add("keys.txt", awsKey) + "/preview"
	if a := g.do(preview, nil).is(http.StatusOK); strings.Contains(a.body, awsKey) {
		t.Errorf("the key shows: %s", a.body)
	}
	g.do(preview+"?cursor=-1.0", nil).is(http.StatusBadRequest)
}

func TestPreviewShowsALongLineAfterAShortOne(t *testing.T) {
	g := start(t)
	preview := "GET /api/attachments/" + g.add("a.txt", "[…]\n[…]\nshort\n"+strings.Repeat("long ", (1<<20)/2)) + "/preview"
	var first struct{ Next string }
	g.do(preview, nil).is(http.StatusOK, "short").into(&first)
	g.do(preview+"?cursor="+first.Next, nil).is(http.StatusOK, "long long", `"first":4`)
}

func TestThumbnails(t *testing.T) {
	g := start(t)
	a := g.do("GET "+g.linksOf(g.add("long.png", input("long-screenshot.png"))).Thumbnail, nil).is(http.StatusOK)
	size, format, err := image.DecodeConfig(strings.NewReader(a.body))
	if err != nil || a.header.Get("Content-Type") != "image/"+format || size.Width > 1000 || size.Height > 1500 || !strings.Contains(a.header.Get("Content-Security-Policy"), "sandbox") {
		t.Errorf("got %v, %v, %v", size, err, a.header)
	}
	if kept := g.do(a.line, nil).is(http.StatusOK); kept.body != a.body || kept.header.Get("Content-Type") != "image/"+format {
		t.Errorf("the second answer differs: %v", kept.header)
	}
	g.do("GET "+strings.Replace(g.linksOf(g.add("a.txt", "text")).URL, "?", "/thumbnail?", 1), nil).is(http.StatusNotFound, "no_picture")
	g.do("GET "+g.linksOf(g.add("half.png", input("half-downloaded.png"))).Thumbnail, nil).is(http.StatusNotFound, "no_picture")
	if link := g.linksOf(g.add("cat.png", input("cat.png"))); link.Thumbnail != "" {
		t.Errorf("HTML has the thumbnail %s", link.Thumbnail)
	}
}

func TestSweepsAtStartAndAgain(t *testing.T) {
	g := start(t)
	g.halt()
	crash := func() {
		if err := os.MkdirAll(filepath.Join(g.Store.Home(), "tmp", home.NewID()), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	crash()
	g = startAt(t, g.Store.Home())
	g.wantNothingStored()
	g.halt()

	g = startAt(t, g.Store.Home(), func(ts *times) { ts.sweep = 20 * time.Millisecond })
	for range 2 {
		crash()
		g.wantNothingStored()
	}
}
