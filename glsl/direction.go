package glsl

import (
	"github.com/sinter/sinter/glsl/internal/scan"
	"github.com/sinter/sinter/internal/spv/notes"
	"github.com/sinter/sinter/spirv"
)

// describeDirections notes the members marked as directions. The other notes on
// members reach only blocks and open structs, and a hook may take any struct.
func (e *editor) describeDirections() {
	marked := map[string]*scan.Struct{}
	for _, s := range e.source.Structs {
		for _, field := range s.Fields {
			if !s.IsOpen && field.Annotation(string(notes.Direction)) != nil {
				marked[s.Name] = s
			}
		}
	}
	if len(marked) == 0 {
		return
	}
	for _, in := range e.m.Insts(e.m.Section(spirv.SectionGlobals)) {
		id := in.Result()
		if in.Op() != spirv.OpTypeStruct || !e.live[id] {
			continue
		}
		s := marked[e.index.Name(id)]
		if s == nil || !e.hasFields(id, s.Fields) {
			continue
		}
		for i, field := range s.Fields {
			if a := field.Annotation(string(notes.Direction)); a != nil {
				e.notes = append(e.notes, notes.Note{Target: id, Member: i, Key: notes.Direction, Value: a.Value})
			}
		}
	}
}
