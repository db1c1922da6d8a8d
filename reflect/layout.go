package reflect

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/sinter/sinter/vulkan/state"
)

// MaxSets is the most descriptor sets that a [PipelineLayout] may have. Devices
// allow from 4 to about 32.
const MaxSets = 1024

// PipelineLayout describes a VkPipelineLayout. It belongs to the caller of
// [Merge], who may change it, for instance to give an unbounded array its count.
type PipelineLayout struct {
	// Sets is indexed by set number. Sets that no stage uses are empty.
	Sets []SetLayout
	// PushRanges names each stage at most once.
	PushRanges []PushRange
	// Needs lists what the stages, and joining them, need of a device.
	Needs []Requirement
}

// SetLayout describes a VkDescriptorSetLayout.
type SetLayout struct {
	// Bindings are in rising order.
	Bindings []Binding
}

// Binding describes a VkDescriptorSetLayoutBinding, and what the shaders do with it.
// If it is Unbounded its Count is only a minimum, often 0, and the host must choose the real one.
type Binding = state.Binding

// PushRange is a VkPushConstantRange.
type PushRange struct {
	Stages       Stage
	Offset, Size uint32
}

// ConflictError reports two variables in use at one binding that no single
// descriptor can serve.
type ConflictError struct {
	Set, Binding uint32
	Resources    [2]*Resource
	EntryPoints  [2]*EntryPoint
}

func (e *ConflictError) Error() string {
	a, b := e.Resources[0], e.Resources[1]
	where := ""
	if e.EntryPoints[0] != e.EntryPoints[1] {
		where = fmt.Sprintf(" in %v", e.EntryPoints[0])
	}
	return fmt.Sprintf("%s: set %d binding %d is both %s (%v)%s and %s (%v) in %v %q; give one of them another binding",
		e.EntryPoints[1].moduleName(), e.Set, e.Binding, a.Label(), a.Descriptor, where,
		b.Label(), b.Descriptor, e.EntryPoints[1].Stage, e.EntryPoints[1].Name)
}

func (e *EntryPoint) moduleName() string {
	if e.Module == nil {
		return "shader"
	}
	return e.Module.Name
}

// Merge returns the layout of a pipeline made of some entry points, in any
// order, from what they statically use. It reports every [ConflictError], and
// every [InterfaceError] between one graphics stage and the next.
func Merge(stages ...*EntryPoint) (*PipelineLayout, error) {
	layout, err := LayoutOf(stages...)
	needs, mismatches := matchStages(stages)
	if err = errors.Join(err, mismatches); err != nil {
		return nil, err
	}
	layout.addNeeds(needs)
	return layout, nil
}

// LayoutOf is [Merge] for entry points that need not form one pipeline, such as
// those of several that are to share a layout. It matches no interfaces.
func LayoutOf(entries ...*EntryPoint) (*PipelineLayout, error) {
	layout := new(PipelineLayout)
	var uses []use
	for _, e := range entries {
		for _, r := range e.Resources {
			if r.Set >= MaxSets {
				return nil, fmt.Errorf("%s: %s is in set %d, over the limit of %d sets", e.moduleName(), r.Label(), r.Set, MaxSets)
			}
			uses = append(uses, use{r, e})
		}
		layout.addNeeds(e.Needs)
	}
	slices.SortStableFunc(uses, compareSlots)
	if len(uses) > 0 {
		layout.Sets = make([]SetLayout, uses[len(uses)-1].Set+1)
	}
	var errs []error
	for len(uses) > 0 {
		n := 1
		for n < len(uses) && compareSlots(uses[0], uses[n]) == 0 {
			n++
		}
		binding, err := mergeAliases(uses[:n])
		set := &layout.Sets[uses[0].Set]
		set.Bindings, errs, uses = append(set.Bindings, binding), append(errs, err), uses[n:]
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	layout.PushRanges = pushRanges(entries)
	return layout, nil
}

func (l *PipelineLayout) addNeeds(needs []Requirement) {
	for _, need := range needs {
		if !slices.ContainsFunc(l.Needs, func(r Requirement) bool { return r.Cause == need.Cause }) {
			l.Needs = append(l.Needs, need)
		}
	}
}

type use struct {
	*Resource
	by *EntryPoint
}

func compareSlots(a, b use) int {
	return cmp.Or(cmp.Compare(a.Set, b.Set), cmp.Compare(a.Binding, b.Binding))
}

func mergeAliases(uses []use) (Binding, error) {
	first := uses[0]
	b := Binding{Binding: first.Binding, Type: first.Descriptor, Name: first.Label()}
	for _, u := range uses {
		if u.Descriptor.IsAccelerationStructure() && b.Type.IsAccelerationStructure() {
			b.Type = min(b.Type, u.Descriptor) // the KHR one, if any stage needs it
		} else if u.Descriptor != b.Type {
			// A combined image sampler also serves a sampler and a sampled image.
			if max(u.Descriptor, b.Type) > SampledImage {
				return b, &ConflictError{first.Set, first.Binding, [2]*Resource{first.Resource, u.Resource}, [2]*EntryPoint{first.by, u.by}}
			}
			b.Type = CombinedImageSampler
		}
		b.Count, b.Size = max(b.Count, u.Count), max(b.Size, u.Type.Size)
		b.Unbounded = b.Unbounded || u.Sizing == Unbounded
		b.Stages |= u.by.Stage
		b.Access |= u.Access
	}
	return b, nil
}

// pushRanges gives each stage one range, and joins the stages whose ranges are equal.
func pushRanges(entries []*EntryPoint) []PushRange {
	type span struct{ start, end uint32 }
	spans := map[Stage]span{}
	for _, e := range entries {
		if p := e.PushBlock; p != nil && p.Size > 0 {
			s, ok := spans[e.Stage]
			if !ok {
				s.start = p.Offset
			}
			spans[e.Stage] = span{min(s.start, p.Offset), max(s.end, p.Offset+p.Size)}
		}
	}
	var ranges []PushRange
	for _, stage := range slices.Sorted(maps.Keys(spans)) {
		offset, size := spans[stage].start, spans[stage].end-spans[stage].start
		if i := slices.IndexFunc(ranges, func(r PushRange) bool { return r.Offset == offset && r.Size == size }); i >= 0 {
			ranges[i].Stages |= stage
		} else {
			ranges = append(ranges, PushRange{stage, offset, size})
		}
	}
	return ranges
}
