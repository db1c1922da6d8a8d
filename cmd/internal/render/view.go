package render

import (
	"fmt"
	"unsafe"

	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/shaders/scene"
	"github.com/sinter/sinter/vulkan"
)

const (
	frameBytes    = uint64(unsafe.Sizeof(scene.Frame{}))
	objectBytes   = uint32(unsafe.Sizeof(scene.Object{}))
	frameBindings = 3
)

// readers holds the stages that see each binding of set 0 in some template.
// Templates that agree on them can share a descriptor set.
type readers [frameBindings]reflect.Stage

func descriptorType(binding uint32) reflect.DescriptorType {
	if binding == scene.FrameBinding {
		return reflect.UniformBuffer
	}
	return reflect.CombinedImageSampler
}

// frameReaders refuses a template that asks for more than sinter/lit does.
func frameReaders(t *material.Template) (r readers, err error) {
	for set, layout := range t.Layout.Sets {
		for _, b := range layout.Bindings {
			if set > 0 || b.Binding >= frameBindings || b.Type != descriptorType(b.Binding) || b.Count != 1 || b.Size > frameBytes {
				return r, fmt.Errorf("the template %s takes %s (set %d, binding %d) from its engine", t.Name, b.Name, set, b.Binding)
			}
			r[b.Binding] = b.Stages
		}
	}
	for _, push := range t.Layout.PushRanges {
		if push.Offset+push.Size > objectBytes {
			return r, fmt.Errorf("the template %s takes %d bytes of push constants from its engine", t.Name, push.Offset+push.Size)
		}
	}
	return r, nil
}

// view is the frame as one camera sees it.
type view struct {
	frame     *vulkan.Buffer
	resources [frameBindings]vulkan.Resource
	sets      map[readers]*vulkan.DescriptorSet
}

// bind binds set 0 for the bound pipeline.
func (v *view) bind(commands *vulkan.Recorder, r readers) error {
	if r == (readers{}) {
		return nil
	}
	if v.sets[r] == nil {
		set, err := v.newSet(commands.Device(), r)
		if err != nil {
			return err
		}
		v.sets[r] = set
	}
	commands.BindSet(0, v.sets[r])
	return nil
}

func (v *view) newSet(device *vulkan.Device, r readers) (*vulkan.DescriptorSet, error) {
	var bindings []vulkan.Binding
	var writes []vulkan.Write
	for i, stages := range r {
		if binding := uint32(i); stages != 0 {
			bindings = append(bindings, vulkan.Binding{Binding: binding, Type: descriptorType(binding), Stages: stages})
			writes = append(writes, vulkan.Write{Binding: binding, Resource: v.resources[i]})
		}
	}
	layout, err := device.NewSetLayout("frame", bindings...)
	if err != nil {
		return nil, err
	}
	defer layout.Close()
	return layout.NewSet("frame", writes...)
}

func (v *view) close() {
	for _, set := range v.sets {
		set.Close()
	}
	v.frame.Close()
}
