package vulkan_test

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/internal/vk"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/spirv"
	"github.com/sinter/sinter/vulkan"
	"github.com/sinter/sinter/vulkan/state"
)

// sample is an entry point of the corpus.
type sample struct {
	*reflect.EntryPoint
	shader vulkan.Shader
}

// aboutTheModules matches the layer's messages that no layout or state could avoid.
var aboutTheModules = regexp.MustCompile(
	"OutputNotConsumed|InterfaceTypeMismatch|Mismatch in BuiltIn blocks" + // stages from different programs
		"|shaderTessellationAndGeometryPointSize-08776|Geometry-07725") // a shader that emits points with no size

// Each entry point that the device has the features for gets a pipeline, from
// reflection alone, with whichever other stages of the corpus fit it.
func TestCorpusMakesPipelines(t *testing.T) {
	paths := oracle.Corpus(t)
	var current string
	d := gputest.Device(t, func(t testing.TB, c *vulkan.Config) {
		c.OnMessage = func(m vulkan.Message) {
			if !aboutTheModules.MatchString(m.ID + m.Text) {
				t.Errorf("%s: %s: %s", current, m.ID, m.Text)
			}
		}
	})
	tally := map[string]int{}
	samples := usableSamples(t, d, paths, tally)
	for _, s := range samples {
		current = s.Module.Name
		outcome, err := makePipeline(t, d, s, samples)
		if lacking(err) {
			outcome = "beyond the device"
		} else if vk.Is(err, vk.ERROR_UNKNOWN) {
			outcome = "refused by the driver's compiler"
			t.Logf("%s: %v", current, err)
		} else if err != nil {
			t.Errorf("%s: %v", current, err)
		}
		tally[outcome]++
	}
	t.Logf("%s, %d modules: %v", d.Name(), len(paths), tally)
	if tally["pipeline"] <= len(samples)*3/4 {
		t.Errorf("only %d pipelines from %d entry points", tally["pipeline"], len(samples))
	}
}

func lacking(err error) bool {
	_, unsupported := errors.AsType[*vulkan.UnsupportedError](err)
	_, limited := errors.AsType[*vulkan.LimitError](err)
	return unsupported || limited
}

// usableSamples returns the valid entry points that the device makes a layout for.
func usableSamples(t *testing.T, d *vulkan.Device, paths []string, tally map[string]int) (samples []sample) {
	validator := oracle.Path(t, "spirv-val")
	for _, path := range paths {
		data, err := os.ReadFile(path)
		check(t, err)
		if errorOf(oracle.Run(t, data, validator, "--target-env", "vulkan1.3", "--scalar-block-layout", "-")) != nil {
			tally["refused by spirv-val"]++
			continue
		}
		m := withoutLanguage(t, path, data)
		reflected, err := reflect.Of(m)
		check(t, err)
		for i := range reflected.EntryPoints {
			e := &reflected.EntryPoints[i]
			s := sample{e, vulkan.Shader{Module: m, Entry: e.Name, Stage: e.Stage}}
			layout, err := d.NewPipelineLayout(vulkan.LayoutDesc{Shaders: []vulkan.Shader{s.shader}})
			if _, clash := errors.AsType[*reflect.ConflictError](err); clash {
				tally["clashing bindings"]++
			} else if lacking(err) {
				tally["beyond the device"]++
			} else if err != nil {
				t.Error(err)
			} else {
				layout.Close()
				samples = append(samples, s)
			}
		}
	}
	return samples
}

// withoutLanguage parses a module and forgets its source language, because
// Debian's layer refuses those that are newer than it is.
func withoutLanguage(t *testing.T, path string, data []byte) *spirv.Module {
	m, err := spirv.Parse(path, data)
	check(t, err)
	words := slices.Clone(m.Words())
	for at, in := range m.Insts(m.Section(spirv.SectionSources)) {
		if in.Op() == spirv.OpSource {
			words[at+1] = 0
		}
	}
	m, err = spirv.Parse(path, vulkan.Bytes(words))
	check(t, err)
	return m
}

