package vulkan_test

import (
	"math/rand/v2"
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/vulkan"
	"github.com/sinter/sinter/vulkan/state"
)

func dynamicPainter(t testing.TB, d *vulkan.Device, target vulkan.Target, s vulkan.RenderState) *vulkan.Pipeline {
	t.Helper()
	return gputest.Keep(d.NewGraphicsPipeline(vulkan.GraphicsDesc{
		Name: "dynamic paint", Shaders: []vulkan.Shader{cover(t), paint(t)}, Target: target, State: s, Dynamic: true,
	}))(t)
}

// settableStates differ only in what can be dynamic.
var settableStates = []vulkan.RenderState{
	{},
	{Cull: state.CullFront},
	{Cull: state.CullNone, FrontClockwise: true},
	{FrontClockwise: true},
	{NoDepthTest: true},
	{NoDepthWrite: true},
	{NoDepthTest: true, NoDepthWrite: true},
	{DepthCompare: state.Greater},
	{DepthBias: state.DepthBias{Constant: 1 << 23}},
}

// Each pixel gets its own random run of draws, once with a pipeline for each state
// and once with a mixture of those and one dynamic pipeline.
func TestDynamicStateDrawsAsStaticStateDoes(t *testing.T) {
	for name, options := range map[string][]gputest.Option{"core": nil, "extension": {gputest.Baseline}} {
		t.Run(name, func(t *testing.T) {
			d := gputest.Device(t, options...)
			if !d.HasDynamicState() {
				t.Fatal("the device has no dynamic state")
			}
			target := canvas(t, d, vulkan.RenderTargetDesc{Depth: vulkan.D32F, ReversedDepth: name == "core"})
			format := target.Target()
			shared := dynamicPainter(t, d, format, vulkan.RenderState{})
			var static []*vulkan.Pipeline
			var dynamic []vulkan.DynamicState
			for _, s := range settableStates {
				fixed, rest := d.SplitState(s, &format)
				if fixed != (vulkan.RenderState{}) {
					t.Errorf("the fixed part of %+v is %+v", s, fixed)
				}
				static = append(static, painter(t, d, format, s))
				dynamic = append(dynamic, rest)
			}
			picture := func(mixes bool) []pixel {
				random := rand.New(rand.NewPCG(1, 2))
				draw(t, d, target, func(r *vulkan.Recorder) {
					for i := range 64 * 5 {
						r.SetScissor(i/5%8, i/5/8, 1, 1)
						n, way := random.IntN(len(static)), random.IntN(6)
						p := shared
						switch {
						case !mixes || way == 0:
							p = static[n]
						case way == 1: // a static pipeline does not heed it
							p = static[n]
							r.BindPipeline(p)
							r.SetState(dynamic[(n+1)%len(dynamic)])
						case way == 2:
							r.Reset(r.Handle())
							r.SetState(dynamic[n])
						case way == 3:
							r.SetState(dynamic[n])
							r.BindPipeline(static[0])
						default:
							r.BindPipeline(p)
							r.SetState(dynamic[n])
							r.SetState(vulkan.DynamicState{})
						}
						fill(r, p, [4]float32{float32(i%5+1) / 5, float32(n) / 10, 0, 1}, 0.1+0.8*random.Float32())
					}
				})
				return texels[pixel](t, target.Color(0), 0)
			}
			want, got := picture(false), picture(true)
			colors := map[pixel]bool{}
			for i := range want {
				colors[want[i]] = true
				if got[i] != want[i] {
					t.Errorf("pixel %d is %v, want %v", i, got[i], want[i])
				}
			}
			if len(colors) < 12 {
				t.Errorf("the picture has only %d colours", len(colors))
			}
		})
	}
}

func TestADynamicPipelineStartsWithItsOwnState(t *testing.T) {
	for name, options := range map[string][]gputest.Option{"on": nil, "off": {gputest.Without("extendedDynamicState")}} {
		t.Run(name, func(t *testing.T) {
			d := gputest.Device(t, options...)
			target := canvas(t, d, vulkan.RenderTargetDesc{})
			format := target.Target()
			culls := vulkan.RenderState{Cull: state.CullFront}
			fixed, dynamic := d.SplitState(culls, &format)
			isWhole := fixed == culls && dynamic == vulkan.DynamicState{}
			if d.HasDynamicState() != (name == "on") || isWhole == d.HasDynamicState() {
				t.Errorf("HasDynamicState is %v, and the state splits into %+v and %+v", d.HasDynamicState(), fixed, dynamic)
			}
			for s, want := range map[vulkan.RenderState]pixel{culls: blackPixel, {}: redPixel} {
				p := dynamicPainter(t, d, format, s)
				draw(t, d, target, func(r *vulkan.Recorder) { fill(r, p, red, 0) })
				wantPixel(t, target.Color(0), 4, 4, want)
			}
		})
	}
}

func TestSplittingHidesNoFault(t *testing.T) {
	d := gputest.Device(t, gputest.Without("depthBiasClamp"))
	format := canvas(t, d, vulkan.RenderTargetDesc{}).Target()
	for want, s := range map[string]vulkan.RenderState{
		"unknown setting": {Cull: 9},
		"depthBiasClamp":  {DepthBias: state.DepthBias{Constant: 1, Clamp: 1}},
	} {
		fixed, _ := d.SplitState(s, &format)
		_, err := d.NewGraphicsPipeline(vulkan.GraphicsDesc{Shaders: []vulkan.Shader{cover(t), paint(t)}, Target: format, State: fixed, Dynamic: true})
		wantError(t, err, want)
	}
}
