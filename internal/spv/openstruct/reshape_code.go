package openstruct

import (
	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/spirv"
)

func (r *reshaper) writeFunction(span spirv.Span) {
	function := r.At(span.Start).Result()
	compared := r.findComparisons(span)
	r.entryBlock = 0
	for at, in := range r.Insts(span) {
		if in.Op() != spirv.OpExtInst { // debug information may name any constant
			r.touch(function, r.firstLost(at, in))
		}
		switch op := in.Op(); {
		case op == spirv.OpLabel && r.entryBlock == 0:
			r.entryBlock = at
		case op == spirv.OpCompositeConstruct && in.Type() == r.id:
			r.construct(at, in, func(member string) { r.touch(function, member) })
		case compared[at]:
			r.edit.Replace(at).Define(in.Result(), spirv.OpCopyObject, in.Type(), r.edit.Add().ConstNull(in.Type()))
		case op == spirv.OpCompositeExtract:
			r.touch(function, r.renumber(at, in, r.Def(in.ID(3)).Type(), 4))
		case op == spirv.OpCompositeInsert:
			r.touch(function, r.renumber(at, in, in.Type(), 5))
		case spv.IsAccessChain(op):
			r.touch(function, r.renumber(at, in, spv.TypeOf(r.Module.Module, in.ID(3)).ID(3), 4))
		case op == spirv.OpPtrAccessChain, op == spirv.OpInBoundsPtrAccessChain:
			r.touch(function, r.renumber(at, in, spv.TypeOf(r.Module.Module, in.ID(3)).ID(3), 5))
		}
	}
}

// renumber rewrites the indices into a type that an instruction has from a word
// on. If they pick a lacking member, it returns that, and the result is undefined.
func (r *reshaper) renumber(at int, in spirv.Inst, typ spirv.ID, word int) (lost string) {
	for ; word < len(in) && r.holds[typ]; word++ {
		def := r.Def(typ)
		if def.Op() == spirv.OpTypeArray {
			typ = def.ID(2)
			continue
		}
		member, constant := int(in[word]), spirv.Inst(nil)
		if r.IsID(at + word) {
			constant = r.Def(in.ID(word))
			member = int(constant.Word(3))
		}
		switch {
		case typ != r.id:
			typ = def.ID(2 + member)
			continue
		case member >= len(r.moved) || r.moved[member] == member:
		case r.moved[member] == lacking && r.standIn(at, in, word, member):
		case r.moved[member] == lacking:
			r.edit.Replace(at).Define(in.Result(), spirv.OpUndef, in.Type())
			return r.members[member].Name
		case constant == nil:
			r.edit.Change(at)[word] = uint32(r.moved[member])
		default:
			r.edit.Change(at)[word] = uint32(r.edit.Add().ConstInt(int32(r.moved[member])))
		}
		break // a struct is no part of itself
	}
	return ""
}

// findComparisons returns the offsets at which == and != read lacking members,
// which count as equal. A compiler spells those operators out: it takes each
// member from one value and then from the other, and compares the two.
func (r *reshaper) findComparisons(span spirv.Span) map[int]bool {
	picks := func(in spirv.Inst) bool {
		return in.Op() == spirv.OpCompositeExtract && len(in) == 5 && r.Def(in.ID(3)).Type() == r.id && int(in[4]) < len(r.members)
	}
	runs := map[[2]uint32][]int{} // by the two values: where members 0, 1, ... are picked
	compared := map[int]bool{}
	for at, in := range r.Insts(span) {
		if !picks(in) {
			continue
		}
		twin := r.At(at + len(in))
		if !picks(twin) || twin[4] != in[4] || !r.leadsToEquality(spirv.Span{Start: at, End: span.End}) {
			continue
		}
		values := [2]uint32{in[3], twin[3]}
		run := runs[values]
		if in[4] == 0 {
			run = nil
		}
		if int(in[4]) != len(run) {
			continue
		}
		run = append(run, at)
		runs[values] = run
		if len(run) < len(r.members) {
			continue
		}
		for member, first := range run {
			compared[first] = r.moved[member] == lacking
			compared[first+len(in)] = compared[first]
		}
	}
	return compared
}

// leadsToEquality reports whether the extractions that start a span end in a test of equality.
func (r *reshaper) leadsToEquality(span spirv.Span) bool {
	for _, in := range r.Insts(span) {
		switch in.Op() {
		case spirv.OpCompositeExtract:
		case spirv.OpIEqual, spirv.OpINotEqual, spirv.OpFOrdEqual, spirv.OpFOrdNotEqual, spirv.OpFUnordNotEqual, spirv.OpLogicalEqual, spirv.OpLogicalNotEqual:
			return true
		default:
			return false
		}
	}
	return false
}
