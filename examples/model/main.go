// Command model draws a glTF model's material on a ball, with a layer of its own
// on top, and saves it as model.png:
//
//	go run ./examples/model 'helmet.glb#Visor'
package main

import (
	"bytes"
	"context"
	"embed"
	"image/png"
	"log"
	"math"
	"os"
	"path/filepath"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinter/sinter/forward"
	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/shaders/scene"
	"github.com/sinter/sinter/vulkan"
)

//go:embed stripes.glsl
var layers embed.FS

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
	if len(os.Args) != 2 {
		log.Fatal("usage: model MODEL.glb#MATERIAL")
	}
	device := must(vulkan.Open(vulkan.Config{}))
	target := must(device.NewRenderTarget(vulkan.RenderTargetDesc{
		Width: 512, Height: 512, Colors: []vulkan.Format{vulkan.RGBA8SRGB}, Depth: device.DepthFormat(false), Samples: 4,
	}))
	sky := must(scene.NewEnvironment(32, func(d [3]float32) [3]float32 { return mgl32.Vec3{0.2, 0.25, 0.3}.Mul(1 + d[1]) }))
	renderer := must(forward.New(device, target.Target(), forward.Options{Environment: sky}))

	files := material.Overlay(os.DirFS(filepath.Dir(os.Args[1])), layers)
	compiler := must(glsl.New(glsl.Options{}))
	system := must(materialsystem.New(device, files, materialsystem.Options{Compiler: compiler}))
	renderer.Attach(system)
	striped := must(system.Link(context.Background(), material.Definition{
		Extends: filepath.Base(os.Args[1]),
		Layers:  []material.Layer{{Shader: "stripes.glsl"}},
	}))

	view := &forward.Scene{Background: [4]float32{0.02, 0.02, 0.03, 1}}
	view.Frame.CameraPosition = [3]float32{0, 0, 4}
	view.Frame.ViewProjection = forward.Perspective(view.Frame.CameraPosition, [3]float32{}, 0.6, 1, 0.1, 10)
	view.Frame.AddLight(scene.Light{Vector: [3]float32{-1, 1, 1}, Color: [3]float32{3, 3, 3}})
	mesh := must(forward.NewMesh(device, ball()))
	view.Objects = []forward.Object{{Mesh: mesh, Instance: striped.NewInstance()}}
	check(renderer.Draw(target, view))

	if old, _ := os.ReadFile("model.png"); len(old) > 0 && !bytes.HasPrefix(old, []byte("\x89PNG")) {
		log.Fatal("model.png is not a PNG picture, so it will not be replaced")
	}
	file := must(os.Create("model.png"))
	check(png.Encode(file, must(target.Color(0).ReadImage())))
	check(file.Close())
}

// ball stands in for the host's own meshes. Its tangents follow from its UVs.
func ball() (mesh forward.MeshDesc) {
	const side = 65
	for i := range uint32(side * side) {
		u := float32(i%side) / (side - 1)
		v := float32(i/side) / (side - 1)
		p := mgl32.SphericalToCartesian(1, v*math.Pi, (u-0.5)*2*math.Pi)
		p = mgl32.Vec3{p[1], p[2], p[0]} // y is up
		mesh.Vertices = append(mesh.Vertices, scene.Vertex{Position: p, Normal: p, UV: [2]float32{u, v}})
		if u < 1 && v < 1 {
			mesh.Indices = append(mesh.Indices, i, i+side, i+1, i+1, i+side, i+side+1)
		}
	}
	return mesh
}
