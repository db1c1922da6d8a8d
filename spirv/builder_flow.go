package spirv

// Block starts the block with a label from [Builder.NewID]. The block before
// it must have ended with a branch or a return.
func (f *Function) Block(label ID) {
	f.Do(OpLabel, label)
	f.block = label
}

// Current returns the label of the block that was started last.
func (f *Function) Current() ID {
	if f.block == 0 {
		return f.Entry()
	}
	return f.block
}

// Ended reports whether the current block has its last instruction, such as a
// branch or a return. Nothing more can be written until another starts.
func (f *Function) Ended() bool {
	switch Op(f.code.Last()) {
	case OpBranch, OpBranchConditional, OpSwitch, OpReturn, OpReturnValue, OpKill, OpUnreachable,
		OpTerminateInvocation, OpIgnoreIntersectionKHR, OpTerminateRayKHR, OpEmitMeshTasksEXT:
		return true
	}
	return false
}

// Branch ends the current block with a branch to a label, unless it has ended already.
func (f *Function) Branch(label ID) {
	if !f.Ended() {
		f.Do(OpBranch, label)
	}
}

// Incoming is the value that a phi takes when control comes from a block.
type Incoming struct{ Value, From ID }

// Phi appends a phi, which must come before all else in its block.
func (f *Function) Phi(typ ID, incoming ...Incoming) ID {
	out := f.code.Extend(uint16(OpPhi), 2+2*len(incoming))
	id := f.builder.NewID()
	fill(out, []ID{typ, id})
	for i, in := range incoming {
		fill(out[2+2*i:], []ID{in.Value, in.From})
	}
	return id
}

// Case is the block that a switch goes to for a value.
type Case struct {
	Value uint32
	Label ID
}

// Switch ends the current block with a switch on a 32-bit integer. The caller
// then starts each block that it names, and last of all merge.
func (f *Function) Switch(selector, merge, otherwise ID, cases ...Case) {
	f.Do(OpSelectionMerge, merge, 0)
	out := f.code.Extend(uint16(OpSwitch), 2+2*len(cases))
	fill(out, []ID{selector, otherwise})
	for i, c := range cases {
		fill(out[2+2*i:], []ID{ID(c.Value), c.Label})
	}
}

// Selection is an if statement that has been started.
type Selection struct {
	merge     ID
	falseWord int // where the function's body says which block runs if the condition is false
}

// If starts the block that runs if a condition holds. [Function.Else] may
// follow, and [Function.EndIf] must.
func (f *Function) If(condition ID) Selection {
	then, merge := f.builder.NewID(), f.builder.NewID()
	f.Do(OpSelectionMerge, merge, 0)
	f.Do(OpBranchConditional, condition, then, merge)
	s := Selection{merge: merge, falseWord: len(f.code.Body()) - 1}
	f.Block(then)
	return s
}

// Else starts the block that runs if a selection's condition does not hold.
func (f *Function) Else(s Selection) {
	otherwise := f.builder.NewID()
	f.code.Body()[s.falseWord] = uint32(otherwise)
	f.Branch(s.merge)
	f.Block(otherwise)
}

// EndIf starts the block that follows a selection.
func (f *Function) EndIf(s Selection) {
	f.Branch(s.merge)
	f.Block(s.merge)
}

// Loop is a loop that has been started. A branch to Break leaves it, and one to
// Continue starts its next round.
type Loop struct {
	Break, Continue ID
	header          ID
}

// Loop starts the body of a loop that runs until it is left. [Function.EndLoop] must follow.
func (f *Function) Loop() Loop {
	b := f.builder
	l := Loop{header: b.NewID(), Break: b.NewID(), Continue: b.NewID()}
	body := b.NewID()
	f.Branch(l.header)
	f.Block(l.header)
	f.Do(OpLoopMerge, l.Break, l.Continue, 0)
	f.Branch(body)
	f.Block(body)
	return l
}

// EndLoop starts the block that follows a loop.
func (f *Function) EndLoop(l Loop) {
	f.Branch(l.Continue)
	f.Block(l.Continue)
	f.Branch(l.header)
	f.Block(l.Break)
}
