//go:build cgo

package material_test

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/spirv"
)

const manifestFile = "sinter-pack.toml"

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func buildAt(t *testing.T, out string, src, base fs.FS) error {
	_, err := material.Build(t.Context(), src, out, material.BuildOptions{Options: material.Options{Compiler: newCompiler(t)}, Base: base})
	return err
}

func openPack(t *testing.T, path string) *material.Pack {
	t.Helper()
	pack, err := material.OpenPack(path)
	noError(t, err)
	t.Cleanup(func() { pack.Close() })
	return pack
}

func plainMaterial(name string) fstest.MapFS {
	return fstest.MapFS{name: {Data: []byte("template = 'sinter/unlit'")}}
}

// hiddenFS hides what kind of file system it is.
type hiddenFS struct{ fs.FS }

func TestBuildKeepsItsInputs(t *testing.T) {
	for _, name := range []string{"game", "game.zip"} {
		out := filepath.Join(t.TempDir(), name)
		noError(t, buildAt(t, out, plainMaterial("part/m.toml"), nil))
		before, pack := tree(t, out), openPack(t, out)
		part, err := fs.Sub(pack, "part")
		noError(t, err)
		inputs := map[string]fs.FS{"pack": pack, "overlay": material.Overlay(pack, fstest.MapFS{}), "wrapped": hiddenFS{pack}, "part": part}
		if data, err := os.ReadFile(out); err == nil {
			inputs["in memory"], err = material.ReadPack(data)
			noError(t, err)
		} else {
			inputs["folder"] = os.DirFS(out)
		}
		link := out
		if oracle.HasLinks(t) {
			link = filepath.Join(t.TempDir(), name)
			noError(t, os.Symlink(out, link))
		}
		for way, input := range inputs {
			t.Run(name+" "+way, func(t *testing.T) {
				wantErrors(t, buildAt(t, out, plainMaterial("mod.toml"), input), out+": …also an input")
				wantErrors(t, buildAt(t, link, input, nil), link+": …also an input")
			})
		}
		equal(t, name, tree(t, out), before)
	}

	src := t.TempDir()
	inner := filepath.Join(src, "lib")
	noError(t, buildAt(t, inner, plainMaterial("base.toml"), nil))
	noError(t, os.WriteFile(filepath.Join(src, "m.toml"), []byte("extends = 'lib/base'"), 0o644))
	wantErrors(t, buildAt(t, inner, os.DirFS(src), nil), inner+": …base.toml is also an input")
}

func TestBuildKeepsOtherZips(t *testing.T) {
	photo := zipEntry{name: "photo.jpg", text: "summer"}
	for want, data := range map[string][]byte{
		"…not a pack":                        zipOf(t, photo),
		"…not a pack: zip":                   []byte("notes"),
		"…photo.jpg is not part of the pack": zipOf(t, zipEntry{name: manifestFile, text: "version = 1"}, photo),
	} {
		out := filepath.Join(t.TempDir(), "out.zip")
		noError(t, os.WriteFile(out, data, 0o644))
		wantErrors(t, buildAt(t, out, plainMaterial("m.toml"), nil), want)
		after, _ := os.ReadFile(out)
		equal(t, "the zip", after, data)
	}
}

func TestAFailedBuildStillRestoresAPackLeftAside(t *testing.T) {
	dir := t.TempDir()
	out := filepath.Join(dir, "pack")
	noError(t, buildAt(t, out, plainMaterial("m.toml"), nil))
	before := tree(t, out)
	fresh := filepath.Join(dir, ".sinter-ABCDEFGH23.tmp")
	noError(t, os.CopyFS(fresh, plainMaterial("half.toml")))
	noError(t, os.Rename(out, fresh+".old-pack"))
	wantErrors(t, buildAt(t, out, fstest.MapFS{}, nil), "there is nothing to pack")
	equal(t, "the pack", tree(t, out), before)
	left, _ := os.ReadDir(dir)
	equal(t, "entries", len(left), 1)
}

