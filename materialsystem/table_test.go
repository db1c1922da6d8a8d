package materialsystem_test

import (
	"fmt"
	"image/color"
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/vulkan"
)

func TestInstancesOfATableShareOneDraw(t *testing.T) {
	inEachWay(t, func(t *testing.T, device *vulkan.Device, way materialsystem.Way) {
		r := newRowRig(t, device, files{"m.toml": stack("add", "times")}, materialsystem.Options{Way: way})
		r.mergeFiles("m")
		m := r.load("m")
		amount, err := materialsystem.Lookup[[3]float32](m, "a.amount")
		check(t, err)
		var instances []*instance
		var want []rgba
		for _, count := range []int{3, 6000} { // so that the buffer and its directory grow
			for i := len(instances); i < count; i++ {
				instances = append(instances, m.NewInstance())
				check(t, amount.Set(instances[i], [3]float32{float32(i), 1, 0}))
				want = append(want, rgba{2 * float32(i), 2, 0, 1})
			}
			r.shows(instances, want...)
		}
		if got, why := m.Way(); r.draws != 1 || got != way || why != "" {
			t.Errorf("%d draws in the way %v: %s", r.draws, got, why)
		}
		if err := instances[0].Set("b.by", "three"); err == nil {
			t.Error("a bad value was taken")
		}
		check(t, m.Set("b.by", 3))
		check(t, instances[2].Set("rows.scale", 0.5))
		r.shows(instances[:3], rgba{0, 3, 0, 1}, rgba{3, 3, 0, 1}, rgba{3, 1.5, 0, 0.5})
	})
}

func TestATableReadsEveryShapeOfUniform(t *testing.T) {
	const declarations = `struct Spot { vec2 at; float weights[2]; };
		layout(std140) uniform P {
			int pick; bool flag; uvec2 pair;
			mat3 columns; layout(row_major) mat3x2 byRows; Spot spots[3]; vec4 four;
		};
		float total(Spot s) { return s.at.y + s.weights[1]; }`
	const body = `Spot all[3] = spots; mat3x2 whole = byRows;
		c = vec4(columns[pick][1] + (columns * vec3(1, 0, 0)).z, byRows[pick].y + whole[2].x + byRows[1][pick - 1],
			total(spots[pick]) + all[0].at.x + spots[pick].weights[pick - 1], four[pick] + float(flag) + float(pair.y));`
	spot := func(n float32) map[string]any {
		return map[string]any{"at": []float32{n, n + 1}, "weights": []float32{n + 2, n + 3}}
	}
	inEachWay(t, func(t *testing.T, device *vulkan.Device, way materialsystem.Way) {
		r := newRowRig(t, device, files{"shapes.glsl": shade(declarations, body), "m.toml": stack("add", "shapes")}, materialsystem.Options{Way: way})
		r.mergeFiles("m")
		in := r.instance("m", "b.pick", 2, "b.flag", true, "b.pair", []int{5, 6}, "b.four", rgba{1, 2, 3, 4},
			"b.columns", []float32{1, 2, 3, 4, 5, 6, 7, 8, 9}, "b.byRows", []float32{10, 20, 30, 40, 50, 60},
			"b.spots", []any{spot(100), spot(200), spot(300)})
		r.shows([]*instance{in}, rgba{8 + 3, 60 + 50 + 40, 301 + 303 + 100 + 303, 3 + 1 + 6})
	})
}

