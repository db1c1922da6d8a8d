package materialsystem

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sinter/sinter/materialsystem/internal/store"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/vulkan"
)

// Way is how a system's shaders find their instances' parameters. Layers are the
// same in each. docs/drawing.md says when to choose which.
type Way uint8

// The ways.
const (
	// Bound gives each stack of layers a pipeline, and each instance a bind and a draw.
	Bound Way = iota
	// Table keeps each instance in a row of one buffer, so that a draw can have many.
	Table
	// Merged is Table with one pipeline for all stacks of the layers given to [System.Merge].
	Merged
	// MergedFirst draws merged until a material's own pipeline, which is made in
	// the background once it has been drawn, is ready.
	MergedFirst
)

func wayNames() []string { return []string{"bound", "table", "merged", "merged-first"} }

func (w Way) String() string {
	if int(w) >= len(wayNames()) {
		return fmt.Sprintf("Way(%d)", uint8(w))
	}
	return wayNames()[w]
}

// MarshalText returns what String does.
func (w Way) MarshalText() ([]byte, error) { return []byte(w.String()), nil }

// UnmarshalText reads what String returns, in any letter case.
func (w *Way) UnmarshalText(text []byte) error {
	i := slices.Index(wayNames(), strings.ToLower(string(text)))
	if i < 0 {
		return fmt.Errorf("%q is not a way to draw; they are %s", text, strings.Join(wayNames(), ", "))
	}
	*w = Way(i)
	return nil
}

// HostTextures has a table's textures go into the host's own array of combined
// image samplers, which is a binding of one of the engine's sets.
type HostTextures struct {
	Set, Binding uint32
	Array        TextureArray
}

// TextureArray is the host's side of that. It is called during [System.BeginFrame]
// and [System.Close], and must not call the system.
type TextureArray interface {
	// Add writes a view and a sampler to an element that no frame in flight reads, and returns its index.
	Add(vulkan.Resource) (index uint32, err error)
	// Remove frees an element. The frames that read it are complete, unless the system is closing.
	Remove(index uint32)
}

// newTable returns nil in the bound way.
func newTable(device *vulkan.Device, options *Options) (*store.Table, error) {
	hosts := options.HostTextures
	switch {
	case options.Way > MergedFirst:
		return nil, fmt.Errorf("%v is not a way to draw", options.Way)
	case options.Way == Bound:
		return nil, nil
	case hosts == nil:
		return store.NewTable(device, nil)
	case hosts.Array == nil:
		return nil, fmt.Errorf("the host's textures at set %d binding %d have no Array", hosts.Set, hosts.Binding)
	}
	for _, feature := range []string{"runtimeDescriptorArray", "shaderSampledImageArrayNonUniformIndexing"} {
		if !device.Has(feature) {
			return nil, &vulkan.UnsupportedError{User: "the host's array of textures", Missing: feature}
		}
	}
	return store.NewTable(device, hosts.Array)
}

func tableOptions(device *vulkan.Device, options *Options) material.TableOptions {
	table := material.TableOptions{
		IndexesTextures: device.CanIndexTextures(),
		Locations:       device.Limits().MaxVaryingLocations - 1, // some devices count the position
		ReadsTexels:     device.HelpersReadZeros(),
		AlsoOwn:         options.Way == MergedFirst,
	}
	if hosts := options.HostTextures; hosts != nil {
		table.IndexesTextures = true
		table.HostTextures = &shaderlink.Slot{Set: hosts.Set, Binding: hosts.Binding}
	}
	if options.Way >= Merged {
		table.Layers = material.NewLayerSet()
	}
	return table
}

// Way returns that of the options.
func (s *System) Way() Way { return s.way }

// Way returns how the material is drawn at present: [Bound], [Table] or [Merged].
// If that falls short of the system's way, why says what stands in between. While
// the material is loading, it is Bound.
func (m *Material) Way() (way Way, why string) { return wayOf(m.stored.Version()) }

func wayOf(v *store.Version) (way Way, why string) {
	switch {
	case v == nil || v.Table == nil:
		return Bound, ""
	case !v.Table.HasRows():
		return Bound, v.Table.Why
	case v.DrawsMerged():
		return Merged, v.Table.Why
	}
	return Table, v.Table.Why
}

// Row returns the number by which shaders find the instance in the table. It stays
// the same until the instance is closed, and is given to no other while a frame in
// flight may read it. No instance has row 0, except in the bound way, where all do.
func (in *Instance) Row() uint32 { return in.stored.Row() }

// countWays fills in what stats says of the ways.
func (s *System) countWays(stats *Stats) {
	names := map[string][]string{}
	for _, v := range s.store.Versions() {
		way, why := wayOf(v)
		switch way {
		case Table:
			stats.InTable++
		case Merged:
			stats.Merged++
		}
		if why != "" {
			names[why] = append(names[why], v.Linked.Name)
		}
	}
	var lines []string
	for _, why := range slices.Sorted(maps.Keys(names)) {
		who := slices.Min(names[why])
		if others := len(names[why]) - 1; others > 0 {
			who += fmt.Sprintf(" and %d more", others)
		}
		lines = append(lines, who+": "+strings.ReplaceAll(why, "\n", "; "))
	}
	stats.Why = strings.Join(lines, "\n")
}
