package material

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sinter/sinter/materialsystem/internal/declare"
	"github.com/sinter/sinter/reflect"
)

// layOut fixes the engine's sets and push range from what the template's
// modules declare, whether or not they use it.
func (b *templateBuilder) layOut() {
	host, sets := b.l.options.HostLayouts[b.Name], b.engineSets()
	if host != nil {
		sets = len(host.Sets)
	}
	b.Layout, b.hosted = &reflect.PipelineLayout{Sets: make([]reflect.SetLayout, sets)}, host != nil
	var stages reflect.Stage
	for _, pass := range b.passes {
		for _, s := range pass.stages {
			stages |= s.stage
		}
	}
	declared, pushEnd := b.engineDeclarations()
	layout, err := reflect.LayoutOf(declared...)
	if b.Add(err) {
		return
	}
	if host != nil {
		b.Layout = host
		return
	}
	copy(b.Layout.Sets, layout.Sets)
	for _, set := range b.Layout.Sets {
		for i := range set.Bindings {
			// A layer may use the binding in a stage whose main module does not.
			set.Bindings[i].Stages = stages
			if set.Bindings[i].Type == reflect.InputAttachment {
				set.Bindings[i].Stages = reflect.StageFragment
			}
		}
	}
	if pushEnd > 0 {
		b.Layout.PushRanges = []reflect.PushRange{{Stages: stages, Size: pushEnd}}
	}
}

func (b *templateBuilder) engineSets() int {
	if given := b.def.EngineSets; given != nil {
		if *given < 0 || *given > maxEngineSets {
			b.Addf(b.home, "EngineSets must be from 0 to %d, not %d", maxEngineSets, *given)
			return 0
		}
		return *given
	}
	sets := 0
	for _, m := range b.modules {
		for _, r := range m.Resources {
			if r.HasSet && r.Set >= maxEngineSets {
				b.Addf(r.At, "%s is in set %d, and the engine can own at most %d sets", r.Label(), r.Set, maxEngineSets)
			} else if r.HasSet {
				sets = max(sets, int(r.Set)+1)
			}
		}
	}
	return sets
}

// engineDeclarations returns, for each module, an entry point that uses all that
// the module declares in the engine's sets; and where the push constants end.
func (b *templateBuilder) engineDeclarations() (declared []*reflect.EntryPoint, pushEnd uint32) {
	b.engine = map[[2]uint32][]*declare.Resource{}
	for _, m := range b.modules {
		entry := &reflect.EntryPoint{Name: "main", Module: m.Reflection, Stage: reflect.StageFragment}
		if m.role == mainRole {
			entry.Stage = m.Reflection.EntryPoints[0].Stage
		}
		for i := range m.Resources {
			if r := &m.Resources[i]; b.owns(r) && !b.Add(needBinding(r)) {
				slot := [2]uint32{r.Set, r.Binding}
				entry.Resources, b.engine[slot] = append(entry.Resources, r.Resource), append(b.engine[slot], r)
			}
		}
		b.pushBlocks = append(b.pushBlocks, m.Reflection.PushBlocks...)
		for _, block := range m.Reflection.PushBlocks {
			pushEnd = max(pushEnd, block.Offset+block.Size)
		}
		declared = append(declared, entry)
	}
	return declared, pushEnd
}

// owns reports whether a resource is in one of the engine's sets.
func (t *Template) owns(r *declare.Resource) bool {
	return r.HasSet && int64(r.Set) < int64(len(t.Layout.Sets))
}

func needBinding(r *declare.Resource) error {
	if r.HasBinding {
		return nil
	}
	return r.At.Errorf("%s names the engine's set %d but no binding; write both, or neither to make it a parameter", r.Label(), r.Set)
}

