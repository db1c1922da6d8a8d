package materialsystem

import (
	"errors"
	"fmt"
	goreflect "reflect"
	"unsafe"

	"github.com/sinter/sinter/vulkan"
)

// elementLayout says where a list writes into the host's type of data, in bytes.
type elementLayout struct {
	size, row int
	copy      int // or -1
}

func elementLayoutOf(t goreflect.Type) (elementLayout, error) {
	if t.Kind() != goreflect.Struct || !isPlain(t) {
		return elementLayout{}, errors.New("the data goes to the GPU, so it must be a struct of sized numbers, and of arrays and structs of those")
	}
	layout := elementLayout{size: int(t.Size()), row: -1, copy: -1}
	if row, ok := t.FieldByName("Row"); ok && row.Type.Kind() == goreflect.Uint32 {
		layout.row = offsetIn(t, row)
	}
	if layout.row < 0 {
		return elementLayout{}, errors.New(`it needs a field "Row uint32", for the instance's row`)
	}
	number, ok := t.FieldByName("Copy")
	if !ok {
		return layout, nil
	}
	if kind := number.Type.Kind(); kind != goreflect.Int32 && kind != goreflect.Uint32 {
		return elementLayout{}, fmt.Errorf("its field Copy takes the number of each copy, so it must be an int32 or a uint32, not %v", number.Type)
	}
	layout.copy = offsetIn(t, number)
	return layout, nil
}

// offsetIn also serves a field of an embedded struct.
func offsetIn(t goreflect.Type, field goreflect.StructField) (offset int) {
	for _, i := range field.Index {
		offset += int(t.Field(i).Offset)
		t = t.Field(i).Type
	}
	return offset
}

func isPlain(t goreflect.Type) bool {
	switch t.Kind() {
	case goreflect.Array:
		return isPlain(t.Elem())
	case goreflect.Struct:
		for field := range t.Fields() {
			if !isPlain(field.Type) {
				return false
			}
		}
		return true
	case goreflect.Int8, goreflect.Int16, goreflect.Int32, goreflect.Int64, goreflect.Float32, goreflect.Float64,
		goreflect.Uint8, goreflect.Uint16, goreflect.Uint32, goreflect.Uint64:
		return true
	}
	return false
}

// fill writes into the element that starts at to.
func (e *elementLayout) fill(to unsafe.Pointer, row uint32, copyNumber int) {
	*(*uint32)(unsafe.Add(to, e.row)) = row
	if e.copy >= 0 {
		*(*uint32)(unsafe.Add(to, e.copy)) = uint32(copyNumber)
	}
}

// bufferIn returns which of a vertex layout's buffers takes the elements, or -1 for none.
func (e *elementLayout) bufferIn(layout *vulkan.VertexLayout) (int, error) {
	found := -1
	for i, buffer := range layout.Buffers {
		switch {
		case !buffer.PerInstance:
		case found >= 0:
			return 0, fmt.Errorf("its vertex buffers %d and %d are both PerInstance, and a list fills one", found, i)
		case int(buffer.Stride) != e.size:
			return 0, fmt.Errorf("its PerInstance vertex buffer has a stride of %d, and the list's data has %d bytes", buffer.Stride, e.size)
		default:
			found = i
		}
	}
	return found, nil
}
