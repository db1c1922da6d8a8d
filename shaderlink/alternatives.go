package shaderlink

import (
	"slices"

	"github.com/sinter/sinter/spirv"
)

// This file serves callers that go on to rewrite the linked module: see
// Options.Keep and Options.Alternatives.

// isChoice reports whether an import is a hook that has layers to choose among.
func (l *linker) isChoice(r ref, providers []ref) bool {
	return l.opts.Alternatives && len(providers) > 0 && l.isLayer(providers[0].in) && slices.Contains(l.opts.Hooks, l.symbol(r).name)
}

// noteInitializer reports the call of an initialiser as a choice, if it is a layer's.
func (l *linker) noteInitializer(initializer ref, call uint32) {
	if l.opts.Alternatives && l.isLayer(initializer.in) {
		calls := []LayerCall{{l.instances[initializer.in].layer, spirv.ID(call)}}
		l.result.Choices = append(l.result.Choices, Choice{Calls: calls})
	}
}

// kept returns the main module's function of a name that takes no parameters, or slot 0.
func (l *linker) kept(name string) ref {
	main := l.instances[0].unit
	for _, r := range l.layerExports(nil, 0, name) {
		if main.isFunction(r.slot) && main.function(r.slot).params == 0 {
			return r
		}
	}
	return ref{}
}

func (l *linker) visitKept(e *entry) {
	for _, name := range l.opts.Keep {
		if r := l.kept(name); r.slot != 0 {
			l.visit(e, r)
		}
	}
}

func (l *linker) emitKept() {
	l.result.Kept = nil
	for _, name := range l.opts.Keep {
		var id uint32
		if r := l.kept(name); r.slot != 0 {
			id = l.resolve(r)
		}
		l.result.Kept = append(l.result.Kept, spirv.ID(id))
	}
}
