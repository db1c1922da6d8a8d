package spv_test

import (
	"strings"
	"testing"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/internal/spv/notes"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/spirv"
)

func TestEditsLandInPlaceAndShareTheModulesGlobals(t *testing.T) {
	m := oracle.CompileWhole(t, "a.frag", "#version 450\nlayout(location=0) out float o; void main() { o = 2; }")
	e := spv.NewEditor(m)
	if same, err := e.Finish(); same != m || err != nil {
		t.Fatalf("no edit gave another module, or %v", err)
	}
	b := e.Add()
	float := b.Float(32)
	twice := b.Function(float, float)
	twice.Do(spirv.OpReturnValue, twice.Value(spirv.OpFMul, float, twice.Params[0], b.ConstFloat(2)))
	b.Name(twice.ID, "twice")
	spv.AddNote(b, notes.Note{Target: twice.ID, Member: -1, Key: notes.Source, Value: "a.frag:1"})
	for at, in := range m.Insts(m.All()) {
		switch in.Op() {
		case spirv.OpSource:
			e.Drop(at)
		case spirv.OpStore: // edited from last to first
			value := e.NewID()
			e.After(at).Value(spirv.OpDPdxFine, float, value)
			e.Change(at)[2] = uint32(value)
			root := e.Before(at).GLSL(spirv.GLSLSqrt, float, in.ID(2))
			e.Before(at).Define(value, spirv.OpFunctionCall, float, twice.ID, root)
		}
	}
	if wide := b.Vector(float, 4); e.Def(wide).Op() != spirv.OpTypeVector {
		t.Errorf("a new type is %v", e.Def(wide).Op())
	}
	edited, err := e.Finish()
	if err == nil {
		edited, err = spv.DeclareNeeds(edited)
	}
	if err != nil {
		t.Fatal(err)
	}
	oracle.Validate(t, edited)
	text := oracle.Disassemble(t, edited)
	for want, count := range map[string]int{"OpConstant ": 1, `"GLSL.std.450"`: 1, "OpSource": 0, "OpStore": 1, "OpDPdxFine": 1, "OpFunctionCall %float %twice": 1} {
		if strings.Count(text, want) != count {
			t.Errorf("want %q %d times in\n%s", want, count, text)
		}
	}
	if all, err := notes.Read(edited); err != nil || len(all) != 1 || all[0].Target != twice.ID {
		t.Errorf("the notes are %v, %v", all, err)
	}
}
