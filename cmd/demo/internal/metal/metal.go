// Package metal makes the Vulkan surface of a macOS window.
//
// GLFW 3.3 can too, but it asks dyld for "libvulkan.1.dylib", which finds neither
// Homebrew's loader nor MoltenVK alone, and it cannot be given another.
//
// The Objective-C runtime is loaded at run time, so the package compiles without
// Apple's SDK. Call it on the main thread.
package metal

/*
#include <stdint.h>

typedef struct { void *get_class, *selector, *send; } objc;

// objc_msgSend must be called through the type of the method that it reaches.
#define SEND(o, result, ...) ((result (*)(void *, void *, ##__VA_ARGS__))(o).send)

static void *named(void *lookup, const char *name) { return ((void *(*)(const char *))lookup)(name); }

static void *attach_layer(objc o, void *window) {
	// The layer is never released, since it must outlive the surface.
	void *layer = SEND(o, void *)(named(o.get_class, "CAMetalLayer"), named(o.selector, "new"));
	if (!layer) return 0;
	void *view = SEND(o, void *)(window, named(o.selector, "contentView"));
	SEND(o, void, void *)(view, named(o.selector, "setLayer:"), layer);
	SEND(o, void, signed char)(view, named(o.selector, "setWantsLayer:"), 1);
	return layer;
}

static void set_scale(objc o, void *layer, double scale) {
	SEND(o, void, double)(layer, named(o.selector, "setContentsScale:"), scale);
}

static int32_t create_surface(void *get_proc, uintptr_t instance, void *layer, uint64_t *surface) {
	enum { METAL_SURFACE_CREATE_INFO = 1000217000, EXTENSION_NOT_PRESENT = -7 };
	struct { int32_t type; void *next; uint32_t flags; void *layer; } info = {METAL_SURFACE_CREATE_INFO, 0, 0, layer};
	void *create = ((void *(*)(uintptr_t, const char *))get_proc)(instance, "vkCreateMetalSurfaceEXT");
	if (!create) return EXTENSION_NOT_PRESENT;
	return ((int32_t (*)(uintptr_t, void *, void *, uint64_t *))create)(instance, &info, 0, surface);
}
*/
import "C"

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/sinter/sinter/internal/dynlib"
	"github.com/sinter/sinter/internal/vk"
)

// Extensions are the instance extensions that [Layer.CreateSurface] needs.
func Extensions() []string { return []string{"VK_KHR_surface", "VK_EXT_metal_surface"} }

// Layer is the CAMetalLayer that fills a window.
type Layer struct {
	objc   C.objc
	handle unsafe.Pointer
}

// NewLayer fills an NSWindow with a layer.
func NewLayer(window unsafe.Pointer) (*Layer, error) {
	// Loading the framework registers the layer's class.
	if _, err := dynlib.Open("/System/Library/Frameworks/QuartzCore.framework/QuartzCore"); err != nil {
		return nil, err
	}
	runtime, err := dynlib.Open("/usr/lib/libobjc.A.dylib")
	if err != nil {
		return nil, err
	}
	return newLayer(runtime, window)
}

func newLayer(runtime dynlib.Library, window unsafe.Pointer) (*Layer, error) {
	objc := C.objc{
		get_class: runtime.Symbol("objc_getClass"),
		selector:  runtime.Symbol("sel_registerName"),
		send:      runtime.Symbol("objc_msgSend"),
	}
	handle := C.attach_layer(objc, window)
	if handle == nil {
		return nil, errors.New("this Mac has no Metal, which Vulkan needs")
	}
	return &Layer{objc, handle}, nil
}

// SetScale sets the layer's pixels per point: 2 on a Retina screen.
func (l *Layer) SetScale(scale float32) { C.set_scale(l.objc, l.handle, C.double(scale)) }

// CreateSurface returns the layer's VkSurfaceKHR, given the vkGetInstanceProcAddr
// that the instance came from.
func (l *Layer) CreateSurface(getInstanceProcAddr unsafe.Pointer, instance uintptr) (uint64, error) {
	var surface C.uint64_t
	result := vk.Result(C.create_surface(getInstanceProcAddr, C.uintptr_t(instance), l.handle, &surface))
	if result != 0 {
		return 0, fmt.Errorf("vkCreateMetalSurfaceEXT: %v", result)
	}
	return uint64(surface), nil
}
