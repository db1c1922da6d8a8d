package materialsystem_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/sinter/sinter/materialsystem"
)

func TestAValueForCodeThatIsNotEnabledIsNeverIgnored(t *testing.T) {
	const on = "params.map = 'white'"
	r := newRig(t, files{
		"detail.glsl": shade(`uniform sampler2D map;
			uniform P { float gain; /* @default 1 */ };
			layout(constant_id = 0) const bool useMap = false; // @enabled_by map gain`,
			"if (useMap) c.rgb = gain * textureLod(map, vec2(0), 0.0).rgb;"),
		"m.toml": layers("detail"), "green.png": pngOf(green),
	})
	in := r.instance("m")
	for _, err := range []error{
		in.Set("detail.map", "green.png"), in.Set("detail.gain", 2), in.Material().Set("detail.map", "green.png"),
		errorOf(materialsystem.Lookup[float32](in.Material(), "detail.gain")),
	} {
		wantError(t, err, "m.toml: detail.", "needs the constant useMap, which is false")
	}
	check(t, errors.Join(errorOf(in.Get("detail.gain")), in.Reset("detail.gain")))

	check(t, r.edit(files{"m.toml": layers("detail") + on}).Err)
	check(t, errors.Join(in.Set("detail.map", "green.png"), in.Set("detail.gain", 0.5)))
	r.expect(in, rgba{0, 0.5, 0, 1})

	event := r.edit(files{"m.toml": layers("detail")})
	equal(t, "unplaced", fmt.Sprint(event.Unplaced), "[m.toml: detail.gain m.toml: detail.map]")
	check(t, r.edit(files{"m.toml": layers("detail") + on}).Err)
	r.expect(in, rgba{0, 0.5, 0, 1})
}
