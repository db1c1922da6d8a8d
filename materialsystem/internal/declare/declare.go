// Package declare reads what a compiled module offers to a material: its
// parameters with their annotations, its constants and its varyings.
package declare

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"

	"github.com/sinter/sinter/internal/spell"
	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/internal/spv/notes"
	"github.com/sinter/sinter/materialsystem/internal/fault"
	"github.com/sinter/sinter/materialsystem/internal/paths"
	"github.com/sinter/sinter/materialsystem/internal/values"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/spirv"
)

// Offer is what a module offers to a material, whatever its place in it.
type Offer struct {
	Reflection *reflect.Module
	Resources  []Resource // in the source's order
	Constants  []Param
	States     []StateConstant
	Varyings   []*Global
	Libraries  []Library
	// ParamCount counts parameters, and ExtraDescriptors what their arrays add.
	ParamCount, ExtraDescriptors int
	// Globals holds the resources, the push-constant blocks, and the Private and Input variables.
	Globals map[spirv.ID]*Global
	// HasPrivates says that some of those are Private.
	HasPrivates bool
}

// Global is a variable of a module.
type Global struct {
	ID       spirv.ID
	Name     string
	At       fault.Place
	Resource int // its position in Resources, or -1
	Varying  int // its position in Varyings, or -1
	IsInput  bool
}

// Resource is a descriptor variable, and the parameters that it gives if it
// turns out not to be the engine's.
type Resource struct {
	*reflect.Resource
	At                 fault.Place
	HasSet, HasBinding bool
	Params             []Param
	// Defaults and Alignment are a block's.
	Defaults  []byte
	Alignment int
	// Unfit is why it cannot be a material's, if it cannot.
	Unfit error
	// DeclaresGlobals says that it, or a member, is marked @global. HoldsGlobals
	// marks the block that [Offer.GatherGlobals] has moved those members to.
	DeclaresGlobals, HoldsGlobals bool

	order int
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
	fault.List
	*Offer
	file      string
	textures  Textures
	libraries []Library
	remarks   map[subject]remarks
	// structRules holds the rules of the members of each struct seen so far.
	structRules map[spirv.ID][]*values.Rules
	// blockBytes is roughly the memory that the blocks so far take, with their decoded defaults.
	blockBytes uint64
}

// Read returns the offer of a module, with some values for its constants.
func Read(file string, m *spirv.Module, overrides spirv.Overrides, textures Textures) (*Offer, error) {
	reflection, err := reflect.With(m, overrides)
	if err != nil {
		return nil, err
	}
	all, err := notes.Read(m)
	if err != nil {
		return nil, err
	}
	remarks := groupNotes(m, all)
	d := declarer{file: file, remarks: remarks, textures: textures, libraries: librariesOf(file, all)}
	for _, n := range all {
		d.checkSpelling(n)
	}
	if err := d.declare(m, reflection); err == nil || !forgetUnchecked(remarks) {
		return d.Offer, err
	}
	d = declarer{file: file, remarks: remarks, textures: textures, libraries: d.libraries}
	err = d.declare(m, reflection)
	return d.Offer, err
}

