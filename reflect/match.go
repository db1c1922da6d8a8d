package reflect

import (
	"cmp"
	"errors"
	"fmt"
	"math/bits"
	"slices"
)

// InterfaceError reports an input that the stage before does not supply.
type InterfaceError struct {
	Producer, Consumer *EntryPoint
	Input              *Variable
	// Output is the one at the input's location, or nil. For a built-in it is
	// the one that the producer writes only a part of, or nil.
	Output *Variable

	element int // the first of a built-in array that is read and not written
}

func (e *InterfaceError) Error() string {
	if e.Input.IsBuiltIn {
		return e.builtInMessage()
	}
	input := fmt.Sprintf("%s: %v input %s", e.Consumer.moduleName(), e.Consumer.Stage, e.Input.declaration())
	if e.Output == nil {
		return fmt.Sprintf("%s has no output at that location in %v", input, e.Producer)
	}
	reason := ""
	if a, b := e.Input.Type, e.Output.Type; a.Innermost().Kind == KindStruct && b.Innermost().Kind == KindStruct {
		reason = "; their members must match too"
	}
	return fmt.Sprintf("%s does not match output %s of %v%s", input, e.Output.declaration(), e.Producer, reason)
}

// mustMatch are the qualifiers that both sides must have. Those of interpolation may differ.
const mustMatch = Patch | PerPrimitive

func (v *Variable) declaration() string {
	text := fmt.Sprintf("%s (%v", v.Label(), v.Type)
	if q := v.Qualifiers & mustMatch; q != 0 {
		text += ", " + q.String()
	}
	text += fmt.Sprintf(", location %d", v.Location)
	if v.Component != 0 {
		text += fmt.Sprintf(", component %d", v.Component)
	}
	return text + ")"
}

// pipelineOrder sorts graphics stages as data flows through them.
func pipelineOrder(a, b *EntryPoint) int {
	rank := func(s Stage) int {
		if s == StageFragment {
			return 32
		}
		return bits.TrailingZeros32(uint32(s))
	}
	return cmp.Compare(rank(a.Stage), rank(b.Stage))
}

// matchStages checks that stages can form a pipeline, and returns what joining them needs.
func matchStages(stages []*EntryPoint) ([]Requirement, error) {
	stages = slices.SortedStableFunc(slices.Values(stages), pipelineOrder)
	var needs []Requirement
	var errs []error
	for i := 1; i < len(stages); i++ {
		producer, consumer := stages[i-1], stages[i]
		if producer.Stage&rayStages != 0 && consumer.Stage&rayStages != 0 {
			continue
		}
		if !mayFollow(producer.Stage, consumer.Stage) {
			return nil, fmt.Errorf("%s: %v %q cannot follow %v in one pipeline", consumer.moduleName(), consumer.Stage, consumer.Name, producer)
		}
		pairNeeds, pairErrs := matchPair(producer, consumer)
		needs, errs = append(needs, pairNeeds...), append(errs, pairErrs...)
	}
	return needs, errors.Join(errs...)
}

func mayFollow(producer, consumer Stage) bool {
	var allowed Stage
	switch producer {
	case StageVertex:
		allowed = StageTessellationControl | StageGeometry | StageFragment
	case StageTessellationControl:
		allowed = StageTessellationEvaluation
	case StageTessellationEvaluation:
		allowed = StageGeometry | StageFragment
	case StageGeometry, StageMesh:
		allowed = StageFragment
	case StageTask:
		allowed = StageMesh
	}
	return allowed&consumer != 0
}

// matchPair follows "Interface Matching" in the Vulkan specification.
func matchPair(producer, consumer *EntryPoint) (needs []Requirement, errs []error) {
	type place struct {
		location  uint32
		component uint8
	}
	outputs := located(producer.Outputs)
	byPlace := make(map[place]*Variable, len(outputs))
	for _, out := range outputs {
		byPlace[place{out.Location, out.Component}] = out
	}
	for _, in := range located(consumer.Inputs) {
		out := byPlace[place{in.Location, in.Component}]
		agree := out != nil && (in.Qualifiers^out.Qualifiers)&mustMatch == 0
		switch {
		case agree && equivalent(in.Type, out.Type) && membersLineUp(in, out):
		case agree && isWider(out.Type, in.Type):
			cause := fmt.Sprintf("%v output %s being wider than %v input %s", producer.Stage, out.declaration(), consumer.Stage, in.declaration())
			needs = append(needs, featureNeed(cause, "maintenance4"))
		default:
			if out == nil {
				out = covering(outputs, in.Location)
			}
			errs = append(errs, &InterfaceError{Producer: producer, Consumer: consumer, Input: in, Output: out})
		}
	}
	return needs, append(errs, matchBuiltIns(producer, consumer)...)
}

// located lists the variables that have locations, with a struct's members in
// its place: a block on one side may match loose variables on the other.
func located(variables []Variable) []*Variable {
	var list []*Variable
	for i := range variables {
		switch v := &variables[i]; {
		case v.Locations == 0:
		case v.Type.Kind == KindStruct && len(v.Members) > 0:
			list = append(list, located(v.Members)...)
		default:
			list = append(list, v)
		}
	}
	return list
}

func covering(variables []*Variable, location uint32) *Variable {
	for _, v := range variables {
		if location-v.Location < v.Locations {
			return v
		}
	}
	return nil
}

// equivalent compares by structure. The limit on locations bounds its work.
func equivalent(a, b *Type) bool {
	switch {
	case a == b:
		return true
	case a.Kind != b.Kind || a.Scalar != b.Scalar || a.Len != b.Len || a.locations != b.locations:
		return false
	case a.Kind == KindMatrix || a.Kind == KindArray:
		return equivalent(a.Elem, b.Elem)
	}
	return slices.EqualFunc(a.Members, b.Members, func(a, b Member) bool { return equivalent(a.Type, b.Type) })
}

// membersLineUp compares the members' places in two arrays of blocks.
func membersLineUp(in, out *Variable) bool {
	for i := range min(len(in.Members), len(out.Members)) {
		if a, b := &in.Members[i], &out.Members[i]; a.Location != b.Location || a.Component != b.Component {
			return false
		}
	}
	return true
}

func isWider(out, in *Type) bool {
	return out.Kind == KindVector && in.Kind == KindVector && out.Scalar == in.Scalar && out.Len > in.Len
}