// admit checks a stage's use of a resource in the engine's sets.
func (t *Template) admit(r *declare.Resource, stage reflect.Stage, ofTemplate bool) error {
	if err := needBinding(r); err != nil {
		return err
	}
	refuse := func(format string, args ...any) error {
		owner := "template " + t.Name
		if t.hosted {
			owner = "the host's layout for " + owner
		}
		return r.At.Errorf("%s is at set %d binding %d, in the engine's sets, and %s %s", r.Label(), r.Set, r.Binding, owner, fmt.Sprintf(format, args...))
	}
	bindings := t.Layout.Sets[r.Set].Bindings
	i := slices.IndexFunc(bindings, func(b reflect.Binding) bool { return b.Binding == r.Binding })
	if i < 0 {
		return refuse("has nothing there; remove set and binding to make it a parameter")
	}
	switch b := bindings[i]; {
	case !b.Type.Serves(r.Descriptor):
		return refuse("has a %v there, not a %v; remove set and binding to make it a parameter", b.Type, r.Descriptor)
	case r.Count > b.Count && !b.Unbounded:
		return refuse("has %d descriptors there, not %d", b.Count, r.Count)
	case b.Stages&stage == 0:
		return refuse("does not show it to the %v stage", stage)
	}
	declared := t.engine[[2]uint32{r.Set, r.Binding}]
	if ofTemplate || len(declared) == 0 || slices.ContainsFunc(declared, func(d *declare.Resource) bool { return agrees(r.Type, d.Type) }) {
		return nil
	}
	return refuse("declares another %s there (%v); declare it the same way, or remove set and binding to make it a parameter", declared[0].Label(), declared[0].At)
}

// agrees reports whether a type reads a descriptor as the template's does. A
// block may leave members out.
func agrees(t, theirs *reflect.Type) bool {
	if t.Kind != reflect.KindStruct || theirs.Kind != reflect.KindStruct {
		return t.Kind == reflect.KindSampler || t.Image == theirs.Image && t.Scalar == theirs.Scalar
	}
	known := map[string]bool{}
	for _, m := range theirs.Members {
		known[memberKey(m)] = true
	}
	return !slices.ContainsFunc(t.Members, func(m reflect.Member) bool {
		unnamed := m
		unnamed.Name = ""
		return !known[memberKey(m)] && !known[memberKey(unnamed)]
	})
}

func memberKey(m reflect.Member) string {
	return fmt.Sprint(m.Name, m.Type, m.Offset, m.Size, m.MatrixStride, m.RowMajor)
}

// signature spells a resource, so that two main modules can tell that they declare the same one.
func signature(r *declare.Resource) string {
	var text strings.Builder
	fmt.Fprint(&text, r.Label(), r.Descriptor, r.Type, r.Count)
	for _, m := range r.Type.Members {
		text.WriteString(";" + memberKey(m))
	}
	return text.String()
}

// admitPush checks a stage's use of a push-constant block.
func (t *Template) admitPush(block *reflect.PushBlock, g *declare.Global, stage reflect.Stage, ofTemplate bool) error {
	end := block.Offset + block.Size
	if !slices.ContainsFunc(t.Layout.PushRanges, func(r reflect.PushRange) bool {
		return r.Stages&stage != 0 && r.Offset <= block.Offset && end <= r.Offset+r.Size
	}) {
		return g.At.Errorf("%s takes push constants %d to %d, which are the engine's to declare, and template %s has no such range for the %v stage; make it a plain uniform block",
			g.Name, block.Offset, end, t.Name, stage)
	}
	other := slices.IndexFunc(t.pushBlocks, func(b reflect.PushBlock) bool { return b.Offset < end && block.Offset < b.Offset+b.Size })
	if ofTemplate || other < 0 || slices.ContainsFunc(t.pushBlocks, func(b reflect.PushBlock) bool { return agrees(block.Type, b.Type) }) {
		return nil
	}
	return g.At.Errorf("%s takes push constants %d to %d, where template %s has the engine's %s; declare it the same way, or make it a plain uniform block",
		g.Name, block.Offset, end, t.Name, t.pushBlocks[other].Type.Name)
}
