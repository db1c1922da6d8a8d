package scene

import "math"

// Spot is a point light that shines only within a cone, as in glTF's
// KHR_lights_punctual. It takes two of a frame's [MaxLights] slots.
type Spot struct {
	Position [3]float32
	// Direction is where the light points. It need not be unit. Zero is glTF's -z.
	Direction [3]float32
	// Color is linear, times the intensity in candela.
	Color [3]float32
	// Range is the distance at which the light has faded out. Zero is never.
	Range float32
	// The light is whole within InnerAngle of Direction, and gone beyond
	// OuterAngle. Both are in radians. A zero OuterAngle is glTF's default, π/4.
	InnerAngle, OuterAngle float32
}

// Lights returns the two slots of [Frame.Lights] that stand for the spot: a
// [Point] light and its [Cone]. Shaders that know no cones draw the point light.
func (s Spot) Lights() []Light {
	outer := float64(s.OuterAngle)
	if outer == 0 {
		outer = math.Pi / 4
	}
	axis := s.Direction
	if axis == [3]float32{} {
		axis = [3]float32{0, 0, -1}
	}
	length := math.Hypot(math.Hypot(float64(axis[0]), float64(axis[1])), float64(axis[2]))

	// The fade is linear in the cosine, so one dot product and one sum give it.
	// The least width leaves a hard edge within the precision of a float32.
	const leastWidth = 1e-5
	slope := 1 / max(math.Cos(float64(s.InnerAngle))-math.Cos(outer), leastWidth)
	cone := Light{Kind: Cone, Range: float32(-math.Cos(outer) * slope)}
	for i, x := range axis {
		cone.Vector[i] = float32(-float64(x) / length * slope)
	}
	return []Light{{Kind: Point, Vector: s.Position, Color: s.Color, Range: s.Range}, cone}
}

// AddLight appends a directional or a point light. It reports whether there was room.
func (f *Frame) AddLight(light Light) bool { return f.add(light) }

// AddSpot appends a spot light. It reports whether there was room.
func (f *Frame) AddSpot(spot Spot) bool { return f.add(spot.Lights()...) }

func (f *Frame) add(slots ...Light) bool {
	if f.LightCount > MaxLights-uint32(len(slots)) {
		return false
	}
	f.LightCount += uint32(copy(f.Lights[f.LightCount:], slots))
	return true
}
