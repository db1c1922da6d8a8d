package glsl

import (
	"slices"

	"github.com/sinter/sinter/internal/spv/notes"
	"github.com/sinter/sinter/spirv"
)

// spellings gives, for each mode that glslang or the stand-ins supply by default,
// the layouts with which a source asks for it. A library cannot ask for one that has none.
var spellings = map[spirv.ExecutionMode][]string{
	spirv.ExecutionModeOriginUpperLeft:        nil, // the only origin that Vulkan has
	spirv.ExecutionModeLocalSize:              nil, // see workgroup.go
	spirv.ExecutionModeDepthReplacing:         nil, // follows from the variable, if live code uses it
	spirv.ExecutionModeStencilRefReplacingEXT: nil,
	spirv.ExecutionModeInvocations:            {"in invocations"},
	spirv.ExecutionModeSpacingEqual:           {"in equal_spacing"},
	spirv.ExecutionModeVertexOrderCcw:         {"in ccw"},
	spirv.ExecutionModeTriangles:              {"in triangles"},
	spirv.ExecutionModeOutputVertices:         {"out vertices", "out max_vertices"},
	spirv.ExecutionModeOutputTriangleStrip:    {"out triangle_strip"},
	spirv.ExecutionModeOutputTrianglesEXT:     {"out triangles"},
	spirv.ExecutionModeOutputPrimitivesEXT:    {"out max_primitives"},
}

// describeModes notes the execution modes that a library's source declares,
// which have no entry point to stay with.
func (e *editor) describeModes() {
	if !e.isLibrary {
		return
	}
	m := e.m
	model := spirv.ExecutionModel(m.At(m.Section(spirv.SectionEntryPoints).Start)[1])
	for _, in := range m.Insts(m.Section(spirv.SectionExecutionModes)) {
		mode := spirv.ExecutionMode(in[2])
		layouts, isDefault := spellings[mode]
		declared := !isDefault || slices.ContainsFunc(layouts, func(layout string) bool { return e.source.Layouts[layout] })
		if declared && in.Op() == spirv.OpExecutionMode {
			e.note(m.At(e.main.Start).Type(), notes.ExecutionMode, notes.Mode{Model: model, Mode: mode, Operands: in[3:]}.Value())
		}
	}
}
