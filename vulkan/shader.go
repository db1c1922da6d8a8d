package vulkan

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	goreflect "reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/sinter/sinter/internal/vk"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/spirv"
)

// Shader is one stage of a pipeline.
type Shader struct {
	Module *spirv.Module
	// Entry names the entry point, and Stage gives its stage. Either is needed
	// only to choose among several.
	Entry string
	Stage reflect.Stage
	// Constants gives values to specialisation constants.
	Constants spirv.Overrides
	// Reflection, if the caller has it, saves reflecting Module again. It must be
	// that of Module with Constants.
	Reflection *reflect.Module
}

// stage is a shader that has been reflected and that the device can run.
type stage struct {
	Shader
	entry *reflect.EntryPoint
}

func entryPoints(stages []stage) []*reflect.EntryPoint {
	entries := make([]*reflect.EntryPoint, len(stages))
	for i, s := range stages {
		entries[i] = s.entry
	}
	return entries
}

func (d *Device) prepare(shaders []Shader, kinds reflect.Stage) ([]stage, error) {
	stages, errs := make([]stage, len(shaders)), make([]error, len(shaders))
	for i, shader := range shaders {
		stages[i], errs[i] = d.prepareStage(shader, kinds)
	}
	return stages, errors.Join(errs...)
}

// prepareStage finds a shader's entry point among some kinds, or any if kinds is 0.
func (d *Device) prepareStage(shader Shader, kinds reflect.Stage) (stage, error) {
	if shader.Module == nil {
		return stage{}, errors.New("a shader has no Module")
	}
	m := shader.Reflection
	if m == nil {
		var err error
		if m, err = reflect.With(shader.Module, shader.Constants); err != nil {
			return stage{}, err
		}
	}
	entry, err := m.EntryPoint(shader.Entry, cmp.Or(shader.Stage&kinds, kinds, shader.Stage))
	if err != nil {
		return stage{}, err
	}
	err = errors.Join(d.checkNeeds(m.Name+": ", entry.Stage, entry.Needs), d.checkStageLimits(entry))
	return stage{shader, entry}, err
}

// checkNeeds reports each requirement that the device does not meet.
func (d *Device) checkNeeds(prefix string, kind reflect.Stage, needs []reflect.Requirement) error {
	var errs []error
	for _, need := range needs {
		if len(need.AnyOf) == 0 {
			errs = append(errs, fmt.Errorf("%s%v", prefix, need))
		} else if !slices.ContainsFunc(need.AnyOf, func(e reflect.Enabler) bool { return d.meets(e, kind) }) {
			ways := make([]string, len(need.AnyOf))
			for i, e := range need.AnyOf {
				ways[i] = cmp.Or(e.Feature, e.Extension, e.String())
			}
			errs = append(errs, d.unsupported(prefix+need.Cause, ways...))
		}
	}
	return errors.Join(errs...)
}

func (d *Device) meets(e reflect.Enabler, kind reflect.Stage) bool {
	switch e.Property {
	case "":
		return d.enabled[e.Feature] || d.enabled[e.Extension] || e.Version != 0 && d.version >= Version(e.Version)
	case "subgroupSupportedOperations":
		return d.subgroup.SupportedOperations&e.Mask != 0 && d.subgroup.SupportedStages&uint32(kind) != 0
	}
	field := goreflect.ValueOf(d.floatControls).FieldByName(strings.ToUpper(e.Property[:1]) + e.Property[1:])
	return field.IsValid() && field.Uint()&uint64(e.Mask) != 0
}

// specialisation returns the values of those constants that the module has.
func (s *stage) specialisation(a *vk.Arena) *vk.SpecializationInfo {
	var entries []vk.SpecializationMapEntry
	var data []byte
	for _, c := range s.entry.Module.Constants {
		_, given := s.Constants[c.ConstantID]
		if given && !slices.ContainsFunc(entries, func(e vk.SpecializationMapEntry) bool { return e.ConstantID == c.ConstantID }) {
			entries = append(entries, vk.SpecializationMapEntry{ConstantID: c.ConstantID, Offset: count(data), Size: uintptr(c.Value.Type.Width / 8)})
			data = binary.LittleEndian.AppendUint64(data, c.Value.Bits)
		}
	}
	if len(entries) == 0 {
		return nil
	}
	return vk.Put(a, vk.SpecializationInfo{
		MapEntryCount: count(entries), PMapEntries: vk.Array(a, entries), DataSize: uintptr(len(data)), PData: unsafe.Pointer(vk.Array(a, data)),
	})
}

// reflectLayout returns the bindings of each set that stages use, and their push ranges.
func (d *Device) reflectLayout(stages []stage) ([][]Binding, []PushRange, error) {
	layout, err := reflect.LayoutOf(entryPoints(stages)...)
	if err != nil {
		return nil, nil, err
	}
	sets := make([][]Binding, len(layout.Sets))
	for i, set := range layout.Sets {
		for _, b := range set.Bindings {
			sets[i] = append(sets[i], b.Bare())
		}
		for j := range sets[i] {
			if b := &sets[i][j]; b.Unbounded {
				b.Count = max(b.Count, d.unboundedCapacity(b.Type, sets[i]))
			}
		}
	}
	return sets, layout.PushRanges, nil
}

// checkStages reports everything that stages use and a layout does not give them.
func checkStages(stages []stage, sets []*setLayout, push []PushRange) error {
	var errs []error
	for _, s := range stages {
		e := s.entry
		for _, r := range e.Resources {
			if problem := mismatch(r, e.Stage, sets); problem != "" {
				errs = append(errs, fmt.Errorf("%s: %s (%v, set %d, binding %d) does not fit the layout: %s", e.Module.Name, r.Label(), r.Descriptor, r.Set, r.Binding, problem))
			}
		}
		if p := e.PushBlock; p != nil && p.Size > 0 && !slices.ContainsFunc(push, func(r PushRange) bool {
			return r.Stages&e.Stage != 0 && r.Offset <= p.Offset && p.Offset+p.Size <= r.Offset+r.Size
		}) {
			errs = append(errs, fmt.Errorf("%s: push constants do not fit the layout: no range gives bytes %d to %d to the %v stage", e.Module.Name, p.Offset, p.Offset+p.Size, e.Stage))
		}
	}
	return errors.Join(errs...)
}

// mismatch says why sets cannot serve a resource in a stage, or nothing if they can.
func mismatch(r *reflect.Resource, kind reflect.Stage, sets []*setLayout) string {
	if r.Set >= count(sets) {
		return fmt.Sprintf("it has %d sets", len(sets))
	}
	b, ok := sets[r.Set].find(r.Binding)
	switch {
	case !ok:
		return "that set has no such binding"
	case !b.Type.Serves(r.Descriptor):
		return fmt.Sprintf("that binding has type %v", b.Type)
	case b.Stages&kind == 0:
		return fmt.Sprintf("that binding is for %v, not %v", b.Stages, kind)
	case b.Count < r.Count:
		return fmt.Sprintf("that binding has %d elements, not %d", b.Count, r.Count)
	}
	return ""
}
