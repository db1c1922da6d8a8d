package materialsystem_test

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/materialsystem/material"
)

// countingFS counts the opening of each file of a folder.
type countingFS struct {
	fs.FS
	mu    sync.Mutex
	opens map[string]int
}

func (c *countingFS) Stat(name string) (fs.FileInfo, error) { return fs.Stat(c.FS, name) }

func (c *countingFS) Open(name string) (fs.File, error) {
	f, err := c.FS.Open(name)
	if err == nil && name != "." { // a missing file's folder is listed, for a hint
		c.mu.Lock()
		defer c.mu.Unlock()
		c.opens[name]++
	}
	return f, err
}

// take returns what was opened since the last call.
func (c *countingFS) take() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	opens := c.opens
	c.opens = map[string]int{}
	return fmt.Sprint(opens)
}

// countedRig returns a rig whose files are old enough for their times to be trusted.
func countedRig(t *testing.T, extra files) (*rig, *countingFS) {
	r := newRig(t, extra)
	counted := &countingFS{FS: os.DirFS(r.dir), opens: map[string]int{}}
	r.open(counted, materialsystem.Options{})
	time.Sleep(50 * time.Millisecond)
	return r, counted
}

// noisePNG returns a file of about 4*size*size bytes.
func noisePNG(t *testing.T, size int, seed byte) string {
	img := image.NewNRGBA(image.Rect(0, 0, size, size))
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(img.Pix)
	var file bytes.Buffer
	check(t, (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&file, img))
	return file.String()
}

func TestLoadSeesFilesAsTheyAre(t *testing.T) {
	gain := func(value string) files { return files{"m.toml": layers("tint") + "params.gain = " + value} }
	gainOf := func(m *materialsystem.Material) any {
		p, err := m.Linked().Params.Lookup("tint.gain")
		check(t, err)
		return p.Decode(m.Linked().Uniforms)
	}
	r, _ := countedRig(t, gain("0.5"))
	first := r.load("m")

	info, err := os.Stat(r.path("m.toml"))
	check(t, err)
	r.write(gain("1.5"))
	check(t, os.Chtimes(r.path("m.toml"), info.ModTime(), info.ModTime()))
	equal(t, "after an edit of the same size and time", gainOf(r.load("m")), any(float32(1.5)))

	r.report(files{"other.toml": dots})
	r.draw()
	equal(t, "the open material", gainOf(first), any(float32(0.5)))
	r.report(gain("1.5"))
	r.draw()
	equal(t, "the open material, once told", gainOf(first), any(float32(1.5)))

	check(t, os.Remove(r.path("m.toml")))
	if _, err := r.Load(t.Context(), "m"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("loading a deleted file gave %v", err)
	}
	r.write(gain("0.25"))
	equal(t, "a file that has come back", gainOf(r.load("m")), any(float32(0.25)))

	r.Changed(material.Change{Path: "m.toml", Data: []byte(gain("2")["m.toml"])})
	r.write(gain("0.75"))
	equal(t, "handed bytes", gainOf(r.load("m")), any(float32(2)))
}

func TestOnlyWhatIsNamedOrReportedIsRead(t *testing.T) {
	r, counted := countedRig(t, files{"a.png": noisePNG(t, 4, 1), "b.png": noisePNG(t, 4, 2), "m.toml": layers("image") + "params.map = 'a.png'"})
	in := r.load("m").NewInstance()
	check(t, in.Set("image.map", "b.png"))
	counted.take()

	if _, err := r.Load(t.Context(), "missing"); err == nil || in.Set("image.map", "missing.png") == nil {
		t.Error("a missing file gave no error")
	}
	for range 100 {
		runtime.GC() // which takes away the bytes of b.png
		check(t, in.Set("image.map", "b.png"))
	}
	r.load("m")
	equal(t, "read for failures and for what is unchanged", counted.take(), "map[]")

	r.report(files{"image.glsl": shade("uniform sampler2D map;", "c = textureLod(map, vec2(0.5), 0.0);")})
	equal(t, "read for a reload", counted.take(), "map[image.glsl:1]")
}

func TestReplayReadsEachFileOnce(t *testing.T) {
	r, counted := countedRig(t, nil)
	for i := range 20 {
		m, err := r.Link(t.Context(), material.Definition{Template: "dots", Layers: []material.Layer{{Name: fmt.Sprint("l", i), Shader: "tint"}}})
		check(t, err)
		r.draw(m.NewInstance())
	}
	list := r.Usage()
	r.open(counted, materialsystem.Options{})
	counted.take()
	_, err := r.Replay(t.Context(), list, nil)
	check(t, err)
	equal(t, "read", counted.take(), "map[dots.frag:1 dots.toml:1 dots.vert:1 tint.glsl:1]")
}

func TestImageFilesAreNotKept(t *testing.T) {
	const count, size = 24, 256
	r := newRig(t, nil)
	for i := range count {
		r.write(files{fmt.Sprint(i, ".png"): noisePNG(t, size, byte(i)), fmt.Sprint(i, ".toml"): layers("image") + fmt.Sprintf("params.map = '%d.png'", i)})
	}
	plain := r.load("image")
	r.draw(plain.NewInstance())
	before := heapBytes()
	for i := 0; i < count; i += 3 {
		r.load(strconv.Itoa(i))
		r.LoadAsync(strconv.Itoa(i+1), nil)
		check(t, plain.NewInstance().Set("image.map", fmt.Sprint(i+2, ".png")))
	}
	check(t, r.Wait(t.Context()))
	r.draw()
	equal(t, "textures", r.Stats().Textures, count+1)
	if grown, all := heapBytes()-before, count*size*size*4; grown > all/6 {
		t.Errorf("open materials keep %d bytes of heap for %d of image files", grown, all)
	}
}

func TestABuildKeepsNoImages(t *testing.T) {
	const count, size = 24, 256
	sources, out := t.TempDir(), t.TempDir()
	for i := range count {
		check(t, os.WriteFile(filepath.Join(sources, fmt.Sprint(i, ".png")), []byte(noisePNG(t, size, byte(i))), 0o644))
	}
	for _, name := range []string{"pack", "pack.zip"} {
		probe := &heapProbe{FS: os.DirFS(sources)}
		before := heapBytes()
		_, err := material.Build(t.Context(), probe, filepath.Join(out, name), material.BuildOptions{})
		check(t, err)
		if grown, all := probe.peak-before, count*size*size*4; grown > all/3 {
			t.Errorf("%s: the heap grew by %d bytes for %d of sources", name, grown, all)
		}
	}
}

// heapProbe measures the heap whenever the last of its files by name is opened.
type heapProbe struct {
	fs.FS
	peak int
}

func (p *heapProbe) Open(name string) (fs.File, error) {
	if name == "9.png" {
		p.peak = max(p.peak, heapBytes())
	}
	return p.FS.Open(name)
}
