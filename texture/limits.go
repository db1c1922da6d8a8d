package texture

import (
	"errors"
	"fmt"
)

// Limits on what is read, converted and stacked.
const (
	MaxSide   = 16384
	MaxLayers = 2048
	// MaxPixels and MaxBytes are for the largest level, with all its layers.
	MaxPixels = 1 << 28
	MaxBytes  = 2 << 30
)

// A file may expand to freeExpansion bytes whatever its size, as a flat colour does.
// Beyond that it may grow by mostExpansion times, which no painted image comes near.
const (
	freeExpansion = 256 << 20
	mostExpansion = 1000
)

var (
	errNoLevels = errors.New("the image has no levels")
	errCutOff   = errors.New("the image is cut off")
)

func checkSize(width, height int) error {
	switch {
	case width < 1 || height < 1:
		return errors.New("the image has no pixels")
	case width > MaxSide || height > MaxSide:
		return fmt.Errorf("the image is %d by %d pixels, over the limit of %d a side", width, height, MaxSide)
	}
	return nil
}

// checkLimits is Check for an image from outside.
func (img Image) checkLimits() error {
	if err := checkSize(img.Width, img.Height); err != nil {
		return err
	}
	if img.Layers > MaxLayers || img.Layers*img.Width*img.Height > MaxPixels {
		return fmt.Errorf("%d images of %d by %d are over the limit of %d layers or %d pixels", img.Layers, img.Width, img.Height, MaxLayers, MaxPixels)
	}
	if size := img.levelSize(0); size > MaxBytes {
		return fmt.Errorf("%s take %d MiB, over the limit of %d MiB", img.describe(), size>>20, MaxBytes>>20)
	}
	return img.Check()
}

// checkExpansion refuses a small file that would fill the memory.
func checkExpansion(file []byte, expanded int) error {
	if expanded > freeExpansion && expanded/mostExpansion > len(file) {
		return fmt.Errorf("a file of %d bytes claims to hold %d MiB, over the limit of %d MiB or %d times its size",
			len(file), expanded>>20, freeExpansion>>20, mostExpansion)
	}
	return nil
}

// checkDensity refuses a file that is too short for its pixels, in a format that
// packs at most some number of them into a byte.
func checkDensity(file []byte, width, height, densest int) error {
	if width*height/densest > len(file) {
		return fmt.Errorf("%w: %d bytes cannot hold %d by %d pixels", errCutOff, len(file), width, height)
	}
	return nil
}
