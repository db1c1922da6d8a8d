package shaderlink

import (
	"slices"

	"github.com/sinter/sinter/spirv"
)

// codeComparison decides whether definitions in two modules do the same.
type codeComparison struct {
	*linker
	todo [][2]ref
	met  map[[2]ref]bool
}

// sameDefinition reports whether two functions, or two variables, can stand for
// each other, with all that they use. Names and debug information do not count.
func (l *linker) sameDefinition(a, b ref) bool {
	if a == b {
		return true
	}
	same, known := l.alike[[2]ref{a, b}]
	if known {
		return same
	}
	c := codeComparison{linker: l, met: map[[2]ref]bool{}}
	c.require(a, b)
	same = c.finish()
	if l.alike == nil {
		l.alike = map[[2]ref]bool{}
	}
	l.alike[[2]ref{a, b}] = same
	if same { // so is all that they use, which other comparisons will meet again
		for pair := range c.met {
			l.alike[pair] = true
		}
	}
	return same
}

// sameInitialValue reports whether two variables start alike.
func (l *linker) sameInitialValue(a, b ref) bool {
	c := codeComparison{linker: l, met: map[[2]ref]bool{}}
	c.requireInitialValues(a, b)
	return c.finish()
}

// require adds a pair of globals that must be the same.
func (c *codeComparison) require(a, b ref) {
	pair := [2]ref{a, b}
	if (a.slot != 0 || b.slot != 0) && a != b && !c.met[pair] && !c.alike[pair] {
		c.met[pair] = true
		c.todo = append(c.todo, pair)
	}
}

func (c *codeComparison) requireInitialValues(a, b ref) {
	c.require(c.global(a, c.unit(a).initialValue(a.slot)), c.global(b, c.unit(b).initialValue(b.slot)))
	c.require(c.initializerOf(a), c.initializerOf(b))
}

func (c *codeComparison) finish() bool {
	for next := 0; next < len(c.todo); next++ {
		if !c.sameGlobal(c.todo[next][0], c.todo[next][1]) {
			return false
		}
	}
	return true
}

func (c *codeComparison) sameGlobal(a, b ref) bool {
	x, y := c.def(a), c.def(b)
	switch {
	case x.Op() != y.Op():
		return false
	case x.Op() == spirv.OpExtInstImport || x.Op() == spirv.OpString:
		return slices.Equal(x[2:], y[2:])
	case c.unit(a).isVariable(a.slot):
		return c.sameVariable(a, b)
	case !c.unit(a).isFunction(a.slot):
		c.beginComparison()
		return c.compare(a, b, 0) == nil
	case c.symbol(a).linkage == imported || c.symbol(b).linkage == imported:
		// Whichever has a body is a candidate for the other, and binding checks those.
		return c.symbol(a).name == c.symbol(b).name && c.symbol(a).signature == c.symbol(b).signature
	}
	return c.sameBody(a, b) && slices.EqualFunc(c.localDecorations(a), c.localDecorations(b), func(p, q decorationKey) bool { return compareKeys(p, q) == 0 })
}

// sameVariable reports whether two variables will be one, or hold the same for ever.
func (c *codeComparison) sameVariable(a, b ref) bool {
	if c.compareVariables(a, b) != nil {
		return false
	}
	v, w := c.unit(a).variable(a.slot), c.unit(b).variable(b.slot)
	if c.symbol(a).linkage == imported || c.symbol(b).linkage == imported {
		return c.symbol(a).name == c.symbol(b).name
	}
	c.requireInitialValues(a, b)
	switch {
	case c.symbol(a).linkage != internal && c.symbol(a).name == c.symbol(b).name, c.sharesDeclaration(a, b):
		return true
	case v.isPlain():
		isFixed := func(r ref) bool {
			return c.def(r).Word(4) != 0 && c.unit(r).usage().access[r.slot]&writes == 0
		}
		return isFixed(a) && isFixed(b)
	}
	return !v.noBinding && !w.noBinding && v.slot == w.slot
}

func (c *codeComparison) sameBody(a, b ref) bool {
	u, w := c.unit(a), c.unit(b)
	return slices.EqualFunc(u.code(a.slot), w.code(b.slot), func(at, otherAt int) bool {
		x, y := u.module.At(at), w.module.At(otherAt)
		if x[0] != y[0] {
			return false
		}
		for i := 1; i < len(x); i++ {
			isID := u.module.IsID(at + i)
			if isID != w.module.IsID(otherAt+i) || !isID && x[i] != y[i] {
				return false
			}
			if isID && !c.sameOperand(ref{a.in, u.slots[x[i]]}, ref{b.in, w.slots[y[i]]}) {
				return false
			}
		}
		return true
	})
}

// sameOperand compares locals by their position, and leaves globals for later.
func (c *codeComparison) sameOperand(a, b ref) bool {
	p, q := int(a.slot)-len(c.unit(a).globals), int(b.slot)-len(c.unit(b).globals)
	if p >= 0 || q >= 0 {
		return p == q
	}
	c.require(a, b)
	return true
}

// code returns the offsets of a function's instructions, without debug information.
func (u *Unit) code(function uint32) (offsets []int) {
	for at, in := range u.module.Insts(u.function(function).span) {
		if in.Op() != spirv.OpLine && in.Op() != spirv.OpNoLine && u.debugSet(in) == nil {
			offsets = append(offsets, at)
		}
	}
	return offsets
}

// localDecorations lists the decorations inside a function, such as that of
// `precise`, with the position of each target in place of a member.
func (l *linker) localDecorations(function ref) (keys []decorationKey) {
	u := l.unit(function)
	for _, in := range u.localAttachments(function.slot) {
		if in.Op() == spirv.OpDecorate && !ignoredInTypes(spirv.Decoration(in[2])) {
			keys = append(keys, decorationKey{u.slots[in[1]] - uint32(len(u.globals)), in[2:]})
		}
	}
	slices.SortFunc(keys, compareKeys)
	return keys
}
