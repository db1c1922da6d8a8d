// Package gputest gives tests a Vulkan device that the validation layer watches.
//
// Any message from the layer fails the test, and so does any object still alive
// when it ends. Without a driver or the layer a test is skipped, or in CI, fails.
// SINTER_TEST_WORST_LIMITS=1 makes every device a [Worst] one.
package gputest

import (
	"errors"
	"os"
	"testing"

	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/internal/vk"
	"github.com/sinter/sinter/vulkan"
)

// Option changes how a test's device is opened.
type Option func(testing.TB, *vulkan.Config)

// Baseline limits the device to Vulkan 1.1.
func Baseline(_ testing.TB, c *vulkan.Config) { c.MaxVersion = vulkan.Vulkan11 }

// Without leaves features or extensions off.
func Without(names ...string) Option {
	return func(_ testing.TB, c *vulkan.Config) { c.Disable = append(c.Disable, names...) }
}

// Headless gives the device a surface with no window. Of the two lavapipes only
// the newer has one: see [OnNewerDriver].
func Headless(_ testing.TB, c *vulkan.Config) {
	c.InstanceExtensions = []string{vk.KHR_SURFACE_EXTENSION_NAME, vk.EXT_HEADLESS_SURFACE_EXTENSION_NAME}
	c.CreateSurface = func(instance uintptr) (surface uint64, err error) {
		loader, err := vk.Loader("")
		if err != nil {
			return 0, err
		}
		var a vk.Arena
		defer a.Free()
		commands := vk.New(loader, vk.Seams{})
		commands.LoadInstance(instance)
		err = commands.CreateHeadlessSurfaceEXT(vk.Put(&a, vk.HeadlessSurfaceCreateInfoEXT{}), &surface)
		return surface, err
	}
}

func configure(t testing.TB, options []Option) vulkan.Config {
	config := vulkan.Config{
		Validation: !oracle.UnderWine(), // Wine offers no layers
		OnMessage:  func(m vulkan.Message) { t.Errorf("validation layer: %s: %s", m.ID, m.Text) },
	}
	if os.Getenv("SINTER_TEST_WORST_LIMITS") == "1" {
		Worst(t, &config)
	}
	for _, option := range options {
		option(t, &config)
	}
	return config
}

// Device opens a device that is closed and checked when the test ends. Close
// what the test makes with defer or t.Cleanup.
func Device(t testing.TB, options ...Option) *vulkan.Device {
	t.Helper()
	d, err := vulkan.Open(configure(t, options))
	if errors.Is(err, vulkan.ErrNoDriver) || errors.Is(err, vulkan.ErrNoValidation) {
		oracle.Missing(t, "a Vulkan driver with the validation layer ("+err.Error()+")")
	}
	if err != nil {
		t.Fatal(err)
	}
	closeAtEnd(t, d)
	checkDriver(t, d)
	return d
}

// Adopted adopts a device from [Device] as a host would. Frames are driven by the
// test: inside host.Submit, call BeginFrame and RecordUploads on the result.
func Adopted(t testing.TB, host *vulkan.Device, options ...Option) *vulkan.Device {
	t.Helper()
	handles := host.Handles()
	handles.Options = configure(t, options).Options
	d, err := vulkan.Adopt(handles)
	if err != nil {
		t.Fatal(err)
	}
	closeAtEnd(t, d)
	return d
}

func closeAtEnd(t testing.TB, d *vulkan.Device) {
	t.Cleanup(func() {
		if err := d.Close(); err != nil && !t.Failed() {
			t.Error(err)
		}
		if alive := d.Stats().Objects; len(alive) > 0 {
			t.Errorf("Vulkan objects left alive: %v", alive)
		}
	})
}

// Keep returns a function that takes a constructor's results, ends the test on
// an error, and closes the object when the test ends:
//
//	buffer := gputest.Keep(device.NewBuffer(desc))(t)
func Keep[T interface{ Close() }](object T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(object.Close)
		return object
	}
}
