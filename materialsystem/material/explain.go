package material

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/sinter/sinter/internal/spell"
	"github.com/sinter/sinter/materialsystem/internal/paths"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/shaders"
)

// invalidError is a refusal by Options.Validate.
type invalidError struct {
	stage reflect.Stage
	main  string
	err   error
}

func (e *invalidError) Error() string {
	return fmt.Sprintf("the %v shader linked from %s is not valid: %v", e.stage, e.main, e.err)
}

func (e *invalidError) Unwrap() error { return e.err }

// explainAll reports a program's faults. A function that a stage may not run is
// one fault, however many passes reach it.
func (k *linking) explainAll(faults []error) {
	misplaced := map[shaderlink.Error]bool{}
	for _, problem := range faults {
		if e, ok := errors.AsType[*shaderlink.Error](problem); ok && e.Kind == shaderlink.WrongStage {
			function := shaderlink.Error{Module: e.Module, Source: e.Source, Symbol: e.Symbol}
			if misplaced[function] {
				continue
			}
			misplaced[function] = true
		}
		k.Add(k.explain(problem))
	}
}

// explain words a program's fault for one material. A program is shared, so its
// own errors know of no material's file.
func (k *linking) explain(problem error) error {
	if _, ok := errors.AsType[*invalidError](problem); ok {
		return k.def.at("", "").Errorf("%w", problem)
	}
	e, ok := errors.AsType[*shaderlink.Error](problem)
	if !ok || e.Kind != shaderlink.Unresolved {
		return problem
	}
	reworded := *e
	head, fix, _ := strings.Cut(e.Message, "; ")
	switch library := k.l.builtinExporting(e.Symbol, k.template.Hooks); {
	case slices.Contains(k.template.Hooks, e.Symbol):
		fix = fmt.Sprintf("the hook returns a value and template %s has no default for it, so add a layer that defines it to %s", k.template.Name, k.def.Name)
	case slices.ContainsFunc(k.template.modules, func(p part) bool { return p.name == e.Module }):
		fix = fmt.Sprintf("add it to the hooks of template %s, or a file that defines it to the libraries", k.template.Name)
		if near := spell.Nearest(e.Symbol, k.template.Hooks); near != "" {
			fix += fmt.Sprintf("; the hooks have %q", near)
		}
	case strings.HasPrefix(fix, "layer "):
		return problem
	case library != "":
		fix = fmt.Sprintf("add %q to the libraries of %s", library, k.def.Name)
	case e.Nearest == "":
		fix = "add a file that defines it to the libraries of " + k.def.Name
	}
	reworded.Message = head + "; " + fix
	return &reworded
}

// builtinExporting returns the built-in library that has a function, or "".
func (l *Loader) builtinExporting(function string, hooks []string) string {
	modules, _ := fs.Glob(shaders.FS, paths.Builtins+"/*.glsl.spv") // the pattern is valid
	found := ""
	for _, module := range modules {
		name := strings.TrimSuffix(module, ".glsl.spv")
		if s, err := l.shader(name, nil); err == nil && s.exports[function] {
			// A library beats a layer that happens to include the function.
			if !slices.ContainsFunc(hooks, func(hook string) bool { return s.exports[hook] }) {
				return name
			}
			if found == "" {
				found = name
			}
		}
	}
	return found
}

// blameInput places a mismatch between stages at the layer's or the library's
// own input, if it is about one.
func blameInput(stages []linkedStage, mismatch error) error {
	if e, ok := errors.AsType[*reflect.InterfaceError](mismatch); ok && e.Input.IsBuiltIn {
		return blameBuiltIn(stages, e)
	}
	for _, s := range stages {
		for v := range s.variables {
			if v.IsInput && !v.part.ofTemplate && strings.Contains(mismatch.Error(), "input "+v.Name+" ") {
				return v.At.Errorf("the template gives the %v stage no input like %s; take it from the hook's struct, or set a plain global marked // @varying in a vertex hook", s.Stage.Stage, v.Name)
			}
		}
	}
	return mismatch
}

// blameBuiltIn places the reading of a built-in that nothing writes at the layer
// or the library that reads it, if one does.
func blameBuiltIn(stages []linkedStage, e *reflect.InterfaceError) error {
	inputs := e.Consumer.Inputs
	whole := inputs[slices.IndexFunc(inputs, func(v reflect.Variable) bool { return v.ID == e.Input.ID })] // it may be a block's member
	for _, s := range stages {
		for v := range s.variables {
			if s.Entry == e.Consumer && v.IsInput && !v.part.ofTemplate && (v.Name == whole.Name || v.Name == e.Input.Name) {
				return v.At.Errorf("%s %s uses a built-in that the template does not supply: %w", v.part.role, v.part.scope, e)
			}
		}
	}
	return e
}

func (r role) String() string {
	return [...]string{"main module", "library", "layer", "mask", "layer"}[r]
}

// hooksOf lists, in brackets, the hooks that a main module calls.
func (b *programBuilder) hooksOf(main *placedPart) string {
	hooks := slices.DeleteFunc(slices.Clone(b.template.Hooks), func(hook string) bool { return !slices.Contains(main.imports, hook) })
	if len(hooks) == 0 {
		return ""
	}
	return " (" + strings.Join(hooks, ", ") + ")"
}
