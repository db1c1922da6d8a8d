// Package render is the viewer behind the demo, `sinter preview` and the pixel
// tests: package forward, with a studio, models and pictures around it.
//
// It uses only Sinter's public API, as any host would. It knows nothing of windows.
package render

import (
	"context"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinter/sinter/cmd/internal/mesh"
	"github.com/sinter/sinter/forward"
	"github.com/sinter/sinter/shaders/scene"
	"github.com/sinter/sinter/vulkan"
)

// Scene is a [forward.Scene] whose meshes need not be on the device yet.
type Scene struct {
	Frame      scene.Frame
	Background [4]float32
	Items      []Item
}

// SetLights replaces the scene's lights.
func (s *Scene) SetLights(lights ...scene.Light) {
	s.Frame.LightCount = uint32(copy(s.Frame.Lights[:], lights))
}

// Item is a [forward.Object] of a [Scene].
type Item struct {
	// Mesh is uploaded when first drawn, and must not change afterwards.
	Mesh     *mesh.Mesh
	Material Material
	Model    mgl32.Mat4
	Copies   int
	Order    forward.Order
}

// Renderer draws scenes into targets of one kind. It is for one goroutine.
type Renderer struct {
	device    *vulkan.Device
	forward   *forward.Renderer
	meshes    map[*mesh.Mesh]*forward.Mesh
	libraries []*Library
}

// New returns a renderer, which the caller closes, for targets like the given one.
func New(device *vulkan.Device, target vulkan.Target, environment *scene.Environment, shadowSize int) (*Renderer, error) {
	f, err := forward.New(device, target, forward.Options{Environment: environment, ShadowSize: shadowSize})
	if err != nil {
		return nil, err
	}
	return &Renderer{device: device, forward: f, meshes: map[*mesh.Mesh]*forward.Mesh{}}, nil
}

// Close closes the renderer and its libraries.
func (r *Renderer) Close() {
	r.forward.Close()
	for _, l := range r.libraries {
		l.Close()
	}
	for _, m := range r.meshes {
		m.Close()
	}
}

// FitShadows makes the scene's first light, a directional one, cast shadows within a ball.
func (r *Renderer) FitShadows(s *Scene, centre mgl32.Vec3, radius float32) {
	r.forward.FitShadows(&s.Frame, centre, radius)
}

// Draw draws a scene and waits for it.
func (r *Renderer) Draw(target *vulkan.RenderTarget, s *Scene) error {
	return r.device.Submit(func(commands *vulkan.Recorder) error { return r.Record(commands, target, s) })
}

// Record records a whole frame.
func (r *Renderer) Record(commands *vulkan.Recorder, target *vulkan.RenderTarget, s *Scene) error {
	uploaded, err := r.upload(s)
	if err != nil {
		return err
	}
	return r.forward.Record(commands, target, uploaded)
}

// Warm creates the pipelines that drawing a scene takes, in parallel.
func (r *Renderer) Warm(ctx context.Context, s *Scene) error {
	uploaded, err := r.upload(s)
	if err != nil {
		return err
	}
	return r.forward.Warm(ctx, uploaded)
}

func (r *Renderer) upload(s *Scene) (*forward.Scene, error) {
	objects := make([]forward.Object, len(s.Items))
	for i, item := range s.Items {
		if r.meshes[item.Mesh] == nil {
			uploaded, err := forward.NewMesh(r.device, forward.MeshDesc(*item.Mesh))
			if err != nil {
				return nil, err
			}
			r.meshes[item.Mesh] = uploaded
		}
		objects[i] = forward.Object{Mesh: r.meshes[item.Mesh], Instance: item.Material.Instance, Model: item.Model, Copies: item.Copies, Order: item.Order}
	}
	return &forward.Scene{Frame: s.Frame, Background: s.Background, Objects: objects}, nil
}
