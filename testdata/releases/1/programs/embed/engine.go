package main

/*
#cgo !windows LDFLAGS: -lvulkan
#cgo windows LDFLAGS: -lvulkan-1
#include <stdlib.h>
#include "engine.h"
*/
import "C"

import (
	"fmt"
	"image"
	"math"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"
)

const (
	size        = C.SIZE
	colorFormat = C.COLOR_FORMAT
	depthFormat = C.DEPTH_FORMAT
	vertexBytes = 12
)

type commandBuffer = C.VkCommandBuffer

// engine draws one ball. Its Vulkan objects are in C memory, since a handle of a
// pointer type need not be an address that Go's collector would accept.
type engine struct {
	*handles
	vertexCount int
}

type handles = C.Engine

// camera is the block of assets/engine/camera.glsl.
type camera struct {
	viewProjection mgl32.Mat4
	eye, toSun     mgl32.Vec4
}

func (e *engine) check(result C.VkResult) error {
	if result != C.VK_SUCCESS {
		return fmt.Errorf("%s gave VkResult %d", C.GoString(e.failed), result)
	}
	return nil
}

func (e *engine) open(validate bool) error {
	e.handles = (*C.Engine)(C.calloc(1, C.sizeof_Engine))
	vertices, layer := ball(), C.int(0)
	if validate {
		layer = 1
	}
	if err := e.check(C.engineOpen(e.handles, layer, C.size_t(len(vertices)*vertexBytes), C.size_t(unsafe.Sizeof(camera{})))); err != nil {
		return err
	}
	e.vertexCount = copy(unsafe.Slice((*mgl32.Vec3)(e.vertices.mapped), len(vertices)), vertices)

	eye := mgl32.Vec3{0, 0.8, 4}
	toVulkan := mgl32.Translate3D(0, 0, 0.5).Mul4(mgl32.Scale3D(1, -1, 0.5))
	view := toVulkan.Mul4(mgl32.Perspective(0.6, 1, 1, 10)).Mul4(mgl32.LookAtV(eye, mgl32.Vec3{}, mgl32.Vec3{0, 1, 0}))
	*(*camera)(e.camera.mapped) = camera{view, eye.Vec4(1), mgl32.Vec4{-0.5, 0.7, 0.6}.Normalize()}
	return nil
}

func (e *engine) getInstanceProcAddr() unsafe.Pointer { return C.engineGetInstanceProcAddr() }

// draw renders a frame. It calls begin before the render pass, and bind inside it.
func (e *engine) draw(begin func(commandBuffer) error, bind func() (bool, error)) (*image.NRGBA, error) {
	if err := e.check(C.engineBeginFrame(e.handles)); err != nil {
		return nil, err
	}
	if err := begin(e.cmd); err != nil {
		return nil, err
	}
	C.engineBeginPass(e.handles)
	if draw, err := bind(); err != nil {
		return nil, err
	} else if draw {
		C.vkCmdDraw(e.cmd, C.uint32_t(e.vertexCount), 1, 0, 0)
	}
	if err := e.check(C.engineEndFrame(e.handles)); err != nil {
		return nil, err
	}
	picture := image.NewNRGBA(image.Rect(0, 0, size, size))
	copy(picture.Pix, unsafe.Slice((*byte)(e.picture.mapped), len(picture.Pix)))
	return picture, nil
}

func (e *engine) close() error {
	defer C.free(unsafe.Pointer(e.handles))
	if n := C.engineClose(e.handles); n > 0 {
		return fmt.Errorf("the validation layer gave %d messages", n)
	}
	return nil
}

// ball returns the triangles of a unit sphere.
func ball() (vertices []mgl32.Vec3) {
	const rings = 48
	at := func(ring, spoke int) mgl32.Vec3 {
		return mgl32.SphericalToCartesian(1, math.Pi*float32(ring)/rings, math.Pi*float32(spoke)/rings)
	}
	for i := range rings {
		for j := range 2 * rings {
			vertices = append(vertices, at(i, j), at(i+1, j), at(i+1, j+1), at(i, j), at(i+1, j+1), at(i, j+1))
		}
	}
	return vertices
}
