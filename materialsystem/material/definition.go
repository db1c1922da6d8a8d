package material

import (
	"path"
	"slices"
	"strings"

	"github.com/sinter/sinter/internal/spell"
	"github.com/sinter/sinter/materialsystem/internal/fault"
	"github.com/sinter/sinter/materialsystem/internal/paths"
	"github.com/sinter/sinter/materialsystem/internal/toml"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/vulkan/state"
)

// Definition is a material as Go values: what a material file says, with paths
// from the root of the loader's file system. A loader only reads it, and copies
// all of it but the values inside Params, which must not change afterwards.
type Definition struct {
	// Name is what errors and debug tools call the material.
	Name      string
	Template  string
	Extends   string
	Libraries []string
	Layers    []Layer
	// Order names layers, inherited ones too, which change places to stand in that order.
	Order []string
	// Params holds uniforms, textures and constants by full name, such as "noise.octaves".
	Params     map[string]any
	State      Overrides
	SkipPasses []string

	origins toml.Origins
}

// Layer is one entry in a material's stack.
type Layer struct {
	// Name defaults to the shader's, without its folder or extension.
	Name   string
	Shader string
	// Params holds uniforms, textures and constants by their names in the shader.
	Params map[string]any
	// Disabled leaves the layer out of the link.
	Disabled bool
	// Opacity, from 0 to 1, times Mask is how much of the layer's change is kept.
	// If both are nil, no blend is linked, and instances have no opacity to set.
	Opacity *float64
	Mask    *Mask

	origins toml.Origins
	// superseded holds the names in Params that a later Opacity or Mask has replaced.
	superseded map[string]bool
}

// TemplateDefinition is a template as Go values: what a template file says,
// with paths from the root of the loader's file system.
type TemplateDefinition struct {
	// Extends names a template to start from: a file, or another made in Go.
	Extends   string
	Hooks     []string
	Libraries []string
	// EngineSets is how many descriptor sets the engine owns. If nil, it is enough
	// for the highest set that the template's modules write.
	EngineSets *int
	Params     map[string]any
	Passes     []PassDefinition

	origins toml.Origins
}

// PassDefinition is one pass of a [TemplateDefinition].
type PassDefinition struct {
	Name  string
	Mains []Main
	State state.RenderState
	// KeepDepthWrite leaves depth writes on when the pass blends, as
	// depth_write = true does in a file. Otherwise blending turns them off.
	KeepDepthWrite bool
	// Fixed holds the groups of state that a material cannot override in this pass.
	Fixed StateGroups
	// Disabled takes out the pass of this name, which the extended template has.
	Disabled bool

	origins toml.Origins
	table   *toml.PassTable // if it is from a file
}

// Main names the main module of one stage.
type Main struct {
	Stage  reflect.Stage
	Shader string
}

func (d *Definition) at(key, item string) fault.Place {
	return d.origins.Of(key, item, fault.Place{File: d.Name})
}

func (d *Definition) layerAt(l *Layer, key, item string) fault.Place {
	return l.origins.Of(key, item, fault.Place{File: d.Name})
}

// scopeOf returns the name under which a module's parameters appear.
func scopeOf(file string) string {
	name, _, _ := strings.Cut(path.Base(file), ".")
	return name
}

// clone returns a copy whose slices and maps the caller may change.
func (d *Definition) clone() Definition {
	c := *d
	c.Order = slices.Clone(d.Order)
	c.Libraries, c.SkipPasses, c.Layers = slices.Clone(d.Libraries), slices.Clone(d.SkipPasses), slices.Clone(d.Layers)
	c.Params, c.State = overrideValues(nil, d.Params), Overrides{}.with(d.State)
	for i := range c.Layers {
		c.Layers[i].Params = overrideValues(nil, c.Layers[i].Params)
		c.Layers[i].Opacity = clonePointer(c.Layers[i].Opacity)
		c.Layers[i].Mask = c.Layers[i].Mask.clone()
	}
	return c
}

