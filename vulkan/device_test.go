package vulkan_test

import (
	"bytes"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/internal/vk"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/vulkan"
	"github.com/sinter/sinter/vulkan/state"
)

func TestNoLoaderOrDriverIsOneClearError(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "missing")
	t.Setenv("VK_ICD_FILENAMES", missing)
	t.Setenv("VK_DRIVER_FILES", missing)
	for _, config := range []vulkan.Config{{Loader: missing}, {}} {
		_, err := vulkan.Open(config)
		if !errors.Is(err, vulkan.ErrNoDriver) || strings.Contains(err.Error(), "\n") {
			t.Errorf("got %v, want one line of ErrNoDriver", err)
		}
		wantError(t, err, "mesa-vulkan-drivers")
	}
}

func TestDeviceIsChosenByName(t *testing.T) {
	name := gputest.Device(t).Name()
	t.Setenv("SINTER_DEVICE", "no such GPU")
	wantError(t, errorOf(vulkan.Open(vulkan.Config{})), "no such GPU", name)
	if d := gputest.Device(t, func(_ testing.TB, c *vulkan.Config) { c.Device = strings.ToUpper(name[:6]) }); d.Name() != name {
		t.Errorf("got %s, want %s", d.Name(), name)
	}
}

// rawCommands lets a test call Vulkan as a host would.
func rawCommands(d *vulkan.Device) *vk.Commands {
	h := d.Handles()
	commands := vk.New(h.GetInstanceProcAddr, vk.Seams{})
	commands.LoadInstance(h.Instance)
	commands.LoadDevice(h.Device)
	return commands
}

// The other tests mean something only if the layer speaks up, about synchronisation too.
func TestValidationReportsAHazardByName(t *testing.T) {
	var heard []string
	d := gputest.Device(t, func(_ testing.TB, c *vulkan.Config) {
		c.OnMessage = func(m vulkan.Message) { heard = append(heard, m.ID+m.Text) }
	})
	buffer := gputest.Keep(d.NewBuffer(vulkan.BufferDesc{Name: "contested", Size: 8}))(t)
	commands := rawCommands(d)
	check(t, d.Submit(func(r *vulkan.Recorder) error {
		for range 2 {
			commands.CmdCopyBuffer(r.Handle(), buffer.Handle(), buffer.Handle(), 1, &vk.BufferCopy{DstOffset: 4, Size: 4})
		}
		return nil
	}))
	if all := strings.Join(heard, "\n"); !strings.Contains(all, "SYNC-HAZARD") || !strings.Contains(all, "contested") {
		t.Errorf("the layer said %q", all)
	}
}

func TestCloseReportsAndDestroysWhatWasLeftOpen(t *testing.T) {
	d := gputest.Device(t)
	texture, err := d.NewTexture(vulkan.TextureDesc{Name: "forgotten", Format: vulkan.R8, Width: 1, Height: 1, Levels: [][]byte{{1}}})
	check(t, err)
	wantError(t, d.Close(), "1 objects", "forgotten")
	texture.Close()
}

