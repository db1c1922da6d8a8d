package openstruct

import (
	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/spirv"
)

// In a lenient module, a member that the model lacks reads as its default, and
// what is written to it is dropped. That lets a library learn new members and
// still serve the templates that were compiled before them.

// standIn rewrites an instruction whose index at a word picks a lacking member.
// It reports whether it could.
func (r *reshaper) standIn(at int, in spirv.Inst, word, member int) bool {
	if !r.isLenient {
		return false
	}
	inner := in[word+1:]
	switch op := in.Op(); {
	case op == spirv.OpCompositeInsert:
		r.edit.Replace(at).Define(in.Result(), spirv.OpCopyObject, in.Type(), in.ID(4))
	case op == spirv.OpCompositeExtract && len(inner) == 0:
		r.edit.Replace(at).Define(in.Result(), spirv.OpCopyObject, in.Type(), r.ownDefault(member))
	case op == spirv.OpCompositeExtract:
		r.edit.Replace(at).Emit(op, append([]uint32{in[1], in[2], uint32(r.ownDefault(member))}, inner...)...)
	case spv.IsAccessChain(op):
		scratch := r.scratch(spirv.StorageClass(r.Def(in.Type())[2]), member)
		if scratch == 0 {
			return false
		}
		r.edit.Replace(at).Emit(op, append([]uint32{in[1], in[2], uint32(scratch)}, inner...)...)
	default:
		return false
	}
	return true
}

// ownDefault returns a constant with the default that the module gives a member.
func (r *reshaper) ownDefault(member int) spirv.ID {
	if r.ownDefaults == nil {
		at := r.Offset(r.id)
		d := defaults{Module: r.Module, place: func(typ spirv.ID) (spv.Cursor, spirv.ID) { return r.edit.After(at), typ }}
		r.ownDefaults = d.ofMembers(r.id, func(i int) bool { return r.moved[i] != lacking })
	}
	return r.ownDefaults[member]
}

// scratch declares a variable that starts at a member's default, or returns 0 for
// a storage class that has no initial values. Each use gets its own, so that no
// use sees what another wrote.
func (r *reshaper) scratch(class spirv.StorageClass, member int) spirv.ID {
	if class != spirv.StorageClassFunction && class != spirv.StorageClassPrivate {
		return 0
	}
	value := r.ownDefault(member)
	globals := r.edit.After(r.Offset(r.id))
	pointer := r.edit.NewID()
	globals.Emit(spirv.OpTypePointer, uint32(pointer), uint32(class), uint32(r.members[member].Type))
	place := globals
	if class == spirv.StorageClassFunction {
		place = r.edit.After(r.entryBlock)
	}
	variable := r.edit.NewID()
	place.Emit(spirv.OpVariable, uint32(pointer), uint32(variable), uint32(class), uint32(value))
	return variable
}
