package shaderlink

import (
	"slices"

	"github.com/sinter/sinter/internal/grammar"
	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/spirv"
)

// emitQueued emits each function that has been given an id, and those that
// they call.
func (l *linker) emitQueued() {
	for i := 0; i < len(l.queue); i++ {
		switch r := l.queue[i]; {
		case l.node(r).flags&adapted != 0:
			l.emitAdapter(r)
		case l.symbol(r).linkage == imported || l.node(r).reachedBy == 0:
			l.fail(BadModule, r, "function %q is used by something that is not code", l.name(r))
		default:
			l.emitFunction(r)
		}
	}
	l.queue = l.queue[:0]
}

// beginFunction gives a function's first n results their ids, and emits its
// names and decorations and theirs.
func (l *linker) beginFunction(r ref, n uint32) {
	in := &l.instances[r.in]
	u, first := in.unit, uint32(len(in.nodes))
	locals := in.table[first : first+n]
	for i := range locals {
		locals[i] = l.bound + uint32(i)
	}
	l.bound += n
	l.emitAttached(r)
	for at, inst := range u.localAttachments(r.slot) {
		if u.slots[inst[1]]-first < n {
			l.emitAttachment(r.in, at, inst)
		}
	}
}

func (l *linker) emitFunction(r ref) {
	in := &l.instances[r.in]
	u := in.unit
	f := u.function(r.slot)
	strip := l.opts.StripDebug
	if strip {
		l.beginFunction(r, f.locals)
	} else {
		l.beginFunction(r, f.locals+f.debug)
		if f.line != 0 {
			l.emitLine(code, r.in, f.line)
		}
	}
	rewrite := f.traits & hasCopyLogical
	if strip || slices.ContainsFunc(u.debugSets, func(s debugSet) bool { return s.foreign }) {
		rewrite |= f.traits & hasDebug
	}
	if l.levelZero {
		rewrite |= f.traits & hasImplicitLod
	}
	from := f.span.Start
	blocks := l.packedUses(r)
	if rewrite != 0 || len(blocks) > 0 {
		from = l.emitRewriting(r, rewrite, blocks)
	}
	l.copy(code, r.in, spirv.Span{Start: from, End: f.span.End})
	for _, block := range blocks {
		in.table[block.slot] = 0
	}
}

// emitRewriting emits a function up to the end of the last instruction that
// cannot be copied as it is, and returns the offset after that.
func (l *linker) emitRewriting(r ref, rewrite traits, blocks []ref) (from int) {
	u := l.unit(r)
	span := u.function(r.slot).span
	from = span.Start
	flush := func(to int) {
		l.copy(code, r.in, spirv.Span{Start: from, End: to})
		from = to
	}
	prologueEnd := -1
	if len(blocks) > 0 {
		prologueEnd = spv.AfterVariables(u.module, span)
	}
	for at, in := range u.module.Insts(span) {
		if at == prologueEnd {
			flush(at)
			if l.pointIntoPacked(blocks); rewrite == 0 {
				break
			}
		}
		switch t := infoOf(in.Op()).traits & rewrite; {
		case rewrite&hasDebug != 0 && l.leftOut(u, in):
			flush(at)
			from += len(in)
		case t&hasImplicitLod != 0:
			flush(at)
			flush(at + len(in))
			l.sampleLevelZero(r, len(in))
		case t&hasCopyLogical != 0:
			flush(at + len(in))
			out := l.streams[code][len(l.streams[code])-len(in):]
			if out[1] == l.resolve(l.global(r, u.module.Def(in.ID(3)).Type())) {
				out[0] = out[0]&^0xffff | uint32(spirv.OpCopyObject)
			}
		}
	}
	return from
}

// leftOut reports whether an instruction is debug information that this link drops.
func (l *linker) leftOut(u *Unit, in spirv.Inst) bool {
	if set := u.debugSet(in); set != nil {
		return l.opts.StripDebug || set.foreign
	}
	return l.opts.StripDebug && infoOf(in.Op()).traits&hasDebug != 0
}

