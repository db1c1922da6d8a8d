package materialsystem_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/shaders/scene"
	"github.com/sinter/sinter/vulkan"
)

type fullVertex struct {
	scene.Vertex
	scene.VertexExtras
}

// fullLayout describes fullVertex. Without semantics, it is a host's whose further attributes mean something else.
func fullLayout(withSemantics bool) (layout vulkan.VertexLayout) {
	var v fullVertex
	layout.Buffers[0].Stride = uint32(unsafe.Sizeof(v))
	copy(layout.Attributes[:], []vulkan.VertexAttribute{
		{Format: vulkan.RGB32F, Offset: uint32(unsafe.Offsetof(v.Position))},
		{Format: vulkan.RGB32F, Offset: uint32(unsafe.Offsetof(v.Normal))},
		{Format: vulkan.RGBA32F, Offset: uint32(unsafe.Offsetof(v.Tangent))},
		{Format: vulkan.RG32F, Offset: uint32(unsafe.Offsetof(v.UV))},
		scene.ColorLocation:   {Format: vulkan.RGBA32F, Offset: uint32(unsafe.Offsetof(v.Color)), Semantic: scene.ColorSemantic},
		scene.UV1Location:     {Format: vulkan.RG32F, Offset: uint32(unsafe.Offsetof(v.UV1)), Semantic: scene.UV1Semantic},
		scene.JointsLocation:  {Format: vulkan.RGBA16Uint, Offset: uint32(unsafe.Offsetof(v.Joints)), Semantic: scene.JointsSemantic},
		scene.WeightsLocation: {Format: vulkan.RGBA32F, Offset: uint32(unsafe.Offsetof(v.Weights)), Semantic: scene.WeightsSemantic},
	})
	for i := 0; !withSemantics && i < len(layout.Attributes); i++ {
		layout.Attributes[i].Semantic = ""
	}
	return layout
}

const (
	surfaceLayer = version + "#include <sinter/surface.glsl>\n"
	twoSided     = "template = 'sinter/unlit'\nstate = { cull = 'none' }\n"
	stageSide    = 48
)

// stage draws triangles with sinter/unlit, straight into clip space.
type stage struct {
	*rig
	color, shadow  *vulkan.RenderTarget
	forward, depth *materialsystem.Pass
	frameSet       *vulkan.DescriptorSet
}

func newStage(t *testing.T, sources files) *stage {
	s := &stage{rig: newRig(t, sources, gputest.Baseline)}
	s.color = gputest.Keep(s.device.NewRenderTarget(vulkan.RenderTargetDesc{Width: stageSide, Height: stageSide, Colors: []vulkan.Format{vulkan.RGBA32F}}))(t)
	s.shadow = gputest.Keep(s.device.NewRenderTarget(vulkan.RenderTargetDesc{Width: stageSide, Height: stageSide, Depth: vulkan.D16}))(t)
	s.use(fullLayout(true))

	frame := scene.Frame{ViewProjection: mgl32.Translate3D(0, 0, 0.5).Mul4(mgl32.Scale3D(1, 1, 0.2)), CameraPosition: [3]float32{0, 0, -100}}
	buffer := gputest.Keep(s.device.NewBuffer(vulkan.BufferDesc{Usage: vulkan.UniformUsage, Data: frame.Bytes()}))(t)
	layout, err := s.Layout(t.Context(), "sinter/unlit")
	check(t, err)
	s.frameSet = gputest.Keep(layout.NewSet(0, "frame", vulkan.Write{Binding: scene.FrameBinding, Resource: buffer.Range(0, 0)}))(t)
	return s
}

func (s *stage) use(layout vulkan.VertexLayout) {
	s.forward = s.NewPass(materialsystem.PassDesc{Name: scene.ForwardPass, Target: s.color.Target(), Vertex: layout})
	s.depth = s.NewPass(materialsystem.PassDesc{Name: scene.DepthPass, Target: s.shadow.Target(), Vertex: layout})
}

// shot is what the two passes drew.
type shot struct {
	color []rgba
	depth []uint16
}

// shoot draws the vertices from the first on.
func (s *stage) shoot(in *instance, vertices []fullVertex, first int, model mgl32.Mat4) shot {
	s.t.Helper()
	buffer := gputest.Keep(s.device.NewBuffer(vulkan.BufferDesc{Usage: vulkan.VertexUsage, Data: vulkan.Bytes(vertices)}))(s.t)
	draw := func(rec *vulkan.Recorder, target *vulkan.RenderTarget, pass *materialsystem.Pass) error {
		rec.BeginPass(target, background)
		defer rec.EndPass()
		if drawn, err := pass.Bind(rec, in); !drawn {
			return fmt.Errorf("nothing was drawn: %w", err)
		}
		rec.BindSet(0, s.frameSet)
		rec.BindVertexBuffer(0, buffer.Handle(), 0)
		vulkan.Push(rec, &scene.Object{Model: model})
		rec.Draw(len(vertices)-first, 1, first, 0)
		return nil
	}
	check(s.t, s.device.Submit(func(rec *vulkan.Recorder) error {
		check(s.t, s.BeginFrame(rec))
		check(s.t, draw(rec, s.shadow, s.depth))
		return draw(rec, s.color, s.forward)
	}))
	color, err := pixels(s.color, stageSide*stageSide)
	check(s.t, err)
	depth, err := s.shadow.Depth().Read(0)
	check(s.t, err)
	return shot{color, vulkan.Values[uint16](depth)}
}