// extend changes d, which the caller owns, by what child says.
func (d *Definition) extend(child *Definition, p *fault.List) {
	d.Name, d.Extends = child.Name, ""
	d.origins = d.origins.With(child.origins)
	if child.Template != "" {
		d.Template = paths.Clean(child.Template)
	}
	if child.SkipPasses != nil {
		d.SkipPasses = slices.Clone(child.SkipPasses)
	}
	if len(child.Libraries) > maxModules || len(child.Layers) > maxModules {
		p.Addf(child.at("", ""), "the material has over %d layers or libraries, which is the limit", maxModules)
		return
	}
	for _, library := range child.Libraries {
		if library = paths.Clean(library); !slices.Contains(d.Libraries, library) {
			d.Libraries = append(d.Libraries, library)
		}
	}
	d.State = d.State.with(child.State)

	index := make(map[string]int, len(d.Layers)+len(child.Layers))
	for i, l := range d.Layers {
		index[l.Name] = i
	}
	named := make(map[string]bool, len(child.Layers))
	for _, l := range child.Layers {
		if l.Name == "" && l.Shader != "" {
			l.Name = scopeOf(paths.Clean(l.Shader))
		}
		if problem := d.checkLayer(&l, named[l.Name], index); problem != "" {
			p.Addf(child.layerAt(&l, "name", ""), "%s", problem)
			continue
		}
		named[l.Name] = true
		if _, ok := index[l.Name]; !ok {
			index[l.Name], d.Layers = len(d.Layers), append(d.Layers, Layer{Name: l.Name})
		}
		d.Layers[index[l.Name]].extend(&l)
	}
	d.extendParams(child, index)
	d.reorder(child, index, p)
	if len(d.Libraries) > maxModules || len(d.Layers) > maxModules {
		p.Addf(child.at("", ""), "with those that it extends, the material has over %d layers or libraries, which is the limit", maxModules)
	}
}

// checkLayer says what is wrong with how a layer is named, if anything.
func (d *Definition) checkLayer(l *Layer, taken bool, index map[string]int) string {
	_, inherited := index[l.Name]
	switch {
	case l.Shader == "" && !inherited:
		return `the layer has no shader; add shader = "FILE.glsl"` + d.layerHint(l.Name)
	case l.Name == "" || strings.ContainsAny(l.Name, ".[]"):
		return "a layer's name cannot be empty or hold a dot or a bracket, since it starts its parameters' names"
	case taken:
		return `two layers are named "` + l.Name + `"; give each its own name`
	}
	return ""
}

func (d *Definition) layerHint(name string) string {
	if name == "" || len(d.Layers) == 0 {
		return ""
	}
	names := make([]string, len(d.Layers))
	for i, l := range d.Layers {
		names[i] = l.Name
	}
	return ", or name a layer to change" + spell.Choices(name, names)
}

// extendParams files values such as "rust.amount" under their layers, so that
// the later of two ways to name a value wins.
func (d *Definition) extendParams(child *Definition, layers map[string]int) {
	if len(child.Params) == 0 {
		return
	}
	rest, changes := map[string]any{}, map[int]*Layer{}
	for name, value := range overrideValues(nil, child.Params) {
		scope, local, _ := strings.Cut(name, ".")
		i, ok := layers[scope]
		if !ok || local == "" {
			rest[name] = value
			continue
		}
		if changes[i] == nil {
			changes[i] = &Layer{Params: map[string]any{}, Disabled: d.Layers[i].Disabled, origins: toml.Origins{}}
		}
		changes[i].Params[local], changes[i].origins[toml.Origin{Key: "params", Item: local}] = value, child.at("params", name)
	}
	for i, change := range changes {
		d.Layers[i].extend(change)
	}
	d.Params = overrideValues(d.Params, rest)
}

func (l *Layer) extend(child *Layer) {
	if shader := paths.Clean(child.Shader); shader != "" && shader != l.Shader {
		*l = Layer{Name: l.Name, Shader: shader, Opacity: l.Opacity, Mask: l.Mask}
	}
	// A file that changes a layer's values need not repeat that it is off.
	_, fromFile := child.origins[toml.Origin{}]
	if _, says := child.origins[toml.Origin{Key: "enabled"}]; says || !fromFile || child.Disabled {
		l.Disabled = child.Disabled
	}
	l.extendBlend(child)
	l.Params = overrideValues(l.Params, child.Params)
	if l.origins == nil {
		l.origins = child.origins
	} else {
		l.origins = l.origins.With(child.origins)
	}
}

// overrideValues adds newer to older, which the caller owns, with tables
// flattened to dotted names. A new value replaces older ones for its parts, but
// a new image keeps its texture's settings.
func overrideValues(older, newer map[string]any) map[string]any {
	flat := make(map[string]any, len(newer))
	flatten(flat, "", newer, 0)
	for name, value := range older {
		if !isReplaced(name, flat) {
			flat[name] = value
		}
	}
	return flat
}

func isReplaced(name string, newer map[string]any) bool {
	if _, ok := newer[name]; ok {
		return true
	}
	for end := strings.LastIndexAny(name, ".["); end > 0; end = strings.LastIndexAny(name[:end], ".[") {
		if whole, ok := newer[name[:end]]; ok {
			text, isText := whole.(string)
			return !isText || toml.IsColor(text) || name[end:] == ".file" || name[end:] == ".faces"
		}
	}
	return false
}

func flatten(into map[string]any, prefix string, table map[string]any, depth int) {
	for key, value := range table {
		if inner, ok := value.(map[string]any); ok && depth < maxValueDepth {
			flatten(into, prefix+key+".", inner, depth+1)
		} else {
			into[toml.ValueName(prefix+key, value)] = value
		}
	}
}
