package glsl

import (
	"strconv"

	"github.com/sinter/sinter/internal/glslscan"
	"github.com/sinter/sinter/internal/notes"
	"github.com/sinter/sinter/spirv"
)

func (e *editor) note(target spirv.ID, key notes.Key, value string) {
	e.notes = append(e.notes, notes.Note{Target: target, Member: -1, Key: key, Value: value})
}

func (e *editor) place(pos glslscan.Pos) string {
	return e.fileName(pos.File) + ":" + strconv.Itoa(pos.Line)
}

// blockOf returns the struct that a variable holds one or an array of, or 0.
func (e *editor) blockOf(variable spirv.ID) spirv.ID {
	typ := e.m.Def(e.m.Def(e.m.Def(variable).Type()).ID(3))
	for typ.Op() == spirv.OpTypeArray || typ.Op() == spirv.OpTypeRuntimeArray {
		typ = e.m.Def(typ.ID(2))
	}
	if typ.Op() != spirv.OpTypeStruct {
		return 0
	}
	return typ.Result()
}

// globalsByName indexes the variables and specialisation constants. A block
// without a name stands under those of its members, which are global names too.
func (e *editor) globalsByName() map[string]spirv.ID {
	byName := map[string]spirv.ID{}
	for _, in := range e.m.Insts(e.m.Section(spirv.SectionGlobals)) {
		id := in.Result()
		if _, specialised := e.specIDs[id]; !e.live[id] || in.Op() != spirv.OpVariable && !specialised {
			continue
		}
		if name := e.names[id]; name != "" {
			byName[name] = id
			continue
		}
		for _, member := range e.memberNames[e.blockOf(id)] {
			byName[member] = id
		}
	}
	return byName
}

// describeVariables makes the notes on globals, in the order of the source, and
// gives each resource that names no binding the lowest free one in its set.
func (e *editor) describeVariables() {
	byName := e.globalsByName()
	sets, bindings := e.decorations(spirv.DecorationDescriptorSet), e.decorations(spirv.DecorationBinding)
	taken := map[[2]uint32]bool{}
	var unbound []spirv.ID
	for _, v := range e.source.Variables {
		name := v.Name
		if name == "" && len(v.Members) > 0 {
			name = v.Members[0].Name
		}
		id := byName[name]
		if id == 0 {
			continue // a plain constant or a type
		}
		delete(byName, name) // an array may be declared again with a size
		e.describe(id, v)
		set, isResource := sets[id]
		if isResource && !v.HasSet {
			e.note(id, notes.NoSet, "")
		}
		if isResource && v.HasBinding {
			taken[[2]uint32{set, bindings[id]}] = true
		} else if isResource {
			e.note(id, notes.NoBinding, "")
			unbound = append(unbound, id)
		}
	}
	next := map[uint32]uint32{}
	for _, id := range unbound {
		set := sets[id]
		for taken[[2]uint32{set, next[set]}] {
			next[set]++
		}
		e.bindings[id] = next[set]
		next[set]++
	}
}

// describe notes the place and the annotations of a variable and its members.
func (e *editor) describe(id spirv.ID, v *glslscan.Variable) {
	if e.annotate(id, -1, v); len(v.Members) == 0 {
		return
	}
	block, index := e.blockOf(id), map[string]int{}
	for i, name := range e.memberNames[block] {
		index[name] = i
	}
	for _, member := range v.Members {
		if i, ok := index[member.Name]; ok {
			e.annotate(block, i, member)
		}
	}
}

func (e *editor) annotate(target spirv.ID, member int, v *glslscan.Variable) {
	e.notes = append(e.notes, notes.Note{Target: target, Member: member, Key: notes.Source, Value: e.place(v.Pos)})
	for _, a := range v.Annotations {
		e.notes = append(e.notes, notes.Note{Target: target, Member: member, Key: notes.Key(a.Key), Value: a.Value})
	}
}

// writeNotes takes the last ids, so that a comment moves no other.
func (e *editor) writeNotes() error {
	if len(e.notes) == 0 {
		return nil
	}
	set, void := e.newID(), e.m.At(e.main.Start).Type()
	e.emit(spirv.SectionImports, spirv.OpExtInstImport, spirv.AppendText([]uint32{uint32(set)}, notes.SetName)...)
	texts := map[string]spirv.ID{}
	for _, n := range e.notes {
		instruction, text := n.Encode()
		if len(text) > maxTextBytes {
			return e.errorAt(glslscan.Pos{}, "the %.40s of '%s' is over the limit of %d bytes", n.Key, e.names[n.Target], maxTextBytes)
		}
		if texts[text] == 0 {
			texts[text] = e.newID()
			e.emit(spirv.SectionSources, spirv.OpString, spirv.AppendText([]uint32{uint32(texts[text])}, text)...)
		}
		e.emit(spirv.SectionFunctions, spirv.OpExtInst, uint32(void), uint32(e.newID()), uint32(set), instruction, uint32(n.Target), uint32(texts[text]))
	}
	return nil
}
