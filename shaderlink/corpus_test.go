package shaderlink_test

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/spirv"
)

// uses describes what each entry point uses, without ids.
func uses(r *reflect.Module) (lines []string) {
	var describe func(t *reflect.Type, depth int) string
	describe = func(t *reflect.Type, depth int) string {
		if t == nil || depth > 6 {
			return ""
		}
		text := fmt.Sprint(t.Kind, t.Name, t.Size, t.Len, t.Stride, t.Image, t.Scalar, t.Sizing, describe(t.Elem, depth+1))
		for _, m := range t.Members {
			text += fmt.Sprint("{", m.Name, m.Offset, m.MatrixStride, m.RowMajor, m.Access, describe(m.Type, depth+1), "}")
		}
		return text
	}
	for _, e := range r.EntryPoints {
		add := func(parts ...any) { lines = append(lines, fmt.Sprintln(e.Name, e.Stage, parts)) }
		add(e.WorkgroupSize, len(e.Modes))
		for _, res := range e.Resources {
			add(res.Name, res.Set, res.Binding, res.Descriptor, res.Count, res.Sizing, res.Access, res.UserType, res.Counter != nil && res.Counter.Used, describe(res.Type, 0))
		}
		if p := e.PushBlock; p != nil {
			add(p.Name, p.Offset, p.Size, describe(p.Type, 0))
		}
		for _, v := range slices.Concat(e.Inputs, e.Outputs) {
			add(v.Name, v.Semantic, v.IsBuiltIn, v.BuiltIn, v.Location, v.Component, v.Qualifiers, v.Used, describe(v.Type, 0))
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

func TestCorpusLinksAloneAndWithAnUnrelatedLibrary(t *testing.T) {
	unrelated, validators := caseUnit(t, "link-interface-growth", "lib"), oracle.Versions(t, "spirv-val")
	for _, path := range oracle.Corpus(t) {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			m := oracle.Load(t, path)
			judge := func(tool string, m *spirv.Module) error {
				_, err := oracle.Run(t, m.Bytes(), tool, "--scalar-block-layout", "--target-env", oracle.TargetEnv(m.Version()), "-")
				return err
			}
			accepting := slices.DeleteFunc(slices.Clone(validators), func(tool string) bool { return judge(tool, m) != nil })
			unit, err := shaderlink.Prepare(m)
			var alone *spirv.Module
			if err == nil {
				alone, err = shaderlink.Link(unit)
			}
			if len(accepting) == 0 {
				return // any answer will do, but not a panic
			} else if err != nil {
				t.Fatal(err)
			}
			for _, tool := range accepting {
				if err := judge(tool, alone); err != nil {
					t.Error(err)
				}
			}
			if beside, err := shaderlink.Link(unit, unrelated); err != nil || !bytes.Equal(beside.Bytes(), alone.Bytes()) {
				t.Errorf("an unrelated library changed the result (%v)", err)
			}
			// What a newer library does to the module, a newer header does too.
			words := slices.Clone(m.Words())
			words[1] = uint32(spirv.Version1_6)
			raised, _ := spirv.FromWords(m.Name(), words)
			if raised, err = shaderlink.Link(prepared(t, raised)); err == nil {
				err = judge(accepting[0], raised)
			}
			if err != nil {
				t.Errorf("raised to 1.6: %v", err)
			}
			if before, err := reflect.Of(m); err == nil {
				if diff := cmp.Diff(uses(before), uses(reflected(t, alone))); diff != "" {
					t.Errorf("it reflects differently:\n%s", diff)
				}
			}
		})
	}
}
