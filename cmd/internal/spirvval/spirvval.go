// Package spirvval has the spirv-val program judge modules for the commands and
// the demo, where it is installed. Starting it takes far longer than a link, so
// the modules that pass are remembered on disk, and are not judged again.
package spirvval

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/sinter/sinter/internal/installed"
	"github.com/sinter/sinter/spirv"
)

// program is a spirv-val, with the cache of what it has passed.
type program struct {
	path string
	// identity changes when the program is replaced.
	identity string
	passed   cache
}

// onPath returns the spirv-val on the PATH, or nil.
var onPath = sync.OnceValue(findProgram)

func findProgram() *program {
	path, err := installed.Program("spirv-val")
	if err != nil {
		return nil
	}
	p := &program{path: path}
	// Some package managers give every file the same time, and switch versions by a link.
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return p
	}
	info, err := os.Stat(target)
	if err != nil {
		return p
	}
	p.identity = fmt.Sprintf("%q %d %d", target, info.Size(), info.ModTime().UnixNano())
	p.passed = userCache()
	return p
}

// Installed reports whether there is a spirv-val. Without one, every module passes.
func Installed() bool { return onPath() != nil }

// Validator judges the modules of one project. The zero value is ready, and its
// methods may be called concurrently.
type Validator struct{ sawCompiled atomic.Bool }

// Compiled judges a module that came from elsewhere. It may be unlinked, which
// Vulkan's rules forbid, so only SPIR-V's own apply.
func (v *Validator) Compiled(m *spirv.Module) error {
	v.sawCompiled.Store(true)
	return onPath().lookUp(m, compiledRules(m))()
}

// Linked is [ForVulkan] once a module from elsewhere may be part of m.
func (v *Validator) Linked(m *spirv.Module) error {
	if !v.sawCompiled.Load() {
		return nil
	}
	return ForVulkan(m)
}

// BeginCompiled is [Validator.Compiled] in two steps. The search of the cache
// starts at once, beside the caller's own work. The function that it returns
// waits for that, and starts spirv-val if the module was not found.
func BeginCompiled(m *spirv.Module) (finish func() error) {
	lookUp := sync.OnceValue(func() func() error { return onPath().lookUp(m, compiledRules(m)) })
	go lookUp()
	return func() error { return lookUp()() }
}

// CompiledArguments returns the options with which spirv-val judges a module from elsewhere.
func CompiledArguments(m *spirv.Module) []string { return compiledRules(m).arguments() }

// ForVulkan judges a linked module for the oldest Vulkan that takes it.
func ForVulkan(m *spirv.Module) error {
	target := "vulkan1.1"
	switch {
	case m.Version() > spirv.Version1_5:
		target = "vulkan1.3"
	case m.Version() > spirv.Version1_3:
		target = "vulkan1.2"
	}
	return onPath().lookUp(m, rules{target: target, excused: tooNew})()
}

// rules say how a module is judged.
type rules struct {
	target string
	// excused is a regular expression for the complaints that are not held against it.
	excused string
}

const (
	// tooNew matches what spirv-val says of a module that is newer than itself, or
	// whose debug information is. It stops there, so it has not judged the module.
	tooNew = `Invalid (capability operand|source language operand|extended instruction import)|Unrecognized target env` +
		`|NonSemantic\.Shader\.DebugInfo\.100 Debug\w+: expected operand`
	// glslangFault matches what glslang itself makes of valid GLSL: an image passed
	// to a parameter without its format, which linking mends, and a conversion of a
	// constant that is early for its version. The linked module is judged instead.
	glslangFault = `OpFunctionCall Argument .* does not match Function .*UniformConstant|operation UConvert requires`
)

func compiledRules(m *spirv.Module) rules {
	return rules{target: "spv" + m.Version().String(), excused: tooNew + "|" + glslangFault}
}

func (r rules) arguments() []string {
	// These layouts are device features, which are checked when there is a device.
	return []string{"--target-env", r.target, "--scalar-block-layout", "--workgroup-scalar-block-layout", "--allow-localsizeid"}
}

// newDigest covers all that a verdict depends on.
func (p *program) newDigest(module []byte, r rules) digest {
	hash := sha256.New()
	fmt.Fprintf(hash, "%s %q %q\n", p.identity, r.arguments(), r.excused)
	hash.Write(module)
	return digest(hash.Sum(nil))
}

// lookUp searches the cache, and returns a function that gives the verdict. A
// nil program passes everything.
func (p *program) lookUp(m *spirv.Module, r rules) (judge func() error) {
	pass := func() error { return nil }
	if p == nil {
		return pass
	}
	module := m.Bytes()
	question := p.newDigest(module, r)
	if p.passed.has(question) {
		return pass
	}
	return func() error {
		err := p.run(module, r)
		if err == nil {
			p.passed.add(question)
		}
		return err
	}
}

func (p *program) run(module []byte, r rules) error {
	cmd := exec.Command(p.path, append(r.arguments(), "-")...)
	cmd.Dir = filepath.Dir(p.path) // Windows looks in the current folder for a program's libraries
	cmd.Stdin = bytes.NewReader(module)
	said, err := cmd.CombinedOutput()
	if err == nil {
		return nil
	}
	text := strings.Join(strings.Fields(string(said)), " ")
	switch {
	case text == "":
		return fmt.Errorf("spirv-val: %w", err)
	case regexp.MustCompile(r.excused).MatchString(text):
		return nil
	}
	return errors.New("spirv-val: " + text)
}
