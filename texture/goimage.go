package texture

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	_ "image/png" // for image.Decode

	_ "golang.org/x/image/bmp" // for image.Decode
	"golang.org/x/image/tiff"
	_ "golang.org/x/image/webp" // for image.Decode
)

// densest is above the pixels per byte of any whole file of a format.
var densest = map[string]int{"png": 10000, "jpeg": 10000, "bmp": 8}

func isGoImage(file []byte) bool {
	_, name, _ := image.DecodeConfig(bytes.NewReader(file))
	return name != ""
}

func readGoHeader(file []byte) (Header, error) {
	config, name, err := image.DecodeConfig(bytes.NewReader(file))
	if err != nil {
		return Header{}, damaged(err)
	}
	if err := checkSize(config.Width, config.Height); err != nil {
		return Header{}, err
	}
	img := Image{Format: rgbaFormat(isDeep(config.ColorModel)), Width: config.Width, Height: config.Height, Layers: 1}
	if most, isBounded := densest[name]; isBounded {
		err = checkDensity(file, img.Width, img.Height, most)
	} else {
		err = checkExpansion(file, img.levelSize(0))
	}
	if err != nil {
		return Header{}, err
	}
	if orientationOf(file).transposed {
		img.Width, img.Height = img.Height, img.Width
	}
	return Header{Image: img, MayHaveAlpha: mayHaveAlpha(file, name, config.ColorModel)}, nil
}

func decodeGoImage(file []byte) (Image, error) {
	header, err := readGoHeader(file)
	if err != nil {
		return Image{}, err
	}
	decoded, name, err := image.Decode(bytes.NewReader(file))
	if err != nil {
		return Image{}, damaged(err)
	}
	if err := checkSize(decoded.Bounds().Dx(), decoded.Bounds().Dy()); err != nil {
		return Image{}, err
	}
	if name == "webp" {
		decoded = webpColors(decoded)
	}
	stored := planeOf(decoded, header.isDeep())
	return orientationOf(file).apply(stored).image(), nil
}

func damaged(err error) error {
	if _, ok := errors.AsType[jpeg.UnsupportedError](err); ok {
		return fmt.Errorf("%w; save it again as an ordinary JPEG or a PNG", err)
	}
	if _, ok := errors.AsType[tiff.UnsupportedError](err); ok {
		return fmt.Errorf("%w; save it again as a TIFF of 8 or 16 bits, or as a PNG", err)
	}
	return fmt.Errorf("the image is damaged or cut off: %w", err)
}

// mayHaveAlpha reports whether a file of some format and colour model can hold a texel that is not opaque.
func mayHaveAlpha(file []byte, format string, model color.Model) bool {
	switch {
	case model == color.NRGBAModel || model == color.NRGBA64Model:
		return true
	case format == "jpeg":
		return false
	case format != "png":
		return model != color.GrayModel && model != color.Gray16Model && model != color.YCbCrModel
	}
	// Any other PNG says what is transparent in a chunk before its pixels.
	const signatureBytes = 8
	chunks := file[signatureBytes:]
	for len(chunks) >= 12 && string(chunks[4:8]) != "IDAT" {
		if string(chunks[4:8]) == "tRNS" {
			return true
		}
		chunks = chunks[min(12+uint64(binary.BigEndian.Uint32(chunks)), uint64(len(chunks))):]
	}
	return false
}
