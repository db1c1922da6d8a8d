package materialsystem

import (
	"context"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/vulkan"
)

// Layout is the host's part of a template's pipeline layouts. It must hold all
// that the template declares.
type Layout struct {
	// Sets come from [vulkan.Device.AdoptSetLayout] or NewSetLayout. The host
	// keeps them open until the system is closed.
	Sets []*vulkan.SetLayout
	Push []vulkan.PushRange
}

// digest identifies content.
type digest = [16]byte

func appendWords(key []byte, words ...uint64) []byte {
	for _, word := range words {
		key = binary.LittleEndian.AppendUint64(key, word)
	}
	return key
}

func digestOf(key []byte) digest { return xxh3.Hash128(key).Bytes() }

// engine is the sets and push ranges that a template's materials have in common.
type engine struct {
	Layout
	adopted  bool
	layout   *vulkan.PipelineLayout
	declared *reflect.PipelineLayout
	// key is equal for engines that Vulkan takes as the same.
	key digest
}

// engines holds an engine for each template. They never change, since the host
// has made its own sets to fit.
type engines struct {
	mu     sync.Mutex
	byName map[string]*engine
}

func templateName(name string) string { return strings.TrimSuffix(cleanPath(name), ".toml") }

func reflectLayouts(layouts map[string]Layout) (map[string]*reflect.PipelineLayout, error) {
	all := map[string]*reflect.PipelineLayout{}
	for name, layout := range layouts {
		sets := make([]reflect.SetLayout, len(layout.Sets))
		for i, set := range layout.Sets {
			if set == nil {
				return nil, fmt.Errorf("set %d of the layout for %s is nil; give an empty set layout instead", i, name)
			}
			for _, b := range set.Bindings() {
				sets[i].Bindings = append(sets[i].Bindings, reflect.Binding{Binding: b.Binding, Type: b.Type, Count: b.Count, Stages: b.Stages, Unbounded: b.Unbounded})
			}
		}
		all[name] = &reflect.PipelineLayout{Sets: sets, PushRanges: layout.Push}
	}
	return all, nil
}

// Layout returns the engine's part of every pipeline layout of a template: its
// sets, from which the engine can make its own, and its push ranges. What is bound
// with it stays bound from one material to the next. It belongs to the system.
func (s *System) Layout(ctx context.Context, template string) (*vulkan.PipelineLayout, error) {
	if err := s.enter(); err != nil {
		return nil, err
	}
	defer s.busy.Done()
	ctx, cancel := s.untilClosed(ctx)
	defer cancel()
	var t *material.Template
	if _, err := s.read(ctx, func(l *material.Loader) (err error) {
		t, err = l.Template(ctx, template)
		return err
	}); err != nil {
		return nil, err
	}
	e, err := s.engineOf(t)
	if err != nil {
		return nil, err
	}
	return e.layout, nil
}

func (s *System) engineOf(t *material.Template) (*engine, error) {
	s.engines.mu.Lock()
	defer s.engines.mu.Unlock()
	name := templateName(t.Name)
	if e := s.engines.byName[name]; e != nil {
		if problem := e.misfit(t.Layout); problem != "" {
			return nil, &material.Error{File: t.Name, Err: fmt.Errorf("%s, and the running engine was set up for the old layout; undo that, or restart", problem)}
		}
		return e, nil
	}
	e := &engine{declared: t.Layout}
	if err := s.createEngine(e, name); err != nil {
		e.close()
		return nil, fmt.Errorf("template %s: %w", name, err)
	}
	if s.engines.byName == nil {
		s.engines.byName = map[string]*engine{}
	}
	s.engines.byName[name] = e
	return e, nil
}

func (s *System) createEngine(e *engine, name string) (err error) {
	for given, layout := range s.options.Layouts {
		if templateName(given) == name {
			e.Sets, e.adopted = layout.Sets, true
		}
	}
	for i := len(e.Sets); i < len(e.declared.Sets); i++ {
		set, err := s.device.NewSetLayout(fmt.Sprintf("%s set %d", name, i), bindingsOf(e.declared.Sets[i])...)
		if err != nil {
			return err
		}
		e.Sets = append(e.Sets, set)
	}
	e.Push = append([]vulkan.PushRange{}, e.declared.PushRanges...) // nil would leave them to the shaders
	if e.layout, err = s.device.NewPipelineLayout(vulkan.LayoutDesc{Name: name, Sets: e.Sets, Push: e.Push}); err != nil {
		return err
	}
	// The device shares equal layouts, so while this one is open its handle stands for its content.
	e.key = digestOf(appendWords(nil, e.layout.Handle()))
	return nil
}

func bindingsOf(set reflect.SetLayout) []vulkan.Binding {
	bindings := make([]vulkan.Binding, len(set.Bindings))
	for i, b := range set.Bindings {
		bindings[i] = vulkan.Binding{Binding: b.Binding, Type: b.Type, Stages: b.Stages, Count: b.Count, Unbounded: b.Unbounded}
		if b.Unbounded {
			bindings[i].Count = 0 // the device's choice
		}
	}
	return bindings
}

// misfit says how a newer layout of the template differs in a way that the host would notice.
func (e *engine) misfit(newer *reflect.PipelineLayout) string {
	old := e.declared
	switch {
	case newer == old:
		return ""
	case len(newer.Sets) != len(old.Sets):
		return fmt.Sprintf("the template now has %d engine sets, not %d", len(newer.Sets), len(old.Sets))
	case !slices.Equal(newer.PushRanges, old.PushRanges):
		return "the template's push constants have changed in size or stages"
	}
	for i, set := range newer.Sets {
		if !slices.Equal(bindingsOf(set), bindingsOf(old.Sets[i])) {
			return fmt.Sprintf("the bindings of the engine's set %d have changed", i)
		}
		for j, b := range set.Bindings {
			if before := old.Sets[i].Bindings[j].Size; b.Size > before {
				return fmt.Sprintf("the engine's block %s has grown from %d to %d bytes", b.Name, before, b.Size)
			}
		}
	}
	return ""
}

func (e *engine) close() {
	if e.layout != nil {
		e.layout.Close()
	}
	if !e.adopted {
		for _, set := range e.Sets {
			set.Close()
		}
	}
}

func (es *engines) close() {
	for _, e := range es.byName {
		e.close()
	}
	es.byName = nil
}
