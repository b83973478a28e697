package picture_test

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"log"

	"conch.example/conch.git/pkg/picture"
)

func ExampleFit() {
	var file bytes.Buffer
	if err := png.Encode(&file, image.NewGray(image.Rect(0, 0, 400, 300))); err != nil {
		log.Fatal(err)
	}
	pictures, err := picture.Fit(context.Background(), file.Bytes(), picture.Limits{Side: 200})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(pictures[0].Type, pictures[0].Width, pictures[0].Height)
	// Output: image/png 200 150
}
