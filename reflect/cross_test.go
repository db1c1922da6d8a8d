package reflect_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/reflect"
)

// What `spirv-cross --reflect` prints.
type (
	crossFile struct {
		EntryPoints []struct {
			Name          string
			WorkgroupSize [3]uint32 `json:"workgroup_size"`
			IsConstantID  [3]bool   `json:"workgroup_size_is_spec_constant_id"`
		}
		Types           map[string]struct{ Members []crossItem }
		Inputs, Outputs []crossItem
		Push            []crossItem `json:"push_constants"`
		Constants       []struct {
			ID      uint32
			Default json.RawMessage `json:"default_value"`
		} `json:"specialization_constants"`

		Textures, Images, UBOs, SSBOs []crossItem
		SeparateImages                []crossItem `json:"separate_images"`
		Samplers                      []crossItem `json:"separate_samplers"`
		Attachments                   []crossItem `json:"subpass_inputs"`
		Structures                    []crossItem `json:"acceleration_structures"`
	}
	crossItem struct {
		Name, Type           string
		Set, Binding, Offset uint32
		Location             *uint32
		Array                []uint32 // innermost first
		IsLiteral            []bool   `json:"array_size_is_literal"`
		ArrayStride          uint32   `json:"array_stride"`
		MatrixStride         uint32   `json:"matrix_stride"`
		RowMajor             bool     `json:"row_major"`
		BlockSize            uint64   `json:"block_size"`
		ReadOnly, WriteOnly  bool
	}
)

// TestAgreesWithSPIRVCross compares on each corpus module that has no YAML, and
// on the shared cases. Under -short it takes every eighth.
func TestAgreesWithSPIRVCross(t *testing.T) {
	t.Parallel()
	cross := oracle.Path(t, "spirv-cross")
	paths, _ := filepath.Glob(oracle.Testdata(t, "cases", "*", "shader*.spv"))
	if os.Getenv("SINTER_CORPUS") != "" {
		paths = append(paths, oracle.Corpus(t)...)
	}
	compared, unread := 0, 0
	for i, path := range paths {
		if _, err := os.Stat(path + ".yaml"); err == nil || testing.Short() && i%8 != 0 {
			continue
		}
		m := of(t, oracle.Load(t, path))
		text, err := oracle.Run(t, nil, cross, path, "--reflect")
		var want crossFile
		if err != nil || json.Unmarshal(text, &want) != nil || len(m.EntryPoints) != 1 {
			unread++ // it knows no newer SPIR-V, and describes one entry point
			continue
		}
		compared++
		t.Run(strings.Join(strings.Split(filepath.ToSlash(path), "/")[strings.Count(filepath.ToSlash(path), "/")-2:], "_"), func(t *testing.T) {
			want.compareResources(t, m)
			want.compareEntryPoint(t, &m.EntryPoints[0])
		})
	}
	t.Logf("compared %d modules and left out %d", compared, unread)
	if compared <= unread {
		t.Error("spirv-cross read too few")
	}
}

