package materialsystem_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/vulkan"
)

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// game is the least that the examples need: a template that fills its target, and one pixel to fill.
type game struct {
	device  *vulkan.Device
	target  *vulkan.RenderTarget
	system  *materialsystem.System
	forward *materialsystem.Pass
}

func gameFiles() fstest.MapFS {
	const vertex = "#version 450\nvoid main() { gl_Position = vec4(gl_VertexIndex == 2 ? 3 : -1, gl_VertexIndex == 1 ? 3 : -1, 0, 1); }"
	const fragment = "#version 450\nlayout(location = 0) out vec4 result;\nvoid paint(inout vec3 c);\nvoid main() { vec3 c = vec3(0); paint(c); result = vec4(c, 1); }"
	return fstest.MapFS{
		"flat.toml":  {Data: []byte("hooks = ['paint']\n[[pass]]\nname = 'forward'\nvertex = 'flat.vert'\nfragment = 'flat.frag'")},
		"flat.vert":  {Data: []byte(vertex)},
		"flat.frag":  {Data: []byte(fragment)},
		"rust.glsl":  {Data: []byte("#version 450\nuniform Params { vec3 color; // @default 1 0.2 0\n};\nvoid paint(inout vec3 c) { c = color; }")},
		"dim.glsl":   {Data: []byte("#version 450\nvoid paint(inout vec3 c) { c *= 0.2; }")},
		"rusty.toml": {Data: []byte("template = 'flat'\n[[layer]]\nshader = 'rust.glsl'")},
		"wet.glsl":   {Data: []byte("#version 450\nuniform Weather { float rain; // @global\n};\nuniform sampler2D clouds; // @global\nvoid paint(inout vec3 c) { c = rain * texture(clouds, vec2(0)).rgb; }")},
		"wet.toml":   {Data: []byte("template = 'flat'\n[[layer]]\nshader = 'wet.glsl'")},
		"storm.png":  {Data: []byte(pngOf(blue))},
		"plain.toml": {Data: []byte("template = 'flat'")},
	}
}

func newGame(options materialsystem.Options) *game {
	device, err := vulkan.Open(vulkan.Config{})
	must(err)
	target, err := device.NewRenderTarget(vulkan.RenderTargetDesc{Width: 1, Height: 1, Colors: []vulkan.Format{vulkan.RGBA8}})
	must(err)
	options.Compiler, err = glsl.New(glsl.Options{})
	must(err)
	system, err := materialsystem.New(device, gameFiles(), options)
	must(err)
	return &game{device, target, system, system.NewPass(materialsystem.PassDesc{Name: "forward", Target: target.Target()})}
}

func (g *game) close() {
	g.system.Close()
	g.target.Close()
	must(g.device.Close())
}

// show draws a frame and prints its pixel.
func (g *game) show(instance *materialsystem.Instance) {
	device, system, forward, target := g.device, g.system, g.forward, g.target
	err := device.Submit(func(r *vulkan.Recorder) error {
		if err := system.BeginFrame(r); err != nil {
			return err
		}
		r.BeginPass(target, [4]float32{})
		defer r.EndPass()
		draw, err := forward.Bind(r, instance)
		if draw {
			r.Draw(3, 1, 0, 0)
		}
		return err
	})
	must(err)
	pixel, err := target.Color(0).Read(0)
	must(err)
	fmt.Println([3]byte(pixel))
}

func (g *game) load(name string) *materialsystem.Material {
	m, err := g.system.Load(context.Background(), name)
	must(err)
	return m
}

func Example() {
	g := newGame(materialsystem.Options{})
	defer g.close()
	rusty, err := g.system.Load(context.Background(), "rusty.toml")
	must(err)
	instance := rusty.NewInstance()
	g.show(instance)
	must(instance.Set("rust.color", "#00ff00"))
	g.show(instance)
	// Output:
	// [255 51 0]
	// [0 255 0]
}

