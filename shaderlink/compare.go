package shaderlink

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sinter/sinter/spirv"
)

// maxTypeDepth bounds walks that follow pointer types, which Parse's limit on
// nesting does not cover.
const maxTypeDepth = 16 * spirv.MaxNesting

// depthUnknown is what HLSL compilers say of whether an image holds depths.
const depthUnknown = 2

// A difference says how two things differ, or is nil if they do not. It is put
// into words only if it ends up in an error.
type difference func() string

func within(where func() string, d difference) difference {
	return func() string { return where() + ": " + d() }
}

// fitness is how well an export suits an import.
type fitness uint8

const (
	unfit     fitness = iota
	adaptable         // once parameters are converted between value and pointer
	exact
)

// fit compares an import with an export of the same name.
func (l *linker) fit(imp, exp ref) (fitness, difference) {
	l.beginComparison()
	if l.unit(imp).isFunction(imp.slot) != l.unit(exp).isFunction(exp.slot) {
		return unfit, func() string { return "one is a function and the other a variable" }
	}
	if !l.unit(imp).isFunction(imp.slot) {
		if d := l.compare(l.typeOf(imp), l.typeOf(exp), 0); d != nil {
			return unfit, d
		}
		if d := l.comparePlaces(imp, exp); d != nil {
			return unfit, d
		}
		return exact, nil
	}
	if a, b := l.symbol(imp).signature, l.symbol(exp).signature; a != b && a != "" && b != "" {
		return unfit, nil // the two declarations show it
	}
	want, have := l.global(imp, l.def(imp).ID(4)), l.global(exp, l.def(exp).ID(4))
	fit, d := exact, l.compare(want, have, 0)
	if d != nil {
		l.beginComparison()
		if fit = adaptable; !l.canAdapt(imp, exp, l.def(want), l.def(have)) {
			return unfit, d
		}
	}
	l.fitted = fitted{imp, exp, fit}
	return fit, nil
}

// comparePlaces checks that an exported variable is wherever its import says that it is.
func (l *linker) comparePlaces(imp, exp ref) difference {
	return l.compareDecorations(imp, exp, func(d spirv.Decoration) bool {
		switch d {
		case spirv.DecorationDescriptorSet, spirv.DecorationBinding, spirv.DecorationLocation, spirv.DecorationComponent, spirv.DecorationBuiltIn:
			return !l.unit(imp).index.Has(l.def(imp).Result(), d)
		}
		return true
	})
}

// fitted is the fit whose comparison was the last one.
type fitted struct {
	imp, exp ref
	fitness
}

// unify merges the types of an import and the export that fits it.
func (l *linker) unify(imp, exp ref) fitness {
	fit := l.fitted.fitness
	if l.fitted.imp != imp || l.fitted.exp != exp {
		fit, _ = l.fit(imp, exp)
	}
	if fit != unfit {
		l.mergeCompared()
	}
	return fit
}

// canAdapt reports whether two function types differ only in how they take
// input parameters: GLSL passes `in` by pointer and `const in` by value.
func (l *linker) canAdapt(imp, exp ref, want, have spirv.Inst) bool {
	// Between two modules with standard linkage alone, a pointer may be an output.
	isStandard := func(r ref) bool { return l.symbol(r).signature == "" && l.unit(r).added.symbols == nil }
	if isStandard(imp) && isStandard(exp) || len(want) != len(have) || l.compare(l.global(imp, want.ID(2)), l.global(exp, have.ID(2)), 0) != nil {
		return false
	}
	for i := 3; i < len(want); i++ {
		a, b := l.global(imp, want.ID(i)), l.global(exp, have.ID(i))
		if pa, pb := l.byReference(a), l.byReference(b); pa != pb && !l.isOutput(imp, i-3) && !l.isOutput(exp, i-3) {
			if pa {
				a = l.global(a, l.def(a).ID(3))
			} else if spirv.StorageClass(l.def(b)[2]) == spirv.StorageClassFunction {
				b = l.global(b, l.def(b).ID(3))
			}
		}
		if l.compare(a, b, 0) != nil {
			return false
		}
	}
	return true
}

// byReference reports whether a parameter type is only a way to pass a value.
func (l *linker) byReference(typ ref) bool {
	def := l.def(typ)
	class := spirv.StorageClass(def.Word(2))
	return def.Op() == spirv.OpTypePointer && (class == spirv.StorageClassFunction || class == spirv.StorageClassUniformConstant)
}

