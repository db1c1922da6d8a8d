package vulkan_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/texture"
	"github.com/sinter/sinter/vulkan"
)

const mib = 1 << 20

// withNoise gives an image some levels of random bytes.
func withNoise(img texture.Image, levels int) texture.Image {
	random := rand.NewChaCha8([32]byte{byte(img.Kind)})
	for level := range levels {
		width, height, layers := img.Extent(level)
		data := make([]byte, img.Format.Size(width, height)*layers)
		_, _ = random.Read(data) // it never fails
		img.Levels = append(img.Levels, data)
	}
	return img
}

func square(side int) texture.Image {
	return withNoise(texture.Image{Format: vulkan.RGBA8, Width: side, Height: side, Layers: 1}, 1)
}

func wantLevels(t *testing.T, got *vulkan.Texture, want texture.Image) {
	t.Helper()
	for level, data := range want.Levels {
		if !bytes.Equal(texels[byte](t, got, level), data) {
			t.Errorf("level %d of kind %d in %v differs", level, want.Kind, want.Format)
		}
	}
}

// fillStaging leaves an own device no room for more to wait for a frame.
func fillStaging(t *testing.T, d *vulkan.Device) {
	gputest.Keep(d.NewBuffer(vulkan.BufferDesc{Data: make([]byte, 32*mib)}))(t)
}

func TestAnOwnDeviceStagesLittleAndGivesItBack(t *testing.T) {
	d := gputest.Device(t)
	img := square(2304) // 20.25 MiB, so each has memory of just its size
	const count = 6
	var textures []*vulkan.Texture
	for range count {
		textures = append(textures, gputest.Keep(d.NewTextureOf("", img))(t))
	}
	before := d.Stats().AllocatedBytes
	check(t, d.Submit(nothing))
	after := d.Stats().AllocatedBytes
	if own := uint64(count * len(img.Levels[0])); before > own+33*mib || after > own+mib {
		t.Errorf("%d MiB of textures took %d MiB, and %d after a frame", own/mib, before/mib, after/mib)
	}
	wantLevels(t, textures[0], img)
	wantLevels(t, textures[count-1], img)
	for _, texture := range textures {
		texture.Close()
	}
	if left := d.Stats().AllocatedBytes; left != 0 {
		t.Errorf("%d bytes remain", left)
	}
}

func TestContentLargerThanABatchArrivesWhole(t *testing.T) {
	d := gputest.Device(t, gputest.Worst)
	images := []texture.Image{
		withNoise(texture.Image{Format: vulkan.RGBA8, Width: 2301, Height: 2003, Layers: 1}, 4),
		withNoise(texture.Image{Kind: vulkan.TextureCube, Format: vulkan.RGBA8, Width: 900, Height: 900, Layers: 6}, 3),
		withNoise(texture.Image{Kind: vulkan.Texture3D, Format: vulkan.RGBA8, Width: 255, Height: 255, Layers: 67}, 8),
	}
	const bc7 = vulkan.Format(145)
	if d.CanFilter(bc7) {
		images = append(images, withNoise(texture.Image{Kind: vulkan.TextureArray, Format: bc7, Width: 2046, Height: 2045, Layers: 5}, 2))
	}
	fillStaging(t, d)
	var textures []*vulkan.Texture
	for _, img := range images {
		textures = append(textures, gputest.Keep(d.NewTextureOf("", img))(t))
	}
	data := images[0].Levels[0]
	buffer := gputest.Keep(d.NewBuffer(vulkan.BufferDesc{Data: data}))(t)
	for i, img := range images {
		wantLevels(t, textures[i], img)
	}
	got, err := buffer.Read()
	if err != nil || !bytes.Equal(got, data) {
		t.Errorf("the buffer differs, or: %v", err)
	}
}

func TestAWriteFollowsTheDataThatABufferStartsWith(t *testing.T) {
	d := gputest.Device(t)
	buffer := gputest.Keep(d.NewBuffer(vulkan.BufferDesc{Data: bytes.Repeat([]byte{1}, mib)}))(t)
	check(t, buffer.Write(1, []byte{2}))
	got, err := buffer.Read()
	check(t, err)
	if !bytes.HasPrefix(got, []byte{1, 2, 1}) {
		t.Errorf("it starts with %v", got[:3])
	}
}

func TestLoadingDuringAFrameNeitherWaitsForItNorStagesMore(t *testing.T) {
	d := gputest.Device(t)
	fillStaging(t, d)
	img := square(64)
	textures := make([]*vulkan.Texture, 4)
	errs := make([]error, len(textures))
	check(t, d.Submit(func(*vulkan.Recorder) error {
		before := d.Stats().Objects["VkBuffer"]
		var background sync.WaitGroup
		for i := 1; i < len(textures); i++ {
			background.Go(func() { textures[i], errs[i] = d.NewTextureOf("", img) })
		}
		textures[0], errs[0] = d.NewTextureOf("", img)
		background.Wait()
		if after := d.Stats().Objects["VkBuffer"]; after != before {
			t.Errorf("%d more staging buffers wait", after-before)
		}
		return errors.Join(errs...)
	}))
	for _, texture := range textures {
		wantLevels(t, texture, img)
		texture.Close()
	}
}

func TestAnAdoptedDeviceStagesOnceUntilTheFrameCompletes(t *testing.T) {
	host := gputest.Device(t)
	d := gputest.Adopted(t, host)
	img := square(2304)
	const count = 3
	for range count {
		gputest.Keep(d.NewTextureOf("", img))(t)
	}
	check(t, host.Submit(func(r *vulkan.Recorder) error {
		return errors.Join(d.BeginFrame(1, 0), d.RecordUploads(r.Handle()))
	}))
	during := d.Stats().AllocatedBytes
	check(t, d.BeginFrame(2, 1))
	after := d.Stats().AllocatedBytes
	if own := uint64(count * len(img.Levels[0])); during > 2*own+mib || after > own+mib {
		t.Errorf("%d MiB of textures took %d MiB, and %d once the frame completed", own/mib, during/mib, after/mib)
	}
}

func TestUploadsPastTheBudgetSurviveEachCallFailing(t *testing.T) {
	var faults gputest.Faults
	d := gputest.Device(t, faults.Install)
	fillStaging(t, d)
	img := square(2100) // two batches
	open := d.Stats().Open
	var last *vulkan.Texture
	failed := faults.Each(t, func() (err error) {
		last, err = d.NewTextureOf("", img)
		return err
	}, func() {
		if s := d.Stats(); last == nil && (s.Open != open || s.Retiring != 0) {
			t.Errorf("a failure left %d objects open and %d retiring", s.Open-open, s.Retiring)
		}
	})
	if len(failed) < 15 {
		t.Errorf("only these failed: %v", failed)
	}
	wantLevels(t, last, img)
	last.Close()
}
