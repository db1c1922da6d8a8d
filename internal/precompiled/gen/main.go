// Command gen compiles the shaders in the folders that it is given, each to its
// own name plus ".spv", and records what they were compiled from.
package main

import (
	"errors"
	"log"
	"os"
	"slices"

	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/internal/atomicfile"
	"github.com/sinter/sinter/internal/precompiled"
)

func main() {
	log.SetFlags(0)
	if err := compile(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func compile(folders []string) error {
	compiler, err := glsl.New(glsl.Options{})
	if err != nil {
		return err
	}
	here := os.DirFS(".")
	files, err := precompiled.Files(here, folders...)
	if err != nil {
		return err
	}
	var failures []error
	for _, f := range files {
		switch {
		case f.IsSource():
			module, err := compiler.Compile(here, f.Name)
			if err == nil {
				err = atomicfile.Write(f.Name+".spv", module.Bytes())
			}
			failures = append(failures, err)
		case f.IsModule() && !slices.ContainsFunc(files, func(source precompiled.File) bool { return source.Name+".spv" == f.Name }):
			failures = append(failures, os.Remove(f.Name))
		}
	}
	if err := errors.Join(failures...); err != nil {
		return err
	}
	sums, err := precompiled.Sums(here, folders...)
	if err != nil {
		return err
	}
	return atomicfile.Write(precompiled.SumFile, []byte(sums))
}
