package store

import (
	"image"
	"maps"
	"slices"

	"github.com/sinter/sinter/materialsystem/material"
)

// keptValue returns a copy of a texture's value if it may name files, and otherwise
// nil: images are the caller's to change once they are on the device.
func keptValue(value any) (kept any, statesSampler bool) {
	switch value := value.(type) {
	case string:
		return value, false
	case []string:
		return slices.Clone(value), false
	case material.Texture:
		value.Files = slices.Clone(value.Files)
		kept = value
	case []material.Texture:
		kept = slices.Clone(value)
	case []any:
		kept = slices.Clone(value)
	case map[string]any:
		kept = maps.Clone(value)
	default:
		return nil, false
	}
	if givesOnlyImages(value) {
		return nil, true
	}
	return kept, true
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
