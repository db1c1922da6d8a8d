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

// commandLine has a field for each subcommand. A subcommand's Help method
// gives its example, and its Run method takes the *console.
type commandLine struct {
	Compile    compileCommand    `cmd:"" help:"Compile GLSL to a linkable module."`
	Link       linkCommand       `cmd:"" help:"Link a main module and libraries into one module for Vulkan."`
	Specialize specializeCommand `cmd:"" aliases:"specialise" help:"Fix specialisation constants and remove the code that they rule out."`
	Reflect    reflectCommand    `cmd:"" help:"Show what a module or a material needs: bindings, blocks, inputs, constants."`
	Check      checkCommand      `cmd:"" help:"Check materials, with no GPU."`
	Preview    previewCommand    `cmd:"" help:"Draw a material on a sphere and save the picture."`
	Build      buildCommand      `cmd:"" help:"Compile a folder of materials into a pack."`
	Gen        genCommand        `cmd:"" help:"Write Go that runs shaders on the CPU and sets materials' parameters."`
	Version    kong.VersionFlag  `help:"Print the version and exit."`
}

// console is where a subcommand prints.
type console struct{ out, err io.Writer }

func newParser() *kong.Kong {
	return kong.Must(new(commandLine),
		kong.Name("sinter"),
		kong.Description("Compile, link, inspect and pack Vulkan shaders and materials."),
		kong.Vars{"version": "sinter " + version()},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
	)
}

func main() {
	parser := newParser()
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
