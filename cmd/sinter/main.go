// Command sinter compiles, links, inspects and packs shaders and materials.
// Each subcommand is a thin call into the public packages.
package main

import (
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"github.com/alecthomas/kong"
)

// commandLine is what stands before any subcommand.
type commandLine struct {
	Version kong.VersionFlag `help:"Print the version and exit."`
}

// subcommand is a struct of flags. Help gives its example.
type subcommand interface {
	Help() string
	Run(*console) error
}

// console is where a subcommand prints.
type console struct{ out, err io.Writer }

// newParser returns a parser for args. Modelling the subcommands takes longer
// than most links do, so where args name one, the others are left out.
func newParser(args []string) *kong.Kong {
	var commands []kong.Option
	for _, c := range []struct {
		name, help string
		flags      subcommand
		tags       string
	}{
		{"new", "Start a material, with a layer of its own.", new(newCommand), ""},
		{"compile", "Compile GLSL to a linkable module.", new(compileCommand), ""},
		{"link", "Link a main module and libraries into one module for Vulkan.", new(linkCommand), ""},
		{"specialize", "Fix specialisation constants and remove the code that they rule out.", new(specializeCommand), `aliases:"specialise"`},
		{"reflect", "Show what a module or a material needs: bindings, blocks, inputs, constants.", new(reflectCommand), ""},
		{"check", "Check materials, with no GPU.", new(checkCommand), ""},
		{"preview", "Draw a material on a sphere and save the picture.", new(previewCommand), ""},
		{"build", "Compile a folder of materials into a pack.", new(buildCommand), ""},
		{"gen", "Write Go that runs shaders on the CPU and sets materials' parameters.", new(genCommand), ""},
		{"schema", "Print a JSON Schema of material and template files, for editors.", new(schemaCommand), ""},
		{"headers", "Copy the built-in GLSL files to a folder, for editors.", new(headersCommand), ""},
	} {
		command := kong.DynamicCommand(c.name, c.help, "", c.flags, c.tags)
		if len(args) > 0 && args[0] == c.name {
			commands = []kong.Option{command}
			break
		}
		commands = append(commands, command)
	}
	return kong.Must(new(commandLine), append(commands,
		kong.Name("sinter"),
		kong.Description("Compile, link, inspect and pack Vulkan shaders and materials."),
		kong.Vars{"version": "sinter " + version()},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
	)...)
}

func main() {
	parser := newParser(os.Args[1:])
	ctx, err := parser.Parse(os.Args[1:])
	parser.FatalIfErrorf(err)
	if err := ctx.Run(&console{out: os.Stdout, err: os.Stderr}); err != nil {
		// No prefix: errors start with FILE:LINE, which editors jump to.
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
