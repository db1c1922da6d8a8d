package shaders_test

import (
	"slices"
	"testing"
	"testing/fstest"

	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/shaders/scene"
)

func locationsOf(variables []reflect.Variable) (locations []uint32) {
	for _, v := range variables {
		if !v.IsBuiltIn {
			locations = append(locations, v.Location)
		}
	}
	slices.Sort(locations)
	return locations
}

func TestMaterialsHaveOnlyTheOptionalInputsThatTheyUse(t *testing.T) {
	loader := withManualsLayer(t, fstest.MapFS{"painted.glsl": {Data: []byte(
		"#version 450\n#include <sinter/surface.glsl>\nvoid surface(inout Surface s) { s.baseColor *= s.vertexColor.rgb; }")}})
	for _, template := range []string{"sinter/lit", "sinter/unlit"} {
		for _, c := range []struct {
			layers []string
			// These are beyond the four attributes and the six interpolants of every material.
			attributes, passed []uint32
		}{
			{[]string{"sinter/pbr", "sinter/wind", "sinter/cutout", "sinter/snow"}, nil, nil},
			{[]string{"tide_line"}, nil, []uint32{6}},
			{[]string{"painted", "tide_line"}, []uint32{scene.ColorLocation}, []uint32{6, 7}},
			{[]string{scene.SkinLayer}, []uint32{scene.JointsLocation, scene.WeightsLocation}, nil},
		} {
			pass := link(t, loader, template, c.layers...).Pass(scene.ForwardPass)
			attributes := locationsOf(pass.Inputs)[4:]
			passed := locationsOf(pass.Stages[0].Entry.Outputs)[6:]
			if !slices.Equal(attributes, c.attributes) || !slices.Equal(passed, c.passed) {
				t.Errorf("%s with %v reads attributes %v and passes %v, want %v and %v", template, c.layers, attributes, passed, c.attributes, c.passed)
			}
		}
	}
}
