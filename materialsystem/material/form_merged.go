package material

import (
	"iter"
	"slices"

	"github.com/sinter/sinter/materialsystem/internal/tabulate"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/spirv"
)

// In merged code each layer has a seat: a number for it and the parts that serve it.

// maxOccurrences is how often a row may list a layer that has variables of its own.
// Each costs registers or, for a varying, a location in every draw.
const maxOccurrences = 4

// spareLocations is how many locations merged code takes before it allows fewer occurrences.
const spareLocations = 16

// seating is what merged code knows of a part.
type seating struct {
	// seat counts from 1. It is 0 for a main module or a library.
	seat int
	// occurrences is how often its variables are there, or 0 if it has none.
	occurrences int
	// entryWords is the size of the seat's entry in a row.
	entryWords int
	// isLeftOut keeps a layer that can discard out of the fragment stages of the stacks that cannot.
	isLeftOut bool
}

// anyPart is a part or a placedPart.
type anyPart interface{ plain() part }

func (p part) plain() part { return p }

// stacked yields each layer among some parts, with the parts that serve it.
func stacked[P anyPart](parts []P) iter.Seq[[]P] {
	return func(yield func([]P) bool) {
		for start := 0; start < len(parts); start++ {
			if parts[start].plain().role != layerRole {
				continue
			}
			end := start + 1
			for end < len(parts) && parts[end].plain().servesLayer() {
				end++
			}
			if !yield(parts[start:end]) {
				return
			}
		}
	}
}

// versionsOf identifies the code of a layer and of the parts that serve it.
func versionsOf[P anyPart](layer []P) (versions [3]hash) {
	for i, p := range layer {
		versions[i] = p.plain().version
	}
	return versions
}

// varyingLocations counts those of a part.
func (p part) varyingLocations() (count int) {
	for _, g := range p.Varyings {
		count += int(p.Reflection.Type(g.ID).Locations())
	}
	return count
}

// firstListWord is the first hook's. Before it come an empty list and the initialisers' word.
const firstListWord = 2

// listWord returns where a row says that a hook's list starts. "" is for the initialisers.
func listWord(hooks []string, hook string) int { return firstListWord + slices.Index(hooks, hook) }

// arrangeSeats numbers the layers, and gives each resource its word.
func (f tableRows) arrangeSeats(b *programBuilder) {
	isShared := map[*placement]bool{}
	b.lookWords = firstListWord + len(b.template.Hooks)
	spare := f.locations - int(b.firstVarying)
	wanted := 0
	for _, p := range b.parts {
		for _, placed := range p.placements {
			isShared[placed] = placed != nil && (placed.isGlobal || p.layer() == "")
		}
		if p.layer() == "" {
			spare -= p.varyingLocations()
		} else {
			wanted += p.varyingLocations()
		}
	}
	for placed := range tabled(b.parts) {
		if isShared[placed] {
			placed.place = tabulate.Place{Kind: placed.kind(), Word: b.lookWords}
			b.lookWords += placed.words
		}
	}
	varyingOccurrences := min(max(min(spare, spareLocations)/max(wanted, 1), 1), maxOccurrences)

	seat := 0
	for layer := range stacked(b.parts) {
		seat++
		s := seating{seat: seat, entryWords: 1}
		for placed := range tabled(layer) {
			if !isShared[placed] {
				placed.place = tabulate.Place{Kind: placed.kind(), Word: s.entryWords, InEntry: true}
				s.entryWords += placed.words
			}
		}
		if slices.ContainsFunc(layer, func(p placedPart) bool { return p.HasPrivates }) {
			s.occurrences = maxOccurrences
		}
		if slices.ContainsFunc(layer, func(p placedPart) bool { return len(p.Varyings) > 0 }) {
			s.occurrences = varyingOccurrences
		}
		s.isLeftOut = !f.cuts && slices.ContainsFunc(layer, placedPart.cuts)
		for i := range layer {
			layer[i].seating = s
		}
	}
}

// partsByLayer returns the first part that has each name in a link.
func partsByLayer(parts []*placedPart) map[string]*placedPart {
	named := map[string]*placedPart{}
	for _, p := range slices.Backward(parts) {
		named[p.layer()] = p
	}
	return named
}

func choicesOf(result *shaderlink.Result, named map[string]*placedPart, hooks []string) []tabulate.Choice {
	choices := make([]tabulate.Choice, len(result.Choices))
	for i, c := range result.Choices {
		choices[i].List = listWord(hooks, c.Hook)
		for _, call := range c.Calls {
			choices[i].Cases = append(choices[i].Cases, tabulate.Case{Call: call.ID, Seat: named[call.Layer].seat})
		}
	}
	return choices
}

// memoriesOf finds the variables that two occurrences of a layer could disagree about.
func memoriesOf(result *shaderlink.Result, named map[string]*placedPart) map[int]tabulate.Memory {
	isInitialized := map[string]bool{}
	for _, c := range result.Choices {
		if c.Hook == "" {
			isInitialized[c.Calls[0].Layer] = true
		}
	}
	// The main module and the libraries come first, with any header's global that they share with layers.
	isTaken := map[spirv.ID]bool{}
	memories := map[int]tabulate.Memory{}
	for i, v := range result.Variables {
		id := result.LinkedIDs[i]
		isPrivate := spirv.StorageClass(result.Module.Def(id).Word(3)) == spirv.StorageClassPrivate
		isOwn := isPrivate && v.Layer != "" && !isTaken[id]
		isTaken[id] = true
		if !isOwn {
			continue
		}
		p := named[v.Layer]
		isVarying := p.Globals[v.ID] != nil && p.Globals[v.ID].Varying >= 0
		if p.occurrences > 1 && (v.Written || isVarying || isInitialized[v.Layer]) {
			memories[p.seat] = tabulate.Memory{Variables: append(memories[p.seat].Variables, id), Occurrences: p.occurrences}
		}
	}
	return memories
}
