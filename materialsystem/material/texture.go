package material

import (
	"errors"
	"fmt"
	"image"
	"maps"
	goreflect "reflect"
	"slices"
	"strings"

	"github.com/sinter/sinter/internal/spell"
	"github.com/sinter/sinter/materialsystem/internal/fault"
	"github.com/sinter/sinter/materialsystem/internal/source"
	"github.com/sinter/sinter/materialsystem/internal/toml"
	"github.com/sinter/sinter/materialsystem/internal/values"
	"github.com/sinter/sinter/texture"
	"github.com/sinter/sinter/vulkan/state"
)

// Texture is a texture's value with all its settings. A path or an image.Image
// alone is a value too, and so is a state.SamplerDesc; those keep the other settings.
type Texture struct {
	// Files holds paths, or the built-in "white", "black", "transparent" or "flat-normal": one
	// for a plain texture, and otherwise a cube's faces or an array's layers.
	// One KTX2 or DDS file may hold them all.
	Files []string
	// Images stands in place of Files. With neither, the picture stays as it was.
	Images []image.Image
	// SRGB, if nil, is what the shader says with @srgb or else with @color.
	SRGB      *bool
	NoMipmaps bool
	Sampler   state.SamplerDesc
	// Channel is the one that shaders read as the texture's alpha.
	Channel Channel
}

// Channel is one of an image's channels.
type Channel uint8

// The channels.
const (
	// AutoChannel is alpha or, for an @opacity texture with no use for that, the shade of grey.
	AutoChannel Channel = iota
	RedChannel
	GreenChannel
	BlueChannel
	AlphaChannel
)

// BoundTexture is the value of one texture or sampler descriptor.
type BoundTexture struct {
	// Param is the whole parameter, and Element the descriptor within it.
	Param   *Param
	Element int
	// Picture is nil for a sampler on its own.
	Picture *Picture
	Sampler state.SamplerDesc

	setting textureSetting
	given   bool
}

// textureSetting is what has been said of one descriptor, and where its files were named.
type textureSetting struct {
	Texture
	at fault.Place
	// imagesMayChange says that Images must be copied. A Definition's never change.
	imagesMayChange bool
}

func defaultSettings(p *Param) []textureSetting {
	var s textureSetting
	if p.settings != nil {
		s.Texture = *p.settings
	}
	if name, ok := p.Default.(string); ok {
		s.Files, s.at = []string{name}, fault.PlaceOf(p.Source, p.Source)
	}
	return slices.Repeat([]textureSetting{s}, p.Count)
}

// Textures returns the descriptors that a texture or a sampler of m has if it is
// given a value: a path from the root, an image.Image, a [Texture], a
// state.SamplerDesc, or for an array a slice of those. What the value does not
// say stays as m has it. Images are copied, and equal ones share a copy.
func (l *Loader) Textures(m *Material, p *Param, value any) ([]BoundTexture, error) {
	if err := p.need(ImageParam); err != nil && p.Kind != SamplerParam {
		return nil, err
	}
	settings, whole := defaultSettings(p), p
	for _, t := range m.Textures {
		if t.Param.Binding == p.Binding && t.Element < len(settings) {
			settings[t.Element], whole = t.setting, t.Param
		}
	}
	if err := setTextures(settings, p, "", value, fault.Place{}); err != nil {
		return nil, err
	}
	var (
		bound  []BoundTexture
		faults fault.List
	)
	for i, s := range settings {
		if p.Element < 0 || p.Element == i {
			s.imagesMayChange = true
			t, err := l.bind(whole, i, s, nil)
			t.setting.Images = nil // the picture has copies, and these are the caller's
			bound = append(bound, t)
			faults.Add(err)
		}
	}
	if err := faults.Err(); err != nil {
		return nil, err
	}
	return m.Replacing(bound), nil
}

// setTextures gives a value to all of a parameter's descriptors or to its one
// Element. A key such as ".wrap" picks one setting.
func setTextures(settings []textureSetting, p *Param, key string, value any, at fault.Place) error {
	if p.Element >= 0 {
		settings = settings[p.Element:][:1]
	}
	each, isList := asList(value)
	isList = isList && key == "" && len(settings) > 1
	if isList && len(each) != len(settings) {
		return fmt.Errorf("%s: it takes a list of %d, not of %d", p.Name, len(settings), len(each))
	}
	for i := range settings {
		if isList {
			value = each[i]
		}
		s := &settings[i]
		before := s.Texture
		var err error
		if key == "" {
			err = s.set(value)
		} else {
			err = s.setKey(key[1:], value)
		}
		if err == nil && p.Kind == SamplerParam && len(s.Files)+len(s.Images) > 0 {
			err = errors.New("a sampler takes no image; give it a table of filter, wrap and anisotropy")
		}
		if err != nil {
			s.Texture = before
			return values.Named(p.Name, err)
		}
		if !slices.Equal(s.Files, before.Files) || s.Images != nil {
			s.at = at
		}
	}
	return nil
}

