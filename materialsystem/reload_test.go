package materialsystem_test

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/vulkan"
)

func library(level float32) string {
	return fmt.Sprintf("%sfloat level() { return %.1f; }\n", version, level)
}

const brokenLibrary = version + "\nfloat level() { return oops; }\n"

// libraryFiles holds two materials with different code that call one library.
func libraryFiles() files {
	return files{
		"lib/level.glsl": library(1),
		"a.glsl":         shade("float level();", "c.r = level();"),
		"b.glsl":         shade("float level();", "c.g = level();"),
		"a.toml":         "libraries = ['lib/level']\n" + layers("a"),
		"b.toml":         "libraries = ['lib/level']\n" + layers("b"),
	}
}

func TestEditBreakMend(t *testing.T) {
	r := newRig(t, libraryFiles())
	a, b, other := r.instance("a"), r.instance("b"), r.instance("tint")
	r.expect(a, red, b, green, other, red)

	e := r.edit(files{"lib/level.glsl": library(2)})
	if !slices.Equal(e.Reloaded, []string{"a.toml", "b.toml"}) || e.Err != nil || e.Compiles != 1 || e.Links != 2 || e.Pipelines != 2 {
		t.Errorf("got %+v", e)
	}
	d := e.Times
	shortest := min(d.Build, d.Compile)
	if runtime.GOOS != "windows" { // whose clock may not tick during the quick steps
		shortest = min(shortest, d.Link, d.Create, d.Apply)
	}
	if shortest <= 0 || d.Total < d.Build+d.Create {
		t.Errorf("got %+v", d)
	}
	for range 2 {
		wantError(t, r.edit(files{"lib/level.glsl": brokenLibrary}).Err, "lib/level.glsl:3", "oops")
		r.expect(a, rgba{2, 0, 0, 1}, b, rgba{0, 2, 0, 1})
	}
	// Undoing the fault reloads nothing, and must still be heard of.
	if e := r.edit(files{"lib/level.glsl": library(2)}); len(r.events) != 1 || e.Err != nil || e.Reloaded != nil {
		t.Errorf("got %+v", r.events)
	}
	r.edit(files{"lib/level.glsl": library(3)})
	r.expect(a, rgba{3, 0, 0, 1}, b, rgba{0, 3, 0, 1})
	equal(t, "late pipelines", r.Stats().LatePipelines, 3)
	equal(t, "pipelines", r.Stats().Pipelines, 3)
	if r.edit(files{"lib/level.glsl": library(3)}); r.events != nil {
		t.Errorf("a save that changed nothing gave %+v", r.events)
	}
}

func TestEditsThatNeedNoPipeline(t *testing.T) {
	r := newRig(t, libraryFiles())
	r.write(files{"m.png": pngOf(red), "own.png": pngOf(red), "m.toml": layers("image") + "params = { map = 'm.png' }"})
	a, tinted, pictured, own := r.instance("a"), r.instance("tint"), r.instance("m"), r.instance("image", "image.map", "own.png")
	r.draw(a, tinted, pictured, own)
	created := r.Stats().PipelinesCreated
	for _, edit := range []files{
		{"lib/level.glsl": "// a comment\n" + library(1)},
		{"lib/level.glsl": library(1) + "float unused() { return 7.0; }"},
		{"tint.toml": layers("tint") + "params = { color = [0, 0, 1, 1] }"},
		{"m.png": pngOf(green)},
		{"own.png": pngOf(blue)},
	} {
		if e := r.edit(edit); e.Err != nil || len(e.Reloaded) != 1 {
			t.Errorf("after %v: got %+v", edit, e)
		}
	}
	r.expect(a, red, tinted, blue, pictured, green, own, blue)
	equal(t, "pipelines created", r.Stats().PipelinesCreated, created)
	equal(t, "textures", r.Stats().Textures, 3)
	wantError(t, r.edit(files{"own.png": "no image"}).Err, "own.png")
	r.expect(own, blue)
}

