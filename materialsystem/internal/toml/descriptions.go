package toml

import (
	"strings"
	"sync"
)

// describedAs returns the longest end of a dotted key that has a description, or "".
func describedAs(place string) string {
	for place != "" && descriptions()[place] == "" {
		_, place, _ = strings.Cut(place, ".")
	}
	return place
}

// descriptions is what an editor shows for each key. One holds wherever its
// name ends a dotted key, unless a longer name does. A test keeps it complete.
var descriptions = sync.OnceValue(func() map[string]string {
	return map[string]string{
		"version":     "The file format's version. It may be left out.",
		"template":    `The template that a material is drawn with, such as "sinter/lit". Required unless extends gives it.`,
		"extends":     `The file to start from: for a material, another material or one of a glTF model ("helmet.glb#Visor"); for a template, another template.`,
		"libraries":   "Modules that define the functions which other shaders only declare. Paths are relative to this file.",
		"skip_passes": `The template's passes that the material takes no part in, such as ["depth"] to cast no shadow.`,
		"order":       "Names of layers, which change places to stand in this order. It is for moving inherited ones.",
		"params":      "Values of uniforms, textures and constants by full name, such as noise.octaves = 4.",
		"constants":   "Values of specialisation constants by full name. They may also stand in params.",
		"state":       "Overrides of the template's render state.",

		"layer":           "One layer of a material. Layers run in the order that they are written.",
		"layer.name":      "What the layer's parameters start with. By default the shader's file name. The name of a layer in the extended material changes that layer.",
		"layer.shader":    `The layer's GLSL or .spv file, relative to this one, or a built-in such as "sinter/pbr".`,
		"layer.enabled":   "false takes the layer out.",
		"layer.opacity":   "How much of the layer's change is kept, from 0 to 1.",
		"layer.params":    `Values by their names in the shader: numbers, lists, colours such as "#ff8000", paths of images, or tables of a texture's settings.`,
		"layer.constants": "Values of the shader's specialisation constants. They may also stand in params.",
		"layer.mask":      "Where the layer shows: the path of an image or a shader, a table with file, vertex_color or shader, or false for none.",

		"mask.file":         `The mask's image, or a built-in one such as "white".`,
		"mask.channel":      `The channel of the image that is read. The default is "r".`,
		"mask.uv_set":       "The UVs that the image is read at: 0 for uv, 1 for uv1, and so on.",
		"mask.scale":        "Multiplies the UVs. One number or two.",
		"mask.offset":       "Is added to the scaled UVs. One number or two.",
		"mask.invert":       "true shows the layer where the mask is 0.",
		"mask.vertex_color": "The channel of the mesh's colour that is the mask.",
		"mask.shader":       "The file that defines the mask's function.",
		"mask.function":     `The function's name. The default is "mask".`,
		"mask.params":       "Values of the function's uniforms and textures, by their names in its shader.",
		"mask.constants":    "Values of the function's specialisation constants.",
		"mask.srgb":         "true decodes the image from sRGB. By default it is linear.",
		"mask.mipmaps":      "false reads the image at full size from any distance.",
		"mask.filter":       `Sets mag_filter, min_filter and mip_filter. The default is "linear".`,
		"mask.mag_filter":   "How texels are mixed where the image is enlarged.",
		"mask.min_filter":   "How texels are mixed where the image is reduced.",
		"mask.mip_filter":   "How mipmap levels are mixed.",
		"mask.wrap":         `Sets wrap_u, wrap_v and wrap_w. The default is "repeat".`,
		"mask.wrap_u":       "What is read past the left and right edges.",
		"mask.wrap_v":       "What is read past the top and bottom edges.",
		"mask.wrap_w":       "What is read past the first and last slices of a 3D texture.",
		"mask.anisotropy":   "The most samples that are taken at a glancing angle. By default the engine chooses.",

		"hooks":       "The prototypes of a template that layers supply.",
		"engine_sets": "How many descriptor sets the engine owns. By default, enough for the highest set that the template's modules write.",

		"pass":                 "One pass of a template, in the order that they are written.",
		"pass.name":            "What the engine asks for the pass by. The name of a pass in the extended template changes that pass.",
		"pass.enabled":         "false takes out a pass of the extended template.",
		"pass.state":           "The pass's render state.",
		"pass.overrides":       "The groups of a material's state that reach this pass. All of them by default, and [] for none.",
		"pass.vertex":          "The main module of the vertex stage.",
		"pass.tess_control":    "The main module of the tessellation control stage.",
		"pass.tess_evaluation": "The main module of the tessellation evaluation stage.",
		"pass.geometry":        "The main module of the geometry stage.",
		"pass.fragment":        "The main module of the fragment stage.",
		"pass.task":            "The main module of the task stage, which runs before mesh.",
		"pass.mesh":            "The main module of the mesh stage, in place of the stages before fragment.",
		"pass.compute":         "The main module of a compute pass, which has no other.",
		"pass.raygen":          "The ray generation module of a ray-tracing pass.",
		"pass.miss":            "The miss module of a ray-tracing pass, or a list of them.",
		"pass.closest_hit":     "The closest-hit module of a ray-tracing pass.",
		"pass.any_hit":         "The any-hit module of a ray-tracing pass.",
		"pass.intersection":    "The intersection module of a ray-tracing pass.",
		"pass.callable":        "The callable module of a ray-tracing pass, or a list of them.",

		"state.blend":             `How colour is combined with what is already drawn: a preset, or a table of factors. The default is "opaque".`,
		"pass.state.blend":        `A preset or a table of factors, or a list with one for each colour attachment. The default is "opaque".`,
		"state.color_write":       `The channels that are written, as letters of "rgba".`,
		"state.alpha_to_coverage": "true turns alpha into multisample coverage.",
		"state.cull":              `The faces that are not drawn. The default is "back".`,
		"state.front_face":        `The winding of a front face. The default is "ccw".`,
		"state.depth_test":        "false draws whatever the depth buffer holds.",
		"state.depth_write":       "Whether depth is written. The default is true, but false in a pass that blends.",
		"state.depth_clamp":       "true clamps depth instead of clipping at the near and far planes.",
		"state.depth_compare":     `The depth test, written for a buffer in which nearer is less. The default is "less_equal".`,
		"state.depth_bias":        "An offset to each fragment's depth.",
		"state.stencil":           "The stencil test, or false for none.",
		"state.polygon_mode":      `Draws triangles filled, as their edges or as their corners. The default is "fill".`,
		"state.topology":          `What the vertices form. The default is "triangles"; with tessellation, patches are drawn.`,
		"state.patch_points":      "The vertices in a patch. The default is 3.",

		"blend.src":       `Multiplies the new colour. The default is "one".`,
		"blend.dst":       `Multiplies the colour that is already there. The default is "zero".`,
		"blend.op":        `Combines the two colours. The default is "add".`,
		"blend.src_alpha": "Multiplies the new alpha. The default is src.",
		"blend.dst_alpha": "Multiplies the alpha that is already there. The default is dst.",
		"blend.alpha_op":  "Combines the two alphas. The default is op.",

		"depth_bias.constant": "The offset, in the smallest steps of the depth buffer.",
		"depth_bias.slope":    "A further offset, times the polygon's slope.",
		"depth_bias.clamp":    "The largest offset, or 0 for no limit.",

		"compare":      `How reference is compared with the stencil buffer. The default is "always".`,
		"stencil.pass": "What happens to the stencil value where both tests pass.",
		"back.pass":    "What happens to the stencil value where a back face passes both tests.",
		"fail":         "What happens to the stencil value where the stencil test fails.",
		"depth_fail":   "What happens to the stencil value where only the depth test fails.",
		"reference":    `The value that is compared, and that "replace" writes.`,
		"read_mask":    "The bits that are compared. The default is 255.",
		"write_mask":   "The bits that are written. The default is 255.",
		"stencil.back": "What differs for back faces.",
	}
})
