package material

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/sinter/sinter/internal/spell"
	"github.com/sinter/sinter/internal/spv/notes"
	"github.com/sinter/sinter/materialsystem/internal/paths"
	"github.com/sinter/sinter/materialsystem/internal/values"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/spirv"
)

// declarations is what a module offers to a material, whatever its place in it.
type declarations struct {
	reflection *reflect.Module
	resources  []resource // in the source's order
	constants  []Param
	states     []stateConstant
	varyings   []*global
	// paramCount counts parameters, and extraDescriptors what their arrays add.
	paramCount, extraDescriptors int
	// globals holds the resources, the push-constant blocks, and the Private and Input variables.
	globals map[spirv.ID]*global
}

// global is a variable of a module.
type global struct {
	id       spirv.ID
	name     string
	at       place
	resource int // its position in resources, or -1
	varying  int // its position in varyings, or -1
	isInput  bool
}

// resource is a descriptor variable, and the parameters that it gives if it
// turns out not to be the engine's. Their names and offsets are the module's own.
type resource struct {
	*reflect.Resource
	at                 place
	hasSet, hasBinding bool
	order              int
	params             []Param
	defaults           []byte // of a block
	alignment          int
	// unfit is why it cannot be a material's, if it cannot.
	unfit error
}

// remarks are the notes on one id or member.
type remarks struct {
	order int
	notes map[notes.Key]string
}

func (r remarks) has(key notes.Key) bool {
	_, ok := r.notes[key]
	return ok
}

type subject struct {
	id     spirv.ID
	member int
}

// declarer reads one module's declarations.
type declarer struct {
	problems
	*declarations
	file    string
	remarks map[subject]remarks
	// structRules holds the rules of the members of each struct seen so far.
	structRules map[spirv.ID][]*values.Rules
	// blockBytes is roughly the memory that the blocks so far take, with their decoded defaults.
	blockBytes uint64
}

func declare(file string, m *spirv.Module, overrides spirv.Overrides) (*declarations, error) {
	reflection, err := reflect.With(m, overrides)
	if err != nil {
		return nil, err
	}
	all, err := notes.Read(m)
	if err != nil {
		return nil, err
	}
	remarks := groupNotes(m, all)
	d := declarer{file: file, remarks: remarks}
	for _, n := range all {
		d.checkSpelling(n)
	}
	if err := d.declare(m, reflection); err == nil || !forgetUnchecked(remarks) {
		return d.declarations, err
	}
	d = declarer{file: file, remarks: remarks}
	err = d.declare(m, reflection)
	return d.declarations, err
}

func (d *declarer) declare(m *spirv.Module, reflection *reflect.Module) error {
	d.declarations = &declarations{reflection: reflection, globals: map[spirv.ID]*global{}}
	d.structRules = map[spirv.ID][]*values.Rules{}
	for i := range reflection.Resources {
		d.resources = append(d.resources, d.resource(&reflection.Resources[i]))
	}
	slices.SortStableFunc(d.resources, func(a, b resource) int { return cmp.Compare(a.order, b.order) })
	d.qualifyClashes()
	d.checkFactors()
	for i, r := range d.resources {
		d.globals[r.ID] = &global{id: r.ID, name: r.Label(), at: r.at, resource: i, varying: -1}
		if d.paramCount += len(r.params); r.Count <= maxTextures {
			d.extraDescriptors += max(int(r.Count)-1, 0)
		}
	}
	for _, c := range reflection.Constants {
		if remarks := d.remarks[subject{c.ID, -1}]; remarks.has("@state") {
			d.addState(c, remarks)
		} else if c.Name != "" {
			d.constants = append(d.constants, d.constant(m, c))
		}
	}
	d.paramCount += len(d.constants)
	d.variables(m)
	return d.err()
}

func groupNotes(m *spirv.Module, all []notes.Note) map[subject]remarks {
	grouped := map[subject]remarks{}
	for i, n := range all {
		if n.Key == notes.Signature || m.Def(n.Target).Op() == spirv.OpFunction {
			continue
		}
		on := subject{n.Target, n.Member}
		if grouped[on].notes == nil {
			grouped[on] = remarks{i, map[notes.Key]string{}}
		}
		grouped[on].notes[n.Key] = n.Value
	}
	return grouped
}

