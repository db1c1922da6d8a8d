package render

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinter/sinter/cmd/internal/mesh"
	"github.com/sinter/sinter/forward"
	"github.com/sinter/sinter/shaders/scene"
)

// ModelScene returns an empty scene as a model's first camera sees it, or else with
// all of the model in view. Its lights are the studio's; see [Scene.LightWith].
func ModelScene(model *mesh.Model, size Size) *Scene {
	aspect := float32(size.Width) / float32(size.Height)
	s := StudioScene(framing(model.Bounds, aspect), size)
	camera := model.Camera
	if camera != nil {
		s.Frame.ViewProjection = forward.FromOpenGL(projectionOf(camera, aspect)).Mul4(camera.World.Inv())
		s.Frame.CameraPosition = camera.World.Col(3).Vec3()
	}
	return s
}

// framing looks at a box from a little above and to its right, so that neither a
// floor nor a wall is edge on.
func framing(bounds mesh.Bounds, aspect float32) Orbit {
	o := Orbit{Target: bounds.Centre(), Yaw: 0.45, Pitch: 0.3}
	half := bounds.Moved(o.turn().Transpose().Mat4()).Size().Mul(0.5)
	// The box's near face looks larger than its middle.
	spread := half.Z() * float32(math.Tan(fieldOfView/2))
	const margin = 1.05
	o.HalfWidth = margin * (half.X() + spread*aspect)
	o.HalfHeight = margin * (half.Y() + spread)
	if o.HalfHeight == 0 { // a lone point
		o.HalfHeight = 1
	}
	return o
}

// projectionOf keeps the camera's height of view, and takes its width from the picture.
func projectionOf(camera *mesh.Camera, aspect float32) mgl32.Mat4 {
	p := camera.Perspective
	if p == nil {
		o := camera.Orthographic
		return mgl32.Ortho(-o.Ymag*aspect, o.Ymag*aspect, -o.Ymag, o.Ymag, o.Znear, o.Zfar)
	}
	projection := mgl32.Perspective(p.Yfov, aspect, p.Znear, p.Zfar)
	if p.Zfar == 0 { // no far plane
		projection.Set(2, 2, -1)
		projection.Set(2, 3, -2*p.Znear)
	}
	return projection
}

// LightWith replaces the scene's lights with a model's, on black. The warning, if
// any, says how many did not fit.
func (s *Scene) LightWith(model *mesh.Model) (warning error) {
	s.Background = [4]float32{3: 1}
	var slots []scene.Light
	for i, light := range model.Lights {
		if len(slots)+len(light) > scene.MaxLights {
			warning = fmt.Errorf("%s: only %d of its %d lights fit in a frame", model.Name, i, len(model.Lights))
			break
		}
		slots = append(slots, light...)
	}
	s.SetLights(slots...)
	return warning
}
