package material

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/sinter/sinter/internal/spell"
	"github.com/sinter/sinter/materialsystem/internal/fault"
	"github.com/sinter/sinter/materialsystem/internal/source"
)

// request is what a caller asked for: a file, or else a definition.
type request struct {
	file       string
	definition *Definition
}

// Load links the material in a file. The name may leave out ".toml". A glTF
// file's material follows a #, by name or index, as in "helmet.glb#Visor".
func (l *Loader) Load(ctx context.Context, name string) (*Material, error) {
	return l.link(ctx, request{file: materialName(name)}, nil)
}

// Link links a material made in Go. A reload follows its shaders, its images and
// what it extends.
func (l *Loader) Link(ctx context.Context, d Definition) (*Material, error) {
	d = d.clone()
	d.Name = cmp.Or(d.Name, "material")
	return l.link(ctx, request{definition: &d}, nil)
}

// role is what a module is to a material.
type role uint8

const (
	mainRole role = iota
	libraryRole
	layerRole
	maskRole    // the shader of a layer's mask
	wrapperRole // what blends a layer
)

// part is a module in a material. A shader stacked twice is two parts.
type part struct {
	*shader
	role       role
	scope      string // what its parameters' names start with
	ofTemplate bool
	pass       int // of a main module that has @state constants
	// blended is the layer, if it has an opacity or a mask.
	blended *Layer
}

// linking is the making of one material. It goes on past faults as far as it can.
type linking struct {
	fault.List
	l        *Loader
	deps     source.Deps
	def      *Definition
	template *Template
	parts    []part // the template's modules, then the libraries, then the layers
	values   []assignment
	// lost holds the scopes of modules that could not be loaded.
	lost        map[string]bool
	lostLibrary bool
}

// link is a material's whole way from a request to its result. If there is an
// earlier version, it offers its stages.
func (l *Loader) link(ctx context.Context, r request, earlier *program) (*Material, error) {
	if err := cmp.Or(ctx.Err(), l.files.PackError()); err != nil {
		return nil, err
	}
	k := &linking{l: l.until(ctx), deps: l.files.NewDeps()}

	// Read the definition, and merge it with those that it extends.
	k.resolve(r)
	if k.def == nil {
		return nil, k.Err()
	}

	// Load the template, the libraries and the layers, compiling those that are new.
	k.loadParts(ctx)
	if ctx.Err() != nil || k.template == nil {
		return nil, cmp.Or(ctx.Err(), k.Err())
	}
	k.checkLibraries()
	k.addNamedLibraries()

	// Fold into each part what the constants and the render state decide.
	k.fold()
	if k.isTooLarge() {
		return nil, k.Err()
	}

	// Lay out the parameters and link each pass, unless another material has.
	p := k.program(earlier)

	// Give the program this material's values, images and render state.
	m := &Material{Name: k.def.Name, Template: k.template, Params: p.params, request: r, resolved: k.def, program: p}
	k.applyValues(m, p)
	k.applyState(m, p)
	if err := cmp.Or(ctx.Err(), k.Err()); err != nil {
		return nil, err
	}
	m.Textures = m.Fit(m.Textures, m.Textures)
	m.deps = k.deps
	return m, nil
}

func (k *linking) fold() {
	k.gatherValues()
	k.gatherBlendValues()
	k.sizePoints()
	k.foldConstants()
	k.addWrappers()
}

// resolve merges a definition with those that it extends.
func (k *linking) resolve(r request) {
	var (
		chain []*Definition
		files []string
		at    fault.Place
	)
	name := r.file
	if d := r.definition; d != nil {
		chain = append(chain, d)
		at = d.at("extends", "")
		if d.Extends != "" {
			name = materialName(d.Extends)
		}
	}
	for name != "" {
		if i := slices.Index(files, name); i >= 0 {
			k.Addf(at, "materials extend each other in a cycle: %s -> %s", strings.Join(files[i:], " -> "), name)
			return
		}
		if len(chain) > maxExtends {
			k.Addf(at, "materials extend each other more than %d deep, which is the limit", maxExtends)
			return
		}
		d := k.definition(name, at)
		if d == nil {
			return
		}
		chain = append(chain, d)
		files = append(files, name)
		at = d.at("extends", "")
		name = ""
		if d.Extends != "" {
			name = materialName(d.Extends)
		}
	}
	k.def = new(Definition)
	for _, d := range slices.Backward(chain) {
		k.def.extend(d, &k.List)
	}
}

