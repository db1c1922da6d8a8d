package gltffile

import (
	"encoding/binary"
	"math"
)

// The component types of an [Accessor].
const (
	Byte          = 5120
	UnsignedByte  = 5121
	Short         = 5122
	UnsignedShort = 5123
	UnsignedInt   = 5125
	Float         = 5126
)

// maxUnbackedValues limits an accessor that has no buffer view to vouch for its size.
const maxUnbackedValues = 1 << 24

// Components returns how many numbers each element has.
func (a *Accessor) Components() int {
	columns, rows := a.grid()
	return columns * rows
}

func (a *Accessor) grid() (columns, rows int) {
	if a.Type == "SCALAR" {
		return 1, 1
	}
	rows = int(a.Type[3] - '0')
	if a.Type[:3] == "MAT" {
		return rows, rows
	}
	return 1, rows
}

func sizeOf(componentType int) int {
	switch componentType {
	case Byte, UnsignedByte:
		return 1
	case Short, UnsignedShort:
		return 2
	}
	return 4
}

// Floats returns an accessor's elements one after another, Count times Components
// numbers, with matrices by columns. Normalised integers are scaled.
func (r *Reader) Floats(accessor int) ([]float32, error) {
	a := &r.Accessors[accessor]
	return readAccessor(r, accessor, func(b []byte) float32 {
		value, greatest := component(b, a.ComponentType)
		if a.Normalized && a.ComponentType != Float {
			return float32(max(value/greatest, -1))
		}
		return float32(value)
	})
}

// Uints is [Reader.Floats] for indices and joints.
func (r *Reader) Uints(accessor int) ([]uint32, error) {
	kind := r.Accessors[accessor].ComponentType
	if kind != UnsignedByte && kind != UnsignedShort && kind != UnsignedInt {
		return nil, r.Errorf(At("accessors", accessor)+".componentType", "it is %d, and an unsigned integer is needed", kind)
	}
	return readAccessor(r, accessor, unsigned(kind))
}

func unsigned(componentType int) func([]byte) uint32 {
	return func(b []byte) uint32 {
		value, _ := component(b, componentType)
		return uint32(value)
	}
}

func component(b []byte, componentType int) (value, greatest float64) {
	switch componentType {
	case Byte:
		return float64(int8(b[0])), math.MaxInt8
	case UnsignedByte:
		return float64(b[0]), math.MaxUint8
	case Short:
		return float64(int16(binary.LittleEndian.Uint16(b))), math.MaxInt16
	case UnsignedShort:
		return float64(binary.LittleEndian.Uint16(b)), math.MaxUint16
	case UnsignedInt:
		return float64(binary.LittleEndian.Uint32(b)), math.MaxUint32
	}
	return float64(math.Float32frombits(binary.LittleEndian.Uint32(b))), 1
}

func readAccessor[T any](r *Reader, index int, convert func([]byte) T) ([]T, error) {
	a := &r.Accessors[index]
	at := At("accessors", index)
	values, err := readElements(r, a, at, convert)
	if err != nil || a.Sparse == nil {
		return values, err
	}
	sparse := a.Sparse
	places := Accessor{BufferView: sparse.Indices.BufferView, ByteOffset: sparse.Indices.ByteOffset, ComponentType: sparse.Indices.ComponentType, Count: sparse.Count, Type: "SCALAR"}
	indices, err := readElements(r, &places, at+".sparse.indices", unsigned(places.ComponentType))
	if err != nil {
		return nil, err
	}
	changes := Accessor{BufferView: sparse.Values.BufferView, ByteOffset: sparse.Values.ByteOffset, ComponentType: a.ComponentType, Count: sparse.Count, Type: a.Type}
	changed, err := readElements(r, &changes, at+".sparse.values", convert)
	if err != nil {
		return nil, err
	}
	n := a.Components()
	for i, element := range indices {
		if int64(element) >= int64(a.Count) {
			return nil, r.Errorf(at+".sparse.indices", "there is no element %d; the accessor has %d", element, a.Count)
		}
		copy(values[int(element)*n:], changed[i*n:(i+1)*n])
	}
	return values, nil
}

// readElements reads an accessor without its sparse part.
func readElements[T any](r *Reader, a *Accessor, at string, convert func([]byte) T) ([]T, error) {
	if a.BufferView == None {
		if a.Count > maxUnbackedValues/a.Components() {
			return nil, r.Errorf(at+".count", "it has no bufferView, and is over the limit of %d numbers", maxUnbackedValues)
		}
		return make([]T, a.Count*a.Components()), nil
	}
	data, err := r.View(a.BufferView)
	if err != nil {
		return nil, err
	}
	size := sizeOf(a.ComponentType)
	columns, rows := a.grid()
	columnBytes := rows * size
	if columns > 1 {
		columnBytes = (columnBytes + 3) &^ 3
	}
	elementBytes := columns * columnBytes
	stride := r.BufferViews[a.BufferView].ByteStride
	if stride == 0 {
		stride = elementBytes
	}
	if stride < elementBytes {
		return nil, r.Errorf(at, "its elements have %d bytes, and the byteStride of bufferViews[%d] is %d", elementBytes, a.BufferView, stride)
	}
	end := int64(a.ByteOffset) + int64(a.Count-1)*int64(stride) + int64(elementBytes)
	if a.Count > 0 && end > int64(len(data)) {
		return nil, r.Errorf(at, "it ends at byte %d of bufferViews[%d], which has %d", end, a.BufferView, len(data))
	}
	values := make([]T, 0, a.Count*columns*rows)
	for element := range a.Count {
		for column := range columns {
			start := a.ByteOffset + element*stride + column*columnBytes
			for row := range rows {
				values = append(values, convert(data[start+row*size:]))
			}
		}
	}
	return values, nil
}
