package specialize

import (
	"errors"
	"slices"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/spirv"
)

// foldGlobals finds the value of each constant, and makes the instructions that
// replace the specialisation constants that are now fixed.
func (p *pass) foldGlobals(all bool) error {
	for _, in := range p.m.Insts(p.m.Section(spirv.SectionGlobals)) {
		switch op := in.Op(); {
		case op == spirv.OpVariable && isRemovable(spirv.StorageClass(in[3])):
			p.ids[in[2]].flags |= removable
		case op == spirv.OpVariable:
			p.use(in.Word(4))
		case op == spirv.OpTypeArray:
			p.resized = p.resized || p.ids[in[3]].flags&(fixed|open) != 0
		case op == spirv.OpConstant:
			if typ, ok := p.m.ScalarType(in.ID(1)); ok { // most globals are these, so spare the evaluator
				p.ids[in[2]] = idState{bits: literal(typ, in[3:]), flags: constant}
			}
		case op == spirv.OpConstantTrue, op == spirv.OpConstantFalse, op == spirv.OpConstantNull,
			op == spirv.OpConstantComposite && p.isBoolVector(in.Type()):
			if v, err := p.eval.Value(in.ID(2)); err == nil {
				p.record(in[2], v)
			}
		case isSpecConstant(op):
			v, err := p.eval.Value(in.ID(2))
			if err != nil && !errors.Is(err, spirv.ErrNotConstant) {
				return err
			}
			if err != nil || v.Open && !all || !p.replace(in, v) {
				p.ids[in[2]].flags |= open
				continue
			}
			p.ids[in[2]].flags |= fixed
			p.replacements = append(p.replacements, len(p.folded))
			p.record(in[2], v)
		}
	}
	p.findWorkgroupSize()
	return nil
}

func literal(typ spirv.ScalarType, words spirv.Inst) uint64 {
	return typ.FromBits(uint64(words.Word(0)) | uint64(words.Word(1))<<32).Bits
}

func (p *pass) isBoolVector(typ spirv.ID) bool {
	in := p.m.Def(typ)
	return in.Op() == spirv.OpTypeVector && in[3] <= 16 && p.m.Def(in.ID(2)).Op() == spirv.OpTypeBool
}

// record notes a value that propagation can use. Before SPIR-V 1.4, choosing
// between vectors takes a vector of equal conditions.
func (p *pass) record(id uint32, v spirv.Value) {
	bits := v.Bits
	if !v.IsScalar() {
		if !p.isBoolVector(v.TypeID) {
			return
		}
		for i := range p.eval.Len(v) {
			if part := p.eval.Part(v, i).Bits; i == 0 {
				bits = part
			} else if part != bits {
				return
			}
		}
	}
	p.ids[id].bits = bits
	p.ids[id].flags |= constant
}

// replace appends the ordinary constant that stands for in, if there is one.
func (p *pass) replace(in spirv.Inst, v spirv.Value) bool {
	op := spirv.OpConstantComposite
	switch in.Op() {
	case spirv.OpSpecConstantCompositeReplicateEXT:
		op = spirv.OpConstantCompositeReplicateEXT
	case spirv.OpSpecConstantComposite:
	default:
		start := len(p.folded)
		if p.define(in[2], v) {
			return true
		}
		p.folded = p.folded[:start]
		return false
	}
	if slices.ContainsFunc(in[3:], func(id uint32) bool { return p.ids[id].flags&open != 0 }) {
		return false
	}
	p.folded = spirv.AppendInst(p.folded, op, in[1:]...)
	return true
}

// define appends a constant and its parts. It gives up on a composite that
// would be far larger than the module, and leaves that one to the driver.
func (p *pass) define(id uint32, v spirv.Value) bool {
	var buffer [8]uint32
	op, operands := spirv.OpConstantComposite, append(buffer[:0], uint32(v.TypeID), id)
	switch {
	case v.Type.Kind == spirv.ScalarBool && v.Bool():
		op = spirv.OpConstantTrue
	case v.Type.Kind == spirv.ScalarBool:
		op = spirv.OpConstantFalse
	case v.IsScalar():
		op, operands = spirv.OpConstant, v.AppendLiteral(operands)
	case v.IsNull():
		op = spirv.OpConstantNull
	default:
		const mostParts = 0xffff - 3
		n := p.eval.Len(v)
		if n == 0 || n > mostParts {
			return false
		}
		for i := range n {
			part := uint32(p.edit.NewID())
			if int(part) > p.m.Bound()+2*len(p.words) || !p.define(part, p.eval.Part(v, i)) {
				return false
			}
			operands = append(operands, part)
		}
	}
	p.folded = spirv.AppendInst(p.folded, op, operands...)
	return true
}

// findWorkgroupSize notes the size that the WorkgroupSize built-in now has.
func (p *pass) findWorkgroupSize() {
	for _, in := range p.m.Insts(p.m.Section(spirv.SectionExecutionModes)) {
		p.resized = p.resized || spirv.ExecutionMode(in[2]) == spirv.ExecutionModeLocalSizeId
	}
	id := spv.WorkgroupSize(p.m)
	if id == 0 {
		return
	}
	p.resized = p.resized || p.ids[id].flags&(fixed|open) != 0
	size, err := p.eval.Value(id)
	if err != nil || p.ids[id].flags&fixed == 0 || p.eval.Len(size) != 3 {
		return
	}
	for i := range 3 {
		p.workgroupSize = append(p.workgroupSize, uint32(p.eval.Part(size, i).Bits))
	}
}

// editMode edits an execution mode. A workgroup size that is now known becomes
// a plain LocalSize, which every tool reads and which needs no device feature.
func (p *pass) editMode(at int, in spirv.Inst) {
	mode, size := spirv.ExecutionMode(in[2]), p.workgroupSize
	if mode == spirv.ExecutionModeLocalSizeId && size == nil {
		for _, id := range in[3:] {
			if p.ids[id].flags&constant != 0 {
				size = append(size, uint32(p.ids[id].bits))
			}
		}
	}
	if len(size) == 3 && (mode == spirv.ExecutionModeLocalSize || mode == spirv.ExecutionModeLocalSizeId) {
		p.edit.Replace(at).Emit(spirv.OpExecutionMode, in[1], uint32(spirv.ExecutionModeLocalSize), size[0], size[1], size[2])
	}
}
