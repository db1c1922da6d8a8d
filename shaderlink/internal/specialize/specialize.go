// Package specialize fixes a module's specialisation constants and removes what
// can then no longer run. shaderlink.Specialize is its public face.
//
// It has three steps, each linear in the module: fold the constants; rewrite
// each function that an entry point or an export reaches and that uses one of
// them; write what is left. Ids never change.
package specialize

import (
	"maps"
	"sync"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/spirv"
)

type flag uint16

const (
	constant  flag = 1 << iota // bits holds its value: of a vector of booleans, every component's
	varying                    // it is known not to be constant
	fixed                      // it was a specialisation constant, and becomes an ordinary one
	open                       // it stays a specialisation constant
	tracked                    // a scalar variable in a function; its value is what it holds
	removable                  // a function or global variable that goes unless it is used
	used
	removed
	glslSet  // the import of GLSL.std.450
	debugSet // an import of debug information
)

// idState is what is known about one id.
type idState struct {
	// bits is a constant's value, or a function's place in the module.
	bits  uint64
	users int32 // the start of a list in function.users
	flags flag
}

// pass is the specialising of one module.
type pass struct {
	m     *spirv.Module
	words []uint32
	eval  *spirv.Evaluator
	ids   []idState
	edit  *spv.Editor

	folded        []uint32   // the definitions of the fixed constants, in order
	replacements  []int      // for each, where in folded its instructions end
	resized       bool       // an array's length or the workgroup's size may have been fixed
	workgroupSize []uint32   // if the built-in has been fixed
	reached       []spirv.ID // functions and variables that wait to be traced
	written       int        // words of folded that have been put in their place
}

// workspace is the working memory that one call leaves to the next. Without it
// a third of the time goes to the garbage collector.
type workspace struct {
	editor   spv.Editor
	ids      []idState
	function function
	bodies   []uint32 // the rewritten functions, end to end
	wanted   int      // words for them
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// Module fixes the constants that overrides names and those computed from them
// alone. With all set it fixes the others too, at their defaults. It returns m
// itself if there is nothing to fix.
func Module(m *spirv.Module, overrides spirv.Overrides, all bool) (*spirv.Module, error) {
	if all {
		var err error
		if overrides, err = withDefaults(m, overrides); err != nil {
			return nil, err
		}
	}
	if !all && len(overrides) == 0 || !hasSpecConstants(m) {
		return m, nil
	}
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	w.ids = append(w.ids[:0], make([]idState, m.Bound())...)
	p := &pass{m: m, words: m.Words(), eval: spirv.NewEvaluator(m, overrides), ids: w.ids, edit: &w.editor}
	p.edit.Reset(m)
	defer p.edit.Forget()
	if err := p.foldGlobals(all); err != nil {
		return nil, err
	}
	if len(p.replacements) == 0 {
		return m, nil
	}
	if p.resized {
		if err := reflect.CheckOverrides(m, overrides); err != nil {
			return nil, err
		}
	}
	if err := p.markRoots(); err != nil {
		return nil, err
	}
	return p.write(p.trace(w))
}

func hasSpecConstants(m *spirv.Module) bool {
	for _, in := range m.Insts(m.Section(spirv.SectionGlobals)) {
		if isSpecConstant(in.Op()) {
			return true
		}
	}
	return false
}

func isSpecConstant(op spirv.Op) bool {
	return op >= spirv.OpSpecConstantTrue && op <= spirv.OpSpecConstantOp || op == spirv.OpSpecConstantCompositeReplicateEXT
}

// withDefaults overrides every other constant with its own default.
func withDefaults(m *spirv.Module, overrides spirv.Overrides) (spirv.Overrides, error) {
	if !hasSpecConstants(m) {
		return nil, nil
	}
	constants, err := reflect.Constants(m)
	all := make(spirv.Overrides, len(constants))
	var differing []uint32
	for _, c := range constants {
		if bits, ok := all[c.ConstantID]; ok && bits != c.Default.Bits {
			differing = append(differing, c.ConstantID)
		}
		all[c.ConstantID] = c.Default.Bits
	}
	for _, id := range differing {
		delete(all, id) // constants that share an id each keep their own default
	}
	maps.Copy(all, overrides)
	return all, err
}
