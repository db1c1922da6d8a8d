package material

import (
	"github.com/sinter/sinter/materialsystem/internal/paths"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/spirv"
)

// Defaults returns what a module's annotations give its resources, by variable:
// the bytes of a uniform block, or the RGBA8 texel of a built-in image.
func Defaults(m *spirv.Module) (map[spirv.ID][]byte, error) {
	d, err := readOffer(m.Name(), m, nil)
	if err != nil {
		return nil, err
	}
	defaults := map[spirv.ID][]byte{}
	for _, r := range d.Resources {
		if r.Descriptor == reflect.UniformBuffer {
			defaults[r.ID] = r.Defaults
		} else if name, isImage := r.Params[0].Default.(string); isImage {
			defaults[r.ID] = paths.BuiltinTexel(name)
		}
	}
	return defaults, nil
}
