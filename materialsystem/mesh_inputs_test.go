package materialsystem_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

// paintedScreen is a triangle that covers the picture, with one colour and second UV.
func paintedScreen(color rgba) []fullVertex {
	vertices := make([]fullVertex, 3)
	for i, position := range [][3]float32{{-1, -1}, {-1, 3}, {3, -1}} {
		vertices[i].Position = position
		vertices[i].Color = color
		vertices[i].UV1 = [2]float32{0.25, 0.125}
	}
	return vertices
}

func paintedFiles() files {
	const paint = "[[layer]]\nshader = 'paint'\n"
	return files{
		"paint.glsl": surfaceLayer + `float lift; // @varying
			void displace(inout Vertex v) { lift = 0.0625; v.uv1 *= 2.0; }
			void cutout(Surface s, inout bool cut) { cut = s.vertexColor.a < 0.5; }
			void surface(inout Surface s) { s.baseColor = 0.5 * s.vertexColor.rgb + vec3(s.uv1, lift); }`,
		"paint.toml": twoSided + paint,
		"own.vert": version + `#include <sinter/mesh.glsl>
			layout(location = 4) in vec4 inColor;
			layout(location = 6) out vec4 meshColor;
			void main() { meshVertex(); meshColor = inColor; }`,
		"engine.toml": "extends = 'sinter/unlit'\npass = [{ name = 'forward', vertex = 'own.vert' }]",
		"own.toml":    "template = 'engine'\nstate = { cull = 'none' }\n" + paint,
	}
}

func TestVertexColorAndSecondUVsReachLayers(t *testing.T) {
	s := newStage(t, paintedFiles())
	expect := func(what, material string, color, want rgba) {
		t.Helper()
		got := s.shoot(s.instance(material), paintedScreen(color), 0, mgl32.Ident4())
		if isCut := got.depth[0] == math.MaxUint16; !near(got.color[0], want) || isCut != (want == background) {
			t.Errorf("%s: got %v at depth %d, want %v", what, got.color[0], got.depth[0], want)
		}
	}
	unpainted := rgba{0.5, 0.5, 0.5625, 1}
	expect("supplied", "paint", rgba{0.25, 0.5, 1, 1}, rgba{0.625, 0.5, 0.5625, 1})
	expect("cut by its alpha", "paint", rgba{1, 1, 1, 0}, background)
	expect("after a vertex module with its own use for the locations", "own", red, unpainted)
	s.use(fullLayout(false))
	expect("with unrelated attributes", "paint", rgba{}, unpainted)
}