func (f *crossFile) compareResources(t *testing.T, m *reflect.Module) {
	byType := map[reflect.DescriptorType][]crossItem{
		reflect.CombinedImageSampler: f.Textures, reflect.StorageImage: f.Images, reflect.UniformBuffer: f.UBOs,
		reflect.StorageBuffer: f.SSBOs, reflect.SampledImage: f.SeparateImages, reflect.Sampler: f.Samplers,
		reflect.InputAttachment: f.Attachments, reflect.AccelerationStructure: f.Structures,
	}
	for _, r := range m.Resources {
		list := byType[r.Descriptor]
		i := slices.IndexFunc(list, func(w crossItem) bool { return w.Set == r.Set && w.Binding == r.Binding })
		if i < 0 {
			// From SPIR-V 1.4 it leaves out what the entry point does not list.
			equal(t, r.Label()+", which spirv-cross lacks, being used", r.Used, false)
			continue
		}
		w := list[i]
		byType[r.Descriptor] = slices.Delete(list, i, i+1)
		w.compareArray(t, m.Type(r.ID))
		if r.Descriptor == reflect.StorageBuffer || r.Descriptor == reflect.StorageImage {
			equal(t, r.Label()+"'s access", fmt.Sprint(r.Access&reflect.Write == 0, r.Access&reflect.Read == 0), fmt.Sprint(w.ReadOnly, w.WriteOnly))
		}
		if r.Type.Block {
			equal(t, r.Label()+"'s size", r.Type.Size, w.BlockSize)
			f.compareStruct(t, r.Type, w.Type)
		}
	}
	for descriptor, list := range byType {
		equal(t, fmt.Sprint("the number of missing ", descriptor), len(list), 0)
	}
	if len(f.Push) > 0 {
		f.compareStruct(t, m.PushBlocks[0].Type, f.Push[0].Type)
	}
	var want []string
	for _, c := range f.Constants {
		i := slices.IndexFunc(m.Constants, func(k reflect.Constant) bool { return k.ConstantID == c.ID })
		value, err := m.Constants[max(i, 0)].Default.Type.Parse(string(c.Default))
		equal(t, "the error", err, nil)
		want = append(want, fmt.Sprint(c.ID, value))
	}
	same(t, sorted(lines(m.Constants, func(c *reflect.Constant) string { return fmt.Sprint(c.ConstantID, c.Default) })), sorted(want)...)
}

func (w crossItem) compareArray(t *testing.T, typ *reflect.Type) {
	for i, n := range slices.Backward(w.Array) {
		if typ.Kind != reflect.KindArray {
			t.Fatalf("%s has too few dimensions", w.Name)
		}
		if equal(t, w.Name+" being specialised", typ.Sizing == reflect.Specialized, !w.IsLiteral[i]); w.IsLiteral[i] {
			equal(t, w.Name+"'s length", typ.Len, n)
		}
		typ = typ.Elem
	}
	equal(t, w.Name+" having more dimensions", typ.Kind == reflect.KindArray, false)
}

func (f *crossFile) compareStruct(t *testing.T, block *reflect.Type, key string) {
	want := f.Types[key].Members
	if len(want) != len(block.Members) {
		t.Fatalf("%v has %d members, want %d", block, len(block.Members), len(want))
	}
	for i, m := range block.Members {
		w, inner := want[i], m.Type.Innermost()
		equal(t, fmt.Sprint(block, ".", m.Name), fmt.Sprintln(cmp.Or(m.Name, w.Name), m.Offset, m.MatrixStride, m.RowMajor),
			fmt.Sprintln(w.Name, w.Offset, w.MatrixStride, w.RowMajor))
		if w.compareArray(t, m.Type); m.Type.Kind == reflect.KindArray {
			equal(t, w.Name+"'s stride", m.Type.Stride, w.ArrayStride)
		}
		if inner.Kind == reflect.KindStruct {
			f.compareStruct(t, inner, w.Type)
		} else if inner.Kind != reflect.KindPointer {
			equal(t, w.Name+"'s type", inner.String(), w.Type)
		}
	}
}

func (f *crossFile) compareEntryPoint(t *testing.T, e *reflect.EntryPoint) {
	want := f.EntryPoints[0]
	equal(t, "the entry point", e.Name, want.Name)
	if e.Stage == reflect.StageCompute && want.IsConstantID == [3]bool{} {
		equal(t, "the workgroup", e.WorkgroupSize, want.WorkgroupSize)
	}
	for _, side := range []struct {
		got  []reflect.Variable
		want []crossItem
	}{{e.Inputs, f.Inputs}, {e.Outputs, f.Outputs}} {
		var got, want []string
		for _, v := range side.got {
			if !v.IsBuiltIn && v.Members == nil {
				got = append(got, fmt.Sprint(v.Location, v.Type.Innermost()))
			}
		}
		for _, w := range side.want {
			if w.Location != nil && f.Types[w.Type].Members == nil {
				want = append(want, fmt.Sprint(*w.Location, " ", w.Type))
			}
		}
		same(t, sorted(got), sorted(want)...)
	}
}
