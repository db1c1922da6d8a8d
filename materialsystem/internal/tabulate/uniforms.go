package tabulate

import (
	"fmt"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/spirv"
)

// A load has instructions for each word, so a short one could make any amount of code.
const (
	maxLoadWords = 4096
	// maxCopiedWords is for all of a stage's loads that are larger than any matrix.
	maxCopiedWords = 32768
	maxMatrixWords = 32
)

// address stands for a pointer into a uniform block. All its distances are in words.
type address struct {
	typ spirv.ID
	// It is at base, which the shader works out, plus offset.
	base   spirv.ID
	offset int
	// These are for the matrices that it leads to or into: from one column to the
	// next, and within a column. They are 0 where the type alone decides.
	columnStep, componentStep int
}

// uniformReader turns loads from blocks into loads from the table.
type uniformReader struct {
	*rewriter
	addresses map[spirv.ID]address
	members   map[spirv.ID][]spv.Member
	// loaded counts the words of the current load, and copied those of the large ones so far.
	loaded, copied int
}

func (r *rewriter) readUniforms() error {
	m := r.Module
	u := uniformReader{rewriter: r, addresses: map[spirv.ID]address{}, members: map[spirv.ID][]spv.Member{}}
	for id := range r.blocks {
		u.addresses[id] = address{typ: m.Pointee(m.Def(id))}
	}
	// A block comes after those that dominate it, so a pointer is met before its uses.
	for at, in := range m.Insts(m.Section(spirv.SectionFunctions)) {
		pointer := firstIn(m, at, u.addresses)
		if pointer == 0 || in.Op() == spirv.OpExtInst { // which can only be debug information
			continue
		}
		if err := u.replace(at, in, pointer); err != nil {
			return fmt.Errorf("a table cannot hold %s: %w", r.describe(pointer), err)
		}
		if u.loaded > maxMatrixWords {
			u.copied += u.loaded
		}
		if u.copied > maxCopiedWords {
			return fmt.Errorf("it copies over %d words of uniforms in whole arrays and structs, which is the limit for a table; read them element by element", maxCopiedWords)
		}
	}
	return nil
}

func (u *uniformReader) replace(at int, in spirv.Inst, pointer spirv.ID) error {
	c := u.Replace(at)
	a := u.resolve(c, pointer)
	u.loaded = 0
	switch op := in.Op(); {
	case spv.IsAccessChain(op) || op == spirv.OpCopyObject:
		for _, index := range spv.IDs(in[4:]) {
			a = u.follow(c, a, index)
		}
		u.addresses[in.Result()] = a
		u.gone[in.Result()] = true
		return nil
	case op == spirv.OpLoad:
		return u.read(c, in.Result(), a)
	case op == spirv.OpCopyMemory:
		value := u.NewID()
		err := u.read(c, value, a)
		c.Do(spirv.OpStore, in.ID(1), value)
		return err
	}
	return fmt.Errorf("%v takes a pointer to it", in.Op())
}

// resolve returns a pointer's address. A block's own is worked out at each use,
// since it may follow the running layer.
func (u *uniformReader) resolve(c spv.Cursor, pointer spirv.ID) address {
	a := u.addresses[pointer]
	place, isBlock := u.blocks[pointer]
	switch {
	case !isBlock:
	case place.Kind == FixedBlock:
		a.base = u.load(c, u.values)
		a.offset = place.Word
	case place.Kind == MovedBlock:
		a.base = u.sum(c, u.load(c, u.values), u.word(c, u.wordOf(c, place)))
	default:
		a.base = u.word(c, u.wordOf(c, place))
	}
	return a
}

// follow takes one step of an access chain.
func (u *uniformReader) follow(c spv.Cursor, a address, index spirv.ID) address {
	switch def := u.Module.Def(index); def.Op() {
	case spirv.OpConstant, spirv.OpConstantNull:
		return u.part(a, int(def.Word(3)))
	}
	element := u.part(a, 0)
	step := u.b.ConstUint(uint32(u.part(a, 1).offset - element.offset))
	element.base = u.sum(c, a.base, c.Value(spirv.OpIMul, u.uint, u.narrowed(c, index), step))
	return element
}

// part returns the address of a member, an element, a column or a component.
func (u *uniformReader) part(a address, i int) address {
	m := u.Module
	def := m.Def(a.typ)
	if def.Op() == spirv.OpTypeStruct {
		return u.member(a, i)
	}
	step := a.columnStep
	switch def.Op() {
	case spirv.OpTypeArray:
		stride, _ := u.index.Decoration(a.typ, spirv.DecorationArrayStride)
		step = int(stride / 4)
	case spirv.OpTypeVector:
		step = max(a.componentStep, int(m.Def(def.ID(2)).Word(2)/32))
	}
	a.typ = def.ID(2)
	a.offset += i * step
	return a
}

func (u *uniformReader) member(a address, i int) address {
	if u.members[a.typ] == nil {
		u.members[a.typ] = u.index.Members(a.typ)
	}
	if i >= len(u.members[a.typ]) {
		return address{base: a.base} // of no type, which read refuses
	}
	member := &u.members[a.typ][i]
	offset, _ := member.Decoration(spirv.DecorationOffset)
	stride, _ := member.Decoration(spirv.DecorationMatrixStride)
	part := address{typ: member.Type, base: a.base, offset: a.offset + int(offset/4), columnStep: int(stride / 4)}
	if _, isRowMajor := member.Decoration(spirv.DecorationRowMajor); isRowMajor {
		shape, _ := spv.ShapeOf(u.Module, member.Type)
		part.componentStep = part.columnStep
		part.columnStep = int(shape.Scalar.Width / 32)
	}
	return part
}

// read gives a result the value at an address.
func (u *uniformReader) read(c spv.Cursor, result spirv.ID, a address) error {
	m := u.Module
	var count int
	switch def := m.Def(a.typ); def.Op() {
	case spirv.OpTypeStruct:
		count = len(def) - 2
	case spirv.OpTypeArray:
		count = int(m.Def(def.ID(3)).Word(3))
	case spirv.OpTypeMatrix, spirv.OpTypeVector:
		count = int(def[3])
	default:
		return u.readNumber(c, result, a)
	}
	var parts []spirv.ID
	for i := range count {
		parts = append(parts, u.NewID())
		if err := u.read(c, parts[i], u.part(a, i)); err != nil {
			return err
		}
	}
	c.Define(result, spirv.OpCompositeConstruct, a.typ, parts...)
	return nil
}

func (u *uniformReader) readNumber(c spv.Cursor, result spirv.ID, a address) error {
	scalar, isScalar := u.Module.ScalarType(a.typ)
	if !isScalar || scalar.Width < 32 {
		return fmt.Errorf("it has a %s, and a table takes only numbers of 32 and 64 bits", u.index.Spell(a.typ))
	}
	u.loaded += int(scalar.Width / 32)
	if u.loaded > maxLoadWords {
		return fmt.Errorf("over %d words of it are copied at once, which is the limit; read it element by element", maxLoadWords)
	}
	bits := u.word(c, u.plus(c, a.base, a.offset))
	if scalar.Width == 64 {
		high := u.word(c, u.plus(c, a.base, a.offset+1))
		bits = c.Value(spirv.OpCompositeConstruct, u.b.Vector(u.uint, 2), bits, high)
	}
	op := spirv.OpBitcast
	if a.typ == u.uint {
		op = spirv.OpCopyObject
	}
	c.Define(result, op, a.typ, bits)
	return nil
}
