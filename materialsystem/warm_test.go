package materialsystem_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/vulkan/state"
)

var kindFiles = files{"kind.glsl": shade("layout(constant_id = 0) const int kind = 0;", "c.r = float(kind);")}

func (r *rig) kind(n int) *materialsystem.Material {
	r.t.Helper()
	m, err := r.Link(r.t.Context(), material.Definition{
		Name: fmt.Sprint("kind ", n), Template: "dots", State: material.Overrides{Cull: new(state.CullNone)},
		Layers: []material.Layer{{Shader: "image", Params: map[string]any{"map": stripes(blue)}}, {Shader: "kind", Params: map[string]any{"kind": n}}},
	})
	check(r.t, err)
	return m
}

func TestWarmReportsProgressAndStops(t *testing.T) {
	r := newRig(t, kindFiles)
	var materials []*materialsystem.Material
	for i := range 4 + 2*runtime.GOMAXPROCS(0) {
		materials = append(materials, r.kind(i))
	}
	passes := []*materialsystem.Pass{r.pass}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if err := r.Warm(ctx, materials, passes, func(_, _ int) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the context's error", err)
	}
	last := materials[len(materials)-1]
	equal(t, "ready after cancelling", r.pass.Ready(last), false)

	calls := 0
	check(t, r.Warm(t.Context(), materials, passes, func(done, total int) {
		calls++
		equal(t, "progress", [2]int{done, total}, [2]int{calls, len(materials)})
	}))
	equal(t, "ready", r.pass.Ready(last), true)
	r.expect(materials[3].NewInstance(), rgba{3, 0, 1, 1})
	equal(t, "pipelines created", r.Stats().PipelinesCreated, len(materials))
	equal(t, "late pipelines", r.Stats().LatePipelines, 0)
}

func TestReplayedRunCreatesNoPipeline(t *testing.T) {
	play := func(r *rig) {
		r.load("list") // never drawn
		gone := r.instance("image")
		r.expect(gone, white, r.kind(2).NewInstance(), rgba{2, 0, 1, 1})
		gone.Material().Close()
		r.expect(r.instance("tint"), red, r.kind(3).NewInstance(), rgba{3, 0, 1, 1})
	}
	first := newRig(t, kindFiles)
	play(first)
	equal(t, "late pipelines", first.Stats().LatePipelines, 4)
	list := first.Usage()

	second := newRig(t, kindFiles, gputest.Worst, gputest.Baseline)
	saved := append([]byte("\ufeff"), bytes.ReplaceAll(list, []byte("\n"), []byte("\r\n"))...)
	preload, err := second.Replay(t.Context(), saved, nil)
	check(t, err)
	equal(t, "textures after a replay", second.Stats().Textures, 0)
	equal(t, "the list after a replay", string(second.Usage()), string(list))
	equal(t, "ready", second.pass.Ready(second.load("tint")), true)
	play(second)
	equal(t, "pipelines created", second.device.Stats().PipelinesCreated, 4)
	equal(t, "late pipelines", second.Stats().LatePipelines, 0)
	preload.Close()
	equal(t, "pipelines that materials hold", second.Stats().Pipelines, 3)

	third := newRig(t, kindFiles)
	check(t, os.Remove(third.path("tint.toml")))
	wantError(t, errorOf(third.Replay(t.Context(), list, nil)), "tint.toml")
	equal(t, "pipelines of a list that is partly out of date", third.Stats().Pipelines, 3)
}

func TestStoredUsageLists(t *testing.T) {
	r := newRig(t, nil)
	const first = `{"format": "sinter-usage", "version": 1, "materials": [{"file": "tint.toml", "passes": ["color//99aa06d3", "gone//00000000"]}]}`
	check(t, errorOf(r.Replay(t.Context(), []byte(first), nil)))
	equal(t, "pipelines", r.Stats().Pipelines, 1)
	for list, want := range map[string]string{
		"": "usage list", first[:60]: "usage list", "{}": "not one that Usage wrote",
		`{"format": "sinter-usage", "version": 2, "materials": 7}`: "version 2",
	} {
		wantError(t, errorOf(r.Replay(t.Context(), []byte(list), nil)), want)
	}
}

func TestBackgroundLoad(t *testing.T) {
	r := newRig(t, files{"slow.toml": layers("image", "add"), "g.png": pngOf(green), "add.glsl": shade("uniform P { float r; float b; };", "c.rb += vec2(r, b);")})
	gate := r.gate("slow.toml")
	fallback := r.instance("tint")
	m := r.LoadAsync("slow.toml", fallback, r.pass)
	in, unseen := m.NewInstance(), r.LoadAsync("slow.toml", nil).NewInstance()
	check(t, errors.Join(in.Set("image.map", "g.png"), in.Set("add.r", 2), in.Set("add.typo", 1), lookup[float32](t, m, "add.b").Set(in, 3)))
	<-gate.reached
	r.expect(in, red, unseen, background)
	equal(t, "ready", r.pass.Ready(m), false)

	close(gate.open)
	check(t, r.Wait(t.Context()))
	if e := r.nextEvent(); len(e.Loaded) != 2 || e.Err != nil || !slices.Equal(e.Unplaced, []string{"slow.toml: add.typo"}) {
		t.Errorf("got %+v", e)
	}
	r.expect(in, rgba{2, 1, 3, 1}, unseen, white)
	equal(t, "late pipelines, the fallback's", r.Stats().LatePipelines, 1)
}

func TestFailedBackgroundLoadRecovers(t *testing.T) {
	r := newRig(t, nil)
	in, abandoned := r.LoadAsync("new.toml", r.instance("tint"), r.pass).NewInstance(), r.LoadAsync("never.toml", nil)
	check(t, r.Wait(t.Context()))
	wantError(t, r.nextEvent().Err, "new.toml", "never.toml")
	r.expect(in, red)
	abandoned.Close()
	if e := r.edit(files{"new.toml": layers("image")}); e.Err != nil || len(e.Loaded) != 1 {
		t.Errorf("got %+v", e)
	}
	r.expect(in, white)
}

func TestCloseDuringBackgroundWork(t *testing.T) {
	r := newRig(t, libraryFiles())
	a := r.instance("a")
	r.draw(a)
	check(t, r.Watch(r.dir))
	r.report(files{"lib/level.glsl": library(2)})
	for range 8 {
		r.LoadAsync("image", a, r.pass).NewInstance()
	}
	r.Changed(material.Change{Path: "lib/level.glsl", Data: []byte(library(3))})
	r.Close()
	wantError(t, errorOf(r.Load(t.Context(), "a")), "closed")
	stats := r.Stats()
	equal(t, "what is left", stats.Materials+stats.Instances+stats.Pipelines+stats.Textures+stats.Sets, 0)
}
