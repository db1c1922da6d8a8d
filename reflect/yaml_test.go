package reflect_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/spirv"
)

// The parts of SPIRV-Reflect's expected output that are compared.
type (
	yamlFile struct {
		Module struct {
			Entry     string         `yaml:"entry_point_name"`
			Stage     reflect.Stage  `yaml:"shader_stage"`
			Bindings  []yamlBinding  `yaml:"descriptor_bindings"`
			Inputs    []yamlVariable `yaml:"input_variables"`
			Outputs   []yamlVariable `yaml:"output_variables"`
			Push      []yamlBlock    `yaml:"push_constants"`
			Constants []struct {
				Name string
				ID   uint32 `yaml:"constant_id"`
			} `yaml:"specialization_constants"`
		}
	}
	yamlBinding struct {
		ID           spirv.ID `yaml:"spirv_id"`
		Name         string
		Set, Binding uint32
		Attachment   uint32                 `yaml:"input_attachment_index"`
		Type         reflect.DescriptorType `yaml:"descriptor_type"`
		Image        struct{ Dim, Arrayed, MS uint32 }
		Block        yamlBlock
		Array        yamlArray
		Accessed     int
		Counter      uint32 `yaml:"uav_counter_id"`
	}
	yamlArray struct {
		Dims   []uint32
		Stride uint32
	}
	yamlBlock struct {
		Name        string
		Offset      uint32
		Size        uint64
		Decorations uint32
		Numeric     struct{ Matrix struct{ Stride uint32 } }
		Type        struct{ Traits struct{ Array yamlArray } } `yaml:"type_description"`
		Members     yaml.Node                                  // left alone until wanted, since pointers repeat without end
		endsCycle   bool                                       // the YAML has only "[forward pointer]" for it
	}
	yamlVariable struct {
		ID       spirv.ID `yaml:"spirv_id"`
		Name     string
		Semantic string
		Location uint32
		BuiltIn  string `yaml:"built_in"`
		Format   reflect.Format
		Members  []yamlVariable
	}
)

const yamlRowMajor = 0x4

// TestAgreesWithSPIRVReflect compares with the YAML beside a corpus module.
// Each comment that starts "Differs" is a deliberate difference and its rule.
func TestAgreesWithSPIRVReflect(t *testing.T) {
	t.Parallel()
	compared := 0
	for _, path := range oracle.Corpus(t) {
		text, err := os.ReadFile(path + ".yaml")
		if err != nil {
			continue
		}
		compared++
		t.Run(filepath.Base(path), func(t *testing.T) {
			var want yamlFile
			if err := yaml.Unmarshal(text, &want); err != nil {
				t.Fatal(err)
			}
			compareYAML(t, oracle.Load(t, path), &want)
		})
	}
	if compared == 0 {
		t.Skip("SINTER_CORPUS holds no YAML")
	}
}

func compareYAML(t *testing.T, source *spirv.Module, file *yamlFile) {
	m, want := of(t, source), &file.Module
	equal(t, "the number of bindings", len(m.Resources), len(want.Bindings))
	for _, b := range want.Bindings {
		if i := slices.IndexFunc(m.Resources, func(r reflect.Resource) bool { return r.ID == b.ID }); i < 0 {
			t.Errorf("%s is missing", b.Name)
		} else {
			compareBinding(t, source, m, &m.Resources[i], b)
		}
	}
	equal(t, "the number of push blocks", len(m.PushBlocks), len(want.Push))
	for i, p := range m.PushBlocks[:min(len(m.PushBlocks), len(want.Push))] {
		equal(t, "the push range's offset", p.Offset, want.Push[i].Offset)
		compareMembers(t, source, p.Name, p.Type, want.Push[i])
	}
	var wantConstants []string
	for _, c := range want.Constants {
		wantConstants = append(wantConstants, fmt.Sprint(c.ID, c.Name))
	}
	same(t, sorted(lines(m.Constants, func(c *reflect.Constant) string { return fmt.Sprint(c.ConstantID, c.Name) })), sorted(wantConstants)...)
	if len(m.EntryPoints) > 0 { // the YAML describes the first
		e := &m.EntryPoints[0]
		equal(t, "the entry point", fmt.Sprint(e.Name, e.Stage), fmt.Sprint(want.Entry, want.Stage))
		compareVariables(t, e.Inputs, want.Inputs)
		compareVariables(t, e.Outputs, want.Outputs)
	}
}

// Differs: SPIRV-Reflect has no descriptor types of Qualcomm's or NVIDIA's.
// Vulkan's "Shader Resource and Descriptor Type Correspondence" lists them.
func compareBinding(t *testing.T, source *spirv.Module, m *reflect.Module, r *reflect.Resource, want yamlBinding) {
	descriptor := r.Descriptor
	switch descriptor {
	case reflect.SampleWeightImage, reflect.BlockMatchImage:
		descriptor = reflect.SampledImage
	case reflect.AccelerationStructureNV:
		descriptor = reflect.AccelerationStructure
	}
	equal(t, r.Label(), fmt.Sprintln(r.Name, r.Set, r.Binding, descriptor, r.AttachmentIndex, "used:", r.Used),
		fmt.Sprintln(want.Name, want.Set, want.Binding, want.Type, want.Attachment, "used:", want.Accessed != 0))
	compareArray(t, source, r.Label(), m.Type(r.ID), want.Array)
	count := uint32(1)
	for _, n := range want.Array.Dims {
		count *= n
	}
	if r.Sizing != reflect.Specialized {
		equal(t, r.Label()+"'s count", r.Count, count)
	}
	image := r.Type.Image
	equal(t, r.Label()+"'s image", fmt.Sprint(uint32(image.Dim), image.Arrayed, image.Multisampled),
		fmt.Sprint(want.Image.Dim, want.Image.Arrayed != 0, want.Image.MS != 0))
	if want.Counter != math.MaxUint32 && (r.Counter == nil || r.Counter.ID != spirv.ID(want.Counter)) {
		t.Errorf("%s has the counter %v, want %%%d", r.Label(), r.Counter, want.Counter)
	}
	compareMembers(t, source, r.Label(), r.Type, want.Block)
}