func (d *declarer) placeOf(r remarks) place { return placeOf(r.notes[notes.Source], d.file) }

// param starts a parameter from a slot that has its rules.
func (d *declarer) param(name string, kind ParamKind, slot values.Slot, r remarks) Param {
	p := Param{Name: name, Kind: kind, Source: d.placeOf(r).String(), Element: -1}
	p.setSlot(slot)
	return p
}

// wholeSlot returns the slot of a resource or a constant.
func (d *declarer) wholeSlot(name string, t *reflect.Type, r remarks) values.Slot {
	return values.Slot{Type: t}.With(d.rules(name, t, r))
}

func (d *declarer) resource(r *reflect.Resource) resource {
	remarks := d.remarks[subject{r.ID, -1}]
	res := resource{Resource: r, at: d.placeOf(remarks), order: remarks.order, hasSet: !remarks.has(notes.NoSet), hasBinding: !remarks.has(notes.NoBinding)}
	if r.Descriptor == reflect.UniformBuffer {
		if r.Count != 1 {
			res.unfit = fmt.Errorf("a material packs its uniform blocks into one, so %s cannot be an array; put the array inside it", r.Label())
		} else {
			res.params = d.members(&res)
		}
		return res
	}
	p := d.param(r.Label(), kindOf(r), d.wholeSlot(r.Label(), r.Type, remarks), remarks)
	p.Descriptor, p.Count = r.Descriptor, int(r.Count)
	switch p.Kind {
	case ImageParam:
		p.Default = d.defaultImage(remarks)
		p.Opacity = remarks.has("@opacity") && remarks.notes["@opacity"] != "false"
		p.settings = d.textureDefaults(p.Name, remarks)
	case SamplerParam:
		p.settings = d.textureDefaults(p.Name, remarks)
	case BufferParam:
		if d.members(&res) != nil {
			var err *values.DefaultError
			p.slot, err = p.slot.WithTail()
			d.addDefaultError(err)
		}
		p.block, p.initial = r.Type, res.defaults
	}
	res.params = []Param{p}
	return res
}

func kindOf(r *reflect.Resource) ParamKind {
	switch {
	case r.Sizing == reflect.Unbounded || r.Count > maxTextures:
	case r.Descriptor == reflect.Sampler:
		return SamplerParam
	case r.Descriptor == reflect.StorageBuffer && r.Count == 1:
		return BufferParam
	case r.Descriptor == reflect.CombinedImageSampler || r.Descriptor == reflect.SampledImage:
		if _, ok := textureKindOf(r.Type); ok {
			return ImageParam
		}
	}
	return ExternalParam
}

func (d *declarer) defaultImage(r remarks) string {
	name := r.notes["@default"]
	if unquoted, err := strconv.Unquote(name); err == nil {
		name = unquoted
	}
	if name = cmp.Or(name, "white"); builtinTexel(name) != nil {
		return name
	}
	if !paths.IsImage(name) {
		d.addf(d.placeOf(r), "@default %s is neither a PNG or JPEG file nor a built-in image%s", name, spell.Choices(name, builtinImages()))
	}
	return paths.RelativeTo(d.file, name)
}

// members returns a block's parameters, and fills in its defaults.
func (d *declarer) members(res *resource) []Param {
	block := values.Slot{Type: res.Type}
	weight, err := block.Weigh()
	if err != nil || res.Type.Kind != reflect.KindStruct {
		res.unfit = fmt.Errorf("%s cannot hold parameters: %w", res.Label(), cmp.Or(err, errors.New("it is not a block")))
		return nil
	}
	size := max(uint64(block.End()), res.Type.Size)
	if size > maxBlockBytes && res.Descriptor == reflect.UniformBuffer {
		res.unfit = fmt.Errorf("%s has %d bytes, over the limit of %d MiB; make it a buffer block", res.Label(), size, maxBlockBytes>>20)
	}
	if size > maxBlockBytes {
		return nil
	}
	if d.blockBytes += size + 16*uint64(weight) + 256*uint64(len(res.Type.Members)); d.blockBytes > maxDefaults {
		res.unfit = fmt.Errorf("the module's blocks are over the limit of %d MiB in all", maxDefaults>>20)
		return nil
	}
	if res.defaults, res.alignment = make([]byte, size), blockAlignment; block.HasWideScalars() {
		res.alignment *= 2
	}
	params := make([]Param, len(res.Type.Members))
	for i, m := range res.Type.Members {
		remarks := d.remarks[subject{res.Type.ID, i}]
		name := memberName(res.Type, i)
		p := d.param(name, UniformParam, block.Member(i).With(d.rules(name, m.Type, remarks)), remarks)
		d.addDefaultError(p.slot.WriteDefaults(res.defaults))
		p.Descriptor, p.Count = reflect.UniformBuffer, 1
		if p.Offset, p.Size = p.slot.Offset, p.slot.End()-p.slot.Offset; res.Descriptor == reflect.UniformBuffer {
			p.Default = p.slot.Decode(res.defaults)
		}
		d.readFactor(&p, res, remarks)
		params[i] = p
	}
	return params
}

