package store

import (
	"image"
	"maps"
	goreflect "reflect"
	"slices"

	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/texture"
	"github.com/sinter/sinter/vulkan"
	"github.com/sinter/sinter/vulkan/state"
)

// keptValue returns a copy of a texture's value if it may name files, and otherwise
// nil: images are the caller's to change once they are on the device.
func keptValue(value any) (kept any, statesSampler bool) {
	switch value := value.(type) {
	case string:
		return value, false
	case []string:
		return slices.Clone(value), false
	case material.Texture, []material.Texture, []any, map[string]any:
		if givesOnlyImages(value) {
			return nil, true
		}
		return copyValue(value), true
	}
	return nil, false
}

// copyValue copies a texture's value and all inside it. An array's may have
// images beside its files, and those are read again with the files.
func copyValue(value any) any {
	switch value := value.(type) {
	case image.Image:
		return copyImage(value)
	case []image.Image:
		return copyEach(value)
	case []string:
		return slices.Clone(value)
	case material.Texture:
		value.Files = slices.Clone(value.Files)
		value.Images = copyEach(value.Images)
		return value
	case []material.Texture:
		return copyEach(value)
	case []any:
		return copyEach(value)
	case map[string]any:
		table := maps.Clone(value)
		for key, inner := range table {
			table[key] = copyValue(inner)
		}
		return table
	}
	return value
}

// copyAny copies a value whose parameter is not known yet. The host's own
// resources stay the host's.
func copyAny(value any) any {
	switch value.(type) {
	case nil, *vulkan.Texture, *vulkan.Buffer:
		return value
	case image.Image, material.Texture:
		return copyValue(value)
	}
	from := goreflect.ValueOf(value)
	copyInto := func(to, from goreflect.Value) {
		if copied := goreflect.ValueOf(copyAny(from.Interface())); copied.IsValid() && copied.Type().AssignableTo(to.Type()) {
			to.Set(copied)
		} else {
			to.Set(from)
		}
	}
	switch from.Kind() {
	case goreflect.Slice:
		list := goreflect.MakeSlice(from.Type(), from.Len(), from.Len())
		for i := range from.Len() {
			copyInto(list.Index(i), from.Index(i))
		}
		return list.Interface()
	case goreflect.Map:
		table := goreflect.MakeMap(from.Type())
		for key, inner := range from.Seq2() {
			entry := goreflect.New(from.Type().Elem()).Elem()
			copyInto(entry, inner)
			table.SetMapIndex(key, entry)
		}
		return table.Interface()
	case goreflect.Pointer:
		if !from.IsNil() {
			return from.Elem().Interface()
		}
	}
	return value
}

func copyEach[T any](values []T) []T {
	values = slices.Clone(values)
	for i, value := range values {
		if copied, ok := copyValue(value).(T); ok { // nil stays
			values[i] = copied
		}
	}
	return values
}

func copyImage(src image.Image) image.Image {
	img, err := texture.Convert(src)
	if err != nil {
		return src // no texture takes it, so its pixels are never read
	}
	pixels := slices.Clone(img.Levels[0])
	bounds := image.Rect(0, 0, img.Width, img.Height)
	if img.Format == state.RGBA8 {
		return &image.NRGBA{Pix: pixels, Stride: 4 * img.Width, Rect: bounds}
	}
	for channel := range slices.Chunk(pixels, 2) {
		slices.Reverse(channel) // package image is big-endian
	}
	return &image.NRGBA64{Pix: pixels, Stride: 8 * img.Width, Rect: bounds}
}

// givesOnlyImages reports whether every picture of a texture's value is made of Go images.
func givesOnlyImages(value any) bool {
	switch value := value.(type) {
	case image.Image, []image.Image:
		return true
	case material.Texture:
		return len(value.Images) > 0
	case []material.Texture:
		return allGiveOnlyImages(value)
	case []any:
		return allGiveOnlyImages(value)
	case map[string]any:
		return givesOnlyImages(value["file"]) || givesOnlyImages(value["faces"])
	}
	return false
}

func allGiveOnlyImages[T any](values []T) bool {
	return !slices.ContainsFunc(values, func(value T) bool { return !givesOnlyImages(value) })
}
