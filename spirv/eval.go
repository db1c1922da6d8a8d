package spirv

import (
	"errors"
	"fmt"
	"math"
)

// Overrides gives specialisation constants values by constant id, each as the
// [Scalar.Bits] of the constant's type. As in a VkSpecializationInfo, an id that
// the module lacks is ignored.
type Overrides map[uint32]uint64

// Value is the value of a constant. It never changes, so goroutines may share it.
type Value struct {
	// Scalar is the value if it is one; otherwise its Type is zero.
	Scalar
	// TypeID declares the value's type.
	TypeID ID
	// Open is set if the value rests on the default of a specialisation
	// constant that has no override, so that a pipeline could still change it.
	Open bool
	// Undefined is set if the specification leaves the value, or a part of it,
	// undefined: OpUndef, division by zero, a shift past the width. It reads as 0.
	Undefined bool

	// chosen is set if Open and Undefined hold for every part, whatever its own say.
	chosen bool
	// parts holds a composite's constituents: none if it is null, and one if
	// they are all the same. So a huge array costs nothing.
	parts []Value
}

// IsScalar reports whether v is a boolean or a number.
func (v Value) IsScalar() bool { return v.Type.Kind != 0 }

// IsNull reports whether v is a composite known to hold only zeros.
func (v Value) IsNull() bool { return !v.IsScalar() && v.parts == nil }

// ErrNotConstant is wrapped in the error for an id that is no constant, or one
// that only a driver can compute.
var ErrNotConstant = errors.New("not a constant that can be evaluated")

// Evaluator computes a module's constants, each at most once. It is not safe
// for concurrent use.
type Evaluator struct {
	m          *Module
	overridden map[ID]uint64
	known      map[ID]evaluated
	copied     int // constituents, against maxCopied
}

type evaluated struct {
	Value
	err error
}

// maxCopied bounds the constituents that OpCompositeInsert may copy in one module.
const maxCopied = 1 << 20

// NewEvaluator returns an evaluator of m's constants. Those that overrides does
// not name have their defaults.
func NewEvaluator(m *Module, overrides Overrides) *Evaluator {
	e := &Evaluator{m: m}
	if len(overrides) > 0 {
		e.overridden = overriddenResults(m, overrides)
	}
	return e
}

func overriddenResults(m *Module, overrides Overrides) map[ID]uint64 {
	results := make(map[ID]uint64, len(overrides))
	for _, in := range m.Insts(m.Section(SectionAnnotations)) {
		if in.Op() != OpDecorate || Decoration(in[2]) != DecorationSpecId {
			continue
		}
		if bits, ok := overrides[in.Word(3)]; ok {
			results[in.ID(1)] = bits
		}
	}
	return results
}

// Value returns the value of the constant, specialisation constant or global
// OpUndef that id names.
func (e *Evaluator) Value(id ID) (Value, error) {
	v, err := e.value(id)
	if err != nil {
		return Value{}, fmt.Errorf("%s: %w", e.m.name, err)
	}
	return v, nil
}

func (e *Evaluator) value(id ID) (Value, error) {
	in := e.m.Def(id)
	if e.m.Offset(id) >= e.m.Section(SectionGlobals).End {
		return Value{}, fmt.Errorf("%%%d is %w", id, ErrNotConstant) // and Parse has not ruled out a cycle
	}
	switch in.Op() {
	case OpConstant, OpConstantTrue, OpConstantFalse, OpSpecConstant, OpSpecConstantTrue, OpSpecConstantFalse:
		return e.literal(in)
	case OpConstantNull, OpUndef:
		v := e.null(in.Type())
		v.Undefined = in.Op() == OpUndef
		return v, nil
	case OpSpecConstantOp, OpConstantComposite, OpSpecConstantComposite,
		OpConstantCompositeReplicateEXT, OpSpecConstantCompositeReplicateEXT:
		result, ok := e.known[id]
		if !ok {
			result.Value, result.err = e.compute(in)
			if e.known == nil {
				e.known = map[ID]evaluated{}
			}
			e.known[id] = result
		}
		return result.Value, result.err
	}
	return Value{}, fmt.Errorf("%%%d (%v) is %w", id, in.Op(), ErrNotConstant)
}

func (e *Evaluator) literal(in Inst) (Value, error) {
	op := in.Op()
	t, ok := e.m.ScalarType(ID(in[1]))
	if !ok || (t.Kind == ScalarBool) == (op == OpConstant || op == OpSpecConstant) {
		return Value{}, malformed(in, "it cannot have this type")
	}
	bits := uint64(in.Word(3)) | uint64(in.Word(4))<<32
	if op == OpConstantTrue || op == OpSpecConstantTrue {
		bits = 1
	}
	open := op >= OpSpecConstantTrue
	if open {
		if override, ok := e.overridden[ID(in[2])]; ok {
			bits, open = override, false
		}
	}
	return Value{Scalar: t.FromBits(bits), TypeID: ID(in[1]), Open: open}, nil
}

func malformed(in Inst, reason string) error {
	op := in.Op()
	if op == OpSpecConstantOp {
		op = Op(in[3])
	}
	return fmt.Errorf("constant %%%d (%v) is malformed: %s", in[2], op, reason)
}

func (e *Evaluator) null(typ ID) Value {
	t, _ := e.m.ScalarType(typ)
	return Value{Scalar: Scalar{Type: t}, TypeID: typ}
}

func (e *Evaluator) compute(in Inst) (Value, error) {
	if in.Op() == OpSpecConstantOp {
		return e.operation(in)
	}
	parts := make([]Value, len(in)-3)
	for i := range parts {
		var err error
		if parts[i], err = e.value(ID(in[3+i])); err != nil {
			return Value{}, err
		}
	}
	return composite(in.Type(), parts), nil
}

func composite(typ ID, parts []Value) Value {
	v := Value{TypeID: typ, parts: parts}
	for i := range parts {
		v.inherit(parts[i])
	}
	return v
}

func (v *Value) inherit(from Value) {
	v.Open = v.Open || from.Open
	v.Undefined = v.Undefined || from.Undefined
}

// Len returns how many constituents a composite has, or 0 for anything else.
func (e *Evaluator) Len(v Value) int {
	if len(v.parts) > 1 {
		return len(v.parts)
	}
	switch in := e.m.Def(v.TypeID); in.Op() {
	case OpTypeVector, OpTypeMatrix:
		return int(min(in[3], math.MaxInt32))
	case OpTypeStruct:
		return len(in) - 2
	case OpTypeArray, OpTypeVectorIdEXT:
		if n, err := e.value(in.ID(3)); err == nil && n.Bits <= math.MaxInt32 {
			return int(n.Bits)
		}
		return 0
	}
	return len(v.parts)
}

// Part returns constituent i of a composite, for i below [Evaluator.Len].
func (e *Evaluator) Part(v Value, i int) Value {
	var part Value
	switch in := e.m.Def(v.TypeID); {
	case len(v.parts) > 1:
		part = v.parts[i]
	case len(v.parts) == 1:
		part = v.parts[0]
	case in.Op() == OpTypeStruct:
		part = e.null(in.ID(2 + i))
	default:
		part = e.null(in.ID(2))
	}
	if v.chosen || v.parts == nil {
		part.inherit(v)
		part.chosen = true
	}
	return part
}