// qualifyClashes puts a block's instance name before its members if another
// parameter has the name of one.
func (d *declarer) qualifyClashes() {
	uses := map[string]int{}
	for _, r := range d.resources {
		for _, p := range r.params {
			if !r.hasSet || !r.hasBinding || r.Descriptor != reflect.UniformBuffer || len(d.remarks) == 0 {
				uses[p.Name]++
			}
		}
	}
	for _, r := range d.resources {
		if r.Descriptor == reflect.UniformBuffer && slices.ContainsFunc(r.params, func(p Param) bool { return uses[p.Name] > 1 }) && r.Name != "" {
			for i := range r.params {
				r.params[i].Name = r.Name + "." + r.params[i].Name
			}
		}
	}
}

func (d *declarer) constant(m *spirv.Module, c reflect.Constant) Param {
	remarks := d.remarks[subject{c.ID, -1}]
	p := d.param(c.Name, ConstantParam, d.wholeSlot(c.Name, d.reflection.Type(m.Def(c.ID).Type()), remarks), remarks)
	if p.constantID = c.ConstantID; !isSettable(p.slot) {
		d.addf(placeOf(p.Source, d.file), "the constant %s has a type that a material cannot set", c.Name)
		return p
	}
	if remarks.has("@default") && remarks.has(notes.Checked) { // so the compiler has made it the constant's own
		d.addDefaultError(p.slot.WriteDefaults(make([]byte, p.slot.End())))
	}
	p.Active, p.Default, p.Value = true, values.GoValue(c.Default), values.GoValue(c.Value)
	return p
}

func isSettable(slot values.Slot) bool {
	if slot.Type == nil {
		return false
	}
	_, err := slot.Weigh()
	return err == nil
}

// variables records the globals that are not resources.
func (d *declarer) variables(m *spirv.Module) {
	for _, b := range d.reflection.PushBlocks {
		d.addGlobal(b.ID, cmp.Or(b.Name, b.Type.Name))
	}
	for _, in := range m.Insts(m.Section(spirv.SectionGlobals)) {
		if in.Op() != spirv.OpVariable {
			continue
		}
		id, class := in.Result(), spirv.StorageClass(in.Word(3))
		if class == spirv.StorageClassPrivate || class == spirv.StorageClassInput {
			d.addGlobal(id, "%"+strconv.Itoa(int(id))).isInput = class == spirv.StorageClassInput
		}
		switch remarks := d.remarks[subject{id, -1}]; {
		case !remarks.isSet("@varying"):
		case class != spirv.StorageClassPrivate:
			d.addf(d.placeOf(remarks), "@varying is for a plain global, such as `float height; // @varying`, with no in, out or uniform")
		case d.reflection.Type(id) != nil:
			d.globals[id].varying, d.varyings = len(d.varyings), append(d.varyings, d.globals[id])
		}
	}
	for _, in := range m.Insts(m.Section(spirv.SectionNames)) {
		if g := d.globals[in.ID(1)]; g != nil && in.Op() == spirv.OpName {
			name, _ := in.Text(2)
			g.name = cmp.Or(name, g.name)
		}
	}
}

func (d *declarer) addGlobal(id spirv.ID, name string) *global {
	d.globals[id] = &global{id: id, name: name, at: d.placeOf(d.remarks[subject{id, -1}]), resource: -1, varying: -1}
	return d.globals[id]
}
