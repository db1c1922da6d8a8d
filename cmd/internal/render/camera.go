package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// fieldOfView is vertical, in radians: a long lens, as for a product photograph.
const fieldOfView = 20 * math.Pi / 180

// toVulkanClip turns mgl32's OpenGL clip space into Vulkan's: y down, and depth from 0 to 1.
func toVulkanClip(projection mgl32.Mat4) mgl32.Mat4 {
	return mgl32.Translate3D(0, 0, 0.5).Mul4(mgl32.Scale3D(1, -1, 0.5)).Mul4(projection)
}

// Orbit is a camera that circles a point. At zero yaw and pitch it looks along -z.
type Orbit struct {
	Target     mgl32.Vec3
	Yaw, Pitch float32 // radians
	// HalfWidth and HalfHeight give a rectangle around the target that stays in
	// view whatever the picture's shape.
	HalfWidth, HalfHeight float32
}

// View returns the camera's matrix and position for a picture's width over its height.
func (o Orbit) View(aspect float32) (viewProjection mgl32.Mat4, eye mgl32.Vec3) {
	distance := max(o.HalfHeight, o.HalfWidth/aspect) / float32(math.Tan(fieldOfView/2))
	turn := mgl32.Rotate3DY(o.Yaw).Mul3(mgl32.Rotate3DX(-o.Pitch))
	eye = o.Target.Add(turn.Mul3x1(mgl32.Vec3{0, 0, distance}))
	projection := toVulkanClip(mgl32.Perspective(fieldOfView, aspect, distance/20, distance*4+200))
	return projection.Mul4(mgl32.LookAtV(eye, o.Target, turn.Col(1))), eye
}

// Towards returns the camera that is a fraction of the way to another.
func (o Orbit) Towards(goal Orbit, fraction float32) Orbit {
	mix := func(a, b float32) float32 { return a + (b-a)*fraction }
	return Orbit{
		Target: o.Target.Add(goal.Target.Sub(o.Target).Mul(fraction)),
		Yaw:    mix(o.Yaw, goal.Yaw), Pitch: mix(o.Pitch, goal.Pitch),
		HalfWidth: mix(o.HalfWidth, goal.HalfWidth), HalfHeight: mix(o.HalfHeight, goal.HalfHeight),
	}
}

// Parallel returns the matrix of a camera without perspective, which sees a ball
// from a direction. Up in its picture is +y or, from straight above, -z.
func Parallel(from, centre mgl32.Vec3, radius float32) mgl32.Mat4 {
	from, up := from.Normalize(), mgl32.Vec3{0, 1, 0}
	if mgl32.Abs(from.Y()) > 0.999 {
		up = mgl32.Vec3{0, 0, -1}
	}
	// Twice as deep as it is wide, so that things displaced towards it are not clipped.
	projection := toVulkanClip(mgl32.Ortho(-radius, radius, -radius, radius, -2*radius, 2*radius))
	return projection.Mul4(mgl32.LookAtV(centre, centre.Sub(from), up))
}
