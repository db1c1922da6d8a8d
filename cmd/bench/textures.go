//go:build peers

package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing/fstest"
	"time"

	"github.com/sinter/sinter/internal/vk"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/texture"
	"github.com/sinter/sinter/vulkan"
)

const (
	artSide  = 2048
	artBytes = 4 * artSide * artSide
	// frameBudget is the most that one BeginFrame may take.
	frameBudget = 5 * time.Millisecond
)

// art returns an opaque gradient with grain, which compresses about as a painted map does.
func art(seed uint64) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, artSide, artSide))
	random := rand.New(rand.NewPCG(seed, 0))
	for at := range artSide * artSide {
		x, y, grain := at%artSide/9, at/artSide/9, random.IntN(16)
		*(*[4]byte)(img.Pix[4*at:]) = [4]byte{byte(x + grain), byte(y + grain), byte((x+y)/2 + grain), 255}
	}
	return img
}

func asPNG(img image.Image) ([]byte, error) {
	encoder := png.Encoder{CompressionLevel: png.BestSpeed}
	var file bytes.Buffer
	err := encoder.Encode(&file, img)
	return file.Bytes(), err
}

func artFiles(n int) ([][]byte, error) {
	files := make([][]byte, n)
	for i := range files {
		file, err := asPNG(art(uint64(i)))
		if err != nil {
			return nil, err
		}
		files[i] = file
	}
	return files, nil
}

func inMiB(bytes int64) string { return fmt.Sprintf("%.1f MiB", float64(bytes)/(1<<20)) }

func heapInUse() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // a pool's content survives one collection
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func mapped(name string, value any) material.Definition {
	layer := material.Layer{Shader: "layer.glsl", Params: map[string]any{"map": value}}
	return material.Definition{Name: name, Template: "crowd", Layers: []material.Layer{layer}}
}

// withSystem gives a call a system of its own over the crowd's files and some more.
func (s *stand) withSystem(more map[string][]byte, use func(*materialsystem.System) error) error {
	files := crowdFiles()
	for name, data := range more {
		files[name] = &fstest.MapFile{Data: data}
	}
	system, err := materialsystem.New(s.device, files, materialsystem.Options{Compiler: s.compiler})
	if err != nil {
		return err
	}
	defer system.Close()
	return use(system)
}

// timeFrame runs a frame, and returns how long the system's BeginFrame took.
func (s *stand) timeFrame(system *materialsystem.System) (took time.Duration, err error) {
	err = s.device.Submit(func(r *vulkan.Recorder) error {
		start := time.Now()
		defer func() { took = time.Since(start) }()
		return system.BeginFrame(r)
	})
	return took, err
}

// TextureMemory measures what images and their uploads hold. Each part has a new device.
func (b *bench) TextureMemory() error {
	return errors.Join(
		onStand(vulkan.Config{}, func(s *stand) error { return s.withSystem(nil, b.sharedImage) }),
		b.ownUploads(),
		onStand(vulkan.Config{}, b.adoptedUploads),
	)
}

func (b *bench) sharedImage(system *materialsystem.System) error {
	ctx := context.Background()
	if _, err := system.Link(ctx, mapped("plain", "white")); err != nil {
		return err
	}
	start := heapInUse()
	img := art(0)
	for i := range 40 {
		if _, err := system.Link(ctx, mapped(fmt.Sprint("m", i), img)); err != nil {
			return err
		}
	}
	held := heapInUse() - start
	b.figure(row{"heap, with the image", "Go", "40 materials of one 16 MiB image"}, inMiB(held), "the image once", held < artBytes*5/4)
	return nil
}

const (
	uploadedTextures = 32
	uploadedBytes    = uploadedTextures * artBytes
)

// upload makes 512 MiB of textures, calls between, and closes them. It returns the
// most device memory that they took, which it looks at after each.
func upload(device *vulkan.Device, between func() error) (peak, remaining int64, err error) {
	img, err := texture.Convert(art(0))
	if err != nil {
		return 0, 0, err
	}
	start := int64(device.Stats().AllocatedBytes)
	held := func() int64 { return int64(device.Stats().AllocatedBytes) - start }
	for range uploadedTextures {
		t, err := device.NewTextureOf("art", img)
		if err != nil {
			return 0, 0, err
		}
		defer t.Close()
		peak = max(peak, held())
	}
	err = between()
	return peak, held(), err
}

