package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/sinter/sinter/internal/output"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/spirv"
)

type linkCommand struct {
	Output     string   `short:"o" required:"" placeholder:"OUT.spv" help:"The module to write."`
	Strip      bool     `help:"Leave out names and debug information."`
	AssignFree bool     `help:"Move bindings and constant ids that clash to free ones, and print them."`
	MaxVersion string   `placeholder:"1.N" enum:"1.0,1.1,1.2,1.3,1.4,1.5,1.6" default:"1.6" help:"Refuse a result above this SPIR-V version."`
	Export     []string `sep:"none" placeholder:"FILE:FUNCTION[=SYMBOL]" help:"Export a function or entry point of a module that has no linkage."`
	Import     []string `sep:"none" placeholder:"FILE:FUNCTION[=SYMBOL]" help:"Treat a placeholder function as an import."`
	Layer      []string `sep:"none" placeholder:"[NAME=]FILE" help:"Stack a private copy of a module that supplies hooks."`
	Hook       []string `placeholder:"NAME" help:"An import that layers supply."`
	inputFlags `embed:""`
	Main       string   `arg:"" help:"The module with the entry points: .spv or GLSL."`
	Libraries  []string `arg:"" optional:"" help:"The libraries that it calls: .spv or GLSL."`
}

func (*linkCommand) Help() string {
	return `Only what the main module's entry points reach is kept.

Examples:
    sinter link -o lit.spv lit.frag noise.glsl toon.spv
    sinter link -o out.spv --import main.spv:shade --export dxc.spv:Shade=shade main.spv dxc.spv
    sinter link -o out.spv --hook surface --layer a=rust.glsl --layer b=rust.glsl lit.frag noise.glsl`
}

func (c *linkCommand) Run(con *console) error {
	opts := shaderlink.Options{
		StripDebug: c.Strip, AssignFree: c.AssignFree, Hooks: c.Hook,
		MaxVersion: spirv.Version1_0 + spirv.Version(c.MaxVersion[2]-'0')<<8,
	}
	paths := append([]string{c.Main}, c.Libraries...)
	shared := len(paths)
	for i, layer := range c.Layer {
		name, path, named := strings.Cut(layer, "=")
		if !named {
			name, path = fmt.Sprint("layer", i+1), layer
		}
		opts.Layers, paths = append(opts.Layers, shaderlink.Layer{Name: name}), append(paths, path)
	}
	units, err := c.prepare(paths)
	if err != nil {
		return err
	}
	for i := range opts.Layers {
		opts.Layers[i].Unit = units[shared+i]
	}
	result, err := shaderlink.LinkWith(opts, units[0], units[1:shared]...)
	if err != nil {
		return err
	}
	if err := c.write(c.Output, output.Module, result.Module.Bytes()); err != nil {
		return err
	}
	for _, a := range result.Assignments {
		place := fmt.Sprintf("set %d binding %d", a.Slot.Set, a.Slot.Binding)
		if a.IsConstant {
			place = fmt.Sprintf("constant id %d", a.ConstantID)
		}
		fmt.Fprintf(con.err, "%s: %s is at %s\n", cmp.Or(a.Layer, a.Unit.Module().Name()), a.Name, place)
	}
	return nil
}

// prepare loads each distinct path once, in parallel, and reports every failure.
func (c *linkCommand) prepare(paths []string) ([]*shaderlink.Unit, error) {
	linkages := make([]shaderlink.Linkage, len(paths))
	for i, flag := range slices.Concat(c.Export, c.Import) {
		file, rename, err := parseRename(flag, paths)
		if err != nil {
			return nil, err
		}
		if i < len(c.Export) {
			linkages[file].Exports = append(linkages[file].Exports, rename)
		} else {
			linkages[file].Imports = append(linkages[file].Imports, rename)
		}
	}
	units, errs := make([]*shaderlink.Unit, len(paths)), make([]error, len(paths))
	first := map[string]int{}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range paths {
		if _, seen := first[filepath.Clean(path)]; seen {
			continue
		}
		first[filepath.Clean(path)] = i
		group.Go(func() error {
			var module *spirv.Module
			if module, errs[i] = c.load(path); errs[i] == nil {
				units[i], errs[i] = shaderlink.PrepareWith(module, linkages[i])
			}
			return errs[i]
		})
	}
	if group.Wait() != nil {
		return nil, errors.Join(errs...)
	}
	for i, path := range paths {
		units[i] = units[first[filepath.Clean(path)]]
	}
	return units, nil
}

// parseRename reads FILE:FUNCTION[=SYMBOL], where FILE is one of paths or its last element.
func parseRename(flag string, paths []string) (file int, rename shaderlink.Rename, err error) {
	for _, shorten := range []func(string) string{strings.Clone, filepath.Base} {
		for i, path := range paths {
			if rest, ok := strings.CutPrefix(flag, shorten(path)+":"); ok {
				rename.Function, rename.Symbol, _ = strings.Cut(rest, "=")
				return i, rename, nil
			}
		}
	}
	return 0, rename, fmt.Errorf("%q is not FILE:FUNCTION[=SYMBOL], with FILE one of %s", flag, strings.Join(paths, ", "))
}
