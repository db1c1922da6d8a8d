package gputest

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/vulkan"
)

// Driver is one that scripts/on can choose.
type Driver string

// The drivers. `make test` installs only the lavapipes, so a test that asks for
// another has the build tag "drivers".
const (
	Lavapipe    Driver = "lavapipe"
	NewLavapipe Driver = "new-lavapipe"
	SwiftShader Driver = "swiftshader"
	RADV        Driver = "radv" // it compiles, but runs nothing
)

// deviceNames holds a part of the name of each driver's device.
var deviceNames = map[Driver]string{Lavapipe: "llvmpipe", NewLavapipe: "llvmpipe", SwiftShader: "SwiftShader", RADV: "RADV"}

// chosenDriver is the one that scripts/on gave this process, if it started it.
func chosenDriver() Driver { return Driver(os.Getenv("SINTER_TEST_DRIVER")) }

// InUse reports whether scripts/on gave this process the driver.
func (driver Driver) InUse() bool { return chosenDriver() == driver }

// checkDriver keeps a run from passing on another driver than it was meant for.
func checkDriver(t testing.TB, d *vulkan.Device) {
	t.Helper()
	if !strings.Contains(d.Name(), deviceNames[chosenDriver()]) {
		t.Fatalf("the device is %s, but the test is meant for %s", d.Name(), chosenDriver())
	}
}

// Command returns a command that runs a program on a driver.
func (driver Driver) Command(t testing.TB, program string, args ...string) *exec.Cmd {
	t.Helper()
	script := filepath.Join(filepath.Dir(oracle.Testdata(t)), "scripts", "on")
	return exec.CommandContext(t.Context(), script, append([]string{string(driver), program}, args...)...)
}

// Run calls test in a process that has the driver, running the test again in a
// new one if need be. Make it the whole of a test or a subtest.
func (driver Driver) Run(t *testing.T, test func()) {
	t.Helper()
	if driver.InUse() {
		test()
		return
	}
	out, err := driver.Command(t, "true").CombinedOutput()
	if err != nil {
		oracle.Missing(t, string(driver)+" ("+string(bytes.TrimSpace(out))+")")
	}
	parts := strings.Split(t.Name(), "/")
	for i, part := range parts {
		parts[i] = "^" + regexp.QuoteMeta(part) + "$"
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	out, err = driver.Command(t, self, "-test.v", "-test.run="+strings.Join(parts, "/")).CombinedOutput()
	if err != nil || !strings.Contains(string(out), "--- PASS: "+t.Name()+" ") {
		t.Fatalf("on %s: %v\n%s", driver, err, out)
	}
}

// OnNewerDriver is [Driver.Run] on the newer lavapipe.
func OnNewerDriver(t *testing.T, test func()) {
	t.Helper()
	NewLavapipe.Run(t, test)
}

// Need ends a test whose device lacks one of the named features and extensions.
// It skips on SwiftShader and fails on any other driver, so a lavapipe runs each test.
func Need(t testing.TB, d *vulkan.Device, names ...string) {
	t.Helper()
	missing := strings.Join(slices.DeleteFunc(slices.Clone(names), d.Has), ", ")
	switch {
	case missing == "":
	case SwiftShader.InUse():
		t.Skipf("SwiftShader lacks %s", missing)
	default:
		t.Fatalf("%s lacks %s", d.Name(), missing)
	}
}

// WithFeatures runs test on a device that has the named features and extensions.
// If the usual driver lacks one, the test is run again on the newer lavapipe,
// where it must have them. On SwiftShader it is skipped instead, by their names.
// Make it the whole of a test or a subtest.
func WithFeatures(t *testing.T, names []string, test func(*vulkan.Device), options ...Option) {
	t.Helper()
	d := Device(t, options...)
	run := func() {
		Need(t, d, names...)
		test(d)
	}
	lacks := slices.ContainsFunc(names, func(name string) bool { return !d.Has(name) })
	if lacks && !SwiftShader.InUse() {
		OnNewerDriver(t, run)
		return
	}
	run()
}
