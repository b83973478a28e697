package pdfium_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"conch.example/conch.git/pkg/extract/internal/pdfium"
)

func ExampleOpen() {
	pdf := strings.NewReader(`%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 200 50]/Contents 4 0 R
/Resources<</Font<</F <</Type/Font/Subtype/Type1/BaseFont/Helvetica>> >> >> >> endobj
4 0 obj <</Length 40>> stream
BT /F 12 Tf 9 20 Td (Net: 30 days) Tj ET
endstream endobj
trailer <</Root 1 0 R>>`)
	ctx := context.Background()
	file, err := pdfium.Open(ctx, pdf, pdf.Size(), nil)
	if err != nil {
		log.Fatal(err)
	}
	defer file.Close()
	err = file.Pages(ctx, func(p pdfium.Page) error {
		fmt.Printf("%d: %s", p.Number, p.Text)
		return p.Err
	})
	fmt.Println(err)
	// Output:
	// 1: Net: 30 days
	// <nil>
}
