package material

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/sinter/sinter/materialsystem/internal/declare"
	"github.com/sinter/sinter/materialsystem/internal/fault"
	"github.com/sinter/sinter/materialsystem/internal/source"
	"github.com/sinter/sinter/materialsystem/internal/toml"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/vulkan/state"
)

// Template is a loaded template. It never changes, so goroutines may share it.
type Template struct {
	// Name is its path without ".toml", or its name in Options.Templates.
	Name   string
	Hooks  []string
	Passes []string
	// Layout holds the engine's sets and push ranges, the same for every material
	// and pass. A material's own set comes next, with the number len(Layout.Sets).
	Layout *reflect.PipelineLayout

	passes []templatePass
	shown  int // the pass whose blending says how see-through a material is
	// modules holds the main modules and then the libraries, each once, but
	// for a main module with @state constants, which each pass has its own of.
	modules []part
	values  []assignment
	// engine holds the modules' declarations in the engine's sets.
	engine       map[[2]uint32][]*declare.Resource
	pushBlocks   []reflect.PushBlock
	hosted       bool   // Layout is the host's
	freeLocation uint32 // the first that no main module passes to a fragment stage
	endLocation  uint32 // the same, if the optional ones are all in use
}

type templatePass struct {
	name   string
	stages []templateStage // in the order that they run
	state  state.RenderState
	groups StateGroups
	// writesColor is false in a pass for depth alone, where blending means nothing.
	writesColor    bool
	keepDepthWrite bool
}

type templateStage struct {
	stage reflect.Stage
	main  int // in Template.modules
}

// Template returns the template that a material would name so from the root.
func (l *Loader) Template(ctx context.Context, name string) (*Template, error) {
	if err := cmp.Or(ctx.Err(), l.files.PackError()); err != nil {
		return nil, err
	}
	t, err := l.until(ctx).template(name, nil)
	return t, l.named(fault.Place{}, err)
}

func (l *Loader) template(name string, d *source.Deps) (*Template, error) {
	key := l.templateKey(name)
	return l.templates.Get(l.ctx, key, d, func(d *source.Deps) (*Template, error) {
		b := templateBuilder{l: l, deps: d, home: fault.Place{File: key}, Template: &Template{Name: key}}
		if !l.isRegistered(key) {
			b.Name = key[:len(key)-len(".toml")]
		}
		own, err := b.definition(key)
		if err != nil {
			return nil, err
		}
		b.def = b.merged(key, own)
		if b.def == nil {
			return nil, b.Err()
		}
		b.build()
		if b.Err() != nil {
			return nil, b.Err()
		}
		return b.Template, nil
	})
}

func errNotTemplate(doc *document) error {
	if doc.material != nil {
		return errors.New("it is a material, not a template; a material that starts from it writes extends in place of template")
	}
	return errors.New("it is not a template: it has no [[pass]]")
}

type templateBuilder struct {
	fault.List
	*Template
	l    *Loader
	deps *source.Deps
	def  *TemplateDefinition
	home fault.Place
}

func (b *templateBuilder) build() {
	def := b.def
	if len(def.Passes) == 0 || len(def.Passes) > maxPasses || len(def.Libraries) > maxModules {
		b.Addf(def.origins.Of("", "", b.home), "a template needs from 1 to %d [[pass]] tables, and at most %d libraries", maxPasses, maxModules)
		return
	}
	names := slices.Clone(def.Libraries)
	for _, pass := range def.Passes {
		for _, main := range pass.Mains[:min(len(pass.Mains), maxModules)] {
			names = append(names, main.Shader)
		}
	}
	b.l.preload(b.l.ctx, names)
	b.Hooks = slices.Clone(def.Hooks)
	for i := range def.Passes {
		b.addPass(&def.Passes[i])
	}
	b.shown = shownPass(b.passes)
	for _, name := range def.Libraries {
		b.module(b.shader(name, def.origins.Of("libraries", name, b.home)), libraryRole)
	}
	b.values = assignmentsOf(nil, "", overrideValues(nil, def.Params), def.origins, b.home)
	if b.Err() == nil {
		b.addCompanionHooks()
		b.layOut()
	}
}

// shader returns nil if a module cannot be loaded.
func (b *templateBuilder) shader(name string, at fault.Place) *shader {
	if name == "" {
		b.Addf(at, "a module's path is empty")
		return nil
	}
	s, err := b.l.shader(name, b.deps)
	if b.Add(b.l.named(at, err)) {
		return nil
	}
	return s
}

// module returns a shader's position in modules, or -1 for nil.
func (b *templateBuilder) module(s *shader, r role) int {
	if s == nil {
		return -1
	}
	added := part{shader: s, role: r, scope: scopeOf(s.name), ofTemplate: true}
	if r == mainRole && s.followsState() {
		added.pass = len(b.passes) // the one being added
	}
	i := slices.Index(b.modules, added)
	if i < 0 {
		i, b.modules = len(b.modules), append(b.modules, added)
	}
	return i
}

