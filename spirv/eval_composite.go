package spirv

import (
	"fmt"
	"math"
)

// maxComponents is the longest vector that an operation is applied to.
const maxComponents = 1024

// operation computes an OpSpecConstantOp.
func (e *Evaluator) operation(in Inst) (Value, error) {
	op, words := Op(in[3]), in[4:]
	arity := operandCount(op)
	if arity == 0 {
		return Value{}, fmt.Errorf("%%%d (%v) is %w", in[2], op, ErrNotConstant)
	}
	var operands [3]Value
	for i := range arity { // Parse has checked the count
		var err error
		if operands[i], err = e.value(ID(words[i])); err != nil {
			return Value{}, err
		}
	}
	var v Value
	var ok bool
	switch a, b, literals := operands[0], operands[1], words[arity:]; {
	case op == OpCompositeExtract:
		v, ok = e.extract(a, literals)
	case op == OpCompositeInsert:
		if v, ok = e.insert(a, b, literals); e.copied > maxCopied {
			return Value{}, fmt.Errorf("constant %%%d: OpCompositeInsert has copied more than the limit of %d constituents", in[2], maxCopied)
		}
	case op == OpVectorShuffle:
		v, ok = e.shuffle(in.Type(), a, b, literals)
	case op == OpSelect && a.IsScalar():
		v, ok = choose(a, b, operands[2]), true
	case op == OpBitcast:
		v, ok = e.bitcast(in.Type(), a)
	default:
		v, ok = e.componentwise(op, in.Type(), operands[:arity])
	}
	want := e.null(in.Type())
	if !ok || v.IsScalar() != want.IsScalar() {
		return Value{}, malformed(in, "its operands do not fit it")
	}
	v.TypeID, v.Scalar = want.TypeID, want.Type.FromBits(v.Bits)
	return v, nil
}

// choose ignores the value that it does not pick, which may well be undefined.
func choose(condition, ifTrue, ifFalse Value) Value {
	if !condition.Bool() {
		ifTrue = ifFalse
	}
	ifTrue.inherit(condition)
	ifTrue.chosen = ifTrue.chosen || condition.Open || condition.Undefined
	return ifTrue
}

func (e *Evaluator) extract(v Value, path []uint32) (Value, bool) {
	for _, i := range path {
		if uint(i) >= uint(e.Len(v)) {
			return Value{}, false
		}
		v = e.Part(v, int(i))
	}
	return v, true
}

func (e *Evaluator) insert(object, into Value, path []uint32) (Value, bool) {
	if len(path) == 0 {
		return object, true
	}
	n := e.Len(into)
	if e.copied += min(n, maxCopied+1); uint(path[0]) >= uint(n) || e.copied > maxCopied {
		return Value{}, false
	}
	parts := make([]Value, n)
	for i := range parts {
		parts[i] = e.Part(into, i)
	}
	var ok bool
	parts[path[0]], ok = e.insert(object, parts[path[0]], path[1:])
	return composite(into.TypeID, parts), ok
}

func (e *Evaluator) shuffle(typ ID, a, b Value, picks []uint32) (Value, bool) {
	parts := make([]Value, len(picks))
	first := uint(e.Len(a))
	for i, pick := range picks {
		switch {
		case pick == math.MaxUint32:
			parts[i] = e.null(e.m.Def(typ).ID(2))
			parts[i].Undefined = true
		case uint(pick) < first:
			parts[i] = e.Part(a, int(pick))
		case uint(pick)-first < uint(e.Len(b)):
			parts[i] = e.Part(b, int(uint(pick)-first))
		default:
			return Value{}, false
		}
	}
	return composite(typ, parts), true
}

// components returns the scalars of a scalar or a vector, or nil.
func (e *Evaluator) components(v Value) []Value {
	if v.IsScalar() {
		return []Value{v}
	}
	n := e.Len(v)
	if e.copied += min(n, maxComponents); n > maxComponents || e.copied > maxCopied {
		return nil
	}
	parts := make([]Value, n)
	for i := range parts {
		if parts[i] = e.Part(v, i); !parts[i].IsScalar() {
			return nil
		}
	}
	return parts
}

func (e *Evaluator) componentwise(op Op, typ ID, operands []Value) (Value, bool) {
	result := e.null(typ)
	if result.IsScalar() {
		return apply(op, result, operands)
	}
	parts := e.components(result)
	var column [3]Value
	for i := range parts {
		for j, operand := range operands {
			if e.Len(operand) != len(parts) {
				return Value{}, false
			}
			column[j] = e.Part(operand, i)
		}
		var ok bool
		if parts[i], ok = apply(op, parts[i], column[:len(operands)]); !ok {
			return Value{}, false
		}
	}
	return composite(typ, parts), len(parts) > 0
}

// bitcast regroups bits; lower components hold the lower ones.
func (e *Evaluator) bitcast(typ ID, v Value) (Value, bool) {
	result := e.null(typ)
	from, to := e.components(v), e.components(result)
	if len(from) == 0 || len(to) == 0 {
		return Value{}, false
	}
	fromWidth, toWidth := int(from[0].Type.Width), int(to[0].Type.Width)
	if len(from)*fromWidth != len(to)*toWidth {
		return Value{}, false
	}
	for bit := 0; bit < len(to)*toWidth; bit += min(fromWidth, toWidth) {
		source, target := from[bit/fromWidth], &to[bit/toWidth]
		target.Scalar = target.Type.FromBits(target.Bits | source.Bits>>(bit%fromWidth)<<(bit%toWidth))
		target.inherit(source)
	}
	if result.IsScalar() {
		return to[0], true
	}
	return composite(typ, to), true
}
