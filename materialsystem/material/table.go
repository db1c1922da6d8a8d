package material

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sinter/sinter/materialsystem/internal/source"
	"github.com/sinter/sinter/materialsystem/internal/tabulate"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/shaderlink"
)

// TableOptions say what a [Table] is made for.
type TableOptions struct {
	// IndexesTextures says that the device can have them in a shared array.
	// HostTextures, if it is not nil, is where the host keeps that.
	IndexesTextures bool
	HostTextures    *shaderlink.Slot
	// ReadsTexels has the table bound as a uniform texel buffer, in place of a storage buffer.
	ReadsTexels bool
	// Locations is how many the device has between the vertex and the fragment stage.
	Locations int
	// Layers, if it is not nil, asks for merged code, and AlsoOwn for the material's own as well.
	Layers  *LayerSet
	AlsoOwn bool
}

// Table is a material as package materialsystem draws it from a row of a table.
// It never changes.
type Table struct {
	// Own is code for this stack of layers, and Merged for a whole set. Both are nil
	// if the material cannot be in a table.
	Own, Merged *Code
	// Why says why it is not as the options asked, or is "".
	Why string
	// SetFault is why the set of layers as a whole did not link, if it did not.
	SetFault error
	// Layers is the options'.
	Layers *LayerSet

	// Bindings are those of the material's set that the table cannot take over.
	Bindings reflect.SetLayout
	// Words are what a row's look points into, at Start. Fills says which of them
	// take a texture's index, or where a block of globals is.
	Words []uint32
	Start int
	Fills []Fill

	deps source.Deps
}

// Fill is a word that stands for an element of a binding of the material's set.
type Fill struct {
	Word             int
	Binding, Element uint32
}

// Code is a material's passes in one form.
type Code struct {
	// Passes are in the order of the material's own, and have its state.
	Passes []Pass
	// Family is equal for merged code that an edit turns from one into the other.
	Family string

	program *program
}

// HasRows reports whether the material can be in a table. t may be nil.
func (t *Table) HasRows() bool { return t != nil && (t.Own != nil || t.Merged != nil) }

// Files is [Material.Files] for the other layers of merged code. t may be nil.
func (t *Table) Files() []string {
	if t == nil {
		return nil
	}
	return t.deps.Names()
}

// TableOutdated is [Loader.Outdated] for those files.
func (l *Loader) TableOutdated(t *Table) bool { return l.files.Outdates(&t.deps) }

// Table links a material again, to be drawn from a table. It fails only if ctx
// ends: whatever else stands in the way gives a simpler result, which says why.
func (l *Loader) Table(ctx context.Context, m *Material, options TableOptions) (*Table, error) {
	t := &Table{Layers: options.Layers}
	form, whyOwnSet := tableFormFor(m.Template, options)
	k := &tabling{l: l.until(ctx), m: m, t: t, form: form}
	err := k.start()
	if err != nil {
		t.Why = err.Error()
		return t, nil
	}
	t.Why = whyOwnSet

	var merged *program
	if options.Layers != nil {
		merged, err = k.linkMerged(options.Layers)
	}
	if err != nil {
		t.Why = err.Error()
	}
	if merged == nil || options.AlsoOwn {
		if err := k.addOwn(); err != nil {
			t.Why = err.Error()
		}
	}
	if merged != nil {
		k.addMerged(merged)
	}
	return t, ctx.Err()
}

// tableFormFor also says why textures stay in each material's set, if they do.
func tableFormFor(t *Template, options TableOptions) (form tableRows, why string) {
	form = tableRows{holdsTextures: options.IndexesTextures, hosts: options.HostTextures, readsTexels: options.ReadsTexels, locations: options.Locations}
	hosts := options.HostTextures
	if hosts == nil || !form.holdsTextures {
		return form, ""
	}
	isArray := func(b reflect.Binding) bool {
		return b.Binding == hosts.Binding && b.Type == reflect.CombinedImageSampler
	}
	if int(hosts.Set) < len(t.Layout.Sets) && slices.ContainsFunc(t.Layout.Sets[hosts.Set].Bindings, isArray) {
		return form, ""
	}
	form.holdsTextures = false
	return form, fmt.Sprintf("template %s has no combined image samplers at set %d binding %d, where the host's textures are", t.Name, hosts.Set, hosts.Binding)
}

// tabling is the making of one [Table].
type tabling struct {
	l    *Loader
	m    *Material
	t    *Table
	form tableRows
	// parts are the material's, in their variants for a table.
	parts []part
}

func (k *tabling) start() (err error) {
	placed := k.m.program.parts
	for _, pass := range k.m.Template.passes {
		findsRow := slices.ContainsFunc(pass.stages, func(s templateStage) bool { return placed[s.main].exports[rowFunction] })
		if !findsRow && k.m.Pass(pass.name) != nil {
			return fmt.Errorf("no main module of pass %q of template %s defines uint %s()", pass.name, k.m.Template.Name, rowFunction)
		}
	}
	parts := make([]part, len(placed))
	for i := range placed {
		parts[i] = placed[i].part
	}
	k.parts, err = k.l.inTable(parts)
	return err
}

// addOwn links the material's own stack.
func (k *tabling) addOwn() error {
	m, t := k.m, k.t
	p, err := k.l.program(k.form, m.Template, k.parts, m.program.skipped, nil)
	if errors.Is(err, tabulate.ErrTextureUse) {
		t.Why = err.Error()
		form := k.form
		form.holdsTextures = false
		p, err = k.l.program(form, m.Template, k.parts, m.program.skipped, nil)
	}
	if err != nil {
		return err
	}
	if err := checkSameUse(p, m.program); err != nil {
		return err
	}
	t.Own = k.codeOf(p)
	t.Bindings = p.params.Layout
	t.Words = make([]uint32, p.lookWords)
	t.Start = p.lookWords
	for placed := range tabled(p.parts) {
		if placed.used && !placed.isUniforms {
			t.fill(t.Start+placed.place.Word, placed)
		}
	}
	return nil
}

// checkSameUse refuses a main module that asks for other parameters in a table,
// since a material's values and textures are made for its bound form.
func checkSameUse(tabled, bound *program) error {
	for i, p := range tabled.params.List {
		if len(tabled.defaults) != len(bound.defaults) || p.Active && !bound.params.List[i].Active {
			return fmt.Errorf("%s: %s is not used or laid out as in the bound way", p.Source, p.Name)
		}
	}
	return nil
}

func (k *tabling) codeOf(p *program) *Code {
	code := &Code{Passes: slices.Clone(p.passes), program: p}
	for i := range code.Passes {
		code.Passes[i].State = k.m.Passes[i].State
	}
	return code
}

// fill makes the words from one on stand for a resource of the material's.
func (t *Table) fill(word int, placed *placement) {
	if placed.isUniforms {
		t.Words[word] = placed.offset / 4
		return
	}
	for element := range max(placed.params[0].Count, 1) {
		t.Fills = append(t.Fills, Fill{Word: word + element, Binding: placed.binding, Element: uint32(element)})
	}
}
