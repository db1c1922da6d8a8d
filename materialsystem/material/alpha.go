package material

import (
	"slices"

	"github.com/sinter/sinter/materialsystem/internal/alphaflow"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/texture"
	"github.com/sinter/sinter/vulkan/state"
)

// alphaRole is what a material does with one texture's alpha, over all its passes.
type alphaRole struct {
	cuts, blends bool
	// keepsCoverage says that the shader sees to a cut-out's coverage itself, as sampleOpacity does.
	keepsCoverage bool
}

// alphaUses traces the stage on first need, which only an image with alpha brings.
func (s *Stage) alphaUses(set uint32) map[uint32]alphaflow.Use {
	s.traced.Do(func() { s.alpha = alphaflow.Trace(s.Module, s.Entry, set) })
	return s.alpha
}

func (m *Material) alphaRole(p *Param) (role alphaRole) {
	for i := range m.Passes {
		pass := &m.Passes[i]
		for _, stage := range pass.Stages {
			if stage.Stage != reflect.StageFragment || !pass.UsesSet {
				continue
			}
			use, blend := stage.alphaUses(m.Params.Set)[p.Binding], pass.State.Blend[0]
			// Where neither the blend nor the shader multiplies by alpha, an invisible texel still adds its colour.
			scaled := blend.Enable && (blend.SrcColor == state.SrcAlpha || use.Darkens)
			role.cuts = role.cuts || use.Cuts
			role.blends = role.blends || use.Fades && (scaled || pass.State.AlphaToCoverage)
			role.keepsCoverage = role.keepsCoverage || use.ReadsFullSize
		}
	}
	return role
}

// Fit returns textures with their pictures made for what m does with their alpha.
// It is for textures that came from another version of m, or that are drawn with
// others than m's own: beside holds all that are drawn together.
//
// Alpha is data unless it cuts or blends. A colour map's is not data either if the
// same image is the mask of another texture.
func (m *Material) Fit(textures, beside []BoundTexture) []BoundTexture {
	if !slices.ContainsFunc(textures, BoundTexture.DependsOnUse) {
		return textures
	}
	masks := map[hash]alphaHandling{}
	for _, t := range beside {
		if t.DependsOnUse() && t.Picture.handling.source.mayBeAlpha() && m.alphaRole(t.Param).cuts {
			masks[t.Picture.content] = m.ownHandling(t)
		}
	}
	textures = slices.Clone(textures)
	for i, t := range textures {
		if !t.DependsOnUse() {
			continue
		}
		handling := m.ownHandling(t)
		if mask, isMask := masks[t.Picture.content]; isMask && handling == (alphaHandling{}) {
			handling = mask // all of it, so that the two share one texture on the device
		}
		textures[i].Picture = t.Picture.with(handling)
	}
	return textures
}

// DependsOnUse reports whether [Material.Fit] can change the texture's picture.
func (t BoundTexture) DependsOnUse() bool {
	return t.Picture != nil && (t.Picture.hasAlpha || t.setting.Channel != AutoChannel)
}

// ownHandling is what a texture needs, whatever is drawn with it.
func (m *Material) ownHandling(t BoundTexture) alphaHandling {
	handling := alphaHandling{source: alphaSourceOf(t.Param, t.setting.Channel)}
	switch role := m.alphaRole(t.Param); {
	case role.cuts && !role.blends && !role.keepsCoverage:
		handling.meaning = texture.Coverage
	case role.cuts || role.blends:
		handling.meaning = texture.Opacity
	}
	return handling
}

// alphaHandling says where a picture's alpha comes from, and what it means.
type alphaHandling struct {
	source  alphaSource
	meaning texture.Alpha
}

// alphaSource is the channel that becomes a picture's alpha. The zero value leaves alpha as it is.
type alphaSource struct {
	// detect looks for an opacity in the pixels.
	detect bool
	// channel is a colour channel, or AutoChannel for none.
	channel Channel
}

func alphaSourceOf(p *Param, channel Channel) alphaSource {
	if channel == AlphaChannel {
		return alphaSource{}
	}
	return alphaSource{detect: p.Opacity && channel == AutoChannel, channel: channel}
}

func (s alphaSource) mayBeAlpha() bool { return s.channel == AutoChannel }

// Replacing is [Material.Fit] for textures that an instance draws in place of some
// of m's own. An instance sets one texture at a time, so this foresees the rest: a
// mask that is still its default, or the same image as the one replaced, will follow.
func (m *Material) Replacing(textures []BoundTexture) []BoundTexture {
	if !slices.ContainsFunc(textures, BoundTexture.DependsOnUse) {
		return textures
	}
	beside := slices.Concat(m.Textures, textures)
	for _, old := range m.Textures {
		i := slices.IndexFunc(textures, func(t BoundTexture) bool { return t.Param.Binding == old.Param.Binding && t.Element == old.Element })
		if i < 0 || old.Picture == nil || !textures[i].Picture.SRGB {
			continue
		}
		for j, mask := range m.Textures {
			if mask.Picture != nil && mask.Param.Opacity && (!mask.IsGiven() || mask.Picture.content == old.Picture.content) {
				beside[j].Picture = textures[i].Picture
			}
		}
	}
	return m.Fit(textures, beside)
}
