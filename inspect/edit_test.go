package inspect

import (
	"image/png"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/materialsystem/material"
)

var undo, redo, save = action{Do: "undo"}, action{Do: "redo"}, action{Do: "save"}

func TestEachEditShowsInTheNextFrameAndCanBeUndone(t *testing.T) {
	for _, way := range []materialsystem.Way{materialsystem.Bound, materialsystem.Table, materialsystem.Merged} {
		t.Run(way.String(), func(t *testing.T) { testEachEdit(t, way) })
	}
}

func testEachEdit(t *testing.T, way materialsystem.Way) {
	r := newRigIn(t, way, nil)
	if way == materialsystem.Merged {
		check(t, r.system.Merge(t.Context(), materialsystem.MergeDesc{Files: []string{"paint"}}))
	}
	s := r.load("paint")
	s.expect(0.5, 0, 0)
	equal(t, "the way", s.look().Way, way)
	steps := []struct {
		action
		want [3]float32
	}{
		{action{Do: "set", Name: "tint.color", Value: "#00ff00"}, [3]float32{0, 0.5, 0}},
		{action{Do: "set", Name: "scale.@opacity", Value: 0.5}, [3]float32{0, 0.75, 0}},
		{action{Do: "switch", Name: "scale"}, [3]float32{0, 1, 0}},
		{action{Do: "add", Name: "scale.glsl"}, [3]float32{0, 1, 0}},
		{action{Do: "set", Name: "scale2.by", Value: 2}, [3]float32{0, 2, 0}},
		{action{Do: "reset", Name: "tint.color"}, [3]float32{2, 2, 2}},
		{action{Do: "move", Name: "scale2"}, [3]float32{1, 1, 1}},
		{action{Do: "remove", Name: "tint"}, [3]float32{0, 0, 0}},
	}
	for _, step := range steps {
		s.do(step.action)
		s.expect(step.want[0], step.want[1], step.want[2])
	}
	for i := len(steps) - 2; i >= 0; i-- {
		s.do(undo)
		s.expect(steps[i].want[0], steps[i].want[1], steps[i].want[2])
	}
	v := s.do(undo)
	equal(t, "unsaved, can undo, can redo", []bool{v.IsUnsaved, v.CanUndo, v.CanRedo}, []bool{false, false, true})
	s.expect(0.5, 0, 0)
	v = s.do(redo)
	equal(t, "the marks", []bool{v.control(t, "tint.color").IsUnsaved, v.control(t, "scale.by").IsUnsaved}, []bool{true, false})
	equal(t, "unsaved documents", r.state().Unsaved, []string{"paint.toml"})
	equal(t, "late pipelines, with the first frame's", r.state().LatePipelines, 1)
	equal(t, "the file", r.read("paint.toml"), paint)

	r.Close()
	s.expect(0.5, 0, 0)
	equal(t, "the status after Close", s.try(undo).Code, http.StatusServiceUnavailable)
}

func TestADragIsOneStepAndBadValuesAreNone(t *testing.T) {
	s := newRig(t, nil).load("paint")
	for _, value := range []float64{0.6, 0.7, 0.8} {
		s.do(action{Do: "set", Name: "scale.by", Value: value, Gesture: "drag"})
	}
	s.refuse(action{Do: "set", Name: "scale.by", Value: 3}, "outside the range 0 to 2")
	s.refuse(action{Do: "set", Name: "scale.by", Value: "1 }\ntemplate = 'x"}, "scale.by")
	s.refuse(action{Do: "set", Name: "scale.by", Value: map[string]any{"a": 1}}, "a value is a number")
	s.refuse(action{Do: "set", Name: "scale.bye", Value: 1}, "unknown parameter")
	s.refuse(action{Do: "add", Name: "../outside.glsl"}, "outside the root")
	s.refuse(action{Do: "move", Name: "tint", To: 2}, "no place 2")
	s.expect(0.8, 0, 0)
	equal(t, "can undo more", s.do(undo).CanUndo, false)
	s.set("scale.by", 1)
	equal(t, "unsaved after going back by hand", s.set("scale.by", 0.5).IsUnsaved, false)
}

func TestControlsFollowTheDeclarations(t *testing.T) {
	r := newRig(t, nil)
	paint := r.load("paint")
	color := paint.look().control(t, "tint.color")
	equal(t, "a colour", []any{color.Kind, color.Label, color.Group, color.Value, color.IsGiven}, "[color Paint <b>colour</b> Look [1 0 0 1] true]")
	check(t, paint.instance.Material().Set("scale.by", 2))
	equal(t, "what the game has set", paint.look().control(t, "scale.by").Overridden, 2)

	s := r.load("kinds")
	v := s.set("kinds.spots[1].radius", 0.75)
	s.expect(0.75, 0.125, 0)
	radius, count := v.control(t, "kinds.spots[1].radius"), v.control(t, "kinds.count")
	equal(t, "a member", []any{radius.Kind, radius.Value, radius.Default, *radius.Min, *radius.Max}, "[number 0.75 0.25 0 1]")
	equal(t, "an integer", []any{count.IsWhole, *count.Min, *count.Max}, "[true 0 9]")
	on := s.set("kinds.spots[0].on", true).control(t, "kinds.spots[0].on")
	equal(t, "a flag", []any{on.Kind, on.Type, on.Value, on.Default}, "[toggle bool true false]")
	equal(t, "a matrix's rows", v.control(t, "kinds.turn").PerRow, 2)
	equal(t, "who supplied the hook", v.Passes[0].Stages[1].Calls, "[{shade dot.frag kinds.glsl kinds}]")
	equal(t, "bindings", len(v.Passes[0].Bindings), 3)

	v = s.set("kinds.map", "images/green.png")
	s.expect(0, 1, 0)
	equal(t, "the constant that the map enables", v.control(t, "kinds.useMap").Value, true)
	for _, address := range []string{v.control(t, "kinds.map").Thumbnail, "api/thumbnail?file=images/green.png"} {
		thumbnail, err := png.Decode(r.send(http.MethodGet, address, "").Body)
		check(t, err)
		equal(t, "a thumbnail", []any{thumbnail.Bounds().Size(), thumbnail.At(5, 0)}, "[(128,1) {0 255 0 255}]")
	}
	s.set("kinds.useMap", false)
	s.expect(0.75, 0.125, 0)

	equal(t, "layers to add", decoded[[]choice](t, r.send(http.MethodGet, s.address+"/layers", ""))[:3], "[{kinds.glsl Has one of each} {scale.glsl } {tint.glsl }]")
	equal(t, "images to pick", decoded[[]choice](t, r.send(http.MethodGet, "api/images", ""))[4:], "[{images/green.png }]")
}

