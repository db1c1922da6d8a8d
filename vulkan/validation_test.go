package vulkan_test

import (
	"errors"
	"os"
	"slices"
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/spirv"
	"github.com/sinter/sinter/vulkan"
)

// leftOff returns the extensions that d would have without validation, and lacks.
func leftOff(t *testing.T, d *vulkan.Device) []string {
	t.Helper()
	plain := gputest.Device(t, func(_ testing.TB, c *vulkan.Config) { c.Validation = false })
	if plain.Version() != d.Version() {
		t.Errorf("validation changes the version from %v to %v", plain.Version(), d.Version())
	}
	return slices.DeleteFunc(plain.Handles().Extensions, d.Has)
}

func TestTheNewestLayerLeavesNothingOff(t *testing.T) {
	gputest.NewLavapipe.Run(t, func() {
		if os.Getenv("VK_LAYER_PATH") == "" {
			t.Skip("this run is with the system's layer")
		}
		if off := leftOff(t, gputest.Device(t)); len(off) > 0 {
			t.Errorf("no test can use %v", off)
		}
	})
}

func TestADriverNewerThanTheLayerIsValidatedQuietly(t *testing.T) {
	gputest.NewLavapipe.Run(t, func() {
		t.Setenv("VK_LAYER_PATH", "") // so that the old value comes back
		os.Unsetenv("VK_LAYER_PATH")
		d := gputest.Device(t) // any message fails the test
		if !d.Has("meshShader") || !d.Has("rayTracingPipeline") {
			t.Error("extensions that the layer knows are off")
		}
		const extension = "VK_KHR_shader_maximal_reconvergence"
		if !slices.Contains(leftOff(t, d), extension) {
			return // the system's layer is as new as the driver
		}
		module := oracle.Assemble(t, "new.comp", spirv.Version1_3, `
OpCapability Shader
OpExtension "SPV_KHR_maximal_reconvergence"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
%void = OpTypeVoid
%type = OpTypeFunction %void
%main = OpFunction %void None %type
%start = OpLabel
OpReturn
OpFunctionEnd`)
		_, err := d.NewComputePipeline(vulkan.ComputeDesc{Shader: vulkan.Shader{Module: module}})
		if _, unsupported := errors.AsType[*vulkan.UnsupportedError](err); !unsupported {
			t.Errorf("got %v, want an UnsupportedError", err)
		}
		wantError(t, err, extension, "newer than the validation layer")
	})
}
