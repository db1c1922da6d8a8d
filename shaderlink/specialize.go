package shaderlink

import (
	"fmt"
	"maps"
	goreflect "reflect"
	"slices"
	"strconv"

	"github.com/sinter/sinter/internal/needs"
	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/shaderlink/internal/specialize"
	"github.com/sinter/sinter/shaderlink/internal/upgrade"
	"github.com/sinter/sinter/spirv"
)

// Specialization says which specialisation constants to fix. [Specialize] only
// reads it, so concurrent calls may share one.
type Specialization struct {
	// Values sets constants by name, or by constant id in decimal. A value is a
	// Go boolean or number, a [spirv.Scalar], or text such as "true" or "0x10".
	// An unknown key is an error, and so is a value that the type cannot hold.
	Values map[string]any
	// Overrides sets constants by id to raw bits, as a VkSpecializationInfo
	// does, and ignores an id that the module lacks. Values wins over it.
	Overrides spirv.Overrides
	// Freeze fixes every other constant at its default. Without it they stay
	// specialisation constants, for a later call or for the pipeline to set.
	Freeze bool
}

// Specialize returns m with constants fixed. It folds what is computed from
// them, and removes the branches, switch cases and loops that can no longer
// run. Then it removes the functions, variables and descriptors that nothing
// uses and, from a linked module, the capabilities that only they needed. A
// stage's inputs and outputs stay. If there is no constant to fix, it returns m
// itself.
//
// m need not be linked. If it is not, its exports stay, with the imports that
// they still reach, and every id that is left keeps its number.
//
// It refuses values that give an array or a workgroup a size below 1, or that
// make an array in a block, an input or an output overlap what follows it.
func Specialize(m *spirv.Module, s Specialization) (*spirv.Module, error) {
	overrides, err := s.resolve(m)
	if err != nil {
		return nil, err
	}
	whole, openArrays := m, spv.UseOfOpenArrays(m)
	if openArrays == spv.HoldsOpenArrays {
		whole, err = upgrade.WholeCopies(m)
		if err != nil {
			return nil, asBadModule(m, err)
		}
	}
	result, err := specialize.Module(whole, overrides, s.Freeze)
	if err != nil {
		return nil, err
	}
	if result == whole {
		return m, nil
	}
	if openArrays != spv.NoOpenArrays {
		constructors := result.Section(globals)
		if openArrays == spv.HoldsOpenArrays {
			constructors.End = result.All().End
		}
		if err := checkLengths(whole, result, constructors); err != nil {
			return nil, err
		}
		if err := checkLocations(m, result); err != nil {
			return nil, err
		}
	}
	return withFewerCapabilities(result), nil
}

// checkLengths refuses a length that differs from the number of values which the
// source lists for an array, as in float[TAPS](1.0, 2.0). It looks at one span of after.
func checkLengths(before, after *spirv.Module, span spirv.Span) error {
	for _, in := range after.Insts(span) {
		op := in.Op()
		if op != spirv.OpCompositeConstruct && op != spirv.OpConstantComposite && op != spirv.OpSpecConstantComposite {
			continue
		}
		array := before.Def(in.Type())
		if !spv.IsOpenArray(before, array) {
			continue
		}
		length := after.Def(array.ID(3))
		if length.Op() != spirv.OpConstant || int(length[3]) == len(in)-3 {
			continue
		}
		return fmt.Errorf("%s: a constructor lists %d values for %s, whose length becomes %d; fill the array in a loop", after.Name(), len(in)-3, spv.NewIndex(before).Spell(in.Type()), length[3])
	}
	return nil
}

// checkLocations refuses lengths that make an input or an output reach another's location.
func checkLocations(before, after *spirv.Module) error {
	if !hasSpecializedInterface(before) {
		return nil
	}
	u, err := Prepare(after)
	if err != nil {
		return err
	}
	for _, in := range u.module.Insts(u.module.Section(spirv.SectionEntryPoints)) {
		holders := map[claim]uint32{}
		_, list := in.Text(3)
		for _, id := range in[list:] {
			slot := u.slots[id]
			if !u.isVariable(slot) {
				continue
			}
			for _, c := range u.claims(stageOfModel[spirv.ExecutionModel(in[1])].stage, slot) {
				if other := holders[c]; other != 0 && other != slot && c.kind == location {
					return fmt.Errorf("%s: %s and %s overlap at %v; specialising never moves a location, so put the array last", after.Name(), u.nameOf(other), u.nameOf(slot), c)
				}
				holders[c] = slot
			}
		}
	}
	return nil
}

// hasSpecializedInterface reports whether the size of an input or an output
// depends on a specialisation constant.
func hasSpecializedInterface(m *spirv.Module) bool {
	var sized map[uint32]bool
	for _, in := range m.Insts(m.Section(globals)) {
		switch op := in.Op(); {
		case op == spirv.OpTypeArray && (sized[in[2]] || m.Def(in.ID(3)).Op() != spirv.OpConstant),
			op == spirv.OpTypeStruct && sized != nil && slices.ContainsFunc(in[2:], func(id uint32) bool { return sized[id] }):
			if sized == nil {
				sized = map[uint32]bool{}
			}
			sized[in[1]] = true
		case op == spirv.OpTypePointer && spv.IsStageClass(spirv.StorageClass(in[2])) && sized[in[3]]:
			return true
		}
	}
	return false
}

// withFewerCapabilities links a finished module alone, if that lets it run on
// more devices: code that has just gone may have been all that needed a feature.
func withFewerCapabilities(m *spirv.Module) *spirv.Module {
	declared, linkable := optionalCapabilities(m)
	if declared == 0 || linkable {
		return m
	}
	// What the linker refuses, such as two variables at one binding, is no fault
	// of the values, and m is as good as it was.
	if unit, err := Prepare(m); err == nil && !unit.hasNotes {
		if linked, err := Link(unit); err == nil {
			if needed, _ := optionalCapabilities(linked); needed < declared {
				return linked
			}
		}
	}
	return m
}

func optionalCapabilities(m *spirv.Module) (count int, linkable bool) {
	for _, in := range m.Insts(m.Section(spirv.SectionCapabilities)) {
		c := spirv.Capability(in[1])
		linkable = linkable || c == spirv.CapabilityLinkage
		if !needs.IsBaseline(c) {
			count++
		}
	}
	return count, linkable
}

func (s Specialization) resolve(m *spirv.Module) (spirv.Overrides, error) {
	if len(s.Values) == 0 {
		return s.Overrides, nil
	}
	settings := make([]string, 0, len(s.Values))
	for key, value := range s.Values {
		settings = append(settings, key+"="+valueText(value))
	}
	slices.Sort(settings) // so that errors have an order
	overrides, err := reflect.ParseOverrides(m, settings...)
	if err != nil || len(s.Overrides) == 0 {
		return overrides, err
	}
	both := maps.Clone(s.Overrides)
	maps.Copy(both, overrides)
	return both, nil
}

// valueText spells a value by its kind: an enum's String method would give a name.
func valueText(value any) string {
	switch v := goreflect.ValueOf(value); {
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10)
	case v.CanFloat():
		return strconv.FormatFloat(v.Float(), 'f', -1, 64)
	case v.Kind() == goreflect.Bool:
		return strconv.FormatBool(v.Bool())
	}
	return fmt.Sprint(value)
}
