package blend

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sinter/sinter/internal/spv/notes"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/spirv"
)

// weight returns the opacity times the mask, from what the hook received.
func (h *body) weight() (spirv.ID, error) {
	b, float := h.b, h.b.Float(32)
	opacity := h.uniform(opacityMember, float)
	var (
		mask spirv.ID
		err  error
	)
	switch h.Mask.Source {
	case NoMask:
		return opacity, nil
	case Texture:
		mask, err = h.textureMask()
	case VertexColor:
		mask, err = h.vertexColorMask()
	case Function:
		mask, err = h.functionMask()
	}
	if err != nil {
		return 0, err
	}
	mask = h.GLSL(spirv.GLSLNClamp, float, mask, b.ConstFloat(0), b.ConstFloat(1))
	if h.Mask.Invert {
		mask = h.Value(spirv.OpFSub, float, b.ConstFloat(1), mask)
	}
	return h.Value(spirv.OpFMul, float, opacity, mask), nil
}

func (h *body) uniform(member int32, typ spirv.ID) spirv.ID {
	pointer := h.Value(spirv.OpAccessChain, h.b.Pointer(spirv.StorageClassUniform, typ), h.uniforms, h.b.ConstInt(member))
	return h.Value(spirv.OpLoad, typ, pointer)
}

// member returns a member of the first of the hook's structs that has it, or 0.
// If structure is not "", that is the only struct to look in.
func (h *body) member(structure, typ, name string) spirv.ID {
	index := h.hook.module.index
	for i, p := range h.params {
		if structure != "" && index.Name(p.value) != structure {
			continue
		}
		for j, member := range index.Members(p.value) {
			switch {
			case member.Name != name || index.Spell(member.Type) != typ:
			case p.isVariable():
				return h.Value(spirv.OpLoad, h.typ(member.Type), h.pointTo(place{param: i, member: j, typ: member.Type}, h.Params))
			default:
				return h.Value(spirv.OpCompositeExtract, h.typ(member.Type), h.Params[i], spirv.ID(j))
			}
		}
	}
	return 0
}

func (h *body) lacks(member string) error {
	return fmt.Errorf("the mask needs a struct with the member `%s` among the parameters of the hook %s; add one, or make the mask a function", member, h.hook.prototype())
}

// textureMask leaves it to the linker to name a level in a stage that has no derivatives.
func (h *body) textureMask() (spirv.ID, error) {
	name := "uv"
	if h.Mask.UVSet > 0 {
		name = fmt.Sprint(name, h.Mask.UVSet)
	}
	uv := h.member("", "vec2", name)
	if uv == 0 {
		return 0, h.lacks("vec2 " + name)
	}
	float := h.b.Float(32)
	vec2 := h.b.Vector(float, 2)
	uv = h.Value(spirv.OpFMul, vec2, uv, h.uniform(scaleMember, vec2))
	uv = h.Value(spirv.OpFAdd, vec2, uv, h.uniform(offsetMember, vec2))
	texel := h.Value(spirv.OpImageSampleImplicitLod, h.b.Vector(float, 4), h.Value(spirv.OpLoad, h.textureType(), h.texture), uv)
	return h.Value(spirv.OpCompositeExtract, float, texel, spirv.ID(h.Mask.Channel)), nil
}

func (h *body) vertexColorMask() (spirv.ID, error) {
	color := h.member("", "vec4", "vertexColor")
	if color == 0 {
		color = h.member("Vertex", "vec4", "color") // in any other struct, that is some other colour
	}
	if color == 0 {
		return 0, h.lacks("vec4 vertexColor")
	}
	return h.Value(spirv.OpCompositeExtract, h.b.Float(32), color, spirv.ID(h.Mask.Channel)), nil
}

func (w *wrapper) findMaskFunctions() error {
	if w.Mask.Source != Function {
		return nil
	}
	helper, err := readModule(w.Helper)
	if err != nil {
		return err
	}
	for _, f := range helper.exports {
		if f.name == w.Mask.Function && len(f.parameters()) == 1 && helper.index.Spell(f.result()) == "float" {
			w.maskFunctions = append(w.maskFunctions, f)
		}
	}
	if len(w.maskFunctions) == 0 {
		return fmt.Errorf("%s has no function %s that takes one parameter and returns a float, such as `float %[2]s(Surface s)`", helper.Name(), w.Mask.Function)
	}
	return nil
}

func (w *wrapper) hasMaskFunction(parameterType string) bool {
	return slices.ContainsFunc(w.maskFunctions, func(f *function) bool { return f.module.index.Spell(f.parameters()[0].value) == parameterType })
}

// functionMask calls the overload for the first of the hook's parameters that
// has one, or else the overload for its UVs.
func (h *body) functionMask() (spirv.ID, error) {
	index := h.hook.module.index
	_, written := h.hook.signature.Parts()
	for i, p := range h.params {
		if !h.hasMaskFunction(index.Spell(p.value)) {
			continue
		}
		stored := ""
		if i < len(written) {
			_, stored, _ = strings.Cut(written[i], " ")
		}
		return h.callMask(h.typ(p.value), stored, h.variableWith(p.value, h.paramValue(i))), nil
	}
	if uv := h.member("", "vec2", "uv"); uv != 0 && h.hasMaskFunction("vec2") {
		vec2 := h.b.Vector(h.b.Float(32), 2)
		argument := h.Local(vec2)
		h.Do(spirv.OpStore, argument, uv)
		return h.callMask(vec2, "vec2", argument), nil
	}
	if len(h.params) == 0 {
		return 0, fmt.Errorf("the hook %s has no parameter to give the mask's function", h.hook.prototype())
	}
	return 0, fmt.Errorf("the layer defines the hook %s, so %s needs a function `float %s(%s)` too",
		h.hook.prototype(), h.Helper.Module().Name(), h.Mask.Function, index.Spell(h.params[0].value))
}

// callMask takes a variable, and its type as the wrapper has it and as a signature spells it.
func (h *body) callMask(typ spirv.ID, stored string, argument spirv.ID) spirv.ID {
	var signature notes.Function
	if stored != "" {
		signature = notes.NewFunction("float", []string{"in " + stored})
	}
	float := h.b.Float(32)
	mask := h.declare(shaderlink.HelperPrefix+h.Mask.Function, spirv.LinkageTypeImport, signature, float, h.b.Pointer(spirv.StorageClassFunction, typ))
	return h.Value(spirv.OpFunctionCall, float, mask.ID, argument)
}
