// Package render is the small engine behind the demo, `sinter preview` and the
// pixel tests: a shadow pass and a forward pass over a list of meshes.
//
// It uses only Sinter's public API, as any host would, and supplies what
// package scene describes. It knows nothing of windows.
package render

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinter/sinter/cmd/internal/mesh"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/shaders/scene"
	"github.com/sinter/sinter/vulkan"
	"github.com/sinter/sinter/vulkan/state"
)

// Scene is what one frame shows.
type Scene struct {
	// Frame is as the shaders read it, except that the renderer fills in Irradiance.
	Frame      scene.Frame
	Background [4]float32
	// Items that blend are drawn after those that do not; otherwise the order is kept.
	Items []Item
}

// SetLights replaces the scene's lights.
func (s *Scene) SetLights(lights ...scene.Light) {
	s.Frame.LightCount = uint32(copy(s.Frame.Lights[:], lights))
}

// Item is a mesh in a material.
type Item struct {
	// Mesh is uploaded when first drawn, and must not change afterwards.
	Mesh     *mesh.Mesh
	Material Material
	Model    mgl32.Mat4
	// Copies is the number of GPU instances. The default is 1.
	Copies int
}

// Renderer draws scenes into targets of one kind. It is for one goroutine.
type Renderer struct {
	device      *vulkan.Device
	target      vulkan.Target
	irradiance  [9][4]float32
	shadowMap   *vulkan.RenderTarget
	camera, sun view
	meshes      map[*mesh.Mesh]*vulkan.Buffer // vertices, then indices
	libraries   []*Library
	closers     []func()
}

