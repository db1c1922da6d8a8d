package forward

import (
	"math"

	"github.com/sinter/sinter/internal/srgb"
	"github.com/sinter/sinter/shaders/scene"
)

// The constants of toneMapNeutral, in <sinter/color.glsl>.
const (
	neutralF0           = 0.04
	neutralKnee         = 0.76
	neutralDesaturation = 0.15
	// brightestShown stands for white, which the curve reaches only at infinity.
	brightestShown = 0.96
)

// clearColor returns the background, encoded as the frame's shaders encode their colours.
func (s *Scene) clearColor() [4]float32 {
	color := s.Background
	if s.Frame.EncodeSRGB != 0 {
		for i := range 3 {
			color[i] = float32(srgb.Encode(float64(color[i])))
		}
	}
	return color
}

// backgroundLight returns the light that the frame's exposure and tone mapping
// turn into the background, so that clear glass shows that as it is beside it.
func (s *Scene) backgroundLight() [4]float32 {
	light := s.Background
	color := light[:3]
	if s.Frame.ToneMap == scene.ToneMapNeutral {
		undoShoulder(color)
		undoToe(color)
	}
	for i := range color {
		color[i] *= float32(math.Exp2(-float64(s.Frame.Exposure)))
	}
	return light
}

// undoShoulder restores the brightness and the saturation of a colour above the knee.
func undoShoulder(color []float32) {
	brightest := max(color[0], color[1], color[2])
	if brightest <= neutralKnee {
		return
	}
	shown := min(brightest, brightestShown)
	peak := (1-neutralKnee)*(1-neutralKnee)/(1-shown) - 1 + 2*neutralKnee
	saturation := neutralDesaturation*(peak-shown) + 1
	for i := range color {
		color[i] = peak * max(1-(1-color[i]/brightest)*saturation, 0)
	}
}

// undoToe adds back the grey that the curve takes off for a dielectric's reflection.
func undoToe(color []float32) {
	least := min(max(min(color[0], color[1], color[2]), 0), neutralF0)
	offset := float32(math.Sqrt(4*neutralF0*float64(least))) - least
	for i := range color {
		color[i] += offset
	}
}
