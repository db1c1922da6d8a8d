package material

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/sinter/sinter/materialsystem/internal/declare"
	"github.com/sinter/sinter/materialsystem/internal/source"
	"github.com/sinter/sinter/materialsystem/internal/values"
	"github.com/sinter/sinter/materialsystem/material/internal/blend"
	"github.com/sinter/sinter/shaderlink"
)

// A layer with an opacity or a mask is followed, among a material's parts, by the
// shader of its mask's function, if any, and then by a generated wrapper.

// plainNames are those of a wrapper's parameters, where the layer's shader has not taken them.
var plainNames = blend.Names{Opacity: "opacity", Mask: "mask", Scale: "maskScale", Offset: "maskOffset"}

// blendMark goes before one of plainNames to make a name that no shader can take.
const blendMark = "@"

// declares reports whether a name starts that of one of the shader's parameters.
func (s *shader) declares(root string) bool {
	has := func(p declare.Param) bool { return values.RootOf(p.Name) == root }
	return slices.ContainsFunc(s.Constants, has) ||
		slices.ContainsFunc(s.Resources, func(r declare.Resource) bool { return slices.ContainsFunc(r.Params, has) })
}

// blendName returns what one of plainNames becomes beside the shader's parameters.
func (s *shader) blendName(plain string) string {
	if s.declares(plain) {
		return blendMark + plain
	}
	return plain
}

func (s *shader) blendNames() blend.Names {
	return blend.Names{
		Opacity: s.blendName(plainNames.Opacity), Mask: s.blendName(plainNames.Mask),
		Scale: s.blendName(plainNames.Scale), Offset: s.blendName(plainNames.Offset),
	}
}

func (l *Layer) isBlended() bool { return l.Opacity != nil || l.Mask != nil }

// addLayer adds a layer's part, and that of its mask's function.
func (k *linking) addLayer(layer *Layer, s *shader) {
	own := part{shader: s, role: layerRole, scope: layer.Name}
	maps.DeleteFunc(layer.Params, func(name string, _ any) bool { return layer.superseded[name] && !s.declares(values.RootOf(name)) })
	layer.superseded = nil
	at := k.def.layerAt(layer, "mask", "")
	if err := layer.Mask.check(); err != nil {
		k.Addf(at, "layer %q: %w", layer.Name, err)
		k.lose(layer.Name)
	} else if layer.isBlended() {
		own.blended = layer
	}
	k.parts = append(k.parts, own)
	if own.blended == nil || layer.Mask.source() != blend.Function {
		return
	}
	if helper := k.shader(layer.Mask.Shader, layer.Name, at); helper != nil {
		k.parts = append(k.parts, part{shader: helper, role: maskRole, scope: layer.Name + "." + s.blendName(plainNames.Mask)})
	}
}

// blendValues appends what a layer's opacity and mask keys give to parameters.
func (k *linking) blendValues(list []assignment, p *part) []assignment {
	layer, names := p.blended, p.blendNames()
	add := func(key, name string, value any) {
		list = append(list, assignment{p.scope + "." + name, value, k.def.layerAt(layer, key, "")})
	}
	if layer.Opacity != nil {
		add("opacity", names.Opacity, *layer.Opacity)
	}
	mask := layer.Mask
	if mask == nil {
		return list
	}
	if mask.File != "" {
		add("mask", names.Mask, mask.File)
	}
	if mask.Image != nil {
		add("mask", names.Mask, mask.Image)
	}
	if mask.Scale != nil {
		add("mask", names.Scale, *mask.Scale)
	}
	if mask.Offset != nil {
		add("mask", names.Offset, *mask.Offset)
	}
	return assignmentsOf(list, p.scope+"."+names.Mask+".", mask.Params, mask.origins, k.def.layerAt(layer, "mask", ""))
}

// gatherBlendValues puts the values of the opacity and mask keys before those of
// params, and gives each of a mask's constants the one name that folding looks for.
func (k *linking) gatherBlendValues() {
	var values []assignment
	for i := range k.parts {
		p := &k.parts[i]
		if p.blended == nil {
			continue
		}
		values = k.blendValues(values, p)
		if p.blended.Mask.source() != blend.Function || p.declares(plainNames.Mask) {
			continue
		}
		marked := p.scope + "." + blendMark + plainNames.Mask + "."
		for j := range k.values {
			if rest, ok := strings.CutPrefix(k.values[j].name, marked); ok {
				k.values[j].name = p.scope + "." + plainNames.Mask + "." + rest
			}
		}
	}
	k.values = slices.Insert(k.values, len(k.template.values), values...)
}

