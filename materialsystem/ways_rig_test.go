package materialsystem_test

import (
	"maps"
	"math"
	"strings"
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/spirv"
	"github.com/sinter/sinter/vulkan"
)

const rows = "template = 'rows'\n"

// stack returns the text of a material of the rows template. Each layer is a shader's
// name and then, after any space, more of its keys. They are named a, b, c and so on.
func stack(layers ...string) string {
	text := rows
	for i, layer := range layers {
		shader, keys, _ := strings.Cut(layer, " ")
		text += "[[layer]]\nname = '" + string(rune('a'+i)) + "'\nshader = '" + shader + "'\n" + keys + "\n"
	}
	return text
}

// rowFiles holds a template like dots that takes the row from an instance attribute,
// and has each kind of hook; and a layer for each thing that a table must carry.
func rowFiles() files {
	return files{
		"rows.toml": `hooks = ['lift', 'cutout', 'shade', 'tone']
			libraries = ['linear.glsl']
			pass = [{ name = 'color', vertex = 'rows.vert', fragment = 'rows.frag', state = { topology = 'points' } }]`,
		"rows.vert": version + `layout(location = 0) in uint row;
			uint sinterRow() { return row; }
			void lift(inout float height);
			void main() {
				float height = 1.0;
				lift(height);
				gl_Position = vec4((vec2(gl_InstanceIndex % 128, gl_InstanceIndex / 128) + 0.5) / vec2(64, 40) - 1.0, 0, 1);
				gl_PointSize = 1.0;
			}`,
		"rows.frag": version + `layout(location = 0) out vec4 result;
			uniform Main {
				float scale; // @default 1
			};
			void cutout(inout bool cut);
			void shade(inout vec4 c);
			vec4 tone(vec4 c);
			void main() {
				bool cut = false;
				cutout(cut);
				vec4 c = vec4(0, 0, 0, 1);
				shade(c);
				if (cut) discard;
				result = tone(c) * scale;
			}`,
		"linear.glsl": version + "vec4 tone(vec4 c) { return c; }",
		"add.glsl":    shade("uniform P {\nvec3 amount; // @default 1 2 3\n};", "c.rgb += amount;"),
		"times.glsl":  shade("uniform P {\nfloat by; // @default 2\n};\nlayout(constant_id = 0) const float extra = 0.0;", "c.rgb = c.rgb * by + extra;"),
		"look.glsl": shade("uniform sampler2D map;\nvec3 read(sampler2D s) { return textureLod(s, vec2(0.5), 0.0).rgb; }",
			"c.rgb = c.rgb * 0.5 + read(map);"),
		"carry.glsl": shade("uniform P {\nfloat rise; // @default 1\n};\nvec2 carried; // @varying\nint count; // @varying\nfloat seen = rise * 3.0;\n"+
			"void lift(inout float height) { height += rise; carried = vec2(height, rise * 3.0); count = int(rise); }\n"+
			"void cutout(inout bool cut) { seen += 1.0; }", "c.rgb = c.rgb * 0.5 + vec3(carried, seen + float(count));"),
		"invert.glsl": version + "uniform P {\nfloat top; // @default 10\n};\nvec4 tone(vec4 c) { return vec4(top - c.rgb, c.a); }",
		"square.glsl": version + "vec4 tone(vec4 c) { return c * c; }",
		"hole.glsl":   version + "uniform P {\nfloat size; // @default 0\n};\nvoid cutout(inout bool cut) { cut = cut || size > 0.5; }",
		"wet.glsl":    shade("uniform W {\nfloat rain; // @global @default 0.25\nfloat own; // @default 2\n};", "c.g += rain * own;"),
		"half.glsl":   version + "uniform P {\nfloat level; // @default 0.5\n};\nfloat mask(vec4 c) { return level; }",
	}
}

// rowRig is a rig that draws the rows template in some way.
type rowRig struct {
	*rig
	// draws counts those of the last frame.
	draws int
	// hostSet, if it is not nil, is bound as set 0.
	hostSet *vulkan.DescriptorSet
}

