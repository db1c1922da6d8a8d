// Package paths says what a name in a material's file system means: how it is
// spelt, what it is relative to, and what kind of file it names.
package paths

import (
	"path"
	"slices"
	"strings"
)

// Builtins is the folder of the built-in files.
const Builtins = "sinter"

// IsBuiltin reports whether a name is in the built-in folder.
func IsBuiltin(name string) bool { return strings.HasPrefix(name, Builtins+"/") }

// HasExtension reports whether a name, in any letter case, ends in one of the extensions.
func HasExtension(name string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(path.Ext(name)))
}

// Clean returns a name with forward slashes and no needless parts. An empty name stays empty.
func Clean(name string) string {
	if name == "" {
		return ""
	}
	return path.Clean(strings.ReplaceAll(name, `\`, "/"))
}

// IsAbsolute reports whether a clean name starts at a root or a drive.
func IsAbsolute(name string) bool {
	return path.IsAbs(name) || len(name) > 2 && name[1:3] == ":/"
}

// RelativeTo returns the path from the root of a path that a file wrote.
func RelativeTo(file, written string) string {
	name := Clean(written)
	if name == "" || IsAbsolute(name) || IsBuiltin(strings.ReplaceAll(written, `\`, "/")) {
		return name
	}
	return path.Join(path.Dir(file), name)
}

// TOML returns the clean path of a material or a template, whose extension may be left out.
func TOML(name string) string {
	name = Clean(name)
	if !HasExtension(name, ".toml") {
		name += ".toml"
	}
	return name
}

// Shader returns the clean path of a shader, whose extension may be left out.
func Shader(name string) string {
	name = Clean(name)
	if path.Ext(name) == "" {
		name += ".glsl"
	}
	return name
}

// IsImage reports whether a name has the extension of a built-in image format. A
// texture takes a file of any name, since a host may register other formats.
func IsImage(name string) bool {
	return HasExtension(name, ".png", ".jpg", ".jpeg", ".ktx2", ".dds", ".hdr", ".tga", ".webp", ".tif", ".tiff", ".bmp")
}

// IsSource reports whether a name is that of a file for a compiler: GLSL, or DXBC.
func IsSource(name string) bool {
	return HasExtension(name, ".glsl", ".vert", ".tesc", ".tese", ".geom", ".frag", ".comp", ".task", ".mesh",
		".rgen", ".rmiss", ".rchit", ".rahit", ".rint", ".rcall", ".dxbc")
}

// BuiltinImages lists the names that stand for images of one texel, and are no paths.
func BuiltinImages() []string { return []string{"white", "black", "transparent", "flat-normal"} }

// BuiltinTexel returns the one texel of a built-in image, or nil.
func BuiltinTexel(name string) []byte {
	switch name {
	case "white":
		return []byte{255, 255, 255, 255}
	case "black":
		return []byte{0, 0, 0, 255}
	case "transparent":
		return []byte{0, 0, 0, 0}
	case "flat-normal", "flat_normal", "normal":
		return []byte{128, 128, 255, 255}
	}
	return nil
}
