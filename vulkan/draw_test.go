package vulkan_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/vulkan"
	"github.com/sinter/sinter/vulkan/state"
)

// bothWays runs a test with render passes and with dynamic rendering, on Vulkan 1.1.
func bothWays(t *testing.T, test func(t *testing.T, d *vulkan.Device, dynamic bool)) {
	for _, dynamic := range []bool{false, true} {
		t.Run(fmt.Sprint("dynamic=", dynamic), func(t *testing.T) { test(t, gputest.Device(t, gputest.Baseline), dynamic) })
	}
}

func TestNearerSurfaceWinsUnderBothDepthConventions(t *testing.T) {
	bothWays(t, func(t *testing.T, d *vulkan.Device, dynamic bool) {
		for _, reversed := range []bool{false, true} {
			target := canvas(t, d, vulkan.RenderTargetDesc{Depth: d.DepthFormat(false), ReversedDepth: reversed, DynamicRendering: dynamic})
			p := painter(t, d, target.Target(), vulkan.RenderState{})
			at := func(distance float32) float32 {
				if reversed {
					return 1 - distance
				}
				return distance
			}
			draw(t, d, target, func(r *vulkan.Recorder) {
				fill(r, p, red, at(0.5))
				fill(r, p, green, at(0.25))
				fill(r, p, blue, at(0.75))
			})
			wantPixel(t, target.Color(0), 4, 4, greenPixel)
		}
	})
}

func TestRenderState(t *testing.T) {
	d := gputest.Device(t)
	target := canvas(t, d, vulkan.RenderTargetDesc{Depth: d.DepthFormat(true)})
	first := state.StencilFace{Pass: state.StencilReplace, Reference: 7, WriteMask: 0xff}
	under := painter(t, d, target.Target(), vulkan.RenderState{Stencil: state.Stencil{Enable: true, Front: first}})
	blend := func(b state.Blend) vulkan.RenderState { return vulkan.RenderState{Blend: [8]state.Blend{b}} }
	stencil := func(reference uint8) vulkan.RenderState {
		return vulkan.RenderState{Stencil: state.Stencil{Enable: true, Front: state.StencilFace{Compare: state.Equal, Reference: reference, ReadMask: 0xff}}}
	}
	drawn := pixel{0, 255, 0, 64}
	for _, c := range []struct {
		name  string
		state vulkan.RenderState
		want  pixel
	}{
		{"opaque", vulkan.RenderState{}, drawn},
		{"alpha", blend(state.AlphaBlend()), pixel{191, 64, 0, 255}},
		{"premultiplied", blend(state.PremultipliedBlend()), pixel{191, 255, 0, 255}},
		{"additive", blend(state.AdditiveBlend()), pixel{255, 64, 0, 255}},
		{"multiply", blend(state.MultiplyBlend()), blackPixel},
		{"kept channels", blend(state.Blend{Keep: state.Red | state.Alpha}), pixel{255, 255, 0, 255}},
		{"front culled", vulkan.RenderState{Cull: state.CullFront}, redPixel},
		{"clockwise", vulkan.RenderState{FrontClockwise: true}, redPixel},
		{"two-sided", vulkan.RenderState{FrontClockwise: true, Cull: state.CullNone}, drawn},
		{"wireframe", vulkan.RenderState{Polygon: state.Wireframe}, redPixel},
		{"strict depth", vulkan.RenderState{DepthCompare: state.Less}, redPixel},
		{"no depth test", vulkan.RenderState{DepthCompare: state.Less, NoDepthTest: true}, drawn},
		{"biased away", vulkan.RenderState{DepthBias: state.DepthBias{Constant: 1000}}, redPixel},
		{"stencil passes", stencil(7), drawn},
		{"stencil fails", stencil(6), redPixel},
	} {
		t.Run(c.name, func(t *testing.T) {
			over := painter(t, d, target.Target(), c.state)
			draw(t, d, target, func(r *vulkan.Recorder) {
				fill(r, under, red, 0.5)
				fill(r, over, [4]float32{0, 1, 0, 0.25}, 0.5)
			})
			wantPixel(t, target.Color(0), 4, 4, c.want)
		})
	}
}

