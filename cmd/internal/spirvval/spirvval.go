// Package spirvval has the spirv-val program judge modules for the commands and
// the demo, where it is installed.
package spirvval

import (
	"bytes"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/sinter/sinter/spirv"
)

var program = sync.OnceValues(func() (string, error) { return exec.LookPath("spirv-val") })

// Installed reports whether there is a spirv-val. Without one, every module passes.
func Installed() bool {
	_, err := program()
	return err == nil
}

// Validator judges the modules of one project. The zero value is ready, and its
// methods may be called concurrently.
type Validator struct{ sawCompiled atomic.Bool }

// Compiled judges a module that came from elsewhere. It may be unlinked, which
// Vulkan's rules forbid, so only SPIR-V's own apply.
func (v *Validator) Compiled(m *spirv.Module) error {
	v.sawCompiled.Store(true)
	err := run(m, "spv"+m.Version().String())
	if err != nil && glslangFault.MatchString(err.Error()) {
		return nil
	}
	return err
}

// glslangFault matches what glslang itself makes of valid GLSL: an image passed
// to a parameter without its format, which linking mends, and a conversion of a
// constant that is early for its version. The linked module is judged instead.
var glslangFault = regexp.MustCompile(`OpFunctionCall Argument .* does not match Function .*UniformConstant|operation UConvert requires`)

// Linked is [ForVulkan] once a module from elsewhere may be part of m.
func (v *Validator) Linked(m *spirv.Module) error {
	if !v.sawCompiled.Load() {
		return nil
	}
	return ForVulkan(m)
}

// ForVulkan judges a linked module for the oldest Vulkan that takes it.
func ForVulkan(m *spirv.Module) error {
	switch {
	case m.Version() > spirv.Version1_5:
		return run(m, "vulkan1.3")
	case m.Version() > spirv.Version1_3:
		return run(m, "vulkan1.2")
	}
	return run(m, "vulkan1.1")
}

// tooNew matches what spirv-val says of a module that is newer than itself. It
// stops there, so it has not judged the module.
var tooNew = regexp.MustCompile(`Invalid (capability operand|source language operand|extended instruction import)|Unrecognized target env`)

func run(m *spirv.Module, target string) error {
	path, err := program()
	if err != nil {
		return nil
	}
	// These layouts are device features, which are checked when there is a device.
	cmd := exec.Command(path, "--target-env", target, "--scalar-block-layout", "--workgroup-scalar-block-layout", "--allow-localsizeid", "-")
	cmd.Stdin = bytes.NewReader(m.Bytes())
	said, err := cmd.CombinedOutput()
	if err == nil || tooNew.Match(said) {
		return nil
	}
	text := strings.Join(strings.Fields(string(said)), " ")
	if text == "" {
		return fmt.Errorf("spirv-val: %w", err)
	}
	return errors.New("spirv-val: " + text)
}
