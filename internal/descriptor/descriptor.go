// Package descriptor holds Vulkan's rule for which descriptors a shader's
// variable can read.
package descriptor

import "github.com/sinter/sinter/reflect"

// Serves reports whether a binding of one type can back a variable of another.
func Serves(binding, variable reflect.DescriptorType) bool {
	switch binding {
	case reflect.UniformBufferDynamic:
		return variable == reflect.UniformBuffer
	case reflect.StorageBufferDynamic:
		return variable == reflect.StorageBuffer
	case reflect.AccelerationStructure, reflect.AccelerationStructureNV:
		return variable.IsAccelerationStructure()
	case reflect.CombinedImageSampler:
		return variable <= reflect.SampledImage
	}
	return binding == variable
}
