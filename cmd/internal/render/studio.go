package render

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinter/sinter/shaders/scene"
	"github.com/sinter/sinter/vulkan"
)

// NewStudio returns a renderer, which the caller closes, with the environment of a photographer's studio.
func NewStudio(device *vulkan.Device, target vulkan.Target) (*Renderer, error) {
	environment, err := studioEnvironment()
	if err != nil {
		return nil, err
	}
	return New(device, target, environment, 2048)
}

// StudioScene returns an empty scene with the studio's lights, as a camera sees
// it in a picture of some size.
func StudioScene(camera Orbit, size Size) *Scene {
	s := &Scene{Background: [4]float32{0.016, 0.019, 0.026, 1}}
	s.Frame.ViewProjection, s.Frame.CameraPosition = camera.View(float32(size.Width) / float32(size.Height))
	s.SetLights(keyLight(), backLight())
	return s
}

// keyLight is warm, and casts the shadows.
func keyLight() scene.Light {
	return scene.Light{Vector: [3]float32{-0.66, 0.86, 0.55}, Color: [3]float32{3, 2.78, 2.42}}
}

func backLight() scene.Light {
	return scene.Light{Vector: [3]float32{0.8, 0.4, -0.65}, Color: [3]float32{0.3, 0.4, 0.62}}
}

// studioEnvironment is a dim room with soft boxes, whose edges give shiny things
// something to reflect.
func studioEnvironment() (*scene.Environment, error) {
	boxes := []softBox{
		newSoftBox(keyLight().Vector, 0.34, 0.24, mgl32.Vec3{4, 3.8, 3.4}),
		newSoftBox(backLight().Vector, 0.14, 0.42, mgl32.Vec3{2.6, 3.4, 5}),
		newSoftBox(mgl32.Vec3{0.9, 0.35, 0.6}, 0.2, 0.36, mgl32.Vec3{2, 2.1, 2.3}),
		newSoftBox(mgl32.Vec3{-0.1, 1, -0.8}, 0.36, 0.085, mgl32.Vec3{10, 10.4, 11}),
	}
	floor, wall, ceiling := mgl32.Vec3{0.3, 0.29, 0.29}, mgl32.Vec3{0.5, 0.5, 0.52}, mgl32.Vec3{0.06, 0.07, 0.1}
	return scene.NewEnvironment(128, func(direction [3]float32) [3]float32 {
		d := mgl32.Vec3(direction)
		room := blend(wall, ceiling, ramp(0, 0.7, d.Y())).Mul(1 - 0.35*d.X())
		// A pool of light on the floor, darker in the distance and straight below.
		pool := 0.12 + 0.88*ramp(0, -0.55, d.Y())*ramp(-1.02, -0.7, d.Y())
		light := blend(floor.Mul(pool*(1-0.5*d.X())), room, ramp(-0.04, 0.04, d.Y()))
		for i := range boxes {
			light = light.Add(boxes[i].color.Mul(boxes[i].brightness(d)))
		}
		return light
	})
}

// softBox is a glowing rectangle one unit away.
type softBox struct{ towards, across, up, color mgl32.Vec3 }

func newSoftBox(towards mgl32.Vec3, halfWidth, halfHeight float32, color mgl32.Vec3) softBox {
	towards = towards.Normalize()
	across := towards.Cross(mgl32.Vec3{0, 1, 0}).Normalize()
	return softBox{towards, across.Mul(1 / halfWidth), across.Cross(towards).Mul(1 / halfHeight), color}
}

func (b *softBox) brightness(d mgl32.Vec3) float32 {
	depth := d.Dot(b.towards)
	if depth < 0.5 {
		return 0
	}
	x, y := mgl32.Abs(d.Dot(b.across))/depth, mgl32.Abs(d.Dot(b.up))/depth
	return ramp(1.05, 0.85, x) * ramp(1.05, 0.85, y) * (1 - 0.4*(x*x+y*y))
}

// ramp is GLSL's smoothstep.
func ramp(from, to, x float32) float32 {
	t := mgl32.Clamp((x-from)/(to-from), 0, 1)
	return t * t * (3 - 2*t)
}

func blend(a, b mgl32.Vec3, t float32) mgl32.Vec3 { return a.Add(b.Sub(a).Mul(t)) }