// expectSame allows for a few pixels on an edge, which rounding may give to either side.
func (got shot) expectSame(t *testing.T, name string, want shot) {
	t.Helper()
	var colors, depths, covered int
	for i := range want.color {
		isClose := func(c int) bool { return math.Abs(float64(got.color[i][c]-want.color[i][c])) < 5e-3 }
		if !isClose(0) || !isClose(1) || !isClose(2) {
			colors++
		}
		if math.Abs(float64(got.depth[i])-float64(want.depth[i])) > 40 {
			depths++
		}
		if want.color[i] != background && want.depth[i] != math.MaxUint16 {
			covered++
		}
	}
	if colors > 2 || depths > 2 || covered < 50 {
		t.Errorf("%s: of %d covered pixels, %d differ in colour and %d in depth", name, covered, colors, depths)
	}
}

func jitter(random *rand.Rand, size float32) mgl32.Vec3 {
	return mgl32.Vec3{random.Float32() - 0.5, random.Float32() - 0.5, random.Float32() - 0.5}.Mul(2 * size)
}

// tiles returns four triangles that face the camera, with uneven normals and weights.
func tiles(random *rand.Rand) (vertices []fullVertex) {
	for _, centre := range []mgl32.Vec3{{-0.4, -0.4}, {0.4, -0.4}, {-0.4, 0.4}, {0.4, 0.4}} {
		for _, corner := range []mgl32.Vec3{{-0.35, -0.3}, {0, 0.35}, {0.35, -0.3}} {
			var v fullVertex
			v.Position = centre.Add(corner).Add(jitter(random, 0.05))
			normal := mgl32.Vec3{0, 0, -1}.Add(jitter(random, 0.4)).Normalize()
			v.Normal = normal
			v.Tangent = normal.Cross(mgl32.Vec3{0, 1, 0}).Normalize().Vec4(1)
			shares := mgl32.Vec4{random.Float32(), random.Float32(), random.Float32(), random.Float32()}
			v.Weights = shares.Mul(1 / (shares[0] + shares[1] + shares[2] + shares[3]))
			for i := range v.Joints {
				v.Joints[i] = uint16(random.IntN(jointCount))
			}
			vertices = append(vertices, v)
		}
	}
	return vertices
}

const jointCount = 300 // more than a uniform buffer is sure to hold

// pose is the data of the two layers.
type pose struct {
	deltas  []scene.MorphDelta
	weights []float32
	joints  []mgl32.Mat4
}

func randomPose(random *rand.Rand, vertices int, root mgl32.Mat4) pose {
	p := pose{weights: []float32{0.7, 0, -0.4}}
	for range len(p.weights) * vertices {
		p.deltas = append(p.deltas, scene.MorphDelta{Position: jitter(random, 0.1), Normal: jitter(random, 0.4), Tangent: jitter(random, 0.4)})
	}
	for range jointCount {
		shift := jitter(random, 0.15)
		scale := jitter(random, 0.4).Add(mgl32.Vec3{1, 1, 1})
		turn := mgl32.HomogRotate3D(0.5, jitter(random, 1).Normalize())
		p.joints = append(p.joints, root.Mul4(mgl32.Translate3D(shift.Elem())).Mul4(turn).Mul4(mgl32.Scale3D(scale.Elem())))
	}
	return p
}

// apply poses a mesh by the formulas of glTF's specification.
func (p pose) apply(rest []fullVertex) []fullVertex {
	posed := slices.Clone(rest)
	for i := range posed {
		v := &posed[i]
		position, normal, tangent := mgl32.Vec3(v.Position), mgl32.Vec3(v.Normal), mgl32.Vec4(v.Tangent).Vec3()
		for target, weight := range p.weights {
			delta := p.deltas[target*len(rest)+i]
			position = position.Add(mgl32.Vec3(delta.Position).Mul(weight))
			normal = normal.Add(mgl32.Vec3(delta.Normal).Mul(weight))
			tangent = tangent.Add(mgl32.Vec3(delta.Tangent).Mul(weight))
		}
		var skin mgl32.Mat4
		for j, joint := range v.Joints {
			skin = skin.Add(p.joints[joint].Mul(v.Weights[j]))
		}
		v.Position = skin.Mul4x1(position.Vec4(1)).Vec3()
		v.Normal = skin.Mat3().Inv().Transpose().Mul3x1(normal).Normalize()
		v.Tangent = skin.Mat3().Mul3x1(tangent).Normalize().Vec4(float32(math.Copysign(1, float64(skin.Det()))))
	}
	return posed
}

