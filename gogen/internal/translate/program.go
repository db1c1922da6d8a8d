package translate

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"go/token"
	"slices"
	"strings"

	"github.com/sinter/sinter/gogen/internal/goir"
	"github.com/sinter/sinter/gogen/internal/naming"
	"github.com/sinter/sinter/spirv"
)

// A program is an entry point or a library's exports, with the struct that
// holds the global variables which they use.
type program struct {
	*module
	behaviour
	compute, quads                        bool
	isLibrary, hasStart, readsAttachments bool

	typeName   string
	sharedName string // of the struct for workgroup memory
	receiver   *goir.Var
	members    *naming.Scope
	groups     [groupCount][]string // declarations of fields
	globals    map[spirv.ID]pointer
	order      []spirv.ID // of globals
	buffers    []buffer
	fragCoord  *goir.Expr

	declared   map[spirv.ID]*function
	keys       map[spirv.ID][sha256.Size]byte
	identities map[spirv.ID]string
	copies     int
}

// A buffer is a field that points to a storage buffer.
type buffer struct{ field, typ string }

// The groups of fields.
const (
	resourceFields = iota
	inputFields
	outputFields
	variableFields
	hiddenFields
	sharedFields
	groupCount
)

func (m *module) newProgram() *program {
	return &program{
		module: m, receiver: &goir.Var{Hint: "s", Storage: goir.Pointer},
		members: methodScope("Invoke", "Dispatch", "Reset", "Discarded", "EmitVertex", "EndPrimitive",
			"run", "start", "bind", "started", "killed", "lane", "invocation", "shared"),
		globals: map[spirv.ID]pointer{}, declared: map[spirv.ID]*function{},
		keys: map[spirv.ID][sha256.Size]byte{}, identities: map[spirv.ID]string{},
	}
}

func (p *program) isMethod(t *traits) bool {
	needs := usesResources | usesPrivates | discards | emits
	if p.quads {
		needs |= differentiates
	}
	if p.compute {
		needs |= waits
	}
	return t.behaviour&needs != 0
}

// state is a field or a method of the program's struct.
func (p *program) state(name string) *goir.Expr { return goir.Field(goir.Ref(p.receiver), name) }

func (p *program) addField(group int, format string, args ...any) {
	p.groups[group] = append(p.groups[group], fmt.Sprintf(format, args...))
}

// layOut gives the struct its name, and a field for each global variable that
// some functions use or that is listed.
func (p *program) layOut(roots, listed []spirv.ID, names ...string) {
	p.typeName = p.scope.Claim(names...)
	p.receiver.Type = "*" + p.typeName
	_, used := p.reach(roots)
	for _, id := range roots {
		p.behaviour |= p.traits[id].behaviour
	}
	for _, id := range slices.Concat(used, listed) {
		if _, done := p.globals[id]; !done {
			within("variable "+naming.Comment(cmp.Or(p.name(id), fmt.Sprintf("%%%d", id))), func() { p.globals[id] = p.addGlobal(id) })
			p.order = append(p.order, id)
		}
	}
	if p.behaviour&discards != 0 {
		p.addField(outputFields, "Discarded bool")
	}
	if p.behaviour&kills != 0 {
		p.addField(hiddenFields, "killed bool")
	}
	if p.behaviour&emits != 0 {
		p.addField(outputFields, "EmitVertex, EndPrimitive func(stream int) // called, if set, while the outputs hold the vertex")
	}
}

var computeBuiltIns = []string{"NumWorkgroups", "WorkgroupID", "LocalInvocationID", "GlobalInvocationID", "LocalInvocationIndex"}