// gauge keeps the peaks of a device's memory, and of that with the Go runtime's.
type gauge struct {
	device              *vulkan.Device
	goAtStart           int64
	devicePeak, allPeak int64
}

// goMemory is what the runtime holds of the system's memory, garbage included.
func goMemory() int64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.Sys - stats.HeapReleased)
}

func (g *gauge) look() (onDevice int64) {
	onDevice = int64(g.device.Stats().AllocatedBytes)
	g.devicePeak = max(g.devicePeak, onDevice)
	g.allPeak = max(g.allPeak, onDevice+goMemory()-g.goAtStart)
	return onDevice
}

// ownUploads loads 24 PNGs, which with their mipmaps are 512 MiB, between two frames.
func (b *bench) ownUploads() error {
	const count = 24
	images, err := artFiles(1)
	if err != nil {
		return err
	}
	// Bytes after a PNG's end make it another file, and so another texture.
	padded := append(images[0], make([]byte, count)...)
	files := map[string][]byte{}
	for i := range count {
		files[fmt.Sprintf("%d.png", i)] = padded[:len(images[0])+i]
	}
	var g gauge
	var config vulkan.Config
	vk.SeamsOf(&config).Fail = func(command string) vk.Result {
		if command == "vkQueueSubmit" { // when the most is staged
			g.look()
		}
		return 0
	}
	return onStand(config, func(s *stand) error {
		debug.FreeOSMemory()
		g = gauge{device: s.device, goAtStart: goMemory()}
		return s.withSystem(files, func(system *materialsystem.System) error {
			for i := range count {
				name := fmt.Sprintf("%d.png", i)
				if _, err := system.Link(context.Background(), mapped(name, name)); err != nil {
					return err
				}
			}
			if err := s.device.Submit(system.BeginFrame); err != nil {
				return err
			}
			remaining := g.look()
			const size = "512 MiB of textures"
			b.figure(row{"device memory at its peak", "own device", size}, inMiB(g.devicePeak), "at most 640 MiB", g.devicePeak <= uploadedBytes+128<<20)
			b.figure(row{"device and Go memory at their peak", "own device", size}, inMiB(g.allPeak), "at most 768 MiB", g.allPeak <= uploadedBytes+256<<20)
			b.figure(row{"device memory after a frame", "own device", size}, inMiB(remaining), "at most 576 MiB", remaining <= uploadedBytes+64<<20)
			return nil
		})
	})
}

func (b *bench) adoptedUploads(s *stand) (err error) {
	device, err := vulkan.Adopt(s.device.Handles())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, device.Close()) }()
	var took time.Duration
	peak, remaining, err := upload(device, func() error {
		err := s.device.Submit(func(r *vulkan.Recorder) error {
			return errors.Join(device.BeginFrame(1, 0), device.RecordUploads(r.Handle()))
		})
		start := time.Now()
		err = errors.Join(err, device.BeginFrame(2, 1))
		took = time.Since(start)
		return err
	})
	if err != nil {
		return err
	}
	const size = "512 MiB of textures"
	b.figure(row{"device memory at its peak", "adopted device", size}, inMiB(peak), "at most 1,088 MiB", peak <= 2*uploadedBytes+64<<20)
	b.figure(row{"device memory after a frame", "adopted device", size}, inMiB(remaining), "at most 576 MiB", remaining <= uploadedBytes+64<<20)
	b.frameFigure(row{"BeginFrame that frees staging", "adopted device", size}, took)
	return nil
}

func (b *bench) frameFigure(r row, took time.Duration) {
	b.figure(r, seconds(took.Seconds()), "under "+frameBudget.String(), took < frameBudget)
}

