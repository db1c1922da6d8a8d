package materialsystem

import (
	"context"
	"fmt"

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

func reflectLayouts(layouts map[string]Layout) (map[string]*reflect.PipelineLayout, error) {
	all := map[string]*reflect.PipelineLayout{}
	for name, layout := range layouts {
		sets := make([]reflect.SetLayout, len(layout.Sets))
		for i, set := range layout.Sets {
			if set == nil {
				return nil, fmt.Errorf("set %d of the layout for %s is nil; give an empty set layout instead", i, name)
			}
			sets[i].Bindings = set.Bindings()
		}
		all[name] = &reflect.PipelineLayout{Sets: sets, PushRanges: layout.Push}
	}
	return all, nil
}

func setsOf(layouts map[string]Layout) map[string][]*vulkan.SetLayout {
	sets := map[string][]*vulkan.SetLayout{}
	for template, layout := range layouts {
		sets[template] = layout.Sets
	}
	return sets
}

// Layout returns the engine's part of every pipeline layout of a template: its
// sets, from which the engine can make its own, and its push ranges. What is bound
// with it stays bound from one material to the next. It belongs to the system.
func (s *System) Layout(ctx context.Context, template string) (layout *vulkan.PipelineLayout, err error) {
	err = s.lifetime.run(ctx, func(ctx context.Context) error {
		loaded, err := s.files.Now().Template(ctx, template)
		if err != nil {
			return err
		}
		engine, err := s.pipelines.Engine(loaded)
		if err != nil {
			return err
		}
		layout = engine.Layout
		return nil
	})
	return layout, err
}
