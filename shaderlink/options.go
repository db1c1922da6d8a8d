package shaderlink

import "github.com/sinter/sinter/spirv"

// Options adjust [LinkWith]. The zero value links as [Link] does. A link only
// reads them, so concurrent links may share one.
type Options struct {
	// StripDebug leaves out names, source text, line numbers and debug information.
	StripDebug bool
	// AssignFree moves a resource or a specialisation constant that disagrees
	// with an earlier one at the same binding or id to a free one, instead of
	// refusing. Result.Assignments reports each move.
	AssignFree bool
	// MaxVersion refuses a result above this SPIR-V version. Zero allows any.
	MaxVersion spirv.Version
	// KeepExports also keeps the main module's exports, which need no entry
	// point. The result is then a library with no imports, not yet fit for Vulkan.
	KeepExports bool
	// Keep names functions of the main module, with no parameters, that stay although
	// nothing calls them, for a caller that will add the calls. Result.Kept has their ids.
	Keep []string

	// MainLibraries are those of the libraries that belong with the main module.
	// What it and they import is looked for among them first, so that another
	// library may use the same names. A hook is the exception: theirs is the default.
	MainLibraries []*Unit

	// Hooks names the imports that Layers supply. A void hook calls each
	// layer's version in order, or does nothing if no layer has one. A hook
	// that returns a value calls the one layer that supplies it or, if none
	// does, a library's.
	Hooks []string
	// OtherHooks names functions that layers define for other main modules. They
	// are never taken for a misspelling of one of Hooks.
	OtherHooks []string
	// Layers each get a private copy of their unit's functions and variables,
	// except a header's global that the main module or a library uses too. Only
	// their hooks are visible to other modules.
	Layers []Layer
	// Alternatives is for a caller that will make the shader choose among the layers
	// as it runs. Any number of them may then supply a hook that returns a value,
	// and Result.Choices lists the calls to choose among.
	Alternatives bool

	// Layout moves variables and constants to where the caller wants them.
	Layout Layout
}

// Layer is one private copy of a unit. Several layers may share a unit.
type Layer struct {
	Name string // not empty, and unique within a link
	Unit *Unit
	// Wraps names another layer. Wherever a hook would call that one, it calls
	// this one's function of the same name instead, which can go on to the wrapped
	// layer's through [WrappedPrefix], or to the default through [DefaultPrefix].
	Wraps string
	// Helps names a layer that wraps, which alone can call this one's functions,
	// through [HelperPrefix]. This one supplies no hook.
	Helps string
}

// Global identifies a variable or a specialisation constant in one input.
type Global struct {
	Unit  *Unit
	Layer string // the layer's name, or "" in the main module and libraries
	ID    spirv.ID
}

// Slot is a descriptor's place in a pipeline layout.
type Slot struct{ Set, Binding uint32 }

// Layout overrides where the inputs put things. Entries for globals that turn
// out to be dead are ignored, except that a vertex stage outputs every varying.
type Layout struct {
	// Slots moves resources.
	Slots map[Global]Slot
	// Packed gathers uniform blocks into one, at PackedSlot. Each keeps its own
	// layout and starts at the given byte offset, a multiple of 16. Equal blocks
	// at one offset become one.
	Packed     map[Global]uint32
	PackedSlot Slot
	// Varyings gives Private variables a location. A vertex entry point outputs
	// the variable's last value there, and a fragment entry point starts with
	// the interpolated one (flat, for integers and doubles).
	Varyings map[Global]uint32
	// ConstantIDs renumbers specialisation constants.
	ConstantIDs map[Global]uint32
}

// Result is a linked module and an account of how it was made.
type Result struct {
	Module *spirv.Module
	// Assignments lists what the link moved to a free binding or constant id.
	Assignments []Assignment
	// Calls lists each live import with the module that supplied it. A chained
	// hook appears once for each layer, in order.
	Calls []Call
	// Variables lists the inputs' global variables that are live.
	Variables []Variable
	// LinkedIDs holds the id in Module of each of Variables, or 0 for one that was packed.
	LinkedIDs []spirv.ID
	// Duplicates lists the units that could have supplied an import too, with
	// the same code. An edit to one may make the link fail.
	Duplicates []*Unit
	// Kept holds the id in Module of each of Options.Keep, or 0 if the main module lacks it.
	Kept []spirv.ID
	// Choices is filled in for Options.Alternatives.
	Choices []Choice
}

// Choice is a run of calls to layers, in a function that has one block. Whatever
// stands between a call and the one before it, or the function's variables,
// prepares its arguments. If a hook that returns a value has a default, a call to
// that follows the run.
type Choice struct {
	// Hook is "" for the one call of a layer's initialiser.
	Hook  string
	Calls []LayerCall
}

// LayerCall is an OpFunctionCall, by its result, and the layer that it calls.
type LayerCall struct {
	Layer string
	ID    spirv.ID
}

// Assignment reports a binding or a constant id that the link chose.
type Assignment struct {
	Global
	Name string
	// IsConstant tells which of Slot and ConstantID holds the choice.
	IsConstant bool
	Slot       Slot
	ConstantID uint32
}

// Call reports that an import was bound to an export.
type Call struct {
	Symbol   string
	Importer *Unit
	Provider *Unit
	Layer    string // the provider's layer, if it is one
}

// Variable reports a live global variable.
type Variable struct {
	Global
	// Read and Written say what live code does to a Private variable.
	// Initialisers and the copying of varyings do not count.
	Read, Written bool
}

// Linkage gives imports and exports to a module whose compiler cannot write
// them. See [PrepareWith].
type Linkage struct {
	// Exports names functions or entry points to export.
	Exports []Rename
	// Imports names placeholder functions, whose bodies are then ignored.
	Imports []Rename
}

// Rename picks a module's functions by their name in the source, all overloads
// together, and gives the symbol to link them as. An empty Symbol keeps the name.
type Rename struct{ Function, Symbol string }

// Symbol is an import or an export of a [Unit].
type Symbol struct {
	Name string
	ID   spirv.ID
	// Signature is the declaration in GLSL spelling.
	Signature string
	// Source is "FILE:LINE" if the module records it.
	Source string
}
