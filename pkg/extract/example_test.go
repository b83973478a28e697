package extract_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os"

	"conch.example/conch.git/pkg/extract"
)

func ExampleRead() {
	data, err := os.ReadFile("../../testdata/inputs/orders.xlsx")
	if err != nil {
		log.Fatal(err)
	}
	doc := extract.Document{
		Type: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
		Data: bytes.NewReader(data),
		Size: int64(len(data)),
	}
	err = extract.Read(context.Background(), doc, extract.Options{}, func(p extract.Part) error {
		fmt.Printf("%s", p.Text)
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// ## Sheet: Q1
	// Quarterly orders
	//
	// Day,Code,Share,Note,Total
	// 2026-03-04,00417,12.5%,"a|b, ""c""
	// d",19.90
	// 2026-03-05,,,,7
	//
	// ## Sheet: Far
	// near
	// [Rows 2 to 1048575 are empty]
	// [Cell XFD1048576: far]
}
