package forward

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/shaders/scene"
)

// Scene is what one frame shows. A renderer only reads it, and keeps none of it.
type Scene struct {
	// Frame is as the shaders read it, except that the renderer fills in Irradiance.
	Frame scene.Frame
	// Background is linear, and is not tone mapped. Clear glass shows it unchanged.
	Background [4]float32
	Objects    []Object
}

// Object is a mesh in a material.
type Object struct {
	Mesh     *Mesh
	Instance *materialsystem.Instance
	// Model takes the mesh to the world, and may mirror it. Left zero, it is the identity.
	Model [16]float32
	// Copies is the number of GPU instances. The default is 1.
	Copies int
	Order  Order
}

// Order says when an object is drawn.
type Order uint8

// The orders.
const (
	// ByMaterial draws what is opaque, then what reads the scene, and then what
	// blends, from far to near.
	ByMaterial Order = iota
	// Backdrop draws an object just after the opaque ones even if it blends, so
	// that glass shows it: a decal, or a floor that fades out.
	Backdrop
	// Overlay draws an object after all others, as for a sign on the screen.
	Overlay
)

func (o *Object) model() mgl32.Mat4 {
	if o.Model == [16]float32{} {
		return mgl32.Ident4()
	}
	return o.Model
}

func (o *Object) isMirrored() bool {
	model := o.model()
	// A matrix that projects leads to clip space, and has no handedness to keep.
	return model.Row(3) == (mgl32.Vec4{0, 0, 0, 1}) && model.Mat3().Det() < 0
}

// Perspective returns the matrix of a camera at eye that looks at a point, with +y
// up, for [scene.Frame.ViewProjection]. The field of view is vertical, in radians,
// and aspect is the picture's width over its height.
func Perspective(eye, at [3]float32, fieldOfView, aspect, near, far float32) mgl32.Mat4 {
	view := mgl32.LookAtV(eye, at, upFor(mgl32.Vec3(eye).Sub(at)))
	return FromOpenGL(mgl32.Perspective(fieldOfView, aspect, near, far)).Mul4(view)
}

// Parallel returns the matrix of a camera without perspective, which sees a ball
// from a direction. Up in its picture is +y or, from straight above, -z.
func Parallel(from, centre [3]float32, radius float32) mgl32.Mat4 {
	// Twice as deep as it is wide, so that things displaced towards it are not clipped.
	projection := FromOpenGL(mgl32.Ortho(-radius, radius, -radius, radius, -2*radius, 2*radius))
	view := mgl32.LookAtV(mgl32.Vec3{}, mgl32.Vec3(from).Mul(-1), upFor(from))
	return projection.Mul4(view).Mul4(mgl32.Translate3D(-centre[0], -centre[1], -centre[2]))
}

// FromOpenGL turns a projection for OpenGL's clip space, as mgl32 and glTF have
// them, into one for Vulkan's: y down, and depth from 0 to 1.
func FromOpenGL(projection [16]float32) mgl32.Mat4 {
	return mgl32.Translate3D(0, 0, 0.5).Mul4(mgl32.Scale3D(1, -1, 0.5)).Mul4(projection)
}

func upFor(sight mgl32.Vec3) mgl32.Vec3 {
	if mgl32.Abs(sight.Normalize().Y()) > 0.999 {
		return mgl32.Vec3{0, 0, -1}
	}
	return mgl32.Vec3{0, 1, 0}
}