func TestOneEditIsOneTransaction(t *testing.T) {
	r := newRig(t, libraryFiles())
	a, b, other := r.instance("a"), r.instance("b"), r.instance("tint")
	r.draw(a, b, other)
	// a could follow the renaming, but b cannot.
	e := r.edit(files{"lib/level.glsl": version + "float height() { return 2.0; }", "a.glsl": shade("float height();", "c.r = height();")})
	wantError(t, e.Err, "b.glsl", "level")
	r.expect(a, red, b, green)

	// An edit that has nothing to do with them is not held back, and the fault is still told.
	e = r.edit(files{"tint.glsl": shade("", "c.b = 1.0;")})
	wantError(t, e.Err, "b.glsl")
	r.expect(a, red, b, green, other, blue)

	// One that shares a material with the broken edit waits with it.
	r.edit(files{"a.glsl": shade("float height();", "c.r = 2.0 * height();"), "tint.glsl": shade("", "c.g = 1.0;")})
	r.expect(a, red, b, green, other, blue)

	check(t, r.edit(files{"b.glsl": shade("float height();", "c.g = height();")}).Err)
	r.expect(a, rgba{4, 0, 0, 1}, b, rgba{0, 2, 0, 1}, other, green)
}

func TestReloadThatTheEngineCouldNotDrawIsRefused(t *testing.T) {
	r := newRig(t, files{"lit.toml": "hooks = ['shade']\n[[pass]]\nname = 'color'\nvertex = 'dots.vert'\nfragment = 'lit.frag'", "lit.frag": lightFrag})
	in := r.instance("tint")
	r.draw(in)
	for want, edit := range map[string]files{
		"engine sets, not 0":    {"dots.frag": lightFrag},
		"other engine sets":     {"tint.toml": "template = 'lit'"},
		"location 0":            {"dots.vert": version + "layout(location = 0) in vec4 p;\nvoid main() { gl_Position = p; gl_PointSize = 1.0; }"},
		"tint.canvas (image2D,": {"tint.glsl": shade("layout(rgba8) readonly uniform image2D canvas;", "c = imageLoad(canvas, ivec2(0));")},
	} {
		wantError(t, r.edit(edit).Err, want)
		r.expect(in, red)
		check(t, r.edit(baseFiles()).Err)
	}
}

func TestValuesSurviveByName(t *testing.T) {
	layer := func(members, body string) files {
		return files{"m.glsl": shade("uniform sampler2D map;\n"+members, body+" c.a = texture(map, vec2(0)).g;")}
	}
	r := newRig(t, files{"m.toml": layers("m")})
	r.write(layer("struct S { float x; float y; }; uniform P { float a; float b; S s[2]; };", "c.rgb = vec3(a, b, s[1].y);"))
	in := r.instance("m", "m.map", stripes(red), "m.s", []map[string]any{{"x": 1}, {"y": 3}})
	a := lookup[float32](t, in.Material(), "m.a")
	check(t, a.Set(in, 1))
	r.expect(in, rgba{1, 0, 3, 0})

	// Everything moves, the struct loses a member, the array grows, and b gets a default.
	const moved = "uniform sampler2D first; struct S { float y; }; uniform P { mat4 pad[9]; S s[3];\nfloat b; // @default 2\n%s };"
	check(t, r.edit(layer(fmt.Sprintf(moved, "float a;"), "c.rgb = vec3(a, b, s[1].y) * texture(first, vec2(0)).r;")).Err)
	r.expect(in, rgba{1, 2, 3, 0})
	check(t, a.Set(in, 5))
	r.expect(in, rgba{5, 2, 3, 0})

	for members, problem := range map[string]string{"float aa;": "unknown parameter", "vec3 a;": "vec3"} {
		e := r.edit(layer(fmt.Sprintf(moved, members), "c.rgb = vec3(b);"))
		if !slices.Equal(e.Unplaced, []string{"m.toml: m.a"}) {
			t.Errorf("with %s: got %+v", members, e)
		}
		wantError(t, a.Set(in, 6), "m.a", problem)
		r.edit(layer(fmt.Sprintf(moved, "float a;"), "c.rgb = vec3(a, b, s[1].y);"))
		r.expect(in, rgba{5, 2, 3, 0})
	}

	r.edit(files{"m.glsl": shade("", "c.r = 1.0;")})
	r.expect(in, red)
	r.edit(layer("uniform P { int a; };", "c.r = float(a);"))
	r.expect(in, rgba{5, 0, 0, 0})
}

