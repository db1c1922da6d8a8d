// Command boat floats a boat on the gallery's water, with no GPU. The height of
// the water comes from the GLSL that displaces the drawn surface, and the size of
// its waves from the gallery's material.
package main

import "fmt"

//go:generate go run ../../cmd/sinter gen -o water_gen.go ../../shaders/sinter/water.glsl ../../assets/gallery/water.toml

// A lake answers what the vertex shader would.
type lake struct {
	water *Water
	time  float32
}

func newLake(values WaterParams) *lake {
	water := NewWater()
	water.Amplitude, water.Wavelength, water.Speed = values.WaterAmplitude, values.WaterWavelength, values.WaterSpeed
	return &lake{water: water}
}

// height runs the layer's own vertex hook on a point of the level surface.
func (l *lake) height(x, z float32) float32 {
	vertex := Vertex{Position: [3]float32{x, 0, z}, Time: l.time}
	l.water.Displace(&vertex)
	return vertex.Position[1]
}

// A float is one end of the boat. The water pushes it up as a damped spring would.
type float struct{ x, y, velocity float32 }

func (f *float) step(l *lake, seconds float32) {
	const buoyancy, drag = 400, 25
	f.velocity += (buoyancy*(l.height(f.x, 0)-f.y) - drag*f.velocity) * seconds
	f.y += f.velocity * seconds
}

const frameSeconds = 1.0 / 60

func main() {
	l := newLake(DefaultWaterParams())
	stern, bow := float{x: -0.1}, float{x: 0.1}
	fmt.Println("seconds  water (mm)  boat (mm)  slope")
	for frame := 1; frame <= 240; frame++ {
		l.time += frameSeconds
		stern.step(l, frameSeconds)
		bow.step(l, frameSeconds)
		if frame%15 == 0 {
			fmt.Printf("%7.2f  %10.1f  %9.1f  %+5.2f\n", l.time, 1000*l.height(0, 0), 500*(stern.y+bow.y), (bow.y-stern.y)/(bow.x-stern.x))
		}
	}
}
