package shaderlink

import (
	"fmt"
	"slices"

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

func isFormatless(typ spirv.Inst) bool {
	return typ.Op() == spirv.OpTypeImage && typ[imageSampledWord] == storageImage && spirv.ImageFormat(typ[imageFormatWord]) == spirv.ImageFormatUnknown
}

// withImageFormats returns m with each image parameter given its arguments' format.
func withImageFormats(m *spirv.Module, opts *Options) (*spirv.Module, error) {
	if !passesFormats(m) {
		return m, nil
	}
	m, err := rewrite(m, toFormattedParameters)
	if err != nil {
		return nil, err
	}
	// A second link drops the functions that were copied, and the device feature
	// that they alone needed.
	u, err := Prepare(m)
	if err != nil {
		return nil, err
	}
	u.idioms &^= formatlessImages
	u.removed |= formatlessImages
	result, err := link(&Options{StripDebug: opts.StripDebug, KeepExports: opts.KeepExports}, false, u, nil)
	return result.Module, err
}

func passesFormats(m *spirv.Module) bool {
	for _, in := range m.Insts(m.Section(code)) {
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
	return isFormatless(want) && have.Op() == spirv.OpTypeImage && !isFormatless(have) && slices.Equal(want[2:imageFormatWord], have[2:imageFormatWord])
}

// functionCopy is a function to write, with the types that its parameters get.
type functionCopy struct {
	original, id uint32
	parameters   []uint32
}

type imageFormatter struct {
	*additions
	unit   *Unit
	copies map[string]uint32 // by original and parameter types
	queue  []functionCopy
	names  []uint32
	code   []uint32
}

func toFormattedParameters(w *rewriter) {
	u, err := Prepare(w.Module)
	if err != nil {
		w.err = err
		return
	}
	f := imageFormatter{additions: newAdditions(w), unit: u, copies: map[string]uint32{}}
	for _, span := range w.Functions() {
		id := w.At(span.Start)[2]
		f.queue = append(f.queue, functionCopy{original: id, id: id})
	}
	for i := 0; i < len(f.queue); i++ {
		f.write(f.queue[i])
		if w.bound > spirv.MaxBound || len(f.code) > spirv.MaxBytes/4 {
			w.err = u.errorf("copying functions for each format of their images takes the module over its limits")
			return
		}
	}
	f.assemble(f.code, nil)
	w.out = slices.Insert(w.out, w.Section(names).End, f.names...)
}

// write appends one function, whose calls go to the copies that suit their arguments.
func (f *imageFormatter) write(c functionCopy) {
	slot := f.unit.slots[c.original]
	function := f.unit.function(slot)
	renamed := map[uint32]uint32{}
	if c.id != c.original {
		for _, in := range f.Insts(function.span) {
			if id := in.Result(); id != 0 {
				renamed[uint32(id)] = f.newID()
			}
		}
		renamed[c.original] = c.id
		f.describe(f.unit.globals[slot].attached, renamed)
		f.describe(function.attached, renamed)
	}
	if function.line != 0 {
		f.code = append(f.code, f.At(int(function.line))...)
	}
	retyped := map[uint32]uint32{} // by the id in the original
	parameters := c.parameters
	for at, in := range f.Insts(function.span) {
		out := slices.Clone(in)
		switch op := in.Op(); {
		case op == spirv.OpFunction && parameters != nil:
			out[4] = f.typeID(spirv.OpTypeFunction, slices.Concat(in[1:2], parameters)...)
		case op == spirv.OpFunctionParameter && len(parameters) > 0:
			out[1], parameters = parameters[0], parameters[1:]
		case op == spirv.OpFunctionCall:
			out[3] = f.callee(in, retyped)
		case (op == spirv.OpLoad || op == spirv.OpCopyObject || isAccessChain(op)) && retyped[in[3]] != 0:
			out[1] = f.resultType(in, retyped[in[3]])
		}
		if in.Type() != 0 && out[1] != in[1] {
			retyped[in[2]] = out[1]
		}
		for i := range f.IDs(spanOf(at, in)) {
			if id := renamed[out[i-at]]; id != 0 {
				out[i-at] = id
			}
		}
		f.code = append(f.code, out...)
	}
}

// describe repeats a list of names and decorations for a copy's ids.
func (f *imageFormatter) describe(head uint32, renamed map[uint32]uint32) {
	for _, in := range f.unit.attached(head) {
		out := slices.Clone(in)
		out[1] = renamed[in[1]]
		switch {
		case isName(in):
			f.names = append(f.names, out...)
		case spirv.Decoration(in.Word(2)) != spirv.DecorationLinkageAttributes:
			f.decorations = append(f.decorations, out...)
		}
	}
}

// resultType returns the type of what an instruction makes from an operand of a new type.
func (f *imageFormatter) resultType(in spirv.Inst, operand uint32) uint32 {
	switch in.Op() {
	case spirv.OpCopyObject:
		return operand
	case spirv.OpLoad:
		return f.declaration(operand).Word(3)
	}
	pointer := f.declaration(operand)
	typ := pointer.Word(3)
	for range in[4:] {
		typ = f.Def(spirv.ID(typ)).Word(2)
	}
	return f.typeID(spirv.OpTypePointer, pointer.Word(2), typ)
}

// callee returns the function that a call should go to.
func (f *imageFormatter) callee(call spirv.Inst, retyped map[uint32]uint32) uint32 {
	if !f.unit.isFunction(f.unit.slots[call[3]]) {
		return call[3]
	}
	declared := f.Def(f.Def(call.ID(3)).ID(4))[3:]
	parameters := slices.Clone(declared)
	for i, argument := range call[4:min(len(call), 4+len(declared))] {
		if typ := retyped[argument]; typ != 0 {
			parameters[i] = typ
		} else if typ := f.Def(spirv.ID(argument)).Type(); addsFormat(f.Module, declared.ID(i), typ) {
			parameters[i] = uint32(typ)
		}
	}
	if slices.Equal(parameters, declared) {
		return call[3]
	}
	key := fmt.Sprint(call[3], []uint32(parameters))
	if f.copies[key] == 0 {
		f.copies[key] = f.newID()
		f.queue = append(f.queue, functionCopy{call[3], f.copies[key], parameters})
	}
	return f.copies[key]
}
