// Package sinter is the root of a Vulkan material system that game engines
// embed. It holds no code; the packages below it do:
//
//   - materialsystem draws materials on a device and reloads them.
//   - materialsystem/material reads, links and packs materials, without a GPU.
//   - vulkan makes devices, layouts, pipelines and resources, or adopts a host's.
//   - glsl compiles GLSL into linkable modules.
//   - shaderlink links and specialises modules.
//   - reflect says what a module needs.
//   - spirv parses, evaluates and builds modules.
//   - gogen writes Go from shaders.
package sinter
