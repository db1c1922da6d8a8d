package scene_test

import (
	"testing"

	"github.com/sinter/sinter/shaders/scene"
)

func TestASpotIsAddedWholeOrNotAtAll(t *testing.T) {
	var frame scene.Frame
	if !frame.AddSpot(scene.Spot{}) || frame.LightCount != 2 {
		t.Fatalf("a spot took %d slots, want 2", frame.LightCount)
	}
	for frame.LightCount < scene.MaxLights-1 {
		frame.AddLight(scene.Light{})
	}
	before := frame
	if frame.AddSpot(scene.Spot{}) || frame != before {
		t.Error("a spot went into the last slot")
	}
	if !frame.AddLight(scene.Light{}) || frame.AddLight(scene.Light{}) {
		t.Error("the frame does not hold exactly MaxLights")
	}
}