func ExampleSystem_SetGlobal() {
	g := newGame(materialsystem.Options{})
	defer g.close()
	system, instance := g.system, g.load("wet.toml").NewInstance()

	must(system.SetGlobal("rain", 0.8))
	must(system.SetGlobal("clouds", "storm.png")) // or anything else that Set takes
	for _, g := range system.Globals() {
		fmt.Println(g.Name, g.IsSet, g.Materials)
	}
	g.show(instance)
	// Output:
	// clouds true 1
	// rain true 1
	// [0 0 204]
}

func ExampleLookup() {
	g := newGame(materialsystem.Options{})
	defer g.close()
	rusty := g.load("rusty.toml")
	instance := rusty.NewInstance()

	type Color struct{ R, G, B float32 } // as math32.Color is
	must(instance.Set("rust.color", Color{1, 0, 0}))

	color, err := materialsystem.Lookup[mgl32.Vec3](rusty, "rust.color") // once
	must(err)
	must(color.Set(instance, mgl32.Vec3{0, 0, 1})) // each frame; allocates nothing
	g.show(instance)
	// Output: [0 0 255]
}

func ExampleMaterial_Linked() {
	g := newGame(materialsystem.Options{})
	defer g.close()
	rusty := g.load("rusty.toml")
	for _, p := range rusty.Linked().Params.List {
		fmt.Println(p.Name, p.Type, p.Default, p.HasRange)
	}
	// Output: rust.color vec3 [1 0.2 0] false
}

func ExampleMaterial_Redefine() {
	g, ctx := newGame(materialsystem.Options{}), context.Background()
	defer g.close()
	rusty := g.load("rusty.toml")
	instance := rusty.NewInstance()

	def := rusty.Linked().Definition()
	def.Layers = append(def.Layers, material.Layer{Shader: "dim.glsl"})
	must(rusty.Redefine(ctx, def))
	g.show(instance)
	// Output: [51 10 0]
}

func ExampleSystem_Changed() {
	options := materialsystem.Options{OnEvent: func(e materialsystem.Event) {
		fmt.Println("reloaded:", e.Reloaded, "broken:", e.Err)
	}}
	g := newGame(options)
	defer g.close()
	system, instance := g.system, g.load("rusty.toml").NewInstance()
	for _, value := range []string{"blue", "vec3(0, 0, 1)"} {
		source := []byte("#version 450\nvoid paint(inout vec3 c) { c = vec3(1); c *= " + value + "; }")
		system.Changed(material.Change{Path: "rust.glsl", Data: source})
		must(system.Wait(context.Background()))
		g.show(instance)
	}
	// Output:
	// reloaded: [] broken: rust.glsl:2: 'blue' : undeclared identifier
	// [255 51 0]
	// reloaded: [rusty.toml] broken: <nil>
	// [0 0 255]
}

func ExampleSystem_LoadAsync() {
	g := newGame(materialsystem.Options{})
	defer g.close()
	system, forward, placeholder := g.system, g.forward, g.load("plain.toml").NewInstance()

	rusty := system.LoadAsync("rusty.toml", placeholder, forward)
	instance := rusty.NewInstance() // draws as placeholder until it is ready
	must(system.Wait(context.Background()))
	g.show(instance)
	fmt.Println(forward.Ready(rusty))
	// Output:
	// [255 51 0]
	// true
}

func ExampleSystem_Replay() {
	played := newGame(materialsystem.Options{})
	played.show(played.load("rusty.toml").NewInstance())
	list := played.system.Usage()
	played.close()

	g, ctx := newGame(materialsystem.Options{}), context.Background()
	defer g.close()
	system := g.system
	preload, err := system.Replay(ctx, list, func(done, total int) { fmt.Println(done, "of", total) })
	if err != nil && !errors.Is(err, context.Canceled) {
		log.Print(err) // the rest of the list is ready all the same
	}
	defer preload.Close()
	g.show(g.load("rusty.toml").NewInstance())
	fmt.Println(system.Stats().LatePipelines, "late")
	// Output:
	// [255 51 0]
	// 1 of 1
	// [255 51 0]
	// 0 late
}
