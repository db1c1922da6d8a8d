package translate

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/sinter/sinter/gogen/internal/naming"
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
	names       map[target]string
	decorations map[decorated]spirv.Inst // each one's operands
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

// A target is an id, with -1, or a member of a struct type.
type target struct {
	id     spirv.ID
	member int
}

type decorated struct {
	target
	spirv.Decoration
}

func (f *file) newModule(spv *spirv.Module, name string) *module {
	m := &module{
		file: f, spv: spv, eval: spirv.NewEvaluator(spv, nil),
		source: naming.Comment(path.Base(strings.ReplaceAll(name, `\`, "/"))), stem: naming.Exported(stem(name), "Shader"),
		names: map[target]string{}, decorations: map[decorated]spirv.Inst{}, signatures: map[spirv.ID]notes.Function{},
		typeCache: map[typeRequest]*goType{}, constants: map[spirv.ID]value{},
	}
	for _, in := range spv.Insts(spv.Section(spirv.SectionNames)) {
		if in.Op() == spirv.OpName {
			m.names[target{in.ID(1), -1}], _ = in.Text(2)
		} else {
			m.names[target{in.ID(1), int(in[2])}], _ = in.Text(3)
		}
	}
	m.indexDecorations()
	m.findPaddedSizes()
	return m
}

func (f *file) index(spv *spirv.Module, name string) *module {
	m := f.newModule(spv, name)
	all, err := notes.Read(spv)
	if err != nil {
		panic(failure{err})
	}
	annotated := false
	for _, note := range all {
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
		if m.defaults, err = material.Defaults(spv); err != nil {
			fail("%s", strings.TrimPrefix(err.Error(), name+": "))
		}
	}
	m.analyse()
	m.nameExports()
	return m
}

func (m *module) indexDecorations() {
	groups := map[spirv.ID][]spirv.Inst{}
	apply := func(group spirv.ID, to target) {
		for _, d := range groups[group] {
			m.decorations[decorated{to, spirv.Decoration(d[2])}] = d[3:]
		}
	}
	for _, in := range m.spv.Insts(m.spv.Section(spirv.SectionAnnotations)) {
		switch in.Op() {
		case spirv.OpDecorate:
			key := decorated{target{in.ID(1), -1}, spirv.Decoration(in[2])}
			if m.decorations[key] == nil && m.spv.Def(in.ID(1)).Op() == spirv.OpDecorationGroup {
				groups[in.ID(1)] = append(groups[in.ID(1)], in)
			}
			m.decorations[key] = in[3:]
		case spirv.OpMemberDecorate:
			m.decorations[decorated{target{in.ID(1), int(in[2])}, spirv.Decoration(in[3])}] = in[4:]
		case spirv.OpGroupDecorate:
			for i := 2; i < len(in); i++ {
				apply(in.ID(1), target{in.ID(i), -1})
			}
		case spirv.OpGroupMemberDecorate:
			for i := 2; i+1 < len(in); i += 2 {
				apply(in.ID(1), target{in.ID(i), int(in[i+1])})
			}
		}
	}
}

// decoration returns a decoration's first operand, and whether it is there.
func (m *module) decoration(t target, d spirv.Decoration) (int, bool) {
	operands, ok := m.decorations[decorated{t, d}]
	return int(min(operands.Word(0), math.MaxInt32)), ok
}

func (m *module) has(id spirv.ID, d spirv.Decoration) bool {
	_, ok := m.decoration(target{id, -1}, d)
	return ok
}

// name returns an id's name in the source, without glslang's list of parameter types.
func (m *module) name(id spirv.ID) string {
	name, _, _ := strings.Cut(m.names[target{id, -1}], "(")
	return strings.TrimPrefix(name, "gl_")
}

func (m *module) memberName(t target) string {
	if builtIn, ok := m.decoration(t, spirv.DecorationBuiltIn); ok {
		return strings.Replace(spirv.BuiltIn(builtIn).String(), "Id", "ID", 1)
	}
	return m.names[t]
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
			if stride, ok := m.decoration(target{in.Result(), -1}, spirv.DecorationArrayStride); ok {
				m.paddedSizes[in.ID(2)] = stride
				limit(in.ID(2), stride)
			}
		case spirv.OpTypeStruct:
			for i := range len(in) - 2 {
				offset, _ := m.decoration(target{in.Result(), i}, spirv.DecorationOffset)
				if next, _ := m.decoration(target{in.Result(), i + 1}, spirv.DecorationOffset); next > offset {
					limit(in.ID(2+i), next-offset)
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
	stride, _ := m.decoration(target{in.Result(), -1}, spirv.DecorationArrayStride)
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
	for i := range fields {
		member := target{id, i}
		var layout matrixLayout
		layout.stride, _ = m.decoration(member, spirv.DecorationMatrixStride)
		_, layout.rowMajor = m.decoration(member, spirv.DecorationRowMajor)
		offset, ok := m.decoration(member, spirv.DecorationOffset)
		fields[i] = field{m.memberName(member), m.laidOut(in.ID(2+i), layout), offset}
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
