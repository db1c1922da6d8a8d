package glsl

import (
	"path"
	"slices"
	"strings"

	"github.com/sinter/sinter/glsl/internal/scan"
	"github.com/sinter/sinter/internal/shaderc"
	"github.com/sinter/sinter/spirv"
)

type stage struct {
	name  string // in #pragma shader_stage
	kind  shaderc.Stage
	macro string
	// layouts lists what a whole shader of the stage must declare. Each entry
	// is "in" or "out" and then the choices; a library is given the first.
	layouts []string
}

var stages = [...]stage{
	{"vertex", shaderc.Vertex, "GL_VERTEX_SHADER", nil},
	{"fragment", shaderc.Fragment, "GL_FRAGMENT_SHADER", nil},
	{"compute", shaderc.Compute, "GL_COMPUTE_SHADER", nil},
	{"tesscontrol", shaderc.TessControl, "GL_TESSELLATION_CONTROL_SHADER", []string{"out vertices=32"}},
	{"tesseval", shaderc.TessEvaluation, "GL_TESSELLATION_EVALUATION_SHADER", []string{"in triangles quads isolines"}},
	{"geometry", shaderc.Geometry, "GL_GEOMETRY_SHADER", []string{
		"in triangles points lines lines_adjacency triangles_adjacency", "out triangle_strip line_strip points", "out max_vertices=1"}},
	{"task", shaderc.Task, "GL_TASK_SHADER_NV", nil},
	{"mesh", shaderc.Mesh, "GL_MESH_SHADER_NV", []string{"out triangles lines points", "out max_vertices=256", "out max_primitives=256"}},
	{"raygen", shaderc.RayGen, "GL_RAY_GENERATION_SHADER_EXT", nil},
	{"intersect", shaderc.Intersection, "GL_INTERSECTION_SHADER_EXT", nil},
	{"anyhit", shaderc.AnyHit, "GL_ANY_HIT_SHADER_EXT", nil},
	{"closest", shaderc.ClosestHit, "GL_CLOSEST_HIT_SHADER_EXT", nil},
	{"miss", shaderc.Miss, "GL_MISS_SHADER_EXT", nil},
	{"callable", shaderc.Callable, "GL_CALLABLE_SHADER_EXT", nil},
}

// stageNamed returns the stage with a name or an extension, or nil.
func stageNamed(name string) *stage {
	for i := range stages {
		if s := &stages[i]; strings.EqualFold(name, s.name) || strings.EqualFold(name, s.kind.String()) {
			return s
		}
	}
	return nil
}

// stageOfFile returns the stage of a name such as "a.vert" or "a.vert.glsl", or nil.
func stageOfFile(name string) *stage {
	name = strings.TrimSuffix(strings.ToLower(name), ".glsl")
	return stageNamed(strings.TrimPrefix(path.Ext(name), "."))
}

func (u *unit) obeyStagePragmas() error {
	for i, pragma := range u.source.Stages {
		s := stageNamed(pragma.Name)
		if s == nil {
			var names []string
			for _, s := range stages {
				names = append(names, s.name)
			}
			return u.errorAt(pragma.Pos, "unknown shader_stage %q; the stages are %s", pragma.Name, strings.Join(names, ", "))
		}
		if i > 0 && s != u.stage {
			return u.errorAt(pragma.Pos, "shader_stage(%s) contradicts the earlier shader_stage(%s)", s.name, u.stage.name)
		}
		u.stage, u.stageIsDefault = s, false
	}
	return nil
}

// missingLayouts returns the declarations that would make a library a whole shader.
func (s *stage) missingLayouts(source *scan.Source) (text string) {
	for _, layout := range s.layouts {
		words := strings.Fields(layout)
		if !slices.ContainsFunc(words[1:], func(choice string) bool {
			name, _, _ := strings.Cut(choice, "=")
			return source.Layouts[words[0]+" "+name]
		}) {
			text += "layout(" + words[1] + ") " + words[0] + ";"
		}
	}
	return text
}

// neededVersion returns the version that Vulkan asks of the source's features,
// which is more than some compilers insist on.
func neededVersion(s *stage, source *scan.Source) spirv.Version {
	on := source.Extensions
	if on["GL_EXT_ray_tracing"] || on["GL_EXT_ray_query"] || on["GL_EXT_mesh_shader"] || on["GL_EXT_shared_memory_block"] ||
		s.kind >= shaderc.RayGen && !on["GL_NV_ray_tracing"] && !on["GL_NV_mesh_shader"] {
		return spirv.Version1_4
	}
	return spirv.Version1_3
}
