package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinter/sinter/forward"
)

// fieldOfView is vertical, in radians: a long lens, as for a product photograph.
const fieldOfView = 20 * math.Pi / 180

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
	turn := o.turn()
	eye = o.Target.Add(turn.Mul3x1(mgl32.Vec3{0, 0, distance}))
	projection := forward.FromOpenGL(mgl32.Perspective(fieldOfView, aspect, distance/20, distance*4+200))
	return projection.Mul4(mgl32.LookAtV(eye, o.Target, turn.Col(1))), eye
}

func (o Orbit) turn() mgl32.Mat3 { return mgl32.Rotate3DY(o.Yaw).Mul3(mgl32.Rotate3DX(-o.Pitch)) }

// Towards returns the camera that is a fraction of the way to another.
func (o Orbit) Towards(goal Orbit, fraction float32) Orbit {
	mix := func(a, b float32) float32 { return a + (b-a)*fraction }
	return Orbit{
		Target: o.Target.Add(goal.Target.Sub(o.Target).Mul(fraction)),
		Yaw:    mix(o.Yaw, goal.Yaw), Pitch: mix(o.Pitch, goal.Pitch),
		HalfWidth: mix(o.HalfWidth, goal.HalfWidth), HalfHeight: mix(o.HalfHeight, goal.HalfHeight),
	}
}
