package reflect

import "github.com/sinter/sinter/spirv"

// decorations is what a module says about one id or one member.
type decorations struct {
	name, semantic, userType string
	set, binding, attachment uint32
	location, specID         uint32
	builtIn                  spirv.BuiltIn
	counter                  spirv.ID
	imageKind                DescriptorType // if a decoration makes an image one of a special kind
	qualifiers               Qualifiers
	component, index         uint8
	denied                   Access
	hasLocation, hasSpecID   bool
	isBuiltIn                bool
}

// describe gathers the name and the decorations of id itself.
func (r *reflector) describe(id spirv.ID, d *decorations) {
	for _, in := range r.index.Attachments(id) {
		switch in.Op() {
		case spirv.OpName:
			if d.name == "" {
				d.name, _ = in.Text(2)
			}
		case spirv.OpDecorate, spirv.OpDecorateId, spirv.OpDecorateString:
			d.add(in[2:])
		}
	}
}

// add takes in a decoration and its operands.
func (d *decorations) add(in spirv.Inst) {
	switch decoration, value := spirv.Decoration(in[0]), in.Word(1); decoration {
	case spirv.DecorationDescriptorSet:
		d.set = value
	case spirv.DecorationBinding:
		d.binding = value
	case spirv.DecorationInputAttachmentIndex:
		d.attachment = value
	case spirv.DecorationLocation:
		d.location, d.hasLocation = value, true
	case spirv.DecorationComponent:
		d.component = uint8(min(value, 0xff))
	case spirv.DecorationIndex:
		d.index = uint8(min(value, 0xff))
	case spirv.DecorationBuiltIn:
		d.builtIn, d.isBuiltIn = spirv.BuiltIn(value), true
	case spirv.DecorationSpecId:
		d.specID, d.hasSpecID = value, true
	case spirv.DecorationWeightTextureQCOM:
		d.imageKind = SampleWeightImage
	case spirv.DecorationBlockMatchTextureQCOM:
		d.imageKind = BlockMatchImage
	case spirv.DecorationNonWritable:
		d.denied |= Write
	case spirv.DecorationNonReadable:
		d.denied |= Read
	case spirv.DecorationCounterBuffer:
		d.counter = spirv.ID(value)
	case spirv.DecorationUserSemantic:
		d.semantic, _ = in.Text(1)
	case spirv.DecorationUserTypeGOOGLE:
		d.userType, _ = in.Text(1)
	default:
		d.qualifiers |= qualifierOf(decoration)
	}
}

func qualifierOf(d spirv.Decoration) Qualifiers {
	switch d {
	case spirv.DecorationFlat:
		return Flat
	case spirv.DecorationNoPerspective:
		return NoPerspective
	case spirv.DecorationCentroid:
		return Centroid
	case spirv.DecorationSample:
		return Sample
	case spirv.DecorationPatch:
		return Patch
	case spirv.DecorationPerPrimitiveEXT:
		return PerPrimitive
	case spirv.DecorationPerVertexKHR:
		return PerVertex
	case spirv.DecorationPerViewNV:
		return PerView
	case spirv.DecorationPerTaskNV:
		return PerTask
	case spirv.DecorationInvariant:
		return Invariant
	}
	return 0
}
