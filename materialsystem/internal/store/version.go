package store

import (
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/sinter/sinter/materialsystem/internal/pipelines"
	"github.com/sinter/sinter/materialsystem/internal/shared"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/vulkan"
)

// Version is a linked material on the device. Only its pipelines change.
type Version struct {
	pipelines.Program

	form      form
	setLayout *vulkan.SetLayout // nil if no pass uses a set
	// described holds the bindings that descriptors fill, whether in the set or in the table.
	described []vulkan.Binding
	stride    uint32 // of its uniforms, or 0 if no pass reads any
	// own holds the material's textures and buffers, which an instance draws unless it chooses others.
	own   descriptors
	plain *selection // of no choices
	// globalTextures holds the globals that have bindings of their own.
	globalTextures []*material.Param
	// holders counts its owner, and the calls that are making selections of it with no lock held.
	holders atomic.Int32
}

// NewProgram returns a program to create pipelines from, with nothing put on the device. table may be nil.
func (s *Store) NewProgram(linked *material.Material, table *material.Table) (*pipelines.Program, error) {
	program := new(pipelines.Program)
	err := s.initProgram(program, linked, table)
	return program, err
}

func (s *Store) initProgram(program *pipelines.Program, linked *material.Material, table *material.Table) error {
	if table.HasRows() {
		return s.pipelines.Init(program, linked, table, pipelines.BindingsOf(table.Bindings))
	}
	return s.pipelines.Init(program, linked, table, boundBindings(linked.Params))
}

// newVersion creates a material's set layout, textures and buffers, but no pipelines.
func (m *Material) newVersion(linked *material.Material, table *material.Table) (*Version, error) {
	s := m.store
	v := &Version{form: s.pages}
	if table.HasRows() {
		v.form = s.table
	}
	v.holders.Store(1)
	if err := s.initProgram(&v.Program, linked, table); err != nil {
		return nil, err
	}
	if err := m.fill(v); err != nil {
		v.release()
		return nil, fmt.Errorf("%s: %w", linked.Name, err)
	}
	plain, err := chooser{store: s, version: v}.selection(nil)
	if err != nil {
		v.release()
		return nil, err
	}
	v.plain = plain
	return v, nil
}

func (m *Material) fill(v *Version) (err error) {
	s := m.store
	if len(v.Linked.Params.Layout.Bindings) == 0 {
		return nil
	}
	v.stride, err = v.form.stride(v.Linked.Params)
	if err != nil {
		return err
	}
	if err := s.layOut(v); err != nil {
		return err
	}
	v.own, err = s.describeTextures(v.Linked.Textures)
	if err != nil {
		return err
	}
	for _, b := range v.Linked.Buffers {
		// The key is by content, so that what shaders have written survives a reload.
		key := bufferKey{owner: m.serial, name: b.Param.Name, content: shared.DigestOf(b.Data)}
		d, err := s.describeBuffer(key, b.Param, b.Data)
		if err != nil {
			return err
		}
		v.own = append(v.own, d)
	}
	for _, block := range v.Linked.Params.GlobalBlocks {
		if !block.Active {
			continue
		}
		d, err := s.describeGlobalBlock(&block)
		if err != nil {
			return err
		}
		v.own = append(v.own, d)
	}
	v.globalTextures = globalTexturesOf(v.Linked.Params)
	slices.SortFunc(v.own, compareDescriptors)
	return nil
}

func (s *Store) layOut(v *Version) (err error) {
	var inSet []vulkan.Binding // with the device's count for an unbounded array
	if len(v.Bindings) > 0 {
		v.setLayout, err = s.device.NewSetLayout(v.Linked.Name, v.Bindings...)
		if err != nil {
			return err
		}
		inSet = v.setLayout.Bindings()
	}
	params := v.Linked.Params
	for _, b := range pipelines.BindingsOf(params.Layout) {
		if i := slices.IndexFunc(inSet, func(other vulkan.Binding) bool { return other.Binding == b.Binding }); i >= 0 {
			b = inSet[i]
		}
		if b.Binding != params.BlockBinding {
			v.described = append(v.described, b)
		}
	}
	return nil
}

// hold keeps the version open until a matching release. It reports false if it has closed.
func (v *Version) hold() bool {
	for n := v.holders.Load(); n > 0; n = v.holders.Load() {
		if v.holders.CompareAndSwap(n, n+1) {
			return true
		}
	}
	return false
}

// release does nothing on nil.
func (v *Version) release() {
	if v == nil || v.holders.Add(-1) > 0 {
		return
	}
	v.Close()
	v.plain.release()
	v.own.release()
	if v.setLayout != nil {
		v.setLayout.Close()
	}
}
