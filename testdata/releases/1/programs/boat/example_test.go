package main

import (
	"fmt"
	"log"

	"github.com/sinter/sinter/materialsystem"
)

func ExampleWater() {
	vertex := Vertex{Position: [3]float32{1, 0, 2}, Time: 3}
	water := NewWater()
	water.Amplitude = 0.04
	water.Displace(&vertex)
	fmt.Println(vertex.Position[1] == WaterHeight([2]float32{1, 2}, 3*water.Speed, 0.04, water.Wavelength))
	// Output: true
}

// A game keeps the drawn water in step with its own through typed setters.
func ExampleWaterMaterial() {
	var instance *materialsystem.Instance // of water.toml
	drawn := WaterMaterial{Instance: instance}
	err := drawn.SetWaterAmplitude(0.1)
	if err != nil {
		log.Fatal(err)
	}
}
