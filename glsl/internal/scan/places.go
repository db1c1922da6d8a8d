package scan

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/internal/lazy"
	"github.com/sinter/sinter/internal/spell"
	"github.com/sinter/sinter/internal/spv/notes"
	"github.com/sinter/sinter/internal/srgb"
)

// storage is how a variable is held, as far as annotations care.
type storage uint8

const (
	plainStorage     storage = iota
	parameterStorage         // a uniform, a buffer, or a member of one or of a struct
	constantStorage          // it has a constant_id
	inputStorage
	otherStorage
)

func storageOf(qualifiers []word, layouts []string) storage {
	has := func(names ...string) bool {
		return slices.ContainsFunc(qualifiers, func(w word) bool { return slices.Contains(names, w.text) })
	}
	switch {
	case slices.Contains(layouts, "constant_id"):
		return constantStorage
	case slices.Contains(layouts, "push_constant"), slices.Contains(layouts, "buffer_reference"), slices.Contains(layouts, "shaderrecordext"):
		return otherStorage
	case has("uniform", "buffer"):
		return parameterStorage
	case has("in"):
		return inputStorage
	case has("const", "out", "shared"):
		return otherStorage
	}
	return plainStorage
}

var (
	colorType   = lazy.Regexp(`^(float|double|float\d+_t|(d|f\d+)?vec[234])$`)
	textureType = lazy.Regexp(`^(?:f16)?(sampler|texture)(?:(?:2D|Cube)(?:Array)?|3D)$`)
)

// places returns the kinds of declaration that v is.
func (v *Variable) places() notes.Places {
	switch {
	case v.storage == constantStorage:
		return notes.OnConstant
	case v.storage == plainStorage:
		return notes.OnGlobal
	case v.storage == inputStorage && v.Block == "" && v.block == nil:
		return notes.OnInput
	case v.storage != parameterStorage || v.Block != "":
		return 0
	case !v.opaque:
		return v.memberPlaces()
	}
	return notes.OnDescriptor | v.texturePlaces()
}

func (v *Variable) texturePlaces() notes.Places {
	if v.typeName == "sampler" || v.typeName == "samplerShadow" {
		return notes.OnSampler
	}
	switch match := textureType().FindStringSubmatch(v.typeName); {
	case match == nil:
		return 0
	case match[1] == "sampler":
		return notes.OnTexture | notes.OnSampler
	}
	return notes.OnTexture
}

func (v *Variable) memberPlaces() notes.Places {
	places := notes.OnValue
	if colorType().MatchString(v.typeName) {
		places |= notes.OnColor
	}
	if v.block != nil {
		places |= notes.OnBlockValue
	} else if places&notes.OnColor != 0 && strings.Contains(v.typeName, "vec") {
		places |= notes.OnVector
	}
	return places
}

func spellPlaces(places notes.Places) string {
	var list []string
	for _, kind := range []struct {
		notes.Places
		name string
	}{
		{notes.OnValue, "a member of a uniform block, a buffer block or a struct"},
		{notes.OnColor, "a float or vector member of a block or a struct"},
		{notes.OnVector, "a member of a struct that is a vector of floats"},
		{notes.OnBlockValue, "a member of a uniform block itself"},
		{notes.OnConstant, "a constant with a constant_id"},
		{notes.OnTexture, "a texture that image files can fill"},
		{notes.OnSampler, "a sampler, or a sampler2D or the like that image files can fill"},
		{notes.OnDescriptor, "a texture, a sampler or an image"},
		{notes.OnInput, "an input outside any block"},
		{notes.OnModule, "the whole module: @library with a name, or @lenient alone"},
		{notes.OnStruct, "a struct that is declared outside any function"},
		{notes.OnGlobal, "a plain global, with no in, out or uniform"},
	} {
		if places&kind.Places != 0 {
			list = append(list, kind.name)
		}
	}
	return strings.Join(list, ", or ")
}

func (v *Variable) label() string { return cmp.Or(v.Name, v.Block) }

// Annotation returns the annotation with a key, or nil.
func (v *Variable) Annotation(key string) *Annotation {
	i := slices.IndexFunc(v.Annotations, func(a Annotation) bool { return a.Key == key })
	if i < 0 {
		return nil
	}
	return &v.Annotations[i]
}

// checkAnnotations leaves v with the annotations that are unknown or take
// effect on it. Of the others, it returns those that are not prose.
func (v *Variable) checkAnnotations() (faults []Fault) {
	if len(v.Annotations) == 0 {
		return nil
	}
	refuse := func(a Annotation, format string, args ...any) {
		faults = append(faults, Fault{a.Pos, "'" + v.label() + "' : " + fmt.Sprintf(format, args...)})
	}
	written, places := v.Annotations, v.places()
	v.Annotations = nil
	for _, a := range written {
		known, earlier := a.known(), v.Annotation(a.Key)
		switch {
		case known == nil:
			if meant := a.misspelt(places); meant != "" {
				refuse(a, "unknown annotation %s; did you mean %s?", a.Key, meant)
			}
			v.Annotations = append(v.Annotations, a)
		case known.On&places == 0:
			if !a.isProse && !v.handDown(a) {
				refuse(a, "%s is for %s", a.Key, spellPlaces(known.On))
			}
		case a.isProse && !a.leads && known.NeedsCheckedNote() && !a.hasForm(known.Form):
		case earlier == nil:
			v.Annotations = append(v.Annotations, a)
		case earlier.Value != a.Value && !a.isProse:
			refuse(a, "%s is given twice, as %q and as %q", a.Key, earlier.Value, a.Value)
		}
	}
	if v.hasByteColor() {
		refuse(*v.Annotation("@default"), "%v", srgb.ErrBytes)
	}
	return faults
}

// handDown gives a block's annotation to each member that can take it and has
// none of its own. It reports whether any can.
func (v *Variable) handDown(a Annotation) (fits bool) {
	for _, member := range v.Members {
		if a.known().On&member.places() == 0 {
			continue
		}
		fits = true
		if member.Annotation(a.Key) == nil {
			member.Annotations = append(member.Annotations, a)
		}
	}
	return fits
}

// misspelt returns the known key that a is a slip of the pen away from, or "".
// Materials look for slips in the other keys, in compiled modules too.
func (a Annotation) misspelt(places notes.Places) string {
	for _, known := range notes.Annotations {
		key := string(known.Key)
		isAlike := max(len(key)-len(a.Key), len(a.Key)-len(key)) <= 1 && a.Key[1]|0x20 == key[1]
		if a.leads && isAlike && known.NeedsCheckedNote() && known.On&places != 0 && a.hasForm(known.Form) && spell.Nearest(a.Key[1:], []string{key[1:]}) != "" {
			return key
		}
	}
	return ""
}

func (v *Variable) hasByteColor() bool {
	value := v.Annotation("@default")
	if value == nil || v.opaque || v.Annotation("@color") == nil || v.Annotation("@range") != nil || v.Annotation("@max") != nil {
		return false
	}
	var channels []float64
	for _, word := range notes.Words(value.Value) {
		channel, err := strconv.ParseFloat(word, 64)
		if err != nil {
			return false
		}
		channels = append(channels, channel)
	}
	return srgb.LooksLikeBytes(channels, srgb.NamesLight(v.Name))
}

// IsSpecializable reports a constant with a constant_id.
func (v *Variable) IsSpecializable() bool { return v.storage == constantStorage }

// IsBool reports whether v holds bools, or vectors of them.
func (v *Variable) IsBool() bool {
	return v.typeName == "bool" || v.typeName == "bvec2" || v.typeName == "bvec3" || v.typeName == "bvec4"
}
