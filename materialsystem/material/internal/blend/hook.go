package blend

import (
	"fmt"
	"slices"

	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/spirv"
)

// body is the wrapper's version of one hook, being written. The ids of types
// that its methods take are those of the hook's own module.
type body struct {
	*wrapper
	*spirv.Function
	hook   *function
	params []parameter
}

func (h *body) typ(id spirv.ID) spirv.ID { return h.types.of(h.hook.module, id) }

func (w *wrapper) wrapHook(hook, own *function) error {
	h := &body{wrapper: w, hook: hook, params: hook.parameters()}
	h.Function = h.declareLikeHook(hook.name, spirv.LinkageTypeExport)
	layer := h.declareLikeHook(shaderlink.WrappedPrefix+hook.name, spirv.LinkageTypeImport)
	places := h.changedPlaces(own)
	if len(places) == 0 && !hook.returnsValue() {
		h.call(layer, h.Params)
		h.Do(spirv.OpReturn)
		return nil
	}
	weight, err := h.weight()
	if err != nil {
		return err
	}

	// The layer always runs, whatever the weight, since it may take derivatives.
	without := h.Params
	var byDefault spirv.ID
	if hook.returnsValue() {
		without = h.copyParams()
		byDefault = h.call(h.declareLikeHook(shaderlink.DefaultPrefix+hook.name, spirv.LinkageTypeImport), without)
	}
	before := make([]spirv.ID, len(places))
	for i, p := range places {
		before[i] = h.Value(spirv.OpLoad, h.typ(p.typ), h.pointTo(p, without))
	}
	result := h.call(layer, h.Params)

	m := newMixer(h, weight)
	for i, p := range places {
		pointer := h.pointTo(p, h.Params)
		after := h.Value(spirv.OpLoad, h.typ(p.typ), pointer)
		h.Do(spirv.OpStore, pointer, m.mix(p.typ, before[i], after, p.isDirection))
	}
	if hook.returnsValue() {
		h.Do(spirv.OpReturnValue, m.mix(hook.result(), byDefault, result, false))
	} else {
		h.Do(spirv.OpReturn)
	}
	if m.values > maxValues {
		return fmt.Errorf("the hook %s has over %d members to blend, which is the limit", hook.name, maxValues)
	}
	return nil
}

func (h *body) declareLikeHook(name string, linkage spirv.LinkageType) *spirv.Function {
	types := make([]spirv.ID, len(h.params))
	for i, p := range h.params {
		types[i] = h.typ(p.declared)
	}
	f := h.declare(name, linkage, h.hook.signature, h.typ(h.hook.result()), types...)
	for i, p := range h.params {
		switch {
		case !h.hook.module.holdsAddresses(p.value):
		case p.isVariable():
			h.b.Decorate(f.Params[i], spirv.DecorationAliasedPointer)
		default:
			h.b.Decorate(f.Params[i], spirv.DecorationAliased)
		}
	}
	return f
}

func (h *body) call(f *spirv.Function, arguments []spirv.ID) spirv.ID {
	return h.Value(spirv.OpFunctionCall, h.typ(h.hook.result()), append([]spirv.ID{f.ID}, arguments...)...)
}

// variableWith returns a new variable that holds a value.
func (h *body) variableWith(typ, value spirv.ID) spirv.ID {
	variable := h.Local(h.typ(typ))
	if h.hook.module.holdsAddresses(typ) {
		h.b.Decorate(variable, spirv.DecorationAliasedPointer)
	}
	h.Do(spirv.OpStore, variable, value)
	return variable
}

func (h *body) paramValue(i int) spirv.ID {
	if !h.params[i].isVariable() {
		return h.Params[i]
	}
	return h.Value(spirv.OpLoad, h.typ(h.params[i].value), h.Params[i])
}

// copyParams returns arguments that a callee may write to, as it may even to an `in` one.
func (h *body) copyParams() []spirv.ID {
	copies := slices.Clone(h.Params)
	for i, p := range h.params {
		if p.isVariable() {
			copies[i] = h.variableWith(p.value, h.paramValue(i))
		}
	}
	return copies
}

// place is a parameter, or a member of one.
type place struct {
	param       int
	member      int // or -1 for the whole
	typ         spirv.ID
	isDirection bool
}

func (h *body) pointTo(p place, arguments []spirv.ID) spirv.ID {
	if p.member < 0 {
		return arguments[p.param]
	}
	pointer := h.b.Pointer(spirv.StorageClassFunction, h.typ(p.typ))
	return h.Value(spirv.OpAccessChain, pointer, arguments[p.param], h.b.ConstInt(int32(p.member)))
}

// changedPlaces lists what may differ for the layer's having run. own is its hook, or nil.
func (h *body) changedPlaces(own *function) (places []place) {
	index := h.hook.module.index
	for i, p := range h.params {
		if !p.isOutput {
			continue
		}
		members := index.Members(p.value)
		if members == nil {
			places = append(places, place{param: i, member: -1, typ: p.value})
			continue
		}
		var written map[string]bool
		if own != nil && !h.hook.returnsValue() { // the default may write others
			written = writtenMembers(own, i)
		}
		for j, member := range members {
			if written == nil || member.Name == "" || written[member.Name] {
				places = append(places, place{i, j, member.Type, h.isDirection(p.value, member.Name)})
			}
		}
	}
	return places
}

func (h *body) isDirection(structure spirv.ID, member string) bool {
	return h.types.directions[memberName{h.hook.module.index.Name(structure), member}]
}
