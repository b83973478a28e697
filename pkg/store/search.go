package store

import (
	"context"
	"database/sql"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"conch.example/conch.git/internal/home"
	"conch.example/conch.git/internal/home/db"
	"conch.example/conch.git/internal/oneline"
)

// clip makes a text valid, and cuts the middle out of one that is past MaxIndexed.
func clip(text string) string {
	text = strings.ToValidUTF8(text, "\uFFFD")
	if len(text) <= home.MaxIndexed {
		return text
	}
	return strings.ToValidUTF8(text[:home.MaxIndexed/2]+"\n"+text[len(text)-home.MaxIndexed/2+1:], "")
}

// insertPassage lets search find a text, under a chat and an event, or under an
// attachment.
func insertPassage(ctx context.Context, tx db.Querier, chat, seq, attachment any, text string) error {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	return db.Run(ctx, tx, "INSERT INTO passages (chat, seq, attachment, text) VALUES (?, ?, ?, ?)", chat, seq, attachment, clip(text))
}

// hide takes what an event replaces out of search. Other chats may have the same
// attachment, so its text stays, and the number of its event here turns negative.
func hide(ctx context.Context, tx db.Querier, chat string, e Entry) error {
	for _, seq := range e.HidesEvents {
		if err := db.Run(ctx, tx, "DELETE FROM passages WHERE chat = ? AND seq = ? AND seq > 0", chat, seq); err != nil {
			return err
		}
	}
	for _, id := range e.HidesAttachments {
		if err := db.Run(ctx, tx, "UPDATE holds SET seq = -abs(seq) WHERE chat = ? AND attachment = ?", chat, id); err != nil {
			return err
		}
	}
	return nil
}

// Hit is a place where a search matched.
type Hit struct {
	Chat  string    `json:"chat"`
	Title string    `json:"title"`
	Used  time.Time `json:"used"` // when the chat was last used
	Seq   int64     `json:"seq"`  // of the message or reply; 0 for the title
	// Attachment and Name are set if an attachment's name or text matched.
	Attachment string  `json:"attachment,omitempty"`
	Name       string  `json:"name,omitempty"`
	Snippet    Snippet `json:"snippet"`
}

// Snippet is plain text on one line, split around a match.
type Snippet struct {
	Before string `json:"before"`
	Match  string `json:"match"`
	After  string `json:"after"`
}

// maxQueryGrams is enough to rule out nearly every text; more only cost time.
const maxQueryGrams = 32

func queryGrams(words []string) []int {
	var grams gramSet
	for _, word := range words {
		grams.addWord(word, true)
	}
	all := slices.Collect(grams.all())
	return all[:min(len(all), maxQueryGrams)]
}

// Search returns up to limit hits (all for 0), the newest first. A message, a
// reply, a title or an attachment is a hit if it holds each word of the query,
// whole or inside a longer one, whatever the letter case and accents. Nothing
// in a query is syntax. With perChat above 0 a chat has at most that many, so that
// a long one does not hide the others.
func (s *Store) Search(ctx context.Context, query string, limit, perChat int) ([]Hit, error) {
	hits, inChat := []Hit{}, map[string]int{}
	words := strings.Fields(fold(query))
	if len(words) == 0 {
		return hits, nil
	}
	err := s.home.Read(ctx, func(tx db.Querier) error {
		places, err := tx.PrepareContext(ctx, placesQuery)
		if err != nil {
			return err
		}
		defer places.Close()
		// Watching a context costs more than reading a row.
		steady := context.WithoutCancel(ctx)
		return candidates(ctx, tx, queryGrams(words), func(id int64, text string) (bool, error) {
			snippet, ok := findWords(text, words)
			if !ok {
				return true, nil
			}
			found, err := placesOf(steady, places, id, snippet)
			for _, h := range found {
				inChat[h.Chat]++
				if perChat <= 0 || inChat[h.Chat] <= perChat {
					hits = append(hits, h)
				}
			}
			return limit <= 0 || len(hits) < limit, err
		})
	})
	if limit > 0 {
		hits = hits[:min(len(hits), limit)]
	}
	return hits, home.Failed("search", err)
}

const placesQuery = `SELECT c.id, c.title, c.used, coalesce(p.seq, h.seq), coalesce(a.id, ''), coalesce(a.meta ->> 'name', '')
	FROM passages AS p
	LEFT JOIN holds AS h ON h.attachment = p.attachment AND h.seq >= 0
	LEFT JOIN attachments AS a ON a.id = p.attachment
	CROSS JOIN chats AS c ON c.id = coalesce(p.chat, h.chat)
	WHERE p.id = ?`

// placesOf returns a hit for each chat that has a passage, the last used first.
func placesOf(ctx context.Context, places *sql.Stmt, id int64, snippet Snippet) ([]Hit, error) {
	rows, err := places.QueryContext(ctx, id)
	if err != nil {
		return nil, err
	}
	hits, err := db.ScanAll(rows, func(r db.Row) (Hit, error) {
		h := Hit{Snippet: snippet}
		err := r.Scan(&h.Chat, &h.Title, home.ScanTime(&h.Used), &h.Seq, &h.Attachment, &h.Name)
		return h, err
	})
	slices.SortFunc(hits, func(a, b Hit) int { return b.Used.Compare(a.Used) })
	return hits, err
}

// findWords reports whether text holds all the folded words. The snippet shows
// them side by side if they are, and else the first.
func findWords(text string, words []string) (Snippet, bool) {
	folded := fold(text)
	if slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(folded, word) }) {
		return Snippet{}, false
	}
	shown := strings.Join(words, " ")
	if !strings.Contains(folded, shown) {
		shown = words[0]
	}
	at := strings.Index(folded, shown)
	start, end := unfold(text, at, at+len(shown))
	return cutSnippet(text, start, end), true
}

// unfold returns the span of text that became a span of fold(text).
func unfold(text string, from, to int) (start, end int) {
	var buf []byte
	done := 0
	for i, r := range text {
		buf = appendFolded(buf[:0], r)
		if done >= to && len(buf) > 0 {
			return start, i
		}
		if done <= from {
			start = i
		}
		done += len(buf)
	}
	return start, len(text)
}

// How many characters a snippet has around its match.
const (
	snippetBefore = 30
	snippetAfter  = 80
)

func cutSnippet(text string, start, end int) Snippet {
	from, to := start, end
	for range snippetBefore {
		_, size := utf8.DecodeLastRuneInString(text[:from])
		from -= size
	}
	for range snippetAfter {
		_, size := utf8.DecodeRuneInString(text[to:])
		to += size
	}
	s := Snippet{
		Before: strings.TrimLeft(oneline.Squeeze(text[from:start]), " "),
		Match:  oneline.Squeeze(text[start:end]),
		After:  strings.TrimRight(oneline.Squeeze(text[end:to]), " "),
	}
	if from > 0 {
		s.Before = "…" + s.Before
	}
	if to < len(text) {
		s.After += "…"
	}
	return s
}
