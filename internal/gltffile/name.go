package gltffile

import "strings"

// IsModel reports whether a name, in any letter case, is that of a .gltf or .glb file.
func IsModel(name string) bool {
	endsIn := func(extension string) bool {
		return strings.EqualFold(name[max(len(name)-len(extension), 0):], extension)
	}
	return endsIn(".gltf") || endsIn(".glb")
}

// Cut splits a reference to something in a model, such as "helmet.glb#Visor".
// The part is not a path, and may hold any character. Any other name comes back whole.
func Cut(name string) (model, part string, isReference bool) {
	for at := range len(name) {
		if name[at] == '#' && IsModel(name[:at]) {
			return name[:at], name[at+1:], true
		}
	}
	return name, "", false
}

// IsInModel reports whether a name is that of a model, or of something in one.
func IsInModel(name string) bool {
	model, _, _ := Cut(name)
	return IsModel(model)
}
