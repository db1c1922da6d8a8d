package toml

import (
	"maps"

	"github.com/sinter/sinter/materialsystem/internal/fault"
)

// Origin names something that a file wrote: a key, and for the keys that hold
// several things, which of them.
type Origin struct{ Key, Item string }

// Origins remembers where a file wrote the parts of a definition. The zero
// origin is the definition itself. A map is never changed once it is shared.
type Origins map[Origin]fault.Place

// Of returns where something was written, or else the nearest known place.
func (o Origins) Of(key, item string, otherwise fault.Place) fault.Place {
	for _, candidate := range [...]Origin{{key, item}, {key, ""}, {}} {
		if at, ok := o[candidate]; ok {
			return at
		}
	}
	return otherwise
}

// With returns the origins of a definition that another has changed.
func (o Origins) With(newer Origins) Origins {
	if len(newer) == 0 {
		return o
	}
	merged := make(Origins, len(o)+len(newer))
	maps.Copy(merged, o)
	maps.Copy(merged, newer)
	return merged
}
