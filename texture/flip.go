package texture

import (
	"fmt"
	"slices"

	"github.com/sinter/sinter/vulkan/state"
)

// flips says along which axes a file's levels are stored backwards.
type flips struct{ x, y, z bool }

// check refuses what could only be turned by compressing it again.
func (f flips) check(img Image, levels int) error {
	if !img.Format.IsCompressed() || !f.x && !f.y {
		return nil
	}
	canFlip := !f.x && rowFields(img.Format) != nil
	for level := range levels {
		_, height, _ := img.Extent(level)
		canFlip = canFlip && (height < blockSide || height%blockSide == 0)
	}
	if canFlip {
		return nil
	}
	return fmt.Errorf("its KTXorientation does not start at the top left, and %s cannot be turned; "+
		"encode it again with that origin, as `ktx create` does by default", img.describe())
}

func (f flips) apply(img Image) Image {
	if f == (flips{}) {
		return img
	}
	img = img.Clone()
	for level, data := range img.Levels {
		width, height, _ := img.Extent(level)
		rowSize, layerSize := img.Format.Size(width, 1), img.Format.Size(width, height)
		if f.x {
			reverseWithin(data, rowSize, img.Format.Block().Bytes)
		}
		if f.y {
			reverseWithin(data, layerSize, rowSize)
			flipBlocks(data, img.Format, min(height, blockSide))
		}
		if f.z && img.Kind == state.Texture3D {
			reverseWithin(data, len(data), layerSize)
		}
	}
	return img
}

// reverseWithin reverses the order of the parts of each run of data, in place.
func reverseWithin(data []byte, runSize, partSize int) {
	held := make([]byte, partSize)
	for run := range slices.Chunk(data, runSize) {
		for len(run) > partSize {
			first, last := run[:partSize], run[len(run)-partSize:]
			copy(held, first)
			copy(first, last)
			copy(last, held)
			run = run[partSize : len(run)-partSize]
		}
	}
}
