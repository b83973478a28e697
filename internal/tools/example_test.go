package tools_test

import (
	"context"
	"fmt"
	"io"
	"strings"

	"conch.example/conch.git/internal/tools"
	"conch.example/conch.git/pkg/prompt"
)

func Example() {
	sales := prompt.Input{Name: "sales.csv", Open: func() (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader("region;amount\nNorth;1.200,50\nSouth;80\nNorth;19,50\nTotal;1.300\n")), nil
	}}
	result, err := tools.Query(context.Background(), []prompt.Input{sales}, "select region, sum(amount) from t group by region", tools.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Println(result.Rows)
	fmt.Println(result.Notes[0])
	// Output:
	// [[North 1220] [South 80]]
	// Left out, as a total of other rows: line 5 ("Total | 1.300").
}
