package inspect

import (
	"bytes"
	"context"
	"encoding/hex"
	"fmt"
	"image"
	"image/png"
	"slices"
	"strconv"

	"golang.org/x/image/draw"

	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/texture"
	"github.com/sinter/sinter/vulkan/state"
)

const (
	smallestPicture, largestPicture = 16, 1024
	thumbnailSize                   = 128
)

func (in *Inspector) picture(ctx context.Context, r request) (pngFile, error) {
	m, err := in.material(r)
	if err != nil {
		return pngFile{}, err
	}
	var img image.Image
	if in.options.Picture != nil {
		side := func(name string) int {
			pixels, _ := strconv.Atoi(r.URL.Query().Get(name))
			return min(max(pixels, smallestPicture), largestPicture)
		}
		img, err = in.options.Picture(ctx, m, image.Pt(side("width"), side("height")))
	}
	switch {
	case err != nil:
		return pngFile{}, err
	case img == nil:
		return pngFile{}, fmt.Errorf("a picture of %s is %w", m.Name(), errNotFound)
	}
	return encode(img)
}

func encode(img image.Image) (pngFile, error) {
	var file bytes.Buffer
	encoder := png.Encoder{CompressionLevel: png.NoCompression} // it goes no further than loopback, and the time is the game's
	err := encoder.Encode(&file, img)
	return pngFile{data: file.Bytes()}, err
}

// textureThumbnail also finds the images that have no file of their own.
func (in *Inspector) textureThumbnail(ctx context.Context, r request) (pngFile, error) {
	m, err := in.material(r)
	if err != nil {
		return pngFile{}, err
	}
	var textures []material.BoundTexture
	if linked := m.Next(); linked != nil {
		textures = linked.Textures
	}
	i := slices.IndexFunc(textures, func(t material.BoundTexture) bool {
		return t.Picture != nil && hex.EncodeToString(t.Picture.Key[:]) == r.PathValue("key")
	})
	if i < 0 {
		return pngFile{}, fmt.Errorf("the texture is %w", errNotFound)
	}
	file, err := in.thumbnail(ctx, func() (texture.Image, error) { return textures[i].Picture.Pixels(false) })
	file.isLasting = true
	return file, err
}

func (in *Inspector) fileThumbnail(ctx context.Context, r request) (pngFile, error) {
	return in.thumbnail(ctx, func() (texture.Image, error) {
		data, err := in.system.ReadFile(r.URL.Query().Get("file"))
		if err != nil {
			return texture.Image{}, err
		}
		return texture.Decode(data)
	})
}

func (in *Inspector) thumbnail(ctx context.Context, decode func() (texture.Image, error)) (pngFile, error) {
	select {
	case in.decoding <- struct{}{}:
		defer func() { <-in.decoding }()
	case <-ctx.Done():
		return pngFile{}, ctx.Err()
	}
	img, err := decode()
	if err != nil {
		return pngFile{}, err
	}
	img, err = firstLayerNear(img, thumbnailSize).WithFormat(state.RGBA8)
	if err != nil {
		return pngFile{}, err
	}
	full := &image.NRGBA{Pix: img.Levels[0], Stride: 4 * img.Width, Rect: image.Rect(0, 0, img.Width, img.Height)}
	longest := max(img.Width, img.Height, thumbnailSize)
	small := image.NewNRGBA(image.Rect(0, 0, max(img.Width*thumbnailSize/longest, 1), max(img.Height*thumbnailSize/longest, 1)))
	draw.BiLinear.Scale(small, small.Rect, full, full.Rect, draw.Src, nil)
	return encode(small)
}

// firstLayerNear returns the smallest level that is at least some size, as a plain image.
func firstLayerNear(img texture.Image, size int) texture.Image {
	level := 0
	for level+1 < len(img.Levels) && max(img.Width, img.Height)>>(level+1) >= size {
		level++
	}
	width, height, layers := img.Extent(level)
	data := img.Levels[level]
	return texture.Image{
		Kind: state.Texture2D, Format: img.Format, Swizzle: img.Swizzle,
		Width: width, Height: height, Layers: 1, Levels: [][]byte{data[:len(data)/layers]},
	}
}