// addWrappers gives each blended layer its wrapper. The constants must be folded
// first, since they may decide a type or which members are written.
func (k *linking) addWrappers() {
	for i := 0; i < len(k.parts); i++ {
		layer := k.parts[i]
		if layer.blended == nil || k.lost[layer.scope] {
			continue
		}
		var helper *shader
		if layer.blended.Mask.source() == blend.Function {
			i++
			helper = k.parts[i].shader
		}
		wrapper, err := k.wrapper(&layer, helper)
		if err != nil {
			key := "opacity"
			if layer.blended.Mask != nil {
				key = "mask"
			}
			k.Addf(k.def.layerAt(layer.blended, key, ""), "layer %q: %w", layer.scope, err)
			k.lose(layer.scope)
			continue
		}
		k.parts = slices.Insert(k.parts, i+1, part{shader: wrapper, role: wrapperRole, scope: layer.scope})
	}
	// A function whose wrapper could not be made has nothing to help.
	k.parts = slices.DeleteFunc(k.parts, func(p part) bool { return p.role == maskRole && k.lost[p.owner()] })
}

// wrapper returns a layer's wrapper. Materials share it, whatever they name the layer.
func (k *linking) wrapper(layer *part, helper *shader) (*shader, error) {
	hooks := k.template.Hooks
	r := blend.Request{Layer: layer.unit, Hooks: hooks, Mask: layer.blended.Mask.code(), Names: layer.blendNames()}
	key := append(make([]byte, 0, 512), layer.version[:]...)
	key = appendNumbers(key, uint64(r.Mask.Source), uint64(r.Mask.Channel), uint64(r.Mask.UVSet), uint64(flagByte(r.Mask.Invert)))
	key = appendTexts(appendTexts(key, r.Mask.Function), hooks...)
	if helper != nil {
		r.Helper = helper.unit
		key = append(key, helper.version[:]...)
	}
	supplied := slices.DeleteFunc(slices.Clone(hooks), func(hook string) bool { return !layer.exports[hook] })
	for i := range k.parts {
		p := &k.parts[i]
		callsOrDefines := func(hook string) bool {
			return slices.Contains(p.imports, hook) || p.role == libraryRole && p.exports[hook]
		}
		if p.ofTemplate || slices.ContainsFunc(supplied, callsOrDefines) {
			r.Callers = append(r.Callers, p.unit)
			key = append(key, p.version[:]...)
		}
	}
	return k.l.variants.Get(xxh3.Hash128(key).Bytes(), func(source.Anchor) (*shader, error) {
		m, err := blend.Wrap(r)
		if err != nil {
			return nil, err
		}
		// The version is that of the code, so an edit that leaves it alone links nothing again.
		return newShader(layer.name, m, nil, xxh3.Hash128(fmt.Append(m.Bytes(), layer.name)).Bytes())
	})
}

// owner returns the name of the layer that a part is or belongs to.
func (p *part) owner() string { return values.RootOf(p.scope) }

// servesLayer reports a wrapper or a mask's function. It goes wherever the part before it does.
func (p part) servesLayer() bool { return p.role == wrapperRole || p.role == maskRole }

// layer returns the part's name in a link, or "" if the linker shares it.
func (p *part) layer() string {
	switch p.role {
	case layerRole, maskRole:
		return p.scope
	case wrapperRole:
		return p.scope + "." + blendMark
	}
	return ""
}

// linkerLayer describes a part that has a name in a link.
func (p *part) linkerLayer() shaderlink.Layer {
	layer := shaderlink.Layer{Name: p.layer(), Unit: p.unit}
	switch p.role {
	case wrapperRole:
		layer.Wraps = p.scope
	case maskRole:
		layer.Helps = p.owner() + "." + blendMark
	}
	return layer
}

// aliasBlendParams lets the marked names stand for the plain ones, where those are in use.
func (b *programBuilder) aliasBlendParams() {
	for i := range b.parts {
		p := &b.parts[i]
		if !p.servesLayer() {
			continue
		}
		alias := func(declared []Param) {
			for j := range declared {
				name := p.scope + "." + declared[j].Name
				layer, local, _ := strings.Cut(name, ".")
				b.params.byName[layer+"."+blendMark+strings.TrimPrefix(local, blendMark)] = b.params.byName[name]
			}
		}
		alias(p.constantParams)
		for _, declared := range p.resourceParams {
			alias(declared)
		}
	}
}

// asWritten tells of a call as the material's author sees it. It reports false
// for the call from a wrapper to its own layer, which the hook's call stands for.
func (c Call) asWritten() (Call, bool) {
	c.Layer = values.RootOf(c.Layer)
	prefixed := c.Function
	c.Function = strings.TrimPrefix(strings.TrimPrefix(prefixed, shaderlink.HelperPrefix), shaderlink.DefaultPrefix)
	return c, !strings.HasPrefix(prefixed, shaderlink.WrappedPrefix)
}
