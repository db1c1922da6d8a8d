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

	setLayout *vulkan.SetLayout // nil if no pass uses a set
	stride    uint32            // of its uniforms, or 0 if no pass reads any
	// own holds the material's textures and buffers, which an instance draws unless it chooses others.
	own   descriptors
	plain *selection // of no choices
	// globalTextures holds the globals that have bindings of their own.
	globalTextures []*material.Param
	// holders counts its owner, and the calls that are making selections of it with no lock held.
	holders atomic.Int32
}

// NewProgram returns a program to create pipelines from, with nothing put on the device.
func (s *Store) NewProgram(linked *material.Material) (*pipelines.Program, error) {
	program := new(pipelines.Program)
	err := s.pipelines.Init(program, linked, s.form.bindings(linked.Params))
	return program, err
}

// newVersion creates a material's set layout, textures and buffers, but no pipelines.
func (m *Material) newVersion(linked *material.Material) (*Version, error) {
	s := m.store
	v := new(Version)
	v.holders.Store(1)
	if err := s.pipelines.Init(&v.Program, linked, s.form.bindings(linked.Params)); err != nil {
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
	if len(v.Bindings) == 0 {
		return nil
	}
	v.stride, err = s.form.stride(v.Linked.Params)
	if err != nil {
		return err
	}
	v.setLayout, err = s.device.NewSetLayout(v.Linked.Name, v.Bindings...)
	if err != nil {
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