// New returns a renderer, which the caller closes, for targets like the given one.
func New(device *vulkan.Device, target vulkan.Target, environment *scene.Environment, shadowSize int) (*Renderer, error) {
	r := &Renderer{device: device, target: target, irradiance: environment.Irradiance, meshes: map[*mesh.Mesh]*vulkan.Buffer{}}
	if err := r.create(environment, shadowSize); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

func (r *Renderer) create(environment *scene.Environment, shadowSize int) (err error) {
	r.shadowMap, err = r.device.NewRenderTarget(vulkan.RenderTargetDesc{Name: "shadow map", Width: shadowSize, Height: shadowSize, Depth: vulkan.D16})
	if err != nil {
		return err
	}
	r.closers = append(r.closers, r.shadowMap.Close)
	sky, err := r.device.NewTexture(vulkan.TextureDesc{
		Name: "environment", Kind: vulkan.TextureCube, Format: vulkan.RGBA16F,
		Width: environment.Size, Height: environment.Size, Levels: environment.Levels,
	})
	if err != nil {
		return err
	}
	r.closers = append(r.closers, sky.Close)

	sampler := state.SamplerDesc{WrapU: state.Clamp, WrapV: state.Clamp, WrapW: state.Clamp}
	smooth, err := r.device.Sampler(sampler)
	if err != nil {
		return err
	}
	sampler.Compare, sampler.NoMips = state.LessOrEqual, true
	compare, err := r.device.Sampler(sampler)
	if err != nil {
		return err
	}
	for _, v := range []*view{&r.camera, &r.sun} {
		v.frame, err = r.device.NewBuffer(vulkan.BufferDesc{Name: "frame", Size: frameBytes, Usage: vulkan.UniformUsage})
		if err != nil {
			return err
		}
		v.sets, r.closers = map[readers]*vulkan.DescriptorSet{}, append(r.closers, v.close)
		v.resources = [...]vulkan.Resource{
			scene.FrameBinding:       v.frame.Range(0, 0),
			scene.ShadowBinding:      r.shadowMap.Depth().With(compare),
			scene.EnvironmentBinding: sky.With(smooth),
		}
	}
	return nil
}

// Close closes the renderer and its libraries.
func (r *Renderer) Close() {
	for _, closeOne := range slices.Backward(r.closers) {
		closeOne()
	}
	r.closers = nil
}

// FitShadows makes the scene's first light, a directional one, cast shadows within a ball.
func (r *Renderer) FitShadows(s *Scene, centre mgl32.Vec3, radius float32) {
	texels, _ := r.shadowMap.Size()
	s.Frame.ShadowViewProjection = Parallel(s.Frame.Lights[0].Vector, centre, radius)
	s.Frame.ShadowOffset = 2.5 * 2 * radius / float32(texels)
}

// Draw draws a scene and waits for it.
func (r *Renderer) Draw(target *vulkan.RenderTarget, s *Scene) error {
	return r.device.Submit(func(commands *vulkan.Recorder) error { return r.Record(commands, target, s) })
}

// Record records a whole frame.
func (r *Renderer) Record(commands *vulkan.Recorder, target *vulkan.RenderTarget, s *Scene) error {
	if err := r.beginFrame(commands); err != nil {
		return err
	}
	frame := s.Frame
	frame.Irradiance = r.irradiance
	fromLight := frame.FromLight()
	// Writes to a device-local buffer wait their turn behind the frames in flight.
	if err := cmp.Or(r.camera.frame.Write(0, frame.Bytes()), r.sun.frame.Write(0, fromLight.Bytes())); err != nil {
		return err
	}
	var solid, blended []Item
	for _, item := range s.Items {
		if err := r.upload(item.Mesh); err != nil {
			return err
		}
		if item.Material.library.forward.Blends(item.Material.Instance) {
			blended = append(blended, item)
		} else {
			solid = append(solid, item)
		}
	}
	items := append(solid, blended...)

	if frame.ShadowViewProjection != [16]float32{} {
		commands.BeginPass(r.shadowMap, [4]float32{})
		err := r.drawAll(commands, &r.sun, items, func(l *Library) *materialsystem.Pass { return l.depth })
		commands.EndPass()
		if err != nil {
			return err
		}
	}
	commands.BeginPass(target, s.Background)
	defer commands.EndPass()
	return r.drawAll(commands, &r.camera, items, func(l *Library) *materialsystem.Pass { return l.forward })
}

// beginFrame lets loads, reloads and new values take effect.
func (r *Renderer) beginFrame(commands *vulkan.Recorder) error {
	for _, l := range r.libraries {
		if err := l.BeginFrame(commands); err != nil {
			return err
		}
	}
	return nil
}

func (r *Renderer) drawAll(commands *vulkan.Recorder, from *view, items []Item, passOf func(*Library) *materialsystem.Pass) error {
	for i := range items {
		item := &items[i]
		// One that is loading, or that does not suit this engine, is left out. Material.Check says which.
		linked := item.Material.Material().Linked()
		if linked == nil {
			continue
		}
		readers, err := frameReaders(linked.Template)
		if err != nil {
			continue
		}
		pass := passOf(item.Material.library)
		// A matrix that projects is a sign's, which leads to clip space and has no handedness to keep.
		if item.Model.Row(3) == (mgl32.Vec4{0, 0, 0, 1}) && item.Model.Det() < 0 {
			pass = pass.Mirrored()
		}
		draw, err := pass.Bind(commands, item.Material.Instance)
		if draw {
			err = from.bind(commands, readers)
		}
		if err != nil {
			return err
		}
		if draw {
			buffer := r.meshes[item.Mesh].Handle()
			commands.BindVertexBuffer(0, buffer, 0)
			commands.BindIndexBuffer(buffer, uint64(len(vulkan.Bytes(item.Mesh.Vertices))), vulkan.Index32)
			vulkan.Push(commands, &scene.Object{Model: item.Model})
			commands.DrawIndexed(len(item.Mesh.Indices), max(item.Copies, 1), 0, 0, 0)
		}
	}
	return nil
}

func (r *Renderer) upload(m *mesh.Mesh) error {
	if r.meshes[m] != nil {
		return nil
	}
	buffer, err := r.device.NewBuffer(vulkan.BufferDesc{
		Name: "mesh", Usage: vulkan.VertexUsage | vulkan.IndexUsage,
		Data: slices.Concat(vulkan.Bytes(m.Vertices), vulkan.Bytes(m.Indices)),
	})
	if err == nil {
		r.meshes[m], r.closers = buffer, append(r.closers, buffer.Close)
	}
	return err
}

// VertexLayout describes a buffer of [scene.Vertex].
func VertexLayout() (layout vulkan.VertexLayout) {
	var v scene.Vertex
	layout.Buffers[0].Stride = uint32(unsafe.Sizeof(v))
	copy(layout.Attributes[:], []vulkan.VertexAttribute{
		{Format: vulkan.RGB32F, Offset: uint32(unsafe.Offsetof(v.Position))},
		{Format: vulkan.RGB32F, Offset: uint32(unsafe.Offsetof(v.Normal))},
		{Format: vulkan.RGBA32F, Offset: uint32(unsafe.Offsetof(v.Tangent))},
		{Format: vulkan.RG32F, Offset: uint32(unsafe.Offsetof(v.UV))},
	})
	return layout
}
