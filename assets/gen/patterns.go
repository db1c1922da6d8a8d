package main

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

func bricks(u, v float64) spot {
	const across, down = 2, 6
	y := v * down
	x := u*across + 0.5*math.Floor(y)
	grain, chips := clouds(u, v, 32, 3, 1), clouds(u, v, 12, 3, 2)
	edge := min((0.5-math.Abs(fract(x)-0.5))/across, (0.5-math.Abs(fract(y)-0.5))/down) + 0.016*(chips-0.5)
	brick := smoothstep(0.007, 0.013, edge)
	firing := random(math.Mod(x+across, across), y, down, 3)

	clay := mixColor(mgl64.Vec3{0.45, 0.2, 0.15}, mgl64.Vec3{0.76, 0.41, 0.26}, 0.65*firing+0.35*chips)
	return spot{
		color:     mixColor(mgl64.Vec3{0.66, 0.63, 0.57}, clay, brick).Mul(0.8 + 0.35*grain),
		height:    0.012*smoothstep(0.003, 0.022, edge) + 0.005*grain + 0.006*chips,
		roughness: mix(0.95, 0.65+0.25*grain, brick),
		occlusion: mix(0.45, 1, smoothstep(0, 0.02, edge)),
	}
}

func rock(u, v float64) spot {
	lumps, grain := clouds(u, v, 4, 6, 4), clouds(u, v, 64, 2, 5)
	crack := 1 - smoothstep(0, 0.03, math.Abs(clouds(u, v, 3, 4, 6)-0.5))
	stone := mixColor(mgl64.Vec3{0.36, 0.35, 0.36}, mgl64.Vec3{0.74, 0.7, 0.63}, smoothstep(0.25, 0.75, lumps))
	return spot{
		color:  stone.Mul((0.85 + 0.3*grain) * (1 - 0.3*crack)),
		height: 0.09*lumps + 0.003*grain - 0.005*crack,
	}
}

// tread is floor plate: raised lentils, each at right angles to its neighbours.
func tread(u, v float64) spot {
	const cells = 4
	x, y := fract(u*cells)-0.5, fract(v*cells)-0.5
	if int(math.Floor(u*cells)+math.Floor(v*cells))%2 != 0 {
		x = -x
	}
	along, across := (x+y)/0.86, (x-y)/0.2
	raised := smoothstep(0, 0.7, 1-along*along-math.Abs(across))
	return spot{
		height:    0.012 * raised,
		roughness: mix(0.65+0.35*clouds(u, v, 8, 4, 7), 0.6, raised),
		occlusion: 1,
	}
}

// lattice is overlapping rings of round wire, with holes between them.
func lattice(u, v float64) spot {
	const radius, wire = 0.5, 0.062
	toWire := func(x, y float64) float64 { return math.Abs(math.Hypot(fract(x)-0.5, fract(y)-0.5) - radius) }
	d := min(toWire(u, v), toWire(u+0.5, v+0.5)) / wire
	return spot{
		color:  mgl64.Vec3{1, 1, 1},
		hole:   smoothstep(0.8, 1.2, d),
		height: 0.6 * wire * max(1-d*d, -0.6),
	}
}
