package spirv

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// ScalarKind says how a scalar's bits are read.
type ScalarKind uint8

// The kinds of scalar. The zero value is not a scalar.
const (
	ScalarBool ScalarKind = iota + 1
	ScalarInt
	ScalarUint
	ScalarFloat // IEEE 754
	ScalarBFloat
	ScalarFloatE4M3
	ScalarFloatE5M2
)

// ScalarType is a boolean, integer or floating-point type.
type ScalarType struct {
	Kind ScalarKind
	// Width is in bits. A boolean has 32, as it does in a VkSpecializationInfo.
	Width uint8
}

// ScalarType returns the type that id declares, and whether it is a scalar of a
// known width and encoding.
func (m *Module) ScalarType(id ID) (ScalarType, bool) {
	in := m.Def(id)
	width := in.Word(2)
	switch op := in.Op(); {
	case op == OpTypeBool:
		return ScalarType{ScalarBool, 32}, true
	case op == OpTypeInt && width-1 < 64 && in[3] != 0:
		return ScalarType{ScalarInt, uint8(width)}, true
	case op == OpTypeInt && width-1 < 64:
		return ScalarType{ScalarUint, uint8(width)}, true
	case op != OpTypeFloat:
	case len(in) == 3 && (width == 16 || width == 32 || width == 64):
		return ScalarType{ScalarFloat, uint8(width)}, true
	case width == 16 && in[3] == encodingBFloat16:
		return ScalarType{ScalarBFloat, 16}, true
	case width == 8 && in.Word(3) == encodingE4M3:
		return ScalarType{ScalarFloatE4M3, 8}, true
	case width == 8 && in.Word(3) == encodingE5M2:
		return ScalarType{ScalarFloatE5M2, 8}, true
	}
	return ScalarType{}, false
}

// The values of OpTypeFloat's optional operand.
const (
	encodingBFloat16 = 0
	encodingE4M3     = 4214
	encodingE5M2     = 4215
)

// IsInteger reports whether t is a signed or an unsigned integer.
func (t ScalarType) IsInteger() bool { return t.Kind == ScalarInt || t.Kind == ScalarUint }

// IsFloat reports whether t is floating point, in any encoding.
func (t ScalarType) IsFloat() bool { return t.Kind >= ScalarFloat }

// String returns the type's name in GLSL.
func (t ScalarType) String() string {
	names := [...]string{"void", "bool", "int", "uint", "float", "bfloat", "floate4m3_t", "floate5m2_t"}
	switch {
	case int(t.Kind) >= len(names):
		return fmt.Sprintf("ScalarKind(%d)", t.Kind)
	case t.Width == 32 || t.Kind == 0 || t.Kind > ScalarBFloat:
		return names[t.Kind]
	case t == ScalarType{ScalarFloat, 64}:
		return "double"
	}
	return fmt.Sprintf("%s%d_t", names[t.Kind], t.Width)
}

// Scalar is one boolean or number.
type Scalar struct {
	// Bits is zero above the type's width, and 0 or 1 for a boolean.
	Bits uint64
	Type ScalarType
}

// FromBits returns the scalar that has the low bits of bits. A boolean is true
// if any of its 32 is set.
func (t ScalarType) FromBits(bits uint64) Scalar {
	bits &= 1<<t.Width - 1
	if t.Kind == ScalarBool {
		bits = min(bits, 1)
	}
	return Scalar{bits, t}
}

// FromFloat returns the nearest value of t, which must be floating point.
func (t ScalarType) FromFloat(f float64) Scalar {
	switch t.Width {
	case 64:
		return Scalar{math.Float64bits(f), t}
	case 32:
		return Scalar{uint64(math.Float32bits(float32(f))), t}
	}
	return Scalar{narrowFormat(t.Kind).encode(f), t}
}

// Bool reports whether any bit is set.
func (s Scalar) Bool() bool { return s.Bits != 0 }

// Int returns the bits as a signed integer of the type's width.
func (s Scalar) Int() int64 {
	spare := 64 - s.Type.Width
	return int64(s.Bits<<spare) >> spare
}

// Float returns the number that s stands for, whatever its kind.
func (s Scalar) Float() float64 {
	switch {
	case s.Type.Kind == ScalarInt:
		return float64(s.Int())
	case !s.Type.IsFloat():
		return float64(s.Bits)
	case s.Type.Width == 64:
		return math.Float64frombits(s.Bits)
	case s.Type.Width == 32:
		return float64(math.Float32frombits(uint32(s.Bits)))
	}
	return narrowFormat(s.Type.Kind).decode(s.Bits)
}

