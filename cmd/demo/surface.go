package main

import (
	"errors"
	"unsafe"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/sinter/sinter/cmd/demo/internal/metal"
	"github.com/sinter/sinter/internal/vk"
	"github.com/sinter/sinter/vulkan"
)

var errNoSurface = errors.New("no Vulkan driver here can draw to a window; install your GPU's desktop driver, or " + saveInstead)

// cocoaWindow is what a GLFW window is on macOS alone. Asking at run time, and not
// with a build tag, lets every system's build check the code for a Mac.
type cocoaWindow interface{ GetCocoaWindow() unsafe.Pointer }

// presentingTo returns the configuration of a device that can draw to a window.
func presentingTo(window *glfw.Window) vulkan.Config {
	// Loading ours first also makes it the one that GLFW gets by name.
	loader, err := vk.Loader("")
	if err != nil {
		return vulkan.Config{} // opening the device says what is missing
	}
	if cocoa, ok := any(window).(cocoaWindow); ok {
		return vulkan.Config{
			InstanceExtensions: metal.Extensions(),
			CreateSurface: func(instance uintptr) (uint64, error) {
				layer, err := metal.NewLayer(cocoa.GetCocoaWindow())
				if err != nil {
					return 0, err
				}
				scale, _ := window.GetContentScale()
				layer.SetScale(scale)
				window.SetContentScaleCallback(func(_ *glfw.Window, scale, _ float32) { layer.SetScale(scale) })
				return layer.CreateSurface(loader, instance)
			},
		}
	}

	var extensions []string
	if glfw.VulkanSupported() {
		extensions = window.GetRequiredInstanceExtensions()
	}
	return vulkan.Config{
		InstanceExtensions: extensions,
		CreateSurface: func(instance uintptr) (uint64, error) {
			// Said only here, so that having no driver at all is reported first.
			if len(extensions) == 0 {
				return 0, errNoSurface
			}
			return createSurface(window, instance)
		},
	}
}

// createSurface adapts the binding, which wants the instance as a pointer and
// returns the address of the surface's handle.
func createSurface(window *glfw.Window, instance uintptr) (uint64, error) {
	address, err := window.CreateWindowSurface(*(**byte)(unsafe.Pointer(&instance)), nil)
	if err != nil {
		return 0, err
	}
	return **(**uint64)(unsafe.Pointer(&address)), nil
}
