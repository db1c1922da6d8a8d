package materialsystem

import (
	"cmp"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/vulkan"
	"github.com/sinter/sinter/vulkan/state"
)

// version is a linked material on the device. Only its pipelines change.
type version struct {
	// bound holds, by Pass.lane, those of prepared that have a pipeline and have been
	// bound. Each pointer on the way to a pipeline costs a draw loop a cache miss.
	bound [lanes]atomic.Pointer[prepared]
	// prepared is replaced, never edited, so that it is read without a lock.
	// Writers hold readiness.mu, which guards closed too.
	prepared atomic.Pointer[[]*prepared]
	closed   bool

	program
	file        string   // that it was loaded from, if any
	code        []digest // of each pass
	setLayout   *vulkan.SetLayout
	descriptors descriptors // of an instance that has chosen none of its own
	setKey      digest      // of those
	stride      uint32      // of its uniforms, or 0 if no pass reads any
}

// program is as much of a version as pipelines are made from.
type program struct {
	linked    *material.Material
	engine    *engine
	bindings  []vulkan.Binding // of the material's set
	layoutKey digest           // of those
}

func (s *System) programOf(linked *material.Material) (program, error) {
	engine, err := s.engineOf(linked.Template)
	if err != nil {
		return program{}, err
	}
	p := program{linked: linked, engine: engine, bindings: bindingsOf(linked.Params.Layout)}
	var key []byte
	for i := range p.bindings {
		b := &p.bindings[i]
		if b.Binding == 0 && linked.Params.HasBlock {
			b.Type = reflect.UniformBufferDynamic
		}
		key = appendWords(key, uint64(b.Binding), uint64(b.Type), uint64(b.Stages), uint64(b.Count))
	}
	p.layoutKey = digestOf(key)
	return p, nil
}

// newVersion creates a material's set layout, textures and buffers, but no pipelines.
func (s *System) newVersion(m *Material, linked *material.Material, file string) (*version, error) {
	program, err := s.programOf(linked)
	if err != nil {
		return nil, err
	}
	v := &version{program: program, file: file}
	v.prepared.Store(new([]*prepared))
	for i := range linked.Passes {
		v.code = append(v.code, s.codeOf(&v.program, &linked.Passes[i]))
	}
	if err := s.fill(v, m); err != nil {
		s.closeVersion(v)
		return nil, fmt.Errorf("%s: %w", linked.Name, err)
	}
	return v, nil
}

func (s *System) fill(v *version, m *Material) (err error) {
	params := v.linked.Params
	if len(v.bindings) == 0 {
		return nil
	}
	if params.HasBlock {
		if most := s.device.Limits().MaxUniformRange; uint64(params.BlockSize) > most {
			return &vulkan.LimitError{User: "its block of uniforms", Limit: "maxUniformBufferRange", Need: uint64(params.BlockSize), Have: most}
		}
		v.stride = s.uniforms.stride(params.BlockSize)
	}
	if v.setLayout, err = s.device.NewSetLayout(v.linked.Name, v.bindings...); err != nil {
		return err
	}
	if v.descriptors, err = s.describeTextures(v.linked.Textures); err != nil {
		return err
	}
	for _, b := range v.linked.Buffers {
		// By content, so that what shaders have written survives a reload.
		d, err := s.describeBuffer(bufferKey{m.serial, b.Param.Name, digestOf(b.Data)}, b.Param, b.Data)
		if err != nil {
			return err
		}
		v.descriptors = append(v.descriptors, d)
	}
	slices.SortFunc(v.descriptors, compareDescriptors)
	v.setKey = v.keyOf(v.descriptors)
	return nil
}

func (s *System) closeVersion(v *version) {
	if v == nil {
		return
	}
	s.readiness.forget(v)
	v.descriptors.release()
	if v.setLayout != nil {
		v.setLayout.Close()
	}
}

// descriptor is what one element of a binding points at.
type descriptor struct {
	vulkan.Write
	// claim is nil for the host's resources, which have an epoch instead.
	claim claim
	epoch uint64
	// texture is kept if its picture may have to be made again, for another use of its alpha.
	texture *material.BoundTexture
	// isDefault marks the image that the texture's declaration names.
	isDefault bool
}