func (k *linking) definition(name string, at fault.Place) *Definition {
	doc, err := k.l.document(name, &k.deps)
	switch {
	case err != nil:
	case k.l.isTemplate(doc, &k.deps):
		err = &source.ReadError{Name: name, Err: errors.New(`it is a template, not a material; a material names it with template = "..."`)}
	case doc.material == nil:
		err = &source.ReadError{Name: name, Err: errors.New(`it is not a material: it needs a line such as template = "sinter/lit"`)}
	default:
		k.Add(doc.faults)
		return doc.material
	}
	k.Add(k.l.named(at, err))
	return nil
}

func (k *linking) loadParts(ctx context.Context) {
	d := k.def
	names := append(make([]string, 0, len(d.Libraries)+len(d.Layers)), d.Libraries...)
	for _, layer := range d.Layers {
		if !layer.Disabled {
			names = append(names, layer.Shader)
		}
	}
	k.l.preload(ctx, names)
	if ctx.Err() != nil {
		return
	}
	if d.Template != "" {
		t, err := k.l.template(d.Template, &k.deps)
		if !k.Add(k.l.named(d.at("template", ""), err)) {
			k.template = t
			k.parts = append(make([]part, 0, len(t.modules)+len(d.Libraries)+len(d.Layers)), t.modules...)
		}
	} else if k.Err() == nil { // or else the cause may be a misspelt key
		k.Addf(d.at("", ""), `the material has no template; add a line such as template = "sinter/lit" at the top`)
	}
	for _, name := range d.Libraries {
		s := k.shader(name, scopeOf(name), d.at("libraries", name))
		if s == nil {
			k.lostLibrary = true
			continue
		}
		if !slices.ContainsFunc(k.parts, func(p part) bool { return p.role == libraryRole && p.version == s.version }) {
			k.parts = append(k.parts, part{shader: s, role: libraryRole, scope: scopeOf(name)})
		}
	}
	for i := range d.Layers {
		if layer := &d.Layers[i]; !layer.Disabled {
			if s := k.shader(layer.Shader, layer.Name, d.layerAt(layer, "shader", "")); s != nil {
				k.addLayer(layer, s)
			}
		}
	}
}

func (k *linking) shader(name, scope string, at fault.Place) *shader {
	if name != "" { // the reader has reported an empty path
		s, err := k.l.shader(name, &k.deps)
		if !k.Add(k.l.named(at, err)) {
			return s
		}
	} else if k.Err() == nil {
		k.Addf(at, "a library's path is empty")
	}
	k.lose(scope)
	return nil
}

// lose notes that a scope lacks a module, so that its values cannot be checked.
func (k *linking) lose(scope string) {
	if k.lost == nil {
		k.lost = map[string]bool{}
	}
	k.lost[scope] = true
}

// checkLibraries refuses a layer that is listed as a library, where it would do
// nothing, unless another module calls one of its other functions.
func (k *linking) checkLibraries() {
	hooks := k.template.Hooks
	for _, library := range k.parts[len(k.template.modules):] {
		if library.role != libraryRole || k.lost != nil {
			return
		}
		hook := slices.IndexFunc(hooks, library.exportsVoid)
		calls := func(p part) bool {
			return slices.ContainsFunc(p.imports, func(name string) bool { return library.exports[name] && !slices.Contains(hooks, name) })
		}
		// A layer that is switched off may be the caller.
		if hook >= 0 && !slices.ContainsFunc(k.parts, calls) && !slices.ContainsFunc(k.def.Layers, func(l Layer) bool { return l.Disabled }) {
			k.Addf(k.def.at("libraries", ""), "%s defines the hook %s, which runs only in a layer; move it from libraries to a [[layer]]", library.name, hooks[hook])
		}
	}
}

func (k *linking) isTooLarge() bool {
	count := 0
	for _, p := range k.parts {
		count += p.ParamCount + p.ExtraDescriptors
	}
	if count > maxParams {
		k.Addf(k.def.at("", ""), "the material has over %d parameters and textures, which is the limit", maxParams)
	}
	return count > maxParams
}

// skippedPasses returns one bit for each pass of the template.
func (k *linking) skippedPasses() (skipped uint64) {
	for _, name := range k.def.SkipPasses {
		if i := slices.Index(k.template.Passes, name); i >= 0 {
			skipped |= 1 << i
		} else {
			k.Addf(k.def.at("skip_passes", name), "template %s has no pass %q%s", k.template.Name, name, spell.Choices(name, k.template.Passes))
		}
	}
	return skipped
}