// qualifier returns "in", "out" or "inout", or "" if the module does not say.
func (l *linker) qualifier(function ref, param int) string {
	if _, params := l.symbol(function).signature.Parts(); param < len(params) {
		qualifier, _, _ := strings.Cut(params[param], " ")
		return qualifier
	}
	return ""
}

func (l *linker) isOutput(function ref, param int) bool {
	return strings.HasSuffix(l.qualifier(function, param), "out")
}

func (l *linker) typeOf(r ref) ref { return l.global(r, l.def(r).Type()) }

func (l *linker) beginComparison() {
	l.pairs, l.assumed, l.fitted, l.ignored = l.pairs[:0], nil, fitted{}, ignoredInTypes
}

// assume takes a pair as equal, and reports whether it did so before. That ends
// cycles, and visits shared parts once.
func (l *linker) assume(pair [2]ref) (already bool) {
	const few = 32
	if slices.Contains(l.pairs[:min(len(l.pairs), few)], pair) || l.assumed[pair] {
		return true
	}
	if l.pairs = append(l.pairs, pair); len(l.pairs) > few {
		if l.assumed == nil {
			l.assumed = map[[2]ref]bool{}
		}
		l.assumed[pair] = true
	}
	return false
}

// mergeCompared merges each pair of types that the comparison found equal.
// Whatever their names, they must be one type where two modules meet.
func (l *linker) mergeCompared() {
	for _, pair := range l.pairs {
		if l.def(pair[0]).Type() == 0 { // constants are merged as they are emitted
			l.merge(pair[0], pair[1])
		}
	}
}

// compare compares two types or constants by structure and decorations.
func (l *linker) compare(a, b ref, depth int) difference {
	if l.find(a) == l.find(b) {
		return nil
	}
	x, y := l.def(a), l.def(b)
	switch op := x.Op(); {
	case op != y.Op() || op == spirv.OpNop || depth > maxTypeDepth:
		return l.spelt(a, b)
	case op == spirv.OpTypeStruct && len(x) != len(y):
		return func() string { return fmt.Sprintf("%d members against %d", len(x)-2, len(y)-2) }
	case op == spirv.OpTypeFunction && len(x) != len(y):
		return func() string { return fmt.Sprintf("%d parameters against %d", len(x)-3, len(y)-3) }
	case len(x) != len(y):
		return l.spelt(a, b)
	case l.assume([2]ref{a, b}):
		return nil
	}
	at, result := int(l.unit(a).globals[a.slot].at), 1
	if x.Type() != 0 {
		result = 2
	}
	for i := 1; i < len(x); i++ {
		if i == result || x.Op() == spirv.OpTypeImage && i == 4 && max(x[i], y[i]) == depthUnknown {
			continue
		}
		if isID := l.unit(a).module.IsID(at + i); isID != l.unit(b).module.IsID(int(l.unit(b).globals[b.slot].at)+i) || !isID && x[i] != y[i] {
			return l.spelt(a, b)
		} else if !isID {
			continue
		}
		if d := l.compareOperand(a, b, i, depth); d != nil {
			if x.Op() <= spirv.OpTypeSampledImage || x.Type() != 0 {
				return l.spelt(a, b)
			}
			return d
		}
	}
	if x.Type() != 0 && (l.ownsConstant(a) || l.ownsConstant(b)) {
		return func() string { return l.spelt(a, b)() + ", a layer's own constant" }
	}
	if !l.unit(a).hasAttachments(a.slot) && !l.unit(b).hasAttachments(b.slot) {
		return nil
	}
	return l.compareDecorations(a, b, l.ignored)
}

func (l *linker) spelt(a, b ref) difference {
	return func() string {
		return l.unit(a).index.Spell(l.def(a).Result()) + " against " + l.unit(b).index.Spell(l.def(b).Result())
	}
}

