package gogen_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sinter/sinter/gogen"
	"github.com/sinter/sinter/internal/testkit/glslgen"
	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/spirv"
	"github.com/sinter/sinter/vulkan"
)

var programs = flag.Uint64("programs", 4, "how many generated programs to compare with the GPU")

// A trial is a compute shader that writes a buffer named result at binding 0.
type trial struct {
	name    string
	gpu     *spirv.Module
	modules []*spirv.Module // for the CPU, the main one first, if not gpu
	compare func(got, want []byte) error
}

// closeFloats allows for Vulkan's loosest precision: 2^-11 in sine and cosine.
func closeFloats(got, want []byte) error {
	g, w := vulkan.Values[float32](got), vulkan.Values[float32](want)
	for i := range w {
		if !(math.Abs(float64(g[i]-w[i])) <= 1e-3*max(1, math.Abs(float64(w[i])))) {
			return fmt.Errorf("float %d is %g, want %g", i, g[i], w[i])
		}
	}
	return nil
}

// recorded compares what testdata/agree/record.glsl writes.
func recorded(got, want []byte) error {
	half := len(want) / 2
	g, w := vulkan.Values[uint32](got[:half]), vulkan.Values[uint32](want[:half])
	for i := range w {
		if g[i] != w[i] {
			return fmt.Errorf("word %d is %#x, want %#x", i, g[i], w[i])
		}
	}
	return closeFloats(got[half:], want[half:])
}