func TestBuffersSurviveAChangeOfLayout(t *testing.T) {
	layer := func(members string) files {
		return files{"m.glsl": shade("struct Item { "+members+" }; readonly buffer B { Item items[]; } list;", "c.rg = vec2(list.items[1].x, list.items.length());")}
	}
	r := newRig(t, files{"m.toml": layers("m")})
	r.write(layer("float x;"))
	type item struct{ X float32 }
	in := r.instance("m", "m.list", []item{{1}, {2}})
	r.expect(in, rgba{2, 2, 0, 1})
	r.report(layer("vec4 pad; float x;"))
	check(t, in.Set("m.list", []item{{1}, {7}})) // after the reload was built
	r.expect(in, rgba{7, 2, 0, 1})
	r.report(layer("vec4 pad; float x; // the same layout\n"))
	check(t, in.Set("m.list", []item{{1}, {8}}))
	r.expect(in, rgba{8, 2, 0, 1})
}

func TestBytesHandedOver(t *testing.T) {
	r := newRig(t, libraryFiles())
	a := r.instance("a")
	r.Changed(material.Change{Path: `lib\level.glsl`, Data: []byte(library(4))}, material.Change{Path: "new.toml", Data: []byte(layers("tint"))})
	fresh := r.instance("new")
	check(t, r.Wait(t.Context()))
	r.expect(a, rgba{4, 0, 0, 1}, fresh, red)
	r.Changed(material.Change{Path: "lib/level.glsl"})
	check(t, r.Wait(t.Context()))
	r.expect(a, red)
}

func TestFailedLoadCanBeRetried(t *testing.T) {
	r := newRig(t, nil)
	wantError(t, errorOf(r.Load(t.Context(), "a")), "a.toml")
	r.write(libraryFiles())
	r.write(files{"lib/level.glsl": brokenLibrary})
	wantError(t, errorOf(r.Load(t.Context(), "a")), "lib/level.glsl:3")
	r.write(libraryFiles())
	r.expect(r.instance("a"), red)
}

// gatedFS stops whoever opens a file, until the test lets it go.
type gatedFS struct {
	fs.FS
	name          string
	reached, open chan struct{}
}

func (g *gatedFS) Open(name string) (fs.File, error) {
	if name == g.name {
		select {
		case g.reached <- struct{}{}:
			<-g.open
		case <-g.open:
		}
	}
	return g.FS.Open(name)
}

func (r *rig) gate(name string) *gatedFS {
	g := &gatedFS{os.DirFS(r.dir), name, make(chan struct{}), make(chan struct{})}
	r.open(g, materialsystem.Options{})
	return g
}

func TestNewerSaveSupersedes(t *testing.T) {
	r := newRig(t, libraryFiles())
	gate := r.gate("lib/slow.glsl")
	a := r.instance("a")
	r.draw(a)
	r.write(files{"lib/slow.glsl": "float level() { return 2.0; }", "lib/level.glsl": version + `#include "slow.glsl"` + "\n"})
	r.Changed(material.Change{Path: "lib"})
	<-gate.reached
	r.expect(a, red) // frames go on meanwhile
	r.write(files{"lib/level.glsl": library(3)})
	r.Changed(material.Change{Path: "lib"})
	close(gate.open)
	check(t, r.Wait(t.Context()))
	r.expect(a, rgba{3, 0, 0, 1})
	equal(t, "events", len(r.events), 1)
	equal(t, "pipelines created", r.Stats().PipelinesCreated, 2)

	// A finished reload that no frame has shown gives its pipeline to the next.
	r.report(files{"lib/level.glsl": library(4)})
	r.report(files{"lib/level.glsl": library(4) + "// again"})
	r.expect(a, rgba{4, 0, 0, 1})
	equal(t, "pipelines created", r.Stats().PipelinesCreated, 3)
}

func TestPassFirstDrawnDuringAReload(t *testing.T) {
	r := newRig(t, libraryFiles())
	a := r.instance("a")
	r.draw()
	r.report(files{"lib/level.glsl": library(2)})
	check(t, r.device.Submit(func(rec *vulkan.Recorder) error { return record(rec, r.target, r.pass, a) }))
	r.expect(a, red) // the reload has no pipeline for the pass, so it is built again
	check(t, r.Wait(t.Context()))
	r.expect(a, rgba{2, 0, 0, 1})
	equal(t, "late pipelines", r.Stats().LatePipelines, 1)
}

