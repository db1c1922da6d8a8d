package main

import "testing"

func TestAFloatRidesTheWaves(t *testing.T) {
	l, f := newLake(DefaultWaterParams()), float{x: 0.3}
	var lowest, highest float32
	for range 600 {
		l.time += frameSeconds
		f.step(l, frameSeconds)
		lowest, highest = min(lowest, f.y), max(highest, f.y)
		if gap := f.y - l.height(f.x, 0); max(gap, -gap) > l.water.Amplitude/2 {
			t.Fatalf("at %g s the float is %g from the water", l.time, gap)
		}
	}
	if highest-lowest < l.water.Amplitude/2 {
		t.Errorf("the float only moves from %g to %g", lowest, highest)
	}
}
