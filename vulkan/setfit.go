package vulkan

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sinter/sinter/internal/vk"
	"github.com/sinter/sinter/reflect"
)

// Vulkan binds a set only for a layout that is defined exactly as its own, even
// if the set holds all that the pipeline reads. An engine has one frame set for
// pipelines that each take a part of it, so such a set is bound through a copy
// that has the pipeline's layout.

// setCopies holds a set's copies, one for each other layout that it was bound for.
type setCopies struct {
	mu sync.Mutex
	// list is replaced, never edited, so that recording reads it without a lock.
	list atomic.Pointer[[]*DescriptorSet]
}

func (c *setCopies) all() []*DescriptorSet {
	if list := c.list.Load(); list != nil {
		return *list
	}
	return nil
}

func (c *setCopies) find(layout *setLayout) *DescriptorSet {
	for _, copied := range c.all() {
		if copied.layout == layout {
			return copied
		}
	}
	return nil
}

func (s *DescriptorSet) closeParts() {
	s.copies.mu.Lock()
	defer s.copies.mu.Unlock()
	for _, copied := range s.copies.all() {
		copied.Close()
	}
	s.copies.list.Store(nil)
}

// lacks returns a binding of another layout that l's sets cannot fill.
func (l *setLayout) lacks(other *setLayout) (missing Binding, ok bool) {
	for _, wanted := range other.bindings {
		held, found := l.find(wanted.Binding)
		if !found || held.Type != wanted.Type || held.Count < wanted.Count {
			return wanted, true
		}
	}
	return Binding{}, false
}

// dynamicOffsets counts the offsets that binding one of l's sets takes.
func (l *setLayout) dynamicOffsets() (n uint32) {
	for _, b := range l.bindings {
		if b.Type == reflect.UniformBufferDynamic || b.Type == reflect.StorageBufferDynamic {
			n += b.Count
		}
	}
	return n
}

// fitTo returns s, or a copy of it, as a set that can be bound for a layout.
func (s *DescriptorSet) fitTo(layout *setLayout) (*DescriptorSet, error) {
	if s.layout == layout || slices.Equal(s.layout.bindings, layout.bindings) {
		return s, nil
	}
	if copied := s.copies.find(layout); copied != nil {
		return copied, nil
	}
	if missing, lacks := s.layout.lacks(layout); lacks {
		return nil, fmt.Errorf("the pipeline takes %d of %v at binding %d, which the set does not have; make the set from the pipeline's layout",
			missing.Count, missing.Type, missing.Binding)
	}
	if layout.borrowed || layout.grows() || s.layout.grows() || layout.dynamicOffsets() != s.layout.dynamicOffsets() {
		return nil, errors.New("its layout is not the pipeline's; make the set from the pipeline's layout")
	}
	return s.copyFor(layout)
}

func (s *DescriptorSet) copyFor(layout *setLayout) (*DescriptorSet, error) {
	s.copies.mu.Lock()
	defer s.copies.mu.Unlock()
	if copied := s.copies.find(layout); copied != nil {
		return copied, nil
	}
	copied, err := s.newSet(s.name, layout, 0, nil)
	if err != nil {
		return nil, err
	}
	var a vk.Arena
	defer a.Free()
	copies := make([]vk.CopyDescriptorSet, len(layout.bindings))
	for i, b := range layout.bindings {
		copies[i] = *vk.Put(&a, vk.CopyDescriptorSet{
			SrcSet: s.handle, SrcBinding: b.Binding, DstSet: copied.handle, DstBinding: b.Binding, DescriptorCount: b.Count,
		})
	}
	s.dev.vk.UpdateDescriptorSets(0, nil, count(copies), vk.Array(&a, copies))
	list := append(slices.Clone(s.copies.all()), copied)
	s.copies.list.Store(&list)
	return copied, nil
}

// updateCopies applies writes, which s has accepted, to the copies that have their bindings.
func (s *DescriptorSet) updateCopies(writes []Write) error {
	for _, copied := range s.copies.all() {
		held := slices.DeleteFunc(slices.Clone(writes), func(w Write) bool {
			b, found := copied.layout.find(w.Binding)
			return !found || w.Element >= b.Count
		})
		if err := copied.update(held); err != nil {
			return err
		}
	}
	return nil
}
