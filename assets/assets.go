// Package assets embeds the demo's materials, with their shaders both as source
// and compiled, and their textures.
package assets

import "embed"

//go:generate go run ./gen gallery/textures
//go:generate go run ../internal/precompiled/gen gallery stage

// FS holds the materials on show under "gallery/", and the floor, plinths and
// lettering around them under "stage/". It is safe for concurrent use.
//
//go:embed gallery stage
var FS embed.FS
