package scratch_test

import (
	"fmt"
	"log"
	"os"

	"conch.example/conch.git/pkg/engines/scratch"
)

func Example() {
	place, err := scratch.Take(scratch.Path(os.TempDir(), fmt.Sprint(os.Getpid())))
	if err != nil {
		log.Panic(err)
	}
	fmt.Println("written:", os.WriteFile(place.Path+".toml", []byte("secret"), 0o600) == nil)
	place.Release()
	_, err = os.Stat(place.Path + ".toml")
	fmt.Println("gone:", os.IsNotExist(err))
	// Output:
	// written: true
	// gone: true
}
