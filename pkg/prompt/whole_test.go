package prompt

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"math/rand/v2"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"conch.example/conch.git/internal/excerpt"
	"conch.example/conch.git/internal/tokens"
	"conch.example/conch.git/pkg/plan"
)

func photo(t *testing.T, side, shade int) string {
	picture := image.NewGray(image.Rect(0, 0, side, side))
	picture.SetGray(0, 0, color.Gray{Y: uint8(shade)})
	var data bytes.Buffer
	if err := png.Encode(&data, picture); err != nil {
		t.Fatal(err)
	}
	return data.String()
}

// numbered returns lines that say which file and line they are.
func numbered(name string, lines int) string {
	var text strings.Builder
	for i := range lines {
		fmt.Fprintf(&text, "%s says %d\n", name, i+1)
	}
	return text.String()
}

func TestWholeMeansThatNothingWasLost(t *testing.T) {
	rng := rand.New(rand.NewPCG(21, 22))
	seen := map[Status]int{}
	for range 400 {
		var inputs []Input
		texts, flawed := map[string]string{}, map[string]bool{}
		for i := range 1 + rng.IntN(3) {
			archive := fmt.Sprintf("a%d.zip", i)
			var members []string
			for j := range 1 + rng.IntN(6) {
				name := fmt.Sprintf("f%d%d.txt", i, j)
				content := numbered(name, 1+rng.IntN(1<<rng.IntN(9)))
				switch rng.IntN(16) {
				case 0:
					name, content, flawed[archive] = name+".png", photo(t, 200, j), true
				case 1:
					name, content, flawed[archive] = name+".docx", zipOf(t, "word/document.xml", "<w:document><w:bo")[:60], true
				case 2:
					name, content, flawed[archive] = name+".zip", zipOf(t, "inner.txt", "inner"), true
				default:
					texts[archive+"/"+name] = content
				}
				members = append(members, name, content)
			}
			inputs = append(inputs, file(archive, zipOf(t, members...)))
		}
		budget := &plan.Budget{Each: rng.Int64N(1 << (8 + rng.IntN(8))), Total: rng.Int64N(1 << (9 + rng.IntN(8)))}
		parts, block := compose(t, Options{Budget: budget, Words: "says 7"}, inputs...)
		for _, root := range parts {
			lost, omitted := flawed[root.Name], 0
			for _, member := range root.Files {
				text, isText := texts[member.Name]
				arrived := strings.Contains(block, ">\n"+text+"</attachment>")
				if isText && arrived != (member.Status == Whole) || isText && (member.Status == Cut) != hasWarning(member, TooLong) {
					t.Fatalf("%+v: %s is %s with %v, and arrived: %v", budget, member.Name, member.Status, member.Warnings, arrived)
				}
				lost = lost || isText && !arrived
				if member.Status == Omitted {
					omitted++
				}
			}
			seen[root.Status]++
			if lost && root.Status == Whole || !lost && root.Status == Partial || (omitted > 0) != hasWarning(root, NoRoom) {
				t.Fatalf("%+v: %s is %s with %v; lost: %v, omitted: %d", budget, root.Name, root.Status, root.Warnings, lost, omitted)
			}
		}
	}
	if seen[Whole] < 50 || seen[Partial] < 50 {
		t.Errorf("too few of a kind were tried: %v", seen)
	}
}

func hasWarning(p *Part, kind WarningKind) bool {
	return slices.ContainsFunc(p.Warnings, func(w Warning) bool { return w.Kind == kind })
}

func folderOf(rng *rand.Rand, files int) (inputs []Input) {
	for i := range files {
		name := fmt.Sprintf("src/d%d/f%d.txt", i%7, i)
		in := file(name, numbered(name, 1+rng.IntN(1<<rng.IntN(11))))
		in.Found = true
		inputs = append(inputs, in)
	}
	return inputs
}

func TestCoresChangeNoByte(t *testing.T) {
	inputs := folderOf(rand.New(rand.NewPCG(23, 24)), 300)
	opt := Options{Budget: &plan.Budget{Each: 5000, Total: 30_000}, Words: "what does f17 say in line 300?", Numbers: true}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	_, want := compose(t, opt, inputs...)
	for _, cores := range []int{2, 8, 8} {
		runtime.GOMAXPROCS(cores)
		if _, got := compose(t, opt, inputs...); got != want {
			t.Errorf("%d cores give another prompt than one", cores)
		}
	}
}

func TestLineNumbersAreTrue(t *testing.T) {
	rng := rand.New(rand.NewPCG(25, 26))
	line := regexp.MustCompile(`(?m)^(\d+)\t\S+ says (\d+)$`)
	checked := 0
	for range 150 {
		inputs := folderOf(rng, 1+rng.IntN(8))
		picked := file("p.txt", numbered("p.txt", 3000))
		picked.Place = fmt.Sprintf("%d-%d,2000-%d", 1+rng.IntN(500), 600+rng.IntN(900), 2000+rng.IntN(1500))
		budget := &plan.Budget{Each: rng.Int64N(3) * rng.Int64N(20_000), Total: rng.Int64N(3) * rng.Int64N(20_000)}
		_, block := compose(t, Options{Budget: budget, Numbers: true, Words: "says " + strconv.Itoa(rng.IntN(3000))}, append(inputs, picked)...)
		for _, m := range line.FindAllStringSubmatch(block, -1) {
			checked++
			if m[1] != m[2] {
				t.Fatalf("%+v, #%s: %q", budget, picked.Place, m[0])
			}
		}
	}
	if checked < 10_000 {
		t.Errorf("only %d lines were checked", checked)
	}
}

