// Command crowd draws 100,000 objects, each with its own colour, texture and
// material, and saves them as crowd.png. A compute shader culls them and fills
// the indirect draws, so the host records one draw for each batch.
package main

import (
	"bytes"
	"context"
	"embed"
	"fmt"
	"image"
	"image/png"
	"log"
	"math/rand/v2"
	"os"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinter/sinter/forward"
	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/shaders/scene"
	"github.com/sinter/sinter/vulkan"
	"github.com/sinter/sinter/vulkan/state"
)

//go:embed tile.glsl cull.comp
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
	picture, drawn := render(must(vulkan.Open(vulkan.Config{})), 100_000, 1280, 720, []material.Layer{
		{Shader: "sinter/clearcoat"},
		{Shader: "sinter/wetness", Params: map[string]any{"amount": 0.4}},
		{Shader: "sinter/sheen", Params: map[string]any{"color": "#403830"}},
		{Shader: "sinter/rust", Params: map[string]any{"amount": 0.12, "scale": 1}},
	})
	if old, _ := os.ReadFile("crowd.png"); len(old) > 0 && !bytes.HasPrefix(old, []byte("\x89PNG")) {
		log.Fatal("crowd.png is not a PNG picture, so it will not be replaced")
	}
	file := must(os.Create("crowd.png"))
	check(png.Encode(file, picture))
	check(file.Close())
	fmt.Println("crowd.png shows", drawn, "objects; the rest were culled")
}

// crowd is the objects, and what draws them.
type crowd struct {
	device    *vulkan.Device
	system    *materialsystem.System
	cull      *vulkan.Pipeline
	mesh      *vulkan.Buffer
	instances []*materialsystem.Instance
	objects   []scene.Instance
	made      []interface{ Close() }
}

// keep notes something to close at the end.
func keep[T interface{ Close() }](c *crowd, made T) T {
	c.made = append(c.made, made)
	return made
}

func (c *crowd) newBuffer(usage vulkan.BufferUsage, data []byte) *vulkan.Buffer {
	return keep(c, must(c.device.NewBuffer(vulkan.BufferDesc{Usage: usage, Data: data})))
}

// render makes a material of each combination of some finishes, and draws a crowd in them.
func render(device *vulkan.Device, count, width, height int, finishes []material.Layer) (picture image.Image, drawn int) {
	c := &crowd{device: device}
	defer func() {
		for _, made := range c.made {
			made.Close()
		}
	}()
	compiler := must(glsl.New(glsl.Options{}))
	c.system = keep(c, must(materialsystem.New(device, files, materialsystem.Options{Compiler: compiler, Way: materialsystem.Merged, Anisotropy: 4})))
	c.cull = keep(c, must(device.NewComputePipeline(vulkan.ComputeDesc{Shader: vulkan.Shader{Module: must(compiler.Compile(files, "cull.comp"))}})))
	c.mesh = c.newBuffer(vulkan.VertexUsage, vulkan.Bytes(column()))
	c.populate(count, c.link(finishes))

	target := keep(c, must(device.NewRenderTarget(vulkan.RenderTargetDesc{
		Width: width, Height: height, Colors: []vulkan.Format{vulkan.RGBA8SRGB}, Depth: device.DepthFormat(false), Samples: 4,
	})))
	shadows := keep(c, must(device.NewRenderTarget(vulkan.RenderTargetDesc{Width: 3 * width, Height: 3 * width, Depth: vulkan.D16})))
	sky := must(scene.NewEnvironment(16, func(d [3]float32) [3]float32 { return mgl32.Vec3{0.2, 0.24, 0.34}.Mul(1 + d[1]) }))
	cube := keep(c, must(device.NewTexture(vulkan.TextureDesc{Kind: vulkan.TextureCube, Format: vulkan.RGBA16F, Width: sky.Size, Height: sky.Size, Levels: sky.Levels})))
	lighting := []vulkan.Write{
		{Binding: scene.ShadowBinding, Resource: shadows.Depth().With(must(device.Sampler(vulkan.SamplerDesc{Compare: state.LessOrEqual, NoMips: true})))},
		{Binding: scene.EnvironmentBinding, Resource: cube.With(must(device.Sampler(vulkan.SamplerDesc{})))},
	}

	sun := [3]float32{-1, 0.55, 0.1}
	frame := scene.Frame{CameraPosition: [3]float32{0, 30, 30}, Irradiance: sky.Irradiance, ShadowOffset: 0.2}
	frame.ViewProjection = forward.Perspective(frame.CameraPosition, [3]float32{0, 6, -28}, 0.8, float32(width)/float32(height), 1, 600)
	frame.ShadowViewProjection = forward.Parallel(sun, [3]float32{0, 0, -110}, 150)
	frame.AddLight(scene.Light{Vector: sun, Color: [3]float32{4.4, 3.7, 2.9}})

	var draws *vulkan.Buffer
	check(device.Submit(func(r *vulkan.Recorder) error {
		check(c.system.BeginFrame(r))
		c.draw(r, scene.DepthPass, shadows, frame.FromLight(), lighting)
		draws = c.draw(r, scene.ForwardPass, target, frame, lighting)
		return nil
	}))
	for _, draw := range vulkan.Values[vulkan.DrawIndirectCommand](must(draws.Read())) {
		drawn += int(draw.InstanceCount)
	}
	return must(target.Color(0).ReadImage()), drawn
}

