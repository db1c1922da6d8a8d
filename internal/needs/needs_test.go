package needs_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/internal/needs"
	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/spirv"
)

func capabilitiesOf(m *spirv.Module) (list []spirv.Capability) {
	for _, in := range m.Insts(m.Section(spirv.SectionCapabilities)) {
		list = append(list, spirv.Capability(in[1]))
	}
	return list
}

// redeclare strips m of its capabilities and extensions, and has them found again.
func redeclare(t *testing.T, m *spirv.Module) *spirv.Module {
	t.Helper()
	e := spv.NewEditor(m)
	e.ReplaceSpan(spirv.Span{Start: spirv.HeaderWords, End: m.Section(spirv.SectionExtensions).End}, nil)
	stripped, err := e.Finish()
	if err != nil {
		t.Fatal(err)
	}
	found, err := spv.DeclareNeeds(stripped)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

// checkFiles checks that each valid module is valid with the needs that are found for it.
func checkFiles(t *testing.T, paths []string) {
	checked := 0
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		m, err := spirv.Parse(path, data)
		if err != nil {
			continue
		}
		env := oracle.TargetEnv(m.Version())
		if slices.Contains(capabilitiesOf(m), spirv.CapabilityLinkage) {
			env = "spv" + m.Version().String()
		}
		validate := func(m *spirv.Module) error {
			_, err := oracle.Run(t, m.Bytes(), oracle.Path(t, "spirv-val"), "--scalar-block-layout", "--target-env", env, "-")
			return err
		}
		err = validate(redeclare(t, m))
		switch {
		case err == nil:
			checked++
		case validate(m) == nil:
			t.Errorf("%s, which declares %v: %v", path, capabilitiesOf(m), err)
		}
	}
	if checked == 0 {
		t.Error("no module was checked")
	}
	t.Logf("%d of %d modules are valid with the needs found", checked, len(paths))
}

func TestFoundNeedsMakeOurModulesValid(t *testing.T) {
	var paths []string
	err := filepath.WalkDir(oracle.Testdata(t), func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".spv") {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	checkFiles(t, paths)
}

func TestFoundNeedsMakeTheCorpusValid(t *testing.T) { checkFiles(t, oracle.Corpus(t)) }

// spirv-val does not ask for every capability that Vulkan does, nor mind a
// needless one, so these name the exact answer.
func TestNeedsAreExact(t *testing.T) {
	const fragment = "layout(location=0) flat in int i; layout(location=1) in vec4 v; layout(location=0) out vec4 o;"
	const points = "layout(points) in; layout(points, max_vertices=1) out;"
	for _, c := range []struct{ name, extension, declarations, body, want string }{
		{"plain.vert", "", "", "gl_Position = vec4(1); gl_PointSize = 1;", ""},
		{"clip.vert", "", "", "gl_ClipDistance[0] = 1;", "ClipDistance"},
		{"layer.vert", "ARB_shader_viewport_layer_array", "", "gl_Layer = gl_BaseVertex;", "DrawParameters ShaderViewportIndexLayerEXT"},
		{"plain.geom", "", points, "gl_Position = gl_in[0].gl_Position; gl_Layer = 1;", "Geometry"},
		{"size.geom", "", points, "gl_Position = vec4(gl_in[0].gl_PointSize); EmitStreamVertex(0);", "GeometryPointSize GeometryStreams"},
		{"size.tese", "", "layout(triangles) in;", "gl_PointSize = 1;", "TessellationPointSize"},
		{"rate.frag", "", fragment, "o = interpolateAtSample(v, gl_SampleID) + dFdxFine(v);", "DerivativeControl InterpolationFunction SampleRateShading"},
		{"stencil.frag", "ARB_shader_stencil_export", "", "gl_FragStencilRefARB = 1;", "StencilExportEXT"},
		{"demote.frag", "EXT_demote_to_helper_invocation", "", "demote;", "DemoteToHelperInvocation"},
		{"gather.frag", "", fragment + "layout(binding=0) uniform sampler2D s;", "o = textureGatherOffset(s, v.xy, textureSize(s, 0));", "ImageGatherExtended ImageQuery"},
		{"clamp.frag", "ARB_sparse_texture_clamp", fragment + "layout(binding=0) uniform samplerCubeArray s;", "o = textureClampARB(s, v, 1);", "MinLod SampledCubeArray"},
		{"samples.frag", "", fragment + "layout(binding=0) uniform sampler2DMSArray s;", "o = texelFetch(s, ivec3(0), 0);", ""},
		{"samples.comp", "", "layout(binding=0, rg16f) uniform image2DMSArray s;", "imageLoad(s, ivec3(0), 0);", "ImageMSArray StorageImageExtendedFormats StorageImageMultisample"},
		{"write.comp", "", "layout(binding=0) writeonly uniform image1D s;", "imageStore(s, 0, vec4(1));", "Image1D StorageImageWriteWithoutFormat"},
		{"read.comp", "EXT_shader_image_load_formatted", "layout(binding=0) uniform imageBuffer s;", "imageLoad(s, 0);", "ImageBuffer StorageImageReadWithoutFormat"},
		{"fixed.frag", "", fragment + "layout(binding=0) uniform sampler2D s[2];", "o = texture(s[1], v.xy);", ""},
		{"dynamic.frag", "", fragment + "layout(binding=0) uniform U { vec4 x; } u[2];", "o = u[i].x;", "UniformBufferArrayDynamicIndexing"},
		{"bindless.frag", "EXT_nonuniform_qualifier", fragment + "layout(binding=0) uniform sampler2D s[];", "o = texture(s[nonuniformEXT(i)], v.xy);",
			"RuntimeDescriptorArray SampledImageArrayDynamicIndexing SampledImageArrayNonUniformIndexing"},
		{"stored.comp", "EXT_shader_16bit_storage", "layout(binding=0) buffer B { float16_t h; float f; };", "f = float(h);", "StorageBuffer16BitAccess"},
		{"computed.comp", "EXT_shader_explicit_arithmetic_types", "layout(binding=0) buffer B { int8_t b; double d; };", "b += b;", "Float64 Int8 StorageBuffer8BitAccess"},
		{"atomic.comp", "EXT_shader_atomic_int64 : require\n#extension GL_ARB_gpu_shader_int64", "shared uint64_t n;", "atomicAdd(n, 1ul);", "Int64Atomics"},
		{"sum.comp", "KHR_shader_subgroup_arithmetic", "shared uint n;", "n = subgroupAdd(gl_SubgroupSize);", "GroupNonUniformArithmetic"},
	} {
		t.Run(c.name, func(t *testing.T) {
			source := "#version 460\n"
			if c.extension != "" {
				source += "#extension GL_" + c.extension + " : require\n"
			}
			m := redeclare(t, oracle.CompileWhole(t, c.name, source+c.declarations+"void main() {"+c.body+"}"))
			oracle.Validate(t, m)
			var names []string
			for _, capability := range slices.DeleteFunc(capabilitiesOf(m), needs.IsBaseline) {
				names = append(names, capability.String())
			}
			slices.Sort(names)
			if got := strings.Join(names, " "); got != c.want {
				t.Errorf("found %q, want %q", got, c.want)
			}
		})
	}
}
