package translate

import (
	"slices"

	"github.com/sinter/sinter/dxbc/internal/tokens"
	"github.com/sinter/sinter/spirv"
)

// Direct3D allows 64 levels of control flow, and 32 of calls.
const (
	maxNesting = 256
	maxCases   = 16000 // which fit in one instruction
)

// role says what a function is for, and so what returning from it does.
type role uint8

const (
	mainBody role = iota
	subroutineBody
	controlPointBody
	patchBody
	libraryBody
)

// body is what lasts for one function of the result. Subroutines share the registers of their program.
type body struct {
	f    *spirv.Function
	role role
	// position is that of the current instruction in the program.
	position  int
	isPrecise bool

	run            uint32
	registers      []register
	arrays         map[uint32]array
	arrayRegisters uint64
	ranges         []indexRange

	// skipped counts the constructs that have begun in code that cannot be reached.
	skipped int
	// caller is the subroutine that is being written, if any.
	caller *subroutine
	// finish, if set, ends a library's function.
	finish func()
}

// construct is an if, a loop or a switch that has not ended.
type construct struct {
	opcode    tokens.Opcode // If, Else, Loop or Switch
	selection spirv.Selection
	loop      spirv.Loop
	// exit is where a break goes.
	exit spirv.ID
	// labels holds a switch's block for each of its cases that is still to come.
	labels []spirv.ID
}

// startBody starts a function whose registers hold zeros.
func (t *Translator) startBody(f *spirv.Function, r role) {
	// The array never grows, since changed registers are known by their addresses.
	count := tempRegisters + t.tempCount
	t.memory.registers = slices.Grow(t.memory.registers[:0], count)[:count]
	clear(t.memory.registers)
	t.memory.dirty = t.memory.dirty[:0]
	t.open = t.open[:0]
	t.body = body{f: f, role: r, position: t.position, run: firstRun, registers: t.memory.registers}
}

func (t *Translator) endBody() {
	if len(t.open) > 0 || t.skipped > 0 {
		t.fail("an if, a loop or a switch has no end")
	}
	if !t.f.Ended() && (t.stage != tokens.Hull || t.role != mainBody) {
		t.leave()
	}
}

// leave returns from the function.
func (t *Translator) leave() {
	switch t.role {
	case subroutineBody, patchBody:
		t.flush()
	case libraryBody:
		t.finish()
		return
	default:
		t.finishInvocation()
	}
	t.f.Do(spirv.OpReturn)
}

// isSkipped reports an instruction that cannot be reached.
func (t *Translator) isSkipped(op tokens.Opcode) bool {
	if t.stage == tokens.Hull && t.role == mainBody {
		t.fail("it is in no phase of the hull shader")
	}
	return t.f.Ended() && t.skip(op)
}

// controlFlow translates an instruction if it directs control.
func (t *Translator) controlFlow(in *tokens.Instruction) bool {
	switch in.Opcode {
	case tokens.If, tokens.Loop, tokens.Switch:
		t.begin(in)
	case tokens.Else:
		c := t.innermost(tokens.If)
		c.opcode = tokens.Else
		t.f.Else(c.selection)
	case tokens.Endif:
		t.f.EndIf(t.end(tokens.If).selection)
	case tokens.Endloop:
		t.f.EndLoop(t.end(tokens.Loop).loop)
	case tokens.Case, tokens.Default:
		t.startCase(t.innermost(tokens.Switch))
	case tokens.Endswitch:
		exit := t.end(tokens.Switch).exit
		t.f.Branch(exit)
		t.f.Block(exit)
	case tokens.Break, tokens.Continue, tokens.Ret, tokens.Call:
		t.jump(in)
	case tokens.Breakc, tokens.Continuec, tokens.Retc, tokens.Callc, tokens.Discard:
		condition := t.condition(in)
		t.flush()
		s := t.f.If(condition)
		t.jump(in)
		t.f.EndIf(s)
		if in.Opcode == tokens.Retc || in.Opcode == tokens.Callc {
			t.forget()
		}
	case tokens.Label:
		t.startSubroutine(in)
	case tokens.Nop, tokens.DebugBreak:
	default:
		return false
	}
	return true
}

// skip reports whether an instruction after a break or a return is one that cannot be reached.
func (t *Translator) skip(op tokens.Opcode) bool {
	switch op {
	case tokens.If, tokens.Loop, tokens.Switch:
		t.skipped++
	case tokens.Endif, tokens.Endloop, tokens.Endswitch:
		if t.skipped == 0 {
			return false
		}
		t.skipped--
	case tokens.Else, tokens.Case, tokens.Default, tokens.Label:
		return t.skipped > 0
	}
	return true
}

