package shaderlink

import (
	"fmt"
	"hash/maphash"
	"strings"

	"github.com/sinter/sinter/internal/spv/notes"
	"github.com/sinter/sinter/spirv"
)

// These place things in tables, and never affect a link's output.
var (
	hashSeed = maphash.MakeSeed()
	hashKey  = maphash.String(hashSeed, "")
)

// debugSet is an imported instruction set that holds debug information.
type debugSet struct {
	id spirv.ID
	// foreign marks the sets that predate NonSemantic. Vulkan does not accept
	// them, so they are always left out.
	foreign bool
}

func index(m *spirv.Module, added addedLinkage) (*Unit, error) {
	u := &Unit{module: m, words: m.Words(), added: added}
	if err := u.indexHeader(); err != nil {
		return nil, err
	}
	u.indexGlobals()
	if err := u.indexFunctions(); err != nil {
		return nil, err
	}
	u.index.BuildBySlot(m, u.slots, len(u.globals))
	u.indexDecorations()
	if err := u.indexNotes(); err != nil {
		return nil, err
	}
	u.applyAddedLinkage()
	return u, u.indexSymbols()
}

func (u *Unit) errorf(format string, args ...any) error {
	return &Error{Kind: BadModule, Module: u.module.Name(), Message: fmt.Sprintf(format, args...)}
}

func (u *Unit) models() (spirv.AddressingModel, spirv.MemoryModel) {
	in := u.module.At(u.module.Section(spirv.SectionMemoryModel).Start)
	return spirv.AddressingModel(in[1]), spirv.MemoryModel(in[2])
}

func (u *Unit) indexHeader() error {
	addressing, memory := u.models()
	if addressing != spirv.AddressingModelLogical && addressing != spirv.AddressingModelPhysicalStorageBuffer64 || memory == spirv.MemoryModelOpenCL {
		return u.errorf("it is a kernel (%v, %v), and Vulkan runs only shaders", addressing, memory)
	}
	if memory != spirv.MemoryModelVulkan {
		u.idioms |= oldMemoryModel
	}
	for _, in := range u.module.Insts(u.module.Section(spirv.SectionImports)) {
		name, _ := in.Text(2)
		if foreign := name == "OpenCL.DebugInfo.100" || name == "DebugInfo"; foreign || strings.HasPrefix(name, "NonSemantic.Shader.DebugInfo.") {
			u.debugSets = append(u.debugSets, debugSet{in.Result(), foreign})
		}
	}
	return nil
}

// debugSet returns the debug set of an extended instruction, or nil.
func (u *Unit) debugSet(in spirv.Inst) *debugSet {
	if op := in.Op(); op == spirv.OpExtInst || op == spirv.OpExtInstWithForwardRefsKHR {
		for i := range u.debugSets {
			if u.debugSets[i].id == in.ID(3) {
				return &u.debugSets[i]
			}
		}
	}
	return nil
}

// indexGlobals gives every module-scope result its slot.
func (u *Unit) indexGlobals() {
	m := u.module
	sections := [...]spirv.Span{m.Section(spirv.SectionImports), m.Section(spirv.SectionSources), m.Section(spirv.SectionGlobals)}
	total, variables := 0, 0
	for _, section := range sections {
		for _, in := range m.Insts(section) {
			total++
			if in.Op().IsVariable() {
				variables++
			}
		}
	}
	functions := m.Functions()
	symbols := 1 + len(functions) + variables
	lists := make([]uint32, m.Bound()+len(functions)+variables) // one allocation for three
	u.slots, lists = lists[:m.Bound():m.Bound()], lists[m.Bound():]
	u.exports, u.plainGlobals = lists[:0:len(functions)], lists[len(functions):len(functions)]
	u.globals = make([]global, symbols, 1+len(functions)+total)
	u.symbols = make([]symbol, symbols)
	u.variables = make([]variable, 0, variables)
	for i, span := range functions {
		id := spirv.ID(u.words[span.Start+2])
		u.slots[id] = uint32(i + 1)
		u.globals[i+1] = global{at: uint32(span.Start)}
	}
	line := 0
	for _, section := range sections {
		for at, in := range m.Insts(section) {
			switch id := in.Result(); {
			case in.Op().IsVariable():
				slot := 1 + len(functions) + len(u.variables)
				u.slots[id] = uint32(slot)
				u.globals[slot] = global{at: uint32(at)}
				u.variables = append(u.variables, variable{class: spirv.StorageClass(in[3]), location: none, builtIn: none, line: uint32(line)})
			case id != 0:
				u.slots[id] = uint32(len(u.globals))
				u.globals = append(u.globals, global{at: uint32(at)})
				u.noteTypeIdioms(in)
			}
			if line = 0; in.Op() == spirv.OpLine {
				line = at
			}
		}
	}
}

