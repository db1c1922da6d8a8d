package translate

import (
	"math"
	"strconv"
	"unsafe"

	"github.com/sinter/sinter/dxbc/internal/container"
	"github.com/sinter/sinter/dxbc/internal/tokens"
	"github.com/sinter/sinter/internal/spv/notes"
	"github.com/sinter/sinter/spirv"
)

const (
	maxResources  = 4096
	maxArray      = 1 << 20
	maxSharedSize = 1 << 20 // Direct3D allows 32 KiB
	maxStride     = 1 << 16 // and 2 KiB
)

// resourceKey is how instructions name a resource: by its register or, in Shader Model 5.1, its range's number.
type resourceKey uint64

func keyOf(file tokens.File, number uint32) resourceKey {
	return resourceKey(file)<<32 | resourceKey(number)
}

// resource is a constant buffer, a sampler, a texture, a buffer or shared memory.
type resource struct {
	register Register
	name     string
	variable spirv.ID
	class    spirv.StorageClass
	// typ is that of one descriptor.
	typ spirv.ID
	// count is 1 for one descriptor, and 0 for an array without a bound.
	count uint32

	// An image has a shape, and texels of a kind.
	shape      *shape
	kind       kind
	hasAtomics bool
	// A buffer is of words. If it is structured, stride counts those of an element.
	isBuffer bool
	stride   uint32
	// words is the length of shared memory.
	words   uint32
	counter *resource
	// constants is a constant buffer's layout.
	constants constantBuffer
}

// use is a set of the things that a program does with a view.
type use uint8

const (
	reads use = 1 << iota
	writes
	atomics
)

func (t *Translator) surveyView(in *tokens.Instruction) {
	how := reads | writes | atomics
	switch in.Opcode {
	case tokens.ImmAtomicAlloc, tokens.ImmAtomicConsume:
		return
	case tokens.StoreUAVTyped, tokens.StoreRaw, tokens.StoreStructured:
		how = writes
	case tokens.LdUAVTyped, tokens.LdRaw, tokens.LdStructured, tokens.LdUAVTypedS, tokens.LdRawS, tokens.LdStructuredS:
		how = reads
	}
	for i := range in.Operands {
		if o := &in.Operands[i]; o.File == tokens.View {
			key := keyOf(o.File, o.Indices[0].Offset)
			t.uses.set(key, t.uses.get(key)|how)
			if t.uses.len() > maxResources {
				t.current = in
				t.fail("the program uses over %d views, which is the limit", maxResources)
			}
		}
	}
}

// hasRanges reports Shader Model 5.1, in which each declaration is of a range of registers in a space.
func (t *Translator) hasRanges() bool { return t.program.Version >= 0x51 }

func (t *Translator) addResource(o *tokens.Operand, r *resource) {
	number := t.fixed(o, 0)
	key := keyOf(o.File, number)
	if t.resources.get(key) != nil || t.resources.len() == maxResources {
		t.fail("%v%d is declared twice, or is over the limit of %d resources", o.File, number, maxResources)
	}
	t.resources.set(key, r)
}

func (t *Translator) declareResource(in *tokens.Instruction) {
	o := &in.Operands[0]
	r := t.memory.allResources.new()
	r.register.Number = t.fixed(o, 0)
	r.count = 1
	r.class = spirv.StorageClassUniformConstant
	file := tokens.View
	switch in.Opcode {
	case tokens.DclConstantbuffer:
		file, r.register.Letter = tokens.ConstantBuffer, 'b'
	case tokens.DclSampler:
		file, r.register.Letter = tokens.Sampler, 's'
	case tokens.DclResource, tokens.DclResourceRaw, tokens.DclResourceStructured:
		file, r.register.Letter = tokens.Resource, 't'
	default:
		r.register.Letter = 'u'
	}
	if o.File != file {
		t.fail("it declares %v", o.File)
	}
	if t.hasRanges() {
		t.readRange(r, o)
	}
	r.name = t.nameOf(r.register)
	if shared := t.sharedInLibrary(r); shared != nil {
		t.addResource(o, shared)
		return
	}
	t.addResource(o, r)

	how := reads
	if file == tokens.View {
		how = t.uses.get(keyOf(file, t.fixed(o, 0)))
	}
	switch in.Opcode {
	case tokens.DclConstantbuffer:
		t.describeConstants(r, in)
	case tokens.DclSampler:
		r.typ = t.b.Sampler()
	case tokens.DclResource, tokens.DclUAVTyped:
		t.describeImage(r, in, how)
	case tokens.DclResourceStructured, tokens.DclUAVStructured:
		r.stride = t.strideOf(t.word(0))
		t.describeBuffer(r)
	default:
		t.describeBuffer(r)
	}
	t.declareVariable(r)
	if r.isBuffer || file == tokens.View {
		t.decorateAccess(r, how, in)
	}
}

