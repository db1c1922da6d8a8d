package specialize

import (
	"slices"
	"strings"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/internal/spv/notes"
	"github.com/sinter/sinter/spirv"
)

// This file finds the functions and variables that are still used, and writes
// the module without the rest. Ids stay as they are, and so do imports, exports
// and notes: a library is specialised before it is linked.

// use keeps a result, and has a function traced.
func (p *pass) use(id uint32) {
	v := &p.ids[id]
	if v.flags&(used|removable) == removable {
		p.reached = append(p.reached, spirv.ID(id))
	}
	v.flags |= used
}

func (p *pass) useAll(span spirv.Span) {
	for at := range p.m.IDs(span) {
		p.use(p.words[at])
	}
}

// markRoots keeps what the module's users can reach.
func (p *pass) markRoots() error {
	m := p.m
	for _, in := range m.Insts(m.Section(spirv.SectionImports)) {
		switch name, _ := in.Text(2); {
		case name == spirv.GLSLSet:
			p.ids[in[1]].flags |= glslSet
		case strings.Contains(name, "DebugInfo"):
			p.ids[in[1]].flags |= debugSet
		}
	}
	for i, span := range m.Functions() {
		v := &p.ids[m.At(span.Start).Result()]
		v.flags, v.bits = v.flags|removable, uint64(i)
	}
	for _, in := range m.Insts(m.Section(spirv.SectionEntryPoints)) {
		p.use(in[2])
	}
	for id, linkage := range spv.Decorated(m, spirv.DecorationLinkageAttributes) {
		if spirv.LinkageType(linkage[len(linkage)-1]) != spirv.LinkageTypeImport {
			p.use(uint32(id))
		}
	}
	initializers, err := notes.Initializers(m)
	for _, id := range initializers {
		p.use(uint32(id))
	}
	return err
}

// isRemovable reports whether a global variable may go when nothing uses it. The
// stage's interface stays, since other stages are matched against it.
func isRemovable(class spirv.StorageClass) bool {
	switch class {
	case spirv.StorageClassUniformConstant, spirv.StorageClassUniform, spirv.StorageClassStorageBuffer,
		spirv.StorageClassPushConstant, spirv.StorageClassPrivate, spirv.StorageClassWorkgroup:
		return true
	}
	return false
}

// trace rewrites each function that is reached, and returns the new bodies by
// the functions' order. It is nil for one that is dead.
func (p *pass) trace(w *workspace) [][]uint32 {
	spans := p.m.Functions()
	bodies := make([][]uint32, len(spans))
	w.function.pass, w.bodies, w.wanted = p, slices.Grow(w.bodies[:0], w.wanted), 0
	for len(p.reached) > 0 {
		id := p.reached[len(p.reached)-1]
		p.reached = p.reached[:len(p.reached)-1]
		if in := p.m.Def(id); in.Op() != spirv.OpFunction {
			p.use(in.Word(4)) // a variable's initialiser may be another variable
			continue
		}
		i := p.ids[id].bits
		if p.usesFixed(spans[i]) {
			if body := w.function.rewrite(spans[i]); body != nil {
				bodies[i] = w.keep(body)
				continue
			}
		}
		bodies[i] = p.words[spans[i].Start:spans[i].End]
		p.useAll(spans[i])
	}
	for i, body := range bodies {
		if body == nil {
			for _, in := range p.m.Insts(spans[i]) {
				p.ids[in.Result()].flags |= removed
			}
		}
	}
	return bodies
}

// keep copies a rewritten function.
func (w *workspace) keep(body []uint32) []uint32 {
	if w.wanted += len(body); w.wanted > cap(w.bodies) {
		return slices.Clone(body) // the next call will have room
	}
	w.bodies = append(w.bodies, body...)
	return w.bodies[len(w.bodies)-len(body):]
}

func (p *pass) usesFixed(span spirv.Span) bool {
	for at := range p.m.IDs(span) {
		if p.ids[p.words[at]].flags&fixed != 0 {
			return true
		}
	}
	return false
}

func (p *pass) isGone(id uint32) bool {
	flags := p.ids[id].flags
	return flags&removed != 0 || flags&(removable|used) == removable
}

// write returns the module with its functions' new bodies, and without what is gone.
func (p *pass) write(bodies [][]uint32) (*spirv.Module, error) {
	m := p.m
	start := m.Section(spirv.SectionEntryPoints).Start
	for i, span := range m.Functions() {
		p.editGlobals(spirv.Span{Start: start, End: span.Start})
		p.edit.ReplaceSpan(span, bodies[i])
		start = span.End
	}
	p.editGlobals(spirv.Span{Start: start, End: m.All().End})
	return p.edit.Finish()
}

// editGlobals edits instructions that are outside functions.
func (p *pass) editGlobals(span spirv.Span) {
	for at, in := range p.m.Insts(span) {
		switch in.Op() {
		case spirv.OpEntryPoint:
			p.edit.Unlist(at, p.isGone)
		case spirv.OpExecutionMode, spirv.OpExecutionModeId:
			p.editMode(at, in)
		case spirv.OpName, spirv.OpDecorate, spirv.OpDecorateString:
			if p.isGone(in[1]) || spv.Decorates(in, spirv.DecorationSpecId) && p.ids[in[1]].flags&fixed != 0 {
				p.edit.Drop(at)
			}
		case spirv.OpVariable, spirv.OpDecorateId, spirv.OpMemberDecorateIdEXT:
			if p.mentionsGone(at, in) {
				p.edit.Drop(at)
			}
		case spirv.OpExtInst, spirv.OpExtInstWithForwardRefsKHR:
			p.editNonSemantic(at, in)
		case spirv.OpSpecConstantTrue, spirv.OpSpecConstantFalse, spirv.OpSpecConstant, spirv.OpSpecConstantComposite,
			spirv.OpSpecConstantCompositeReplicateEXT, spirv.OpSpecConstantOp:
			if p.ids[in[2]].flags&fixed != 0 {
				p.edit.ReplaceSpan(spv.SpanOf(at, in), p.folded[p.written:p.replacements[0]])
				p.written = p.replacements[0]
				p.replacements = p.replacements[1:]
			}
		}
	}
}

func (p *pass) mentionsGone(at int, in spirv.Inst) bool {
	for i := range p.m.IDs(spirv.Span{Start: at, End: at + len(in)}) {
		if p.isGone(p.words[i]) {
			return true
		}
	}
	return false
}

// editNonSemantic edits debug information or a note. Debug information says
// DebugInfoNone for what is gone; anything else about it goes too.
func (p *pass) editNonSemantic(at int, in spirv.Inst) {
	if !p.mentionsGone(at, in) {
		return
	}
	if p.ids[in[3]].flags&debugSet == 0 {
		p.ids[in[2]].flags |= removed
		p.edit.Drop(at)
		return
	}
	const debugInfoNone = 0
	none := p.edit.Before(at).Value(spirv.OpExtInst, in.Type(), in.ID(3), debugInfoNone)
	changed := p.edit.Change(at)
	for i := range p.m.IDs(spirv.Span{Start: at + 5, End: at + len(in)}) {
		if p.isGone(p.words[i]) {
			changed[i-at] = uint32(none)
		}
	}
}
