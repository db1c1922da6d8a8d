package shaderlink

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sinter/sinter/internal/spell"
	"github.com/sinter/sinter/internal/spv/notes"
	"github.com/sinter/sinter/spirv"
)

// CheckHookNames reports each function of the layers that would never run
// because its name is a hook's, misspelt. A link does the same, but knows only
// the hooks that its own modules call; callers may be those of every stage.
func (o *Options) CheckHookNames(callers ...*Unit) error {
	if len(callers) == 0 {
		return nil
	}
	instances, shared, err := listInstances(o, callers[0], callers[1:])
	if err != nil {
		return err
	}
	l := linker{opts: o, instances: instances, shared: shared}
	for i := shared; i < len(instances); i++ {
		if instances[i].unit.exportsAny(o.Hooks) { // a link explains a layer that has none
			l.checkHookNames(uint32(i))
		}
	}
	return errors.Join(l.errs...)
}

func (u *Unit) exportsAny(names []string) bool {
	return slices.ContainsFunc(u.exports, func(slot uint32) bool { return slices.Contains(names, u.symbols[slot].name) })
}

// checkLayers refuses a layer that could never do anything, and a hook whose name is misspelt.
func (l *linker) checkLayers() {
	for i := l.shared; i < len(l.instances); i++ {
		if !l.isStacked(uint32(i)) {
			l.checkPartnerLayer(uint32(i))
			continue
		}
		u := l.instances[i].unit
		if u.exportsAny(l.opts.Hooks) {
			l.checkHookNames(uint32(i))
			continue
		}
		about, nearest, fix := ref{in: uint32(i)}, "", "define one of "+strings.Join(l.opts.Hooks, ", ")+", or list it as a library"
		if len(u.exports) == 0 {
			fix = "it exports no function; define one of " + strings.Join(l.opts.Hooks, ", ") + ", and make any .spv with `sinter compile`"
		}
		for _, slot := range u.exports {
			if hook := spell.Nearest(u.symbols[slot].name, l.opts.Hooks); hook != "" {
				about.slot, nearest = slot, hook
				fix = fmt.Sprintf("it defines %q; did you mean %q?", u.symbols[slot].name, hook)
			}
		}
		l.failNear(nearest, BadLayer, about, "layer %q supplies no hook; %s", l.instances[i].layer, fix)
	}
}

// checkHookNames refuses a layer's uncalled function that has the signature of
// a hook that the layer lacks, and nearly its name.
func (l *linker) checkHookNames(layer uint32) {
	u := l.instances[layer].unit
	for _, slot := range u.exports {
		s := &u.symbols[slot]
		if s.signature == "" || slices.Contains(l.opts.Hooks, s.name) || u.isCalled(slot) || slices.Contains(l.opts.OtherHooks, s.name) {
			continue
		}
		lacking := slices.DeleteFunc(l.hooksLike(s.signature), func(hook string) bool {
			return slices.ContainsFunc(u.exports, func(other uint32) bool {
				return u.symbols[other].name == hook && u.symbols[other].signature.SameOutline(s.signature)
			})
		})
		if hook := spell.Nearest(s.name, lacking); hook != "" {
			l.failNear(hook, BadLayer, ref{layer, slot}, "layer %q defines %q, which nothing calls; did you mean the hook %q?", l.instances[layer].layer, s.name, hook)
		}
	}
}

// hooksLike lists the hooks that the main module or a library imports with a signature.
func (l *linker) hooksLike(signature notes.Function) (hooks []string) {
	for _, in := range l.instances[:l.shared] {
		for i := range in.unit.functions {
			if s := &in.unit.symbols[i+1]; s.linkage == imported && s.signature.SameOutline(signature) && slices.Contains(l.opts.Hooks, s.name) {
				hooks = append(hooks, s.name)
			}
		}
	}
	return hooks
}

// areHelpers reports whether a layer's functions, which have a hook's name and
// do not fit it, are overloads for the layer's own use and no attempt at the hook.
func (l *linker) areHelpers(hook ref, functions []ref) bool {
	name, u := l.symbol(hook).name, l.unit(functions[0])
	otherHooks := slices.DeleteFunc(slices.Clone(l.opts.Hooks), func(other string) bool { return other == name })
	if !u.exportsAny(otherHooks) {
		return false // the layer would do nothing
	}
	// Of a hook that takes structs, only those tell: any function may take a bool.
	hookParams := l.paramTypes(hook)
	telling := slices.DeleteFunc(slices.Clone(hookParams), func(typ ref) bool { return l.def(typ).Op() != spirv.OpTypeStruct })
	if len(telling) == 0 {
		telling = hookParams
	}
	for _, f := range functions {
		if !u.isFunction(f.slot) {
			return false // a variable has the hook's name
		}
		params := l.paramTypes(f)
		// A header brings overloads that the layer has no use for.
		isSpare := l.symbol(f).linkage == linkOnce && (len(params) != len(hookParams) || l.returnsValue(f) != l.returnsValue(hook))
		if !u.isCalled(f.slot) && !isSpare {
			return false
		}
		for _, param := range params {
			spelt := u.index.Spell(l.def(param).Result())
			if slices.ContainsFunc(telling, func(typ ref) bool { return l.unit(typ).index.Spell(l.def(typ).Result()) == spelt }) {
				return false
			}
		}
	}
	return true
}

// paramTypes returns the types of the values that a function takes.
func (l *linker) paramTypes(function ref) []ref {
	types := make([]ref, l.unit(function).function(function.slot).params)
	for i := range types {
		typ := l.paramType(function, i)
		if l.byReference(typ) {
			typ = l.global(typ, l.def(typ).ID(3))
		}
		types[i] = typ
	}
	return types
}

func (l *linker) returnsValue(function ref) bool {
	return l.def(l.typeOf(function)).Op() != spirv.OpTypeVoid
}