// sampleLevelZero turns the implicit-level sample of n words that ends the code
// into an explicit one, as GLSL defines texture() where there are no derivatives.
func (l *linker) sampleLevelZero(function ref, n int) {
	start := len(l.streams[code]) - n
	in := spirv.Inst(slices.Clone(l.streams[code][start:]))
	l.streams[code] = l.streams[code][:start]
	fixed := int(grammar.ShapeOf(uint16(in.Op())).Fixed)
	mask, rest := spirv.ImageOperands(in.Word(fixed)), in[min(fixed+1, n):]
	if mask&spirv.ImageOperandsMinLod != 0 {
		l.fail(WrongStage, function, "function %q samples with a level clamp, which needs derivatives that its stage lacks", l.name(function))
	}
	operands := append(in[1:fixed:fixed], uint32(mask&^spirv.ImageOperandsBias|spirv.ImageOperandsLod))
	if mask&spirv.ImageOperandsBias == 0 { // a bias, added to level 0, is the level
		operands = append(operands, l.constantID(l.typeID(spirv.OpTypeFloat, 32), 0))
	}
	l.put(code, in.Op()+1, append(operands, rest...)...) // each ExplicitLod opcode follows its ImplicitLod
}

// emitAdapter gives an import a body that calls each of its providers in turn.
func (l *linker) emitAdapter(r ref) {
	u, def := l.unit(r), l.def(r)
	l.beginFunction(r, u.function(r.slot).params)
	var params []uint32
	for at, in := range u.module.Insts(u.function(r.slot).span) {
		if in.Op() == spirv.OpLabel {
			break // a placeholder's body
		} else if in.Op() == spirv.OpFunction {
			l.copy(code, r.in, spv.SpanOf(at, in))
		} else if in.Op() == spirv.OpFunctionParameter {
			params = append(params, l.copy(code, r.in, spv.SpanOf(at, in))[2])
		}
	}
	l.put(code, spirv.OpLabel, l.newID())

	var body []uint32 // follows the variables, which go straight into the stream
	var value uint32
	result := l.resolve(l.typeOf(r))
	temporaries := make([]uint32, len(params))
	isChoice := l.isChoice(r, l.adapters[r])
	var choice Choice
	for _, callee := range l.adapters[r] {
		call := []uint32{result, l.newID(), l.resolve(callee)}
		for i, param := range params {
			have, want := l.paramType(r, i), l.paramType(callee, i)
			// A callee may write to an `in` parameter, and the next must not see that.
			fresh := (len(l.adapters[r]) > 1 || isChoice) && (l.qualifier(r, i) == "in" || l.qualifier(callee, i) == "in")
			wantsVariable := l.byReference(want) && spirv.StorageClass(l.def(want)[2]) == spirv.StorageClassFunction
			if l.byReference(have) && (!l.byReference(want) || fresh && wantsVariable) {
				loaded := l.newID()
				body = spirv.AppendInst(body, spirv.OpLoad, l.resolve(l.global(have, l.def(have).ID(3))), loaded, param)
				param = loaded
			}
			if wantsVariable && (!l.byReference(have) || fresh) {
				if temporaries[i] == 0 {
					temporaries[i] = l.newID()
					l.put(code, spirv.OpVariable, l.resolve(want), temporaries[i], uint32(spirv.StorageClassFunction))
					l.markAliased(temporaries[i], l.global(want, l.def(want).ID(3)))
				}
				body = spirv.AppendInst(body, spirv.OpStore, temporaries[i], param)
				param = temporaries[i]
			}
			call = append(call, param)
		}
		body, value = spirv.AppendInst(body, spirv.OpFunctionCall, call...), call[1]
		if isChoice && l.isLayer(callee.in) {
			choice.Calls = append(choice.Calls, LayerCall{l.instances[callee.in].layer, spirv.ID(value)})
		}
	}
	if isChoice {
		choice.Hook = l.symbol(r).name
		l.result.Choices = append(l.result.Choices, choice)
	}
	l.streams[code] = append(l.streams[code], body...)
	if u.module.Def(def.Type()).Op() == spirv.OpTypeVoid {
		l.put(code, spirv.OpReturn)
	} else {
		l.put(code, spirv.OpReturnValue, value)
	}
	l.put(code, spirv.OpFunctionEnd)
}

func (l *linker) paramType(function ref, i int) ref {
	return l.global(function, l.unit(function).module.Def(l.def(function).ID(4)).ID(3+i))
}

// markAliased decorates a variable that holds a buffer address, as SPIR-V requires.
func (l *linker) markAliased(variable uint32, holds ref) {
	u := l.unit(holds)
	if def := u.module.Def(u.element(l.def(holds).Result())); def.Op() == spirv.OpTypePointer &&
		spirv.StorageClass(def[2]) == spirv.StorageClassPhysicalStorageBuffer {
		l.put(annotations, spirv.OpDecorate, variable, uint32(spirv.DecorationAliasedPointer))
	}
}
