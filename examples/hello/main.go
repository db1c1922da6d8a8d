// Command hello draws a layered material on a square and saves it as hello.png.
// It is the least that a program on a device of Sinter's own has to do.
package main

import (
	"bytes"
	"context"
	"embed"
	"image/png"
	"log"
	"os"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinter/sinter/forward"
	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/shaders/scene"
	"github.com/sinter/sinter/vulkan"
)

//go:embed materials
var files embed.FS

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func main() {
	ctx := context.Background()
	device := must(vulkan.Open(vulkan.Config{}))
	target := must(device.NewRenderTarget(vulkan.RenderTargetDesc{Width: 512, Height: 512, Colors: []vulkan.Format{vulkan.RGBA8SRGB}}))
	renderer := must(forward.New(device, target.Target(), forward.Options{}))

	compiler := must(glsl.New(glsl.Options{}))
	system := must(materialsystem.New(device, files, materialsystem.Options{Compiler: compiler}))
	renderer.Attach(system)
	steel := must(system.Load(ctx, "materials/rusty_steel.toml")).NewInstance()
	check(steel.Set("rust.amount", 0.5))

	frame := scene.Frame{ViewProjection: mgl32.Scale3D(1, -1, 1), CameraPosition: [3]float32{0, 0, 3}, LightCount: 1}
	frame.Lights[0] = scene.Light{Vector: [3]float32{0.3, 0.4, 1}, Color: [3]float32{3, 3, 3}}
	objects := []forward.Object{{Mesh: newSquare(device), Instance: steel}}
	check(renderer.Draw(target, &forward.Scene{Frame: frame, Objects: objects}))

	if old, _ := os.ReadFile("hello.png"); len(old) > 0 && !bytes.HasPrefix(old, []byte("\x89PNG")) {
		log.Fatal("hello.png is not a PNG picture, so it will not be replaced")
	}
	file := must(os.Create("hello.png"))
	check(png.Encode(file, must(target.Color(0).ReadImage())))
	check(file.Close())
}

func newSquare(device *vulkan.Device) *forward.Mesh {
	var corners []scene.Vertex
	for _, p := range [][2]float32{{-1, -1}, {1, -1}, {1, 1}, {-1, -1}, {1, 1}, {-1, 1}} {
		corners = append(corners, scene.Vertex{Position: [3]float32{p[0], p[1], 0}, Normal: [3]float32{0, 0, 1}, UV: p})
	}
	return must(forward.NewMesh(device, forward.MeshDesc{Vertices: corners}))
}
