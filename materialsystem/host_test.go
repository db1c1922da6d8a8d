package materialsystem_test

import (
	"testing"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/shaders/scene"
	"github.com/sinter/sinter/vulkan"
	"github.com/sinter/sinter/vulkan/state"
)

// host draws a square that fills the target with the built-in templates.
type host struct {
	*rig
	forward *materialsystem.Pass
	square  *vulkan.Buffer
}

func newHost(t *testing.T) *host {
	h := &host{rig: newRig(t, files{
		"lit.toml":   "template = 'sinter/lit'\n[[layer]]\nshader = 'sinter/solid'\nparams = { baseColor = [0, 0, 0], emissive = [0, 1, 0] }",
		"unlit.toml": "template = 'sinter/unlit'\n[[layer]]\nshader = 'sinter/solid'\nparams = { baseColor = [1, 0, 0] }",
	})}
	var corners []scene.Vertex
	for _, p := range [][2]float32{{-1, -1}, {1, -1}, {1, 1}, {-1, -1}, {1, 1}, {-1, 1}} {
		corners = append(corners, scene.Vertex{Position: [3]float32{p[0], p[1], 0}, Normal: [3]float32{0, 0, 1}, UV: p})
	}
	h.square = gputest.Keep(h.device.NewBuffer(vulkan.BufferDesc{Usage: vulkan.VertexUsage, Data: vulkan.Bytes(corners)}))(t)
	h.openForward()
	return h
}

func (h *host) openForward() {
	var v scene.Vertex
	desc := materialsystem.PassDesc{Name: scene.ForwardPass, Target: h.target.Target()}
	desc.Vertex.Buffers[0].Stride = uint32(unsafe.Sizeof(v))
	copy(desc.Vertex.Attributes[:], []vulkan.VertexAttribute{
		{Format: vulkan.RGB32F, Offset: uint32(unsafe.Offsetof(v.Position))},
		{Format: vulkan.RGB32F, Offset: uint32(unsafe.Offsetof(v.Normal))},
		{Format: vulkan.RGBA32F, Offset: uint32(unsafe.Offsetof(v.Tangent))},
		{Format: vulkan.RG32F, Offset: uint32(unsafe.Offsetof(v.UV))},
	})
	h.forward = h.NewPass(desc)
}

// camera returns a frame whose view is moved sideways.
func (h *host) camera(x float32) vulkan.Write {
	frame := scene.Frame{
		ViewProjection: mgl32.Translate3D(x, 0, 0).Mul4(mgl32.Scale3D(1, -1, 1)),
		CameraPosition: [3]float32{0, 0, 3},
		ToneMap:        scene.ToneMapNone,
	}
	buffer := gputest.Keep(h.device.NewBuffer(vulkan.BufferDesc{Usage: vulkan.UniformUsage, Data: frame.Bytes()}))(h.t)
	return vulkan.Write{Binding: scene.FrameBinding, Resource: buffer.Range(0, 0)}
}

// frameSet makes the engine's set as one template defines it.
func (h *host) frameSet(template string) *vulkan.DescriptorSet {
	t := h.t
	layout, err := h.Layout(t.Context(), template)
	check(t, err)
	writes := []vulkan.Write{h.camera(0)}
	if template == "sinter/lit" {
		shadows := gputest.Keep(h.device.NewRenderTarget(vulkan.RenderTargetDesc{Width: 1, Height: 1, Depth: vulkan.D16}))(t)
		sky := gputest.Keep(h.device.NewTexture(vulkan.TextureDesc{Kind: vulkan.TextureCube, Format: vulkan.RGBA8, Width: 1, Height: 1}))(t)
		compare, err := h.device.Sampler(state.SamplerDesc{Compare: state.LessOrEqual})
		check(t, err)
		smooth, err := h.device.Sampler(state.SamplerDesc{})
		check(t, err)
		writes = append(writes,
			vulkan.Write{Binding: scene.ShadowBinding, Resource: shadows.Depth().With(compare)},
			vulkan.Write{Binding: scene.EnvironmentBinding, Resource: sky.With(smooth)})
	}
	return gputest.Keep(layout.NewSet(0, "frame", writes...))(t)
}

