package container

// SystemValue says what an element of a signature means to the pipeline.
type SystemValue uint32

// The system values. Others, such as SV_Target, are known by their registers.
const (
	Position SystemValue = iota + 1
	ClipDistance
	CullDistance
	ArrayIndex
	ViewportIndex
	VertexID
	PrimitiveID
	InstanceID
	IsFrontFace
	SampleIndex
	QuadEdge
	QuadInside
	TriangleEdge
	TriangleInside
	LineDetail
	LineDensity
	ShadingRate SystemValue = 24
)

// The types of an element's components.
const (
	UintComponents  = 1
	IntComponents   = 2
	FloatComponents = 3
)

// Registers is how many input or output registers there are.
const Registers = 32

// Element is one value that passes between stages: some components of a register.
type Element struct {
	Semantic      string
	SemanticIndex uint32
	SystemValue   SystemValue
	Type          uint32
	Register      uint32
	Mask          uint8
	Stream        uint8
}

const (
	streams     = 4
	maxElements = 4 * Registers * streams
)

// AppendElements appends those elements of a signature that have a numbered register.
func (c *Chunk) AppendElements(elements []Element) ([]Element, error) {
	if c.Data == nil {
		return elements, nil
	}
	r := reader{Chunk: c}
	size, skipped := uint64(24), uint64(0)
	switch c.Tag[3] {
	case '5':
		size, skipped = 28, 4 // a stream comes first
	case '1':
		size, skipped = 32, 4 // and a precision last
	}
	count, start := r.table(0, 4, size)
	if count > maxElements {
		r.fail(0, "%d elements are over the limit of %d", count, maxElements)
	}
	var taken [streams][Registers]uint8
	for i := uint64(0); i < count && r.err == nil; i++ {
		at := start + i*size + skipped
		e := Element{
			Semantic: r.text(at), SemanticIndex: r.word(at + 4), SystemValue: SystemValue(r.word(at + 8)),
			Type: r.word(at + 12), Register: r.word(at + 16), Mask: uint8(r.word(at+20) & 0xf),
		}
		if skipped > 0 {
			e.Stream = uint8(min(r.word(at-skipped), streams))
		}
		switch {
		case e.Register == ^uint32(0) || e.Mask == 0: // such as SV_Depth
		case e.Register >= Registers || e.Stream >= streams:
			r.fail(at, "%s has register %d of stream %d", e.Semantic, e.Register, e.Stream)
		case taken[e.Stream][e.Register]&e.Mask != 0 || !isRun(e.Mask):
			r.fail(at, "%s overlaps another element, or has a gap", e.Semantic)
		default:
			taken[e.Stream][e.Register] |= e.Mask
			elements = append(elements, e)
		}
	}
	return elements, r.err
}

func isRun(mask uint8) bool { return (mask+mask&-mask)&mask == 0 }

// Parameter is a parameter of a library's function, or its result.
type Parameter struct {
	Name    string
	Type    Type
	In, Out bool
	// These say where it starts among the function's inputs and outputs.
	InRegister, InComponent, OutRegister, OutComponent uint32
}

// ReadParameters returns a function's result, under the function's name, and then its parameters.
func (c *Chunk) ReadParameters() ([]Parameter, error) {
	const entryBytes, maxParameters = 48, 2 * 4 * Registers
	r := reader{Chunk: c}
	count, start := r.table(0, 4, entryBytes)
	if count == 0 || count > maxParameters {
		r.fail(0, "a function has %d parameters", count)
		return nil, r.err
	}
	list := make([]Parameter, count)
	for i := range list {
		at := start + uint64(i)*entryBytes
		flags := r.word(at + 28)
		list[i] = Parameter{
			Name: r.text(at),
			Type: Type{Scalar: Scalar(r.word(at + 8)), Class: Class(r.word(at + 12)), Rows: r.word(at + 16), Columns: r.word(at + 20)},
			In:   flags&1 != 0, Out: flags&2 != 0,
			InRegister: r.word(at + 32), InComponent: r.word(at + 36), OutRegister: r.word(at + 40), OutComponent: r.word(at + 44),
		}
	}
	return list, r.err
}