func (b *templateBuilder) addPass(def *PassDefinition) {
	at := def.origins.Of("", "", b.home)
	switch {
	case def.Name == "":
		b.Addf(at, `the pass has no name; add one, such as name = "forward"`)
	case slices.Contains(b.Passes, def.Name):
		b.Addf(def.origins.Of("name", "", at), "two passes are named %q", def.Name)
	case !def.State.Valid():
		b.Addf(at, "the state of pass %q holds an unknown setting", def.Name)
	case len(def.Mains) > maxModules:
		b.Addf(at, "pass %q has over %d main modules, which is the limit", def.Name, maxModules)
		return
	}
	pass := templatePass{name: def.Name, state: def.State, groups: AllState &^ def.Fixed, keepDepthWrite: def.KeepDepthWrite}
	var all reflect.Stage
	for i, main := range def.Mains {
		at := def.origins.Of("main", strconv.Itoa(i), at)
		if toml.StageIndex(main.Stage) < 0 {
			b.Addf(at, "%s needs exactly one stage, not %q", main.Shader, main.Stage)
			continue
		}
		if all&main.Stage&^(reflect.StageMiss|reflect.StageCallable) != 0 {
			b.Addf(at, "pass %q can have only one %s module", def.Name, toml.StageKey(main.Stage))
		}
		all |= main.Stage
		if i := b.module(b.mainShader(def, main, at), mainRole); i >= 0 {
			pass.stages = append(pass.stages, templateStage{main.Stage, i})
			b.checkMain(b.modules[i].shader, main.Stage, at)
			pass.writesColor = pass.writesColor || b.modules[i].writesColor()
		}
	}
	if need := missingStages(all); need != "" {
		b.Addf(at, "pass %q %s", def.Name, need)
	}
	slices.SortStableFunc(pass.stages, func(x, y templateStage) int { return toml.StageIndex(x.stage) - toml.StageIndex(y.stage) })
	b.Passes = append(b.Passes, def.Name)
	b.passes = append(b.passes, pass)
}

func (b *templateBuilder) checkMain(s *shader, stage reflect.Stage, at fault.Place) {
	switch entries := s.Reflection.EntryPoints; {
	case len(entries) == 0:
		b.Addf(at, "%s has no main function, so it cannot be the %s module", s.name, toml.StageKey(stage))
	case len(entries) > 1:
		b.Addf(at, "%s has %d entry points, and a main module must have one", s.name, len(entries))
	case entries[0].Stage != stage:
		b.Addf(at, "%s is a %v shader, not a %v one; its extension, or #pragma shader_stage(...), gives its stage", s.name, entries[0].Stage, stage)
	default:
		passed := entries[0].Outputs
		if stage == reflect.StageFragment {
			passed = entries[0].Inputs
		}
		b.reserveLocations(passed)
	}
}

func (b *templateBuilder) reserveLocations(variables []reflect.Variable) {
	for _, v := range variables {
		b.endLocation = max(b.endLocation, v.Location+v.Locations)
		if v.Optional {
			continue // placeVaryings goes around those that a pass turns out to use
		}
		b.freeLocation = max(b.freeLocation, v.Location+v.Locations)
		b.reserveLocations(v.Members)
	}
}

// missingStages says why some stages cannot form a pipeline, if they cannot.
func missingStages(all reflect.Stage) string {
	const (
		tessellation = reflect.StageTessellationControl | reflect.StageTessellationEvaluation
		classic      = reflect.StageVertex | tessellation | reflect.StageGeometry | reflect.StageFragment
		meshes       = reflect.StageTask | reflect.StageMesh | reflect.StageFragment
		rays         = reflect.StageRayGen | reflect.StageMiss | reflect.StageClosestHit | reflect.StageAnyHit | reflect.StageIntersection | reflect.StageCallable
	)
	kinds := map[reflect.Stage]reflect.Stage{reflect.StageVertex: classic, reflect.StageMesh: meshes, reflect.StageCompute: reflect.StageCompute, reflect.StageRayGen: rays}
	first := all & (reflect.StageVertex | reflect.StageMesh | reflect.StageCompute | reflect.StageRayGen)
	switch {
	case first == 0:
		return "needs a vertex, mesh, compute or raygen module"
	case all&^kinds[first] != 0:
		return fmt.Sprintf("has stages that cannot be in one pipeline (%v); give them passes of their own", all)
	case all&tessellation != 0 && all&tessellation != tessellation:
		return "needs both tess_control and tess_evaluation, or neither"
	}
	return ""
}