// drawing is one draw of the square. With no frame, the set of the draw before stays.
type drawing struct {
	pass     *materialsystem.Pass
	instance *instance
	frame    *vulkan.DescriptorSet
	model    mgl32.Mat4
}

// paint runs one frame, and returns the first pixel.
func (h *host) paint(drawings ...drawing) (rgba, error) {
	err := h.device.Submit(func(r *vulkan.Recorder) error {
		if err := h.BeginFrame(r); err != nil {
			return err
		}
		r.BeginPass(h.target, background)
		defer r.EndPass()
		for _, d := range drawings {
			if _, err := d.pass.Bind(r, d.instance); err != nil {
				return err
			}
			if d.frame != nil {
				r.BindSet(0, d.frame)
			}
			vulkan.Push(r, &scene.Object{Model: d.model})
			r.BindVertexBuffer(0, h.square.Handle(), 0)
			r.Draw(6, 1, 0, 0)
		}
		return nil
	})
	if err != nil {
		return rgba{}, err
	}
	first, err := pixels(h.target, 1)
	if err != nil {
		return rgba{}, err
	}
	return first[0], nil
}

func (h *host) expectPainted(what string, want rgba, drawings ...drawing) {
	h.t.Helper()
	got, err := h.paint(drawings...)
	check(h.t, err)
	if !near(got, want) {
		h.t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestTheLitFrameSetServesUnlitMaterials(t *testing.T) {
	h := newHost(t)
	frame := h.frameSet("sinter/lit")
	lit := drawing{h.forward, h.instance("lit"), nil, mgl32.Ident4()}
	unlit := drawing{h.forward, h.instance("unlit"), nil, mgl32.Ident4()}
	binding := func(d drawing) drawing {
		d.frame = frame
		return d
	}
	h.expectPainted("bound for unlit", red, binding(unlit))
	h.expectPainted("bound once, for lit", red, binding(lit), unlit)
	h.expectPainted("bound once, for unlit", green, binding(unlit), lit)
	h.expectPainted("back and forth", red, binding(lit), unlit, lit, unlit)

	check(t, frame.Update(h.camera(1)))
	h.expectPainted("after an update moved the camera", background, binding(unlit))
}

func TestAFrameSetThatLacksABindingIsAnError(t *testing.T) {
	h := newHost(t)
	lit := drawing{h.forward, h.instance("lit"), h.frameSet("sinter/unlit"), mgl32.Ident4()}
	wantError(t, errorOf(h.paint(lit)), `"frame"`, "binding 1")
	wantError(t, errorOf(h.paint(lit, lit)), `"frame"`, "binding 1")

	lit.frame = h.frameSet("sinter/lit")
	h.expectPainted("the next frame", green, lit)
}

func TestAMirroredObjectNeedsNoSecondMaterial(t *testing.T) {
	h := newHost(t)
	frame := h.frameSet("sinter/lit")
	unlit := h.instance("unlit")
	mirror := mgl32.Scale3D(-1, 1, 1)
	h.expectPainted("mirrored, and not saying so", background, drawing{h.forward, unlit, frame, mirror})
	h.expectPainted("mirrored", red, drawing{h.forward.Mirrored(), unlit, frame, mirror})
	h.expectPainted("mirrored twice", red, drawing{h.forward.Mirrored().Mirrored(), unlit, frame, mgl32.Ident4()})
	h.expectPainted("not mirrored, and saying so", background, drawing{h.forward.Mirrored(), unlit, frame, mgl32.Ident4()})

	late := h.Stats().LatePipelines
	h.edit(files{"unlit.toml": "template = 'sinter/unlit'"})
	h.expectPainted("after a reload", white, drawing{h.forward.Mirrored(), unlit, frame, mirror})
	equal(t, "pipelines made late by the reload", h.Stats().LatePipelines-late, 0)

	usage := h.Usage()
	h.forward.Close()
	equal(t, "pipelines of closed passes", h.Stats().Pipelines, 0)

	h.openForward()
	preload, err := h.Replay(t.Context(), usage, nil)
	check(t, err)
	defer preload.Close()
	equal(t, "ready after a replay", h.forward.Mirrored().Ready(unlit.Material()), true)
}
