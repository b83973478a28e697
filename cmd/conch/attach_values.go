package main

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"conch.example/conch.git/internal/excerpt"
)

// count is a flag's value: a whole number that is not negative, such as 5000 or 100k.
type count int64

func (c *count) String() string { return strconv.FormatInt(int64(*c), 10) }
func (*count) Type() string     { return "number" }

func (c *count) Set(s string) error {
	digits, unit := strings.ToLower(strings.NewReplacer(",", "", "_", "").Replace(s)), 1.0
	if thousands, ok := strings.CutSuffix(digits, "k"); ok {
		digits, unit = thousands, 1e3
	} else if millions, ok := strings.CutSuffix(digits, "m"); ok {
		digits, unit = millions, 1e6
	}
	n, err := strconv.ParseFloat(digits, 64)
	// "100.000" and "1,5k" mean other numbers in other countries.
	ambiguous := unit == 1 && strings.Contains(s, ".") || unit > 1 && strings.Contains(s, ",")
	if err != nil || ambiguous || strings.Trim(digits, "0123456789.") != "" || n*unit > 1<<48 {
		return errors.New("it must be a whole number, such as 5000, 100k or 2m, or 0 for no limit")
	}
	*c = count(math.Round(n * unit))
	return nil
}

// words is a flag's value that adds a paragraph to the person's words.
type words struct{ all *string }

func (words) String() string { return "" }
func (words) Type() string   { return "text" }

func (w words) Set(s string) error {
	if *w.all != "" && s != "" {
		s = strings.TrimRight(*w.all, "\r\n") + "\n\n" + s
		*w.all = ""
	}
	*w.all += s
	return nil
}

// wordsFile does the same with the text of a file.
type wordsFile words

func (wordsFile) String() string { return "" }
func (wordsFile) Type() string   { return "file" }

func (w wordsFile) Set(path string) error {
	text, err := readTextFile(path)
	if err != nil {
		return err
	}
	if strings.TrimSpace(text) == "" {
		return errors.New("it is empty")
	}
	return words(w).Set(text)
}

// keep is a flag's value: which part of a text stays when it is cut.
type keep excerpt.Keep

func (k *keep) String() string { return string(*k) }
func (*keep) Type() string     { return "auto|start|end|both" }

func (k *keep) Set(s string) error {
	if !slices.Contains([]excerpt.Keep{excerpt.Auto, excerpt.Start, excerpt.End, excerpt.Both}, excerpt.Keep(s)) {
		return errors.New("it must be auto, start, end or both")
	}
	*k = keep(s)
	return nil
}
