// Package material turns material files, or the same as Go values, into linked
// shaders with their layouts and parameters. It is the half of the material
// system that needs neither a GPU nor cgo: tools use it alone, and package
// materialsystem puts its results on a device.
//
// A [Loader] reads each file once and compiles it at most once, so a new
// combination of layers costs only a link, and a material that differs from
// another only in values costs none. It reads sources and packs alike, and never
// reaches outside the file system that it was given.
//
// A Loader is a snapshot: [Loader.Update] returns another that sees some files
// anew and shares all the work that they do not touch. A [Material] never
// changes, so a failed reload leaves the last good one as it was.
//
// A loader keeps all that it has read, images too, so its materials stay usable
// when their files have gone. A System keeps only what is open.
//
// Errors start with FILE:LINE where there is one, and a call reports all that it
// finds. docs/materials.md, docs/templates.md and docs/packs.md describe the files.
package material

import (
	"github.com/sinter/sinter/materialsystem/internal/pack"
	"github.com/sinter/sinter/materialsystem/internal/toml"
	"github.com/sinter/sinter/materialsystem/internal/values"
)

// FormatVersion is the newest version of material files, template files and
// packs that this release reads, and the one that it writes.
const FormatVersion = pack.FormatVersion

// The limits that docs/materials.md states.
const (
	maxExtends    = 32
	maxModules    = 1024
	maxPasses     = 64
	maxEngineSets = toml.MaxEngineSets
	maxParams     = 1 << 16 // with each texture of an array
	maxFaults     = 200     // in one material's values
	maxValueDepth = values.MaxDepth
)
