package reflect

import (
	"cmp"
	"fmt"
	"sort"
	"strings"

	"github.com/sinter/sinter/internal/spell"
	"github.com/sinter/sinter/spirv"
)

// Module is the reflection of a SPIR-V module. It and everything that it points
// to are read-only, and all their methods may be called concurrently.
type Module struct {
	Name        string
	EntryPoints []EntryPoint
	// Resources lists every declared descriptor variable, used or not, in the
	// order declared.
	Resources []Resource
	// PushBlocks lists every declared push-constant block.
	PushBlocks []PushBlock
	// Constants lists the specialisation constants that have a constant id.
	Constants []Constant
	// Needs lists what a device must have to take the module.
	Needs []Requirement

	source *spirv.Module
	types  []Type // in the order declared
}

// Resource is a variable that a descriptor backs.
type Resource struct {
	// Name is the variable's. It is empty if it was stripped, and for a GLSL
	// block with no instance name: see Type.Name and [Resource.Label].
	Name string
	// Type is that of one descriptor: a block, an image, a sampler. The
	// variable's own, with any arrays, is [Module.Type] of ID.
	Type *Type
	// Counter is the buffer that holds an HLSL append or consume buffer's count.
	Counter *Resource
	// UserType is the HLSL type, if the compiler recorded it.
	UserType     string
	ID           spirv.ID
	Set, Binding uint32
	Descriptor   DescriptorType
	// Count is the number of descriptors. It is 0 if Sizing is Unbounded.
	Count uint32
	// AttachmentIndex is an input attachment's index.
	AttachmentIndex uint32
	Sizing          Sizing
	Access          Access
	// Used reports static use by any entry point or, in a module that still has
	// linkage, by any function.
	Used bool
}

// Label returns a name for messages: the variable's, or else its block's, or
// else its id.
func (r *Resource) Label() string { return label(r.Name, r.Type, r.ID) }

func label(name string, t *Type, id spirv.ID) string {
	if name = cmp.Or(name, t.Name); name != "" {
		return name
	}
	return fmt.Sprintf("%%%d", id)
}

// PushBlock is a push-constant variable.
type PushBlock struct {
	Name string
	Type *Type
	ID   spirv.ID
	// Offset and Size span the members, widened to multiples of 4 as Vulkan asks.
	Offset, Size uint32
	// Used is as for a [Resource].
	Used bool
}

// Constant is a specialisation constant.
type Constant struct {
	Name string
	// Default is the module's value, and Value the one that reflection used.
	Default, Value spirv.Scalar
	ID             spirv.ID
	ConstantID     uint32
}

// EntryPoint is what one shader needs.
type EntryPoint struct {
	Name string
	// Module holds the entry point.
	Module *Module
	// Resources lists those that it statically uses, in the order declared.
	Resources []*Resource
	// PushBlock is the push-constant block that it statically uses, or nil.
	PushBlock *PushBlock
	// Inputs and Outputs are in the order of its interface list.
	Inputs, Outputs []Variable
	Modes           []Mode
	// Needs is Module.Needs and what this entry point adds to it.
	Needs    []Requirement
	Function spirv.ID
	Model    spirv.ExecutionModel
	Stage    Stage
	// WorkgroupSize is zero in a stage that has no workgroups.
	WorkgroupSize [3]uint32
	// WorkgroupSizing says whether specialisation constants set the size.
	WorkgroupSizing Sizing
}

// String names the entry point and its module for messages.
func (e *EntryPoint) String() string {
	if e.Module == nil {
		return fmt.Sprintf("%v %q", e.Stage, e.Name)
	}
	return fmt.Sprintf("%v %q of %s", e.Stage, e.Name, e.Module.Name)
}

// Mode is an execution mode.
type Mode struct {
	Mode spirv.ExecutionMode
	// Operands are its literals, or the values of its constants. An operand
	// that names a type stays an id.
	Operands []uint32
}

