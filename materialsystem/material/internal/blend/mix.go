package blend

import (
	"slices"

	"github.com/sinter/sinter/spirv"
)

// maxValues bounds the code for one hook, which nested structs could make huge.
const maxValues = 1 << 14

// mixer writes code that blends values by one weight.
type mixer struct {
	*body
	weight spirv.ID
	// These say that the weight is above 0, at least a half, and 1.
	isSome, isMost, isAll spirv.ID
	// made holds conversions of those four. The only branches are loops that run
	// at least once, so all later code may use them.
	made   map[conversion]spirv.ID
	values int
}

type conversion struct{ value, typ spirv.ID }

func newMixer(h *body, weight spirv.ID) *mixer {
	b := h.b
	return &mixer{
		body: h, weight: weight, made: map[conversion]spirv.ID{},
		isSome: h.Value(spirv.OpFOrdGreaterThan, b.Bool(), weight, b.ConstFloat(0)),
		isMost: h.Value(spirv.OpFOrdGreaterThanEqual, b.Bool(), weight, b.ConstFloat(0.5)),
		isAll:  h.Value(spirv.OpFOrdGreaterThanEqual, b.Bool(), weight, b.ConstFloat(1)),
	}
}

// mix returns a value between from, at weight 0, and to, at weight 1.
func (m *mixer) mix(typ, from, to spirv.ID, isDirection bool) spirv.ID {
	m.values++
	if m.values > maxValues {
		return to
	}
	module := m.hook.module
	def := module.Def(typ)
	var parts []spirv.ID
	mixPart := func(partType spirv.ID, isDirection bool) {
		i := spirv.ID(len(parts))
		fromPart := m.Value(spirv.OpCompositeExtract, m.typ(partType), from, i)
		toPart := m.Value(spirv.OpCompositeExtract, m.typ(partType), to, i)
		parts = append(parts, m.mix(partType, fromPart, toPart, isDirection))
	}
	switch def.Op() {
	case spirv.OpTypeStruct:
		for _, member := range module.index.Members(typ) {
			mixPart(member.Type, m.isDirection(typ, member.Name))
		}
	case spirv.OpTypeMatrix:
		for range min(def[3], 4) {
			mixPart(def.ID(2), false)
		}
	case spirv.OpTypeArray:
		return m.mixArray(def, from, to, isDirection)
	case spirv.OpTypeVector:
		return m.mixNumbers(m.numbersOf(def.ID(2), int(def[3])), from, to, isDirection)
	default:
		return m.mixNumbers(m.numbersOf(typ, 1), from, to, false)
	}
	return m.Value(spirv.OpCompositeConstruct, m.typ(typ), parts...)
}

func (m *mixer) mixArray(def spirv.Inst, from, to spirv.ID, isDirection bool) spirv.ID {
	b, element := m.b, m.typ(def.ID(2))
	integer, pointer := b.Uint(32), b.Pointer(spirv.StorageClassFunction, element)
	source, result := m.variableWith(def.Result(), from), m.variableWith(def.Result(), to)
	counter := m.Local(integer)
	m.Do(spirv.OpStore, counter, b.ConstUint(0))

	loop := m.Loop()
	i := m.Value(spirv.OpLoad, integer, counter)
	target := m.Value(spirv.OpAccessChain, pointer, result, i)
	fromElement := m.Value(spirv.OpLoad, element, m.Value(spirv.OpAccessChain, pointer, source, i))
	toElement := m.Value(spirv.OpLoad, element, target)
	m.Do(spirv.OpStore, target, m.mix(def.ID(2), fromElement, toElement, isDirection))
	next := m.Value(spirv.OpIAdd, integer, i, b.ConstUint(1))
	m.Do(spirv.OpStore, counter, next)
	length := b.ConstUint(m.hook.module.Def(def.ID(3)).Word(3))
	done := m.If(m.Value(spirv.OpUGreaterThanEqual, b.Bool(), next, length))
	m.Branch(loop.Break)
	m.EndIf(done)
	m.EndLoop(loop)
	return m.Value(spirv.OpLoad, m.typ(def.Result()), result)
}

// numbers is a scalar or a vector type of the wrapper's.
type numbers struct {
	scalar  spirv.ID
	count   int
	isFloat bool
}

func (m *mixer) numbersOf(scalar spirv.ID, count int) numbers {
	return numbers{m.typ(scalar), min(count, 4), m.hook.module.Def(scalar).Op() == spirv.OpTypeFloat}
}

func (m *mixer) typeOf(n numbers) spirv.ID { return m.b.Vector(n.scalar, n.count) }

func (m *mixer) mixNumbers(n numbers, from, to spirv.ID, isDirection bool) spirv.ID {
	if !n.isFloat {
		return m.choose(n, m.isMost, to, from)
	}
	weight := m.spread(n, m.convert(n.scalar, m.weight))
	mixed := m.GLSL(spirv.GLSLFMix, m.typeOf(n), from, to, weight)
	if isDirection {
		mixed = m.normalise(n, mixed, m.choose(n, m.isMost, to, from))
	}
	// Arithmetic would let a NaN or an infinity through from the side that has no weight.
	return m.choose(n, m.isAll, to, m.choose(n, m.isSome, mixed, from))
}

// shortestSquared is the squared length below which a mix of directions has none of its own.
const shortestSquared = 1e-4

// normalise returns a mix of directions at unit length, or else the nearer of the
// two. A fourth component, such as a tangent's sign, is always the nearer's.
func (m *mixer) normalise(n numbers, mixed, nearer spirv.ID) spirv.ID {
	axes := mixed
	if n.count == 4 {
		axes = m.Value(spirv.OpVectorShuffle, m.b.Vector(n.scalar, 3), mixed, mixed, 0, 1, 2)
	}
	squared := m.Value(spirv.OpDot, n.scalar, axes, axes)
	unit := m.Value(spirv.OpVectorTimesScalar, m.typeOf(n), mixed, m.GLSL(spirv.GLSLInverseSqrt, n.scalar, squared))
	if n.count == 4 {
		unit = m.Value(spirv.OpVectorShuffle, m.typeOf(n), unit, nearer, 0, 1, 2, 7)
	}
	hasLength := m.Value(spirv.OpFOrdGreaterThan, m.b.Bool(), squared, m.convert(n.scalar, m.b.ConstFloat(shortestSquared)))
	return m.choose(n, hasLength, unit, nearer)
}

func (m *mixer) choose(n numbers, condition, ifSo, otherwise spirv.ID) spirv.ID {
	conditions := m.spread(numbers{scalar: m.b.Bool(), count: n.count}, condition)
	return m.Value(spirv.OpSelect, m.typeOf(n), conditions, ifSo, otherwise)
}

// spread returns a scalar in each component.
func (m *mixer) spread(n numbers, scalar spirv.ID) spirv.ID {
	if n.count <= 1 {
		return scalar
	}
	return m.once(scalar, m.typeOf(n), spirv.OpCompositeConstruct, slices.Repeat([]spirv.ID{scalar}, n.count)...)
}

// convert returns a float as one of another width.
func (m *mixer) convert(typ, value spirv.ID) spirv.ID {
	if typ == m.b.Float(32) {
		return value
	}
	return m.once(value, typ, spirv.OpFConvert, value)
}

func (m *mixer) once(value, typ spirv.ID, op spirv.Op, operands ...spirv.ID) spirv.ID {
	key := conversion{value, typ}
	if m.made[key] == 0 {
		m.made[key] = m.Value(op, typ, operands...)
	}
	return m.made[key]
}