func TestTexturesShareADrawWhereTheyCanBeIndexed(t *testing.T) {
	const parts = "uniform sampler2D maps[2];\nuniform texture2D plain;\nuniform sampler nearest;\nuniform P { int which; };"
	inEachWay(t, func(t *testing.T, device *vulkan.Device, way materialsystem.Way) {
		index := "which"
		if !device.CanIndexTextures() {
			index = "1"
		}
		r := newRowRig(t, device, files{
			"parts.glsl": shade(parts, "c.g += textureLod(maps["+index+"], vec2(0.5), 0.0).g; c.b += textureLod(sampler2D(plain, nearest), vec2(0.5), 0.0).b;"),
			"m.toml":     stack("look", "parts"),
		}, materialsystem.Options{Way: way})
		r.mergeFiles("m")
		m := r.load("m")
		check(t, m.Set("b.which", 1))
		check(t, m.Set("b.maps[0]", "black"))
		var instances []*instance
		var want []rgba
		for _, count := range []int{2, 600} { // so that the array grows
			for i := len(instances); i < count; i++ {
				texel := color.NRGBA{uint8(i % 200), uint8(i % 300 / 200), 0, 255}
				instances = append(instances, m.NewInstance())
				check(t, instances[i].Set("a.map", onePixel(texel)))
				want = append(want, rgba{float32(texel.R) / 255, float32(texel.G)/255 + 1, 1, 1})
			}
			r.shows(instances, want...)
		}
		if device.CanIndexTextures() != (r.draws == 1) {
			t.Errorf("%d draws", r.draws)
		}
		r.shows([]*instance{instances[0], instances[400], instances[1]}, want[0], want[400], want[1])
		if r.draws > 2 {
			t.Errorf("equal textures took %d draws", r.draws)
		}
	})
}

func TestRowsOutlastReloadsAndFollowGlobals(t *testing.T) {
	inEachWay(t, func(t *testing.T, device *vulkan.Device, way materialsystem.Way) {
		r := newRowRig(t, device, files{"m.toml": stack("add", "wet")}, unjudged(way))
		r.mergeFiles("m")
		instances := []*instance{r.instance("m", "a.amount", []float32{4, 0, 0}), r.instance("m", "b.own", 4)}
		numbers := []uint32{instances[0].Row(), instances[1].Row()}
		r.shows(instances, rgba{4, 0.5, 0, 1}, rgba{1, 3, 3, 1})

		revision := r.Revision()
		check(t, r.SetGlobal("rain", 1))
		r.shows(instances, rgba{4, 2, 0, 1}, rgba{1, 6, 3, 1})
		if r.Revision() != revision {
			t.Error("a value changed the batches")
		}

		r.report(files{"add.glsl": shade("uniform P {\nmat4 room;\nvec3 amount; // @default 7 7 7\n};", "c.rgb += amount + room[1].xyz;")})
		r.shows(instances, rgba{4, 2, 0, 1}, rgba{7, 11, 7, 1})
		if r.Revision() == revision || instances[0].Row() != numbers[0] || instances[1].Row() != numbers[1] || numbers[0] == numbers[1] {
			t.Errorf("the rows were %v, and the revision %d is now %d", numbers, revision, r.Revision())
		}
	})
}

func TestAMaterialMovesInAndOutOfTheTable(t *testing.T) {
	r := newRowRig(t, gputest.Device(t), files{"m.toml": stack("add")}, unjudged(materialsystem.Table))
	in := r.instance("m", "a.amount", []float32{4, 5, 6})
	whole := rowFiles()["rows.vert"]
	for _, step := range []struct {
		vertex string
		way    materialsystem.Way
	}{
		{strings.Replace(whole, "sinterRow", "other", 1), materialsystem.Bound},
		{whole, materialsystem.Table},
	} {
		r.report(files{"rows.vert": step.vertex})
		r.shows([]*instance{in}, rgba{4, 5, 6, 1})
		if way, _ := in.Material().Way(); way != step.way || strings.Contains(r.Stats().Why, "uint sinterRow()") != (way == materialsystem.Bound) {
			t.Errorf("it is %v, not %v: %s", way, step.way, r.Stats().Why)
		}
	}
}

