package glsl

import (
	"strings"

	"github.com/sinter/sinter/glsl/internal/scan"
	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/internal/spv/notes"
	"github.com/sinter/sinter/spirv"
)

// describeOptionals notes the inputs and outputs that a pipeline can do without.
func (e *editor) describeOptionals() error {
	var byName map[string]spirv.ID
	for _, v := range e.source.Variables {
		value := v.Annotation("@default")
		semantic := semanticOf(v)
		if value == nil && semantic == "" || v.IsSpecializable() {
			continue
		}
		if byName == nil {
			byName = e.globalsByName()
		}
		if err := e.describeOptional(byName[v.Name], semantic, value); err != nil {
			return e.errorAt(v.Pos, "'%s' : its @default: %v", v.Name, err)
		}
	}
	return nil
}

func (e *editor) describeOptional(id spirv.ID, semantic string, value *scan.Annotation) error {
	if !e.index.Has(id, spirv.DecorationLocation) {
		return nil // it is a resource, or not in use, or a built-in, which is always there
	}
	variable := e.m.Def(id)
	typ := e.m.Pointee(variable)
	if value != nil {
		e.note(id, notes.Optional, notes.EncodeOptional(semantic, value.Value))
		_, err := spv.InputDefault(e.m, typ, value.Value)
		return err
	}
	_, hasShape := spv.ShapeOf(e.m, typ)
	if hasShape && spirv.StorageClass(variable[3]) == spirv.StorageClassOutput {
		e.note(id, notes.Optional, notes.EncodeOptional(semantic, ""))
	}
	return nil
}

// semanticOf returns the name after a variable's @semantic. That is not among
// notes.Annotations, since tools of other makers write it on uniforms too.
func semanticOf(v *scan.Variable) string {
	for _, a := range v.Annotations {
		text := a.Key + " " + a.Value
		words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(` :=()"`, r) })
		if len(words) > 1 && strings.EqualFold(words[0], "@semantic") {
			return words[1]
		}
	}
	return ""
}
