package material

import (
	"fmt"
	"slices"

	"github.com/sinter/sinter/materialsystem/internal/tabulate"
)

// linkMerged returns the merged program that can draw the material, or why there is none.
func (k *tabling) linkMerged(set *LayerSet) (*program, error) {
	form := k.form
	form.merges = true
	form.cuts = slices.ContainsFunc(k.parts, part.cuts)
	for _, p := range k.parts {
		if err := form.checkResources(p, k.m.Template); err != nil {
			return nil, err
		}
	}
	for layer := range stacked(k.parts) {
		if err := checkLayerCode(layer, k.parts, k.m.Template); err != nil {
			return nil, err
		}
	}
	named := set.byTemplate[k.m.Template.Name]
	if named == nil {
		return nil, fmt.Errorf("no layers have been merged for template %s", k.m.Template.Name)
	}
	f := &family{linking: linking{l: k.l, deps: k.l.files.NewDeps()}, form: form, material: k.m}
	p, err := f.link(named)
	k.t.deps = f.deps
	if err != nil {
		k.t.SetFault = err
		return nil, fmt.Errorf("the merged layers do not link: %w", err)
	}
	if err := k.checkFits(p); err != nil {
		return nil, err
	}
	return p, nil
}

// seats returns the parts of a merged program that run each layer, by [versionsOf].
func (p *program) seats() map[[3]hash][]placedPart {
	seats := map[[3]hash][]placedPart{}
	for seat := range stacked(p.parts) {
		seats[versionsOf(seat)] = seat
	}
	return seats
}

// sharedFor returns a merged program's part for the material's main module or library at an index, or nil.
func (k *tabling) sharedFor(merged *program, index int) *placedPart {
	own := k.parts[index]
	i := index // the template's are in the same places
	if !own.ofTemplate {
		i = slices.IndexFunc(merged.parts, func(p placedPart) bool { return !p.ofTemplate && p.role == libraryRole && p.version == own.version })
	}
	if i < 0 || i >= len(merged.parts) || merged.parts[i].version != own.version {
		return nil
	}
	return &merged.parts[i]
}

func (k *tabling) checkFits(merged *program) error {
	for i, p := range k.parts {
		if p.layer() == "" && k.sharedFor(merged, i) == nil {
			return fmt.Errorf("the merged layers need %s with other constants", p.name)
		}
		if p.role == mainRole && usesMore(&merged.parts[i], &k.m.program.parts[i]) {
			return fmt.Errorf("%s uses a parameter in merged code that it does not in the bound way", p.name)
		}
	}
	occurred := map[int]int{}
	words := merged.lookWords
	seats := merged.seats()
	for layer := range stacked(k.parts) {
		seat := seats[versionsOf(layer)]
		if seat == nil {
			return fmt.Errorf("%s is not among the merged layers, with these constants and this mask", layer[0].name)
		}
		s := seat[0].seating
		occurred[s.seat]++
		if s.occurrences > 0 && occurred[s.seat] > s.occurrences {
			return fmt.Errorf("%s has global variables, so merged code can stack it only %d times", layer[0].name, s.occurrences)
		}
		words += s.entryWords
	}
	if words > tabulate.MaxLookWords {
		return fmt.Errorf("its layers have over %d parameters, which is the limit", tabulate.MaxLookWords)
	}
	return nil
}

// usesMore reports whether a merged part reads a resource for which the material's row would have no word.
func usesMore(merged, own *placedPart) bool {
	for i, placed := range merged.placements {
		if placed != nil && placed.used && !own.placements[i].used {
			return true
		}
	}
	return false
}

// addMerged appends the words from which a merged program draws the material.
func (k *tabling) addMerged(merged *program) {
	t, hooks, own := k.t, k.m.Template.Hooks, k.m.program.parts
	t.Merged = k.codeOf(merged)
	t.Merged.Family = k.familyOf(merged)
	t.Words = append(t.Words, make([]uint32, merged.lookWords)...)
	first := 0 // of the parts that are left
	for ; first < len(own) && own[first].layer() == ""; first++ {
		t.fillPart(k.sharedFor(merged, first), &own[first], 0)
	}

	lists := map[string][]uint32{}
	occurred := map[int]uint32{}
	seats := merged.seats()
	for layer := range stacked(k.parts) {
		seat := seats[versionsOf(layer)]
		s := seat[0].seating
		entry := len(t.Words) - t.Start
		t.Words = append(t.Words, make([]uint32, s.entryWords)...)
		t.Words[t.Start+entry] = occurred[s.seat]
		occurred[s.seat]++
		for i := range seat {
			t.fillPart(&seat[i], &own[first+i], entry)
		}
		first += len(seat)

		for _, hook := range hooks {
			if layer[0].exports[hook] {
				lists[hook] = append(lists[hook], tabulate.Step(s.seat, entry))
			}
		}
		if s.occurrences > 0 {
			lists[""] = append(lists[""], tabulate.Step(s.seat, entry))
		}
	}
	for _, hook := range append([]string{""}, hooks...) {
		if len(lists[hook]) > 0 {
			t.Words[t.Start+listWord(hooks, hook)] = uint32(len(t.Words) - t.Start)
			t.Words = append(append(t.Words, lists[hook]...), 0)
		}
	}
}

// familyOf spells what tells apart the merged programs of one set of layers, apart from the text of their files.
func (k *tabling) familyOf(merged *program) string {
	name := fmt.Appendf(nil, "%q %t", k.m.Template.Name, slices.ContainsFunc(k.parts, part.cuts))
	for _, p := range merged.parts {
		if p.role == libraryRole || len(p.overrides) > 0 {
			name = fmt.Appendf(name, " %q %v", p.name, p.overrides)
		}
	}
	return string(name)
}

// fillPart points a merged program's part at the resources of the material's.
func (t *Table) fillPart(merged, own *placedPart, entry int) {
	for i, placed := range own.placements {
		if placed == nil || !placed.used {
			continue
		}
		place := merged.placements[i].place
		word := t.Start + place.Word
		if place.InEntry {
			word += entry
		}
		t.fill(word, placed)
	}
}
