package materialsystem_test

import (
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/vulkan"
)

// paintedDots is the dots template with a colour at location 4, declared with some annotations.
func paintedDots(annotations string) files {
	return files{
		"dots.vert": version + "layout(location = 4) in vec4 paint; // " + annotations + `
			layout(location = 0) out vec4 painted; // @semantic COLOR_0
			void main() { gl_Position = vec4(0.5 / vec2(64, 40) - 1.0, 0, 1); painted = paint; }`,
		"dots.frag": version + `layout(location = 0) in vec4 painted; // @default 0.5 @semantic COLOR_0
			layout(location = 0) out vec4 result;
			void main() { result = painted; }`,
		"plain.toml": dots,
	}
}

// passWith returns a pass whose layout has one attribute, of four floats.
func (r *rig) passWith(location int, semantic string) *materialsystem.Pass {
	desc := materialsystem.PassDesc{Name: "color", Target: r.target.Target()}
	desc.Vertex.Buffers[0].Stride = 16
	desc.Vertex.Attributes[location] = vulkan.VertexAttribute{Format: vulkan.RGBA32F, Semantic: semantic}
	return r.NewPass(desc)
}

// drawGreen draws one vertex whose attribute is green.
func (r *rig) drawGreen(pass *materialsystem.Pass, in *instance) rgba {
	r.t.Helper()
	vertices := gputest.Keep(r.device.NewBuffer(vulkan.BufferDesc{Usage: vulkan.VertexUsage, Data: vulkan.Bytes(green[:])}))(r.t)
	check(r.t, r.device.Submit(func(rec *vulkan.Recorder) error {
		if err := r.BeginFrame(rec); err != nil {
			return err
		}
		rec.BindVertexBuffer(0, vertices.Handle(), 0)
		return record(rec, r.target, pass, in)
	}))
	got, err := pixels(r.target, 1)
	check(r.t, err)
	return got[0]
}

func TestOptionalInputsFollowTheVertexLayout(t *testing.T) {
	r := newRig(t, paintedDots("@default 1 0 0 1"))
	in := r.instance("plain")
	equal(t, "with no attribute", r.drawGreen(r.pass, in), red)
	equal(t, "with another attribute", r.drawGreen(r.passWith(3, ""), in), red)
	equal(t, "pipelines without it", r.Stats().Pipelines, 1)
	equal(t, "with the attribute", r.drawGreen(r.passWith(4, ""), in), green)
	equal(t, "with it named", r.drawGreen(r.passWith(4, "COLOR_0"), in), green)
	equal(t, "pipelines", r.Stats().Pipelines, 2)

	r.edit(paintedDots("@default 0 0 1 1"))
	equal(t, "after an edit to the default", r.drawGreen(r.pass, in), blue)
	wantError(t, r.edit(paintedDots("")).Err, `input "paint" at location 4`, "no attribute there")
}

func TestAnInputWithASemanticTakesNoOtherAttribute(t *testing.T) {
	r := newRig(t, paintedDots("@default 1 0 0 1 @semantic COLOR_0"))
	in := r.instance("plain")
	equal(t, "unnamed", r.drawGreen(r.passWith(4, ""), in), red)
	equal(t, "named otherwise", r.drawGreen(r.passWith(4, "WEAR"), in), red)
	equal(t, "named", r.drawGreen(r.passWith(4, "color_0"), in), green)

	pass := r.passWith(4, "COLOR_0")
	r.edit(files{"dots.vert": version + `layout(location = 4) in vec4 wear;
		layout(location = 0) out vec4 worn;
		void main() { gl_Position = vec4(0.5 / vec2(64, 40) - 1.0, 0, 1); worn = wear; }`})
	equal(t, "after another output at the colour's location", r.drawGreen(pass, in), rgba{0.5, 0.5, 0.5, 0.5})
}

func TestUsageListsReplayWithAndWithoutOptionalInputs(t *testing.T) {
	sources := paintedDots("@default 1 0 0 1 @semantic COLOR_0")
	played := newRig(t, sources)
	in := played.instance("plain")
	played.drawGreen(played.passWith(4, ""), in)
	played.drawGreen(played.passWith(4, "COLOR_0"), in)

	r := rigOn(t, played.device, sources, materialsystem.Options{})
	without := r.passWith(4, "")
	with := r.passWith(4, "COLOR_0")
	_, err := r.Replay(t.Context(), played.Usage(), nil)
	check(t, err)
	in = r.instance("plain")
	equal(t, "ready", without.Ready(in.Material()) && with.Ready(in.Material()), true)
	equal(t, "without", r.drawGreen(without, in), red)
	equal(t, "with", r.drawGreen(with, in), green)
}
