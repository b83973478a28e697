package excerpt_test

import (
	"fmt"

	"conch.example/conch.git/internal/excerpt"
)

func Example() {
	question := excerpt.Ask("How are refunds made?")
	text := question.Scan(excerpt.Source{Name: "shop.py"}, excerpt.Auto, 1000)
	for i := range 100 {
		fmt.Fprintf(text, "def step%d(order):\n    return order\n\n", i)
		if i == 60 {
			fmt.Fprint(text, "def refund(order):\n    bank.pay(order.total)\n\n")
		}
	}
	match := text.Best(1)[0]
	fmt.Printf("shop.py#%s\n%s", match.Place, match.Text)
	fmt.Println(text.Choose(400).Chars <= 400)
	// Output:
	// shop.py#184-186
	// def refund(order):
	//     bank.pay(order.total)
	//
	// true
}
