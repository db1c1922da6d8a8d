// Package shaderlink joins SPIR-V modules into one that Vulkan accepts, and
// specialises modules.
//
// Index each module once with [Prepare], then call [Link] for each combination.
// Link keeps only what the main module's entry points reach, binds only
// declared imports, and reports every fault at once, as [Error] values joined
// with errors.Join. It never modifies its inputs, so goroutines may share them.
// Equal inputs in equal order give identical words.
//
// Linking is not validation: valid inputs give a valid module or an error, but
// an invalid input may give an invalid module.
//
// The package needs neither a GPU nor cgo.
package shaderlink