func (t *Translator) condition(in *tokens.Instruction) spirv.ID {
	isSet := t.read(&in.Operands[0], 1, bools)
	if wantsNonzero := in.Bits(18, 1) != 0; wantsNonzero {
		return isSet.id
	}
	return t.op(spirv.OpLogicalNot, bools, 1, isSet.id).id
}

func (t *Translator) begin(in *tokens.Instruction) {
	if len(t.open) == maxNesting {
		t.fail("control flow is nested over %d deep, which is the limit", maxNesting)
	}
	c := construct{opcode: in.Opcode}
	switch in.Opcode {
	case tokens.If:
		condition := t.condition(in)
		t.flush()
		c.selection = t.f.If(condition)
	case tokens.Loop:
		t.flush()
		t.forget()
		c.loop = t.f.Loop()
		c.exit = c.loop.Break
	default:
		selector := t.read(&in.Operands[0], 1, uints)
		t.flush()
		t.beginSwitch(&c, selector)
	}
	t.open = append(t.open, c)
}

// innermost ends a run of code, and returns the construct that it is in, which must be of a kind.
func (t *Translator) innermost(kind tokens.Opcode) *construct {
	if len(t.open) == 0 {
		t.fail("it is outside any %v", kind)
	}
	c := &t.open[len(t.open)-1]
	if c.opcode != kind && (c.opcode != tokens.Else || t.current.Opcode != tokens.Endif) {
		t.fail("it is directly inside %v", c.opcode)
	}
	if !t.f.Ended() {
		t.flush()
	}
	t.forget()
	return c
}

func (t *Translator) end(kind tokens.Opcode) construct {
	c := *t.innermost(kind)
	t.open = t.open[:len(t.open)-1]
	return c
}

// beginSwitch looks ahead for the cases. Those in a row share a block.
func (t *Translator) beginSwitch(c *construct, selector value) {
	c.exit = t.b.NewID()
	otherwise := c.exit
	var cases []spirv.Case
	var label spirv.ID
	seen := map[uint32]bool{}
	depth := 0
	for i := t.position + 1; i < t.program.Len() && depth >= 0; i++ {
		op := t.program.Opcode(i)
		switch op {
		case tokens.If, tokens.Loop, tokens.Switch:
			depth++
		case tokens.Endif, tokens.Endloop, tokens.Endswitch:
			depth--
		}
		if depth != 0 || op != tokens.Case && op != tokens.Default {
			label = 0
			continue
		}
		if label == 0 {
			label = t.b.NewID()
		}
		c.labels = append(c.labels, label)
		if op == tokens.Default {
			if otherwise != c.exit {
				t.fail("it has two defaults")
			}
			otherwise = label
			continue
		}
		o := &t.peek(i).Operands[0]
		number := o.Words[0]
		if o.File != tokens.Immediate32 || seen[number] || len(cases) == maxCases {
			t.fail("its cases are not distinct numbers, or are over the limit of %d", maxCases)
		}
		seen[number] = true
		cases = append(cases, spirv.Case{Value: number, Label: label})
	}
	t.f.Switch(selector.id, c.exit, otherwise, cases...)
}

func (t *Translator) startCase(c *construct) {
	if len(c.labels) == 0 {
		t.fail("its switch is malformed")
	}
	label := c.labels[0]
	c.labels = c.labels[1:]
	if label != t.f.Current() {
		t.f.Branch(label)
		t.f.Block(label)
	}
}

// jump does what an instruction does once its condition, if it has one, holds.
func (t *Translator) jump(in *tokens.Instruction) {
	switch in.Opcode {
	case tokens.Ret, tokens.Retc:
		t.leave()
	case tokens.Call, tokens.Callc:
		t.call(&in.Operands[len(in.Operands)-1])
	case tokens.Discard:
		// Unlike OpKill, this leaves the neighbours their derivatives.
		t.onlyIn(tokens.Pixel)
		t.f.Do(spirv.OpDemoteToHelperInvocation)
	default:
		t.flush()
		t.f.Branch(t.target(in.Opcode == tokens.Break || in.Opcode == tokens.Breakc))
	}
}

func (t *Translator) target(isBreak bool) spirv.ID {
	for _, c := range slices.Backward(t.open) {
		switch {
		case isBreak && c.exit != 0:
			return c.exit
		case c.opcode == tokens.Loop:
			return c.loop.Continue
		}
	}
	t.fail("it is outside any loop")
	return 0
}
