package chat_test

import (
	"archive/zip"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"conch.example/conch.git/pkg/chat"
	"conch.example/conch.git/pkg/plan"
	"conch.example/conch.git/pkg/prompt"
)

var animals = []string{"heron", "walrus", "badger", "lynx"}

// manual is long, and says one thing of each animal, far apart.
func manual() string {
	var b strings.Builder
	for i := range 400 {
		fmt.Fprintf(&b, "## Section %d\n\nRoutine paragraph %d goes over ordinary matters at some length, as many before it did.\n\n", i, i)
		if i%100 == 50 {
			fmt.Fprintf(&b, "The %s eats at dawn.\n\n", animals[i/100])
		}
	}
	return b.String()
}

func small(o *chat.Options) { o.Budget = plan.Budget{Each: 4000, Total: 4000} }

// newest returns the block of the message that an engine got last.
func newest(s *spy) string {
	messages := s.last().Messages
	return messages[len(messages)-1].Block
}

func TestLaterQuestionsAddWhatAnswersThem(t *testing.T) {
	f := setUp(t, small)
	f.say("What about the heron?", f.add("manual.md", manual()), f.add("whole.txt", "The walrus is sent whole."))
	has(t, newest(f.api), "The heron eats")
	lacks(t, newest(f.api), "The walrus eats")

	p, err := f.Plan(f.ctx, chat.Message{Chat: f.chat, Text: "And the walrus?"}, nil)
	f.ok(err)
	turn := f.again().say("And the walrus?")
	added := newest(f.api)
	has(t, added, "The walrus eats")
	lacks(t, added, "sent whole")
	has(t, p.Prompt, added)
	has(t, told(turn), "Added for this question: manual.md#")
	same(t, "within a quarter", p.Usage.Chars > 0 && p.Usage.Chars <= 1000, true)
	same(t, "cards", len(turn.Attachments), 0)

	for _, words := range []string{"Once more, the walrus?", "And the heron?", "Thanks!"} {
		same(t, "notices", told(f.say(words)), "")
		same(t, "added for "+words, newest(f.api), "")
	}
	same(t, "the history", f.api.last().Messages[2].Block, added)

	f.send(chat.Message{Text: "And the badger?", Choice: chat.Choice{Engine: "other"}})
	lacks(t, fmt.Sprint(f.other.last().Messages), "eats at dawn")
	f.send(chat.Message{Text: "And the lynx?", Choice: chat.Choice{Engine: "api"}})
	lacks(t, fmt.Sprint(f.api.last().Messages), "eats at dawn")
}

func TestAnExcerptThatGaveWayStillAnswersQuestions(t *testing.T) {
	f := setUp(t)
	f.send(chat.Message{Text: "1", Choice: chat.Choice{Model: "mock-small"}, Inputs: piped("a.txt", strings.Repeat("Nothing new today.\n", 9000)+"The walrus sleeps.\n")})
	var all string
	for i := 0; i < 30 && all == ""; i++ {
		all += told(f.say(strings.Repeat("qq ", 150)))
	}
	has(t, all, "to make room: a.txt. Of a file that was cut, each question still adds")
	f.say("Where is the walrus?")
	messages := f.api.last().Messages
	has(t, messages[len(messages)-1].Block, "The walrus sleeps.")
}

func TestAPickedPlaceIsRemembered(t *testing.T) {
	f := setUp(t, small)
	id := f.add("manual.md", manual())
	f.api.then(failing("", "bad_key"))
	f.send(chat.Message{Text: "What about the heron?", Attachments: []string{id}, Places: map[string]string{id: "1-800"}})
	r, err := f.Retry(f.ctx, chat.Message{Chat: f.chat})
	f.ok(err)
	f.ok(r.Wait())
	f.say("And the walrus, and the lynx?")
	has(t, newest(f.api), "The walrus eats")
	same(t, "place", f.say("The lynx!", id).Attachments[0].Place, "1-800")
	lacks(t, fmt.Sprint(f.api.requests), "The lynx eats")

	f.send(chat.Message{Text: "The lynx!", Attachments: []string{id}, Places: map[string]string{id: ""}})
	has(t, newest(f.api), "The lynx eats")
}

