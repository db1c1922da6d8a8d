package vulkan

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/sinter/sinter/internal/vk"
)

// CopyImage copies the largest level of one 2D texture, such as a render target's,
// to that of another, and filters the other's remaining levels from it. Colours
// are scaled and converted; depth must keep its size and format.
//
// Call it outside a pass. It follows all earlier commands, and later ones see the result.
func (r *Recorder) CopyImage(to, from *Texture) error {
	err := r.checkImageCopy(to, from)
	if err != nil {
		return fmt.Errorf("copy texture %q to %q: %w", from.name, to.name, err)
	}
	if r.uploadBeforePasses {
		// A new texture is cleared by its upload, which must not come after the copy.
		err = r.dev.RecordUploads(r.cmd)
		if err != nil {
			return err
		}
	}
	const source, target = vk.IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, vk.IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL
	from.transition(r.cmd, 0, 1, from.layout, source)
	to.transition(r.cmd, 0, to.levels, vk.IMAGE_LAYOUT_UNDEFINED, target)
	if to.hasTexelsOf(from) {
		region := vk.ImageCopy{SrcSubresource: from.level(0), DstSubresource: to.level(0), Extent: from.extent(0)}
		r.vk.CmdCopyImage(r.cmd, from.image, source, to.image, target, 1, &region)
	} else {
		region := vk.ImageBlit{SrcSubresource: from.level(0), DstSubresource: to.level(0)}
		region.SrcOffsets[1] = vk.Offset3D{X: int32(from.width), Y: int32(from.height), Z: 1}
		region.DstOffsets[1] = vk.Offset3D{X: int32(to.width), Y: int32(to.height), Z: 1}
		filter := vk.Bool(r.dev.CanFilter(from.format)) * vk.FILTER_LINEAR
		r.vk.CmdBlitImage(r.cmd, from.image, source, to.image, target, 1, &region, filter)
	}
	from.transition(r.cmd, 0, 1, source, from.layout)
	to.finishLevels(r.cmd, 1)
	return nil
}

func (t *Texture) hasTexelsOf(other *Texture) bool {
	return t.format == other.format && t.extent(0) == other.extent(0)
}

func (r *Recorder) checkImageCopy(to, from *Texture) error {
	d := r.dev
	err := cmp.Or(to.usableOn(d), from.usableOn(d), to.checkCopy(0), from.checkCopy(0))
	const color = vk.IMAGE_ASPECT_COLOR_BIT
	areColors := aspectsOf(to.format) == color && aspectsOf(from.format) == color
	switch {
	case err != nil:
		return err
	case r.pass != nil:
		return errors.New("a pass is in progress; end it first")
	case to == from:
		return errors.New("they are one texture")
	case to.kind != Texture2D || from.kind != Texture2D:
		return errors.New("both must be 2D")
	case !areColors && (!to.hasTexelsOf(from) || to.levels > 1):
		return errors.New("depth is copied only to one level of the same size and format")
	case classOf(to.format) != classOf(from.format):
		return fmt.Errorf("format %v cannot be converted to %v", from.format, to.format)
	}
	const read, write = vk.FORMAT_FEATURE_BLIT_SRC_BIT, vk.FORMAT_FEATURE_BLIT_DST_BIT
	if !to.hasTexelsOf(from) {
		err = cmp.Or(d.needFormat(from.format, read, "converting from"), d.needFormat(to.format, write, "converting to"))
	}
	if to.levels > 1 {
		err = cmp.Or(err, d.needFormat(to.format, read|write, "generating mip levels"))
	}
	return err
}