func makePipeline(t *testing.T, d *vulkan.Device, s sample, all []sample) (outcome string, err error) {
	var p *vulkan.Pipeline
	switch {
	case s.Stage == reflect.StageCompute:
		p, err = d.NewComputePipeline(vulkan.ComputeDesc{Shader: s.shader})
	case s.Stage >= reflect.StageRayGen:
		p, err = d.NewRayTracingPipeline(rayDesc(t, s))
	case slices.ContainsFunc(s.Resources, func(r *reflect.Resource) bool { return r.Descriptor == reflect.InputAttachment }):
		return "layout only: needs a host's subpass", nil
	default:
		stages := complete([]sample{s}, all)
		if stages == nil {
			return "layout only: no other stage fits", nil
		}
		p, err = d.NewGraphicsPipeline(graphicsDesc(t, stages))
	}
	if err == nil {
		p.Close()
	}
	return "pipeline", err
}

func rayDesc(t *testing.T, s sample) vulkan.RayTracingDesc {
	desc := vulkan.RayTracingDesc{RayGen: shader(t, "idle.rgen", "#extension GL_EXT_ray_tracing : require\nvoid main() {}", vulkan12...)}
	switch s.Stage {
	case reflect.StageRayGen:
		desc.RayGen = s.shader
	case reflect.StageMiss:
		desc.Miss = []vulkan.Shader{s.shader}
	case reflect.StageCallable:
		desc.Callable = []vulkan.Shader{s.shader}
	case reflect.StageClosestHit:
		desc.Hit = []vulkan.HitGroup{{ClosestHit: s.shader}}
	case reflect.StageAnyHit:
		desc.Hit = []vulkan.HitGroup{{AnyHit: s.shader}}
	case reflect.StageIntersection:
		desc.Hit = []vulkan.HitGroup{{Intersection: s.shader}}
	}
	return desc
}

// complete adds the stages that a pipeline still lacks, from the same folder if it can.
func complete(stages, all []sample) []sample {
	var have reflect.Stage
	var entries []*reflect.EntryPoint
	for _, s := range stages {
		have, entries = have|s.Stage, append(entries, s.EntryPoint)
	}
	var want reflect.Stage
	switch have {
	case reflect.StageTessellationControl:
		want = reflect.StageTessellationEvaluation
	case reflect.StageTessellationEvaluation:
		want = reflect.StageTessellationControl
	case reflect.StageTask:
		want = reflect.StageMesh
	default:
		if have&(reflect.StageVertex|reflect.StageMesh) != 0 {
			return stages
		}
		want = reflect.StageVertex
	}
	for _, near := range []bool{true, false} {
		for _, other := range all {
			if other.Stage != want || near && filepath.Dir(other.Module.Name) != filepath.Dir(stages[0].Module.Name) {
				continue
			}
			if _, err := reflect.Merge(append(slices.Clip(entries), other.EntryPoint)...); err == nil {
				return complete(append(stages, other), all)
			}
		}
	}
	return nil
}

func graphicsDesc(t *testing.T, stages []sample) (desc vulkan.GraphicsDesc) {
	desc.Target.Depth = vulkan.D16
	desc.Vertex.Buffers[0].Stride = 32
	for _, s := range stages {
		desc.Shaders = append(desc.Shaders, s.shader)
		attributes, err := s.Attributes()
		check(t, err)
		for _, a := range attributes {
			desc.Vertex.Attributes[a.Location%vulkan.MaxVertexAttributes].Format = a.Format
		}
		for _, out := range s.Outputs {
			for i := range out.Locations {
				if s.Stage == reflect.StageFragment {
					scalar := out.Type.Innermost().Scalar
					desc.Target.Colors[out.Location+i] = reflect.FormatOf(spirv.ScalarType{Kind: scalar.Kind, Width: 32}, 1)
				}
			}
		}
		for mode, topology := range map[spirv.ExecutionMode]state.Topology{
			spirv.ExecutionModeInputPoints: state.Points, spirv.ExecutionModeInputLines: state.Lines,
			spirv.ExecutionModeInputLinesAdjacency: state.LinesWithAdjacency, spirv.ExecutionModeInputTrianglesAdjacency: state.TrianglesWithAdjacency,
		} {
			if _, ok := s.Mode(mode); ok {
				desc.State.Topology = topology
			}
		}
	}
	return desc
}
