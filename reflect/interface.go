package reflect

import (
	"slices"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/spirv"
)

// stageInterface describes the inputs and outputs among an entry point's ids.
func (r *reflector) stageInterface(e *EntryPoint, ids []uint32) error {
	if r.m.Version() < spirv.Version1_4 {
		ids = r.withoutRepeats(ids)
	}
	var inputs, outputs, members int
	listed := r.listed[:0]
	for _, id := range ids {
		if r.slots[id].role() != roleVariable {
			continue
		}
		in := r.m.Def(spirv.ID(id))
		class := spirv.StorageClass(in[3])
		if class != spirv.StorageClassInput && class != spirv.StorageClassOutput {
			continue
		}
		v := listedVariable{spirv.ID(id), r.m.Pointee(in), class}
		listed, members = append(listed, v), members+len(r.typeOf(v.typ).Innermost().Members)
		if class == spirv.StorageClassInput {
			inputs++
		}
	}
	r.listed, outputs = listed, len(listed)-inputs
	if err := r.spend(min(inputs+outputs+members, maxWork/variableWork+1) * variableWork); err != nil {
		return err
	}
	slab := make([]Variable, inputs+outputs+members)
	e.Inputs, e.Outputs, r.variables = slab[:inputs:inputs], slab[inputs:len(listed):len(listed)], slab[len(listed):]
	var next [spirv.StorageClassOutput + 1]int // in slab
	next[spirv.StorageClassOutput] = inputs
	for _, l := range listed {
		v := &slab[next[l.class]]
		next[l.class]++
		v.ID, v.Type = l.id, r.typeOf(l.typ)
		if err := r.describeVariable(v, e.Stage, l.class); err != nil {
			return err
		}
	}
	return nil
}

// listedVariable is an input or an output in an entry point's list.
type listedVariable struct {
	id, typ spirv.ID
	class   spirv.StorageClass
}

// withoutRepeats drops the repeats that versions before 1.4 tolerate in an
// interface list. It borrows the index in each variable's slot as a mark.
func (r *reflector) withoutRepeats(ids []uint32) []uint32 {
	r.interfaces++
	listed := slotOf(roleVariable, r.interfaces)
	isRepeat := func(id uint32) bool {
		s := &r.slots[id]
		repeat := *s == listed
		if s.role() == roleVariable {
			*s = listed
		}
		return repeat
	}
	if first := slices.IndexFunc(ids, isRepeat); first >= 0 {
		return slices.Concat(ids[:first], slices.DeleteFunc(slices.Clone(ids[first:]), isRepeat))
	}
	return ids
}

func (r *reflector) describeVariable(v *Variable, stage Stage, class spirv.StorageClass) error {
	var d decorations
	r.describe(v.ID, &d)
	v.Name = d.name
	v.apply(&d)
	if v.Type.flags&faulty != 0 {
		return r.errorf("%v %s: %s", class, v.Label(), r.explain(v.Type))
	}
	if inner := v.Type.Innermost(); len(inner.Members) > 0 {
		if err := r.describeMembers(v, inner); err != nil {
			return err
		}
	}
	if v.Type.Kind == KindArray && v.isPerVertex(stage, class) {
		v.Type, v.Arrayed = v.Type.Elem, true
	}
	v.measure()
	if len(v.Members) > 0 {
		v.placeMembers(d.hasLocation)
	}
	if v.Locations > spv.MaxLocations {
		return r.errorf("%v %s takes more than the limit of %d locations", class, v.Label(), spv.MaxLocations)
	}
	return nil
}

func (v *Variable) apply(d *decorations) {
	v.Qualifiers |= d.qualifiers
	v.Component, v.Index = v.Component|d.component, v.Index|d.index
	if d.semantic != "" {
		v.Semantic = d.semantic
	}
	if d.hasLocation {
		v.Location = d.location
	}
	if d.isBuiltIn {
		v.BuiltIn, v.IsBuiltIn = d.builtIn, true
	}
}

// unplaced stands in for a member's location until placeMembers gives it one.
const unplaced = 1<<32 - 1

func (r *reflector) describeMembers(v *Variable, block *Type) error {
	n := len(block.Members)
	v.Members, r.variables = r.variables[:n:n], r.variables[n:]
	for i := range v.Members {
		m := &v.Members[i]
		m.Name, m.Type, m.ID = block.Members[i].Name, block.Members[i].Type, v.ID
		m.Location, m.Qualifiers = unplaced, v.Qualifiers
	}
	steps := 0
	for _, in := range r.index.Attachments(block.ID) {
		steps++
		if op := in.Op(); (op == spirv.OpMemberDecorate || op == spirv.OpMemberDecorateString) && uint(in[2]) < uint(n) {
			var d decorations
			d.add(in[3:])
			v.Members[in[2]].apply(&d)
		}
	}
	// Compilers put what a whole block shares on each of its members.
	shared := Patch | PerPrimitive | PerVertex | PerTask
	for i := range v.Members {
		shared &= v.Members[i].Qualifiers
	}
	v.Qualifiers |= shared
	v.IsBuiltIn = v.IsBuiltIn || v.Members[0].IsBuiltIn
	return r.spend(steps)
}

// isPerVertex reports whether v's outermost array is the one that some stages
// add, with an element for each vertex or primitive.
func (v *Variable) isPerVertex(stage Stage, class spirv.StorageClass) bool {
	if v.Qualifiers&(Patch|PerTask) != 0 {
		return false
	}
	if v.IsBuiltIn && len(v.Members) == 0 {
		switch v.BuiltIn {
		case spirv.BuiltInTessLevelOuter, spirv.BuiltInTessLevelInner, spirv.BuiltInPrimitiveIndicesNV, spirv.BuiltInMeshViewIndicesNV:
			return false
		}
	}
	if class == spirv.StorageClassOutput {
		return stage&(StageTessellationControl|StageMesh) != 0
	}
	return stage&(StageTessellationControl|StageTessellationEvaluation|StageGeometry) != 0 || v.Qualifiers&PerVertex != 0
}

// measure sets the format and the number of locations from the type.
func (v *Variable) measure() {
	t := v.Type.Innermost()
	if t.Kind == KindMatrix {
		t = t.Elem
	}
	if t.Kind == KindScalar || t.Kind == KindVector {
		v.Format = FormatOf(t.Scalar, int(min(max(t.Len, 1), 5)))
	}
	switch {
	case v.IsBuiltIn:
		v.Location = 0
	case v.Qualifiers&PerTask != 0: // laid out by offset
	case v.Qualifiers&PerView != 0 && v.Type.Kind == KindArray:
		v.Locations = uint32(v.Type.Elem.locations)
	default:
		v.Locations = uint32(v.Type.locations)
	}
}

// placeMembers gives each member without a location the one after the last.
func (v *Variable) placeMembers(hasLocation bool) {
	next := v.Location
	for i := range v.Members {
		m := &v.Members[i]
		if m.Location == unplaced {
			m.Location = next
		}
		m.measure()
		next = m.Location + m.Locations
		if !hasLocation && (i == 0 || m.Location < v.Location) {
			v.Location = m.Location
		}
	}
}
