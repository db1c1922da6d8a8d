package shaderlink

import (
	"fmt"
	"iter"
	"sync"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/internal/spv/notes"
	"github.com/sinter/sinter/spirv"
)

// Unit is a module indexed for linking. Any number of goroutines may use one at
// the same time.
type Unit struct {
	module *spirv.Module
	words  []uint32
	added  addedLinkage
	index  spv.Index // built by slot

	// slots gives each id its index in an instance's table. Slot 0 is unused.
	// Functions come first, then variables, then the other globals; after those
	// each function numbers its own results, so all functions share those slots.
	slots     []uint32
	globals   []global   // by slot
	symbols   []symbol   // by slot, for functions and variables
	functions []function // by slot-1
	variables []variable // by slot-1-len(functions)
	maxLocals int

	uses []use

	exports       []uint32 // slots
	initializers  []uint32 // slots, in the order that they run
	plainGlobals  []uint32 // slots of the named Private and Workgroup variables without linkage
	constants     []specConstant
	workgroupSize uint32       // slot of the WorkgroupSize built-in, or 0
	hasFixedSize  bool         // its code may hold the numbers of that size
	modes         []notes.Mode // the execution modes that a library asks for
	debugSets     []debugSet
	idioms        idioms
	removed       idioms // by the rewrites that made it
	hasNotes      bool
	structs       unitStructs

	usageOnce sync.Once
	used      unitUse // set under usageOnce

	lookOnce   sync.Once
	late       idioms // set under lookOnce
	copiesOnce sync.Once
	copies     bool // set under copiesOnce; see mayCopyInPart
	mu         sync.Mutex
	upgrades   map[variant]*Unit
}

// global is a module-scope result.
type global struct {
	at uint32 // offset of its definition
}

type linkage uint8

const (
	internal linkage = iota
	imported
	exported
	linkOnce
)

// symbol is what binding and error messages know of a function or a variable.
type symbol struct {
	name      string // the linkage name
	hash      uint64 // of that, or of a plain global's debug name
	signature notes.Function
	source    string
	linkage   linkage
}

type function struct {
	span   spirv.Span
	line   uint32 // offset of the OpLine before it, or 0
	params uint32
	locals uint32 // results in it, without those of debug instructions
	debug  uint32 // results of debug instructions, numbered after locals
	uses   [2]uint32
	barred stageSet
	traits traits
}

// use is a function's reference to a function or a variable.
type use struct {
	slot   uint32
	access access
}

type access uint8

const (
	reads access = 1 << iota
	writes
	sets // writes before it reads
)

const none = ^uint32(0)

type variable struct {
	class                      spirv.StorageClass
	slot                       Slot
	location, component, index uint32
	builtIn                    uint32
	line                       uint32 // offset of the OpLine before it, or 0
	hasBinding                 bool
	noSet, noBinding           bool // the source left them to us
}

// isPlain reports whether a variable is memory of the shader's own.
func (v *variable) isPlain() bool {
	return v.class == spirv.StorageClassPrivate || v.class == spirv.StorageClassWorkgroup
}

type specConstant struct{ slot, id uint32 }

// Prepare indexes a module for linking. Do it once, however many links use it.
func Prepare(m *spirv.Module) (*Unit, error) {
	return index(m, addedLinkage{})
}

// Module returns the module that u was prepared from.
func (u *Unit) Module() *spirv.Module {
	if u.added.original != nil {
		return u.added.original
	}
	return u.module
}

// Imports lists what the unit declares and another must supply.
func (u *Unit) Imports() []Symbol { return u.list(func(l linkage) bool { return l == imported }) }

// Exports lists what the unit offers to others.
func (u *Unit) Exports() []Symbol { return u.list(func(l linkage) bool { return l >= exported }) }

func (u *Unit) list(wanted func(linkage) bool) []Symbol {
	var list []Symbol
	for slot, s := range u.symbols {
		if wanted(s.linkage) {
			list = append(list, Symbol{s.name, u.def(uint32(slot)).Result(), u.declaration(uint32(slot), false), s.source})
		}
	}
	return list
}

func (u *Unit) def(slot uint32) spirv.Inst {
	if slot == 0 || int(slot) >= len(u.globals) {
		return u.module.Def(0)
	}
	return u.module.At(int(u.globals[slot].at))
}

func (u *Unit) isFunction(slot uint32) bool { return slot-1 < uint32(len(u.functions)) }

func (u *Unit) isVariable(slot uint32) bool {
	return slot > uint32(len(u.functions)) && int(slot) < len(u.symbols)
}

func (u *Unit) function(slot uint32) *function { return &u.functions[slot-1] }

func (u *Unit) variable(slot uint32) *variable { return &u.variables[int(slot)-1-len(u.functions)] }

func (u *Unit) usesOf(f *function) []use { return u.uses[f.uses[0]:f.uses[1]] }

// hasAttachments reports whether anything names or decorates a global.
func (u *Unit) hasAttachments(slot uint32) bool { return u.index.SlotHasAttachments(slot) }

// attachments yields the names and decorations of a global, with their offsets.
func (u *Unit) attachments(slot uint32) iter.Seq2[int, spirv.Inst] {
	return u.index.SlotAttachments(slot)
}

// localAttachments yields the names and decorations of the results inside a function.
func (u *Unit) localAttachments(slot uint32) iter.Seq2[int, spirv.Inst] {
	return u.index.Locals(int(slot) - 1)
}

// nameOf returns what a person would call a global.
func (u *Unit) nameOf(slot uint32) string {
	if int(slot) < len(u.symbols) && u.symbols[slot].name != "" {
		return u.symbols[slot].name
	}
	id := u.def(slot).Result()
	name := u.index.SourceName(id)
	if name == "" && u.isVariable(slot) {
		name = u.index.Name(u.pointee(slot)) // a block without an instance name
	}
	if name == "" {
		return fmt.Sprintf("%%%d", id)
	}
	return name
}

// pointee returns the type of the value in a variable.
func (u *Unit) pointee(slot uint32) spirv.ID { return u.module.Pointee(u.def(slot)) }

// element strips arrays from a type.
func (u *Unit) element(id spirv.ID) spirv.ID {
	for {
		def := u.module.Def(id)
		if def.Op() != spirv.OpTypeArray && def.Op() != spirv.OpTypeRuntimeArray {
			return id
		}
		id = def.ID(2)
	}
}
