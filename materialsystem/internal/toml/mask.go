package toml

import (
	"strings"

	"github.com/sinter/sinter/materialsystem/internal/paths"
	"github.com/sinter/sinter/materialsystem/internal/tomltree"
	"github.com/sinter/sinter/materialsystem/internal/values"
)

// MaskTable is a layer's mask. With no File, VertexColor or Shader, it is none.
// Its Params are a texture's settings, or a function's parameters.
type MaskTable struct {
	Common
	File             string
	VertexColor      bool
	Shader, Function string
	// Channel counts from 1 for red. It is 0 if the file does not say.
	Channel       uint8
	UVSet         int
	Scale, Offset *[2]float32
	Invert        bool
}

// MaxUVSet is the highest set of UVs that a mask may name.
const MaxUVSet = 7

const channelWords = "r g b a"

var (
	channelValue = converted(word[uint8](channelWords), func(i uint8) uint8 { return i + 1 })
	pairValue    = optional(value[[2]float32]{either(numberValue.typ, sizedList(numberValue.typ, 2, 2)), (*reader).pair})
	opacityValue = optional(value[float64]{&valueType{kind: numberKind, min: 0, max: 1}, (*reader).exactNumber})
	invertKey    = key("invert", flagValue, func(t *MaskTable) *bool { return &t.Invert })
)

var textureMaskKeys = append(keys[MaskTable]{
	key("file", value[string]{pathValue.typ, (*reader).imageName}, func(t *MaskTable) *string { return &t.File }),
	key("channel", channelValue, func(t *MaskTable) *uint8 { return &t.Channel }),
	key("uv_set", integer[int](0, MaxUVSet), func(t *MaskTable) *int { return &t.UVSet }),
	key("scale", pairValue, func(t *MaskTable) **[2]float32 { return &t.Scale }),
	key("offset", pairValue, func(t *MaskTable) **[2]float32 { return &t.Offset }),
	invertKey,
}, samplingKeys()...)

var vertexColorMaskKeys = keys[MaskTable]{
	key("vertex_color", channelValue, func(t *MaskTable) *uint8 { return &t.Channel }),
	invertKey,
}

var functionMaskKeys = append(keys[MaskTable]{
	key("shader", pathValue, func(t *MaskTable) *string { return &t.Shader }),
	key("function", textValue, func(t *MaskTable) *string { return &t.Function }),
	invertKey,
}, within(valueKeys, func(t *MaskTable) *Common { return &t.Common })...)

var maskValue = optional(value[MaskTable]{
	either(pathValue.typ, falseType, textureMaskKeys.describeWith("file"),
		vertexColorMaskKeys.describeWith("vertex_color"), functionMaskKeys.describeWith("shader")),
	(*reader).mask,
})

// samplingKeys are checked later, with those of every other texture.
func samplingKeys() (all keys[MaskTable]) {
	for name := range strings.FieldsSeq("srgb mipmaps " + SamplerKeys) {
		all = append(all, field[MaskTable]{keyType{name, samplingType(name)}, func(r *reader, n *tomltree.Node, into *MaskTable) {
			into.Params[name] = n.Value
			into.Origins[Origin{"params", name}] = r.at(n)
		}})
	}
	return all
}

func samplingType(key string) *valueType {
	switch {
	case key == "anisotropy":
		return integer[int](1, MaxAnisotropy).typ
	case strings.HasSuffix(key, "filter"):
		return word[uint8](FilterWords).typ
	case strings.HasPrefix(key, "wrap"):
		return word[uint8](WrapWords).typ
	}
	return flagValue.typ
}

func (r *reader) mask(n *tomltree.Node) MaskTable {
	m := MaskTable{Common: Common{Params: map[string]any{}, Origins: r.originsOf(n)}}
	text, isText := n.Value.(string)
	switch {
	case isText && (paths.IsSource(text) || paths.HasExtension(text, ".spv")):
		m.Shader = r.path(n)
	case isText:
		m.File = r.imageName(n)
	case n.Value == false:
	case !n.IsTable():
		r.mistyped(n, "the path of an image or a shader, a table, or false")
	case n.Get("file") != nil:
		textureMaskKeys.read(r, n, "a mask that has a file", &m, nil)
	case n.Get("vertex_color") != nil:
		m.VertexColor = true
		vertexColorMaskKeys.read(r, n, "a mask that has a vertex_color", &m, nil)
	case n.Get("shader") != nil:
		functionMaskKeys.read(r, n, "a mask that has a shader", &m, nil)
	default:
		r.refuse(n, `a mask needs one of file = "IMAGE", vertex_color = "r" and shader = "FILE.glsl"`)
	}
	return m
}

func (r *reader) imageName(n *tomltree.Node) string {
	if name, _ := n.Value.(string); paths.BuiltinTexel(name) != nil {
		return name
	}
	return r.path(n)
}

// exactNumber is number, unrounded.
func (r *reader) exactNumber(n *tomltree.Node) float64 {
	r.number(n)
	exact, _ := values.Number(n.Value)
	return exact
}

// pair reads two numbers, or one for both.
func (r *reader) pair(n *tomltree.Node) [2]float32 {
	if !n.IsList() {
		both := r.number(n)
		return [2]float32{both, both}
	}
	if len(n.Children) != 2 {
		r.refuse(n, "%s takes one number or two, not %d", n.Key, len(n.Children))
		return [2]float32{}
	}
	return [2]float32{r.number(n.Children[0]), r.number(n.Children[1])}
}

// table returns the keys that decide code.
func (m *MaskTable) table() table {
	channel := wordOf(max(m.Channel, 1)-1, channelWords)
	switch {
	case m.VertexColor:
		return table{"vertex_color": channel, "invert": m.Invert}
	case m.Shader != "":
		return table{"shader": m.Shader, "function": m.Function, "invert": m.Invert}
	}
	return table{"file": "white", "channel": channel, "uv_set": m.UVSet, "invert": m.Invert}
}
