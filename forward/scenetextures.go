package forward

import (
	"cmp"
	"errors"

	"github.com/sinter/sinter/shaders/scene"
	"github.com/sinter/sinter/vulkan"
	"github.com/sinter/sinter/vulkan/state"
)

// sceneTextures holds the scene's colour and depth. They are made in the first
// frame that reads them, and again when the picture's size changes.
type sceneTextures struct {
	color, depth *vulkan.Texture
	// version counts how often they have been made.
	version int
	// target is nil for as long as they can be copied from the picture itself.
	target *vulkan.RenderTarget
}

func (t *sceneTextures) close() {
	if t.color != nil {
		t.color.Close()
	}
	if t.depth != nil {
		t.depth.Close()
	}
	if t.target != nil {
		t.target.Close()
	}
	*t = sceneTextures{version: t.version}
}

func (t *sceneTextures) fits(width, height int) bool {
	if t.depth == nil {
		return false
	}
	w, h := t.depth.Size()
	return w == width && h == height
}

// inLinearLight returns a frame whose shaders write light as it is.
func inLinearLight(frame scene.Frame) scene.Frame {
	frame.Exposure = 0
	frame.ToneMap = scene.ToneMapNone
	frame.EncodeSRGB = 0
	return frame
}

func (r *Renderer) newSceneTarget(width, height int) (*vulkan.RenderTarget, error) {
	picture := &r.targets[toPicture]
	return r.device.NewRenderTarget(vulkan.RenderTargetDesc{
		Name: "scene", Width: width, Height: height, Colors: []vulkan.Format{vulkan.RGBA16F},
		Depth: cmp.Or(picture.Depth, r.device.DepthFormat(false)), KeepDepth: true, ReversedDepth: picture.ReversedDepth,
	})
}

// canCopyScene reports whether a picture like r's can hold what the scene's
// textures must: light that is neither tone mapped nor clipped, and plain depth.
func (r *Renderer) canCopyScene(p *plan, frame *scene.Frame) bool {
	picture := &r.targets[toPicture]
	isLinear := frame.Exposure == 0 && frame.ToneMap == scene.ToneMapNone && frame.EncodeSRGB == 0
	return isLinear && picture.Colors[0].Numeric() == state.SFLOAT && (!p.readsDepth || picture.Samples <= 1)
}

// copiesScene is canCopyScene for one target, which must also keep what is needed.
func (r *Renderer) copiesScene(target *vulkan.RenderTarget, frame *scene.Frame) bool {
	isKept := target.Resumable() && target.Color(0) != nil && (!r.plan.readsDepth || target.Depth() != nil)
	return isKept && r.canCopyScene(&r.plan, frame)
}

// supplyScene makes the scene's textures if the plan reads them, and reports
// whether it has given some system new ones.
func (r *Renderer) supplyScene(target *vulkan.RenderTarget, frame *scene.Frame) (isNews bool, err error) {
	if !r.plan.readsColor && !r.plan.readsDepth {
		return false, nil
	}
	t := &r.scene
	width, height := target.Size()
	if !t.fits(width, height) {
		err = r.remakeScene(width, height)
		if err != nil {
			return false, err
		}
	}
	if t.target == nil && !r.copiesScene(target, frame) {
		t.target, err = r.newSceneTarget(width, height)
		if err != nil {
			return false, err
		}
	}
	for _, p := range r.attached() {
		if p.sceneVersion == t.version {
			continue
		}
		err = r.giveScene(p)
		if err != nil {
			return false, err
		}
		isNews = true
	}
	return isNews, nil
}

func (r *Renderer) remakeScene(width, height int) (err error) {
	t := &r.scene
	t.close()
	t.version++
	t.color, err = r.device.NewTexture(vulkan.TextureDesc{Name: "scene colour", Format: vulkan.RGBA16F, Width: width, Height: height, GenerateMips: true})
	if err != nil {
		return err
	}
	t.depth, err = r.device.NewTexture(vulkan.TextureDesc{Name: "scene depth", Format: r.targets[toScene].Depth, Width: width, Height: height})
	return err
}

func (r *Renderer) giveScene(p *passes) error {
	smooth, err := r.device.Sampler(clamped())
	if err != nil {
		return err
	}
	// Not every device can filter depth, and a blend of two depths lies on neither surface.
	unfiltered := clamped()
	unfiltered.Min = state.Nearest
	unfiltered.Mag = state.Nearest
	unfiltered.Mip = state.Nearest
	nearest, err := r.device.Sampler(unfiltered)
	if err != nil {
		return err
	}
	err = errors.Join(
		p.system.SetGlobal(scene.SceneColor, r.scene.color.With(smooth)),
		p.system.SetGlobal(scene.SceneDepth, r.scene.depth.With(nearest)),
	)
	if err != nil {
		return err
	}
	p.sceneVersion = r.scene.version
	return nil
}

// withdrawScene keeps a system from holding textures that are about to close.
func (p *passes) withdrawScene() {
	if p.sceneVersion == 0 {
		return
	}
	// These fail only for a system that has closed, which holds nothing.
	_ = p.system.ResetGlobal(scene.SceneColor)
	_ = p.system.ResetGlobal(scene.SceneDepth)
}

// recordWithScene records the picture of a frame in which something reads the scene.
func (r *Renderer) recordWithScene(commands *vulkan.Recorder, target *vulkan.RenderTarget, s *Scene) error {
	p := &r.plan
	behind := p.picture[:p.behind]
	if r.copiesScene(target, &s.Frame) {
		err := r.captureScene(commands, target, toPicture, behind, s.Background)
		if err != nil {
			return err
		}
		commands.ResumePass(target)
		return r.finishPass(commands, toPicture, p.picture[p.behind:])
	}
	err := r.captureScene(commands, r.scene.target, toScene, behind, s.backgroundLight())
	if err != nil {
		return err
	}
	commands.BeginPass(target, s.clearColor())
	return r.finishPass(commands, toPicture, p.picture)
}

// captureScene draws into a target, and copies that to the textures that are read.
func (r *Renderer) captureScene(commands *vulkan.Recorder, target *vulkan.RenderTarget, into destination, draws []draw, background [4]float32) error {
	commands.BeginPass(target, background)
	err := r.finishPass(commands, into, draws)
	if err == nil && r.plan.readsColor {
		err = commands.CopyImage(r.scene.color, target.Color(0))
	}
	if err == nil && r.plan.readsDepth {
		err = commands.CopyImage(r.scene.depth, target.Depth())
	}
	return err
}