func (l *linker) compareOperand(a, b ref, i, depth int) difference {
	x, y := l.def(a), l.def(b)
	p, q := l.global(a, x.ID(i)), l.global(b, y.ID(i))
	if x.Op() == spirv.OpTypeArray && i == 3 {
		if m, n := l.def(p), l.def(q); m.Op() == spirv.OpConstant && n.Op() == spirv.OpConstant && m[3] == n[3] && m.Word(4) == n.Word(4) {
			return nil // compilers differ on whether a length is signed
		}
	}
	d := l.compare(p, q, depth+1)
	switch {
	case d == nil:
		return nil
	case x.Op() == spirv.OpTypeArray && i == 3:
		return func() string { return "array length " + d() }
	case x.Op() == spirv.OpTypeStruct:
		return within(func() string { return l.unit(a).spellMember(x.Result(), uint32(i-2)) }, d)
	case x.Op() == spirv.OpTypeFunction && i == 2:
		return within(func() string { return "result" }, d)
	case x.Op() == spirv.OpTypeFunction:
		return within(func() string { return fmt.Sprintf("parameter %d", i-2) }, d)
	}
	return d
}

// ignoredInTypes holds the decorations that say nothing about a value.
func ignoredInTypes(d spirv.Decoration) bool {
	return d == spirv.DecorationRelaxedPrecision || d == spirv.DecorationUserSemantic || d == spirv.DecorationUserTypeGOOGLE ||
		d == spirv.DecorationGLSLShared || d == spirv.DecorationGLSLPacked
}

// decorationParts splits a decoration into the member that it is on, or none,
// and its words from the decoration's number on. A name gives no words.
func decorationParts(in spirv.Inst) (member uint32, words []uint32) {
	switch in.Op() {
	case spirv.OpDecorate, spirv.OpDecorateId, spirv.OpDecorateString:
		return none, in[2:]
	case spirv.OpMemberDecorate, spirv.OpMemberDecorateString, spirv.OpMemberDecorateIdEXT:
		return in[2], in[3:]
	}
	return none, nil
}

type decorationKey struct {
	member uint32
	words  []uint32
}

func compareKeys(a, b decorationKey) int {
	if a.member != b.member {
		return int(int32(a.member)) - int(int32(b.member))
	}
	return slices.Compare(a.words, b.words)
}

func (l *linker) sortedDecorations(keys []decorationKey, r ref, ignored func(spirv.Decoration) bool) []decorationKey {
	u := l.unit(r)
	for _, in := range u.attachments(r.slot) {
		if member, words := decorationParts(in); words != nil && !ignored(spirv.Decoration(words[0])) {
			if op := in.Op(); (op == spirv.OpDecorateId || op == spirv.OpMemberDecorateIdEXT) && len(words) > 1 {
				operand := u.module.Def(spirv.ID(words[1])) // ids mean nothing across modules
				words = []uint32{words[0], uint32(operand.Op()), operand.Word(3)}
			}
			keys = append(keys, decorationKey{member, words})
		}
	}
	slices.SortFunc(keys, compareKeys)
	return slices.CompactFunc(keys, func(a, b decorationKey) bool { return compareKeys(a, b) == 0 })
}

func (l *linker) compareDecorations(a, b ref, ignored func(spirv.Decoration) bool) difference {
	var roomX, roomY [8]decorationKey
	x, y := l.sortedDecorations(roomX[:0], a, ignored), l.sortedDecorations(roomY[:0], b, ignored)
	for len(x) > 0 && len(y) > 0 && compareKeys(x[0], y[0]) == 0 {
		x, y = x[1:], y[1:]
	}
	if len(x)+len(y) == 0 {
		return nil
	}
	return l.differentDecorations(a, slices.Clone(x), slices.Clone(y))
}

func (l *linker) differentDecorations(a ref, x, y []decorationKey) difference {
	return func() string {
		// Show the first decoration that differs, as each side has it.
		first := slices.MinFunc(slices.Concat(x[:min(len(x), 1)], y[:min(len(y), 1)]), compareKeys)
		side := func(keys []decorationKey) string {
			name := spirv.Decoration(first.words[0]).String()
			if len(keys) == 0 || keys[0].member != first.member || keys[0].words[0] != first.words[0] {
				return "no " + name
			}
			return strings.TrimSpace(name + " " + strings.Trim(fmt.Sprint(keys[0].words[1:]), "[]"))
		}
		text := side(x) + " against " + side(y)
		if first.member != none {
			text = l.unit(a).spellMember(l.def(a).Result(), first.member) + ": " + text
		}
		return text
	}
}
