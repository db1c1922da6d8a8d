package forward

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/shaders/scene"
	"github.com/sinter/sinter/vulkan"
	"github.com/sinter/sinter/vulkan/state"
)

// Options adjust a [Renderer].
type Options struct {
	// Environment lights everything from all around. The default is black.
	Environment *scene.Environment
	// ShadowSize is the shadow map's width in texels. The default is 2048.
	ShadowSize int
}

// Renderer draws scenes into targets of one kind. One goroutine at a time may
// record with it; Attach and Warm may be called from any.
type Renderer struct {
	device     *vulkan.Device
	targets    [destinations]vulkan.Target
	views      [destinations]view
	irradiance [9][4]float32
	shadowMap  *vulkan.RenderTarget
	scene      sceneTextures
	plan       plan
	closers    []func()

	mu          sync.Mutex
	systems     []*passes
	attachments int // so far
}

// view is the frame as one destination's passes read it.
type view struct {
	frame *vulkan.Buffer
	set   *vulkan.DescriptorSet
	// bind binds the set. It is made once, so that a frame allocates nothing for it.
	bind func(*vulkan.Recorder)
}

// New returns a renderer, which the caller closes, for targets like the given one.
func New(device *vulkan.Device, target vulkan.Target, options Options) (*Renderer, error) {
	r := &Renderer{device: device}
	r.targets[toPicture] = target
	err := r.create(options)
	if err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

func (r *Renderer) create(options Options) (err error) {
	size := cmp.Or(options.ShadowSize, 2048)
	r.shadowMap, err = r.device.NewRenderTarget(vulkan.RenderTargetDesc{Name: "shadow map", Width: size, Height: size, Depth: vulkan.D16})
	if err != nil {
		return err
	}
	r.closers = append(r.closers, r.shadowMap.Close)
	r.targets[toShadowMap] = r.shadowMap.Target()

	// Targets that differ only in size are equal, and the size is not known yet.
	sample, err := r.newSceneTarget(1, 1)
	if err != nil {
		return err
	}
	r.targets[toScene] = sample.Target()
	sample.Close()

	environment := cmp.Or(options.Environment, &scene.Environment{Size: 1})
	r.irradiance = environment.Irradiance
	sky, err := r.device.NewTexture(vulkan.TextureDesc{
		Name: "environment", Kind: vulkan.TextureCube, Format: vulkan.RGBA16F,
		Width: environment.Size, Height: environment.Size, Levels: environment.Levels,
	})
	if err != nil {
		return err
	}
	r.closers = append(r.closers, sky.Close)
	return r.createViews(sky)
}

func clamped() state.SamplerDesc {
	return state.SamplerDesc{WrapU: state.Clamp, WrapV: state.Clamp, WrapW: state.Clamp}
}

func (r *Renderer) createViews(sky *vulkan.Texture) error {
	smooth, err := r.device.Sampler(clamped())
	if err != nil {
		return err
	}
	comparing := clamped()
	comparing.Compare = state.LessOrEqual
	comparing.NoMips = true
	compare, err := r.device.Sampler(comparing)
	if err != nil {
		return err
	}
	var bindings []vulkan.Binding
	for binding := range uint32(frameBindings) {
		bindings = append(bindings, vulkan.Binding{Binding: binding, Type: descriptorType(binding), Stages: reflect.StageVertex | reflect.StageFragment})
	}
	// A recorder fits the set to templates that take less of it, or from other stages.
	layout, err := r.device.NewSetLayout("frame", bindings...)
	if err != nil {
		return err
	}
	defer layout.Close()
	for i := range r.views {
		v := &r.views[i]
		v.frame, err = r.device.NewBuffer(vulkan.BufferDesc{Name: "frame", Size: frameBytes, Usage: vulkan.UniformUsage})
		if err != nil {
			return err
		}
		r.closers = append(r.closers, v.frame.Close)
		v.set, err = layout.NewSet("frame",
			vulkan.Write{Binding: scene.FrameBinding, Resource: v.frame.Range(0, 0)},
			vulkan.Write{Binding: scene.ShadowBinding, Resource: r.shadowMap.Depth().With(compare)},
			vulkan.Write{Binding: scene.EnvironmentBinding, Resource: sky.With(smooth)},
		)
		if err != nil {
			return err
		}
		r.closers = append(r.closers, v.set.Close)
		v.bind = func(commands *vulkan.Recorder) { commands.BindSet(0, v.set) }
	}
	return nil
}

// Close detaches the systems and closes what r has made. Frames in flight are not disturbed.
func (r *Renderer) Close() {
	for _, p := range r.attached() {
		r.Detach(p.system)
	}
	r.scene.close()
	for _, closeOne := range slices.Backward(r.closers) {
		closeOne()
	}
	r.closers = nil
}

// FitShadows makes a frame's first light, a directional one, cast shadows within a ball.
func (r *Renderer) FitShadows(frame *scene.Frame, centre [3]float32, radius float32) {
	texels, _ := r.shadowMap.Size()
	frame.ShadowViewProjection = Parallel(frame.Lights[0].Vector, centre, radius)
	frame.ShadowOffset = 2.5 * 2 * radius / float32(texels)
}

// Draw draws a scene on an own device, and waits for it.
func (r *Renderer) Draw(target *vulkan.RenderTarget, s *Scene) error {
	return r.device.Submit(func(commands *vulkan.Recorder) error { return r.Record(commands, target, s) })
}

// Record records a whole frame, outside any pass. It starts with the BeginFrame of
// each attached system. It leaves out an object whose material is loading and has
// no fallback, or whose template [Check] refuses.
func (r *Renderer) Record(commands *vulkan.Recorder, target *vulkan.RenderTarget, s *Scene) error {
	if target.Target() != r.targets[toPicture] {
		return errors.New("the render target has other formats or samples than the renderer was made for")
	}
	err := r.prepare(commands, target, s)
	if err != nil {
		return err
	}
	p := &r.plan
	if s.Frame.ShadowViewProjection != [16]float32{} {
		commands.BeginPass(r.shadowMap, [4]float32{})
		err = r.finishPass(commands, toShadowMap, p.shadows)
		if err != nil {
			return err
		}
	}
	if p.readsColor || p.readsDepth {
		return r.recordWithScene(commands, target, s)
	}
	commands.BeginPass(target, s.clearColor())
	return r.finishPass(commands, toPicture, p.picture)
}

// prepare lets loads, reloads and new values take effect, and makes the plan.
func (r *Renderer) prepare(commands *vulkan.Recorder, target *vulkan.RenderTarget, s *Scene) error {
	// Only BeginFrame shows what reads the scene, and only the next one lets it have the textures.
	for again := true; again; {
		for _, p := range r.attached() {
			err := p.system.BeginFrame(commands)
			if err != nil {
				return err
			}
		}
		err := r.sort(&r.plan, s)
		if err != nil {
			return err
		}
		again, err = r.supplyScene(target, &s.Frame)
		if err != nil {
			return err
		}
	}

	frame := s.Frame
	frame.Irradiance = r.irradiance
	frames := [destinations]scene.Frame{toPicture: frame, toShadowMap: frame.FromLight(), toScene: inLinearLight(frame)}
	for i := range frames {
		// Writes to a device-local buffer wait their turn behind the frames in flight.
		err := r.views[i].frame.Write(0, frames[i].Bytes())
		if err != nil {
			return err
		}
	}
	return r.device.RecordUploads(commands.Handle())
}
