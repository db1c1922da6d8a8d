package inputflow_test

import (
	"testing"

	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/materialsystem/internal/inputflow"
	"github.com/sinter/sinter/spirv"
)

// An optimiser turns variables into values that loops hand back through OpPhi.
func TestValuesAreFollowedThroughOptimisedLoops(t *testing.T) {
	m := oracle.Assemble(t, "loop", spirv.Version1_0, `
		OpCapability Shader
		OpMemoryModel Logical GLSL450
		OpEntryPoint Fragment %20 "main" %3
		OpExecutionMode %20 OriginUpperLeft
		OpName %1 "used"
		OpName %2 "unused"
		OpDecorate %3 Location 0
		%void = OpTypeVoid
		%main = OpTypeFunction %void
		%float = OpTypeFloat 32
		%bool = OpTypeBool
		%again = OpUndef %bool
		%one = OpConstant %float 1
		%private = OpTypePointer Private %float
		%output = OpTypePointer Output %float
		%1 = OpVariable %private Private %one
		%2 = OpVariable %private Private %one
		%3 = OpVariable %output Output
		%20 = OpFunction %void None %main
		%start = OpLabel
		OpBranch %loop
		%loop = OpLabel
		%last = OpPhi %float %one %start %read %loop
		OpStore %3 %last
		%read = OpLoad %float %1
		%idle = OpLoad %float %2
		OpLoopMerge %end %loop None
		OpBranchConditional %again %loop %end
		%end = OpLabel
		OpReturn
		OpFunctionEnd`)
	var variables []spirv.ID
	for _, in := range m.Insts(m.Section(spirv.SectionNames)) {
		variables = append(variables, in.ID(1))
	}
	if got := inputflow.Matter(m, variables); got != 0b01 {
		t.Errorf("got %02b, want only the first to matter", got)
	}
}
