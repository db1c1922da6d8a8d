package main

import "slices"

// publicEnums are the enums that shaders use; the rest belong to kernels and
// to accelerators.
var publicEnums = []string{
	"AddressingModel", "BuiltIn", "Capability", "Decoration", "Dim", "ExecutionMode", "ExecutionModel",
	"FunctionControl", "GroupOperation", "ImageFormat", "ImageOperands", "LinkageType", "LoopControl",
	"MemoryAccess", "MemoryModel", "MemorySemantics", "Scope", "SelectionControl", "SourceLanguage", "StorageClass",
}

func writeEnums(core, glsl *grammar) *source {
	s := newSource("spirv", core)
	s.line(`import "github.com/sinter/sinter/internal/grammar"`)
	s.constants("Op", "", core.Instructions)
	for _, k := range core.Kinds {
		if !slices.Contains(publicEnums, k.Name) {
			continue
		}
		s.line("// %s is the SPIR-V enum of that name.\ntype %[1]s uint32\n", k.Name)
		s.line("func (v %s) String() string { return enumName(grammar.Kind%[1]s, uint32(v)) }\n", k.Name)
		s.constants(k.Name, k.Name, k.Enumerants)
	}
	s.constants("GLSLOp", "GLSL", glsl.Instructions)
	return s
}

func (s *source) constants(typ, prefix string, entries []entry) {
	s.line("// The values of [%s].\nconst (", typ)
	for _, e := range entries {
		s.line("%s%s %s = %d", prefix, e.name(), typ, e.value())
	}
	s.line(")\n")
}