func TestAdoptedDeviceFollowsTheHostsFrames(t *testing.T) {
	host := gputest.Device(t, gputest.Baseline)
	target := canvas(t, host, vulkan.RenderTargetDesc{})
	hostLayout := gputest.Keep(host.NewSetLayout("frame", vulkan.Binding{Type: reflect.UniformBuffer, Stages: reflect.StageFragment}))(t)
	hostBuffer := gputest.Keep(host.NewBuffer(vulkan.BufferDesc{Usage: vulkan.UniformUsage, Data: vulkan.Bytes(red[:])}))(t)
	hostSet := gputest.Keep(hostLayout.NewSet("frame", vulkan.Write{Resource: vulkan.Resource{Buffer: hostBuffer.Handle()}}))(t)
	d := gputest.Adopted(t, host, func(t testing.TB, c *vulkan.Config) {
		vk.SeamsOf(c).Fail = func(command string) vk.Result {
			if strings.Contains(command, "Queue") || strings.Contains(command, "Wait") {
				t.Errorf("an adopted device called %s", command)
			}
			return 0
		}
	})
	shaders := []vulkan.Shader{cover(t), shader(t, "guest.frag", `
layout(set = 0, binding = 0) uniform Frame { vec4 a; };
layout(set = 1, binding = 0) uniform Own { vec4 b; };
layout(location = 0) out vec4 result;
void main() { result = a + b; }`)}
	frameLayout := gputest.Keep(d.AdoptSetLayout("frame", hostLayout.Handle(), hostLayout.Bindings()...))(t)
	layout := gputest.Keep(d.NewPipelineLayout(vulkan.LayoutDesc{Sets: []*vulkan.SetLayout{frameLayout}, Shaders: shaders}))(t)
	p := gputest.Keep(d.NewGraphicsPipeline(vulkan.GraphicsDesc{Shaders: shaders, Layout: layout, Target: target.Target()}))(t)
	own := gputest.Keep(d.NewBuffer(vulkan.BufferDesc{Usage: vulkan.UniformUsage, Data: vulkan.Bytes(green[:])}))(t)
	set := gputest.Keep(layout.NewSet(1, "own", vulkan.Write{Resource: own.Range(0, 0)}))(t)
	if !errors.Is(d.Submit(nothing), vulkan.ErrAdopted) || !errors.Is(errorOf(own.Read()), vulkan.ErrAdopted) {
		t.Error("an adopted device agreed to submit")
	}
	wantError(t, d.RecordUploads(1), "BeginFrame")
	wantError(t, d.BeginFrame(0, 0), "count up from 1")

	check(t, host.Submit(func(hostRecorder *vulkan.Recorder) error {
		check(t, d.BeginFrame(5, 3))
		check(t, d.RecordUploads(hostRecorder.Handle()))
		hostRecorder.BeginPass(target, black)
		r := d.NewRecorder(hostRecorder.Handle())
		r.BindPipeline(p)
		r.BindRawSet(0, hostSet.Handle())
		r.BindSet(1, set)
		fill(r, p, black, 0)
		hostRecorder.EndPass()
		p.Close()
		own.Close()
		set.Close()
		return nil
	}))
	wantPixel(t, target.Color(0), 0, 0, pixel{255, 255, 0, 255})
	for _, step := range []struct{ frame, completed, pipelines int }{{6, 4, 1}, {7, 5, 0}} {
		check(t, d.BeginFrame(uint64(step.frame), uint64(step.completed)))
		if got := d.Stats().Objects["VkPipeline"]; got != step.pipelines {
			t.Errorf("with frame %d complete there are %d pipelines, want %d", step.completed, got, step.pipelines)
		}
	}
	layout.Close()
	frameLayout.Close()
	check(t, d.Close())
	gputest.Keep(hostLayout.NewSet("the host's layout outlives us"))(t)
}

func TestHostValidatorSeesModulesFirst(t *testing.T) {
	refusal := errors.New("not on this machine")
	s := shader(t, "empty.comp", "void main() {}")
	d := gputest.Device(t, func(t testing.TB, c *vulkan.Config) {
		c.ValidateSPIRV = func(_ string, code []byte) error {
			if !bytes.Equal(code, s.Module.Bytes()) {
				t.Error("the validator got other code")
			}
			return refusal
		}
	})
	if _, err := d.NewComputePipeline(vulkan.ComputeDesc{Shader: s}); !errors.Is(err, refusal) {
		t.Errorf("got %v, want the validator's error", err)
	}
}

