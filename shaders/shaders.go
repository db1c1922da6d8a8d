// Package shaders embeds the built-in templates, layers and libraries, which
// material files name as "sinter/lit", "sinter/pbr", "sinter/noise" and so on.
//
// Beside each source is its compiled module, named as the source plus ".spv",
// so the built-ins need no compiler. A source without a #version line is a
// header for #include and has no module. docs/builtins.md lists them all, and
// package scene holds the Go side of what the templates ask of an engine.
//
// The package needs neither a GPU nor cgo.
package shaders

import "embed"

//go:generate go run ../internal/precompiled/gen sinter

// FS holds the built-in files under "sinter/". It is read-only and safe for
// concurrent use.
//
//go:embed sinter
var FS embed.FS
