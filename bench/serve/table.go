package main

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// table holds the times of each route's cases, at each size.
type table map[string]map[string]*[len(sizes)]time.Duration

// newTable has a row for each route of the OpenAPI file that is wanted.
func newTable(only *regexp.Regexp) table {
	var described struct{ Paths map[string]object }
	must(0, yaml.Unmarshal(must(os.ReadFile("pkg/server/openapi.yaml")), &described))
	t := table{}
	for path, item := range described.Paths {
		for method := range item {
			if route := strings.ToUpper(method) + " " + path; method != "parameters" && only.MatchString(route) {
				t[route] = map[string]*[len(sizes)]time.Duration{}
			}
		}
	}
	return t
}

// add keeps the median of five runs, or of fewer if they are slow.
func (t table) add(route, name string, size int, run func() time.Duration) {
	if t[route] == nil {
		return
	}
	var times []time.Duration
	for start := time.Now(); len(times) < 5 && time.Since(start) < time.Second; {
		times = append(times, run())
	}
	if t[route][name] == nil {
		t[route][name] = new([len(sizes)]time.Duration)
	}
	t[route][name][size] = median(times)
}

func (t table) print(all bool) {
	const line = "%-37s %7s %7s %7s %6s  %s\n"
	fmt.Printf(line, "Route, in ms", "small", "usual", "x10", "grows", "Case")
	byPath := func(a, b string) int {
		return cmp.Or(cmp.Compare(strings.Fields(a)[1], strings.Fields(b)[1]), cmp.Compare(a, b))
	}
	for _, route := range slices.SortedFunc(maps.Keys(t), byPath) {
		cases := t[route]
		if len(cases) == 0 {
			panic("nothing times " + route)
		}
		names := slices.SortedFunc(maps.Keys(cases), func(a, b string) int { return cmp.Compare(cases[b][2], cases[a][2]) })
		if !all {
			names = names[:1]
		}
		for _, name := range names {
			c := cases[name]
			fmt.Printf(line, route, ms(c[0]), ms(c[1]), ms(c[2]), fmt.Sprintf("x%.1f", float64(c[2])/float64(c[1])), name)
			route = ""
		}
	}
	fmt.Println(legend)
}
