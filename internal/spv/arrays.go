package spv

import "github.com/sinter/sinter/spirv"

// IsOpenArray reports whether a type is an array whose length can be specialised.
func IsOpenArray(m *spirv.Module, typ spirv.Inst) bool {
	return typ.Op() == spirv.OpTypeArray && m.Def(typ.ID(3)).Op() != spirv.OpConstant
}

// OpenArrayUse says how far a module goes with arrays whose length can be specialised.
type OpenArrayUse uint8

// The uses, from least to most.
const (
	NoOpenArrays OpenArrayUse = iota
	// IndexesOpenArrays is what most modules with such arrays do.
	IndexesOpenArrays
	// HoldsOpenArrays means that code may hold a whole one as a value.
	HoldsOpenArrays
)

// UseOfOpenArrays returns what m does with open arrays.
func UseOfOpenArrays(m *spirv.Module) OpenArrayUse {
	// Every link and specialisation of a module with an open array reads all its
	// code here. This filter, by an id's low byte, rules out most instructions at once.
	var mayBeOpen [256]bool
	use := NoOpenArrays
	words, globals := m.Words(), m.Section(spirv.SectionGlobals)
	for at := globals.Start; at < globals.End; at += int(words[at] >> 16) {
		if spirv.Op(words[at]) == spirv.OpTypeArray && IsOpenArray(m, words[at:]) {
			mayBeOpen[uint8(words[at+1])] = true
			use = IndexesOpenArrays
		}
	}
	if use == NoOpenArrays {
		return use
	}
	for at := uint(globals.End); at+1 < uint(len(words)); at += uint(words[at] >> 16) {
		switch {
		case spirv.Op(words[at]) == spirv.OpCopyLogical:
			return HoldsOpenArrays
		case mayBeOpen[uint8(words[at+1])] && givesOpenArray(m, words[at:]):
			return HoldsOpenArrays
		}
	}
	return use
}

func givesOpenArray(m *spirv.Module, in spirv.Inst) bool {
	switch in.Op() {
	case spirv.OpLoad, spirv.OpCompositeExtract, spirv.OpFunctionParameter, spirv.OpFunctionCall, spirv.OpCompositeConstruct:
		return IsOpenArray(m, m.Def(in.ID(1)))
	}
	return false
}
