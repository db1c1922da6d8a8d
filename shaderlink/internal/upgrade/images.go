package upgrade

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/spirv"
)

// GLSL lets an image that has a format be passed to a parameter, which has none.
// In SPIR-V the format is part of the type, so such a function needs a copy for
// each list of formats that it is called with. Only the whole program shows
// those, so this works on a link's result.

const (
	imageSampledWord = 7
	imageFormatWord  = 8
	storageImage     = 2 // in the sampled word
)

// IsFormatless reports whether a type is a storage image without a format.
func IsFormatless(typ spirv.Inst) bool {
	return typ.Op() == spirv.OpTypeImage && typ[imageSampledWord] == storageImage && spirv.ImageFormat(typ[imageFormatWord]) == spirv.ImageFormatUnknown
}

// PassesFormats reports whether m passes an image with a format to a parameter without one.
func PassesFormats(m *spirv.Module) bool {
	for _, in := range m.Insts(m.Section(spirv.SectionFunctions)) {
		if in.Op() != spirv.OpFunctionCall {
			continue
		}
		callee := m.Def(m.Def(in.ID(3)).ID(4))
		for i, argument := range in[4:] {
			if addsFormat(m, callee.ID(3+i), m.Def(spirv.ID(argument)).Type()) {
				return true
			}
		}
	}
	return false
}

// addsFormat reports whether an argument's type is a parameter's, but for the format of its images.
func addsFormat(m *spirv.Module, parameter, argument spirv.ID) bool {
	want, have := m.Def(parameter), m.Def(argument)
	if want.Op() == spirv.OpTypePointer && have.Op() == spirv.OpTypePointer {
		want, have = m.Def(want.ID(3)), m.Def(have.ID(3))
	}
	for want.Op() == spirv.OpTypeArray && have.Op() == spirv.OpTypeArray {
		want, have = m.Def(want.ID(2)), m.Def(have.ID(2))
	}
	return IsFormatless(want) && have.Op() == spirv.OpTypeImage && !IsFormatless(have) && slices.Equal(want[2:imageFormatWord], have[2:imageFormatWord])
}

// functionCopy is a function to write, with the types that its parameters get.
type functionCopy struct {
	original, id spirv.ID
	parameters   []uint32 // nil for the original itself
}

type imageFormatter struct {
	*spv.Editor
	index  *spv.Index
	spans  map[spirv.ID]spirv.Span // of each function, with the line before it
	copies map[string]spirv.ID     // by original and parameter types
	queue  []functionCopy
	size   int // of the copies, in words
}

// FormattedParameters gives each image parameter the format of its arguments.
// The functions that it copies stay behind, for a link to drop.
func FormattedParameters(m *spirv.Module) (*spirv.Module, error) {
	f := imageFormatter{Editor: spv.NewEditor(m), index: spv.NewIndex(m), spans: map[spirv.ID]spirv.Span{}, copies: map[string]spirv.ID{}}
	start := 0
	for at, in := range m.Insts(m.All()) {
		if in.Op() == spirv.OpFunction {
			f.spans[in.Result()] = spirv.Span{Start: cmp.Or(start, at), End: m.Functions()[len(f.queue)].End}
			f.queue = append(f.queue, functionCopy{original: in.Result(), id: in.Result()})
		}
		start = 0
		if in.Op() == spirv.OpLine {
			start = at
		}
	}
	for i := 0; i < len(f.queue); i++ {
		f.write(f.queue[i])
		if f.Bound() > spirv.MaxBound || f.size > spirv.MaxBytes/4 {
			return nil, refuse("copying functions for each format of their images takes the module over its limits")
		}
	}
	return f.Finish()
}