func TestDamagedModulesAreRefused(t *testing.T) {
	dir := t.TempDir()
	game, mod := filepath.Join(dir, "game"), filepath.Join(dir, "mod")
	src := files{"m.toml": stack("tint")}.over()
	noError(t, buildAt(t, game, src, nil))
	noError(t, buildAt(t, mod, fstest.MapFS{"engine/fog.glsl": {Data: []byte("#version 450\nfloat fog(float d) { return d; }")}}, src))
	ways := map[string]func() fs.FS{
		"OpenPack": func() fs.FS { return openPack(t, game) },
		"DirFS":    func() fs.FS { return os.DirFS(game) },
		"overlay":  func() fs.FS { return hiddenFS{material.Overlay(os.DirFS(game), openPack(t, mod))} },
	}
	for _, open := range ways {
		load(t, material.NewLoader(open(), material.Options{}), "m")
	}
	module := filepath.Join(game, "tint.glsl.spv")
	data, err := os.ReadFile(module)
	noError(t, err)
	data[8] ^= 1 // the generator's number, which no parser can fault
	noError(t, os.WriteFile(module, data, 0o644))
	for way, open := range ways {
		t.Run(way, func(t *testing.T) {
			_, err := material.NewLoader(open(), material.Options{}).Load(t.Context(), "m")
			wantErrors(t, err, "m.toml:3: …tint.glsl.spv…damaged")
		})
	}
	_, err = material.NewLoader(os.DirFS(dir), material.Options{}).Load(t.Context(), "game/m")
	wantErrors(t, err, "game/m.toml:3: …game/tint.glsl.spv…damaged")

	manifest, _ := os.ReadFile(filepath.Join(game, manifestFile))
	zipped, err := material.ReadPack(zipOf(t, zipEntry{name: manifestFile, text: string(manifest)}, zipEntry{name: "tint.glsl.spv", text: string(data)}))
	noError(t, err)
	_, err = fs.ReadFile(zipped, "tint.glsl.spv")
	wantErrors(t, err, "…tint.glsl.spv…damaged")
}

func TestAPackReloadsWhenItsManifestArrivesLast(t *testing.T) {
	live, next := filepath.Join(t.TempDir(), "pack"), filepath.Join(t.TempDir(), "pack")
	noError(t, buildAt(t, live, files{"m.toml": stack("tint")}.over(), nil))
	noError(t, buildAt(t, next, files{"m.toml": stack("tint"), "tint.glsl": layer("uniform P { float fresh; };\nvoid paint(inout Pixel p) {}")}.over(), nil))
	l := material.NewLoader(openPack(t, live), material.Options{})
	m := load(t, l, "m")
	arrive := func(name string) (*material.Material, error) {
		noError(t, os.Rename(filepath.Join(next, name), filepath.Join(live, name)))
		l = l.Update(material.Change{Path: name})
		return l.Reload(t.Context(), m)
	}
	_, err := arrive("tint.glsl.spv")
	wantErrors(t, err, "…tint.glsl.spv…damaged")
	m, err = arrive(manifestFile)
	noError(t, err)
	param(t, m, "tint.fresh")
}

func TestEveryFlippedBitOfAManifestIsReported(t *testing.T) {
	out := filepath.Join(t.TempDir(), "pack")
	noError(t, buildAt(t, out, fstest.MapFS{"a.glsl": {Data: []byte("#version 450\nvoid a() {}")}}, nil))
	packed := tree(t, out)
	check := func(manifest []byte) error {
		pack, err := material.ReadPack(zipOf(t, zipEntry{name: manifestFile, text: string(manifest)}, zipEntry{name: "a.glsl.spv", text: packed["a.glsl.spv"]}))
		if err == nil {
			_, err = fs.ReadFile(pack, "a.glsl.spv")
		}
		return err
	}
	good := []byte(packed[manifestFile])
	noError(t, check([]byte("\ufeff"+strings.ReplaceAll(string(good), "\n", "\r\n"))))
	for bit := range 8 * len(good) {
		flipped := bytes.Clone(good)
		flipped[bit/8] ^= 1 << (bit % 8)
		if check(flipped) == nil {
			t.Errorf("accepted:\n%s", flipped)
		}
	}
}

type compilerFunc func(fs.FS, string) (*spirv.Module, error)

func (f compilerFunc) Compile(fsys fs.FS, name string) (*spirv.Module, error) { return f(fsys, name) }

func TestAnInterruptedBuildDoesNotWaitForTheCompiler(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	stuck := compilerFunc(func(fs.FS, string) (*spirv.Module, error) {
		interrupt()
		<-t.Context().Done()
		return nil, errors.New("too late")
	})
	dir := t.TempDir()
	_, err := material.Build(ctx, files{"m.toml": stack("tint")}.over(), filepath.Join(dir, "pack"), material.BuildOptions{Options: material.Options{Compiler: stuck}})
	wantErrors(t, err, "context canceled")
	left, _ := os.ReadDir(dir)
	equal(t, "entries", len(left), 0)
}
