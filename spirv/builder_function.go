package spirv

import "github.com/sinter/sinter/internal/writer"

// Function is a function that a [Builder] is making. Its first instruction
// opens its entry block; one that gets none is a declaration, as an import is.
type Function struct {
	ID     ID
	Params []ID

	builder *Builder
	code    *writer.Function
	block   ID // the current block's label, or 0 in the first
}

// Function starts a function with a result type and parameter types.
func (b *Builder) Function(result ID, params ...ID) *Function {
	typ := b.Type(OpTypeFunction, b.core().Operands(idWords(params), uint32(result))...)
	code := b.core().Function(uint32(result), uint32(typ))
	f := &Function{ID: ID(code.ID()), Params: make([]ID, len(params)), builder: b, code: code}
	for i, param := range params {
		f.Params[i] = ID(code.Parameter(uint32(param)))
	}
	return f
}

// Entry returns the label of the first block.
func (f *Function) Entry() ID { return ID(f.code.Entry()) }

// Local declares a variable that holds a value of type pointee.
func (f *Function) Local(pointee ID) ID { return f.LocalWith(pointee, 0) }

// LocalWith is Local for a variable that starts as a constant.
func (f *Function) LocalWith(pointee, initial ID) ID {
	return ID(f.code.Local(uint32(f.builder.Pointer(StorageClassFunction, pointee)), uint32(initial)))
}

// Do appends an instruction that has no result. Pass a literal as ID(n).
func (f *Function) Do(op Op, operands ...ID) {
	fill(f.code.Extend(uint16(op), len(operands)), operands)
}

// Value appends an instruction with a result of a type, and returns the result.
func (f *Function) Value(op Op, typ ID, operands ...ID) ID {
	return ID(f.code.Value(uint16(op), uint32(typ), idWords(operands)))
}

// Define is Value for a result that [Builder.NewID] has reserved, as one that
// an earlier phi names must be.
func (f *Function) Define(result ID, op Op, typ ID, operands ...ID) {
	out := f.code.Extend(uint16(op), 2+len(operands))
	out[1] = uint32(result)
	out[0] = uint32(typ)
	fill(out[2:], operands)
}

// GLSL appends a GLSL.std.450 instruction and returns its result.
func (f *Function) GLSL(op GLSLOp, typ ID, operands ...ID) ID {
	set := f.builder.core().Quick(quickGLSL)
	if *set == 0 {
		*set = uint32(f.builder.Import(GLSLSet))
	}
	all := append(make([]ID, 0, 8), ID(*set), ID(op))
	return f.Value(OpExtInst, typ, append(all, operands...)...)
}

// Line says where the instructions that follow come from, up to the end of the
// block. The file is from [Builder.Text].
func (f *Function) Line(file ID, line, column int) { f.Do(OpLine, file, ID(line), ID(column)) }

func fill(words []uint32, ids []ID) {
	words = words[:len(ids)]
	for i, id := range ids {
		words[i] = uint32(id)
	}
}