// folder writes files that don't all fit a small budget, one for each animal.
func folder(f *fixture) (inputs []prompt.Input) {
	dir := f.t.TempDir()
	for i := range 40 {
		path, text := filepath.Join(dir, fmt.Sprint("file", i, ".txt")), strings.Repeat(fmt.Sprintln("Routine line of file", i), 30)
		if i >= 36 {
			text += "The " + animals[i-36] + " eats at dawn.\n"
		}
		f.ok(os.WriteFile(path, []byte(text), 0o600))
		inputs = append(inputs, file(path, true))
	}
	return inputs
}

func TestLaterQuestionsReadAFoldersUnchangedFiles(t *testing.T) {
	f := setUp(t, small)
	inputs := folder(f)
	turn := f.send(chat.Message{Text: "What about the heron?", Inputs: slices.Values(inputs)})
	same(t, "card", fmt.Sprint(len(turn.Attachments), " ", turn.Attachments[0].Name, " ", turn.Attachments[0].Status), "1 40 files partial")
	has(t, newest(f.api), "The heron eats")
	lacks(t, newest(f.api), "The walrus eats")

	f.ok(os.WriteFile(inputs[38].Path, []byte("The badger was never attached.\n"), 0o600))
	f.ok(os.Remove(inputs[39].Path))
	has(t, told(f.again().say("And the walrus, the badger and the lynx?")), "file37.txt")
	has(t, newest(f.api), "The walrus eats")
	lacks(t, newest(f.api), "badger")
}

func TestLaterReadingsMaskAsTheFirstDid(t *testing.T) {
	f := setUp(t)
	diff := "diff --git a/private.txt b/private.txt\n--- a/private.txt\n+++ b/private.txt\n@@ -1 +1 @@\n-old\n+an ignored hunk\n"
	inputs := slices.Collect(piped("vault/db.txt", "user=correcthorse\n", "change.diff", diff))
	inputs[0].Credential, inputs[1].Ignored = true, func(path string) bool { return path == "private.txt" }
	f.api.then(failing("", "bad_key"))
	turn := f.send(chat.Message{Inputs: slices.Values(inputs)})
	r, err := f.again().Retry(f.ctx, chat.Message{Chat: f.chat})
	f.ok(err)
	f.ok(r.Wait())
	f.chat = ""
	f.say("In another chat", turn.Attachments[0].ID, turn.Attachments[1].ID)
	for _, req := range f.api.requests {
		has(t, req.Messages[0].Block, "user=", "change.diff")
		lacks(t, req.Messages[0].Block, "correcthorse")
		lacks(t, req.Messages[0].Block, "an ignored hunk")
	}
}

// A card is whole only if the model has all of it, and its warnings name only its own files.
func TestEachCardTellsOfItsOwnLosses(t *testing.T) {
	t.Parallel()
	f, random := setUp(t), rand.New(rand.NewPCG(1, 2))
	for range 40 {
		var ids []string
		marks := make([][]string, 3)
		for card := range marks {
			var data strings.Builder
			z := zip.NewWriter(&data)
			for i := range 1 + random.IntN(3) {
				mark := fmt.Sprintf("card%dfile%d", card, i)
				header, content := &zip.FileHeader{Name: mark + ".txt"}, strings.Repeat(mark+" holds this line\n", 1<<random.IntN(9))
				marks[card] = append(marks[card], content)
				switch random.IntN(8) {
				case 0:
					header.Flags = 1 // encrypted
				case 1:
					header.Name, content = mark+".png", picture(300)
				}
				w, err := z.CreateHeader(header)
				f.ok(err)
				fmt.Fprint(w, content)
			}
			f.ok(z.Close())
			ids = append(ids, f.add(fmt.Sprintf("card%d.zip", card), data.String()))
		}
		p, err := f.Plan(f.ctx, chat.Message{Attachments: ids, Choice: chat.Choice{Model: "mock-text"}, Budget: &plan.Budget{Total: 1000 << random.IntN(6)}}, nil)
		f.ok(err)
		for card, a := range p.Attachments {
			allSent := !slices.ContainsFunc(marks[card], func(content string) bool { return !strings.Contains(p.Prompt, content) })
			same(t, fmt.Sprint("whole, with ", a.Warnings), a.Status == prompt.Whole, allSent)
			same(t, fmt.Sprint("has warnings: ", a.Status, a.Warnings), len(a.Warnings) > 0, !allSent)
			for other := range marks {
				if other != card {
					lacks(t, fmt.Sprint(a.Warnings), fmt.Sprint("card", other))
				}
			}
		}
	}
}
