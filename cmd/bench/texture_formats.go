//go:build peers

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/sinter/sinter/internal/testkit/texfile"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/texture"
	"github.com/sinter/sinter/vulkan"
	"github.com/sinter/sinter/vulkan/state"
)

// artAsBC7 returns every level of the art, with each block in the colour of its first texel.
func artAsBC7() (levels [][]byte) {
	img := art(0)
	for side := artSide; side > 0; side /= 2 {
		var blocks []byte
		for y := 0; y < side; y += 4 {
			for x := 0; x < side; x += 4 {
				c := img.NRGBAAt(x*artSide/side, y*artSide/side)
				blocks = append(blocks, texfile.BC7(c.R, c.G, c.B, c.A)...)
			}
		}
		levels = append(levels, blocks)
	}
	return levels
}

// TextureFormats times a material's whole load, from the disk to the device, with a compressed image.
func (b *bench) TextureFormats() error {
	r := row{"load a texture", "Go", "2048x2048 BC7 KTX2"}
	if !b.wants(r) {
		return nil
	}
	images, err := artFiles(1)
	if err != nil {
		return err
	}
	levels := artAsBC7()
	files := map[string][]byte{
		"art.png":  images[0],
		"art.ktx2": texfile.KTX2{Format: state.BC7, Width: artSide, Height: artSide, Levels: levels}.Bytes(),
	}
	for name, file := range crowdFiles() {
		files[name] = file.Data
	}
	for name, data := range files {
		if _, err := b.writeFile("formats/"+name, data); err != nil {
			return err
		}
	}
	dir := filepath.Join(b.scratch, "formats")
	return onStand(vulkan.Config{}, func(s *stand) error {
		system, err := materialsystem.New(s.device, os.DirFS(dir), materialsystem.Options{Compiler: s.compiler})
		if err != nil {
			return err
		}
		defer system.Close()
		return b.compare(r, call(s.loadingImage(system, dir, "art.ktx2")),
			peer{"its PNG", call(s.loadingImage(system, dir, "art.png")), faster(30)},
			peer{"os.ReadFile and NewTexture", call(func() error { return s.uploadByHand(filepath.Join(dir, "art.ktx2"), levels) }), within(2)})
	})
}

// loadingImage returns a load that gives the file another name each time, so that nothing of it is remembered.
func (s *stand) loadingImage(system *materialsystem.System, dir, name string) func() error {
	loads := 0
	return func() error {
		loads++
		fresh := fmt.Sprint(loads, name)
		if err := os.Link(filepath.Join(dir, name), filepath.Join(dir, fresh)); err != nil {
			return err
		}
		before := s.device.Stats().UploadedBytes
		m, err := system.Link(context.Background(), mapped("one", fresh))
		if err != nil {
			return err
		}
		err = s.device.Submit(system.BeginFrame)
		if err == nil && s.device.Stats().UploadedBytes-before < artSide*artSide {
			err = errors.New("the image was not uploaded")
		}
		m.Close()
		return errors.Join(err, s.device.Submit(system.BeginFrame))
	}
}

// uploadByHand knows that the file ends in levels of some sizes, the largest last.
func (s *stand) uploadByHand(path string, like [][]byte) error {
	file, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	desc := vulkan.TextureDesc{Format: state.BC7, Width: artSide, Height: artSide}
	for _, level := range like {
		start := len(file) - len(level)
		desc.Levels = append(desc.Levels, file[start:])
		file = file[:start]
	}
	t, err := s.device.NewTexture(desc)
	if err != nil {
		return err
	}
	idle := func(*vulkan.Recorder) error { return nil }
	err = s.device.Submit(idle)
	t.Close()
	return errors.Join(err, s.device.Submit(idle))
}

// TextureMipmaps times the making of mipmaps against the decoding of the same PNG.
func (b *bench) TextureMipmaps() error {
	for _, c := range []struct {
		name   string
		format state.Format
		alpha  texture.Alpha
	}{
		{"linear", state.RGBA8, texture.Data},
		{"sRGB", state.RGBA8SRGB, texture.Data},
		{"sRGB cut-out", state.RGBA8SRGB, texture.Coverage},
	} {
		if err := b.mipmaps(row{"make mipmaps", "Go", "2048x2048, " + c.name}, c.format, c.alpha); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) mipmaps(r row, format state.Format, alpha texture.Alpha) error {
	if !b.wants(r) {
		return nil
	}
	picture := art(0)
	for at := range artSide * artSide {
		if alpha != texture.Data && (at%artSide/37+at/artSide/37)%2 == 0 {
			picture.Pix[4*at+3] = 0
		}
	}
	file, err := asPNG(picture)
	if err != nil {
		return err
	}
	img, err := texture.Convert(picture)
	if err != nil {
		return err
	}
	img.Format = format
	filter := call(func() error {
		_, err := img.WithMipmaps(alpha, 0)
		return err
	})
	decode := call(func() error {
		_, err := texture.Decode(file)
		return err
	})
	return b.compare(r, filter, peer{"decoding its PNG", decode, within(1)})
}
