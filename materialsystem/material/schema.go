package material

import "github.com/sinter/sinter/materialsystem/internal/toml"

// Schema returns a JSON Schema (draft 7) of material and template files, for editors.
// It knows keys and their values, but not the parameters that shaders declare.
func Schema() []byte { return toml.Schema() }