func (p *program) addGlobal(id spirv.ID) pointer {
	class, pointee, _ := p.pointee(p.spv.Def(id).Type())
	t := p.typeOf(pointee)
	for op := p.spv.Def(pointee).Op(); op == spirv.OpTypeArray || op == spirv.OpTypeRuntimeArray; op = p.spv.Def(pointee).Op() {
		pointee = p.spv.Def(pointee).ID(2)
	}
	name := cmp.Or(p.variableName(id), p.name(pointee))
	if p.has(id, spirv.DecorationBuiltIn) && class == spirv.StorageClassInput {
		if strings.Contains(name, "Subgroup") {
			fail("subgroups (%s) cannot run on a CPU", name)
		} else if p.compute && slices.Contains(computeBuiltIns, name) {
			rows := map[bool]int{false: 3, true: 1}[name == "LocalInvocationIndex"]
			return inMemory(p.numericType(u32, 1, rows), goir.Field(p.state("invocation"), name))
		}
	}
	where, fallback := p.whereIs(id, class)
	if t.kind == voidKind {
		fail("it has the type void")
	}
	for _, prefix := range []string{"gl_", "@entryPointOutput.", "entryPointParam_main."} {
		name = strings.TrimPrefix(name, prefix)
	}
	group, exported := resourceFields, naming.Exported(name, fallback)
	switch class {
	case spirv.StorageClassInput:
		group = inputFields
	case spirv.StorageClassOutput:
		group = outputFields
		if p.members.Taken(exported) {
			exported = "Out" + exported
		}
	case spirv.StorageClassPrivate, spirv.StorageClassWorkgroup:
		if group = variableFields; !p.isLibrary || !p.uses[id].mutable && p.uses[id].writes > 0 {
			group, exported = hiddenFields, naming.Unexported(name, "variable")
		}
	case spirv.StorageClassUniform, spirv.StorageClassUniformConstant, spirv.StorageClassPushConstant, spirv.StorageClassStorageBuffer:
	default:
		fail("the storage class %v cannot be used on a CPU", class)
	}
	name = p.members.Claim(exported)
	place := inMemory(t, p.state(name))
	place.shared = class == spirv.StorageClassStorageBuffer || p.has(pointee, spirv.DecorationBufferBlock)
	switch {
	case class == spirv.StorageClassWorkgroup && p.compute:
		p.addField(sharedFields, "%s %s", name, t.name)
		place.base = goir.Field(p.state("shared"), name)
	case place.shared && t.kind != sliceKind:
		p.addField(group, "%s *%s%s", name, t.name, where)
		p.buffers = append(p.buffers, buffer{name, t.name})
		place.base = goir.Unary("*", place.base)
	case name == t.name: // embedding promotes a nameless block's members, as GLSL does
		p.addField(group, "%s%s", name, where)
	default:
		p.addField(group, "%s %s%s", name, t.name, where)
	}
	if builtIn, ok := p.decoration(id, spirv.DecorationBuiltIn); ok && spirv.BuiltIn(builtIn) == spirv.BuiltInFragCoord {
		p.fragCoord = place.base
	} else if class == spirv.StorageClassUniformConstant && t.image.dim == spirv.DimSubpassData {
		p.readsAttachments = true
	}
	return place
}

// whereIs returns a comment on a variable's place in the pipeline, and a name made from that.
func (p *program) whereIs(id spirv.ID, class spirv.StorageClass) (comment, name string) {
	if location, ok := p.decoration(id, spirv.DecorationLocation); ok {
		return fmt.Sprint(" // location ", location), naming.Exported(fmt.Sprint(class, location), "")
	}
	set, _ := p.decoration(id, spirv.DecorationDescriptorSet)
	if binding, ok := p.decoration(id, spirv.DecorationBinding); ok && !p.isLibrary {
		return fmt.Sprintf(" // set %d, binding %d", set, binding), fmt.Sprintf("Set%dBinding%d", set, binding)
	} else if class == spirv.StorageClassPushConstant {
		comment = " // push constants"
	}
	return comment, naming.Exported(class.String(), "")
}

