package shaderlink

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sinter/sinter/internal/grammar"
	"github.com/sinter/sinter/internal/spell"
	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/spirv"
)

// addedLinkage is what a unit knows that its module does not say.
type addedLinkage struct {
	original     *spirv.Module // the caller's module, if the unit holds a rewritten one
	symbols      map[spirv.ID]symbol
	initializers []spirv.ID
}

// PrepareWith is [Prepare] for a module whose compiler cannot write linkage,
// such as DXC, Slang or plain glslang. Functions are found by their debug names
// and entry points by their own, so the module must be neither stripped nor
// inlined.
func PrepareWith(m *spirv.Module, linkage Linkage) (*Unit, error) {
	u, err := Prepare(m)
	if err != nil || len(linkage.Exports)+len(linkage.Imports) == 0 {
		return u, err
	}
	added := addedLinkage{original: m, symbols: map[spirv.ID]symbol{}}
	byName := u.functionsByName()
	err = errors.Join(
		u.addSymbols(&added, byName, linkage.Exports, exported),
		u.addSymbols(&added, byName, linkage.Imports, imported))
	if err != nil {
		return nil, err
	}
	m = u.module
	if len(linkage.Exports) > 0 && len(u.initializers) == 0 {
		e := spv.NewEditor(m)
		added.initializers = u.copyPrologues(e)
		m, err = e.Finish()
		if err != nil {
			return nil, err
		}
	}
	return index(m, added)
}

func (u *Unit) functionsByName() map[string][]spirv.ID {
	byName := map[string][]spirv.ID{}
	for slot := uint32(1); u.isFunction(slot); slot++ {
		id := u.def(slot).Result()
		if name := u.index.SourceName(id); name != "" {
			byName[name] = append(byName[name], id)
		}
	}
	for _, in := range u.module.Insts(u.module.Section(spirv.SectionEntryPoints)) {
		if name, _ := in.Text(3); in.Op() == spirv.OpEntryPoint && u.isFunction(u.slots[in[2]]) && !slices.Contains(byName[name], in.ID(2)) {
			byName[name] = append(byName[name], in.ID(2))
		}
	}
	return byName
}

func (u *Unit) addSymbols(added *addedLinkage, byName map[string][]spirv.ID, renames []Rename, kind linkage) error {
	var errs []error
	for _, r := range renames {
		s := symbol{name: r.Symbol, linkage: kind}
		if s.name == "" {
			s.name = r.Function
		}
		for _, id := range byName[r.Function] {
			if earlier, ok := added.symbols[id]; ok && earlier != s {
				errs = append(errs, u.errorf("function %q is named twice; give it one symbol, as an import or as an export", r.Function))
			}
			added.symbols[id] = s
		}
		if len(byName[r.Function]) > 0 {
			continue
		}
		var known []string
		for name := range byName {
			known = append(known, name)
		}
		slices.Sort(known)
		e := &Error{Kind: Unresolved, Module: u.module.Name(), Symbol: r.Function, Nearest: spell.Nearest(r.Function, known)}
		fix := "compilers drop functions that nothing calls, and optimisers inline them; it has " + strings.Join(known[:min(len(known), 20)], ", ")
		if e.Nearest != "" {
			fix = fmt.Sprintf("did you mean %q?", e.Nearest)
		}
		e.Message = fmt.Sprintf("it has no function or entry point named %q; %s", r.Function, fix)
		errs = append(errs, e)
	}
	return errors.Join(errs...)
}

func (u *Unit) applyAddedLinkage() {
	for id, s := range u.added.symbols {
		have := &u.symbols[u.slots[id]]
		have.name, have.linkage = s.name, s.linkage
	}
	for _, id := range u.added.initializers {
		u.initializers = append(u.initializers, u.slots[id])
	}
}

// copyPrologues gives the module initialisers. Compilers set
// globals at the top of the entry point, which a library loses, so each first
// store to a global there becomes a function, up to the first instruction that
// could be anything else.
func (u *Unit) copyPrologues(e *spv.Editor) (initializers []spirv.ID) {
	m := u.module
	entries := m.Section(spirv.SectionEntryPoints)
	if entries.Start == entries.End || !u.isFunction(u.slots[m.At(entries.Start)[2]]) {
		return nil
	}
	entry := u.function(u.slots[m.At(entries.Start)[2]]).span
	head := m.At(entry.Start)

	stored := map[uint32]bool{}
	renamed := map[uint32]uint32{}
	var body []spirv.Inst
scan:
	for at, in := range m.Insts(spirv.Span{Start: max(spv.AfterVariables(m, entry), entry.Start), End: entry.End}) {
		if u.debugSet(in) != nil || infoOf(in.Op()).traits&hasDebug != 0 {
			continue
		}
		slot := uint32(0)
		if in.Op() == spirv.OpStore {
			slot = u.slots[in[1]]
		}
		sets := u.isVariable(slot) && u.variable(slot).class == spirv.StorageClassPrivate && !stored[slot] && len(u.def(slot)) == 4
		if !sets && !u.onlyComputes(in) {
			break
		}
		if id := in.Result(); id != 0 {
			renamed[uint32(id)] = uint32(e.NewID())
		}
		copied := slices.Clone(in)
		body = append(body, copied)
		for i := range m.IDs(spv.SpanOf(at, in)) {
			if id := m.Words()[i]; renamed[id] != 0 {
				copied[i-at] = renamed[id]
			} else if int(u.slots[id]) >= len(u.globals) {
				break scan // it needs one of the entry point's own variables
			}
		}
		if sets {
			f := e.Add().Function(head.Type())
			for _, step := range body {
				f.Do(step.Op(), spv.IDs(step[1:])...)
			}
			f.Do(spirv.OpReturn)
			initializers = append(initializers, f.ID)
			stored[slot] = true
			body = body[:0]
			clear(renamed)
		}
	}
	return initializers
}

// onlyComputes reports whether an instruction gives a value and does nothing else.
func (u *Unit) onlyComputes(in spirv.Inst) bool {
	switch op := in.Op(); op {
	case spirv.OpExtInst:
		set, _ := u.module.Def(in.ID(3)).Text(2)
		return set == spirv.GLSLSet && spirv.GLSLOp(in[4]) != spirv.GLSLModf && spirv.GLSLOp(in[4]) != spirv.GLSLFrexp
	case spirv.OpLoad, spirv.OpAccessChain:
		return true
	default: // the composite, image, conversion, arithmetic, bit and relational instructions
		return op >= spirv.OpVectorExtractDynamic && op <= spirv.OpBitCount && grammar.ShapeOf(uint16(op)).Result == 2
	}
}
