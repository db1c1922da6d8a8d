package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/sinter/sinter/materialsystem/material"
)

type buildCommand struct {
	Output     string `short:"o" required:"" placeholder:"OUT" help:"The pack to write: a folder, or a .zip."`
	OnlyUsed   bool   `help:"Leave out the shaders that no material or template uses."`
	baseFlag   `embed:""`
	inputFlags `embed:""`
	Dir        string `arg:"" help:"The folder of materials, templates, shaders and textures."`
}

func (*buildCommand) Help() string {
	return `A pack holds unlinked modules in place of GLSL, so a game can combine its layers
with no compiler. Every material is checked first. Modules whose sources have not
changed are taken from the pack already at OUT.

Example:
    sinter build -o game.zip materials/`
}

func (c *buildCommand) Run(con *console) error {
	p, err := c.project(c.Dir, &c.inputFlags)
	if err != nil {
		return err
	}
	defer p.close()
	p.widen = "build a folder above it"
	ruledOut := p.watchPortability()
	options := material.BuildOptions{Options: p.options, Base: p.base, OnlyUsed: c.OnlyUsed, CompilerID: "sinter " + version()}
	if flags := p.compiler; flags.IsSet() || flags.Debug {
		options.CompilerID += fmt.Sprintf(" -D %q -I %q -g=%v", flags.Define, flags.Include, flags.Debug)
	}
	var finish func()
	options.Progress, finish = progress(con)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	report, err := material.Build(ctx, p.files, c.Output, options)
	finish()
	ruledOut.print(con.err)
	if err != nil {
		return p.fromHere(err)
	}
	_, err = fmt.Fprintf(con.out, "%s: %s, %s; %d compiled, %d unchanged\n",
		c.Output, count(report.Materials, "material"), count(report.Files, "file"), report.Compiled, report.Reused)
	return err
}

// progress keeps one line up to date on a terminal. A log gets a line every two
// seconds instead.
func progress(con *console) (step func(done, total int), finish func()) {
	interval, end, erase := 2*time.Second, "\n", ""
	if file, ok := con.err.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		interval, end, erase = 50*time.Millisecond, "\r", strings.Repeat(" ", 40)+"\r"
	}
	last := time.Now()
	return func(done, total int) {
		if time.Since(last) > interval {
			fmt.Fprintf(con.err, "building: %d of %d%s", done, total, end)
			last = time.Now()
		}
	}, func() { fmt.Fprint(con.err, erase) }
}