// declareStruct writes the struct, and the methods that prepare it.
func (p *program) declareStruct(doc string, initialisers []spirv.ID) {
	var text strings.Builder
	fmt.Fprintf(&text, "%stype %s struct {\n", doc, p.typeName)
	for group, heading := range []string{"// Resources\n", "// Inputs\n", "// Outputs\n", "// Global variables\n", ""} {
		if fields := p.groups[group]; fields != nil {
			text.WriteString(heading + strings.Join(fields, "\n") + "\n\n")
		}
	}
	p.api = append(p.api, strings.TrimSpace(text.String())+"\n}\n")
	p.writeConstructor()

	if p.buffers != nil {
		text.Reset()
		for _, b := range p.buffers {
			fmt.Fprintf(&text, "if s.%s == nil {\ns.%[1]s = new(%s)\n}\n", b.field, b.typ)
		}
		p.helpers = append(p.helpers, fmt.Sprintf("func (s *%s) bind() {\n%s}\n", p.typeName, &text))
	}
	b := p.newBody(&function{method: true})
	for _, id := range p.order {
		if in, place := p.spv.Def(id), p.globals[id]; len(in) > 4 && (p.uses[id].class != spirv.StorageClassWorkgroup || !p.compute) {
			b.store(place, b.value(in.ID(4)))
		} else if p.uses[id].class == spirv.StorageClassPrivate {
			b.store(place, zero(place.typ))
		}
	}
	for _, id := range initialisers {
		b.callAlone(id)
	}
	if p.hasStart = len(b.out) > 0; p.hasStart {
		p.helpers = append(p.helpers, (&goir.Func{Receiver: p.receiver, Name: "start", Body: b.out}).Source(p.scope))
	}
}

// writeConstructor gives resources the values that a material would start with.
func (p *program) writeConstructor() {
	self := goir.Ref(p.receiver)
	var set []*goir.Stmt
	for _, id := range p.order {
		switch place, data := p.globals[id], p.defaults[id]; {
		case !slices.ContainsFunc(data, func(b byte) bool { return b != 0 }):
		case place.typ.kind == structKind:
			set = append(set, goir.Set(place.base, decode(place.typ, data)))
		case place.typ.scalar == f32:
			var channels []*goir.Expr
			for _, channel := range data {
				channels = append(channels, literal(f32.FromFloat(float64(channel)/255)))
			}
			if place.typ.kind == textureKind {
				place.base = goir.Field(place.base, "Image")
			}
			set = append(set, goir.Set(place.base, goir.Composite("cpu.Solid", channels...)))
		}
	}
	if set == nil || !token.IsExported(p.typeName) {
		return
	}
	create := &goir.Func{Name: p.scope.Claim("New" + p.typeName), Results: []string{p.receiver.Type}}
	create.Body = slices.Concat([]*goir.Stmt{goir.Set(self, goir.Name("new("+p.typeName+")"))}, set, []*goir.Stmt{goir.Return(self)})
	p.api = append(p.api, fmt.Sprintf("// %s starts with the @default values of %s.\n%s", create.Name, p.source, create.Source(p.scope)))
}

// callAlone calls an entry point or an initialiser.
func (b *body) callAlone(id spirv.ID) {
	f := b.callee(id)
	if len(f.params) > 0 {
		fail("%s must have no parameters", b.describe(id))
	}
	b.call(f, nil)
}

// callOwn calls one of the methods that declareStruct may have written.
func (b *body) callOwn(name string, exists bool) {
	if exists {
		b.emit(goir.Effect(goir.Call(b.state(name))))
	}
}

// clearDiscard forgets that the last invocation was discarded.
func (b *body) clearDiscard() {
	falsehood := literal(boolean.FromBits(0))
	if b.behaviour&discards != 0 {
		b.emit(goir.Set(b.state("Discarded"), falsehood))
	}
	if b.behaviour&kills != 0 {
		b.emit(goir.Set(b.state("killed"), falsehood))
	}
}

// generate writes a module's exports, entry points and blocks.
func (m *module) generate(source *spirv.Module) {
	m.writeExports()
	for _, in := range m.spv.Insts(m.spv.Section(spirv.SectionEntryPoints)) {
		m.writeEntryPoint(in)
	}
	declarer := m // linking drops the blocks that no code uses
	if source != m.spv {
		declarer = m.newModule(source, source.Name())
	}
	for _, in := range source.Insts(source.Section(spirv.SectionGlobals)) {
		if in.Op() == spirv.OpTypeStruct && declarer.isBlock(in.Result()) {
			if _, hasLayout := declarer.attachments.MemberDecoration(in.Result(), 0, spirv.DecorationOffset); hasLayout {
				declarer.typeOf(in.Result())
			}
		}
	}
}
