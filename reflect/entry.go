package reflect

import (
	"slices"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/internal/spv/notes"
	"github.com/sinter/sinter/spirv"
)

func (r *reflector) entryPoints() error {
	section, count := r.m.Section(spirv.SectionEntryPoints), 0
	for _, in := range r.m.Insts(section) {
		if in.Op() == spirv.OpEntryPoint {
			count++
		}
	}
	entries := r.out.entries[:0:min(count, 1)]
	if entries = slices.Grow(entries, count); count > 0 {
		first := &entries[:1][0]
		first.Modes, first.Resources = r.out.modes[:0], r.out.used[:0]
	}
	for _, in := range r.m.Insts(section) {
		if in.Op() != spirv.OpEntryPoint {
			continue
		}
		entries = entries[:len(entries)+1]
		if err := r.declare(&entries[len(entries)-1], in); err != nil {
			return err
		}
	}
	r.out.EntryPoints = slices.Clip(entries)

	r.startUsage()
	if r.nonSemantic && count > 0 {
		initializers, err := notes.Initializers(r.m)
		if err != nil {
			return err
		}
		r.initializers = initializers
		if err := r.markOptionals(entries); err != nil {
			return err
		}
		if err := r.markSemantics(entries); err != nil {
			return err
		}
	}
	for i := range entries {
		if err := r.findUse(&entries[i]); err != nil {
			return err
		}
		entries[i].addNeeds()
	}
	if r.linkable {
		return r.findLinkableUse()
	}
	return nil
}

// declare fills in what an OpEntryPoint and its execution modes state.
func (r *reflector) declare(e *EntryPoint, in spirv.Inst) error {
	name, next := in.Text(3)
	e.Name, e.Module, e.Function = name, &r.out.Module, in.ID(2)
	e.Model = spirv.ExecutionModel(in[1])
	e.Stage = StageOf(e.Model)
	if err := r.modes(e); err != nil {
		return err
	}
	if e.Stage&(StageCompute|StageTask|StageMesh) != 0 || e.Model == spirv.ExecutionModelKernel {
		if err := r.workgroup(e); err != nil {
			return err
		}
	}
	return r.stageInterface(e, in[next:])
}

func (r *reflector) modes(e *EntryPoint) error {
	section := r.m.Section(spirv.SectionExecutionModes)
	for _, in := range r.m.Insts(section) {
		if in.ID(1) != e.Function {
			continue
		}
		mode := Mode{spirv.ExecutionMode(in[2]), in[3:]}
		if in.Op() == spirv.OpExecutionModeId {
			mode.Operands = slices.Clone(mode.Operands)
			for i, id := range mode.Operands {
				if value, err := r.eval.Value(spirv.ID(id)); err == nil {
					mode.Operands[i] = uint32(value.Bits)
				}
			}
		}
		e.Modes = append(e.Modes, mode)
	}
	e.Modes = slices.Clip(e.Modes)
	return r.spend(section.End - section.Start + len(e.Modes)*variableWork)
}

// workgroup finds the size. The WorkgroupSize built-in wins over either mode.
func (r *reflector) workgroup(e *EntryPoint) error {
	decorations := r.m.Section(spirv.SectionAnnotations)
	if err := r.spend(decorations.End - decorations.Start); err != nil {
		return err
	}
	builtIn := spv.WorkgroupSize(r.m)
	op := r.m.Def(builtIn).Op()
	if op != spirv.OpNop && !op.IsVariable() {
		size, err := r.eval.Value(builtIn)
		if err != nil {
			return err
		}
		if r.eval.Len(size) != 3 {
			return r.errorf("the WorkgroupSize built-in does not have three components")
		}
		if op != spirv.OpConstantComposite {
			e.WorkgroupSizing = Specialized
		}
		for axis := 0; axis < 3 && err == nil; axis++ {
			err = r.setAxis(e, axis, r.eval.Part(size, axis))
		}
		return err
	}
	for _, in := range r.m.Insts(r.m.Section(spirv.SectionExecutionModes)) {
		switch mode := spirv.ExecutionMode(in[2]); {
		case in.ID(1) != e.Function:
		case mode == spirv.ExecutionModeLocalSize:
			e.WorkgroupSize = [3]uint32(in[3:])
		case mode == spirv.ExecutionModeLocalSizeId:
			return r.workgroupFromIDs(e, in[3:])
		}
	}
	return nil
}

func (r *reflector) workgroupFromIDs(e *EntryPoint, ids spirv.Inst) error {
	for axis := range e.WorkgroupSize {
		value, err := r.eval.Value(ids.ID(axis))
		if err != nil {
			return err
		}
		if r.m.Def(ids.ID(axis)).Op() != spirv.OpConstant {
			e.WorkgroupSizing = Specialized
		}
		if err := r.setAxis(e, axis, value); err != nil {
			return err
		}
	}
	return nil
}

func (r *reflector) setAxis(e *EntryPoint, axis int, size spirv.Value) error {
	n, ok := positive(size)
	if ok {
		e.WorkgroupSize[axis] = n
	} else if !size.Open {
		return r.errorf("%v %q has a workgroup size of %v in %c, and it must be at least 1", e.Stage, e.Name, size.Scalar, "xyz"[axis])
	}
	return nil
}