func TestTokensKeepWithinTheirBudgetAndTheContext(t *testing.T) {
	rng := rand.New(rand.NewPCG(27, 28))
	var digits strings.Builder
	for range 30_000 {
		fmt.Fprintf(&digits, "%d,%d,%d\n", rng.IntN(10), rng.IntN(10), rng.IntN(100))
	}
	inputs := append(folderOf(rng, 60), file("n.txt", digits.String()), file("j.txt", strings.Repeat("請求書の締め切りは来週です。\n", 9000)))
	for _, budget := range []int64{600, 3000, 20_000} {
		_, block := compose(t, Options{Budget: &plan.Budget{Tokens: budget}, Words: "Sum these up"}, inputs...)
		if got := tokens.Count([]byte(block)); got > budget || got < budget*2/3 {
			t.Errorf("a budget of %d tokens gave %d", budget, got)
		}
	}
	_, block := compose(t, Options{Model: plan.Capabilities{ContextTokens: 32_768}}, file("n.txt", digits.String()))
	if got := tokens.Count([]byte(block)); got > 32_768-8192 || got < 15_000 {
		t.Errorf("a context of 32,768 got %d tokens", got)
	}
	if _, err := Compose(t.Context(), slices.Values(inputs), Options{Budget: &plan.Budget{Tokens: 20}}); err == nil {
		t.Error("a budget that the tags alone pass was taken")
	}
}

func TestLaterQuestionsGetOnlyWhatIsNew(t *testing.T) {
	text := numbered("a", 9000) + "\nThe gate code is under the heron.\n\n" + numbered("b", 9000)
	opt := Options{Budget: &plan.Budget{Total: 4000}, Words: "Where is the heron?", OnlyAnswers: true}
	parts, block := compose(t, opt, file("a.txt", text), file("b.txt", "Nothing of use.\n"))
	if !strings.Contains(block, "gate code") || strings.Contains(block, "b.txt") {
		t.Fatalf("the first time: %s", block)
	}
	opt.Sent = map[string][]excerpt.Span{"a.txt": parts[0].Spans}
	_, block = compose(t, opt, file("a.txt", text))
	if block != opt.Words+"\n" {
		t.Errorf("the second time: %s", block)
	}
	opt.Sent["a.txt"] = []Span{{End: 100}}
	_, block = compose(t, opt, file("a.txt", text))
	if !strings.Contains(block, "gate code") || !strings.Contains(block, "add to what was sent of it earlier") {
		t.Errorf("after only its start was sent: %s", block)
	}
}

func TestFiguresAreRankedAndBounded(t *testing.T) {
	members := []string{"icon.png", photo(t, 16, 0), "again.png", photo(t, 200, 0)}
	for i := range 30 {
		members = append(members, fmt.Sprintf("p%d.png", i), photo(t, 200, i))
	}
	album := file("a.zip", zipOf(t, append(members, "lighthouse.png", photo(t, 200, 99))...))
	parts, _ := compose(t, Options{Model: plan.Capabilities{Images: true}, Words: "Describe the lighthouse"}, album)
	var sent []string
	for _, member := range parts[0].Files {
		if member.Status == AsPicture && len(member.Pictures) == 1 {
			sent = append(sent, member.Name)
		}
	}
	if len(sent) != 20 || sent[0] != "a.zip/again.png" || sent[1] != "a.zip/p1.png" || sent[19] != "a.zip/lighthouse.png" || !strings.Contains(parts[0].Note, "11 pictures") {
		t.Errorf("sent %v: %s", sent, parts[0].Note)
	}
	parts, _ = compose(t, Options{}, album)
	if p := parts[0]; p.Status != Partial || !strings.Contains(p.Note, "31 pictures") || p.Warnings[0].Kind.Loss() {
		t.Errorf("for a model that can't see: %s, %v", p.Status, p.Warnings)
	}
}

func TestOnlyThePicturesThatGoArePrepared(t *testing.T) {
	inputs := make([]Input, 200)
	caches := make([]countingCache, len(inputs))
	for i := range inputs {
		inputs[i] = file(fmt.Sprint(i, ".png"), photo(t, 8, i))
		inputs[i].Cache = &caches[i]
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	parts, _ := compose(t, Options{Model: plan.Capabilities{Images: true, MaxImages: 10}}, inputs...)
	if parts[9].Status != AsPicture || !hasWarning(parts[10], Unseen) || !hasWarning(parts[199], Unseen) || caches[9].puts != 1 || caches[20].puts != 0 {
		t.Errorf("%s, %v, %v; prepared: %v", parts[9].Status, parts[10].Warnings, parts[199].Warnings, caches[:21])
	}
}

type countingCache struct{ puts int }

func (*countingCache) Get(string) (io.ReadSeekCloser, bool) { return nil, false }
func (c *countingCache) Put(string, func(io.Writer) error)  { c.puts++ }