// optimised returns m with its variables turned into phis and its calls inlined.
func optimised(t *testing.T, m *spirv.Module) *spirv.Module {
	data, err := oracle.Run(t, m.Bytes(), oracle.Path(t, "spirv-opt"), "-O", "--preserve-bindings", "-", "-o", "-")
	if err == nil {
		m, err = spirv.Parse(m.Name(), data)
	}
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func operationTrials(t *testing.T) (trials []trial) {
	files, _ := filepath.Glob("testdata/agree/*.comp")
	for _, file := range files {
		m, err := newCompiler(t).CompileFile(file)
		if err != nil {
			t.Fatal(err)
		}
		linked := link(t, m)
		trials = append(trials, trial{file, linked, []*spirv.Module{m}, recorded},
			trial{file + " optimised", linked, []*spirv.Module{optimised(t, linked)}, recorded})
	}
	return trials
}

func workloadTrials(t *testing.T) (trials []trial) {
	for _, name := range []string{"small", "typical"} {
		load := func(file string) *spirv.Module { return oracle.Load(t, oracle.Testdata(t, "workloads", name, file)) }
		parts := []*spirv.Module{load("main.spv")}
		libraries, _ := filepath.Glob(oracle.Testdata(t, "workloads", name, "lib*.spv"))
		for _, library := range libraries {
			parts = append(parts, load(filepath.Base(library)))
		}
		trials = append(trials, trial{name, load("whole.spv"), nil, closeFloats}, trial{name + " in parts", load("whole.spv"), parts, closeFloats})
	}
	return trials
}

func programTrials(t *testing.T) (trials []trial) {
	for seed := range *programs {
		source := glslgen.Generate(seed, glslgen.Small()).Whole(nil)
		m, err := newCompiler(t).Compile(fstest.MapFS{"whole.comp": {Data: []byte(source)}}, "whole.comp")
		if err != nil {
			t.Fatal(err)
		}
		m = link(t, m)
		trials = append(trials, trial{fmt.Sprint("seed ", seed), m, nil, glslgen.Compare},
			trial{fmt.Sprint("seed ", seed, " optimised"), m, []*spirv.Module{optimised(t, m)}, glslgen.Compare})
	}
	return trials
}

// inputs are the content of every uniform block and every texture.
type inputs struct {
	Uniforms []float32
	Levels   [][][4]float32
}

func newInputs() (in inputs) {
	random := rand.New(rand.NewPCG(1, 2))
	next := func() float32 { return 0.2 + 0.6*random.Float32() }
	for range 1024 {
		in.Uniforms = append(in.Uniforms, next())
	}
	for size := 8; size > 0; size /= 2 {
		texels := make([][4]float32, 6*size*size)
		for i := range texels {
			texels[i] = [4]float32{next(), next(), next(), next()}
		}
		in.Levels = append(in.Levels, texels)
	}
	return in
}

func (in inputs) runOnGPU(t *testing.T, d *vulkan.Device, m *spirv.Module) []byte {
	module, err := reflect.Of(m)
	if err != nil {
		t.Fatal(err)
	}
	for _, need := range module.EntryPoints[0].Needs {
		if len(need.AnyOf) == 1 && need.AnyOf[0].Feature != "" {
			gputest.Need(t, d, need.AnyOf[0].Feature)
		}
	}
	sampler, err := d.Sampler(vulkan.SamplerDesc{})
	if err != nil {
		t.Fatal(err)
	}
	c := gputest.Compute{Module: m, Buffers: gputest.Buffers{}, Resources: map[gputest.Slot]vulkan.Resource{}}
	for _, r := range module.EntryPoints[0].Resources {
		switch slot := (gputest.Slot{Set: r.Set, Binding: r.Binding}); r.Descriptor {
		case reflect.StorageBuffer:
			c.Buffers[slot] = make([]byte, r.Type.Size)
		case reflect.UniformBuffer:
			c.Buffers[slot] = slices.Clone(vulkan.Bytes(in.Uniforms))
		default:
			desc, layers := vulkan.TextureDesc{Format: vulkan.RGBA32F, Width: 8, Height: 8}, 1
			if r.Type.Image.Dim == spirv.DimCube {
				desc.Kind, layers = vulkan.TextureCube, 6
			}
			for _, texels := range in.Levels {
				desc.Levels = append(desc.Levels, vulkan.Bytes(texels[:len(texels)/6*layers]))
			}
			c.Resources[slot] = gputest.Keep(d.NewTexture(desc))(t).With(sampler)
		}
	}
	return gputest.Run(t, d, c)[gputest.Slot{}]
}

// runOnCPU builds one program from all the trials, and returns what each writes.
func (in inputs) runOnCPU(t *testing.T, trials []trial) (outputs [][]byte) {
	w := newWorkspace(t)
	var imports, list strings.Builder
	var alone []*spirv.Module
	for i, trial := range trials {
		modules := slices.Clone(trial.modules)
		if modules == nil {
			modules = []*spirv.Module{trial.gpu}
		}
		if modules[0] = renamed(t, fmt.Sprint("trial", i), modules[0]); len(modules) == 1 {
			alone = append(alone, modules[0])
			fmt.Fprintf(&list, "new(Trial%dComp),\n", i)
			continue
		}
		w.write(fmt.Sprintf("p%d/gen.go", i), generate(t, gogen.File{Package: fmt.Sprint("p", i), Modules: modules}))
		fmt.Fprintf(&imports, "import \"github.com/sinter/sinter/p%d\"\n", i)
		fmt.Fprintf(&list, "new(p%d.Trial%[1]dComp),\n", i)
	}
	driver, err := os.ReadFile("testdata/agree/driver.go.txt")
	input, _ := json.Marshal(in)
	if err != nil {
		t.Fatal(err)
	}
	w.write("gen.go", generate(t, gogen.File{Package: "main", Modules: alone}))
	w.write("list.go", fmt.Sprintf("package main\n%svar shaders = []interface{ Dispatch(x, y, z int) }{\n%s}\n", &imports, &list))
	w.write("driver.go", string(driver))
	w.write("input.json", string(input))
	if err := json.Unmarshal(w.run("run", "."), &outputs); err != nil {
		t.Fatal(err)
	}
	w.run("vet", "./...")
	return outputs
}

const cubeSeams = "in a compute shader SwiftShader reads black beyond the edge of a cube's face, even if the cube is all one colour"

// unlikeOnSwiftShader holds the trials in which SwiftShader differs from both lavapipes and the CPU.
var unlikeOnSwiftShader = map[string]string{
	"testdata/agree/textures.comp": cubeSeams,
	"sinter/environment.glsl.spv":  cubeSeams,
	"sinter/brdf.glsl.spv":         cubeSeams,
	"sinter/sheen.glsl.spv":        cubeSeams,
	"sinter/wind.glsl.spv":         "its normal comes from differences of sines, which are less precise on SwiftShader than closeFloats allows",
	"sinter/water.glsl.spv":        "the waves' sum of sines is less precise on SwiftShader than closeFloats allows",
}

func TestAgreesWithTheGPU(t *testing.T) {
	d := gputest.Device(t, gputest.ManyImages) // sinter/gltf is not specialised here, so it has all its maps
	in := newInputs()
	trials := slices.Concat(operationTrials(t), workloadTrials(t), programTrials(t), builtInTrials(t))
	outputs := in.runOnCPU(t, trials)
	wants := map[*spirv.Module][]byte{}
	for i, trial := range trials {
		t.Run(trial.name, func(t *testing.T) {
			reason := unlikeOnSwiftShader[strings.TrimSuffix(trial.name, " optimised")]
			if reason != "" && gputest.SwiftShader.InUse() {
				t.Skip(reason)
			}
			if wants[trial.gpu] == nil {
				wants[trial.gpu] = in.runOnGPU(t, d, trial.gpu)
			}
			want := wants[trial.gpu]
			if len(outputs[i]) != len(want) || bytes.Count(want, []byte{0}) == len(want) {
				t.Errorf("%d bytes against the GPU's %d, which must not all be zero", len(outputs[i]), len(want))
			} else if err := trial.compare(outputs[i], want); err != nil {
				t.Error(err)
			}
		})
	}
}