// Mode returns an execution mode's operands, and whether the entry point has it.
func (e *EntryPoint) Mode(mode spirv.ExecutionMode) ([]uint32, bool) {
	for _, m := range e.Modes {
		if m.Mode == mode {
			return m.Operands, true
		}
	}
	return nil, false
}

// Variable is an input or an output of a stage, or a member of one.
type Variable struct {
	Name string
	// Semantic is the HLSL semantic, if the compiler recorded it, or the @semantic
	// of an optional variable.
	Semantic string
	// Default holds an optional input's components, column by column.
	Default []spirv.Scalar
	// Type is that of one vertex's or primitive's value if Arrayed is set.
	Type *Type
	// Members describes each member if Type is a struct or an array of structs.
	Members []Variable
	// ID is the variable's, also in its members.
	ID spirv.ID
	// BuiltIn holds if IsBuiltIn does, except on a block of built-ins, whose
	// members each have their own.
	BuiltIn spirv.BuiltIn
	// Location is the first that it takes and Locations how many. Both are 0
	// for a built-in.
	Location, Locations uint32
	// Format is that of the scalar or vector, of a matrix's column or of an
	// array's element.
	Format     Format
	Qualifiers Qualifiers
	Component  uint8
	// Index is a fragment output's index for dual-source blending.
	Index     uint8
	IsBuiltIn bool
	// Arrayed is set if the module declares an array with one element for each
	// vertex or primitive.
	Arrayed bool
	// Used reports static use by the entry point.
	Used bool
	// Optional is set on an input that has a @default, and on an output that has a
	// @semantic. The linker's output does not say; a material's Pass.Inputs do.
	Optional bool
}

// Label returns a name for messages, as [Resource.Label] does.
func (v *Variable) Label() string { return label(v.Name, v.Type, v.ID) }

// Type returns the type that id declares or, for a global variable, the type of
// what it holds. It returns nil for any other id, and for void, function types
// and pointer types other than buffer references.
func (m *Module) Type(id spirv.ID) *Type {
	if in := m.source.Def(id); in.Op().IsVariable() {
		id = m.source.Pointee(in)
	}
	if s := findCommonSlot(m.source, id); s != 0 {
		return &commonTypes[s.index()]
	}
	at := m.source.Offset(id)
	i, ok := sort.Find(len(m.types), func(i int) int { return at - m.source.Offset(m.types[i].ID) })
	if !ok {
		return nil
	}
	return &m.types[i]
}

// EntryPoint returns the one entry point that has a name and is in one of some
// stages. An empty name or a zero stage matches any.
func (m *Module) EntryPoint(name string, stages Stage) (*EntryPoint, error) {
	var found *EntryPoint
	matches := func(e *EntryPoint) bool {
		return (name == "" || e.Name == name) && (stages == 0 || e.Stage&stages != 0)
	}
	count := 0
	for i := range m.EntryPoints {
		if e := &m.EntryPoints[i]; matches(e) {
			found = e
			count++
		}
	}
	if count == 1 {
		return found, nil
	}
	var names, listed []string
	for i := range m.EntryPoints {
		if e := &m.EntryPoints[i]; count == 0 || matches(e) {
			names, listed = append(names, e.Name), append(listed, fmt.Sprintf("%v %q", e.Model, e.Name))
		}
	}
	wanted := strings.TrimSpace(stages.String() + " entry point")
	if name != "" {
		wanted += fmt.Sprintf(" %q", name)
	}
	if count > 1 {
		return nil, fmt.Errorf("%s: %s is ambiguous: choose by name and stage among %s", m.Name, wanted, strings.Join(listed, ", "))
	}
	hint := ""
	if nearest := spell.Nearest(name, names); name != "" && nearest != "" && nearest != name {
		hint = fmt.Sprintf("; did you mean %q?", nearest)
	}
	return nil, fmt.Errorf("%s: there is no %s; it has %s%s", m.Name, wanted, cmp.Or(strings.Join(listed, ", "), "none"), hint)
}
