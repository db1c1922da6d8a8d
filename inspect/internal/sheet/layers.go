package sheet

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/sinter/sinter/inspect/internal/tomledit"
)

// Inherited is the layers of the material that a file extends, in order.
type Inherited []Layer

// Layer is one that is inherited.
type Layer struct {
	Name     string
	Disabled bool
}

// Has reports whether a layer is inherited.
func (in Inherited) Has(name string) bool {
	return slices.ContainsFunc(in, func(l Layer) bool { return l.Name == name })
}

// unordered returns the stack as it would be with no order key.
func (s *Sheet) unordered(in Inherited) (stack []string) {
	for _, l := range in {
		stack = append(stack, l.Name)
	}
	return append(stack, slices.DeleteFunc(s.names(), in.Has)...)
}

// order returns the names under the order key, which may be a lone one.
func (s *Sheet) order() (names []string) {
	value := s.file.Get(tomledit.Root, "order")
	list, isList := value.([]any)
	if !isList {
		list = []any{value}
	}
	for _, element := range list {
		if name, ok := element.(string); ok {
			names = append(names, name)
		}
	}
	return names
}

// Stack lists the material's layers in the order that they run.
func (s *Sheet) Stack(in Inherited) []string { return arranged(s.unordered(in), s.order()) }

// arranged has those of a stack's layers that order names change places to stand in that order.
func arranged(stack, order []string) []string {
	var movers []string
	for _, name := range order {
		if slices.Contains(stack, name) && !slices.Contains(movers, name) {
			movers = append(movers, name)
		}
	}
	result := slices.Clone(stack)
	next := 0
	for i, name := range stack {
		if slices.Contains(movers, name) {
			result[i] = movers[next]
			next++
		}
	}
	return result
}

func (s *Sheet) need(layer string, in Inherited) error {
	if !slices.Contains(s.unordered(in), layer) {
		return fmt.Errorf("%s has no layer %q", s.name, layer)
	}
	return nil
}

// Add stacks a shader, by its path from the root, on top. It returns the layer's
// name, which is not among taken.
func (s *Sheet) Add(shader string, in Inherited, taken []string) (string, error) {
	taken = slices.Concat(taken, s.unordered(in))
	plain := defaultName(shader)
	stem := cmp.Or(plain, "layer")
	name := stem
	for n := 2; slices.Contains(taken, name); n++ {
		name = stem + strconv.Itoa(n)
	}
	if name == plain {
		return name, s.file.Append("shader", s.Relative(shader))
	}
	return name, s.file.Append("name", name, "shader", s.Relative(shader))
}

// Remove takes a layer out, with its values. One that is inherited can only be switched off.
func (s *Sheet) Remove(layer string, in Inherited) error {
	if err := s.need(layer, in); err != nil {
		return err
	}
	if in.Has(layer) {
		return s.Switch(layer, false, in)
	}
	stack := slices.DeleteFunc(s.Stack(in), func(name string) bool { return name == layer })
	t, _ := s.table(layer)
	if err := s.file.Remove(t); err != nil {
		return err
	}
	for _, leaf := range s.file.Leaves(tomledit.Root) {
		if !Covers(layer, nameOf("", leaf)) {
			continue
		}
		if err := s.file.Delete(tomledit.Root, leaf.Path); err != nil {
			return err
		}
	}
	if !slices.Contains(s.order(), layer) {
		return nil
	}
	return s.arrange(stack, in)
}

// Switch turns a layer on or off.
func (s *Sheet) Switch(layer string, on bool, in Inherited) error {
	if err := s.need(layer, in); err != nil {
		return err
	}
	t, err := s.ownTable(layer)
	if err != nil {
		return err
	}
	// Another shader starts an inherited layer afresh, and we cannot tell whether it is another.
	isOnAnyway := !slices.Contains(in, Layer{layer, true})
	isOffAnyway := !isOnAnyway && s.file.Get(t, "shader") == nil
	if on && !isOnAnyway || !on && !isOffAnyway {
		return s.file.Set(t, tomledit.Path{"enabled"}, tomledit.Spell(on))
	}
	if err := s.file.Delete(t, tomledit.Path{"enabled"}); err != nil {
		return err
	}
	return s.dropIfEmpty(layer)
}

// Move puts a layer at an index of the stack.
func (s *Sheet) Move(layer string, to int, in Inherited) error {
	if err := s.need(layer, in); err != nil {
		return err
	}
	stack := slices.DeleteFunc(s.Stack(in), func(name string) bool { return name == layer })
	if to < 0 || to > len(stack) {
		return fmt.Errorf("%s has no place %d for a layer", s.name, to)
	}
	return s.arrange(slices.Insert(stack, to, layer), in)
}

// arrange moves the file's own layers, and writes an order key only for what that cannot do.
func (s *Sheet) arrange(stack []string, in Inherited) error {
	if err := s.reorderTables(arranged(s.names(), slices.DeleteFunc(slices.Clone(stack), in.Has))); err != nil {
		return err
	}
	var moved []any
	for i, name := range s.unordered(in) {
		if stack[i] != name {
			moved = append(moved, stack[i])
		}
	}
	if moved == nil {
		return s.file.Delete(tomledit.Root, tomledit.Path{"order"})
	}
	return s.file.Set(tomledit.Root, tomledit.Path{"order"}, tomledit.Spell(moved))
}

// reorderTables takes the name of each table once.
func (s *Sheet) reorderTables(order []string) error {
	names := s.names()
	tables := make([]tomledit.Table, len(order))
	for i, name := range order {
		tables[i] = tomledit.Table(slices.Index(names, name))
	}
	return s.file.Reorder(tables)
}