func (t *Translator) readRange(r *resource, o *tokens.Operand) {
	first, last := t.fixed(o, 1), t.fixed(o, 2)
	r.register.Number = first
	r.register.Space = t.word(max(len(t.rest()), 1) - 1)
	r.count = 0
	if last != math.MaxUint32 {
		r.count = t.within(last-first+1, 1, maxArray)
	}
}

func (t *Translator) strideOf(bytes uint32) uint32 {
	if bytes%4 != 0 {
		t.fail("a stride of %d bytes is not of whole words", bytes)
	}
	return t.within(bytes, 4, maxStride) / 4
}

// nameOf returns what the source called a resource, or else its register.
func (t *Translator) nameOf(r Register) string {
	for _, b := range t.definitions.Bindings {
		if b.Letter == r.Letter && b.Register == r.Number && b.Space == r.Space && b.Name != "" {
			return b.Name
		}
	}
	name, start := t.memory.names, len(t.memory.names)
	if r.Letter == 'b' {
		name = append(name, 'c')
	}
	name = strconv.AppendUint(append(name, r.Letter), uint64(r.Number), 10)
	if r.Space != 0 {
		name = strconv.AppendUint(append(name, "_space"...), uint64(r.Space), 10)
	}
	t.memory.names = name
	return unsafe.String(&name[start], len(name)-start) // which, like the file's, lasts only for this translation
}

func (t *Translator) declareVariable(r *resource) {
	typ := r.typ
	if r.count != 1 {
		typ = t.b.Array(typ, int(r.count), 0)
	}
	r.variable = t.b.Variable(r.class, typ)
	t.b.Name(r.variable, r.name)
	t.described = append(t.described, r)
}

func (t *Translator) decorateAccess(r *resource, how use, in *tokens.Instruction) {
	if how&writes == 0 {
		t.decorate(r.variable, spirv.DecorationNonWritable)
	}
	if how&reads == 0 {
		t.decorate(r.variable, spirv.DecorationNonReadable)
	}
	if r.register.Letter != 'u' {
		return
	}
	isOrdered := in.Bits(17, 1) != 0
	// Without this, a sync would not let a group's threads see each other's writes.
	if in.Bits(16, 1) != 0 || isOrdered || how&reads != 0 && how&writes != 0 {
		t.decorate(r.variable, spirv.DecorationCoherent)
	}
	if isOrdered && !t.isOrdered {
		if t.stage != tokens.Pixel || t.role != mainBody || len(t.open) > 0 || t.f.Ended() {
			t.fail("only a pixel shader has rasteriser-ordered views")
		}
		t.isOrdered = true
		t.mode(spirv.ExecutionModePixelInterlockOrderedEXT)
		t.f.Do(spirv.OpBeginInvocationInterlockEXT)
	}
}

func (t *Translator) declareShared(o *tokens.Operand, strideBytes uint32, bytes uint64) {
	t.onlyIn(tokens.Compute)
	if o.File != tokens.SharedMemory || bytes < 4 || bytes > maxSharedSize {
		t.fail("%d bytes of %v are none, or over the limit of %d MiB", bytes, o.File, maxSharedSize>>20)
	}
	r := &resource{isBuffer: true, count: 1, class: spirv.StorageClassWorkgroup, words: uint32(bytes / 4)}
	if strideBytes != 0 {
		r.stride = t.strideOf(strideBytes)
	}
	r.variable = t.b.Variable(r.class, t.b.Array(t.typeOf(uints, 1), int(r.words), 0))
	t.addResource(o, r)
}