func TestOnlyAWholeCacheFileReachesTheDriver(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new folder", "pipelines")
	run := func() (log string) {
		var out bytes.Buffer
		d := gputest.Device(t, func(_ testing.TB, c *vulkan.Config) {
			c.PipelineCacheFile, c.Logger = path, slog.New(slog.NewTextHandler(&out, &slog.HandlerOptions{Level: slog.LevelDebug}))
		})
		gputest.Keep(d.NewComputePipeline(vulkan.ComputeDesc{Shader: shader(t, "empty.comp", "void main() {}")}))(t).Close()
		check(t, d.Close())
		return out.String()
	}
	run()
	if log := run(); !strings.Contains(log, "cache loaded") {
		t.Fatalf("a good file was not loaded:\n%s", log)
	}
	good, err := os.ReadFile(path)
	check(t, err)
	flipped := func(i int) []byte {
		data := slices.Clone(good)
		data[i] ^= 1
		return data
	}
	for name, data := range map[string][]byte{
		"empty": {}, "cut short": good[:len(good)-1], "other driver": flipped(20), "other UUID": flipped(30), "damaged": flipped(len(good) - 1),
		"damaged magic": flipped(3), "zeroed": make([]byte, len(good)),
	} {
		check(t, os.WriteFile(path, data, 0o644))
		if log := run(); !strings.Contains(log, "cache discarded") || strings.Contains(log, "cache loaded") {
			t.Errorf("%s:\n%s", name, log)
		}
		if log := run(); !strings.Contains(log, "cache loaded") {
			t.Errorf("%s was not replaced:\n%s", name, log)
		}
	}
	check(t, os.WriteFile(path, []byte("a saved game"), 0o644))
	log := run()
	if kept, _ := os.ReadFile(path); string(kept) != "a saved game" || !strings.Contains(log, "not a pipeline cache") {
		t.Errorf("another kind of file became %q:\n%s", kept, log)
	}
}

func TestHostsCacheViewAndSamplerAreUsedAndLeftAlive(t *testing.T) {
	host := gputest.Device(t)
	commands, handles := rawCommands(host), host.Handles()
	var a vk.Arena
	defer a.Free()
	check(t, commands.CreatePipelineCache(vk.Put(&a, vk.PipelineCacheCreateInfo{}), &handles.PipelineCache))
	defer commands.DestroyPipelineCache(handles.PipelineCache) // the layer would report a second destruction
	texture := gputest.Keep(host.NewTexture(vulkan.TextureDesc{Format: vulkan.RGBA8, Width: 1, Height: 1, Levels: [][]byte{greenPixel[:]}}))(t)
	sampler, err := host.Sampler(vulkan.SamplerDesc{})
	check(t, err)
	target := canvas(t, host, vulkan.RenderTargetDesc{})

	d, err := vulkan.Adopt(handles)
	check(t, err)
	p, err := d.NewGraphicsPipeline(vulkan.GraphicsDesc{Target: target.Target(), Shaders: []vulkan.Shader{cover(t), shader(t, "view.frag", `
layout(binding = 0) uniform sampler2D image;
layout(location = 0) out vec4 result;
void main() { result = texture(image, vec2(0)); }`)}})
	check(t, err)
	set, err := p.Layout().NewSet(0, "", vulkan.Write{Resource: vulkan.Resource{View: texture.View(), Sampler: sampler}})
	check(t, err)
	draw(t, host, target, func(hostRecorder *vulkan.Recorder) {
		r := d.NewRecorder(hostRecorder.Handle())
		r.BindPipeline(p)
		r.BindSet(0, set)
		fill(r, p, red, 0)
	})
	set.Close()
	p.Close()
	check(t, d.Close())
	wantPixel(t, target.Color(0), 0, 0, greenPixel)
	wantPixel(t, texture, 0, 0, greenPixel)
}

func TestPortabilitySubsetRestrictionsAreNamed(t *testing.T) {
	handles := gputest.Device(t).Handles()
	handles.Extensions = append(handles.Extensions, "VK_KHR_portability_subset")
	d, err := vulkan.Adopt(handles)
	check(t, err)
	wantError(t, errorOf(d.Sampler(vulkan.SamplerDesc{Compare: state.Less})), "mutableComparisonSamplers")
	wantError(t, errorOf(d.NewGraphicsPipeline(vulkan.GraphicsDesc{
		Shaders: []vulkan.Shader{cover(t)}, State: vulkan.RenderState{Polygon: state.Corners},
	})), "pointPolygons")
	check(t, d.Close())
}

func TestAdoptRefusesWhatCannotWork(t *testing.T) {
	wantError(t, errorOf(vulkan.Adopt(vulkan.Host{})), "must all be set")
	handles := gputest.Device(t).Handles()
	handles.Version = 1 << 22
	wantError(t, errorOf(vulkan.Adopt(handles)), "Vulkan 1.0", "apiVersion")
}
