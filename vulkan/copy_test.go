package vulkan_test

import (
	"fmt"
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/vulkan"
)

func TestResumedPassKeepsColourAndDepth(t *testing.T) {
	for _, samples := range []int{1, 4} {
		for _, dynamic := range []bool{false, true} {
			for _, keepDepth := range []bool{false, true} {
				t.Run(fmt.Sprintf("%d samples, dynamic %t, depth kept %t", samples, dynamic, keepDepth), func(t *testing.T) {
					d := gputest.Device(t)
					if dynamic {
						gputest.Need(t, d, "dynamicRendering")
					}
					target := canvas(t, d, vulkan.RenderTargetDesc{
						Depth: d.DepthFormat(false), Samples: samples, Resumable: true, KeepDepth: keepDepth, DynamicRendering: dynamic,
					})
					halfway := gputest.Keep(d.NewTexture(vulkan.TextureDesc{Format: vulkan.RGBA8, Width: 8, Height: 8}))(t)
					p := painter(t, d, target.Target(), vulkan.RenderState{})
					check(t, d.Submit(func(r *vulkan.Recorder) error {
						r.BeginPass(target, black)
						r.SetScissor(0, 0, 4, 8)
						fill(r, p, red, 0.25)
						r.EndPass()
						err := r.CopyImage(halfway, target.Color(0))
						r.ResumePass(target)
						fill(r, p, green, 0.5)
						r.EndPass()
						return err
					}))
					wantPixel(t, target.Color(0), 1, 1, redPixel)
					wantPixel(t, target.Color(0), 6, 1, greenPixel)
					wantPixel(t, halfway, 1, 1, redPixel)
					wantPixel(t, halfway, 6, 1, blackPixel)
					if keepDepth && samples > 1 {
						wantError(t, errorOf(target.Depth().Read(0)), "4 samples")
					}
				})
			}
		}
	}
}

func TestOnlyAResumableTargetResumes(t *testing.T) {
	d := gputest.Device(t)
	resume := func(target *vulkan.RenderTarget) error {
		return d.Submit(func(r *vulkan.Recorder) error {
			r.ResumePass(target)
			r.EndPass()
			return nil
		})
	}
	wantError(t, resume(canvas(t, d, vulkan.RenderTargetDesc{})), "canvas", "Resumable")
	// With no pass before, the attachments have no layout to start from.
	check(t, resume(canvas(t, d, vulkan.RenderTargetDesc{Depth: vulkan.D16, Samples: 4, Resumable: true})))
}

func TestCopyImageConvertsFiltersAndCopiesDepth(t *testing.T) {
	d := gputest.Device(t)
	target := canvas(t, d, vulkan.RenderTargetDesc{Depth: vulkan.D16, KeepDepth: true})
	p := painter(t, d, target.Target(), vulkan.RenderState{})
	var color, depth *vulkan.Texture
	check(t, d.Submit(func(r *vulkan.Recorder) error {
		r.BeginPass(target, black)
		r.SetScissor(0, 0, 4, 8)
		fill(r, p, red, 0)
		r.EndPass()
		// Made during the frame, so their clearing is still queued.
		color = gputest.Keep(d.NewTexture(vulkan.TextureDesc{Format: vulkan.BGRA8, Width: 4, Height: 4, GenerateMips: true}))(t)
		depth = gputest.Keep(d.NewTexture(vulkan.TextureDesc{Format: vulkan.D16, Width: 8, Height: 8}))(t)
		check(t, r.CopyImage(color, target.Color(0)))
		check(t, r.CopyImage(depth, target.Depth()))
		wantError(t, r.CopyImage(color, target.Depth()), "same size and format")
		wantError(t, r.CopyImage(color, color), "one texture")
		return nil
	}))
	wantPixel(t, color, 0, 0, pixel{0, 0, 255, 255})
	mean := texels[pixel](t, color, 2)[0]
	if mean[2] < 126 || mean[2] > 129 {
		t.Errorf("the last level is %v, want half red", mean)
	}
	depths := texels[uint16](t, depth, 0)
	if depths[0] != 0 || depths[7] != 65535 {
		t.Errorf("the first row of depths is %v", depths[:8])
	}
}
