package translate

import (
	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/spirv"
)

// The Go compiler inlines only tiny functions, and a call spills every register.
// So a short, straight function that is just too large for it is written in place.
// Costs estimate the compiler's own.
const (
	compilerInlines = 80
	weInline        = 160
	operationCost   = 4
	builtInCost     = 12
)

// cost estimates a function's size. One that branches or has state is too large.
func (p *program) cost(id spirv.ID) int {
	t := p.function(id)
	if t.cost != 0 {
		return t.cost
	}
	t.cost = 1
	blocks := 0
	for _, in := range p.spv.Insts(p.spans[id]) {
		switch op := in.Op(); {
		case op == spirv.OpLabel:
			blocks++
		case op == spirv.OpFunctionCall:
			t.cost += min(p.cost(in.ID(3)), weInline)
		case op == spirv.OpExtInst && p.isGLSL(in):
			t.cost += builtInCost * p.typeOf(in.Type()).count()
		case spirv.OpConvertFToU <= op && op <= spirv.OpBitCount && in.Type() != 0: // all arithmetic
			t.cost += operationCost * p.typeOf(in.Type()).count()
		}
	}
	const longest = 400 // words, which bounds the output however little they compute
	if span := p.spans[id]; blocks != 1 || t.behaviour != 0 || span.End-span.Start > longest && t.cost <= weInline {
		t.cost += weInline
	}
	return t.cost
}

// inline writes a call's work in place, and reports whether it was worth it.
func (b *body) inline(call spirv.Inst) bool {
	id := call.ID(3)
	if cost := b.cost(id); b.inlining || cost <= compilerInlines || cost > weInline {
		return false
	}
	var graph spv.Flow
	if graph.Read(b.spv, b.spans[id]) != nil {
		return false
	}
	only := &graph.Blocks[0]
	terminator := b.spv.At(int(only.Terminator))
	params := b.traits[id].params
	if terminator.Op() != spirv.OpReturnValue || len(params) != len(call)-4 {
		return false
	}
	inner := b.newBody(b.f)
	inner.inlining, inner.latest = true, b.latest
	for i, param := range params {
		switch u := b.uses[param]; {
		case u == nil:
			inner.values[param] = b.value(call.ID(4 + i))
		case u.writes > 0 || u.indexed:
			return false
		default:
			inner.pointers[param] = b.pointer(call.ID(4 + i))
		}
	}
	for _, at := range graph.Body(only) {
		inner.instruction(b.spv.At(int(at)))
	}
	b.out = append(b.out, inner.out...)
	b.values[call.Result()] = inner.value(terminator.ID(1))
	return true
}
