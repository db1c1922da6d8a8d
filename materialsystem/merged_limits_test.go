package materialsystem_test

import (
	"strings"
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/vulkan"
)

func TestMergeKeepsAPipelineForEachKindOfCode(t *testing.T) {
	r := newRowRig(t, gputest.Device(t), files{
		"dark.glsl":  version + "vec4 tone(vec4 c) { return c * 0.5; }",
		"plain.toml": stack("add"), "cut.toml": stack("hole"), "dark.toml": "libraries = ['dark']\n" + stack("add"),
	}, unjudged(materialsystem.Merged))
	check(t, r.Merge(t.Context(), materialsystem.MergeDesc{Files: []string{"plain", "cut", "dark"}, Passes: []*materialsystem.Pass{r.pass}}))
	r.shows([]*instance{r.instance("plain"), r.instance("cut"), r.instance("dark")}, rgba{1, 2, 3, 1}, rgba{0, 0, 0, 1}, rgba{0.5, 1, 1.5, 0.5})
	if stats := r.Stats(); stats.PipelinesCreated != 3 || stats.LatePipelines != 0 {
		t.Errorf("%+v", stats)
	}
}

func TestALayerThatCannotMergeLeavesTheOthersMerged(t *testing.T) {
	device := gputest.Device(t)
	for name, test := range map[string]struct {
		layer, library, why string
		want                rgba
	}{
		"a hook through a library": {
			layer:   shade("float kept = 1.0;\nvec4 toned(vec4 c);\nvec4 tone(vec4 c) { return c + kept; }", "kept += 4.0; c = toned(c);"),
			library: "vec4 tone(vec4 c);\nvec4 toned(vec4 c) { return tone(c); }",
			why:     "calls a hook", want: rgba{10, 10, 10, 11},
		},
		"depth": {layer: shade("", "gl_FragDepth = 0.5;"), why: "an output", want: rgba{0, 0, 0, 1}},
		"depth through a library": {
			layer: shade("void sink();", "sink();"), library: "void sink() { gl_FragDepth = 0.5; }", why: "an output", want: rgba{0, 0, 0, 1},
		},
		"an attribute": {
			layer: version + "layout(location = 3) in float extra;\nvoid lift(inout float height) { height += extra; }",
			why:   "location 3", want: rgba{0, 0, 0, 1},
		},
		"a whole array of textures": {
			layer: shade("uniform sampler2D maps[2];\nvec4 second(sampler2D all[2]) { return textureLod(all[1], vec2(0.5), 0.0); }", "c = second(maps);"),
			why:   "be in a shared array", want: white,
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRowRig(t, device, files{
				"odd.glsl": test.layer, "help.glsl": version + test.library,
				"odd.toml": "libraries = ['help']\n" + stack("odd"), "plain.toml": stack("add"),
			}, unjudged(materialsystem.Merged))
			r.mergeFiles("odd", "plain")
			plain, odd := r.instance("plain"), r.instance("odd")
			r.shows([]*instance{plain}, rgba{1, 2, 3, 1})

			layout := rowLayout()
			layout.Attributes[3].Format = vulkan.R32F
			r.pass = r.NewPass(materialsystem.PassDesc{Name: "color", Target: r.target.Target(), Vertex: layout})
			r.shows([]*instance{odd}, test.want)
			if _, why := odd.Material().Way(); r.Stats().Merged != 1 || !strings.Contains(why, test.why) {
				t.Errorf("%+v", r.Stats())
			}
		})
	}
}

func TestARowIsNotDrawnBeforeItIsUploaded(t *testing.T) {
	r := newRowRig(t, gputest.Device(t), files{"m.toml": stack("add"), "late.toml": stack("missing")}, unjudged(materialsystem.Table))
	fallback := r.instance("m")
	r.frame(fallback)
	in := r.LoadAsync("late", fallback, r.pass).NewInstance()
	batch, err := r.pass.Batch(in)
	if err != nil || batch != (materialsystem.Batch{}) {
		t.Errorf("its row is not on the device, but it has a batch: %v", err)
	}
	r.shows([]*instance{in}, rgba{1, 2, 3, 1})
}

func TestAParameterThatOnlyATableReadsKeepsTheMaterialBound(t *testing.T) {
	const extra = "layout(constant_id = 0) const bool inTable = false; // @state table\nuniform Extra {\nfloat gain; // @default 3\n};\nvoid main() {"
	fragment := strings.NewReplacer("void main() {", extra, "* scale;", "* scale; if (inTable) result *= gain;").Replace(rowFiles()["rows.frag"])
	inEachWay(t, func(t *testing.T, device *vulkan.Device, way materialsystem.Way) {
		r := newRowRig(t, device, files{"rows.frag": fragment, "m.toml": stack("add")}, unjudged(way))
		r.mergeFiles("m")
		r.shows([]*instance{r.instance("m")}, rgba{1, 2, 3, 1})
		if why := r.Stats().Why; !strings.Contains(why, "rows.gain") {
			t.Errorf("why: %q", why)
		}
	})
}
