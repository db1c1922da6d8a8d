package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"runtime/metrics"
	"time"

	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/vulkan"
)

// heapAllowance is how far above its start the heap may end.
const heapAllowance = 16 << 20

// noisyPNG returns an opaque image whose first rows are noise, so that the file has about 2 MiB.
func noisyPNG(size int) ([]byte, error) {
	img := image.NewRGBA(image.Rect(0, 0, size, size))
	_, _ = rand.NewChaCha8([32]byte{}).Read(img.Pix[:5<<19]) // it never fails
	for i := 3; i < len(img.Pix); i += 4 {
		img.Pix[i] = 255
	}
	var file bytes.Buffer
	err := png.Encode(&file, img)
	return file.Bytes(), err
}

// numbered makes a PNG another file, by text after its end.
func numbered(file []byte, i int) []byte { return fmt.Append(bytes.Clone(file), i) }

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the first only moves pools' content aside
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func mebibytes(n int) string { return number(float64(n)/(1<<20)) + " MiB" }

// stream is a system over a folder of materials that each have their own image.
type stream struct {
	*materialsystem.System
	device *vulkan.Device
	dir    string
	image  []byte
}

// streaming runs a suite with images of some size, if its row is wanted.
func (b *bench) streaming(r row, size int, suite func(*stream) error) (err error) {
	if !b.wants(r) {
		return nil
	}
	s := new(stream)
	if s.image, err = noisyPNG(size); err != nil {
		return err
	}
	if s.dir, err = os.MkdirTemp(b.scratch, "stream"); err != nil {
		return err
	}
	defer os.RemoveAll(s.dir)
	if s.device, err = vulkan.Open(vulkan.Config{}); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.device.Close()) }()
	if s.System, err = materialsystem.New(s.device, os.DirFS(s.dir), materialsystem.Options{}); err != nil {
		return err
	}
	defer s.Close()
	return suite(s)
}

// write saves a material and its image, and returns their name without an extension.
func (s *stream) write(i int) (string, error) {
	name := fmt.Sprint("m", i)
	text := fmt.Sprintf("template = 'sinter/lit'\n[[layer]]\nshader = 'sinter/pbr'\nparams.%s = '%s.png'", streamedMap, name)
	return name, errors.Join(
		os.WriteFile(filepath.Join(s.dir, name+".png"), numbered(s.image, i), 0o644),
		os.WriteFile(filepath.Join(s.dir, name+".toml"), []byte(text), 0o644),
	)
}

const streamedMap = "baseColorMap"

func (s *stream) load(i int) (*materialsystem.Material, error) {
	name, err := s.write(i)
	if err != nil {
		return nil, err
	}
	return s.Load(context.Background(), name)
}

func (s *stream) frame() error { return s.device.Submit(s.BeginFrame) }

// inAndOut brings one texture onto the device, in one of three ways, and takes it off again.
func (s *stream) inAndOut(i int, resident *materialsystem.Material) error {
	ctx := context.Background()
	name, err := s.write(i)
	if err != nil {
		return err
	}
	defer os.Remove(filepath.Join(s.dir, name+".png"))
	if err := s.frame(); err != nil { // which lets go of the texture before
		return err
	}
	before := s.Stats().Textures
	switch i % 3 {
	case 0:
		m, err := s.Load(ctx, name)
		if err != nil {
			return err
		}
		defer m.Close()
	case 1:
		defer s.LoadAsync(name, nil).Close()
	default:
		in := resident.NewInstance()
		defer in.Close()
		err = in.Set("pbr."+streamedMap, name+".png")
	}
	if err := errors.Join(err, s.Wait(ctx), s.frame()); err != nil {
		return err
	}
	if s.Stats().Textures <= before {
		return fmt.Errorf("%s.png did not reach the device", name)
	}
	return nil
}

// Streaming measures the heap that textures leave behind, and what a failed load costs.
func (b *bench) Streaming() error {
	heapRow := func(r row, size int, work func(*stream, *materialsystem.Material) error) error {
		return b.streaming(r, size, func(s *stream) error {
			resident, err := s.load(-1)
			if err != nil {
				return err
			}
			before := liveHeap()
			if err := errors.Join(work(s, resident), s.frame()); err != nil {
				return err
			}
			grown := liveHeap() - before
			b.figure(r, mebibytes(grown), "at most 16 MiB", grown <= heapAllowance)
			return nil
		})
	}
	closed := heapRow(row{"heap after closing", "Go", "100 materials"}, 1024, func(s *stream, _ *materialsystem.Material) error {
		for i := range 100 {
			m, err := s.load(i)
			if err != nil {
				return err
			}
			defer m.Close()
		}
		return s.frame()
	})
	streamed := heapRow(row{"heap after streaming", "Go", "500 textures of 2048x2048"}, 2048, func(s *stream, resident *materialsystem.Material) error {
		for i := range 500 {
			if err := s.inAndOut(i, resident); err != nil {
				return err
			}
		}
		return nil
	})
	return errors.Join(closed, streamed, b.failedLoad())
}

func (b *bench) failedLoad() error {
	r := row{"failed load", "Go", "among 100 materials"}
	// The missing file is in a folder of its own, since a folder is listed for a hint.
	failing := func(s *stream) side {
		return call(func() error {
			if _, err := s.Load(context.Background(), "elsewhere/missing"); err == nil {
				return errors.New("a missing material loaded")
			}
			return nil
		})
	}
	return b.streaming(r, 1024, func(empty *stream) error {
		return b.streaming(r, 1024, func(full *stream) error {
			for i := range 100 {
				if _, err := full.load(i); err != nil {
					return err
				}
			}
			return b.compare(r, failing(full), peer{"among none", failing(empty), within(1.5)})
		})
	})
}

// PackMemory samples the heap while a zip is built.
func (b *bench) PackMemory() error {
	const files = 256
	r := row{"build a pack, peak heap", "Go", fmt.Sprint(files, " images")}
	if !b.wants(r) {
		return nil
	}
	file, err := noisyPNG(1024)
	if err != nil {
		return err
	}
	for i := range files {
		if _, err := b.writeFile(fmt.Sprintf("images/%d.png", i), numbered(file, i)); err != nil {
			return err
		}
	}
	before := liveHeap()
	built := make(chan error, 1)
	go func() {
		_, err := material.Build(context.Background(), os.DirFS(filepath.Join(b.scratch, "images")), filepath.Join(b.scratch, "images.zip"), material.BuildOptions{})
		built <- err
	}()
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	peak := 0
	for len(built) == 0 {
		metrics.Read(sample)
		peak = max(peak, int(sample[0].Value.Uint64())-before)
		time.Sleep(time.Millisecond)
	}
	sources := files * len(file)
	line := result{row: r, ours: mebibytes(peak), against: "its sources", theirs: mebibytes(sources)}
	line.judge(float64(peak)/float64(sources), "x the bytes", within(0.25))
	b.results = append(b.results, line)
	return <-built
}