func TestMultisampledAttachmentsResolve(t *testing.T) {
	vertex := shader(t, "half.vert", `
void main() { gl_Position = vec4(gl_VertexIndex == 2 ? 1 : -1, gl_VertexIndex == 1 ? 1 : -1, 0, 1); }`)
	fragment := shader(t, "two.frag", `
layout(location = 0) out vec4 a;
layout(location = 1) out vec4 b;
void main() { a = vec4(1); b = vec4(0.5, 0.5, 0.5, 1); }`)
	bothWays(t, func(t *testing.T, d *vulkan.Device, dynamic bool) {
		target := canvas(t, d, vulkan.RenderTargetDesc{
			Colors: []vulkan.Format{vulkan.RGBA8, vulkan.BGRA8SRGB, vulkan.RGBA8}, Depth: d.DepthFormat(true), Samples: 4, DynamicRendering: dynamic,
		})
		p := gputest.Keep(d.NewGraphicsPipeline(vulkan.GraphicsDesc{Shaders: []vulkan.Shader{fragment, vertex}, Target: target.Target()}))(t)
		for range 2 {
			draw(t, d, target, func(r *vulkan.Recorder) {
				r.BindPipeline(p)
				r.Draw(3, 1, 0, 0)
			})
		}
		wantPixel(t, target.Color(0), 3, 4, pixel{128, 128, 128, 255}) // half covered
		wantPixel(t, target.Color(1), 0, 0, pixel{188, 188, 188, 255})
		wantPixel(t, target.Color(2), 0, 0, blackPixel) // no output writes it
	})
}

func TestShadowMapIsSampledInTheSameFrame(t *testing.T) {
	lookup := shader(t, "shadow.frag", `
layout(binding = 0) uniform sampler2DShadow shadow;
layout(location = 0) out vec4 result;
void main() { result = vec4(texture(shadow, vec3(0.5, 0.5, gl_FragCoord.x / 8)), 0, 0, 1); }`)
	bothWays(t, func(t *testing.T, d *vulkan.Device, dynamic bool) {
		shadow := canvas(t, d, vulkan.RenderTargetDesc{Colors: []vulkan.Format{}, Depth: vulkan.D32F, DynamicRendering: dynamic})
		if got := texels[float32](t, shadow.Depth(), 0)[0]; got != 1 {
			t.Errorf("depth before any pass is %v, want 1", got)
		}
		target := canvas(t, d, vulkan.RenderTargetDesc{DynamicRendering: dynamic})
		cast := gputest.Keep(d.NewGraphicsPipeline(vulkan.GraphicsDesc{Shaders: []vulkan.Shader{cover(t)}, Target: shadow.Target()}))(t)
		receive := gputest.Keep(d.NewGraphicsPipeline(vulkan.GraphicsDesc{Shaders: []vulkan.Shader{cover(t), lookup}, Target: target.Target()}))(t)
		sampler, err := d.Sampler(vulkan.SamplerDesc{Compare: state.LessOrEqual})
		check(t, err)
		set := gputest.Keep(receive.Layout().NewSet(0, "shadow", vulkan.Write{Resource: shadow.Depth().With(sampler)}))(t)
		check(t, d.Submit(func(r *vulkan.Recorder) error {
			for _, depth := range []float32{0.1, 0.5} {
				r.BeginPass(shadow, black)
				fill(r, cast, red, depth)
				r.EndPass()
				r.BeginPass(target, black)
				r.BindPipeline(receive)
				r.BindSet(0, set)
				fill(r, receive, red, 0)
				r.EndPass()
			}
			return nil
		}))
		wantPixel(t, target.Color(0), 3, 0, redPixel)
		wantPixel(t, target.Color(0), 4, 0, blackPixel)
		if got := texels[float32](t, shadow.Depth(), 0)[0]; math.Abs(float64(got)-0.5) > 1e-6 {
			t.Errorf("depth is %v, want 0.5", got)
		}
	})
}