func TestGlobals(t *testing.T) {
	r := newRig(t, nil)
	s := r.load("kinds")
	check(t, r.system.SetGlobal("rain", 0.5))
	s.do(action{Do: "setGlobal", Name: "rain", Value: 1})
	v := s.do(action{Do: "setGlobal", Name: "sky", Value: "images/green.png"})
	s.expect(0.25, 1, 1)
	equal(t, "the image, and unsaved", []any{v.control(t, "sky").Value, v.IsUnsaved}, "[images/green.png false]")
	s.do(undo)
	s.do(undo)
	s.expect(0.25, 0.5, 0)
	s.do(action{Do: "resetGlobal", Name: "rain"})
	s.expect(0.25, 0.125, 0)

	s.refuse(action{Do: "setGlobal", Name: "snow", Value: 1}, "no open material declares")
	check(t, r.system.SetGlobal("sky", "white"))
	s.refuse(action{Do: "resetGlobal", Name: "sky"}, "the game supplies")
}

func TestAMaterialThatExtendsAnother(t *testing.T) {
	r := newRig(t, files{"more/child.toml": "extends = '../paint' # base\n"})
	base, s := r.load("paint"), r.load("more/child")
	base.set("tint.color", []any{0, 0, 1, 1})
	s.expect(0, 0, 0.5)
	s.set("scale.by", 2)
	v := s.do(action{Do: "move", Name: "scale"})
	equal(t, "the first layer", []any{v.Sections[0].Name, v.Sections[0].IsInherited, v.Sections[0].IsUnsaved}, "[scale true true]")
	s.expect(0, 0, 1)
	base.expect(0, 0, 0.5)
	s.do(action{Do: "add", Name: "scale.glsl"})
	s.do(action{Do: "remove", Name: "tint"})
	s.do(save)
	equal(t, "the file", r.read("more/child.toml"), `extends = '../paint' # base
order   = ["scale", "tint"]

[[layer]]
name = "scale"
params = { by = 2 }

[[layer]]
name   = "scale2"
shader = "../scale.glsl"

[[layer]]
name = "tint"
enabled = false
`)
	equal(t, "the base's file", r.read("paint.toml"), paint)
}

func TestMaterialsMadeInGo(t *testing.T) {
	r := newRig(t, nil)
	link := func(name string) subject {
		layers := []material.Layer{{Name: "games", Shader: "scale", Params: map[string]any{"by": 0.5}}}
		m, err := r.system.Link(t.Context(), material.Definition{Name: name, Extends: "paint", Layers: layers})
		check(t, err)
		return r.subject(m)
	}
	s := link("made")
	s.set("games.by", 2)
	v := s.do(action{Do: "switch", Name: "scale"})
	s.expect(2, 0, 0)
	equal(t, "the changes are offered as text", strings.Contains(v.Text, "by = 2"), true)
	s.refuse(save, "no .toml file of its own")
	s.do(action{Do: "discard"})
	r.saveElsewhere("paint.toml", replaced(paint, "0.50", "1"))
	s.expect(0.5, 0, 0)

	// One that keeps its file's name is that file with the game's changes on top.
	s = link("paint.toml")
	s.set("scale.by", 0.25)
	s.expect(0.125, 0, 0)
	s.refuse(action{Do: "set", Name: "games.by", Value: 1}, "the game has added")
}

// The race detector and the validation layer judge this.
func TestEditsBesideFramesLoadsAndReloads(t *testing.T) {
	r := newRig(t, nil)
	s := r.load("paint")
	var others sync.WaitGroup
	others.Go(func() {
		for i := range 40 {
			if response := s.try(action{Do: "set", Name: "scale.by", Value: float64(i+1) / 40}); response.Code != http.StatusOK {
				t.Error(response.Body)
			}
		}
	})
	var late []subject
	for i := range 10 {
		r.write(files{"new": shader("uniform P { vec4 color; };", "c = color;") + strings.Repeat("\n", i)})
		r.rename("new", "tint.glsl")
		r.system.Changed(material.Change{Path: "tint.glsl"})
		late = append(late, r.load("paint"), r.subject(r.system.LoadAsync("paint", nil, r.pass)))
		s.frame()
		r.state()
		r.send(http.MethodGet, "api/materials", "")
		r.load("paint").instance.Material().Close()
	}
	others.Wait()
	for range 2 { // a commit may leave work for another
		check(t, r.system.Wait(t.Context()))
		s.frame()
	}
	for _, each := range append(late, s) {
		each.expect(1, 0, 0)
	}
}
