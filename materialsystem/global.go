package materialsystem

import "github.com/sinter/sinter/materialsystem/material"

// SetGlobal gives a value to a uniform or a texture that is marked @global, for
// every material, from the next [System.BeginFrame] on. The name is bare, such as
// "rain" or "wind.x", and the value is as for [Instance.Set].
//
// A uniform costs the same however many materials read it. Another texture costs
// the next BeginFrame a new descriptor set for each that holds it; the same
// *vulkan.Texture again costs nothing. Raw handles always count as another
// texture, since a driver may give a new view the handle of a destroyed one.
//
// The value outlasts reloads and materials. While no open material declares the
// name it is kept unchecked; if it then does not fit, [Event.Unplaced] names it.
// So it does, once, if an open material declares nearly that name.
func (s *System) SetGlobal(name string, value any) error {
	return s.readingFiles(func() error { return s.store.SetGlobal(name, value, s.files) })
}

// ResetGlobal undoes SetGlobal for a name and its parts: they have their defaults again.
func (s *System) ResetGlobal(name string) error {
	if err := s.lifetime.enter(); err != nil {
		return err
	}
	defer s.lifetime.leave()
	return s.store.ResetGlobal(name)
}

// GetGlobal returns the newest value of a global uniform, as [Instance.Get] would.
func (s *System) GetGlobal(name string) (any, error) { return s.store.GetGlobal(name) }

// Global describes a global, for an editor.
type Global struct {
	Name string
	// Param has its type, default and range. It is nil while no open material declares it.
	Param *material.Param
	// IsSet says that SetGlobal has given it, or a part of it, a value.
	IsSet bool
	// Materials counts the open ones that declare it.
	Materials int
}

// Globals lists, by name, those that an open material declares or that have been set.
func (s *System) Globals() []Global {
	var list []Global
	for _, g := range s.store.Globals() {
		list = append(list, Global(g))
	}
	return list
}