// AppendLiteral appends a number as OpConstant holds it: the low word first,
// and a narrow signed integer extended to fill its word.
func (s Scalar) AppendLiteral(words []uint32) []uint32 {
	bits := s.Bits
	if s.Type.Kind == ScalarInt {
		bits = uint64(s.Int())
	}
	if s.Type.Width > 32 {
		return append(words, uint32(bits), uint32(bits>>32))
	}
	return append(words, uint32(bits))
}

// String returns the value as text that [ScalarType.Parse] reads back.
func (s Scalar) String() string {
	switch s.Type.Kind {
	case ScalarBool:
		return strconv.FormatBool(s.Bool())
	case ScalarInt:
		return strconv.FormatInt(s.Int(), 10)
	case ScalarUint:
		return strconv.FormatUint(s.Bits, 10)
	}
	return strconv.FormatFloat(s.Float(), 'g', -1, max(32, int(s.Type.Width)))
}

// Parse reads a value of t as people write it: true, false, 1 or 0 for a
// boolean; decimal or 0x hexadecimal for a number, with or without GLSL's
// suffixes; 1 for 1.0 and 1.0 for 1. It refuses what t cannot hold.
func (t ScalarType) Parse(text string) (Scalar, error) {
	clean := strings.ToLower(strings.TrimSpace(text))
	var s Scalar
	var err error
	switch {
	case t.Kind == ScalarBool && (clean == "true" || clean == "1"):
		s = Scalar{1, t}
	case t.Kind == ScalarBool && (clean == "false" || clean == "0"):
		s = Scalar{0, t}
	case t.Kind == ScalarBool:
		err = errors.New("write true or false")
	case t.IsInteger():
		s, err = t.parseInteger(clean)
	default:
		s, err = t.parseFloat(clean)
	}
	if err != nil {
		return Scalar{}, fmt.Errorf("%q is not a value of type %v: %w", text, t, err)
	}
	return s, nil
}

func (t ScalarType) parseInteger(text string) (Scalar, error) {
	text = strings.TrimSuffix(strings.TrimSuffix(text, "l"), "u")
	base := 10
	if digits := strings.TrimLeft(text, "+-"); strings.HasPrefix(digits, "0x") {
		base = 0
	} else if strings.ContainsAny(digits, ".e") {
		// Only up to 2⁵³ does a float tell every whole number from its neighbours.
		if f, err := strconv.ParseFloat(text, 64); err == nil && f == math.Trunc(f) && math.Abs(f) < 1<<53 {
			text = strconv.FormatInt(int64(f), 10)
		}
	} else if strings.HasPrefix(digits, "0") && len(strings.TrimLeft(digits, "0")) > 1 && strings.Trim(digits, "0123456789") == "" {
		// A single digit, as in 007, is the same either way.
		return Scalar{}, errors.New("a leading zero could mean octal or decimal; leave it out")
	}
	low, high := new(big.Int), new(big.Int).SetUint64(1<<t.Width-1)
	if t.Kind == ScalarInt {
		low.Not(high.Rsh(high, 1))
	}
	n, ok := new(big.Int).SetString(text, base)
	switch {
	case !ok || n.Cmp(low) < 0 || n.Cmp(high) > 0:
		return Scalar{}, fmt.Errorf("write a whole number from %v to %v", low, high)
	case n.IsInt64():
		return t.FromBits(uint64(n.Int64())), nil
	}
	return t.FromBits(n.Uint64()), nil
}

func (t ScalarType) parseFloat(text string) (Scalar, error) {
	if strings.Contains(text, "0x") {
		if !strings.Contains(text, "p") {
			text += "p0"
		}
	} else if bare, ok := strings.CutSuffix(text, "f"); ok && !strings.HasSuffix(text, "inf") {
		text = strings.TrimRight(bare, "lh")
	}
	size := 64
	if t.Width == 32 {
		size = 32 // rounds once
	}
	f, err := strconv.ParseFloat(text, size)
	if errors.Is(err, strconv.ErrSyntax) {
		return Scalar{}, errors.New("write a number such as 1, -0.5 or 2e-3")
	}
	s := t.FromFloat(f)
	if stored := s.Float(); err != nil || math.IsInf(stored, 0) != math.IsInf(f, 0) || math.IsNaN(stored) != math.IsNaN(f) {
		return Scalar{}, errors.New("it is too large")
	}
	return s, nil
}
