package translate

import (
	"math/bits"
	"slices"
	"strconv"

	"github.com/sinter/sinter/dxbc/internal/container"
	"github.com/sinter/sinter/dxbc/internal/tokens"
	"github.com/sinter/sinter/internal/spv/notes"
	"github.com/sinter/sinter/spirv"
)

// stageInterface is what passes between a stage and the others.
type stageInterface struct {
	inputs, outputs, patch signature
	// systemOutputs has a bit for each file of such outputs that is declared.
	systemOutputs uint64
}

// signature is the inputs, the outputs or the patch constants.
type signature struct {
	ports []port
	class spirv.StorageClass
	// vertices is the length of its variables if they are arrays of vertices, and otherwise 0.
	vertices uint32
	isPatch  bool
}

// port is an element of a signature, with its variable once it has one.
type port struct {
	*container.Element
	variable spirv.ID
	kind     kind
	builtIn  spirv.BuiltIn
	// A built-in may be an array, of which the port is a part that starts at slot.
	isBuiltIn, isSlots bool
	slot               uint32
	interpolation      uint32
}

func (p *port) first() int { return bits.TrailingZeros8(p.Mask) }

// indexRange is some registers that may be indexed by a variable.
type indexRange struct {
	file         tokens.File
	first, count uint32
}

func (t *Translator) readSignatures(c *container.Container) {
	elements := t.memory.elements[:0]
	var ends [3]int
	for i, chunk := range [...]*container.Chunk{&c.Inputs, &c.Outputs, &c.Patch} {
		var err error
		elements, err = chunk.AppendElements(elements)
		t.memory.elements = elements
		t.check(err)
		ends[i] = len(elements)
	}
	ports := t.memory.ports[:0]
	for i := range elements {
		ports = append(ports, port{Element: &elements[i], kind: kindOf(elements[i].Type)})
	}
	t.memory.ports = ports
	if t.stage == tokens.Compute {
		return
	}
	t.inputs = signature{ports: ports[:ends[0]], class: spirv.StorageClassInput}
	t.outputs = signature{ports: ports[ends[0]:ends[1]], class: spirv.StorageClassOutput}
	switch t.stage {
	case tokens.Hull:
		t.patch = signature{ports: ports[ends[1]:], class: spirv.StorageClassOutput, isPatch: true}
	case tokens.Domain:
		t.patch = signature{ports: ports[ends[1]:], class: spirv.StorageClassInput, isPatch: true}
	}
}

func kindOf(componentType uint32) kind {
	switch componentType {
	case container.UintComponents:
		return uints
	case container.IntComponents:
		return ints
	}
	return floats
}

// isArrayed reports whether a signature has a value for each of several vertices.
func (t *Translator) isArrayed(s *signature) bool {
	if s == &t.outputs {
		return t.stage == tokens.Hull
	}
	return s == &t.inputs && (t.stage == tokens.Hull || t.stage == tokens.Domain || t.stage == tokens.Geometry)
}

// signatureOf returns the signature that a file of registers belongs to.
func (t *Translator) signatureOf(file tokens.File) *signature {
	switch {
	case file == tokens.PatchConstant, file == tokens.Output && t.phase.isPatch:
		return &t.patch
	case file == tokens.OutputControlPoint && t.stage != tokens.Hull:
		t.fail("only a hull shader has %v", file)
	case file == tokens.Output, file == tokens.OutputControlPoint:
		return &t.outputs
	}
	return &t.inputs
}

func (t *Translator) declareInput(in *tokens.Instruction) {
	o := &in.Operands[0]
	if o.File != tokens.Input || t.stage != tokens.Pixel {
		return // its variable is made when it is read
	}
	number := t.fixed(o, 0)
	for i := range t.inputs.ports {
		p := &t.inputs.ports[i]
		if p.Register == number && p.Mask&o.Mask != 0 && p.variable == 0 {
			p.interpolation = in.Bits(11, 4)
			t.declarePort(&t.inputs, p) // even unread, it may ask for a run for each sample
		}
	}
}

func (t *Translator) declareRange(o *tokens.Operand, count uint32) {
	first := t.fixed(o, max(o.Dimensions, 1)-1)
	if len(t.ranges) == 8*container.Registers {
		t.fail("there are too many ranges")
	}
	t.ranges = append(t.ranges, indexRange{o.File, first, t.within(count, 1, container.Registers)})
}

// rangeOf returns the registers that an operand with a variable number may stand for.
func (t *Translator) rangeOf(o *tokens.Operand) (first, end uint32) {
	base := o.Indices[o.Dimensions-1].Offset
	first = container.Registers
	for _, r := range t.ranges {
		// Some compilers put the start of the range in the variable.
		if r.file == o.File && (base == 0 || base-r.first < r.count) {
			first = min(first, r.first)
			end = max(end, min(r.first+r.count, container.Registers))
		}
	}
	if first >= end {
		return 0, container.Registers
	}
	return first, end
}

