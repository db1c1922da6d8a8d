//go:build cgo

package material_test

import (
	"strings"
	"testing"
)

func optionalDetail(annotation string) string {
	return layer("uniform P { vec2 detailScale; };\nuniform sampler2D detailMap;\n" +
		"layout(constant_id = 0) const bool useDetail = false; // " + annotation + "\n" +
		"void paint(inout Pixel p) { if (useDetail) p.color *= texture(detailMap, p.uv * detailScale); }")
}

func TestSettingAParameterEnablesAConstant(t *testing.T) {
	for params, textures := range map[string]int{
		"":                                       0,
		"detailMap = 'white'":                    1,
		"detailScale.x = 2":                      1,
		"detailMap = 'white', useDetail = false": 0,
	} {
		m := loadValid(t, files{"detail.glsl": optionalDetail("@enabled_by *Map detailScale"), "m.toml": stack("detail") + "params = {" + params + "}"})
		if len(m.Textures) != textures {
			t.Errorf("with {%s} there are %d textures", params, len(m.Textures))
		}
	}
}

func TestEnabledByNamesParameters(t *testing.T) {
	_, err := newLoader(t, files{"detail.glsl": optionalDetail("@enabled_by detailMpa"), "m.toml": stack("detail")}.over()).Load(t.Context(), "m")
	if err == nil || !strings.HasPrefix(err.Error(), `detail.glsl:5: useDetail: @enabled_by names no uniform or texture of this shader: "detailMpa"`) {
		t.Errorf("got %v", err)
	}
}