// link returns the materials. They share a pipeline, on a device that can index textures.
func (c *crowd) link(finishes []material.Layer) (materials []*materialsystem.Material) {
	ctx := context.Background()
	all := append([]material.Layer{{Shader: "tile.glsl"}}, finishes...)
	libraries := []string{"sinter/noise"}
	check(c.system.Merge(ctx, materialsystem.MergeDesc{Template: "sinter/lit", Libraries: libraries, Layers: all}))
	for choice := range 1 << len(finishes) {
		stack := material.Definition{Template: "sinter/lit", Libraries: libraries, Layers: all[:1:1]}
		for i, finish := range finishes {
			if choice>>i&1 == 1 {
				stack.Layers = append(stack.Layers, finish)
			}
		}
		materials = append(materials, must(c.system.Link(ctx, stack)))
	}
	return materials
}

// populate gives each object an instance of its own. Shaders need only its row.
func (c *crowd) populate(count int, materials []*materialsystem.Material) {
	var patterns []*vulkan.Texture
	for number := range 24 {
		patterns = append(patterns, keep(c, must(c.device.NewTexture(rosette(number)))))
	}
	random := rand.New(rand.NewPCG(1, 1))
	for i := range count {
		model, color := place(i, count, random)
		instance := materials[random.IntN(len(materials))].NewInstance()
		check(instance.Set("tile.color", color))
		check(instance.Set("tile.pattern", patterns[random.IntN(len(patterns))]))
		c.instances = append(c.instances, instance)
		c.objects = append(c.objects, scene.Instance{Model: model, Row: instance.Row()})
	}
}

// sort returns a pass's batches, an empty draw for each with room for all its objects,
// and each object's batch. An engine would keep these until the system's Revision changes.
func (c *crowd) sort(pass *materialsystem.Pass) (batches []materialsystem.Batch, draws []vulkan.DrawIndirectCommand, batchOf []uint32) {
	members := map[materialsystem.Batch][]int{}
	for i, instance := range c.instances {
		batch := must(pass.Batch(instance))
		members[batch] = append(members[batch], i)
	}
	batchOf = make([]uint32, len(c.instances))
	vertices := uint32(c.mesh.Size() / uint64(unsafe.Sizeof(scene.Vertex{})))
	first := 0
	for batch, objects := range members {
		for _, i := range objects {
			batchOf[i] = uint32(len(batches))
		}
		batches = append(batches, batch)
		draws = append(draws, vulkan.DrawIndirectCommand{VertexCount: vertices, FirstInstance: uint32(first)})
		first += len(objects)
	}
	return batches, draws, batchOf
}

// draw culls the crowd for a view and draws what is left. It returns the indirect buffer.
func (c *crowd) draw(r *vulkan.Recorder, name string, target *vulkan.RenderTarget, frame scene.Frame, lighting []vulkan.Write) *vulkan.Buffer {
	pass := c.system.NewPass(materialsystem.PassDesc{Name: name, Target: target.Target(), Vertex: forward.WithInstances(forward.VertexLayout(), 1)})
	batches, commands, batchOf := c.sort(pass)
	draws := c.newBuffer(vulkan.StorageUsage|vulkan.IndirectUsage, vulkan.Bytes(commands))
	objects := c.newBuffer(vulkan.StorageUsage, vulkan.Bytes(c.objects))
	visible := keep(c, must(c.device.NewBuffer(vulkan.BufferDesc{Usage: vulkan.StorageUsage | vulkan.VertexUsage, Size: objects.Size()})))
	cullSet := keep(c, must(c.cull.Layout().NewSet(0, "cull",
		vulkan.Write{Binding: 0, Resource: objects.Range(0, 0)},
		vulkan.Write{Binding: 1, Resource: c.newBuffer(vulkan.StorageUsage, vulkan.Bytes(batchOf)).Range(0, 0)},
		vulkan.Write{Binding: 2, Resource: draws.Range(0, 0)},
		vulkan.Write{Binding: 3, Resource: visible.Range(0, 0)},
	)))
	uniforms := vulkan.Write{Binding: scene.FrameBinding, Resource: c.newBuffer(vulkan.UniformUsage, frame.Bytes()).Range(0, 0)}
	frameSet := keep(c, must(must(c.system.Layout(context.Background(), "sinter/lit")).NewSet(0, "frame", append(lighting, uniforms)...)))
	check(c.device.RecordUploads(r.Handle()))

	r.BindPipeline(c.cull)
	r.BindSet(0, cullSet)
	vulkan.Push(r, &frame.ViewProjection)
	r.Dispatch((len(c.objects)+63)/64, 1, 1)
	r.Barrier()

	r.BeginPass(target, [4]float32{0.7, 0.62, 0.58, 1})
	r.BindVertexBuffer(0, c.mesh.Handle(), 0)
	r.BindVertexBuffer(1, visible.Handle(), 0)
	for i, batch := range batches {
		if must(batch.Bind(r)) {
			r.BindSet(0, frameSet)
			r.DrawIndirect(draws.Handle(), uint64(i)*uint64(unsafe.Sizeof(commands[0])), 1, 0)
		}
	}
	r.EndPass()
	return draws
}