// write writes one function, whose calls go to the copies that suit their arguments.
func (f *imageFormatter) write(c functionCopy) {
	m, span := f.Module, f.spans[c.original]
	renamed := f.rename(c)
	retyped := map[uint32]spirv.ID{} // by the id in the original
	parameters := c.parameters
	words := slices.Clone(m.Words()[span.Start:span.End])
	for at, in := range m.Insts(span) {
		out := words[at-span.Start:]
		switch op := in.Op(); {
		case op == spirv.OpFunction && parameters != nil:
			out[4] = uint32(f.Add().Type(spirv.OpTypeFunction, slices.Concat(in[1:2], parameters)...))
		case op == spirv.OpFunctionParameter && len(parameters) > 0:
			out[1] = parameters[0]
			parameters = parameters[1:]
		case op == spirv.OpFunctionCall:
			out[3] = uint32(f.callee(in, retyped))
		case (op == spirv.OpLoad || op == spirv.OpCopyObject || spv.IsAccessChain(op)) && retyped[in[3]] != 0:
			out[1] = uint32(f.resultType(in, retyped[in[3]]))
		}
		if in.Type() != 0 && out[1] != in[1] {
			retyped[in[2]] = spirv.ID(out[1])
		}
	}
	for at := range m.IDs(span) {
		if id := renamed[spirv.ID(words[at-span.Start])]; id != 0 {
			words[at-span.Start] = uint32(id)
		}
	}
	if c.id != c.original {
		f.size += len(words)
		span.Start = span.End
	}
	f.ReplaceSpan(span, words)
}

// rename gives a copy's results new ids, with the names and decorations of the old.
func (f *imageFormatter) rename(c functionCopy) map[spirv.ID]spirv.ID {
	if c.id == c.original {
		return nil
	}
	renamed := map[spirv.ID]spirv.ID{c.original: c.id}
	for _, in := range f.Module.Insts(f.spans[c.original]) {
		id := in.Result()
		if id == 0 {
			continue
		}
		if id != c.original {
			renamed[id] = f.NewID()
		}
		for _, attachment := range f.index.Attachments(id) {
			repeated := slices.Clone(attachment)
			repeated[1] = uint32(renamed[id])
			switch {
			case spv.IsName(attachment):
				f.AddCopy(spirv.SectionNames, repeated)
			case !spv.Decorates(attachment, spirv.DecorationLinkageAttributes):
				f.AddCopy(spirv.SectionAnnotations, repeated)
			}
		}
	}
	return renamed
}

// resultType returns the type of what an instruction makes from an operand of a new type.
func (f *imageFormatter) resultType(in spirv.Inst, operand spirv.ID) spirv.ID {
	switch in.Op() {
	case spirv.OpCopyObject:
		return operand
	case spirv.OpLoad:
		return f.Def(operand).ID(3)
	}
	pointer := f.Def(operand)
	typ := pointer.ID(3)
	for range in[4:] {
		typ = f.Def(typ).ID(2)
	}
	return f.Add().Pointer(spirv.StorageClass(pointer.Word(2)), typ)
}

// callee returns the function that a call should go to.
func (f *imageFormatter) callee(call spirv.Inst, retyped map[uint32]spirv.ID) spirv.ID {
	original := call.ID(3)
	typ := f.Def(f.Def(original).ID(4))
	if f.Def(original).Op() != spirv.OpFunction || typ.Op() != spirv.OpTypeFunction {
		return original
	}
	declared := typ[3:]
	parameters := slices.Clone(declared)
	for i, argument := range call[4:min(len(call), 4+len(declared))] {
		switch own := f.Def(spirv.ID(argument)).Type(); {
		case retyped[argument] != 0:
			parameters[i] = uint32(retyped[argument])
		case addsFormat(f.Module, declared.ID(i), own):
			parameters[i] = uint32(own)
		}
	}
	if slices.Equal(parameters, declared) {
		return original
	}
	key := fmt.Sprint(original, []uint32(parameters))
	if f.copies[key] == 0 {
		f.copies[key] = f.NewID()
		f.queue = append(f.queue, functionCopy{original, f.copies[key], parameters})
	}
	return f.copies[key]
}
