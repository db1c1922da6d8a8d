package material

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sinter/sinter/vulkan/state"
)

// applyValues gives a material its uniforms, textures and buffers.
func (k *linking) applyValues(m *Material, p *program) {
	m.Uniforms = bytes.Clone(p.defaults)
	v := valueSet{uniforms: m.Uniforms, defaults: p.defaults}
	var faults []*Error
	for _, a := range k.values {
		if scope, _, _ := strings.Cut(a.name, "."); k.lost[scope] || len(faults) == maxFaults {
			continue
		}
		if err := v.set(p.params, a); err != nil {
			faults = append(faults, &Error{File: a.at.File, Line: a.at.Line, Err: err})
		}
	}
	slices.SortStableFunc(faults, func(a, b *Error) int { return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line) })
	for _, problem := range faults {
		k.Add(problem)
	}
	for _, param := range p.params.List {
		switch {
		case !param.Active:
		case param.Kind == ImageParam || param.Kind == SamplerParam:
			for i, s := range v.settings(param) {
				t, err := k.l.bind(param, i, s, &k.deps)
				m.Textures = append(m.Textures, t)
				k.Add(err)
			}
		case param.Kind == BufferParam:
			data := v.buffers[param.Binding]
			if data == nil {
				data = param.initial
			}
			if len(data) > 0 {
				m.Buffers = append(m.Buffers, BoundBuffer{param, data})
			}
		}
	}
	m.applyFactors(&v)
}

// valueSet gathers a material's values. Its maps are by binding.
type valueSet struct {
	uniforms, defaults []byte
	// mapped is uniforms as they would be if every factor's map were given. It is made on first need.
	mapped   []byte
	textures map[uint32][]textureSetting
	buffers  map[uint32][]byte
}

func (v *valueSet) settings(p *Param) []textureSetting {
	if settings, ok := v.textures[p.Binding]; ok {
		return settings
	}
	return defaultSettings(p)
}

func (v *valueSet) set(params *Params, a assignment) error {
	p, rest, err := params.lookup(a.name)
	switch {
	case err != nil:
		return err
	case p.Global:
		return p.Settable()
	case p.Kind == ImageParam || p.Kind == SamplerParam:
		if v.textures == nil {
			v.textures = map[uint32][]textureSetting{}
		}
		v.textures[p.Binding] = v.settings(p)
		return setTextures(v.textures[p.Binding], p, rest, a.value, a.at)
	case p.Kind == BufferParam:
		if v.buffers == nil {
			v.buffers = map[uint32][]byte{}
		}
		data, err := p.growBuffer(v.buffers[p.Binding], a.value)
		if err == nil {
			v.buffers[p.Binding] = data
		}
		return err
	case p.Kind == ConstantParam && rest != "":
		return fmt.Errorf("%s: the constant %s has no parts", a.name, p.Name)
	case p.Kind == ConstantParam:
		return nil // already folded
	}
	if p.factorOf != nil {
		v.needMapped(params)
		_ = p.Encode(v.mapped, a.written()) // any fault is reported below
	}
	return p.Encode(v.uniforms, a.written())
}

// applyState gives a material its passes, each with its render state.
func (k *linking) applyState(m *Material, p *program) {
	m.Passes = slices.Clone(p.passes)
	for i := range m.Passes {
		pass := &k.template.passes[slices.Index(k.template.Passes, m.Passes[i].Name)]
		m.Passes[i].State = pass.stateWith(&k.def.State)
	}
	if s := k.def.State.apply(state.RenderState{}, AllState); !s.Valid() {
		k.Addf(k.def.at("state", ""), "the state holds an unknown setting")
	}
}
