package shaderlink_test

import (
	"fmt"
	"testing"

	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/shaderlink"
)

func TestOmitBeforeAndAfterALink(t *testing.T) {
	main := source(t, "main.vert", `#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
layout(location = 0) in vec4 position;
layout(location = 1) in mat2 turn; // @default 1 2 3 4
layout(location = 3, component = 2) in ivec2 cell; // @default -7 @semantic CELL
layout(location = 4) in f16vec2 small; // @default 0.5
layout(location = 0) out vec4 extra; // @semantic EXTRA
vec4 lifted(inout vec4 p);
void main() { vec4 p = position; gl_Position = lifted(p); extra.xy = turn[cell.x] + vec2(small); }`)
	optionals, err := shaderlink.Optionals(main.Module())
	if err != nil {
		t.Fatal(err)
	}
	var listed string
	for _, o := range optionals {
		listed += fmt.Sprintln(o.Name, o.IsOutput, o.Location, o.Locations, o.Component, o.Semantic, o.Default)
	}
	const want = "turn false 1 2 0  [1 2 3 4]\ncell false 3 1 2 CELL [-7 -7]\nsmall false 4 1 0  [0.5 0.5]\nextra true 0 1 0 EXTRA []\n"
	if listed != want {
		t.Errorf("got\n%swant\n%s", listed, want)
	}
	if inputs := reflected(t, main.Module()).EntryPoints[0].Inputs; inputs[0].Optional || !inputs[1].Optional || inputs[1].Default == nil {
		t.Errorf("reflection gives %+v", inputs)
	}

	before, err := shaderlink.Omit(main.Module(), optionals...)
	if err != nil {
		t.Fatal(err)
	}
	// The newer library makes a link whose entry point lists all its variables.
	const lifted = "vec4 lifted(inout vec4 p) { return p; }\nvoid main() { gl_Position = lifted(gl_Position); }"
	for _, environment := range []string{"vulkan1.0", "vulkan1.3"} {
		library := foreign(t, "lifted.vert", lifted, exporting("lifted"), "--target-env", environment)
		whole := linked(t, main, library)
		after, err := shaderlink.Omit(whole, optionals...)
		if err != nil {
			t.Fatal(err)
		}
		oracle.Validate(t, after)
		remaining := map[string]int{" Location ": 1, " Component ": 0}
		expectCounts(t, after, remaining)
		expectCounts(t, linked(t, prepared(t, before), library), remaining)

		unfit := optionals[0]
		unfit.Default = optionals[1].Default
		if _, err := shaderlink.Omit(whole, unfit); err == nil {
			t.Error("a default of another type was taken")
		}
	}
}

func TestOmitTellsTheTwoColoursOfDualSourceBlendingApart(t *testing.T) {
	main := source(t, "main.frag", `layout(location = 0, index = 0) out vec4 color;
layout(location = 0, index = 1) out vec4 factor; // @semantic FACTOR
void main() { color = vec4(1); factor = vec4(0.5); }`)
	optionals, err := shaderlink.Optionals(main.Module())
	if err != nil {
		t.Fatal(err)
	}
	without, err := shaderlink.Omit(main.Module(), optionals...)
	if err != nil {
		t.Fatal(err)
	}
	oracle.Validate(t, without)
	expectCounts(t, without, map[string]int{" Location ": 1, " Index 0": 1, " Index 1": 0})
}
