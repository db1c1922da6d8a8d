// Command tutorial is the program of docs/tutorial.md. It draws two vases in one
// material, from the folder materials or from a pack, and saves them as vases.png.
//
//	go run .
//	go run . -pack game.zip
package main

import (
	"bytes"
	"context"
	"flag"
	"image"
	"image/png"
	"log"
	"os"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinter/sinter/forward"
	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/shaders/scene"
	"github.com/sinter/sinter/vulkan"
)

const width, height = 640, 400

func main() {
	packPath := flag.String("pack", "", "take the materials from this `pack`, and compile nothing")
	flag.Parse()
	device := must(vulkan.Open(vulkan.Config{}))
	defer device.Close()
	save("vases.png", run(device, *packPath))
}

func run(device *vulkan.Device, packPath string) image.Image {
	if packPath != "" {
		pack := must(material.OpenPack(packPath))
		defer pack.Close()
		system := must(materialsystem.New(device, pack, materialsystem.Options{}))
		defer system.Close()
		return draw(device, system)
	}
	compiler := must(glsl.New(glsl.Options{}))
	options := materialsystem.Options{Compiler: compiler}
	system := must(materialsystem.New(device, os.DirFS("materials"), options))
	defer system.Close()
	return draw(device, system)
}

func draw(device *vulkan.Device, system *materialsystem.System) image.Image {
	mended := must(system.Load(context.Background(), "mended.toml"))
	golden := mended.NewInstance()
	red := mended.NewInstance()
	check(red.Set("mine.color", "#e02818"))

	mesh := must(forward.NewMesh(device, vaseMesh()))
	defer mesh.Close()
	view := newView()
	view.Objects = []forward.Object{
		{Mesh: mesh, Instance: golden, Model: mgl32.Translate3D(-0.9, 0, 0)},
		{Mesh: mesh, Instance: red, Model: mgl32.Translate3D(0.9, 0, 0)},
	}

	target := newTarget(device)
	defer target.Close()
	renderer := must(forward.New(device, target.Target(), forward.Options{Environment: newSky()}))
	defer renderer.Close()
	renderer.Attach(system)
	check(renderer.Draw(target, view))
	return must(target.Color(0).ReadImage())
}

// newView returns a scene with a camera and a light.
func newView() *forward.Scene {
	const fieldOfView, near, far = 0.5, 0.1, 20
	eye := [3]float32{0, 2, 4.8}
	origin := [3]float32{}
	view := &forward.Scene{Background: [4]float32{0.02, 0.02, 0.03, 1}}
	view.Frame.CameraPosition = eye
	view.Frame.ViewProjection = forward.Perspective(eye, origin, fieldOfView, float32(width)/height, near, far)
	view.Frame.AddLight(scene.Light{Vector: [3]float32{-1, 1, 1}, Color: [3]float32{3, 3, 3}})
	return view
}

// newSky returns the light from all around, which is brightest above.
func newSky() *scene.Environment {
	return must(scene.NewEnvironment(8, func(direction [3]float32) [3]float32 {
		return mgl32.Vec3{0.5, 0.5, 0.55}.Mul(1 + 0.7*direction[1])
	}))
}

func newTarget(device *vulkan.Device) *vulkan.RenderTarget {
	return must(device.NewRenderTarget(vulkan.RenderTargetDesc{
		Width:   width,
		Height:  height,
		Colors:  []vulkan.Format{vulkan.RGBA8SRGB},
		Depth:   device.DepthFormat(false),
		Samples: 4,
	}))
}

func save(path string, picture image.Image) {
	old, _ := os.ReadFile(path) // there may be none
	if len(old) > 0 && !bytes.HasPrefix(old, []byte("\x89PNG")) {
		log.Fatalf("%s is not a PNG picture, so it will not be replaced", path)
	}
	file := must(os.Create(path))
	check(png.Encode(file, picture))
	check(file.Close())
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
