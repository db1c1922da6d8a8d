package values

import (
	"encoding/binary"
	"fmt"
	"math"
	goreflect "reflect"
	"strconv"

	"github.com/sinter/sinter/spirv"
)

// number is a Go number or boolean. An integer keeps all its bits.
type number struct {
	kind spirv.ScalarKind
	bits uint64
	f    float64
}

func float(f float64) number  { return number{kind: spirv.ScalarFloat, f: f} }
func signed(i int64) number   { return number{spirv.ScalarInt, uint64(i), float64(i)} }
func natural(u uint64) number { return number{spirv.ScalarUint, u, float64(u)} }

func boolean(b bool) number {
	if b {
		return number{spirv.ScalarBool, 1, 1}
	}
	return number{kind: spirv.ScalarBool}
}

func numberOf(v goreflect.Value) (number, bool) {
	switch {
	case v.CanFloat():
		return float(v.Float()), true
	case v.CanInt():
		return signed(v.Int()), true
	case v.CanUint():
		return natural(v.Uint()), true
	case v.Kind() == goreflect.Bool:
		return boolean(v.Bool()), true
	}
	return number{}, false
}

// Number returns a Go number of any type.
func Number(value any) (float64, bool) {
	n, ok := numberOf(goreflect.ValueOf(value))
	return n.f, ok && n.kind != spirv.ScalarBool
}

func (n number) String() string {
	switch n.kind {
	case spirv.ScalarBool:
		return strconv.FormatBool(n.bits != 0)
	case spirv.ScalarInt:
		return strconv.FormatInt(int64(n.bits), 10)
	case spirv.ScalarUint:
		return strconv.FormatUint(n.bits, 10)
	}
	if float64(float32(n.f)) == n.f {
		return strconv.FormatFloat(n.f, 'g', -1, 32)
	}
	return strconv.FormatFloat(n.f, 'g', -1, 64)
}

// takesBool allows for a block's bool, which SPIR-V stores as a uint.
func takesBool(t spirv.ScalarType) bool {
	return t.Kind == spirv.ScalarBool || t.Kind == spirv.ScalarUint && t.Width == 32
}

// convert returns n as the slot's scalar, if it fits its type and range.
func (s *Slot) convert(n number) (spirv.Scalar, error) {
	t := s.scalar()
	var v spirv.Scalar
	low, high := s.Min, s.Max
	switch {
	case n.kind == spirv.ScalarBool && !takesBool(t):
		return v, s.mismatch(n.String())
	case t.IsFloat():
		if v = t.FromFloat(n.f); math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0) && !math.IsInf(n.f, 0) {
			return v, fmt.Errorf("%v is not a number that %s can hold", n, a(s.Type))
		}
		// Round the ends as the value was, or 0.1 would be above a maximum of 0.1.
		low, high = t.FromFloat(low).Float(), t.FromFloat(high).Float()
	default:
		var fits bool
		if v, fits = whole(t, n); !fits {
			return v, s.mismatch(n.String())
		}
	}
	if s.Ranged && (v.Float() < low || v.Float() > high) {
		return v, s.outOfRange(n)
	}
	return v, nil
}

func whole(t spirv.ScalarType, n number) (v spirv.Scalar, fits bool) {
	if n.kind == spirv.ScalarFloat {
		switch {
		case n.f != math.Trunc(n.f) || n.f < -(1<<63) || n.f >= 1<<64:
			return v, false
		case n.f < 0:
			n = signed(int64(n.f))
		default:
			n = natural(uint64(n.f))
		}
	}
	if v = t.FromBits(n.bits); t.Kind == spirv.ScalarInt {
		return v, uint64(v.Int()) == n.bits && (v.Int() < 0) == (n.f < 0)
	}
	return v, v.Bits == n.bits && n.f >= 0
}

func put(block []byte, at int, v spirv.Scalar) {
	switch v.Type.Width {
	case 32:
		binary.LittleEndian.PutUint32(block[at:], uint32(v.Bits))
	case 64:
		binary.LittleEndian.PutUint64(block[at:], v.Bits)
	case 16:
		binary.LittleEndian.PutUint16(block[at:], uint16(v.Bits))
	default:
		block[at] = byte(v.Bits)
	}
}

// Scalar returns the value of a slot that is one.
func (s Slot) Scalar(block []byte) spirv.Scalar {
	var bytes [8]byte
	copy(bytes[:], block[s.Offset:s.End()])
	return s.scalar().FromBits(binary.LittleEndian.Uint64(bytes[:]))
}
