// Command hello draws a layered material on a square and saves it as hello.png.
// It is the least that a program on a device of Sinter's own has to do.
package main

import (
	"context"
	"embed"
	"image/png"
	"log"
	"os"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/shaders/scene"
	"github.com/sinter/sinter/vulkan"
	"github.com/sinter/sinter/vulkan/state"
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
	square, vertices := newSquare(device)

	compiler := must(glsl.New(glsl.Options{}))
	system := must(materialsystem.New(device, files, materialsystem.Options{Compiler: compiler}))
	forward := system.NewPass(materialsystem.PassDesc{Name: "forward", Target: target.Target(), Vertex: vertices})
	steel := must(system.Load(ctx, "materials/rusty_steel.toml")).NewInstance()
	check(steel.Set("rust.amount", 0.5))

	frame := newFrameSet(device, must(system.Layout(ctx, "sinter/lit")))
	check(device.Submit(func(r *vulkan.Recorder) error {
		check(system.BeginFrame(r)) // new values and reloads take effect here
		r.BeginPass(target, [4]float32{})
		if must(forward.Bind(r, steel)) { // the pipeline and the material's set
			r.BindSet(0, frame)
			vulkan.Push(r, &scene.Object{Model: mgl32.Ident4()})
			r.BindVertexBuffer(0, square.Handle(), 0)
			r.Draw(6, 1, 0, 0)
		}
		r.EndPass()
		return nil
	}))

	file := must(os.Create("hello.png"))
	check(png.Encode(file, must(target.Color(0).ReadImage())))
	check(file.Close())
}

func newSquare(device *vulkan.Device) (square *vulkan.Buffer, layout vulkan.VertexLayout) {
	var corners []scene.Vertex
	for _, p := range [][2]float32{{-1, -1}, {1, -1}, {1, 1}, {-1, -1}, {1, 1}, {-1, 1}} {
		corners = append(corners, scene.Vertex{Position: [3]float32{p[0], p[1], 0}, Normal: [3]float32{0, 0, 1}, UV: p})
	}
	var v scene.Vertex
	layout.Buffers[0].Stride = uint32(unsafe.Sizeof(v))
	copy(layout.Attributes[:], []vulkan.VertexAttribute{
		{Format: vulkan.RGB32F, Offset: uint32(unsafe.Offsetof(v.Position))},
		{Format: vulkan.RGB32F, Offset: uint32(unsafe.Offsetof(v.Normal))},
		{Format: vulkan.RGBA32F, Offset: uint32(unsafe.Offsetof(v.Tangent))},
		{Format: vulkan.RG32F, Offset: uint32(unsafe.Offsetof(v.UV))},
	})
	return must(device.NewBuffer(vulkan.BufferDesc{Usage: vulkan.VertexUsage, Data: vulkan.Bytes(corners)})), layout
}

// newFrameSet makes the engine's descriptor set: a camera, one light, no
// shadows and a black sky.
func newFrameSet(device *vulkan.Device, layout *vulkan.PipelineLayout) *vulkan.DescriptorSet {
	frame := scene.Frame{ViewProjection: mgl32.Scale3D(1, -1, 1), CameraPosition: [3]float32{0, 0, 3}, LightCount: 1}
	frame.Lights[0] = scene.Light{Vector: [3]float32{0.3, 0.4, 1}, Color: [3]float32{3, 3, 3}}
	uniforms := must(device.NewBuffer(vulkan.BufferDesc{Usage: vulkan.UniformUsage, Data: frame.Bytes()}))
	shadows := must(device.NewRenderTarget(vulkan.RenderTargetDesc{Width: 1, Height: 1, Depth: vulkan.D16}))
	sky := must(device.NewTexture(vulkan.TextureDesc{Kind: vulkan.TextureCube, Format: vulkan.RGBA8, Width: 1, Height: 1}))
	return must(layout.NewSet(0, "frame",
		vulkan.Write{Binding: scene.FrameBinding, Resource: uniforms.Range(0, 0)},
		vulkan.Write{Binding: scene.ShadowBinding, Resource: shadows.Depth().With(must(device.Sampler(state.SamplerDesc{Compare: state.LessOrEqual})))},
		vulkan.Write{Binding: scene.EnvironmentBinding, Resource: sky.With(must(device.Sampler(state.SamplerDesc{})))},
	))
}