// indexDecorations copies what every link asks about a global to where it is quickest to read.
func (u *Unit) indexDecorations() {
	for _, in := range u.module.Insts(u.module.Section(spirv.SectionAnnotations)) {
		if in.Op() != spirv.OpDecorate {
			continue
		}
		slot := u.slots[in[1]]
		if slot != 0 && int(slot) < len(u.globals) {
			u.indexDecoration(slot, in)
		}
	}
}

func (u *Unit) indexDecoration(slot uint32, in spirv.Inst) {
	switch d := spirv.Decoration(in[2]); {
	case d == spirv.DecorationLinkageAttributes && int(slot) < len(u.symbols):
		name, next := in.Text(3)
		u.symbols[slot].name = name
		switch spirv.LinkageType(in.Word(next)) {
		case spirv.LinkageTypeImport:
			u.symbols[slot].linkage = imported
		case spirv.LinkageTypeLinkOnceODR:
			u.symbols[slot].linkage = linkOnce
		default:
			u.symbols[slot].linkage = exported
		}
	case d == spirv.DecorationSpecId && !u.isVariable(slot) && !u.isFunction(slot):
		u.constants = append(u.constants, specConstant{slot, in[3]})
	case d == spirv.DecorationBufferBlock:
		u.idioms |= bufferBlocks
	case u.isVariable(slot):
		u.variable(slot).decorate(d, in.Word(3))
	case d == spirv.DecorationBuiltIn && spirv.BuiltIn(in[3]) == spirv.BuiltInWorkgroupSize && !u.isFunction(slot):
		u.workgroupSize = slot
	}
}

func (v *variable) decorate(d spirv.Decoration, value uint32) {
	switch d {
	case spirv.DecorationDescriptorSet:
		v.slot.Set = value
	case spirv.DecorationBinding:
		v.slot.Binding, v.hasBinding = value, true
	case spirv.DecorationLocation:
		v.location = value
	case spirv.DecorationComponent:
		v.component = value
	case spirv.DecorationIndex:
		v.index = value
	case spirv.DecorationBuiltIn:
		v.builtIn = value
	}
}

func (u *Unit) indexNotes() error {
	for n, err := range notes.All(u.module) {
		if err != nil {
			return err
		}
		u.hasNotes = true
		if n.Key == notes.Open {
			u.structs.noteMark(n)
		}
		if err := u.indexModeNote(n); err != nil {
			return err
		}
		slot := u.slots[n.Target]
		if n.Member >= 0 || slot == 0 || int(slot) >= len(u.symbols) {
			continue
		}
		switch {
		case n.Key == notes.Source:
			u.symbols[slot].source = n.Value
		case n.Key == notes.Signature:
			u.symbols[slot].signature = notes.Function(n.Value)
		case n.Key == notes.Initializer:
			if !u.isFunction(slot) || u.function(slot).params != 0 {
				return u.errorf("initialiser %s is not a function without parameters", u.nameOf(slot))
			}
			u.initializers = append(u.initializers, slot)
		case n.Key == notes.StartsAtDefaults:
			u.structs.noteDefaulted(slot)
		case n.Key == notes.NoSet && u.isVariable(slot):
			u.variable(slot).noSet = true
		case n.Key == notes.NoBinding && u.isVariable(slot):
			u.variable(slot).noBinding = true
		}
	}
	return nil
}

func (u *Unit) indexSymbols() error {
	for i := range u.symbols {
		s, slot := &u.symbols[i], uint32(i)
		if s.linkage != internal {
			s.hash = maphash.String(hashSeed, s.name)
		}
		if s.linkage == internal && u.isVariable(slot) && u.variable(slot).isPlain() {
			u.indexPlainGlobal(slot)
		}
		if s.linkage >= exported {
			u.exports = append(u.exports, slot)
		}
		if u.isFunction(slot) && s.linkage != imported && u.function(slot).locals == u.function(slot).params {
			return u.errorf("function %s has no body and is not an import", u.nameOf(slot))
		}
	}
	return nil
}

func (u *Unit) indexPlainGlobal(slot uint32) {
	name := u.index.Name(u.def(slot).Result())
	if name == "" {
		name = u.index.Name(u.pointee(slot)) // a shared block without an instance name
	}
	if name != "" {
		u.symbols[slot].hash = maphash.String(hashSeed, name)
		u.plainGlobals = append(u.plainGlobals, slot)
	}
}