func TestIndexedInstancedMeshWithDynamicOffsets(t *testing.T) {
	d := gputest.Device(t, gputest.Worst)
	target := canvas(t, d, vulkan.RenderTargetDesc{})
	shaders := []vulkan.Shader{shader(t, "mesh.vert", `
layout(location = 0) in vec2 position;
layout(location = 2) in mat2 place;
void main() { gl_Position = vec4(position * place[0] + place[1], 0, 1); }`), shader(t, "tint.frag", `
layout(set = 1, binding = 3) uniform Tint { vec4 tint; };
layout(location = 0) out vec4 result;
void main() { result = tint; }`)}
	var vertex vulkan.VertexLayout
	vertex.Buffers[0], vertex.Buffers[1] = vulkan.VertexBuffer{Stride: 8}, vulkan.VertexBuffer{Stride: 16, PerInstance: true}
	vertex.Attributes[0] = vulkan.VertexAttribute{Format: vulkan.RG32F}
	vertex.Attributes[1] = vulkan.VertexAttribute{Format: vulkan.RGBA8, Buffer: 5} // unused, so never bound
	vertex.Attributes[2] = vulkan.VertexAttribute{Format: vulkan.RG32F, Buffer: 1}
	desc := vulkan.GraphicsDesc{Shaders: shaders, Vertex: vertex, Target: target.Target()}
	wantError(t, errorOf(d.NewGraphicsPipeline(desc)), "mesh.vert", `"place" at location 3`, "no attribute")
	desc.Vertex.Attributes[3] = vulkan.VertexAttribute{Format: vulkan.R32Uint, Buffer: 1, Offset: 8}
	wantError(t, errorOf(d.NewGraphicsPipeline(desc)), "takes float values", "R32_UINT")
	desc.Vertex.Attributes[3].Format = vulkan.RG32F

	setLayout := gputest.Keep(d.NewSetLayout("tint", vulkan.Binding{Binding: 3, Type: reflect.UniformBufferDynamic, Stages: reflect.StageFragment}))(t)
	desc.Layout = gputest.Keep(d.NewPipelineLayout(vulkan.LayoutDesc{Sets: []*vulkan.SetLayout{1: setLayout}, Shaders: shaders}))(t)
	p := gputest.Keep(d.NewGraphicsPipeline(desc))(t)
	buffer := func(usage vulkan.BufferUsage, data []byte) uint64 {
		return gputest.Keep(d.NewBuffer(vulkan.BufferDesc{Usage: usage, Data: data}))(t).Handle()
	}
	corners := buffer(vulkan.VertexUsage, vulkan.Bytes([]float32{0, 0, 0, 1, 1, 0, 1, 1}))
	places := buffer(vulkan.VertexUsage, vulkan.Bytes([]float32{1, 2, -1, -1, 1, 2, 0, -1}))
	indices := buffer(vulkan.IndexUsage, vulkan.Bytes([]uint16{0, 1, 2, 2, 1, 3}))
	step := d.Limits().UniformAlignment
	tints := gputest.Keep(d.NewBuffer(vulkan.BufferDesc{Usage: vulkan.UniformUsage, Size: 2 * step, Memory: vulkan.Mapped, Data: vulkan.Bytes(red[:])}))(t)
	check(t, tints.Write(step, vulkan.Bytes(green[:])))
	set := gputest.Keep(setLayout.NewSet("tints", vulkan.Write{Binding: 3, Resource: tints.Range(0, 16)}))(t)

	record := func(r *vulkan.Recorder) {
		for i := range 2 {
			r.BindPipeline(p)
			r.BindVertexBuffer(0, corners, 0)
			r.BindVertexBuffer(1, places, 0)
			r.BindIndexBuffer(indices, 0, vulkan.Index16)
			r.BindSet(1, set, uint32(i)*uint32(step))
			vulkan.Push(r, &push{})
			r.DrawIndexed(6, 1, 0, 0, i)
		}
	}
	draw(t, d, target, func(r *vulkan.Recorder) {
		if n := testing.AllocsPerRun(20, func() { r.Reset(r.Handle()); r.SetViewport(0, 0, 8, 8); record(r) }); n != 0 {
			t.Errorf("recording allocates %v times", n)
		}
	})
	wantPixel(t, target.Color(0), 1, 6, redPixel)
	wantPixel(t, target.Color(0), 6, 1, greenPixel)
}

