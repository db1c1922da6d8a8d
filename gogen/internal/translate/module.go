package translate

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/sinter/sinter/gogen/internal/naming"
	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/internal/spv/notes"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/spirv"
)

// module is a module indexed for translation.
type module struct {
	*file
	spv         *spirv.Module
	source      string // the file's name, fit for a comment
	stem        string // the same, as an identifier
	eval        *spirv.Evaluator
	attachments *spv.Index
	signatures  map[spirv.ID]notes.Function
	initialise  []spirv.ID          // functions that set private variables
	defaults    map[spirv.ID][]byte // see material.Defaults
	paddedSizes map[spirv.ID]int
	typeCache   map[typeRequest]*goType
	constants   map[spirv.ID]value

	spans   map[spirv.ID]spirv.Span
	uses    map[spirv.ID]*usage // by variable or pointer parameter, and by what points into one
	traits  map[spirv.ID]*traits
	exports []*export
	library *program
}

func (f *file) newModule(compiled *spirv.Module, name string) *module {
	m := &module{
		file: f, spv: compiled, eval: spirv.NewEvaluator(compiled, nil), attachments: spv.NewIndex(compiled),
		source: naming.Comment(path.Base(strings.ReplaceAll(name, `\`, "/"))), stem: naming.Exported(stem(name), "Shader"),
		signatures: map[spirv.ID]notes.Function{}, typeCache: map[typeRequest]*goType{}, constants: map[spirv.ID]value{},
	}
	m.findPaddedSizes()
	return m
}

func (f *file) index(compiled *spirv.Module, name string) *module {
	m := f.newModule(compiled, name)
	annotated := false
	for note, err := range notes.All(compiled) {
		if err != nil {
			panic(failure{err})
		}
		switch note.Key {
		case notes.Signature:
			m.signatures[note.Target] = notes.Function(note.Value)
		case "@default":
			annotated = true
		case notes.Initializer:
			m.initialise = append(m.initialise, note.Target)
		}
	}
	if annotated {
		defaults, err := material.Defaults(compiled)
		if err != nil {
			fail("%s", strings.TrimPrefix(err.Error(), name+": "))
		}
		m.defaults = defaults
	}
	m.analyse()
	m.nameExports()
	return m
}

// asInt makes an int of a decoration's operand, and passes on whether it is there.
func asInt(operand uint32, ok bool) (int, bool) { return int(min(operand, math.MaxInt32)), ok }

// decoration returns a decoration's first operand, and whether it is there.
func (m *module) decoration(id spirv.ID, d spirv.Decoration) (int, bool) {
	return asInt(m.attachments.Decoration(id, d))
}

func (m *module) has(id spirv.ID, d spirv.Decoration) bool { return m.attachments.Has(id, d) }

// name returns an id's name in the source, without glslang's list of parameter types.
func (m *module) name(id spirv.ID) string {
	return strings.TrimPrefix(m.attachments.SourceName(id), "gl_")
}

// fieldName returns the name for the field of a variable or a member: that of the
// built-in that it is, or else the source's.
func fieldName(sourceName string, decoration func(spirv.Decoration) (uint32, bool)) string {
	if builtIn, ok := decoration(spirv.DecorationBuiltIn); ok {
		return strings.Replace(spirv.BuiltIn(builtIn).String(), "Id", "ID", 1)
	}
	return sourceName
}

func (m *module) variableName(id spirv.ID) string {
	return fieldName(m.attachments.Name(id), func(d spirv.Decoration) (uint32, bool) { return m.attachments.Decoration(id, d) })
}

// findPaddedSizes finds the structs that can be padded to the stride of the
// arrays that hold them, which spares those arrays a wrapper.
func (m *module) findPaddedSizes() {
	m.paddedSizes = map[spirv.ID]int{}
	room := map[spirv.ID]int{}
	limit := func(id spirv.ID, bytes int) { room[id] = min(cmp.Or(room[id], bytes), bytes) }
	for _, in := range m.spv.Insts(m.spv.Section(spirv.SectionGlobals)) {
		switch in.Op() {
		case spirv.OpTypeArray, spirv.OpTypeRuntimeArray:
			if stride, ok := m.decoration(in.Result(), spirv.DecorationArrayStride); ok {
				m.paddedSizes[in.ID(2)] = stride
				limit(in.ID(2), stride)
			}
		case spirv.OpTypeStruct:
			members := m.attachments.Members(in.Result())
			for i := 1; i < len(members); i++ {
				start, _ := asInt(members[i-1].Decoration(spirv.DecorationOffset))
				end, _ := asInt(members[i].Decoration(spirv.DecorationOffset))
				if end > start {
					limit(members[i-1].Type, end-start)
				}
			}
		}
	}
	for id := range m.paddedSizes {
		m.paddedSizes[id] = room[id]
	}
}

type typeRequest struct {
	id     spirv.ID
	layout matrixLayout
}

func (m *module) typeOf(id spirv.ID) *goType { return m.laidOut(id, matrixLayout{}) }

// laidOut returns a type whose matrices, or arrays of them, have a layout.
func (m *module) laidOut(id spirv.ID, layout matrixLayout) *goType {
	request := typeRequest{id, layout}
	if m.typeCache[request] == nil {
		m.typeCache[request] = m.buildType(m.spv.Def(id), layout)
	}
	return m.typeCache[request]
}

func (m *module) buildType(in spirv.Inst, layout matrixLayout) *goType {
	stride, _ := m.decoration(in.Result(), spirv.DecorationArrayStride)
	switch in.Op() {
	case spirv.OpTypeVoid:
		return m.intern(goType{})
	case spirv.OpTypeBool, spirv.OpTypeInt, spirv.OpTypeFloat:
		if s, ok := m.spv.ScalarType(in.Result()); ok {
			return m.numericType(s, 1, 1)
		}
	case spirv.OpTypeVector, spirv.OpTypeMatrix:
		switch part, n := m.typeOf(in.ID(2)), int(in[3]); {
		case n < 2 || n > 4:
		case in.Op() == spirv.OpTypeVector && part.kind == scalarKind:
			return m.numericType(part.scalar, 1, n)
		case in.Op() == spirv.OpTypeMatrix && part.kind == vectorKind:
			return m.matrixType(part.scalar, n, part.rows, layout)
		}
	case spirv.OpTypeArray:
		length := m.integer(in.ID(3))
		if length < 1 || length > maxTypeBytes {
			fail("an array cannot have %d elements", length)
		}
		return m.arrayType(m.laidOut(in.ID(2), layout), int(length), stride)
	case spirv.OpTypeRuntimeArray:
		return m.arrayType(m.laidOut(in.ID(2), layout), 0, stride)
	case spirv.OpTypeStruct:
		return m.buildStruct(in)
	case spirv.OpTypeImage, spirv.OpTypeSampler, spirv.OpTypeSampledImage:
		return m.opaqueType(in)
	case spirv.OpTypePointer:
		if spirv.StorageClass(in[2]) != spirv.StorageClassPhysicalStorageBuffer {
			fail("variable pointers cannot run on a CPU")
		}
	}
	refuse(in.Op())
	return nil
}

func (m *module) buildStruct(in spirv.Inst) *goType {
	id := in.Result()
	fields := make([]field, len(in)-2)
	for i, member := range m.attachments.Members(id) {
		var layout matrixLayout
		layout.stride, _ = asInt(member.Decoration(spirv.DecorationMatrixStride))
		_, layout.rowMajor = member.Decoration(spirv.DecorationRowMajor)
		offset, ok := asInt(member.Decoration(spirv.DecorationOffset))
		fields[i] = field{fieldName(member.Name, member.Decoration), m.laidOut(member.Type, layout), offset}
		if !ok || fields[i].typ.scalar == boolean { // no buffer holds a bool, so its offset means nothing
			fields[i].offset = -1
		}
	}
	if slices.ContainsFunc(fields, func(f field) bool { return f.offset < 0 }) {
		for i := range fields {
			fields[i].offset = -1
		}
	}
	name := naming.Exported(strings.TrimPrefix(m.name(id), "type."), "Struct")
	doc := "is a struct of " + m.source + "."
	if m.isBlock(id) {
		doc = "is a block of " + m.source + "."
	}
	return m.structType(fields, m.paddedSizes[id], doc, name, m.stem+name)
}

func (m *module) isBlock(id spirv.ID) bool {
	return m.has(id, spirv.DecorationBlock) || m.has(id, spirv.DecorationBufferBlock)
}

// pointee returns the storage class of a pointer type and the id of what it points to.
func (m *module) pointee(pointerType spirv.ID) (spirv.StorageClass, spirv.ID, bool) {
	in := m.spv.Def(pointerType)
	if in.Op() != spirv.OpTypePointer || spirv.StorageClass(in[2]) == spirv.StorageClassPhysicalStorageBuffer {
		return 0, 0, false
	}
	return spirv.StorageClass(in[2]), in.ID(3), true
}

// refuse fails for an instruction that has no translation, naming its feature.
func refuse(op spirv.Op) {
	contains := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(op.String(), word) })
	}
	switch {
	case contains("Ray", "AccelerationStructure", "HitObject", "Intersection", "Callable"):
		fail("ray tracing (%v) cannot run on a CPU", op)
	case contains("Group", "Subgroup", "Cooperative"):
		fail("subgroups (%v) cannot run on a CPU", op)
	case contains("Untyped"):
		fail("untyped pointers (%v) cannot run on a CPU", op)
	case contains("QCOM", "INTEL", "AMD", "NV", "ARM"):
		fail("vendor extensions (%v) cannot run on a CPU", op)
	case op == spirv.OpTypePointer || contains("ConvertUToPtr", "ConvertPtrToU"):
		fail("buffer addresses (PhysicalStorageBuffer) cannot run on a CPU")
	}
	fail("%v, as used here, cannot run on a CPU", op)
}
