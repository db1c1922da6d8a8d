package pipelines

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/sinter/sinter/materialsystem/internal/snapshot"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/vulkan"
)

// Engine is the sets and push ranges that a template's materials have in common.
// It never changes, since the host has made its own sets to fit.
type Engine struct {
	// Layout holds the engine's part alone. The device shares equal layouts, so
	// engines that Vulkan takes as the same have the same handle.
	Layout *vulkan.PipelineLayout

	sets     []*vulkan.SetLayout
	push     []vulkan.PushRange
	isHosts  bool // the host owns the set layouts
	declared *reflect.PipelineLayout
}

// engines holds an engine for each template.
type engines struct {
	device   *vulkan.Device
	hostSets map[string][]*vulkan.SetLayout

	mu         sync.Mutex
	byTemplate map[string]*Engine
}

func templateName(name string) string { return strings.TrimSuffix(snapshot.Clean(name), ".toml") }

// Engine returns a template's engine. It refuses a template that has changed in a
// way that the running host would notice.
func (r *Registry) Engine(t *material.Template) (*Engine, error) {
	all := &r.engines
	all.mu.Lock()
	defer all.mu.Unlock()
	name := templateName(t.Name)
	if e := all.byTemplate[name]; e != nil {
		if problem := e.misfit(t.Layout); problem != "" {
			return nil, &material.Error{File: t.Name, Err: fmt.Errorf("%s, and the running engine was set up for the old layout; undo that, or restart", problem)}
		}
		return e, nil
	}
	e := &Engine{declared: t.Layout}
	if err := all.create(e, name); err != nil {
		e.close()
		return nil, fmt.Errorf("template %s: %w", name, err)
	}
	all.byTemplate[name] = e
	return e, nil
}

func (all *engines) create(e *Engine, template string) (err error) {
	for name, sets := range all.hostSets {
		if templateName(name) == template {
			e.sets = sets
			e.isHosts = true
		}
	}
	for i := len(e.sets); i < len(e.declared.Sets); i++ {
		set, err := all.device.NewSetLayout(fmt.Sprintf("%s set %d", template, i), BindingsOf(e.declared.Sets[i])...)
		if err != nil {
			return err
		}
		e.sets = append(e.sets, set)
	}
	e.push = append([]vulkan.PushRange{}, e.declared.PushRanges...) // nil would leave them to the shaders
	e.Layout, err = all.device.NewPipelineLayout(vulkan.LayoutDesc{Name: template, Sets: e.sets, Push: e.push})
	return err
}

// BindingsOf returns the bindings to create a reflected set with.
func BindingsOf(set reflect.SetLayout) []vulkan.Binding {
	bindings := make([]vulkan.Binding, len(set.Bindings))
	for i, b := range set.Bindings {
		bindings[i] = b.Bare()
		if b.Unbounded {
			bindings[i].Count = 0 // the device's choice
		}
	}
	return bindings
}

// misfit says how a newer layout of the template differs in a way that the host would notice.
func (e *Engine) misfit(newer *reflect.PipelineLayout) string {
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
		if !slices.Equal(BindingsOf(set), BindingsOf(old.Sets[i])) {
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

func (e *Engine) close() {
	if e.Layout != nil {
		e.Layout.Close()
	}
	if !e.isHosts {
		for _, set := range e.sets {
			set.Close()
		}
	}
}

func (all *engines) close() {
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, e := range all.byTemplate {
		e.close()
	}
	clear(all.byTemplate)
}
