package reflect

import (
	"slices"

	"github.com/sinter/sinter/spirv"
)

// index finds the names and decorations of an id: each id heads a list threaded
// through the instructions that mention it, last first. tables.last holds the
// heads and tables.links the rest, as offsets in words or 0.
type index struct {
	words []uint32 // the module up to the end of its annotations
	base  uint32   // where its names start
	// hasCounters saves looking for counter buffers where there are none.
	hasCounters bool
}

// link is distinct for each name and decoration, since none is under three words.
func (x *index) link(at uint32) uint32 { return (at - x.base) / 3 }

func (r *reflector) next(at uint32) uint32 { return r.links[r.link(at)] }

func (x *index) inst(at uint32) spirv.Inst { return x.words[at : at+x.words[at]>>16] }

func (r *reflector) buildIndex() error {
	r.base = uint32(r.m.Section(spirv.SectionNames).Start)
	r.words = r.m.Words()[:r.m.Section(spirv.SectionAnnotations).End]
	if hasGroups := r.thread(); hasGroups {
		if err := r.expandGroups(); err != nil {
			return err
		}
		r.thread()
	}
	return nil
}

func (r *reflector) thread() (hasGroups bool) {
	words := r.words
	r.last, r.links = resize(r.last, r.m.Bound()), resize(r.links, int(r.link(uint32(len(words))))+1)
	last, links := r.last, r.links
	clear(last)
	for at := r.base; int(at) < len(words); at += words[at] >> 16 {
		switch spirv.Op(words[at]) {
		case spirv.OpDecorate, spirv.OpDecorateId:
			switch in := r.inst(at); spirv.Decoration(in[2]) {
			case spirv.DecorationRelaxedPrecision, spirv.DecorationNoContraction:
				continue // common, and of no interest
			case spirv.DecorationCounterBuffer:
				r.hasCounters = true
			case spirv.DecorationBuiltIn:
				if spirv.BuiltIn(in[3]) == spirv.BuiltInWorkgroupSize {
					r.workgroupSize = in.ID(1)
				}
			}
			fallthrough
		case spirv.OpName, spirv.OpMemberName, spirv.OpMemberDecorate, spirv.OpDecorateString, spirv.OpMemberDecorateString:
			target := words[at+1]
			links[r.link(at)], last[target] = last[target], at
		case spirv.OpGroupDecorate, spirv.OpGroupMemberDecorate:
			hasGroups = true
		}
	}
	return hasGroups
}

// expandGroups appends to a copy of the words the plain decorations that
// decoration groups stand for.
func (r *reflector) expandGroups() error {
	limit := 16*len(r.m.Words()) + 1<<16
	words := slices.Clone(r.words)
	for _, use := range r.m.Insts(r.m.Section(spirv.SectionAnnotations)) {
		op, step := spirv.OpDecorate, 1
		if use.Op() == spirv.OpGroupMemberDecorate {
			op, step = spirv.OpMemberDecorate, 2
		} else if use.Op() != spirv.OpGroupDecorate {
			continue
		}
		for target := range slices.Chunk(use[2:], step) {
			for at := r.last[use[1]]; at != 0; at = r.next(at) {
				in := r.inst(at)
				if limit -= len(in) + 1; limit < 0 {
					return r.errorf("its decoration groups expand to over 16 times the module's size")
				}
				if (in.Op() == spirv.OpDecorate || in.Op() == spirv.OpDecorateId || in.Op() == spirv.OpDecorateString) && len(in) < 0xffff {
					words = spirv.AppendInst(words, op, slices.Concat(target, in[2:])...)
				}
			}
		}
	}
	r.words = words
	return nil
}

// decorations is what a module says about one id or one member.
type decorations struct {
	name, semantic, userType string
	set, binding, attachment uint32
	location, specID, stride uint32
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
	for at := r.last[id]; at != 0; at = r.next(at) {
		switch in := r.inst(at); in.Op() {
		case spirv.OpName:
			d.name, _ = in.Text(2)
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
	case spirv.DecorationArrayStride:
		d.stride = value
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
