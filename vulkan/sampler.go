package vulkan

import (
	"cmp"
	"fmt"

	"github.com/sinter/sinter/internal/vk"
	"github.com/sinter/sinter/vulkan/state"
)

// SamplerDesc describes a sampler. Its constants are in package state.
type SamplerDesc = state.SamplerDesc

// Sampler returns the VkSampler for desc. Equal descriptions share one, which
// lasts as long as the device.
func (d *Device) Sampler(desc SamplerDesc) (uint64, error) {
	if max(desc.Min, desc.Mag, desc.Mip) > state.Nearest || max(desc.WrapU, desc.WrapV, desc.WrapW) > state.ClampToBorder || desc.Border > state.WhiteBorder || desc.Compare > state.Always {
		return 0, fmt.Errorf("sampler: %+v holds an unknown setting", desc)
	}
	if desc.Anisotropy = min(desc.Anisotropy, int(d.limits.MaxSamplerAnisotropy)); desc.Anisotropy < 2 || !d.Has("samplerAnisotropy") {
		desc.Anisotropy = 0
	}
	d.sharedMu.Lock()
	defer d.sharedMu.Unlock()
	if sampler, ok := d.samplers[desc]; ok {
		return sampler, nil
	}
	if err := cmp.Or(
		checkLimit("another sampler", "maxSamplerAllocationCount", len(d.samplers)+1, d.limits.MaxSamplerAllocationCount),
		d.needIf(d.partial() && desc.Compare != 0, "a comparison sampler", "mutableComparisonSamplers"),
	); err != nil {
		return 0, err
	}
	var a vk.Arena
	defer a.Free()
	info := vk.Put(&a, vk.SamplerCreateInfo{
		MagFilter: vk.Bool(desc.Mag == state.Linear), MinFilter: vk.Bool(desc.Min == state.Linear), MipmapMode: vk.Bool(desc.Mip == state.Linear),
		AddressModeU: uint32(desc.WrapU), AddressModeV: uint32(desc.WrapV), AddressModeW: uint32(desc.WrapW),
		AnisotropyEnable: vk.Bool(desc.Anisotropy != 0), MaxAnisotropy: float32(desc.Anisotropy),
		CompareEnable: vk.Bool(desc.Compare != 0), CompareOp: compareOp(desc.Compare, state.Never), MaxLod: vk.LOD_CLAMP_NONE,
		BorderColor: [...]uint32{vk.BORDER_COLOR_FLOAT_TRANSPARENT_BLACK, vk.BORDER_COLOR_FLOAT_OPAQUE_BLACK, vk.BORDER_COLOR_FLOAT_OPAQUE_WHITE}[desc.Border],
	})
	if desc.NoMips {
		// A clamp of 0 would always choose the magnification filter.
		info.MipmapMode, info.MaxLod = vk.SAMPLER_MIPMAP_MODE_NEAREST, 0.25
	}
	sampler, err := create(d.vk.CreateSampler, info)
	if err != nil {
		return 0, fmt.Errorf("sampler: %w", err)
	}
	d.label(vk.OBJECT_TYPE_SAMPLER, sampler, fmt.Sprintf("%+v", desc))
	d.samplers[desc] = sampler
	return sampler, nil
}
