package toml

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sinter/sinter/internal/spell"
	"github.com/sinter/sinter/materialsystem/internal/values"
)

// WordIndex returns the position of a value among words.
func WordIndex(value any, words string) (int, error) {
	known := strings.Fields(words)
	text, ok := value.(string)
	if i := slices.Index(known, strings.ToLower(text)); i >= 0 {
		return i, nil
	}
	if !ok {
		return 0, fmt.Errorf("must be a string, not %s%s", values.Describe(value), spell.Choices("", known))
	}
	return 0, fmt.Errorf("cannot be %q%s", text, spell.Choices(text, known))
}

// WholeNumber returns a value that is an integer in a range, however it is written.
func WholeNumber(value any, least, most int) (int, error) {
	if v, ok := values.Number(value); ok && v == math.Trunc(v) && float64(least) <= v && v <= float64(most) {
		return int(v), nil
	}
	return least, fmt.Errorf("must be a whole number from %d to %d, not %s", least, most, values.Describe(value))
}

// The words for each setting, in the order of its values.
const (
	compareWords   = "never less equal less_equal greater not_equal greater_equal always"
	factorWords    = "zero one src_color one_minus_src_color dst_color one_minus_dst_color src_alpha one_minus_src_alpha dst_alpha one_minus_dst_alpha"
	blendOpWords   = "add subtract reverse_subtract min max"
	stencilOpWords = "keep zero replace increment decrement invert increment_wrap decrement_wrap"
	topologyWords  = "triangles triangle_strip lines line_strip points lines_adjacency triangles_adjacency"
	cullWords      = "back front none"
	frontWords     = "ccw cw"
	polygonWords   = "fill line point"
	presetWords    = "opaque alpha premultiplied additive multiply"
	groupWords     = "blend cull depth stencil polygon_mode"
)

// ValueName makes "mask.file" and "mask" one name, so that either overrides the other.
func ValueName(name string, value any) string {
	if text, ok := value.(string); ok && !IsColor(text) {
		return strings.TrimSuffix(name, ".file")
	}
	return name
}

// IsColor reports whether a string is a colour such as "#ff8000", and so no path.
func IsColor(text string) bool { return strings.HasPrefix(text, "#") && !strings.Contains(text, ".") }

// The keys of a texture's table, and those of them that a sampler has.
const (
	SamplerKeys = "filter mag_filter min_filter mip_filter wrap wrap_u wrap_v wrap_w anisotropy"
	TextureKeys = "file faces srgb mipmaps channel " + SamplerKeys
)

// What a sampler's keys take. Words are in the order of their values.
const (
	FilterWords   = "linear nearest"
	WrapWords     = "repeat mirror clamp border"
	MaxAnisotropy = 16
)

// isSamplerSetting reports a name such as "mask.wrap", whose value is no path.
func isSamplerSetting(name string) bool {
	i := strings.LastIndexByte(name, '.')
	return i >= 0 && (name[i+1:] == "channel" || slices.Contains(strings.Fields(SamplerKeys), name[i+1:]))
}