// handle is one descriptor of a resource.
type handle struct {
	*resource
	// index is its place in an array, or 0 if the resource is none.
	index spirv.ID
	// scatters is set if the index may differ between invocations.
	scatters bool
}

// handleOf returns what an operand names, which must be in one of some files.
func (t *Translator) handleOf(o *tokens.Operand, files ...tokens.File) handle {
	var h handle
	for _, file := range files {
		if o.File == file {
			h.resource = t.resources.get(keyOf(file, t.fixed(o, 0)))
		}
	}
	if h.resource == nil {
		t.fail("%v%d is not declared, or cannot be used so", o.File, o.Indices[0].Offset)
	}
	if h.count == 1 {
		return h
	}
	index := t.plus(t.subscript(o, 1), -h.register.Number)
	if index.isConstant() && h.count > 0 {
		t.within(index.bits(), 0, h.count-1)
	}
	h.index = t.scalar(uints, index).id
	h.scatters = o.Scatters && !index.isConstant()
	return h
}

func (t *Translator) scattered(h handle, id spirv.ID) spirv.ID {
	if h.scatters {
		t.decorate(id, spirv.DecorationNonUniform)
	}
	return id
}

// inside returns a pointer to a descriptor, or to a part of it that has a type.
func (t *Translator) inside(h handle, typ spirv.ID, indices ...spirv.ID) spirv.ID {
	chain := append(make([]spirv.ID, 0, 8), h.variable)
	if h.index != 0 {
		chain = append(chain, h.index)
	}
	chain = append(chain, indices...)
	if len(chain) == 1 {
		return h.variable
	}
	return t.scattered(h, t.f.Value(spirv.OpAccessChain, t.b.Pointer(h.class, typ), chain...))
}

func (t *Translator) loadDescriptor(h handle) spirv.ID {
	return t.scattered(h, t.f.Value(spirv.OpLoad, h.typ, t.inside(h, h.typ)))
}

// assignBindings gives each resource the host's descriptor. The others get the lowest
// free bindings of set 0, with the notes that let the linker move them.
func (t *Translator) assignBindings() {
	var taken map[[2]uint32]*resource
	unassigned := t.described[:0]
	for _, r := range t.described {
		if t.options.Bind == nil {
			unassigned = append(unassigned, r)
			continue
		}
		set, binding, ok := t.options.Bind(r.register)
		if !ok {
			unassigned = append(unassigned, r)
			continue
		}
		if other := taken[[2]uint32{set, binding}]; other != nil {
			t.fail("%s and %s are both at set %d binding %d; shift their classes apart", other.name, r.name, set, binding)
		}
		if taken == nil {
			taken = map[[2]uint32]*resource{}
		}
		taken[[2]uint32{set, binding}] = r
		t.bind(r, set, binding)
	}
	var next uint32
	for _, r := range unassigned {
		for taken[[2]uint32{0, next}] != nil {
			next++
		}
		t.bind(r, 0, next)
		next++
		t.note(r.variable, -1, notes.NoSet, "")
		t.note(r.variable, -1, notes.NoBinding, "")
	}
}

func (t *Translator) bind(r *resource, set, binding uint32) {
	t.decorate(r.variable, spirv.DecorationDescriptorSet, set)
	t.decorate(r.variable, spirv.DecorationBinding, binding)
}

func (t *Translator) note(target spirv.ID, member int, key notes.Key, value string) {
	t.notes.Add(t.b, notes.Note{Target: target, Member: member, Key: key, Value: value})
}

// bufferNamed returns the layout that the compiler gave a constant buffer, or nil.
func (t *Translator) bufferNamed(name string) *container.Buffer {
	for i := range t.definitions.Buffers {
		if t.definitions.Buffers[i].Name == name {
			return &t.definitions.Buffers[i]
		}
	}
	return nil
}
