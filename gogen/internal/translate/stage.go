package translate

import (
	"slices"

	"github.com/sinter/sinter/gogen/internal/goir"
	"github.com/sinter/sinter/spirv"
)

// stageInstruction translates the instructions that involve other invocations
// or the pipeline, and reports whether in is one.
func (b *body) stageInstruction(in spirv.Inst) bool {
	switch op := in.Op(); {
	case spirv.OpDPdx <= op && op <= spirv.OpFwidthCoarse:
		b.derivative(in)
	case op == spirv.OpControlBarrier:
		if spirv.Scope(b.integer(in.ID(1))) == spirv.ScopeSubgroup {
			fail("subgroups (a subgroup barrier) cannot run on a CPU")
		} else if b.compute {
			b.emit(goir.Effect(goir.Call(goir.Field(b.state("invocation"), "Barrier"))))
		}
	case op == spirv.OpMemoryBarrier, op == spirv.OpBeginInvocationInterlockEXT, op == spirv.OpEndInvocationInterlockEXT:
		// A workgroup's invocations take turns, and Go's atomics order memory between workgroups.
	case op == spirv.OpDemoteToHelperInvocation:
		b.emit(goir.Set(b.state("Discarded"), truth))
	case op == spirv.OpIsHelperInvocationEXT:
		b.define(in, boolean, b.state("Discarded"))
	case spirv.OpEmitVertex <= op && op <= spirv.OpEndStreamPrimitive:
		callback, stream := b.state("EndPrimitive"), number(0)
		if op == spirv.OpEmitVertex || op == spirv.OpEmitStreamVertex {
			callback = b.state("EmitVertex")
		}
		if len(in) > 1 {
			stream = goir.Convert("int", b.single(in, 1, i32))
		}
		b.emit(goir.If(goir.Binary("!=", callback, goir.Name("nil")), []*goir.Stmt{goir.Effect(goir.Call(callback, stream))}, nil))
	default:
		return false
	}
	return true
}

// gradient returns two arrays: how some components change across the quad and down it.
func (b *body) gradient(parts []*goir.Expr) (dx, dy *goir.Expr) {
	const array = "[4]float32"
	dx, dy = goir.Ref(&goir.Var{Hint: "dx", Type: array}), goir.Ref(&goir.Var{Hint: "dy", Type: array})
	b.emit(goir.Effect(goir.Call(goir.Field(b.state("lane"), "Gradient"), b.nextSites(1), goir.Composite(array, parts...)), dx, dy))
	return dx, dy
}

func (b *body) derivative(in spirv.Inst) {
	if !b.f.sited {
		b.values[in.Result()] = zero(b.numericResult(in))
		return
	}
	parts := b.operand(in, 3, f32)
	dx, dy := b.gradient(slices.Clone(parts))
	for i := range parts {
		x, y := goir.Index(dx, number(i)), goir.Index(dy, number(i))
		// The opcodes repeat x, y and width for each precision. All are computed finely.
		parts[i] = []*goir.Expr{x, y, plus(operate("cpu.Abs", f32, x), operate("cpu.Abs", f32, y))}[(in.Op()-spirv.OpDPdx)%3]
	}
	b.define(in, f32, parts...)
}
