package spirv

// Function is a function that a [Builder] is making. Its first instruction
// opens its entry block; one that gets none is a declaration, as an import is.
type Function struct {
	ID     ID
	Params []ID

	builder *Builder
	entry   ID // the first block's label
	head    []uint32
	locals  []uint32
	body    []uint32
}

// Function starts a function with a result type and parameter types.
func (b *Builder) Function(result ID, params ...ID) *Function {
	typ := b.Type(OpTypeFunction, idWords([]uint32{uint32(result)}, params)...)
	f := &Function{ID: b.NewID(), builder: b}
	f.head = AppendInst(nil, OpFunction, uint32(result), uint32(f.ID), 0, uint32(typ))
	for _, param := range params {
		id := b.NewID()
		f.Params = append(f.Params, id)
		f.head = AppendInst(f.head, OpFunctionParameter, uint32(param), uint32(id))
	}
	b.functions = append(b.functions, f)
	return f
}

// Entry returns the label of the first block.
func (f *Function) Entry() ID {
	if f.entry == 0 {
		f.entry = f.builder.NewID()
	}
	return f.entry
}

// Local declares a variable that holds a value of type pointee.
func (f *Function) Local(pointee ID) ID {
	f.Entry()
	typ, id := f.builder.Pointer(StorageClassFunction, pointee), f.builder.NewID()
	f.locals = AppendInst(f.locals, OpVariable, uint32(typ), uint32(id), uint32(StorageClassFunction))
	return id
}

// Block starts the block with a label from [Builder.NewID]. The block before
// it must have ended with a branch or a return.
func (f *Function) Block(label ID) { f.Do(OpLabel, label) }

// Do appends an instruction that has no result. Pass a literal as ID(n).
func (f *Function) Do(op Op, operands ...ID) {
	f.Entry()
	f.body = f.builder.appendInst(f.body, op, idWords(nil, operands))
}

// Value appends an instruction with a result of a type, and returns the result.
func (f *Function) Value(op Op, typ ID, operands ...ID) ID {
	id := f.builder.NewID()
	f.Do(op, append([]ID{typ, id}, operands...)...)
	return id
}

// GLSL appends a GLSL.std.450 instruction and returns its result.
func (f *Function) GLSL(op GLSLOp, typ ID, operands ...ID) ID {
	return f.Value(OpExtInst, typ, append([]ID{f.builder.Import(GLSLSet), ID(op)}, operands...)...)
}

func (f *Function) appendTo(words []uint32) []uint32 {
	words = append(words, f.head...)
	if f.entry != 0 {
		words = AppendInst(words, OpLabel, uint32(f.entry))
		words = append(append(words, f.locals...), f.body...)
	}
	return AppendInst(words, OpFunctionEnd)
}
