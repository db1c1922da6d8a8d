package main

import (
	"fmt"
	"regexp"
	"strings"
)

// extensions are the device extensions that shaders or pipelines may need. The
// list holds whatever a member depends on beyond Vulkan 1.1, before that member.
const extensions = `
	KHR_portability_subset KHR_create_renderpass2 KHR_depth_stencil_resolve KHR_dynamic_rendering
	KHR_maintenance4 KHR_sampler_mirror_clamp_to_edge KHR_draw_indirect_count EXT_extended_dynamic_state
	KHR_8bit_storage KHR_shader_float16_int8 KHR_shader_float_controls KHR_spirv_1_4 KHR_shader_atomic_int64
	KHR_buffer_device_address KHR_vulkan_memory_model KHR_uniform_buffer_standard_layout EXT_scalar_block_layout
	KHR_shader_subgroup_extended_types KHR_shader_non_semantic_info KHR_shader_terminate_invocation
	KHR_shader_integer_dot_product KHR_zero_initialize_workgroup_memory KHR_workgroup_memory_explicit_layout
	KHR_shader_clock KHR_fragment_shader_barycentric KHR_fragment_shading_rate KHR_format_feature_flags2
	KHR_shader_subgroup_uniform_control_flow EXT_descriptor_indexing EXT_shader_viewport_index_layer
	EXT_shader_demote_to_helper_invocation EXT_shader_stencil_export EXT_shader_subgroup_ballot EXT_shader_subgroup_vote
	EXT_shader_atomic_float EXT_shader_atomic_float2 EXT_shader_image_atomic_int64 EXT_post_depth_coverage
	EXT_fragment_shader_interlock EXT_mesh_shader KHR_deferred_host_operations KHR_acceleration_structure
	KHR_ray_tracing_pipeline KHR_ray_query KHR_ray_tracing_maintenance1 KHR_ray_tracing_position_fetch
	KHR_compute_shader_derivatives KHR_shader_relaxed_extended_instruction KHR_shader_maximal_reconvergence
	KHR_shader_quad_control KHR_shader_subgroup_rotate KHR_shader_expect_assume KHR_shader_float_controls2`

// firstHeaders holds the VK_HEADER_VERSION that introduced each extension that is
// newer than Vulkan 1.2.131. The registry does not say; the history of
// KhronosGroup/Vulkan-Headers does. KHR_portability_subset is left out because
// a device that offers it must have it enabled.
var firstHeaders = map[string]int{
	"KHR_shader_non_semantic_info":             133,
	"EXT_extended_dynamic_state":               145,
	"EXT_shader_atomic_float":                  148,
	"EXT_shader_image_atomic_int64":            155,
	"KHR_fragment_shading_rate":                158,
	"KHR_shader_terminate_invocation":          158,
	"KHR_acceleration_structure":               162,
	"KHR_deferred_host_operations":             162,
	"KHR_ray_query":                            162,
	"KHR_ray_tracing_pipeline":                 162,
	"KHR_workgroup_memory_explicit_layout":     168,
	"KHR_zero_initialize_workgroup_memory":     168,
	"KHR_shader_subgroup_uniform_control_flow": 180,
	"EXT_shader_atomic_float2":                 185,
	"KHR_shader_integer_dot_product":           190,
	"KHR_format_feature_flags2":                195,
	"KHR_maintenance4":                         195,
	"KHR_dynamic_rendering":                    197,
	"KHR_ray_tracing_maintenance1":             213,
	"KHR_fragment_shader_barycentric":          215,
	"EXT_mesh_shader":                          226,
	"KHR_ray_tracing_position_fetch":           249,
	"KHR_shader_expect_assume":                 276,
	"KHR_shader_float_controls2":               276,
	"KHR_shader_maximal_reconvergence":         276,
	"KHR_shader_quad_control":                  276,
	"KHR_shader_subgroup_rotate":               276,
	"KHR_shader_relaxed_extended_instruction":  288,
	"KHR_compute_shader_derivatives":           295,
}

func (g *generator) featuresFile() string {
	var b strings.Builder
	b.WriteString("// coreFeatures names the members of VkPhysicalDeviceFeatures.\n")
	fmt.Fprintf(&b, "const coreFeatures = %q\n\n", memberNames(g.types["VkPhysicalDeviceFeatures"].Members))
	b.WriteString("// FeatureGroups returns the optional parts of Vulkan that Sinter can use.\nfunc FeatureGroups() []FeatureGroup {\nreturn []FeatureGroup{\n")
	for _, name := range []string{"16BitStorage", "Multiview", "VariablePointers", "ShaderDrawParameters"} {
		fmt.Fprintf(&b, "{Since: 1, Until: 2, %s},\n", g.featureFields(g.resolve("VkPhysicalDevice"+name+"Features")))
	}
	for minor := 1; minor <= 3; minor++ {
		fmt.Fprintf(&b, "{Since: %d, %s},\n", max(minor, 2), g.featureFields(g.resolve(fmt.Sprintf("VkPhysicalDeviceVulkan1%dFeatures", minor))))
	}
	for name := range strings.FieldsSeq(extensions) {
		ext := g.extensions["VK_"+name]
		fmt.Fprintf(&b, "{Extension: %q, ", ext.Name)
		if minor, ok := strings.CutPrefix(ext.PromotedTo, "VK_VERSION_1_"); ok {
			fmt.Fprintf(&b, "Until: %s, ", minor)
		}
		if firstHeaders[name] != 0 {
			fmt.Fprintf(&b, "Header: %d, ", firstHeaders[name])
		}
		var needs []string
		for other := range strings.FieldsSeq(extensions) {
			if regexp.MustCompile(`\bVK_` + other + `\b`).MatchString(ext.Depends) {
				needs = append(needs, "VK_"+other)
			}
		}
		if needs != nil {
			fmt.Fprintf(&b, "Needs: %#v, ", needs)
		}
		for _, required := range ext.Types {
			if t := g.resolve(required.NameAttr); strings.Contains(t.Extends, "VkPhysicalDeviceFeatures2") {
				b.WriteString(g.featureFields(t))
				break
			}
		}
		b.WriteString("},\n")
	}
	b.WriteString("}\n}\n")
	return b.String()
}

func (g *generator) featureFields(t *typeDef) string {
	return fmt.Sprintf("sType: %s, members: %q", g.value(t.Members[0].Values), memberNames(t.Members[2:]))
}

func memberNames(members []decl) string {
	var names []string
	for _, m := range members {
		names = append(names, m.Name)
	}
	return strings.Join(names, " ")
}