func (p pose) give(t *testing.T, in *instance) {
	t.Helper()
	check(t, in.Set(scene.MorphDeltas, p.deltas))
	check(t, in.Set(scene.MorphWeights, p.weights))
	check(t, in.Set(scene.MorphVertexCount, len(p.deltas)/len(p.weights)))
	check(t, in.Set(scene.SkinJoints, p.joints))
}

// newPosingStage has materials that show a mix of the three directions at each pixel.
func newPosingStage(t *testing.T) (s *stage, still, posed *instance) {
	const show = "[[layer]]\nshader = 'show'\n"
	s = newStage(t, files{
		"show.glsl":  surfaceLayer + "void surface(inout Surface s) { s.baseColor = 1.0 + 0.4 * s.normal + 0.3 * s.tangent + 0.2 * s.bitangent; }",
		"still.toml": twoSided + show,
		"posed.toml": twoSided + "[[layer]]\nshader = 'sinter/morph'\n[[layer]]\nshader = 'sinter/skin'\n" + show,
	})
	return s, s.instance("still"), s.instance("posed")
}

func TestMorphAndSkinMatchAMeshPosedOnTheCPU(t *testing.T) {
	s, still, posed := newPosingStage(t)
	random := rand.New(rand.NewPCG(1, 2))
	one := mgl32.Ident4()
	uneven := mgl32.Translate3D(0.1, 0, 0.3).Mul4(mgl32.HomogRotate3DY(0.4)).Mul4(mgl32.Scale3D(1.1, 0.6, 2.5))
	for _, c := range []struct {
		name        string
		model, root mgl32.Mat4
	}{
		{"plain", one, one},
		{"uneven model", uneven, one},
		{"uneven joints", one, uneven},
		{"mirrored model", uneven.Mul4(mgl32.Scale3D(-1, 1, 1)), one},
		{"mirrored joints", uneven, mgl32.Scale3D(1, -1, 1)},
		{"joints in millimetres", mgl32.Scale3D(1e-3, 1e-3, 1e-3), mgl32.Scale3D(1e3, 1e3, 1e3)},
	} {
		rest := tiles(random)
		p := randomPose(random, len(rest), c.root)
		p.give(t, posed)
		s.shoot(posed, rest, 0, c.model).expectSame(t, c.name, s.shoot(still, p.apply(rest), 0, c.model))
	}

	rest := tiles(random)
	p := randomPose(random, len(rest), one)
	before := s.Stats()
	p.give(t, posed)
	check(t, posed.Set(scene.MorphFirstVertex, 5))
	s.shoot(posed, append(make([]fullVertex, 5), rest...), 5, one).expectSame(t, "at a vertex offset", s.shoot(still, p.apply(rest), 0, one))
	equal(t, "what is open after a new pose", s.Stats(), before)
}

func TestPosingSurvivesFaultyData(t *testing.T) {
	s, still, posed := newPosingStage(t)
	random := rand.New(rand.NewPCG(3, 4))
	one := mgl32.Ident4()
	rest := tiles(random)
	p := randomPose(random, len(rest), one)
	edited := func(edit func(*fullVertex)) []fullVertex {
		vertices := slices.Clone(rest)
		for i := range vertices {
			edit(&vertices[i])
		}
		return vertices
	}
	p.give(t, posed)

	want := s.shoot(still, p.apply(edited(func(v *fullVertex) { v.Weights = [4]float32{0.5, 0.5} })), 0, one)
	beyond := edited(func(v *fullVertex) {
		v.Joints[2] = jointCount
		v.Joints[3] = math.MaxUint16
		v.Weights = [4]float32{0.2, 0.2, 0.3, 0.3}
	})
	s.shoot(posed, beyond, 0, one).expectSame(t, "joints beyond the last", want)
	check(t, posed.Set(scene.MorphWeights, append(slices.Clone(p.weights), 1, 1)))
	s.shoot(posed, beyond, 0, one).expectSame(t, "weights beyond the last target", want)

	bare := func(v *fullVertex) { v.Vertex = scene.Vertex{Position: v.Position} }
	flat := p.apply(rest)
	for i := range flat {
		bare(&flat[i])
	}
	s.shoot(posed, edited(bare), 0, one).expectSame(t, "no normals or tangents", s.shoot(still, flat, 0, one))

	check(t, posed.Set(scene.MorphVertexCount, 0))
	unposed := s.shoot(still, rest, 0, one)
	s.shoot(posed, edited(func(v *fullVertex) { v.Weights = [4]float32{} }), 0, one).expectSame(t, "no weights", unposed)

	flatten := mgl32.Scale3D(1, 1, 0)
	flattened := s.shoot(still, rest, 0, flatten)
	check(t, posed.Set(scene.SkinJoints, slices.Repeat([]mgl32.Mat4{flatten}, jointCount)))
	s.shoot(posed, rest, 0, one).expectSame(t, "joints that flatten", flattened)
	s.shoot(posed, rest, 0, flatten).expectSame(t, "a model that flattens", flattened)

	s.use(fullLayout(false))
	s.shoot(posed, rest, 0, one).expectSame(t, "a mesh without joints", unposed)
}
