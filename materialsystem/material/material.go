package material

import (
	"sync"

	"github.com/sinter/sinter/materialsystem/internal/alphaflow"
	"github.com/sinter/sinter/materialsystem/internal/inputflow"
	"github.com/sinter/sinter/materialsystem/internal/source"
	"github.com/sinter/sinter/materialsystem/internal/tabulate"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/spirv"
	"github.com/sinter/sinter/vulkan/state"
)

// Material is a linked material: all that a device needs to draw it. It and
// everything that it points to never change, and may be shared with other
// materials and among goroutines; callers must not modify them.
type Material struct {
	Name     string
	Template *Template
	// Passes are the template's, in order, without those that the material skips.
	Passes []Pass
	Params *Params
	// Uniforms is the uniform block with the material's values.
	Uniforms []byte
	// Textures holds every texture and sampler descriptor that some pass uses.
	Textures []BoundTexture
	// Buffers holds the first content of each storage buffer that some pass uses,
	// if the material gives it a value or the shader gives it a size.
	Buffers []BoundBuffer
	// Factors holds the uniforms whose defaults depend on whether a texture is given.
	Factors []Factor

	request  request
	resolved *Definition
	program  *program
	deps     source.Deps
}

// Pass is one pass of a material.
type Pass struct {
	Name string
	// Stages are in the order that they run.
	Stages []*Stage
	State  state.RenderState
	// Layout holds the engine's sets and push ranges and then, if UsesSet is
	// set, the material's set; and what the stages need of a device.
	Layout  *reflect.PipelineLayout
	UsesSet bool
	// UsesTable says, in a [Code], that it reads the table's set. That follows the
	// engine's, and the material's set then comes after it.
	UsesTable bool
	// Inputs are the vertex attributes, without built-ins. One that is Optional is
	// listed only if the material uses it; [Pass.StagesWith] puts its default in its place.
	Inputs []reflect.Variable
}

// Stage is one linked shader.
type Stage struct {
	Stage  reflect.Stage
	Module *spirv.Module
	// Entry is the module's one entry point.
	Entry *reflect.EntryPoint
	// Fingerprint is equal for equal code, whatever its names and comments.
	Fingerprint [16]byte
	// Calls says which module supplied each function that another declared. A
	// chained hook appears once for each layer, in order.
	Calls []Call

	// outline identifies how it was linked, with libraries by their linkage alone.
	outline hash
	// contributors holds the version of each part that others called, or else zero.
	contributors []hash
	live         []liveVariable
	anchor       source.Anchor
	uses         tabulate.Uses
	// optional holds the inputs that have defaults, with their ids in Module.
	optional []shaderlink.Optional
	// missed are those that the main module was linked without, and that would have mattered.
	missed inputflow.Set
	// variants holds the stages that [Stage.without] has made. They keep their whole alive.
	variants sync.Map
	whole    *Stage
	// alpha is set once, by alphaUses.
	alpha  map[uint32]alphaflow.Use
	traced sync.Once
}

// Call reports that a prototype was linked to a function.
type Call struct {
	Function string
	// Caller and Provider are paths.
	Caller, Provider string
	// Layer is the provider's name, if it is a layer.
	Layer string
}

// BoundBuffer is the content of a storage buffer.
type BoundBuffer struct {
	Param *Param
	Data  []byte
}

// Pass returns a pass by name, or nil if the material takes no part in it.
func (m *Material) Pass(name string) *Pass {
	for i := range m.Passes {
		if m.Passes[i].Name == name {
			return &m.Passes[i]
		}
	}
	return nil
}

// Definition returns what the material was linked from, with what it extends
// merged in, for the caller to change and give to [Loader.Link]. Every layer
// has a name and a Params map, in which tables are flattened to dotted names.
func (m *Material) Definition() Definition { return m.resolved.clone() }

// Files lists, in order, the files that the material depends on. That includes
// missing ones whose appearing would change it, but not the built-in ones.
func (m *Material) Files() []string { return m.deps.Names() }
