package materialsystem

import (
	"errors"

	"github.com/sinter/sinter/materialsystem/internal/store"
	"github.com/sinter/sinter/materialsystem/material"
)

// Instance is a material with its own values. It starts with the material's, and
// follows those through reloads for every parameter that it has not set.
//
// Its methods may be called concurrently, even while it is being bound. What
// they change is drawn from the next [System.BeginFrame] on.
type Instance struct {
	stored   store.Instance
	material *Material
}

// Material returns the material that it is an instance of.
func (in *Instance) Material() *Material { return in.material }

// Drawn returns the version that [Pass.Bind] draws for the instance: its material's,
// or while that is loading its fallback's, or nil. Like Bind, it must not overlap
// [System.BeginFrame].
func (in *Instance) Drawn() *material.Material {
	version := in.stored.StandIn().Material().Version()
	if version == nil {
		return nil
	}
	return version.Linked
}

// Close gives the instance up. The current frame may still bind it.
func (in *Instance) Close() { in.stored.Close() }

// Set gives a parameter a value, by a name such as "rust.amount" or
// "rust.spots[2].radius". The value is copied, and after an error nothing has changed.
//
//   - A uniform takes what [material.Param.Encode] does.
//   - A texture takes a path, an image.Image, a [material.Texture] or a
//     [vulkan.SamplerDesc]. The image is decoded here, on the caller's goroutine.
//   - A storage buffer takes what [material.Param.EncodeBuffer] does. A part of one,
//     such as "skin.joints[3]", takes what a uniform of its type would, or its bytes.
//     Only that part is uploaded, and the rest goes on following the material.
//   - Any descriptor takes the host's own: a [vulkan.Resource] or a slice of them,
//     a *vulkan.Texture or a *vulkan.Buffer. The host keeps it alive until the
//     frames that drew with it have completed.
//
// While the material is loading in the background, the value is kept unchecked
// and uncopied. If it then does not fit, [Event.Unplaced] names it.
func (in *Instance) Set(name string, value any) error {
	return in.material.system.set(&in.stored, name, value)
}

func (s *System) set(in *store.Instance, name string, value any) error {
	for {
		outcome, err := in.SetUniform(name, value)
		switch outcome {
		case store.Kept:
			s.reloader.Kept(in.Material(), name, value)
		case store.NotUniform:
			err = s.readingFiles(func() error { return in.Choose(name, value, s.files) })
		}
		if !errors.Is(err, store.ErrChanged) {
			return err
		}
	}
}

// readingFiles makes a call that sets a value, which may name files.
func (s *System) readingFiles(set func() error) error {
	if err := s.lifetime.enter(); err != nil {
		return err
	}
	defer s.lifetime.leave()
	edits := s.files.Edits()
	err := set()
	if err == nil && edits != s.files.Edits() { // that edit's job may have missed the value
		s.reloader.Refresh()
	}
	return err
}

// Get returns the newest value of a uniform, as [material.Param.Decode] gives it,
// of a constant, of a global uniform, or of a storage buffer or a part of one. It
// does not see what shaders have written.
func (in *Instance) Get(name string) (any, error) { return in.stored.Get(name) }

// Reset undoes Set for a name and its parts: they follow the material again.
func (in *Instance) Reset(name string) error { return in.material.system.reset(&in.stored, name) }

func (s *System) reset(in *store.Instance, name string) error {
	if err := s.lifetime.enter(); err != nil {
		return err
	}
	defer s.lifetime.leave()
	return in.Reset(name, s.files)
}

// Handle sets one uniform or storage buffer of a material's instances, or a part of
// one, from a Go type, with no look-up and no allocation. It follows the name through reloads; while the name
// is gone or T does not fit, Set says so. It may be used concurrently.
type Handle[T any] struct{ stored store.Handle[T] }

// Lookup returns the handle of a name, or an error that says what would fit.
// If the material is still loading, its first Set afterwards does the checking.
func Lookup[T any](m *Material, name string) (*Handle[T], error) {
	h := new(Handle[T])
	if err := h.stored.Init(m.stored, name); err != nil {
		return nil, err
	}
	return h, nil
}

// Set is [Instance.Set] for an instance of the handle's material.
func (h *Handle[T]) Set(in *Instance, value T) error { return h.stored.Set(&in.stored, value) }
