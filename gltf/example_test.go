package gltf_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/sinter/sinter/gltf"
	"github.com/sinter/sinter/materialsystem/material"
)

var shoe = []byte(`{"asset": {"version": "2.0"},
	"materials": [{"name": "Leather"}, {"name": "Suede"}],
	"extensions": {"KHR_materials_variants": {"variants": [{"name": "Summer"}, {"name": "Winter"}]}},
	"meshes": [{"primitives": [
		{"material": 0, "extensions": {"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [1]}]}}},
		{}
	]}]}`)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	ctx := context.Background()
	fsys := fstest.MapFS{"shoe.gltf": {Data: shoe}}
	loader := material.NewLoader(fsys, material.Options{})

	model, err := gltf.Open(fsys, "shoe.gltf")
	check(err)
	meshes, err := model.Assignments("Winter") // a material for each primitive of each mesh
	check(err)
	for _, index := range meshes[0] {
		def, err := model.Definition(index)
		check(err)
		def.Layers = append(def.Layers, material.Layer{Shader: "sinter/snow"})
		snowy, err := loader.Link(ctx, def)
		check(err)
		fmt.Println(snowy.Name)
	}
	// Output:
	// shoe.gltf#1
	// shoe.gltf#default
}
