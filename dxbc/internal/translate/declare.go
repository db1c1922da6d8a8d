package translate

import (
	"github.com/sinter/sinter/dxbc/internal/tokens"
	"github.com/sinter/sinter/spirv"
)

// layoutPart is a set of the declarations that a stage must have once.
type layoutPart uint16

const (
	threadGroup layoutPart = 1 << iota
	inputPrimitive
	outputTopology
	outputCount
	instanceCount
	domain
	partitioning
	tessellatorOutput
	inputCount
)

var neededParts = [...]layoutPart{
	tokens.Geometry: inputPrimitive | outputCount,
	tokens.Hull:     outputCount | domain | partitioning | tessellatorOutput,
	tokens.Domain:   domain,
	tokens.Compute:  threadGroup,
}

func (t *Translator) checkLayout() {
	if neededParts[t.stage]&^t.hasLayout != 0 {
		t.fail("it lacks a declaration of its thread group, primitives or tessellation")
	}
	if t.stage == tokens.Geometry && t.hasLayout&outputTopology == 0 {
		t.mode(spirv.ExecutionModeOutputPoints) // it emits nothing
	}
	if t.stage == tokens.Geometry && t.hasLayout&instanceCount == 0 {
		t.mode(spirv.ExecutionModeInvocations, 1)
	}
}

// once notes a declaration that may be in some stages, and only once.
func (t *Translator) once(part layoutPart, stages ...tokens.Stage) {
	for _, stage := range stages {
		if t.stage == stage && t.hasLayout&part == 0 {
			t.hasLayout |= part
			return
		}
	}
	t.fail("it is repeated, or cannot be in this kind of shader")
}

// word returns one of the numbers that follow a declaration's operands.
func (t *Translator) word(i int) uint32 {
	if i >= len(t.rest()) {
		t.fail("it is cut off")
	}
	return t.rest()[i]
}

func (t *Translator) within(n, least, most uint32) uint32 {
	if n < least || n > most {
		t.fail("%d is not from %d to %d", n, least, most)
	}
	return n
}

// declaration handles an instruction if it declares something.
func (t *Translator) declaration(in *tokens.Instruction) bool {
	switch in.Opcode {
	case tokens.DclGlobalflags:
		t.isAllPrecise = in.Bits(11, 1) == 0
		if in.Bits(13, 1) != 0 && t.stage == tokens.Pixel {
			t.mode(spirv.ExecutionModeEarlyFragmentTests)
		}
	case tokens.DclTemps: // which survey has counted
	case tokens.DclIndexabletemp:
		t.declareArray(t.word(0), t.word(1))
	case tokens.Customdata:
		const immediateConstants = 3
		if in.Bits(11, 21) == immediateConstants && len(t.rest()) > 0 {
			t.immediates = t.constantArray(t.rest()[1:])
		}
	case tokens.DclInput, tokens.DclInputSgv, tokens.DclInputSiv, tokens.DclInputPS, tokens.DclInputPSSgv, tokens.DclInputPSSiv:
		t.declareInput(in)
	case tokens.DclOutput, tokens.DclOutputSgv, tokens.DclOutputSiv:
		t.declareOutput(&in.Operands[0])
	case tokens.DclIndexrange:
		t.declareRange(&in.Operands[0], t.word(0))
	case tokens.DclConstantbuffer, tokens.DclSampler, tokens.DclResource, tokens.DclResourceRaw, tokens.DclResourceStructured,
		tokens.DclUAVTyped, tokens.DclUAVRaw, tokens.DclUAVStructured:
		t.declareResource(in)
	case tokens.DclTGSMRaw:
		t.declareShared(&in.Operands[0], 0, uint64(t.word(0)))
	case tokens.DclTGSMStructured:
		t.declareShared(&in.Operands[0], t.word(0), uint64(t.word(0))*uint64(t.word(1)))
	case tokens.DclThreadGroup:
		t.once(threadGroup, tokens.Compute)
		t.mode(spirv.ExecutionModeLocalSize, t.within(t.word(0), 1, 1024), t.within(t.word(1), 1, 1024), t.within(t.word(2), 1, 1024))
	default:
		return in.Opcode >= tokens.DclResource && (t.geometryDeclaration(in) || t.tessellationDeclaration(in))
	}
	return true
}

// survey looks ahead for what declarations depend on: how each resource is used,
// and whether there are subroutines or several streams.
func (t *Translator) survey() {
	for i := range t.program.Len() {
		switch op := t.program.Opcode(i); {
		case op == tokens.DclTemps:
			t.current = t.peek(i)
			t.tempCount = max(t.tempCount, int(t.within(t.word(0), 0, maxTemps)))
		case op == tokens.Label && t.subroutines == nil:
			t.subroutines = map[uint32]*subroutine{}
		case op == tokens.DclStream && t.peek(i).Operands[0].Indices[0].Offset != 0:
			t.hasStreams = true
		case op >= tokens.LdUAVTyped && op <= tokens.ImmAtomicUmin, op >= tokens.LdUAVTypedS && op <= tokens.LdStructuredS:
			t.surveyView(t.peek(i))
		}
	}
	t.current = nil
}
