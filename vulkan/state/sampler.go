package state

// Filter says how texels are blended.
type Filter uint8

// The filters.
const (
	Linear Filter = iota
	Nearest
)

// Wrap is a VkSamplerAddressMode.
type Wrap uint8

// What lies outside a texture.
const (
	Repeat Wrap = iota
	Mirror
	Clamp
	ClampToBorder
)

// Border is the colour outside a texture under [ClampToBorder].
type Border uint8

// The borders.
const (
	TransparentBorder Border = iota
	BlackBorder
	WhiteBorder
)

// SamplerDesc describes a sampler. The zero value is trilinear and repeats.
type SamplerDesc struct {
	Min, Mag, Mip       Filter
	NoMips              bool // read only the largest level
	WrapU, WrapV, WrapW Wrap
	Border              Border
	// Anisotropy is the most samples to take. It is lowered to what the device allows.
	Anisotropy int
	// Compare, if set, makes a comparison sampler, as shadow maps use.
	Compare Compare
}
