package forward

import (
	"fmt"
	"slices"
	"strings"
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

func descriptorType(binding uint32) reflect.DescriptorType {
	if binding == scene.FrameBinding {
		return reflect.UniformBuffer
	}
	return reflect.CombinedImageSampler
}

// Check says why a renderer cannot draw a material at all, if it cannot: the
// material has no forward pass, or its template takes more than sinter/lit does.
func Check(m *material.Material) error {
	if m.Pass(scene.ForwardPass) == nil {
		return fmt.Errorf("%s: it has no pass named %q, which is the one that this renderer draws", m.Name, scene.ForwardPass)
	}
	err := checkTemplate(m.Template)
	if err != nil {
		return fmt.Errorf("%s: %w; this renderer supplies only what sinter/lit takes (see docs/builtins.md)", m.Name, err)
	}
	return nil
}

func checkTemplate(t *material.Template) error {
	for set, layout := range t.Layout.Sets {
		for _, b := range layout.Bindings {
			if set > 0 || b.Binding >= frameBindings || b.Type != descriptorType(b.Binding) || b.Count != 1 || b.Size > frameBytes {
				return fmt.Errorf("the template %s takes %s (set %d, binding %d) from its engine", t.Name, b.Name, set, b.Binding)
			}
		}
	}
	for _, push := range t.Layout.PushRanges {
		if push.Offset+push.Size > objectBytes {
			return fmt.Errorf("the template %s takes %d bytes of push constants from its engine", t.Name, push.Offset+push.Size)
		}
	}
	return nil
}

// Undrawn names each pass of a material that a renderer leaves out, and says why.
func Undrawn(m *material.Material) (passes []error) {
	for i := range m.Passes {
		pass := &m.Passes[i]
		why := whyUndrawn(pass)
		if why != "" {
			passes = append(passes, fmt.Errorf("%s: the pass %q is not drawn, since %s", m.Name, pass.Name, why))
		}
	}
	return passes
}

// whyUndrawn judges the passes that a template adds. Those that draw a mesh in
// one colour go into the picture.
func whyUndrawn(pass *material.Pass) string {
	if pass.Name == scene.ForwardPass || pass.Name == scene.DepthPass {
		return ""
	}
	if pass.Stages[0].Stage != reflect.StageVertex {
		return "it has no vertex stage"
	}
	for _, input := range pass.Inputs {
		if input.Location+input.Locations > firstOptionalLocation+optionalInputs && !isOfInstance(&input) {
			return fmt.Sprintf("meshes have nothing for its input %s (location %d)", input.Name, input.Location)
		}
	}
	last := pass.Stages[len(pass.Stages)-1]
	colors := slices.DeleteFunc(slices.Clone(last.Entry.Outputs), func(v reflect.Variable) bool { return v.IsBuiltIn })
	switch {
	case last.Stage != reflect.StageFragment || len(colors) == 0:
		return "it writes no colour"
	case len(colors) > 1 || colors[0].Location != 0 || colors[0].Type.String() != "vec4":
		return "it writes something other than one vec4 at location 0"
	}
	return ""
}

// isOfInstance reports whether an input is one of [scene.Instance]'s. Those are
// optional, since the bound way has no such buffer.
func isOfInstance(input *reflect.Variable) bool {
	supplied := WithInstances(vulkan.VertexLayout{}, instanceBuffer).Attributes
	return input.Optional && input.Semantic != "" && int(input.Location) < len(supplied) &&
		strings.EqualFold(input.Semantic, supplied[input.Location].Semantic)
}

// needs is what drawing a linked material takes. Like that, it never changes.
type needs struct {
	// passes are those that go into the picture, in the template's order. There are
	// none if Check refuses the material.
	passes []*material.Pass
	// shadow is the depth pass, if there is one.
	shadow                 *material.Pass
	usesFrame              bool
	readsColor, readsDepth bool
}

func needsOf(m *material.Material) *needs {
	n := new(needs)
	if checkTemplate(m.Template) != nil {
		return n
	}
	for i := range m.Passes {
		pass := &m.Passes[i]
		if pass.Name == scene.DepthPass {
			n.shadow = pass
		} else if whyUndrawn(pass) == "" {
			n.passes = append(n.passes, pass)
		}
	}
	sets := m.Template.Layout.Sets
	n.usesFrame = len(sets) > 0 && len(sets[0].Bindings) > 0
	n.readsColor = readsGlobal(m, scene.SceneColor)
	n.readsDepth = readsGlobal(m, scene.SceneDepth)
	return n
}

func readsGlobal(m *material.Material, name string) bool {
	return slices.ContainsFunc(m.Params.List, func(p *material.Param) bool {
		return p.Global && p.Active && p.Name == name
	})
}
