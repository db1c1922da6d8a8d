package main

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/materialsystem/material"
)

func TestSettersFollowAReload(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	layer := func(members string) []byte {
		return []byte("#include <sinter/surface.glsl>\nuniform Params { " + members + " };\nvoid surface(inout Surface s) { s.alpha = amplitude; }")
	}
	device := gputest.Device(t)
	compiler, err := glsl.New(glsl.Options{})
	if err != nil {
		oracle.Missing(t, "libshaderc")
	}
	system, err := materialsystem.New(device, fstest.MapFS{
		"lake.toml":  {Data: []byte("template = 'sinter/unlit'\n[[layer]]\nshader = 'water.glsl'")},
		"water.glsl": {Data: layer("float amplitude, speed, foam;")},
	}, materialsystem.Options{Compiler: compiler})
	check(err)
	defer system.Close()
	lake, err := system.Load(t.Context(), "lake.toml")
	check(err)
	instance := lake.NewInstance()
	drawn := WaterMaterial{Instance: instance}
	check(drawn.SetWaterSpeed(2))

	system.Changed(material.Change{Path: "water.glsl", Data: layer("vec3 speed; float amplitude;")})
	check(system.Wait(t.Context()))
	check(device.Submit(system.BeginFrame))

	check(drawn.SetWaterAmplitude(0.25))
	if got, err := instance.Get("water.amplitude"); got != float32(0.25) {
		t.Errorf("the moved parameter is %v (%v)", got, err)
	}
	for name, err := range map[string]error{"water.speed": drawn.SetWaterSpeed(1), "water.foam": drawn.SetWaterFoam(1)} {
		if err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("setting %s, which is retyped or gone, gave %v", name, err)
		}
	}
}
