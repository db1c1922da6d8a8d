package spirv

import "slices"

// A module with decoration groups may grow to groupGrowth times its words, and
// groupAllowance more. Without a limit, n decorations on n targets would take n² words.
const (
	groupGrowth    = 64
	groupAllowance = 1 << 16
)

func isGroupOp(op Op) bool { return op >= OpDecorationGroup && op <= OpGroupMemberDecorate }

func (p *parser) isGroup(id ID) bool { return p.Def(id).Op() == OpDecorationGroup }

// withoutGroups returns the module's words with each decoration of a group written
// out on the group's targets. Doing so here means that no pass ever meets a group.
func (p *parser) withoutGroups() ([]uint32, error) {
	names, annotations := p.Section(SectionNames), p.Section(SectionAnnotations)
	decorations, err := p.groupDecorations()
	if err != nil {
		return nil, err
	}
	limit := min(groupGrowth*len(p.words)+groupAllowance, MaxBytes/4)
	out := append(make([]uint32, 0, len(p.words)), p.words[:names.Start]...)
	for at, in := range p.Insts(Span{names.Start, annotations.End}) {
		op := in.Op()
		if !isGroupOp(op) {
			if op == OpModuleProcessed || !p.isGroup(in.ID(1)) {
				out = append(out, in...)
			}
			continue
		}
		targetWords := 1
		if op == OpGroupMemberDecorate {
			targetWords = 2 // a struct and a member
		}
		for target := range slices.Chunk(in[2:], targetWords) {
			for _, decoration := range decorations[in.ID(1)] {
				out = appendDecoration(out, decoration, target)
			}
			if len(out) > limit {
				return nil, p.errorf(at, "its decoration groups expand past the limit of %d times its size, or of %d MiB", groupGrowth, MaxBytes>>20)
			}
		}
	}
	return append(out, p.words[annotations.End:]...), nil
}

// groupDecorations returns each group's decorations. It checks that groups are
// used only as groups, since their ids are about to go.
func (p *parser) groupDecorations() (map[ID][]Inst, error) {
	const longest = 1<<16 - 1 // words in an instruction
	decorations := map[ID][]Inst{}
	for at, in := range p.Insts(p.All()) {
		mayBeGroup := 0 // the offset of the one word that may
		switch op := in.Op(); {
		case isGroupOp(op) && !p.isGroup(in.ID(1)):
			return nil, p.errorf(at, "%v applies %%%d, which is not a decoration group", op, in[1])
		case isGroupOp(op), op == OpName:
			mayBeGroup = at + 1
		case (op == OpDecorate || op == OpDecorateId || op == OpDecorateString) && p.isGroup(in.ID(1)):
			if len(in) == longest {
				return nil, p.errorf(at, "%v is too long for a decoration group", op)
			}
			mayBeGroup = at + 1
			decorations[in.ID(1)] = append(decorations[in.ID(1)], in)
		}
		for i := range p.IDs(Span{at, at + len(in)}) {
			if i != mayBeGroup && p.isGroup(ID(p.words[i])) {
				return nil, p.errorf(at, "%v cannot use %%%d, which is a decoration group", in.Op(), p.words[i])
			}
		}
	}
	return decorations, nil
}

// appendDecoration appends a group's decoration for one target, which is an id,
// or a struct and a member.
func appendDecoration(words []uint32, decoration Inst, target []uint32) []uint32 {
	op := decoration.Op()
	if len(target) == 2 {
		switch op {
		case OpDecorateString:
			op = OpMemberDecorateString
		case OpDecorateId:
			op = OpMemberDecorateIdEXT
		default:
			op = OpMemberDecorate
		}
	}
	return AppendInst(words, op, slices.Concat(target, decoration[2:])...)
}