func TestRedefine(t *testing.T) {
	r := newRig(t, files{"half.glsl": shade("", "c.rgb *= 0.5;")})
	in := r.instance("tint", "tint.color", green)
	m := in.Material()
	r.draw(in)
	def := m.Linked().Definition()
	def.Layers = append(def.Layers, material.Layer{Shader: "missing"})
	wantError(t, m.Redefine(t.Context(), def), "missing")
	def.Layers[1].Shader = "half"
	check(t, m.Redefine(t.Context(), def))
	r.expect(in, rgba{0, 0.5, 0, 1})
	r.edit(files{"half.glsl": shade("", "c.rgb *= 0.25;")})
	r.expect(in, rgba{0, 0.25, 0, 1})
	equal(t, "late pipelines", r.Stats().LatePipelines, 1)
}

// editTo changes a level in two files at once, and the layout of a block.
func editTo(level float32, padding int, fault files) (changes []material.Change) {
	texts := files{
		"lib/level.glsl": library(level),
		"b.glsl":         shade(fmt.Sprintf("float level(); uniform P { vec4 pad[%d]; float kept; };", padding), fmt.Sprintf("c.rgb = vec3(%.1f, level(), kept);", level)),
		"a.toml":         libraryFiles()["a.toml"],
	}
	maps.Copy(texts, fault)
	for name, text := range texts {
		changes = append(changes, material.Change{Path: name, Data: []byte(text)})
	}
	return changes
}

// randomEdit is broken a third of the time.
func randomEdit(random *rand.Rand) []material.Change {
	faults := [12]files{{"lib/level.glsl": brokenLibrary}, {"b.glsl": shade("float lost();", "c.r = lost();")}, {"a.toml": "template = "}, {"lib/level.glsl": ""}}
	return editTo(float32(random.IntN(6)), 1+20*random.IntN(2), faults[random.IntN(len(faults))])
}

func TestThousandRandomEdits(t *testing.T) {
	r := newRig(t, libraryFiles())
	random := rand.New(rand.NewPCG(1, 2))
	var a, b *instance
	// settle ends on a good edit, and returns what is alive once all else has retired.
	settle := func() (objects string, goroutines, heap int) {
		const level = 1
		changes := editTo(level, 1, nil)
		r.Changed(changes...)
		check(t, r.Wait(t.Context()))
		if a == nil {
			a, b = r.instance("a"), r.instance("b", "b.kept", 9)
		}
		// An upload, so that there is a staging buffer however long the last one has been idle.
		check(t, b.Set("b.kept", 8))
		r.draw()
		check(t, b.Set("b.kept", 9))
		r.expect(a, rgba{level, 0, 0, 1}, b, rgba{level, level, 9, 1})
		r.draw()
		r.events = nil
		time.Sleep(20 * time.Millisecond) // for goroutines that have finished to end
		counts := r.device.Stats().Objects
		delete(counts, "VkDescriptorPool") // their number depends on how many sets were ever retiring at once
		return fmt.Sprint(counts), runtime.NumGoroutine(), heapBytes()
	}
	reloads := 0
	run := func(edits int) {
		var done atomic.Bool
		var frames atomic.Int64
		go func() {
			defer done.Store(true)
			for range edits {
				// Most edits land on the one before, at any step of its reload. Some are left to be seen.
				if r.Changed(randomEdit(random)...); random.IntN(8) == 0 {
					_ = r.Wait(t.Context())
					for seen := frames.Load() + 2; frames.Load() < seen && t.Context().Err() == nil; {
						time.Sleep(100 * time.Microsecond)
					}
				}
				time.Sleep(time.Duration(random.IntN(3000)) * time.Microsecond)
			}
		}()
		for !done.Load() {
			got := r.draw(a, b)
			frames.Add(1)
			if level := got[0][0]; got[1] != (rgba{level, level, 9, 1}) {
				t.Errorf("a frame mixes versions: %v", got)
			}
		}
		for _, e := range r.events {
			reloads += min(len(e.Reloaded), 1)
		}
	}
	settle()
	run(200)
	objects, goroutines, heap := settle()
	run(800)
	objectsAfter, _, heapAfter := settle()
	r.await(fmt.Sprint("the goroutines fall to ", goroutines), func() bool { return runtime.NumGoroutine() <= goroutines })
	equal(t, "Vulkan objects", objectsAfter, objects)
	equal(t, "late pipelines", r.Stats().LatePipelines, 2)
	t.Logf("%d reloads; heap %d to %d", reloads, heap, heapAfter)
	// The bounded caches are still filling after the first run, by up to 300 KiB. Further runs add nothing.
	if reloads < 50 || heapAfter > heap+512<<10 {
		t.Error("too few reloads were shown, or something has grown")
	}
}