// declarePort makes a port's variable.
func (t *Translator) declarePort(s *signature, p *port) {
	if t.isArrayed(s) && s.vertices == 0 {
		t.fail("the number of vertices has not been declared")
	}
	if t.declareBuiltInPort(s, p) {
		return
	}
	p.variable = t.interfaceVariable(s, t.typeOf(p.kind, widthOf(p.Mask)))
	t.decorate(p.variable, spirv.DecorationLocation, t.locationOf(s, p))
	if p.first() > 0 {
		t.decorate(p.variable, spirv.DecorationComponent, uint32(p.first()))
	}
	if s == &t.inputs && t.stage == tokens.Pixel {
		t.interpolate(p)
	}
	if s == &t.outputs && t.hasStreams {
		t.decorate(p.variable, spirv.DecorationStream, uint32(p.Stream))
	}
	semantic := p.Semantic + strconv.FormatUint(uint64(p.SemanticIndex), 10)
	t.b.Name(p.variable, semantic)
	t.note(p.variable, -1, notes.Semantic, semantic)
}

// locationOf returns a port's location. Patch constants and later streams number
// their registers from 0 again, so they go after the others.
func (t *Translator) locationOf(s *signature, p *port) uint32 {
	before := func(ports []port, stream uint8) (end uint32) {
		for i := range ports {
			if ports[i].Stream == stream {
				end = max(end, ports[i].Register+1)
			}
		}
		return end
	}
	location := p.Register
	switch {
	case s.isPatch && t.stage == tokens.Hull:
		location += before(t.outputs.ports, 0)
	case s.isPatch:
		location += before(t.inputs.ports, 0)
	}
	for stream := range p.Stream {
		location += before(s.ports, stream)
	}
	return location
}

func (t *Translator) interfaceVariable(s *signature, typ spirv.ID) spirv.ID {
	if s.vertices > 0 {
		typ = t.b.Array(typ, int(s.vertices), 0)
	}
	variable := t.b.Variable(s.class, typ)
	if s.isPatch {
		t.decorate(variable, spirv.DecorationPatch)
	}
	t.interfaceVariables = append(t.interfaceVariables, variable)
	return variable
}

// The ways to interpolate.
const (
	flat                  = 1
	centroid              = 3
	noPerspective         = 4
	noPerspectiveCentroid = 5
	perSample             = 6
	noPerspectiveSample   = 7
)

func (p *port) isFlat() bool { return p.interpolation == flat || p.kind != floats }

func (t *Translator) interpolate(p *port) {
	if p.isFlat() {
		t.decorate(p.variable, spirv.DecorationFlat)
		return
	}
	switch p.interpolation {
	case noPerspective, noPerspectiveCentroid, noPerspectiveSample:
		t.decorate(p.variable, spirv.DecorationNoPerspective)
	}
	switch p.interpolation {
	case centroid, noPerspectiveCentroid:
		t.decorate(p.variable, spirv.DecorationCentroid)
	case perSample, noPerspectiveSample:
		t.decorate(p.variable, spirv.DecorationSample)
	}
}

// pointerTo returns a pointer to a port, or if it is made of slots, to one of those.
func (t *Translator) pointerTo(s *signature, p *port, vertex spirv.ID, slot uint32) spirv.ID {
	chain := append(make([]spirv.ID, 0, 3), p.variable)
	if s.vertices > 0 {
		chain = append(chain, vertex)
	}
	if p.isSlots {
		chain = append(chain, t.b.ConstUint(p.slot+slot))
	}
	if len(chain) == 1 {
		return p.variable
	}
	return t.f.Value(spirv.OpAccessChain, t.b.Pointer(s.class, t.typeOf(p.kind, p.width())), chain...)
}

// width is that of the port's variable, or of one slot.
func (p *port) width() uint8 {
	switch {
	case !p.isBuiltIn:
		return widthOf(p.Mask)
	case p.SystemValue == container.Position:
		return 4
	}
	return 1
}

// loadRegister reads the ports of a register that have a component in a mask.
// It returns the components that it has filled, which include the mask.
func (t *Translator) loadRegister(s *signature, number uint32, vertex spirv.ID, mask uint8) (lanes [4]lane, filled uint8) {
	for i := range s.ports {
		p := &s.ports[i]
		if p.Register != number || p.Mask&mask == 0 {
			continue
		}
		if p.variable == 0 {
			t.declarePort(s, p)
		}
		filled |= p.Mask
		own := lanes[p.first() : p.first()+int(widthOf(p.Mask))]
		if p.isSlots {
			for slot := range own {
				own[slot] = t.op(spirv.OpLoad, p.kind, 1, t.pointerTo(s, p, vertex, uint32(slot))).lane(0)
			}
			continue
		}
		loaded := t.asDirect3D(p, t.op(spirv.OpLoad, p.kind, p.width(), t.pointerTo(s, p, vertex, 0)))
		copy(own, loaded[:])
	}
	return lanes, filled | mask
}

// storePorts copies registers to the outputs of a stream.
func (t *Translator) storePorts(s *signature, vertex spirv.ID, stream uint8, registerOf func(number uint32) *register) {
	for i := range s.ports {
		p := &s.ports[i]
		if p.Stream != stream {
			continue
		}
		if p.variable == 0 {
			t.declarePort(s, p)
		}
		lanes := *t.get(registerOf(p.Register), p.Mask)
		t.storePort(s, p, vertex, lanes)
	}
}

