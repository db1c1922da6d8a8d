package vulkan_test

import (
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/vulkan"
)

// Instance n paints column n, so the picture shows which commands ran.
func TestIndirectDraws(t *testing.T) {
	for name, options := range map[string][]gputest.Option{
		"all features": nil,
		"Vulkan 1.1":   {gputest.Baseline},
		"one by one":   {gputest.Baseline, gputest.Without("multiDrawIndirect", "drawIndirectCount")},
	} {
		t.Run(name, func(t *testing.T) {
			d := gputest.Device(t, options...)
			gputest.Need(t, d, "drawIndirectFirstInstance")
			target := canvas(t, d, vulkan.RenderTargetDesc{})
			columns := shader(t, "columns.vert", `void main() {
				gl_Position = vec4((gl_InstanceIndex + int(gl_VertexIndex == 2)) / 4.0 - 1, gl_VertexIndex == 1 ? 30 : -1, 0, 1);
			}`)
			p := gputest.Keep(d.NewGraphicsPipeline(vulkan.GraphicsDesc{Shaders: []vulkan.Shader{columns, paint(t)}, Target: target.Target()}))(t)
			buffer := func(data []byte) uint64 {
				return gputest.Keep(d.NewBuffer(vulkan.BufferDesc{Usage: vulkan.IndirectUsage | vulkan.IndexUsage, Data: data}))(t).Handle()
			}
			var plain []vulkan.DrawIndirectCommand
			var indexed []vulkan.DrawIndexedIndirectCommand
			for i := range uint32(8) {
				plain = append(plain, vulkan.DrawIndirectCommand{VertexCount: 3, InstanceCount: 1, FirstInstance: i})
				indexed = append(indexed, vulkan.DrawIndexedIndirectCommand{IndexCount: 3, InstanceCount: 1, FirstIndex: 1, VertexOffset: -5, FirstInstance: i})
			}
			plains, indexeds := buffer(vulkan.Bytes(plain)), buffer(vulkan.Bytes(indexed))
			numbers := buffer(vulkan.Bytes([]uint32{2, 5, 6, 7}))
			expect := func(want string, record func(*vulkan.Recorder)) {
				t.Helper()
				draw(t, d, target, func(r *vulkan.Recorder) {
					r.BindPipeline(p)
					r.BindIndexBuffer(numbers, 0, vulkan.Index32)
					vulkan.Push(r, &push{color: red})
					record(r)
				})
				got := []byte("........")
				for x, texel := range texels[pixel](t, target.Color(0), 0)[:8] {
					if texel == redPixel {
						got[x] = '#'
					}
				}
				if string(got) != want {
					t.Errorf("the columns are %s, want %s", got, want)
				}
			}
			expect(".###....", func(r *vulkan.Recorder) { r.DrawIndirect(plains, 16, 3, 0) })
			expect("#.#.#...", func(r *vulkan.Recorder) { r.DrawIndirect(plains, 0, 3, 32) })
			expect("..##....", func(r *vulkan.Recorder) { r.DrawIndexedIndirect(indexeds, 40, 2, 0) })
			expect(".#..#..#", func(r *vulkan.Recorder) { r.DrawIndexedIndirect(indexeds, 20, 3, 60) })
			expect("........", func(r *vulkan.Recorder) { r.DrawIndexedIndirect(indexeds, 0, 0, 0) })

			if name != "one by one" && !gputest.SwiftShader.InUse() {
				expect(".##.....", func(r *vulkan.Recorder) { r.DrawIndexedIndirectCount(indexeds, 20, numbers, 0, 7, 0) })
				expect("###.....", func(r *vulkan.Recorder) { r.DrawIndexedIndirectCount(indexeds, 0, numbers, 4, 3, 0) })
				return
			}
			wantError(t, d.Submit(func(r *vulkan.Recorder) error {
				r.DrawIndexedIndirectCount(indexeds, 0, numbers, 0, 8, 0)
				return nil
			}), "needs drawIndirectCount")
		})
	}
}