func TestWhatATableCannotHoldStillDraws(t *testing.T) {
	inEachWay(t, func(t *testing.T, device *vulkan.Device, way materialsystem.Way) {
		r := newRowRig(t, device, files{
			"whole.glsl": shade("uniform sampler2D maps[2];\nvec4 second(sampler2D all[2]) { return textureLod(all[1], vec2(0.5), 0.0); }", "c = second(maps);"),
			"whole.toml": stack("whole"), "list.toml": stack("add", "list"),
		}, materialsystem.Options{Way: way})
		r.mergeFiles("list")
		instances := []*instance{r.instance("whole"), r.instance("list", "b.list", []rgba{red, green})}
		r.shows(instances, white, rgba{2, 3, 3, 1})
		stats := r.Stats()
		if stats.InTable != 2 || way == materialsystem.Merged && !strings.Contains(stats.Why, "list.toml: list.glsl declares list") {
			t.Errorf("%+v", stats)
		}
	})
}

func TestALoadingInstancesRowDrawsItsFallback(t *testing.T) {
	r := newRowRig(t, gputest.Device(t), files{"m.toml": stack("add"), "late.toml": stack("missing")}, unjudged(materialsystem.Table))
	fallback := r.instance("m")
	in := r.LoadAsync("late", fallback, r.pass).NewInstance()
	check(t, r.Wait(t.Context()))
	r.shows([]*instance{in}, rgba{1, 2, 3, 1})
	check(t, fallback.Set("a.amount", []float32{3, 2, 1}))
	r.shows([]*instance{in}, rgba{3, 2, 1, 1})
	r.report(files{"late.toml": stack("add", "times")})
	r.shows([]*instance{in}, rgba{2, 4, 6, 1})
}

func TestTheRowMayComeFromAnywhere(t *testing.T) {
	plain := baseFiles()
	for name, changed := range map[string]files{
		"a push constant": {"dots.vert": plain["dots.vert"] + "layout(push_constant) uniform Object { uint row; };\nuint sinterRow() { return row; }"},
		"the fragment stage": {"dots.frag": plain["dots.frag"] + "layout(push_constant) uniform Object { uint row; };\nuint sinterRow() { return row; }",
			"tint.toml": "skip_passes = ['depth']\n" + layers("tint")},
	} {
		t.Run(name, func(t *testing.T) {
			r := rigOn(t, gputest.Device(t), changed, materialsystem.Options{Way: materialsystem.Table})
			m := r.load("tint")
			instances := []*instance{m.NewInstance(), m.NewInstance()}
			check(t, instances[1].Set("tint.color", blue))
			check(t, r.device.Submit(func(rec *vulkan.Recorder) error {
				check(t, r.BeginFrame(rec))
				rec.BeginPass(r.target, background)
				defer rec.EndPass()
				_, err := r.pass.Bind(rec, instances[0]) // once for both
				for i, in := range instances {
					vulkan.Push(rec, new(in.Row()))
					rec.Draw(1, 1, 0, i)
				}
				return err
			}))
			got, err := pixels(r.target, 2)
			if err != nil || !slices.Equal(got, []rgba{red, blue}) {
				t.Errorf("%v, %v", got, err)
			}
		})
	}
}

func TestTheBuiltInTemplatesNeedTheirInstanceAttributes(t *testing.T) {
	r := rigOn(t, gputest.Device(t), files{"m.toml": "template = 'sinter/unlit'\n[[layer]]\nshader = 'sinter/solid'"}, materialsystem.Options{Way: materialsystem.Table})
	desc := materialsystem.PassDesc{Name: "forward", Target: r.target.Target()}
	for location := range 4 {
		desc.Vertex.Attributes[location].Format = vulkan.RGBA32F
	}
	err := r.Warm(t.Context(), []*materialsystem.Material{r.load("m")}, []*materialsystem.Pass{r.NewPass(desc)}, nil)
	if !strings.Contains(fmt.Sprint(err), `Semantic "INSTANCE_`) {
		t.Errorf("got %v", err)
	}
}
