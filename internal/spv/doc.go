// Package spv answers what every pass asks of a SPIR-V module, so that each
// answer is written once: names and decorations ([Index]), interface locations,
// the spelling of types, control flow, and editing ([Editor]). Package
// notes, below it, reads and writes what SPIR-V cannot say.
//
// Nothing here meets a decoration group, because [spirv.Parse] expands them.
package spv