// A set that a bind for another layout has disturbed must be bound again, not skipped.
func TestSetsAreReboundAfterAnIncompatibleLayout(t *testing.T) {
	d := gputest.Device(t)
	target := canvas(t, d, vulkan.RenderTargetDesc{})
	source := `
layout(set = 0, binding = %d) uniform A { vec4 a; };
layout(set = 1, binding = 0) uniform B { vec4 b; };
layout(location = 0) out vec4 result;
void main() { result = a + b; }`
	colors := gputest.Keep(d.NewBuffer(vulkan.BufferDesc{Usage: vulkan.UniformUsage, Data: vulkan.Bytes([]float32{0.5, 0, 0, 0.5})}))(t).Range(0, 0)
	var pipelines []*vulkan.Pipeline
	var firsts []*vulkan.DescriptorSet
	for i := range 2 {
		p := gputest.Keep(d.NewGraphicsPipeline(vulkan.GraphicsDesc{Shaders: []vulkan.Shader{cover(t), shader(t, "sum.frag", fmt.Sprintf(source, i))}, Target: target.Target()}))(t)
		pipelines = append(pipelines, p)
		firsts = append(firsts, gputest.Keep(p.Layout().NewSet(0, "", vulkan.Write{Binding: uint32(i), Resource: colors}))(t))
	}
	second := gputest.Keep(pipelines[0].Layout().NewSet(1, "", vulkan.Write{Resource: colors}))(t)
	draw(t, d, target, func(r *vulkan.Recorder) {
		for _, i := range []int{0, 1, 1, 0} {
			r.BindPipeline(pipelines[i])
			r.BindSet(0, firsts[i])
			r.BindSet(1, second)
			fill(r, pipelines[i], red, 0)
		}
	})
	wantPixel(t, target.Color(0), 0, 0, redPixel)
}

func TestOverlappingPushRanges(t *testing.T) {
	d := gputest.Device(t)
	target := canvas(t, d, vulkan.RenderTargetDesc{})
	layout := gputest.Keep(d.NewPipelineLayout(vulkan.LayoutDesc{Push: []vulkan.PushRange{{Stages: reflect.StageVertex, Size: 20}, {Stages: reflect.StageFragment, Size: 64}}}))(t)
	p := gputest.Keep(d.NewGraphicsPipeline(vulkan.GraphicsDesc{Shaders: []vulkan.Shader{cover(t), paint(t)}, Layout: layout, Target: target.Target()}))(t)
	draw(t, d, target, func(r *vulkan.Recorder) {
		r.BindPipeline(p)
		vulkan.Push(r, &[32]float32{1: 1, 3: 1})
		r.Draw(3, 1, 0, 0)
	})
	wantPixel(t, target.Color(0), 0, 0, greenPixel)
}

func TestPipelinesAreCreatedConcurrently(t *testing.T) {
	d := gputest.Device(t)
	target := canvas(t, d, vulkan.RenderTargetDesc{})
	desc := vulkan.GraphicsDesc{Shaders: []vulkan.Shader{cover(t), paint(t)}, Target: target.Target()}
	for i := range 8 {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			own := canvas(t, d, vulkan.RenderTargetDesc{})
			if own.Target() != desc.Target {
				t.Error("equal render targets have different Targets")
			}
			p := gputest.Keep(d.NewGraphicsPipeline(desc))(t)
			draw(t, d, own, func(r *vulkan.Recorder) { fill(r, p, green, 0) })
			wantPixel(t, own.Color(0), 0, 0, greenPixel)
		})
	}
}