func (d *declarer) declare(m *spirv.Module, reflection *reflect.Module) error {
	d.Offer = &Offer{Reflection: reflection, Libraries: d.libraries, Globals: map[spirv.ID]*Global{}}
	d.structRules = map[spirv.ID][]*values.Rules{}
	for i := range reflection.Resources {
		d.Resources = append(d.Resources, d.resource(&reflection.Resources[i]))
	}
	slices.SortStableFunc(d.Resources, func(a, b Resource) int { return cmp.Compare(a.order, b.order) })
	d.qualifyClashes()
	d.checkFactors()
	for i, r := range d.Resources {
		d.Globals[r.ID] = &Global{ID: r.ID, Name: r.Label(), At: r.At, Resource: i, Varying: -1}
		d.ParamCount += len(r.Params)
		if r.Count <= maxTextures {
			d.ExtraDescriptors += max(int(r.Count)-1, 0)
		}
	}
	for _, c := range reflection.Constants {
		if remarks := d.remarks[subject{c.ID, -1}]; remarks.has("@state") {
			d.addState(c, remarks)
		} else if c.Name != "" {
			d.Constants = append(d.Constants, d.constant(m, c))
		}
	}
	d.ParamCount += len(d.Constants)
	d.variables(m)
	return d.Err()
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

func (d *declarer) placeOf(r remarks) fault.Place {
	return fault.PlaceOf(r.notes[notes.Source], d.file)
}

// param starts a parameter from a slot that has its rules.
func (d *declarer) param(name string, kind Kind, slot values.Slot, r remarks) Param {
	return Param{Name: name, Kind: kind, Label: r.caption("@label"), Group: r.caption("@group"), Source: d.placeOf(r).String(), Slot: slot}
}

// wholeSlot returns the slot of a resource or a constant.
func (d *declarer) wholeSlot(name string, t *reflect.Type, r remarks) values.Slot {
	return values.Slot{Type: t}.With(d.rules(name, t, r))
}

func (d *declarer) resource(r *reflect.Resource) Resource {
	remarks := d.remarks[subject{r.ID, -1}]
	res := Resource{Resource: r, At: d.placeOf(remarks), order: remarks.order, HasSet: !remarks.has(notes.NoSet), HasBinding: !remarks.has(notes.NoBinding)}
	if r.Descriptor == reflect.UniformBuffer {
		if r.Count != 1 {
			res.Unfit = fmt.Errorf("a material packs its uniform blocks into one, so %s cannot be an array; put the array inside it", r.Label())
		} else {
			res.Params = d.members(&res)
		}
		return res
	}
	p := d.param(r.Label(), d.kindOf(r), d.wholeSlot(r.Label(), r.Type, remarks), remarks)
	p.Descriptor, p.Count = r.Descriptor, int(r.Count)
	switch p.Kind {
	case ImageParam:
		p.Default = d.defaultImage(remarks)
		p.Opacity = remarks.has("@opacity") && remarks.notes["@opacity"] != "false"
		p.Settings = d.textureDefaults(p.Name, remarks)
	case SamplerParam:
		p.Settings = d.textureDefaults(p.Name, remarks)
	case BufferParam:
		if d.members(&res) != nil {
			var err *values.DefaultError
			p.Slot, err = p.Slot.WithTail()
			d.addDefaultError(err)
		}
		p.Initial = res.Defaults
	}
	d.markGlobal(&p, &res, remarks)
	res.Params = []Param{p}
	return res
}

// IsHostsArray reports whether it is an array that is too long for a material to fill.
func (r *Resource) IsHostsArray() bool { return isHostsArray(r.Resource) }

func isHostsArray(r *reflect.Resource) bool {
	return r.Sizing == reflect.Unbounded || r.Count > maxTextures
}

func (d *declarer) kindOf(r *reflect.Resource) Kind {
	switch {
	case isHostsArray(r):
	case r.Descriptor == reflect.Sampler:
		return SamplerParam
	case r.Descriptor == reflect.StorageBuffer && r.Count == 1:
		return BufferParam
	case r.Descriptor == reflect.CombinedImageSampler || r.Descriptor == reflect.SampledImage:
		if d.textures.TakesImages(r.Type) {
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
	name = cmp.Or(name, "white")
	if paths.BuiltinTexel(name) != nil {
		return name
	}
	if path.Ext(name) == "" { // any extension may be that of a registered format
		d.Addf(d.placeOf(r), "@default %s is neither an image file nor a built-in image%s", name, spell.Choices(name, paths.BuiltinImages()))
	}
	if r.isGlobal() { // so that a header gives the same file to shaders in any folder
		return paths.RelativeTo(d.placeOf(r).File, name)
	}
	return paths.RelativeTo(d.file, name)
}

// members returns a block's parameters, and fills in its defaults.
func (d *declarer) members(res *Resource) []Param {
	block := values.Slot{Type: res.Type}
	weight, err := block.Weigh()
	if err != nil || res.Type.Kind != reflect.KindStruct {
		res.Unfit = fmt.Errorf("%s cannot hold parameters: %w", res.Label(), cmp.Or(err, errors.New("it is not a block")))
		return nil
	}
	size := max(uint64(block.End()), res.Type.Size)
	if size > MaxBlockBytes && res.Descriptor == reflect.UniformBuffer {
		res.Unfit = fmt.Errorf("%s has %d bytes, over the limit of %d MiB; make it a buffer block", res.Label(), size, MaxBlockBytes>>20)
	}
	if size > MaxBlockBytes {
		return nil
	}
	d.blockBytes += size + 16*uint64(weight) + 256*uint64(len(res.Type.Members))
	if d.blockBytes > maxDefaults {
		res.Unfit = fmt.Errorf("the module's blocks are over the limit of %d MiB in all", maxDefaults>>20)
		return nil
	}
	res.Defaults = make([]byte, size)
	res.Alignment = BlockAlignment
	if block.HasWideScalars() {
		res.Alignment *= 2
	}
	params := make([]Param, len(res.Type.Members))
	for i, m := range res.Type.Members {
		remarks := d.remarks[subject{res.Type.ID, i}]
		name := memberName(res.Type, i)
		p := d.param(name, UniformParam, block.Member(i).With(d.rules(name, m.Type, remarks)), remarks)
		p.Group = cmp.Or(p.Group, d.remarks[subject{res.ID, -1}].caption("@group"))
		d.addDefaultError(p.Slot.WriteDefaults(res.Defaults))
		p.Descriptor, p.Count = reflect.UniformBuffer, 1
		p.Offset = p.Slot.Offset
		p.Size = p.Slot.End() - p.Slot.Offset
		if res.Descriptor == reflect.UniformBuffer {
			p.Default = p.Slot.Decode(res.Defaults)
		}
		d.readFactor(&p, res, remarks)
		d.markGlobal(&p, res, remarks)
		params[i] = p
	}
	return params
}

// qualifyClashes puts a block's instance name before its members if another
// parameter has the name of one.
func (d *declarer) qualifyClashes() {
	uses := map[string]int{}
	for _, r := range d.Resources {
		for _, p := range r.Params {
			if !r.HasSet || !r.HasBinding || r.Descriptor != reflect.UniformBuffer || len(d.remarks) == 0 {
				uses[p.Name]++
			}
		}
	}
	for _, r := range d.Resources {
		if r.Descriptor == reflect.UniformBuffer && slices.ContainsFunc(r.Params, func(p Param) bool { return uses[p.Name] > 1 }) && r.Name != "" {
			for i := range r.Params {
				if !r.Params[i].IsGlobal {
					r.Params[i].Name = r.Name + "." + r.Params[i].Name
				}
			}
		}
	}
}

func (d *declarer) constant(m *spirv.Module, c reflect.Constant) Param {
	remarks := d.remarks[subject{c.ID, -1}]
	p := d.param(c.Name, ConstantParam, d.wholeSlot(c.Name, d.Reflection.Type(m.Def(c.ID).Type()), remarks), remarks)
	p.ConstantID = c.ConstantID
	p.EnabledBy = d.enablers(c, remarks)
	if !isSettable(p.Slot) {
		d.Addf(fault.PlaceOf(p.Source, d.file), "the constant %s has a type that a material cannot set", c.Name)
		return p
	}
	if remarks.has("@default") && remarks.has(notes.Checked) { // so the compiler has made it the constant's own
		d.addDefaultError(p.Slot.WriteDefaults(make([]byte, p.Slot.End())))
	}
	p.Active = true
	p.Default = values.GoValue(c.Default)
	p.Value = values.GoValue(c.Value)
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
	for _, b := range d.Reflection.PushBlocks {
		d.addGlobal(b.ID, cmp.Or(b.Name, b.Type.Name))
	}
	for _, in := range m.Insts(m.Section(spirv.SectionGlobals)) {
		if in.Op() != spirv.OpVariable {
			continue
		}
		id, class := in.Result(), spirv.StorageClass(in.Word(3))
		if class == spirv.StorageClassPrivate || class == spirv.StorageClassInput {
			d.addGlobal(id, "%"+strconv.Itoa(int(id))).IsInput = class == spirv.StorageClassInput
		}
		d.HasPrivates = d.HasPrivates || class == spirv.StorageClassPrivate
		switch remarks := d.remarks[subject{id, -1}]; {
		case !remarks.isSet("@varying"):
		case class != spirv.StorageClassPrivate:
			d.Addf(d.placeOf(remarks), "@varying is for a plain global, such as `float height; // @varying`, with no in, out or uniform")
		case d.Reflection.Type(id) != nil:
			d.Globals[id].Varying = len(d.Varyings)
			d.Varyings = append(d.Varyings, d.Globals[id])
		}
	}
	index := spv.NewIndex(m)
	for id, g := range d.Globals {
		g.Name = cmp.Or(index.Name(id), g.Name)
	}
}

func (d *declarer) addGlobal(id spirv.ID, name string) *Global {
	d.Globals[id] = &Global{ID: id, Name: name, At: d.placeOf(d.remarks[subject{id, -1}]), Resource: -1, Varying: -1}
	return d.Globals[id]
}
