// Package blend generates the module that gives a layer an opacity and a mask.
//
// The module wraps the layer, as [shaderlink.Layer] describes. Each of its hooks
// works out a weight, calls the layer's, and mixes what that received with what it
// returned. Its types are copies of the caller's, so a mask can read members that
// the layer has never heard of.
package blend

import (
	"fmt"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/internal/spv/notes"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/spirv"
)

// Source is where a mask comes from.
type Source uint8

// The sources.
const (
	NoMask Source = iota
	Texture
	VertexColor
	Function
)

// Mask is all of a mask that decides code.
type Mask struct {
	Source Source
	// Channel is from 0 for red to 3 for alpha.
	Channel int
	UVSet   int
	Invert  bool
	// Function is the name of a function in Request.Helper.
	Function string
}

// Names holds what a wrapper's parameters are called.
type Names struct{ Opacity, Mask, Scale, Offset string }

// Request describes a wrapper.
type Request struct {
	Layer *shaderlink.Unit
	// Helper has the mask's function, if it is one.
	Helper *shaderlink.Unit
	// Callers are the modules that declare and call the Hooks, and say which
	// members are directions. The template's come first.
	Callers []*shaderlink.Unit
	Hooks   []string
	Mask    Mask
	Names   Names
}

// wrapper is a module being made.
type wrapper struct {
	Request
	b     *spirv.Builder
	types *typeCopier
	// uniforms and texture are variables.
	uniforms, texture spirv.ID
	// maskFunctions are the helper's overloads.
	maskFunctions []*function
}

// Wrap returns the wrapper of a layer, under the layer's name.
func Wrap(r Request) (*spirv.Module, error) {
	callers, err := readModules(r.Callers...)
	if err != nil {
		return nil, err
	}
	layer, err := readModule(r.Layer)
	if err != nil {
		return nil, err
	}
	w := &wrapper{Request: r, b: spirv.NewBuilder(r.Callers[0].Module().Version())}
	w.types = newTypeCopier(w.b, callers)
	w.declareParams()
	if err := w.findMaskFunctions(); err != nil {
		return nil, err
	}
	for _, hook := range declaredHooks(callers, r.Hooks) {
		own, defines := layer.counterpart(hook)
		if !defines {
			continue
		}
		if hook.returnsValue() && !hasDefault(callers, hook.name) {
			return nil, fmt.Errorf("the hook %s returns a value, and the template has no default to blend that with", hook.name)
		}
		if err := w.wrapHook(hook, own); err != nil {
			return nil, err
		}
	}
	if w.types.err != nil {
		return nil, w.types.err
	}
	return w.b.Build(r.Layer.Module().Name())
}

// The members of the wrapper's uniform block.
const (
	opacityMember = iota
	scaleMember
	offsetMember
)

func (w *wrapper) declareParams() {
	b := w.b
	float, vec2 := b.Float(32), b.Vector(b.Float(32), 2)
	members := []struct {
		name, byDefault string
		typ             spirv.ID
	}{opacityMember: {w.Names.Opacity, "1", float}, scaleMember: {w.Names.Scale, "1 1", vec2}, offsetMember: {w.Names.Offset, "0 0", vec2}}
	if w.Mask.Source != Texture {
		members = members[:scaleMember]
	}
	var types []spirv.ID
	for _, m := range members {
		types = append(types, m.typ)
	}
	block := b.Struct(types...)
	b.Name(block, "Blend")
	b.Decorate(block, spirv.DecorationBlock)
	w.uniforms = w.resource(spirv.StorageClassUniform, block, 0)
	for i, m := range members {
		b.MemberName(block, i, m.name)
		b.MemberDecorate(block, i, spirv.DecorationOffset, uint32(8*i))
		spv.AddNote(b, notes.Note{Target: block, Member: i, Key: "@default", Value: m.byDefault})
	}
	spv.AddNote(b, notes.Note{Target: block, Member: opacityMember, Key: "@range", Value: "0 1"})
	if w.Mask.Source == Texture {
		w.texture = w.resource(spirv.StorageClassUniformConstant, w.textureType(), 1)
		b.Name(w.texture, w.Names.Mask)
	}
}

func (w *wrapper) textureType() spirv.ID {
	return w.b.SampledImage(w.b.Image(spirv.ImageType{Texel: w.b.Float(32), Dim: spirv.Dim2D}))
}

// resource declares a variable whose place is left to the material.
func (w *wrapper) resource(class spirv.StorageClass, typ spirv.ID, binding uint32) spirv.ID {
	variable := w.b.Variable(class, typ)
	w.b.Decorate(variable, spirv.DecorationDescriptorSet, 0)
	w.b.Decorate(variable, spirv.DecorationBinding, binding)
	w.note(variable, notes.NoSet, "")
	w.note(variable, notes.NoBinding, "")
	return variable
}

func (w *wrapper) note(target spirv.ID, key notes.Key, value string) {
	spv.AddNote(w.b, notes.Note{Target: target, Member: -1, Key: key, Value: value})
}

// declare starts a function that other modules know by a name.
func (w *wrapper) declare(name string, linkage spirv.LinkageType, signature notes.Function, result spirv.ID, params ...spirv.ID) *spirv.Function {
	f := w.b.Function(result, params...)
	w.b.Name(f.ID, name)
	w.b.Linkage(f.ID, name, linkage)
	if signature != "" {
		w.note(f.ID, notes.Signature, string(signature))
	}
	return f
}
