package assets_test

import (
	"context"
	"fmt"
	"log"

	"github.com/sinter/sinter/assets"
	"github.com/sinter/sinter/materialsystem/material"
)

// The gallery loads with no compiler.
func Example() {
	loader := material.NewLoader(assets.FS, material.Options{})
	gold, err := loader.Load(context.Background(), "gallery/gold.toml")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(gold.Template.Name)
	// Output: sinter/lit
}
