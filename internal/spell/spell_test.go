package spell

import "testing"

func TestNearest(t *testing.T) {
	names := []string{"roughness", "metallic", "fbm", "baseColor"}
	for typed, want := range map[string]string{
		"roughnes": "roughness", "fmb": "fbm", "BASECOLOR": "baseColor", "baseColour": "baseColor",
		"emission": "", "x": "", "fbm": "",
	} {
		if got := Nearest(typed, names); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", typed, got, want)
		}
	}
}