func asList(value any) (list []any, ok bool) {
	v := goreflect.ValueOf(value)
	if v.Kind() != goreflect.Slice && v.Kind() != goreflect.Array || v.Type().Elem().Kind() == goreflect.Uint8 {
		return nil, false
	}
	for i := range v.Len() {
		list = append(list, v.Index(i).Interface())
	}
	return list, true
}

func (t *Texture) set(value any) error {
	switch value := value.(type) {
	case Texture:
		if len(value.Files)+len(value.Images) == 0 {
			value.Files, value.Images = t.Files, t.Images
		}
		*t = value
	case state.SamplerDesc:
		t.Sampler = value
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if err := t.setKey(key, value[key]); err != nil {
				return err
			}
		}
	default:
		return t.setImages(value)
	}
	return nil
}

func (t *Texture) setImages(value any) error {
	list, ok := asList(value)
	if !ok {
		list = []any{value}
	}
	var files []string
	var images []image.Image
	for _, one := range list {
		if name, ok := one.(string); ok && name != "" && !toml.IsColor(name) {
			files = append(files, name)
		} else if img, ok := one.(image.Image); ok && (goreflect.ValueOf(img).Kind() != goreflect.Pointer || !goreflect.ValueOf(img).IsNil()) {
			images = append(images, img)
		}
	}
	if len(list) == 0 || max(len(files), len(images)) < len(list) {
		return fmt.Errorf(`a texture cannot take %s; give the path of an image, "white", "black", "transparent", "flat-normal" or a table of settings (in Go, also an image.Image or a Texture)`, values.Describe(value))
	}
	t.Files, t.Images = files, images
	return nil
}

func (t *Texture) setKey(key string, value any) (err error) {
	s := &t.Sampler
	filters := map[string][]*state.Filter{"filter": {&s.Mag, &s.Min, &s.Mip}, "mag_filter": {&s.Mag}, "min_filter": {&s.Min}, "mip_filter": {&s.Mip}}
	wraps := map[string][]*state.Wrap{"wrap": {&s.WrapU, &s.WrapV, &s.WrapW}, "wrap_u": {&s.WrapU}, "wrap_v": {&s.WrapV}, "wrap_w": {&s.WrapW}}
	switch flag, isFlag := value.(bool); {
	case key == "file" || key == "faces":
		return t.setImages(value)
	case (key == "srgb" || key == "mipmaps") && !isFlag:
		err = fmt.Errorf("must be true or false, not %s", values.Describe(value))
	case key == "srgb":
		t.SRGB = &flag
	case key == "mipmaps":
		t.NoMipmaps = !flag
	case key == "channel":
		err = setWord([]*Channel{&t.Channel}, value, "auto r g b a")
	case key == "anisotropy":
		s.Anisotropy, err = toml.WholeNumber(value, 1, toml.MaxAnisotropy)
	case filters[key] != nil:
		err = setWord(filters[key], value, toml.FilterWords)
	case wraps[key] != nil:
		err = setWord(wraps[key], value, toml.WrapWords)
	default:
		return fmt.Errorf("unknown texture setting %q%s", key, spell.Choices(key, strings.Fields(toml.TextureKeys)))
	}
	if err != nil {
		return fmt.Errorf("%s %w", key, err)
	}
	return nil
}

func setWord[T ~uint8](fields []*T, value any, words string) error {
	i, err := toml.WordIndex(value, words)
	for _, field := range fields {
		*field = T(i)
	}
	return err
}

// bind reads the images of one descriptor.
func (l *Loader) bind(p *Param, element int, s textureSetting, d *source.Deps) (BoundTexture, error) {
	t := BoundTexture{Param: p, Element: element, Sampler: s.Sampler, setting: s, given: s.isGiven(p)}
	if p.Kind == SamplerParam {
		return t, nil
	}
	if s.Channel > AlphaChannel {
		return t, s.at.Errorf("%s: unknown channel %d", p.Name, s.Channel)
	}
	if n := max(len(s.Files), len(s.Images)); n > texture.MaxLayers {
		return t, s.at.Errorf("%s: %d images are over the limit of %d", p.Name, n, texture.MaxLayers)
	}
	var (
		images []*imageSource
		faults fault.List
	)
	for _, img := range s.Images {
		source, err := imageValue(img, s.imagesMayChange)
		images = append(images, source)
		if err != nil {
			faults.Addf(s.at, "%s: %w", p.Name, err)
		}
	}
	if len(s.Images) == 0 {
		for _, name := range s.Files {
			source, err := l.image(name, d)
			images = append(images, source)
			faults.Add(l.named(s.at, err))
		}
	}
	if err := faults.Err(); err != nil {
		return t, err
	}
	srgb := p.Color
	if p.settings != nil {
		override(&srgb, p.settings.SRGB)
	}
	override(&srgb, s.SRGB)
	picture, err := newPicture(p, images, srgb, !s.NoMipmaps, alphaSourceOf(p, s.Channel))
	if err != nil {
		return t, s.at.Errorf("%s: %w", p.Name, err)
	}
	picture.param = p.Name
	picture.at = s.at
	if picture.handling.source.detect {
		picture.verifyAsWhole()
	}
	t.Picture = picture
	return t, nil
}
