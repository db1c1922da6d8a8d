package store

import (
	"slices"
	"strings"

	"github.com/sinter/sinter/materialsystem/internal/values"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/vulkan"
)

// choice is a value of an instance that is not among its uniforms: a texture, a
// sampler, a buffer, or anything that the material has no place for at present.
// It never changes; a reload makes another with the same id.
type choice struct {
	id   uint64
	name string
	// value is kept if it may have to be read again: it names files, or has had no place yet.
	value any
	// named holds the pictures of such a value, so that their files stay known and watched.
	named []material.BoundTexture
	// param is what the descriptors were made for, or nil if it has never had a place.
	param *material.Param
	// placed says that the version which it belongs to has that parameter.
	placed      bool
	descriptors descriptors
	// content is nil unless it is a storage buffer of ours.
	content *content
	// samplerOnly choices lie over the image of another with the same name.
	samplerOnly bool
	// unfinished says that making it right needs an image read or decoded, which was not allowed.
	unfinished bool
	// inherited says that it was set on the material, and not on an instance.
	inherited bool
}

// unplaced returns a choice that only keeps a value.
func (s *Store) unplaced(name string, value any) *choice {
	_, isSampler := value.(vulkan.SamplerDesc)
	return &choice{id: s.serial.Add(1), name: name, value: value, samplerOnly: isSampler}
}

// isLoading reports whether the choice has a place but no image to put there yet.
func (c *choice) isLoading() bool { return c.unfinished && c.param == nil }

// sameAs reports whether two choices of one id draw the same.
func (c *choice) sameAs(other *choice) bool {
	return c.placed == other.placed && c.unfinished == other.unfinished && c.descriptors.equal(other.descriptors)
}

// replaces reports whether setting c leaves nothing of an older choice.
func (c *choice) replaces(older *choice) bool {
	if !covers(c.name, older.name) || c.inherited != older.inherited {
		return false
	}
	statesSampler := len(c.descriptors) > 0 && c.descriptors[0].Resource.Sampler != 0
	return c.samplerOnly == older.samplerOnly || older.samplerOnly && statesSampler
}

// over returns older choices with c set after them.
func (c *choice) over(older []*choice) []*choice {
	return append(without(older, c.replaces), c)
}

// without returns a new list, since lists of choices are shared.
func without(choices []*choice, drop func(*choice) bool) []*choice {
	return slices.DeleteFunc(slices.Clone(choices), drop)
}

// covers reports whether a name is another, or that of a part of it.
func covers(whole, name string) bool {
	rest, found := strings.CutPrefix(name, whole)
	return found && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

func retainChoices(choices []*choice) {
	for _, c := range choices {
		c.descriptors.retain()
	}
}

func releaseChoices(choices []*choice) {
	for _, c := range choices {
		c.descriptors.release()
	}
}

// Images gives a texture's descriptors for a value, reading whatever files it names.
// A *material.Loader is one.
type Images interface {
	Textures(m *material.Material, p *material.Param, value any) ([]material.BoundTexture, error)
}

// chooser makes choices and selections for one version of a material.
type chooser struct {
	store   *Store
	version *Version
	// images is nil on the render thread, which must not read or decode. Whatever
	// would have to is then marked as unfinished.
	images Images
	// isGlobal says that the choices are the system's, which alone can set a global.
	isGlobal bool
}

// needsImages reports whether choosing a value would ask chooser.images.
func needsImages(p *material.Param, value any) bool {
	_, isHosts := hostResources(p, value)
	_, isSampler := value.(vulkan.SamplerDesc)
	if isHosts || isSampler && takesSampler(p) {
		return false
	}
	return p.Kind != material.ConstantParam && p.Kind != material.BufferParam
}

func takesSampler(p *material.Param) bool {
	return p.Descriptor == reflect.CombinedImageSampler || p.Descriptor == reflect.Sampler
}

// choose makes the descriptors for a value of a parameter that is not a uniform,
// but not the buffer for data. The caller releases them.
func (c chooser) choose(p *material.Param, value any) (ch *choice, err error) {
	s := c.store
	ch = &choice{id: s.serial.Add(1), name: p.Name, param: p, placed: true}
	resources, isHosts := hostResources(p, value)
	sampler, isSampler := value.(vulkan.SamplerDesc)
	switch buffer := values.BufferOf(p); {
	case p.Kind == material.ConstantParam:
		err = p.Encode(nil, value) // which says why not
	case buffer.IsPart(): // it waits for [Instance.placeWaiting]
		ch.value = value
		_, err = buffer.Prepare(value)
	case isHosts:
		ch.descriptors, err = describeHosts(p, resources, s.epochOf(value))
	case isSampler && takesSampler(p):
		err = c.chooseSampler(ch, sampler)
	case p.Kind == material.BufferParam:
		ch.content = &content{ownsLength: true}
		_, ch.content.isRaw = value.([]byte)
		ch.content.Data, err = p.EncodeBuffer(value)
	default:
		err = c.chooseImages(ch, value)
	}
	if err != nil {
		return nil, err
	}
	return ch, nil
}

func (c chooser) chooseSampler(ch *choice, desc vulkan.SamplerDesc) error {
	sampler, err := c.store.sampler(desc)
	if err != nil {
		return err
	}
	ch.descriptors = spread(ch.param, vulkan.Resource{Sampler: sampler})
	ch.samplerOnly = true
	return nil
}

func (c chooser) chooseImages(ch *choice, value any) error {
	textures, err := c.images.Textures(c.version.Linked, ch.param, value)
	if err != nil {
		return err
	}
	ch.descriptors, err = c.store.describeTextures(textures)
	if err != nil {
		return err
	}
	var statesSampler bool
	ch.value, statesSampler = keptValue(value)
	if ch.value != nil {
		ch.named = textures
	}
	if !statesSampler {
		for i := range ch.descriptors {
			ch.descriptors[i].Resource.Sampler = 0 // so it follows the material's
		}
	}
	return nil
}

// giveBuffer gives a choice of data a buffer of its own, if it needs one.
func (s *Store) giveBuffer(ch *choice) error {
	if ch.content == nil {
		return nil
	}
	d, err := s.describeBuffer(bufferKey{owner: s.serial.Add(1)}, ch.param, ch.content.Data)
	if err != nil {
		return err
	}
	ch.descriptors = descriptors{d}
	ch.content.buffer = d.claim.(*bufferClaim)
	return nil
}
