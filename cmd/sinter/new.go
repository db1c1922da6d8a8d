package main

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sinter/sinter/internal/atomicfile"
	"github.com/sinter/sinter/internal/gltffile"
)

// The files that a new material starts from. As they stand, they are a material too.
var (
	//go:embed starter/material.toml
	starterMaterial string
	//go:embed starter/layer.glsl
	starterLayer string
)

type newCommand struct {
	Path string `arg:"" help:"The files' path without an extension. Missing folders are made."`
}

func (*newCommand) Help() string {
	return `Writes PATH.toml, a material, and PATH.glsl, a layer that it stacks. If either
exists, it writes nothing.

Example:
    sinter new materials/painted`
}

func (c *newCommand) Run(con *console) error {
	stem := c.Path
	if extension := filepath.Ext(stem); strings.EqualFold(extension, ".toml") || strings.EqualFold(extension, ".glsl") {
		stem = strings.TrimSuffix(stem, extension)
	}
	folder, name := filepath.Split(stem)
	if err := checkNewName(name); err != nil {
		return fmt.Errorf("%q: %w", c.Path, err)
	}
	materialPath, layerPath := stem+".toml", stem+".glsl"
	for _, path := range []string{materialPath, layerPath} {
		if _, err := os.Lstat(path); err == nil {
			return fmt.Errorf("%s: it exists already, so nothing was written; choose another name", path)
		}
	}
	missing := missingFolders(folder)
	if err := writeNew(folder, name); err != nil {
		for _, made := range missing {
			_ = os.Remove(made) // which fails if something else is in it by now
		}
		return err
	}
	_, err := fmt.Fprintf(con.out, "wrote %s and %s\nTo see it: sinter preview -o preview.png %s\n", materialPath, layerPath, argumentFor(materialPath))
	return err
}

// writeNew writes both files or neither. The folder is empty or ends in a separator.
func writeNew(folder, name string) error {
	if err := os.MkdirAll(cmp.Or(folder, "."), 0o777); err != nil {
		return err
	}
	// The layer goes first, so that a watcher never finds the material without it.
	layerPath := folder + name + ".glsl"
	if err := atomicfile.Create(layerPath, newLayer(name)); err != nil {
		return err
	}
	if err := atomicfile.Create(folder+name+".toml", newMaterial(name)); err != nil {
		return errors.Join(err, os.Remove(layerPath))
	}
	return nil
}

// missingFolders lists a folder and those above it that do not exist, innermost first.
func missingFolders(folder string) (missing []string) {
	for folder = filepath.Clean(folder); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Lstat(folder); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		missing = append(missing, folder)
	}
	return missing
}

// checkNewName refuses a name that a material could not refer to.
func checkNewName(name string) error {
	switch {
	case name == "" || name == "." || name == "..":
		return errors.New("it names a folder; end it with the material's name, as in materials/painted")
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return errors.New("a material cannot name a file with a control character, or one that is not UTF-8")
	case strings.Contains(name, `\`):
		return errors.New(`in a material, \ stands between folders; write / or leave it out`)
	case gltffile.IsInModel(name + ".toml"):
		return errors.New("that is how a material inside a glTF model is named; leave out the #")
	}
	return nil
}

func newLayer(name string) []byte {
	if filepath.Ext(name) == "" {
		return []byte(starterLayer)
	}
	// A name such as "grass.vert" would choose another stage.
	return []byte(strings.Replace(starterLayer, "#include", "#pragma shader_stage(fragment)\n#include", 1))
}

func newMaterial(name string) []byte {
	// Of what checkNewName lets through, a TOML string needs only this escaped.
	quoted := `"` + strings.ReplaceAll(name, `"`, `\"`) + `.glsl"`
	return []byte(strings.Replace(starterMaterial, `"layer.glsl"`, quoted, 1))
}

// argumentFor returns a path for a command that is shown, or a placeholder if a
// shell might take it for more than text. Shells have no common way to quote.
func argumentFor(path string) string {
	isSpecial := func(c rune) bool {
		return !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune("_-./", c) && c != filepath.Separator
	}
	if strings.ContainsFunc(path, isSpecial) || strings.HasPrefix(path, "-") {
		return "FILE.toml"
	}
	return path
}