func rowLayout() (layout vulkan.VertexLayout) {
	layout.Buffers[0] = vulkan.VertexBuffer{Stride: 4, PerInstance: true}
	layout.Attributes[0].Format = vulkan.R32Uint
	return layout
}

func newRowRig(t *testing.T, device *vulkan.Device, extra files, options materialsystem.Options) *rowRig {
	t.Helper()
	all := rowFiles()
	maps.Copy(all, extra)
	if options.Validate == nil {
		options.Validate = func(m *spirv.Module) error {
			if options.Way != materialsystem.Bound {
				oracle.Validate(t, m)
			}
			return nil
		}
	}
	r := &rowRig{rig: rigOn(t, device, all, options)}
	r.pass = r.NewPass(materialsystem.PassDesc{Name: "color", Target: r.target.Target(), Vertex: rowLayout()})
	return r
}

// unjudged leaves out spirv-val, for a test that links the same kinds of code many times.
func unjudged(way materialsystem.Way) materialsystem.Options {
	return materialsystem.Options{Way: way, Validate: func(*spirv.Module) error { return nil }}
}

// recordRowsIn draws each run of instances with equal batches at once. The recorders
// are for one command buffer, on the target's device and on the system's.
func (r *rowRig) recordRowsIn(host, rec *vulkan.Recorder, instances []*instance) error {
	numbers := make([]uint32, len(instances)+1)
	for i, in := range instances {
		numbers[i] = in.Row()
	}
	buffer, err := r.device.NewBuffer(vulkan.BufferDesc{Usage: vulkan.VertexUsage, Memory: vulkan.Mapped, Data: vulkan.Bytes(numbers)})
	if err != nil {
		return err
	}
	defer buffer.Close()
	batches := make([]materialsystem.Batch, len(instances))
	for i, in := range instances {
		batches[i], err = r.pass.Batch(in)
		if err != nil {
			return err
		}
	}
	host.BeginPass(r.target, background)
	defer host.EndPass()
	r.draws = 0
	for first, end := 0, 0; first < len(batches); first = end {
		for end < len(batches) && batches[end] == batches[first] {
			end++
		}
		draw, err := batches[first].Bind(rec)
		if err != nil {
			return err
		}
		if draw && r.hostSet != nil {
			rec.BindSet(0, r.hostSet)
		}
		if draw {
			rec.BindVertexBuffer(0, buffer.Handle(), 0)
			rec.Draw(1, end-first, 0, first)
			r.draws++
		}
	}
	return nil
}

func (r *rowRig) tryFrame(instances ...*instance) error {
	return r.device.Submit(func(rec *vulkan.Recorder) error {
		if err := r.BeginFrame(rec); err != nil {
			return err
		}
		return r.recordRowsIn(rec, rec, instances)
	})
}

// frame returns a pixel for each instance.
func (r *rowRig) frame(instances ...*instance) []rgba {
	r.t.Helper()
	check(r.t, r.tryFrame(instances...))
	got, err := pixels(r.target, len(instances))
	check(r.t, err)
	return got
}

func (r *rowRig) shows(instances []*instance, want ...rgba) {
	r.t.Helper()
	expectPixels(r.t, r.frame(instances...), want)
}

func expectPixels(t *testing.T, got, want []rgba) {
	t.Helper()
	for i := range got {
		for c, value := range want[i] {
			if math.Abs(float64(got[i][c]-value)) > 1e-4*(1+math.Abs(float64(value))) {
				t.Fatalf("instance %d draws %v, not %v", i, got[i], want[i])
			}
		}
	}
}

// mergeFiles merges some materials' layers, if the way allows that.
func (r *rowRig) mergeFiles(names ...string) {
	r.t.Helper()
	if r.Way() >= materialsystem.Merged {
		check(r.t, r.Merge(r.t.Context(), materialsystem.MergeDesc{Files: names}))
	}
}

// inEachWay runs a test for each of the ways that have a table.
func inEachWay(t *testing.T, test func(t *testing.T, device *vulkan.Device, way materialsystem.Way)) {
	for _, way := range []materialsystem.Way{materialsystem.Table, materialsystem.Merged} {
		t.Run(way.String(), func(t *testing.T) { test(t, gputest.Device(t), way) })
	}
}
