package spirv_test

import (
	"testing"

	"github.com/sinter/sinter/spirv"
)

// writeShader writes a fragment shader as a translator would, asking for each
// type and constant where it is used. A step is two source instructions, which
// take about eight of SPIR-V's.
func writeShader(b *spirv.Builder, steps int) {
	vec4 := func() spirv.ID { return b.Vector(b.Float(32), 4) }
	block := b.Struct(b.Array(vec4(), 16, 16))
	b.Decorate(block, spirv.DecorationBlock)
	b.MemberDecorate(block, 0, spirv.DecorationOffset, 0)
	image := b.Type(spirv.OpTypeImage, uint32(b.Float(32)), uint32(spirv.Dim2D), 0, 0, 0, 1, 0)
	sampled := b.Type(spirv.OpTypeSampledImage, uint32(image))
	constants, texture := b.Variable(spirv.StorageClassUniform, block), b.Variable(spirv.StorageClassUniformConstant, sampled)
	for binding, resource := range [...]spirv.ID{constants, texture} {
		b.Decorate(resource, spirv.DecorationDescriptorSet, 0)
		b.Decorate(resource, spirv.DecorationBinding, uint32(binding))
	}
	input, output := b.Variable(spirv.StorageClassInput, vec4()), b.Variable(spirv.StorageClassOutput, vec4())
	b.Decorate(input, spirv.DecorationLocation, 0)
	b.Decorate(output, spirv.DecorationLocation, 0)
	b.Name(constants, "cb0")
	b.Name(texture, "t0")

	f := b.Function(b.Void())
	register := f.Local(vec4())
	f.Do(spirv.OpStore, register, f.Value(spirv.OpLoad, vec4(), input))
	for i := range steps {
		value := f.Value(spirv.OpLoad, vec4(), register)
		row := f.Value(spirv.OpAccessChain, b.Pointer(spirv.StorageClassUniform, vec4()), constants, b.ConstUint(0), b.ConstUint(uint32(i%8)))
		value = f.Value(spirv.OpVectorShuffle, vec4(), value, value, 1, 0, 3, 2)
		value = f.GLSL(spirv.GLSLFma, vec4(), value, f.Value(spirv.OpLoad, vec4(), row), value)
		value = f.Value(spirv.OpVectorTimesScalar, vec4(), value, b.ConstFloat(float32(i%4)))
		if i%4 == 0 {
			value = f.Value(spirv.OpImageSampleImplicitLod, vec4(), f.Value(spirv.OpLoad, sampled, texture), value)
		}
		f.Do(spirv.OpStore, register, value)
	}
	f.Do(spirv.OpStore, output, f.Value(spirv.OpLoad, vec4(), register))
	f.Do(spirv.OpReturn)
	b.EntryPoint(spirv.ExecutionModelFragment, f, "main", input, output)
}

func BenchmarkBuilder(b *testing.B) {
	for name, steps := range map[string]int{"small": 12, "large": 1000} {
		builder := spirv.NewBuilder(spirv.Version1_3)
		writeShader(builder, steps)
		m, err := builder.Build(name)
		if err != nil {
			b.Fatal(err)
		}
		data, instructions := m.Bytes(), 0
		for range m.Insts(m.All()) {
			instructions++
		}
		run := func(part string, work func() (*spirv.Module, error)) {
			b.Run(name+"/"+part, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if _, err := work(); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*instructions), "ns/inst")
			})
		}
		run("parse", func() (*spirv.Module, error) { return spirv.Parse(name, data) })
		run("build", func() (*spirv.Module, error) { return builder.Build(name) })
		run("fresh", func() (*spirv.Module, error) {
			fresh := spirv.NewBuilder(spirv.Version1_3)
			writeShader(fresh, steps)
			return fresh.Build(name)
		})
		run("reused", func() (*spirv.Module, error) {
			builder.Reset(spirv.Version1_3)
			writeShader(builder, steps)
			return builder.Build(name)
		})
	}
}