// TextureDecoding times a material's whole load against decoding its images in turn.
func (b *bench) TextureDecoding() error {
	r := row{"load textures", "Go", "eight 2048x2048 PNGs"}
	if !b.wants(r) {
		return nil
	}
	images, err := artFiles(8)
	if err != nil {
		return err
	}
	files := map[string][]byte{}
	var names, samples []string
	for i, data := range images {
		names = append(names, fmt.Sprintf("%d.png", i))
		samples = append(samples, fmt.Sprintf("texture(map[%d], c.xy)", i))
		files[names[i]] = data
	}
	files["layer.glsl"] = fmt.Appendf(nil, "#version 450\nuniform sampler2D map[8];\nvoid shade(inout vec4 c) { c = %s; }\n", strings.Join(samples, " + "))
	inTurn := call(func() error {
		for _, data := range images {
			if _, err := png.Decode(bytes.NewReader(data)); err != nil {
				return err
			}
		}
		return nil
	})
	return onStand(vulkan.Config{}, func(s *stand) error {
		return s.withSystem(files, func(system *materialsystem.System) error {
			load := call(func() error {
				m, err := system.Link(context.Background(), mapped("eight", names))
				if err != nil {
					return err
				}
				err = s.device.Submit(system.BeginFrame)
				m.Close()
				return errors.Join(err, s.device.Submit(system.BeginFrame))
			})
			return b.compare(r, load, peer{"png.Decode of each in turn", inTurn, target{}})
		})
	})
}

// TextureFrames times the BeginFrame that takes in a new image.
func (b *bench) TextureFrames() error {
	images, err := artFiles(2)
	if err != nil {
		return err
	}
	files := map[string][]byte{
		"art.png":    images[0],
		"plain.toml": []byte("template = 'crowd'\n[[layer]]\nshader = 'layer'\n"),
	}
	return onStand(vulkan.Config{}, func(s *stand) error {
		return errors.Join(
			s.withSystem(files, func(system *materialsystem.System) error {
				return b.medianFrame(row{"BeginFrame", "Go", "Set of a path during LoadAsync"}, func() (time.Duration, error) { return s.setWhileLoading(system) })
			}),
			s.withSystem(files, func(system *materialsystem.System) error { return b.changedImage(s, system, images, false) }),
			s.withSystem(files, func(system *materialsystem.System) error { return b.changedImage(s, system, images, true) }),
		)
	})
}

func (b *bench) medianFrame(r row, frame func() (time.Duration, error)) error {
	if !b.wants(r) {
		return nil
	}
	times := make([]time.Duration, minRounds)
	for i := range times {
		took, err := frame()
		if err != nil {
			return fmt.Errorf("%v: %w", r, err)
		}
		times[i] = took
	}
	slices.Sort(times)
	b.frameFigure(r, times[len(times)/2])
	return nil
}

// setWhileLoading sets a path once a background load is built but not yet shown. It
// returns the longer of the frame that comes at once and the one that shows the image.
func (s *stand) setWhileLoading(system *materialsystem.System) (time.Duration, error) {
	ctx := context.Background()
	m := system.LoadAsync("plain", nil)
	in := m.NewInstance()
	if err := errors.Join(system.Wait(ctx), in.Set("layer.map", "art.png")); err != nil {
		return 0, err
	}
	atOnce, atOnceErr := s.timeFrame(system)
	waitErr := system.Wait(ctx)
	showing, showingErr := s.timeFrame(system)
	if system.Stats().Textures != 2 {
		return 0, errors.New("the image was not put on the device")
	}
	m.Close()
	return max(atOnce, showing), errors.Join(atOnceErr, waitErr, showingErr, s.device.Submit(system.BeginFrame))
}

// changedImage changes the one file that 100,000 instances draw: the material's own, or one that each has set.
func (b *bench) changedImage(s *stand, system *materialsystem.System, images [][]byte, eachSets bool) error {
	r := row{"BeginFrame", "Go", "a changed PNG, the material's own, 100,000 instances"}
	own := "art.png"
	if eachSets {
		r.size = "a changed PNG, set by each of 100,000 instances"
		own = "white"
	}
	if !b.wants(r) {
		return nil
	}
	ctx := context.Background()
	m, err := system.Link(ctx, mapped("crowd", own))
	if err != nil {
		return err
	}
	for range 100_000 {
		in := m.NewInstance()
		if !eachSets {
			continue
		}
		if err := in.Set("layer.map", "art.png"); err != nil {
			return err
		}
	}
	if err := s.device.Submit(system.BeginFrame); err != nil {
		return err
	}
	edits := 0
	return b.medianFrame(r, func() (time.Duration, error) {
		edits++
		before := s.device.Stats().UploadedBytes
		system.Changed(material.Change{Path: "art.png", Data: images[edits%2]})
		if err := system.Wait(ctx); err != nil {
			return 0, err
		}
		took, err := s.timeFrame(system)
		if err == nil && s.device.Stats().UploadedBytes-before < artBytes {
			err = errors.New("the changed image was not uploaded")
		}
		return took, err
	})
}
