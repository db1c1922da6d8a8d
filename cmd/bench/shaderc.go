//go:build peers

package main

import (
	"errors"

	libshaderc "github.com/sinter/sinter/internal/shaderc"
	"github.com/sinter/sinter/spirv"
)

type shaderKind = libshaderc.Stage

const (
	vertexShader   = libshaderc.Vertex
	fragmentShader = libshaderc.Fragment
	computeShader  = libshaderc.Compute
)

// shaderc is the library that package glsl loads, without glsl's own work. Its
// compiler is made once, as an engine's would be. Goroutines may share it.
type shaderc struct{ library *libshaderc.Library }

func loadShaderc() (*shaderc, error) {
	library, err := libshaderc.Open("")
	if err == nil && !library.InProcess() {
		err = errors.New("libshaderc cannot be loaded, and starting glslc would be no fair comparison")
	}
	return &shaderc{library}, err
}

// compile compiles a whole shader with no #include: unoptimised, for Vulkan
// 1.1, with automatic bindings.
func (s *shaderc) compile(source string, kind shaderKind) ([]byte, error) {
	m, err := s.library.Compile(libshaderc.Job{Name: "whole", Text: source, Stage: kind, Target: spirv.Version1_3}, "whole")
	if err != nil {
		return nil, err
	}
	return m.Bytes(), nil
}

// compiling times compile.
func (s *shaderc) compiling(source string, kind shaderKind) side {
	return call(func() error {
		_, err := s.compile(source, kind)
		return err
	})
}
