package glsl

import (
	"github.com/sinter/sinter/glsl/internal/scan"
	"github.com/sinter/sinter/internal/spv/notes"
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
	for id, s := range e.typesOf(marked) {
		for i, field := range s.Fields {
			if a := field.Annotation(string(notes.Direction)); a != nil {
				e.notes = append(e.notes, notes.Note{Target: id, Member: i, Key: notes.Direction, Value: a.Value})
			}
		}
	}
}
