package material

import (
	"fmt"
	"iter"
	"slices"

	"github.com/sinter/sinter/materialsystem/internal/declare"
	"github.com/sinter/sinter/materialsystem/internal/tabulate"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/spirv"
)

// rowFunction is what a main module defines to say where the row's number comes from.
const rowFunction = "sinterRow"

// tableRows is the form in which parameters are in a row of a table.
type tableRows struct {
	// holdsTextures says that textures are in a shared array, which is the host's if hosts is not nil.
	holdsTextures bool
	hosts         *shaderlink.Slot
	readsTexels   bool
	// merges says that the layers are alternatives, of which a row lists its own.
	merges bool
	// cuts lets layers that discard into merged fragment stages.
	cuts bool
	// locations is how many the device has between stages.
	locations int
}

func (f tableRows) name() string {
	return fmt.Sprint("table ", f.holdsTextures, f.hosts, f.readsTexels, f.merges, f.cuts, f.locations)
}

// holds reports whether a resource of a material's goes into the table, and not into a set of its own.
func (f tableRows) holds(r *declare.Resource) bool {
	switch r.Descriptor {
	case reflect.UniformBuffer:
		return true
	case reflect.CombinedImageSampler, reflect.SampledImage, reflect.Sampler:
		return f.holdsTextures && !r.IsHostsArray()
	}
	return false
}

func (f tableRows) arrange(b *programBuilder) {
	b.firstVarying = b.template.endLocation + 1 // after the row's
	for i := range b.parts {
		p := &b.parts[i]
		for j, placed := range p.placements {
			if placed != nil && f.holds(&p.Resources[j]) {
				placed.words = int(p.Resources[j].Count)
			}
		}
	}
	if f.merges {
		f.arrangeSeats(b)
		return
	}
	// Words are given out downwards, so that a layer's do not depend on those after it.
	for placed := range tabled(b.parts) {
		if placed.isUniforms {
			placed.place = tabulate.Place{Kind: tabulate.FixedBlock, Word: int(placed.offset / 4)}
			continue
		}
		b.lookWords += placed.words
		placed.place = tabulate.Place{Kind: placed.kind(), Word: -b.lookWords}
	}
}

// tabled yields, once each, the placements of some parts that are in the table.
func tabled(parts []placedPart) iter.Seq[*placement] {
	return func(yield func(*placement) bool) {
		seen := map[*placement]bool{}
		for i := range parts {
			for _, placed := range parts[i].placements {
				if placed == nil || !placed.isInTable() || seen[placed] {
					continue
				}
				seen[placed] = true
				if !yield(placed) {
					return
				}
			}
		}
	}
}

func (p *placement) isInTable() bool { return p.words > 0 }

// kind says what a word for the placement holds.
func (p *placement) kind() tabulate.PlaceKind {
	switch {
	case p.isUniforms:
		return tabulate.MovedBlock
	case p.params[0].Kind == UniformParam:
		return tabulate.GlobalBlock
	}
	return tabulate.Textures
}

// linkedBinding returns where the linker puts a resource of the table, for finish to find it.
func (p *placement) linkedBinding() uint32 {
	const firstBlock = 1 << 20 // above every other
	if p.isUniforms {
		return firstBlock + p.offset/declare.BlockAlignment
	}
	return p.binding
}

func (f tableRows) sets(own reflect.SetLayout) []reflect.SetLayout {
	const stages = reflect.StageCallable<<1 - 1
	bindings := []reflect.Binding{{Binding: tabulate.BufferBinding, Type: tabulate.BufferType(f.readsTexels), Stages: stages, Count: 1}}
	if f.holdsTextures && f.hosts == nil {
		bindings = append(bindings, reflect.Binding{Binding: tabulate.TexturesBinding, Type: reflect.CombinedImageSampler, Stages: stages, Unbounded: true})
	}
	return []reflect.SetLayout{{Bindings: bindings}, own}
}

func (f tableRows) instruct(options *shaderlink.Options, _ uint32) {
	options.Keep = []string{rowFunction}
	options.Alternatives = f.merges
}

func (tableRows) move(layout *shaderlink.Layout, resource shaderlink.Global, placed *placement, set uint32) {
	if placed.isInTable() {
		layout.Slots[resource] = shaderlink.Slot{Set: set, Binding: placed.linkedBinding()}
		return
	}
	layout.Slots[resource] = shaderlink.Slot{Set: set + 1, Binding: placed.binding}
}

func (f tableRows) finish(b *programBuilder, result *shaderlink.Result, parts []*placedPart) (*spirv.Module, tabulate.Uses, error) {
	plan := tabulate.Plan{
		Set: b.params.Set, Places: map[uint32]tabulate.Place{}, ReadsTexels: f.readsTexels,
		Textures: shaderlink.Slot{Set: b.params.Set, Binding: tabulate.TexturesBinding},
		Row:      result.Kept[0], RowLocation: b.template.endLocation, HandsOnRow: b.handsOnRow,
	}
	if f.hosts != nil {
		plan.Textures = *f.hosts
	}
	for _, p := range parts {
		for _, placed := range p.placements {
			if placed != nil && placed.isInTable() {
				plan.Places[placed.linkedBinding()] = placed.place
			}
		}
	}
	if f.merges {
		named := partsByLayer(parts)
		plan.Choices = choicesOf(result, named, b.template.Hooks)
		plan.Memories = memoriesOf(result, named)
	}
	m, uses, err := tabulate.Rewrite(result.Module, plan)
	if err != nil {
		return nil, uses, &Error{File: parts[0].name, Err: err}
	}
	return m, uses, nil
}

// checkRows refuses a pass in which a stage waits for a row that the stage before cannot hand on.
func (p *linkedPass) checkRows() error {
	last := len(p.linked) - 1
	if fragment := p.linked[last]; fragment.Stage != nil && fragment.uses.HandedRow && !p.canHandOnRow() {
		return &Error{File: fragment.parts[0].name, Err: tabulate.ErrNoRow}
	}
	return nil
}

// canHandOnRow reports whether the stage before the last writes one vertex in each
// invocation, so that a single store at its start gives that vertex the row.
func (p *linkedPass) canHandOnRow() bool {
	last := len(p.stages) - 1
	return last > 0 && p.stages[last-1].stage&(reflect.StageVertex|reflect.StageTessellationEvaluation) != 0
}

// mustHandOnRow reports whether the stage at an index has to output the row for the
// fragment stage, which must have been linked already.
func (p *linkedPass) mustHandOnRow(index int) bool {
	if index != len(p.stages)-2 || !p.canHandOnRow() {
		return false
	}
	next := p.linked[index+1].Stage
	return next != nil && next.uses.HandedRow
}

// inTable returns parts with their variants for a table.
func (l *Loader) inTable(parts []part) ([]part, error) {
	parts = slices.Clone(parts)
	for i := range parts {
		p := &parts[i]
		for _, c := range p.States {
			if c.Setting != declare.TableSetting {
				continue
			}
			variant, err := l.variant(p.unfolded(), p.overridesWith(c.ID, 1))
			if err != nil {
				return nil, err
			}
			p.shader = variant
		}
	}
	return parts, nil
}