// compareArray returns the stride of the innermost array.
//
// Differs: SPIRV-Reflect has one stride for an array of arrays, the innermost.
// SPIR-V decorates each array type with an ArrayStride of its own.
//
// Differs: for a length from OpSpecConstantOp it gives the operation's opcode.
// OpTypeArray's length is the value of the constant.
func compareArray(t *testing.T, m *spirv.Module, path string, typ *reflect.Type, want yamlArray) (stride uint32) {
	var dims []uint32
	for ; typ.Kind == reflect.KindArray; typ = typ.Elem {
		n := typ.Len
		if length := m.Def(m.Def(typ.ID).ID(3)); length.Op() == spirv.OpSpecConstantOp {
			n = length[3]
		}
		dims, stride = append(dims, n), typ.Stride
	}
	equal(t, path+"'s dimensions", fmt.Sprint(dims), fmt.Sprint(want.Dims))
	return stride
}

// Differs: the size of a block, and of a member that is a struct, is not
// compared. SPIRV-Reflect pads it to 16 bytes and gives 0 for a storage buffer.
// SPIR-V has no size for a struct: "Offset and Stride Assignment" in Vulkan
// places only its members, so a buffer need reach no further than the last one.
//
// Differs: SPIRV-Reflect marks members as unused. Vulkan's "Static Use" is of
// whole variables.
func compareMembers(t *testing.T, source *spirv.Module, path string, block *reflect.Type, parent yamlBlock) {
	want := make([]yamlBlock, len(parent.Members.Content))
	for i, node := range parent.Members.Content {
		if want[i].endsCycle = node.Kind == yaml.SequenceNode; want[i].endsCycle {
			continue
		}
		if err := node.Decode(&want[i]); err != nil {
			t.Fatal(err)
		}
	}
	equal(t, path+"'s number of members", len(block.Members), len(want))
	for i, m := range block.Members[:min(len(block.Members), len(want))] {
		w, path, inner := want[i], path+"."+m.Name, m.Type.Innermost()
		if w.endsCycle {
			equal(t, path+"'s kind", inner.Kind, reflect.KindPointer)
			continue
		}
		equal(t, path, fmt.Sprintln(m.Name, m.Offset, m.MatrixStride, m.RowMajor),
			fmt.Sprintln(w.Name, w.Offset, w.Numeric.Matrix.Stride, w.Decorations&yamlRowMajor != 0))
		if stride := compareArray(t, source, path, m.Type, w.Type.Traits.Array); stride != 0 {
			equal(t, path+"'s stride", stride, w.Type.Traits.Array.Stride)
		}
		// Differs: it may give a runtime array the size of one element, and an
		// array of buffer references none. By OpTypeRuntimeArray the first has no
		// length until it runs, and by ArrayStride the second is like any array.
		if m.Type.Kind != reflect.KindStruct && m.Type.Sizing == reflect.Fixed && inner.Kind != reflect.KindPointer {
			equal(t, path+"'s size", m.Size, w.Size)
		}
		if m.Type.Kind == reflect.KindPointer && len(w.Members.Content) > 0 && strings.Count(path, ".") < 4 {
			inner = inner.Elem
		}
		if inner.Kind == reflect.KindStruct {
			compareMembers(t, source, path, inner, w)
		}
	}
}

func compareVariables(t *testing.T, got []reflect.Variable, want []yamlVariable) {
	equal(t, "the number of variables", len(got), len(want))
	for i, v := range got[:min(len(got), len(want))] {
		w := want[i]
		equal(t, v.Label(), fmt.Sprintln(v.Name, v.Semantic), fmt.Sprintln(w.Name, w.Semantic))
		if v.Members != nil {
			compareInterfaceMembers(t, v.Members, w)
			continue
		}
		equal(t, v.Label()+"'s format", v.Format, w.Format)
		if v.IsBuiltIn {
			equal(t, v.Label()+"'s built-in", fmt.Sprint(uint32(v.BuiltIn)), w.BuiltIn)
		} else {
			equal(t, v.Label()+"'s location", v.Location, w.Location)
		}
	}
}

// Differs: it leaves members unnamed, often without a format, and at location 0
// unless they are decorated. By "Location Assignment" in Vulkan, such a member
// takes the location after the one before it.
func compareInterfaceMembers(t *testing.T, got []reflect.Variable, block yamlVariable) {
	equal(t, "the number of members", len(got), len(block.Members))
	var builtIns []string
	for i, v := range got[:min(len(got), len(block.Members))] {
		w := block.Members[i]
		if w.Format != 0 {
			equal(t, v.Label()+"'s format", v.Format, w.Format)
		}
		if v.IsBuiltIn {
			builtIns = append(builtIns, fmt.Sprint(uint32(v.BuiltIn)))
		} else if w.Location != 0 {
			equal(t, v.Label()+"'s location", v.Location, w.Location)
		}
	}
	// Differs: it misses the built-ins of an array of blocks, such as gl_in. In
	// SPIR-V, BuiltIn decorates the struct's members wherever the struct is.
	if builtIns != nil && block.BuiltIn != "-1" {
		equal(t, "the block's built-ins", strings.Join(builtIns, ", "), block.BuiltIn)
	}
}
