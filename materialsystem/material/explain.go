package material

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/sinter/sinter/internal/spell"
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

// explain words a program's fault for one material. A program is shared, so its
// own errors know of no material's file.
func (k *linking) explain(fault error) error {
	if _, ok := errors.AsType[*invalidError](fault); ok {
		return k.def.at("", "").errorf("%w", fault)
	}
	e, ok := errors.AsType[*shaderlink.Error](fault)
	if !ok || e.Kind != shaderlink.Unresolved {
		return fault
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
		return fault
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
	modules, _ := fs.Glob(shaders.FS, builtins+"/*.glsl.spv") // the pattern is valid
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

// hooksOf lists, in brackets, the hooks that a main module calls.
func (b *programBuilder) hooksOf(main *placedPart) string {
	hooks := slices.DeleteFunc(slices.Clone(b.template.Hooks), func(hook string) bool { return !slices.Contains(main.imports, hook) })
	if len(hooks) == 0 {
		return ""
	}
	return " (" + strings.Join(hooks, ", ") + ")"
}
