package shaderlink

import (
	"slices"

	"github.com/sinter/sinter/spirv"
)

func hasDecorationGroups(m *spirv.Module) bool {
	for _, in := range m.Insts(m.Section(annotations)) {
		if op := in.Op(); op >= spirv.OpDecorationGroup && op <= spirv.OpGroupMemberDecorate {
			return true
		}
	}
	return false
}

// expandDecorationGroups writes each grouped decoration out on its targets.
func expandDecorationGroups(m *spirv.Module) (*spirv.Module, error) {
	limit := 64*len(m.Words()) + 1<<16 // n decorations on n targets grow without bound
	tooLarge := false
	expanded, err := rewrite(m, func(w *rewriter) {
		groups := map[uint32][]spirv.Inst{}
		apply := func(group uint32, targets []uint32, wordsEach int) {
			for target := range slices.Chunk(targets, wordsEach) {
				if tooLarge = tooLarge || len(w.out) > limit; tooLarge {
					return
				}
				for _, d := range groups[group] {
					op := d.Op()
					if wordsEach == 2 && op == spirv.OpDecorateString {
						op = spirv.OpMemberDecorateString
					} else if wordsEach == 2 {
						op = spirv.OpMemberDecorate
					}
					w.put(op, slices.Concat(target, d[2:])...)
				}
			}
		}
		for at, in := range w.Insts(w.All()) {
			switch op := in.Op(); {
			case op == spirv.OpGroupDecorate:
				apply(in[1], in[2:], 1)
			case op == spirv.OpGroupMemberDecorate:
				apply(in[1], in[2:], 2)
			case at < w.Section(globals).Start && len(in) > 1 && w.IsID(at+1) && w.Def(in.ID(1)).Op() == spirv.OpDecorationGroup:
				if _, words := decorationParts(in); words != nil {
					groups[in[1]] = append(groups[in[1]], in)
				}
			default:
				w.keep(in)
			}
		}
	})
	if tooLarge {
		return nil, &Error{Kind: BadModule, Module: m.Name(), Message: "its decoration groups expand past the limit of 64 times its size"}
	}
	return expanded, err
}
