package material_test

import (
	"context"
	"fmt"
	"log"

	"github.com/sinter/sinter/materialsystem/material"
)

// A game loads a material from its pack, with no compiler, and puts snow on it.
func Example() {
	pack, err := material.OpenPack("testdata/v1/pack.zip")
	if err != nil {
		log.Fatal(err)
	}
	defer pack.Close()
	ctx, loader := context.Background(), material.NewLoader(pack, material.Options{})
	steel, err := loader.Load(ctx, "rusty_steel")
	if err != nil {
		log.Fatal(err)
	}

	def := steel.Definition()
	def.Layers = append(def.Layers, material.Layer{Shader: "sinter/snow"})
	snowy, err := loader.Link(ctx, def)
	if err != nil {
		log.Fatal(err)
	}
	for _, pass := range snowy.Passes {
		fmt.Println(pass.Name, "has", len(pass.Stages), "stages")
	}
	_, err = snowy.Params.Lookup("rust.amuont")
	fmt.Println(err)
	// Output:
	// forward has 2 stages
	// depth has 2 stages
	// unknown parameter "rust.amuont"; did you mean "amount"? The choices are color, amount, mask
}
