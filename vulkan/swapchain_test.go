package vulkan_test

import (
	"errors"
	"maps"
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/internal/vk"
	"github.com/sinter/sinter/vulkan"
)

func TestSwapchain(t *testing.T) {
	gputest.OnNewerDriver(t, func() {
		var outOfDate string // the command that reports it next
		d := gputest.Device(t, gputest.Headless, func(_ testing.TB, c *vulkan.Config) {
			vk.SeamsOf(c).Fail = func(command string) vk.Result {
				if command != outOfDate {
					return 0
				}
				outOfDate = ""
				return vk.ERROR_OUT_OF_DATE_KHR
			}
		})
		s := gputest.Keep(d.NewSwapchain(vulkan.SwapchainDesc{Depth: d.DepthFormat(false), Samples: 4}))(t)
		p := painter(t, d, s.Target(), vulkan.RenderState{})
		frames := func(width, height int) {
			t.Helper()
			for range 7 {
				drawn, err := s.Frame(width, height, func(r *vulkan.Recorder, target *vulkan.RenderTarget) error {
					if w, h := target.Size(); w != width || h != height || target.Target() != s.Target() {
						t.Errorf("the target is %d by %d, want %d by %d and the swapchain's Target", w, h, width, height)
					}
					gputest.Keep(d.NewBuffer(vulkan.BufferDesc{Data: make([]byte, 4)}))(t).Close()
					r.BeginPass(target, black)
					fill(r, p, red, 0)
					r.EndPass()
					return nil
				})
				if err != nil || drawn != (width > 0) {
					t.Fatalf("at %d by %d: drawn is %v, error %v", width, height, drawn, err)
				}
			}
		}
		frames(32, 16)
		before := d.Stats().Objects
		frames(0, 0)
		frames(20, 50)
		for _, outOfDate = range []string{"vkAcquireNextImageKHR", "vkQueuePresentKHR"} {
			frames(20, 50)
		}
		refusal := errors.New("no")
		if _, err := s.Frame(20, 50, func(*vulkan.Recorder, *vulkan.RenderTarget) error { return refusal }); !errors.Is(err, refusal) {
			t.Errorf("got %v, want the callback's error", err)
		}
		check(t, errorOf(s.Frame(20, 50, func(*vulkan.Recorder, *vulkan.RenderTarget) error { return nil })))
		frames(32, 16)
		if after := d.Stats().Objects; !maps.Equal(before, after) {
			t.Errorf("objects went from %v to %v", before, after)
		}
	})
}

func TestEachCallOfSwapchainFailsCleanly(t *testing.T) {
	gputest.OnNewerDriver(t, func() {
		var faults gputest.Faults
		d := gputest.Device(t, gputest.Headless, faults.Install)
		s := gputest.Keep(d.NewSwapchain(vulkan.SwapchainDesc{Depth: vulkan.D16}))(t)
		width := 8
		frame := func() error {
			return errorOf(s.Frame(width, 8, func(*vulkan.Recorder, *vulkan.RenderTarget) error { return nil }))
		}
		failed := faults.Each(t, frame, func() {
			check(t, frame())
			width++
		})
		wantFailed(t, failed, "vkCreateSwapchainKHR", "vkCreateSemaphore", "vkAcquireNextImageKHR", "vkQueueSubmit", "vkQueuePresentKHR")
	})
}
