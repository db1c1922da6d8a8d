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
)

// densest is above the pixels per byte of any whole PNG (8,256) or JPEG.
const densest = 10000

// Header is what a file says of itself before it is decoded.
type Header struct {
	// Image is what [Decode] will give, without its Levels.
	Image
	// MayHaveAlpha is false if every texel is sure to be opaque.
	MayHaveAlpha bool
}

// ReadHeader reads the start of a file, and checks the size that it claims.
func ReadHeader(file []byte) (Header, error) {
	config, _, err := image.DecodeConfig(bytes.NewReader(file))
	switch {
	case errors.Is(err, image.ErrFormat):
		return Header{}, errors.New("not a PNG or JPEG image")
	case err != nil:
		return Header{}, damaged(err)
	}
	if err := checkSize(config.Width, config.Height); err != nil {
		return Header{}, err
	}
	if config.Width*config.Height/densest > len(file) {
		return Header{}, fmt.Errorf("the image is cut off: %d bytes cannot hold %d by %d pixels", len(file), config.Width, config.Height)
	}
	img := Image{Format: rgbaFormat(isDeep(config.ColorModel)), Width: config.Width, Height: config.Height, Layers: 1}
	if orientationOf(file).transposed {
		img.Width, img.Height = img.Height, img.Width
	}
	return Header{Image: img, MayHaveAlpha: mayHaveAlpha(file, config.ColorModel)}, nil
}

// Decode reads a whole file. A PNG or a JPEG gives one level of RGBA8, or of RGBA16
// if it has 16 bits a channel, and a photograph is turned upright.
func Decode(file []byte) (Image, error) {
	header, err := ReadHeader(file)
	if err != nil {
		return Image{}, err
	}
	decoded, _, err := image.Decode(bytes.NewReader(file))
	if err != nil {
		return Image{}, damaged(err)
	}
	stored := planeOf(decoded, header.isDeep())
	return orientationOf(file).apply(stored).image(), nil
}

func damaged(err error) error {
	if _, ok := errors.AsType[jpeg.UnsupportedError](err); ok {
		return fmt.Errorf("%w; save it again as an ordinary JPEG or a PNG", err)
	}
	return fmt.Errorf("the image is damaged or cut off: %w", err)
}

// mayHaveAlpha reports whether a file of some colour model can hold a texel that is not opaque.
func mayHaveAlpha(file []byte, model color.Model) bool {
	if model == color.NRGBAModel || model == color.NRGBA64Model {
		return true
	}
	// Any other PNG says what is transparent in a chunk before its pixels.
	chunks, isPNG := bytes.CutPrefix(file, []byte("\x89PNG\r\n\x1a\n"))
	for isPNG && len(chunks) >= 12 && string(chunks[4:8]) != "IDAT" {
		if string(chunks[4:8]) == "tRNS" {
			return true
		}
		chunks = chunks[min(12+uint64(binary.BigEndian.Uint32(chunks)), uint64(len(chunks))):]
	}
	return false
}