type descriptors []descriptor

func compareDescriptors(a, b descriptor) int {
	return cmp.Or(cmp.Compare(a.Binding, b.Binding), cmp.Compare(a.Element, b.Element))
}

func (ds descriptors) retain() {
	for _, d := range ds {
		if d.claim != nil {
			d.claim.retain()
		}
	}
}

func (ds descriptors) release() {
	for _, d := range ds {
		if d.claim != nil {
			d.claim.release()
		}
	}
}

// keyOf identifies a set of v's layout that holds some descriptors, which are in order.
func (v *version) keyOf(ds descriptors) digest {
	key := append(make([]byte, 0, 512), v.layoutKey[:]...)
	key = appendWords(key, uint64(v.linked.Params.BlockSize))
	for _, d := range ds {
		r := d.Resource
		key = appendWords(key, uint64(d.Binding)<<32|uint64(d.Element), d.epoch,
			r.Buffer, r.Offset, r.Size, r.View, uint64(r.Layout), r.Sampler, r.AccelerationStructure)
	}
	return digestOf(key)
}

func (s *System) describeTextures(textures []material.BoundTexture) (ds descriptors, err error) {
	for _, t := range textures {
		d := descriptor{Write: vulkan.Write{Binding: t.Param.Binding, Element: uint32(t.Element)}}
		var sampler uint64
		if t.Param.Descriptor != reflect.SampledImage {
			sampler, err = s.sampler(t.Sampler)
		}
		if d.Resource.Sampler = sampler; err == nil && t.Picture != nil {
			var texture *shared[digest, *vulkan.Texture]
			if texture, err = s.texture(t.Picture); err == nil {
				d.Resource, d.claim = texture.value.With(sampler), texture
			}
			d.isDefault = !t.IsGiven()
			if t.DependsOnUse() {
				d.texture = &t
			}
		}
		if err != nil {
			ds.release()
			return nil, fmt.Errorf("%s: %w", t.Param.Name, err)
		}
		ds = append(ds, d)
	}
	return ds, nil
}

func (s *System) sampler(desc vulkan.SamplerDesc) (uint64, error) {
	if desc.Anisotropy == 0 && desc.Min == state.Linear && desc.Mag == state.Linear && desc.Compare == 0 {
		desc.Anisotropy = s.options.Anisotropy
	}
	return s.device.Sampler(desc)
}

func (s *System) texture(p *material.Picture) (*shared[digest, *vulkan.Texture], error) {
	return s.textures.claim(p.Key, func() (*vulkan.Texture, error) {
		pixels, err := p.Pixels(s.device.CanFilter(vulkan.RGBA16))
		if err != nil {
			return nil, err
		}
		return s.device.NewTexture(vulkan.TextureDesc{
			Name: p.Name, Kind: vulkan.TextureKind(p.Shape), Format: vulkan.Format(pixels.Format),
			Width: p.Width, Height: p.Height, Layers: p.Layers, Levels: pixels.Levels,
		})
	})
}

// bufferKey identifies a storage buffer. Shaders may write one, so it is never
// shared beyond its owner, which is a material or a value of an instance.
type bufferKey struct {
	owner   uint64
	name    string
	content digest
}

func (s *System) describeBuffer(key bufferKey, p *material.Param, data []byte) (descriptor, error) {
	buffer, err := s.buffers.claim(key, func() (*vulkan.Buffer, error) {
		if len(data) == 0 {
			data = []byte{0} // a descriptor cannot be empty, but this holds no element
		}
		if most := s.device.Limits().MaxStorageRange; uint64(len(data)) > most {
			return nil, &vulkan.LimitError{User: p.Name, Limit: "maxStorageBufferRange", Need: uint64(len(data)), Have: most}
		}
		return s.device.NewBuffer(vulkan.BufferDesc{Name: p.Name, Usage: vulkan.StorageUsage, Data: data})
	})
	if err != nil {
		return descriptor{}, err
	}
	write := vulkan.Write{Binding: p.Binding, Element: uint32(max(p.Element, 0)), Resource: buffer.value.Range(0, 0)}
	return descriptor{Write: write, claim: buffer}, nil
}
