package reflect_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/spirv"
)

// with reflects m at some settings of the form NAME=VALUE.
func with(t *testing.T, m *spirv.Module, settings ...string) (*reflect.Module, error) {
	t.Helper()
	overrides, err := reflect.ParseOverrides(m, settings...)
	if err != nil {
		t.Fatal(err)
	}
	return reflect.With(m, overrides)
}

func of(t *testing.T, m *spirv.Module, settings ...string) *reflect.Module {
	t.Helper()
	r, err := with(t, m, settings...)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func sorted(all []string) []string { return slices.Sorted(slices.Values(all)) }

const preamble = "#version 460\n"

func entryOf(t *testing.T, name, source string, flags ...string) *reflect.EntryPoint {
	t.Helper()
	return &of(t, oracle.CompileWhole(t, name, preamble+source, flags...)).EntryPoints[0]
}

// eachCompiler runs a test on a shader as each installed glslang compiles it.
func eachCompiler(t *testing.T, name, source string, test func(*testing.T, *spirv.Module), flags ...string) {
	t.Helper()
	for _, glslang := range oracle.Versions(t, "glslangValidator") {
		t.Run(filepath.Base(filepath.Dir(filepath.Dir(glslang))), func(t *testing.T) {
			test(t, oracle.CompileWith(t, glslang, name, source, flags...))
		})
	}
}

func same(t *testing.T, got []string, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func refused(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("the error %q does not say %q", fmt.Sprint(err), part)
		}
	}
}

func lines[T any](items []T, describe func(*T) string) (all []string) {
	for i := range items {
		all = append(all, strings.Join(strings.Fields(describe(&items[i])), " "))
	}
	return all
}

func when(condition bool, format string, args ...any) string {
	if condition {
		return " " + fmt.Sprintf(format, args...)
	}
	return ""
}

// resources describes each declared resource, in sorted order.
func resources(m *reflect.Module) []string {
	return sorted(lines(m.Resources, func(r *reflect.Resource) string {
		return fmt.Sprintf("%d.%d %s %v x%d %v", r.Set, r.Binding, r.Name, r.Descriptor, r.Count, r.Access) +
			when(r.Sizing != reflect.Fixed, "%v", r.Sizing) + when(r.Type.Block, "%dB", r.Type.Size) + when(!r.Used, "unused")
	}))
}

func typeAt(t *testing.T, m *reflect.Module, set, binding uint32) *reflect.Type {
	t.Helper()
	for _, r := range m.Resources {
		if r.Set == set && r.Binding == binding {
			return r.Type
		}
	}
	t.Fatalf("nothing is at set %d binding %d", set, binding)
	return nil
}

func members(block *reflect.Type) []string {
	return lines(block.Members, func(m *reflect.Member) string {
		text := fmt.Sprintf("%s@%d %v %dB", m.Name, m.Offset, m.Type, m.Size)
		for array := m.Type; array.Kind == reflect.KindArray; array = array.Elem {
			text += fmt.Sprint(" /", array.Stride)
		}
		return text + when(m.MatrixStride != 0, "matrix/%d", m.MatrixStride) + when(m.RowMajor, "row-major")
	})
}

func variables(list []reflect.Variable) []string {
	return sorted(lines(list, func(v *reflect.Variable) string {
		return when(!v.IsBuiltIn, "%d+%d", v.Location, v.Locations) + when(v.IsBuiltIn && v.Members == nil, "%v", v.BuiltIn) +
			fmt.Sprintf(" %v", v.Type) + when(v.Component != 0, ".%d", v.Component) + " " + v.Qualifiers.String() +
			when(v.Arrayed, "arrayed") + when(!v.Used, "unused")
	}))
}

func constants(m *reflect.Module) []string {
	return sorted(lines(m.Constants, func(c *reflect.Constant) string {
		return fmt.Sprintf("%d %s %v %v", c.ConstantID, c.Name, c.Default.Type, c.Default)
	}))
}

func attributes(t *testing.T, e *reflect.EntryPoint) []string {
	t.Helper()
	all, err := e.Attributes()
	if err != nil {
		t.Fatal(err)
	}
	return lines(all, func(a *reflect.Attribute) string { return fmt.Sprint(a.Location, " ", a.Name, " ", a.Format) })
}

// merged describes the layout of some stages.
func merged(t *testing.T, stages ...*reflect.EntryPoint) (all []string) {
	t.Helper()
	layout, err := reflect.Merge(stages...)
	if err != nil {
		t.Fatal(err)
	}
	for i, set := range layout.Sets {
		if len(set.Bindings) == 0 {
			all = append(all, fmt.Sprint(i, " empty"))
		}
		all = append(all, lines(set.Bindings, func(b *reflect.Binding) string {
			return fmt.Sprintf("%d.%d %v x%d %v %v", i, b.Binding, b.Type, b.Count, b.Stages, b.Access) +
				when(b.Unbounded, "unbounded") + when(b.Size != 0, "%dB", b.Size)
		})...)
	}
	return append(all, lines(layout.PushRanges, func(r *reflect.PushRange) string {
		return fmt.Sprintf("push %v %d+%d", r.Stages, r.Offset, r.Size)
	})...)
}
