package translate

import (
	"github.com/sinter/sinter/dxbc/internal/tokens"
	"github.com/sinter/sinter/spirv"
)

const maxCallDepth = 64

// subroutine is the code after a label.
type subroutine struct {
	f         *spirv.Function
	isDefined bool
	callees   []*subroutine
	// depth is the longest chain of calls from it, once that is known.
	depth int
}

func (t *Translator) subroutineOf(o *tokens.Operand) *subroutine {
	if o.File != tokens.LabelFile || t.subroutines == nil {
		t.fail("it names no label")
	}
	// Each phase of a hull shader numbers its own.
	key := t.fixed(o, 0)&0xffffff | uint32(len(t.phases))<<24
	s := t.subroutines[key]
	if s == nil {
		s = &subroutine{f: t.b.Function(t.b.Void())}
		t.subroutines[key] = s
	}
	return s
}

func (t *Translator) call(label *tokens.Operand) {
	callee := t.subroutineOf(label)
	if t.caller != nil {
		t.caller.callees = append(t.caller.callees, callee)
	}
	t.flush()
	t.f.Value(spirv.OpFunctionCall, t.b.Void(), callee.f.ID)
	t.forget()
}

func (t *Translator) startSubroutine(in *tokens.Instruction) {
	t.endBody()
	s := t.subroutineOf(&in.Operands[0])
	if s.isDefined {
		t.fail("the label is defined twice")
	}
	s.isDefined = true
	t.f = s.f
	t.role = subroutineBody
	t.caller = s
	t.forget()
}

func (t *Translator) checkSubroutines() {
	for _, s := range t.subroutines {
		if !s.isDefined {
			t.fail("it calls a label that it does not have")
		}
	}
	for _, s := range t.subroutines {
		t.measure(s, 0)
	}
}

// measure refuses recursion, which shows as a chain of calls that is too long.
func (t *Translator) measure(s *subroutine, above int) int {
	if above+s.depth > maxCallDepth {
		t.fail("its subroutines are recursive, or call each other over %d deep", maxCallDepth)
	}
	if s.depth == 0 {
		deepest := 0
		for _, callee := range s.callees {
			deepest = max(deepest, t.measure(callee, above+1))
		}
		s.depth = deepest + 1
	}
	return s.depth
}