func (t *Translator) storePort(s *signature, p *port, vertex spirv.ID, lanes [4]lane) {
	if !p.isSlots {
		first := min(p.first(), 4-int(p.width()))
		t.f.Do(spirv.OpStore, t.pointerTo(s, p, vertex, 0), t.join(p.kind, lanes[first:first+int(p.width())]).id)
		return
	}
	for slot := range widthOf(p.Mask) {
		v := t.scalar(p.kind, lanes[p.first()+int(slot)])
		if s.isPatch && t.maxFactor.id != 0 {
			v = t.choose(t.compare(spirv.OpFOrdGreaterThan, v, t.maxFactor), t.maxFactor, v) // NaN must still cull
		}
		t.f.Do(spirv.OpStore, t.pointerTo(s, p, vertex, uint32(slot)), v.id)
	}
}

func (t *Translator) outputRegister(number uint32) *register {
	if t.phase.isPatch {
		return t.patchRegister(number)
	}
	return &t.registers[outputRegisters+number]
}

// getInterface reads an operand that is an input or an output.
func (t *Translator) getInterface(o *tokens.Operand, mask uint8) [4]lane {
	s := t.signatureOf(o.File)
	var vertex spirv.ID
	subscripts := uint8(1)
	if t.isArrayed(s) && o.File != tokens.Output {
		subscripts = 2
		index := t.scalar(uints, t.subscript(o, 0))
		if o.Indices[0].Relative != 0 || o.Indices[0].Offset >= s.vertices {
			index = t.glsl(spirv.GLSLUMin, index, t.b.ConstUint(max(s.vertices, 1)-1))
		}
		vertex = index.id
	}
	if o.Dimensions != subscripts {
		t.fail("%v takes %d subscripts here", o.File, subscripts)
	}
	index := t.subscript(o, subscripts-1)
	if index.isConstant() {
		return t.interfaceRegister(o.File, index.bits(), vertex, mask)
	}
	return t.pick(o, index, func(number uint32) [4]lane {
		lanes := t.interfaceRegister(o.File, number, vertex, mask)
		onlyThose(&lanes, mask)
		return lanes
	})
}

// pick returns the register that a variable index chooses from an operand's range, or zeros.
func (t *Translator) pick(o *tokens.Operand, index lane, read func(number uint32) [4]lane) [4]lane {
	ports := t.signatureOf(o.File).ports
	chosen := t.constant(uints, 4, [4]uint32{})
	number := t.scalar(uints, index)
	for candidate, end := t.rangeOf(o); candidate < end; candidate++ {
		if t.stage == tokens.Library || slices.ContainsFunc(ports, func(p port) bool { return p.Register == candidate }) {
			lanes := read(candidate)
			chosen = t.choose(t.spread(t.is(number, spirv.OpIEqual, candidate), 4), t.join(uints, lanes[:]), chosen)
		}
	}
	return chosen.lanes()
}

// onlyThose makes the lanes outside a mask zero.
func onlyThose(lanes *[4]lane, mask uint8) []lane {
	for i := range lanes {
		if mask>>i&1 == 0 {
			lanes[i] = constantLane(0)
		}
	}
	return lanes[:]
}

func (t *Translator) interfaceRegister(file tokens.File, number uint32, vertex spirv.ID, mask uint8) [4]lane {
	switch {
	case number >= container.Registers:
		return [4]lane{}
	case file == tokens.Output:
		return *t.get(t.outputRegister(number), mask)
	case file == tokens.PatchConstant && t.stage == tokens.Hull:
		return *t.get(t.patchRegister(number), mask)
	case t.stage == tokens.Library:
		return *t.get(&t.registers[inputRegisters+number], mask)
	case file != tokens.Input || vertex != 0:
		lanes, _ := t.loadRegister(t.signatureOf(file), number, vertex, mask)
		return lanes
	}
	r := t.fresh(&t.registers[inputRegisters+number])
	if missing := mask &^ r.known; missing != 0 {
		lanes, filled := t.loadRegister(&t.inputs, number, 0, missing)
		copyLanes(&r.lanes, &lanes, filled)
		r.known |= filled
	}
	return r.lanes
}

func (t *Translator) setOutput(o *tokens.Operand, lanes [4]lane) {
	if o.Dimensions != 1 {
		t.fail("%v takes one subscript", o.File)
	}
	index := t.subscript(o, 0)
	if index.isConstant() {
		if index.bits() < container.Registers {
			t.set(t.outputRegister(index.bits()), o.Mask, &lanes)
		}
		return
	}
	written := t.join(floats, onlyThose(&lanes, o.Mask))
	number := t.scalar(uints, index)
	for candidate, end := t.rangeOf(o); candidate < end; candidate++ {
		r := t.outputRegister(candidate)
		old := t.join(floats, t.get(r, 0xf)[:])
		chosen := t.choose(t.spread(t.is(number, spirv.OpIEqual, candidate), 4), written, old).lanes()
		t.set(r, o.Mask, &chosen)
	}
}
