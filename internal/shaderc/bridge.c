#include <stdlib.h>
#include <string.h>

#include "_cgo_export.h"

static bridge_include *resolve(void *includer, char *requested, int type, char *from, size_t depth) {
	bridge_include *include = calloc(1, sizeof *include);
	if (!include) abort();
	sinterShadercInclude((uintptr_t)includer, requested, type, depth, include);
	return include;
}

static void release(void *includer, bridge_include *include) {
	free(include->name);
	free(include->content);
	free(include);
}

void *bridge_start(bridge_api *api) { return api->compiler_initialize(); }

bridge_result bridge_run(bridge_api *api, void *compiler, bridge_job job,
	const char *name, const char *text, size_t length, const char *macros) {
	bridge_result result = {0};
	void *options = api->options_initialize();
	if (!options) return result;
	while (*macros) {
		const char *value = macros + strlen(macros) + 1;
		api->add_macro_definition(options, macros, strlen(macros), value, strlen(value));
		macros = value + strlen(value) + 1;
	}
	if (job.debug) api->set_generate_debug_info(options);
	if (job.glsl_version) api->set_forced_version_profile(options, job.glsl_version, 0);
	if (job.includer) api->set_include_callbacks(options, resolve, release, (void *)job.includer);
	api->set_suppress_warnings(options);
	api->set_target_env(options, 0, job.vulkan_version);
	api->set_target_spirv(options, job.spirv_version);
	api->set_auto_bind_uniforms(options, true);

	bridge_compile compile = job.preprocess ? api->compile_into_preprocessed_text : api->compile_into_spv;
	result.handle = compile(compiler, text, length, job.stage, name, "main", options);
	api->options_release(options);
	if (result.handle) {
		result.status = api->result_get_compilation_status(result.handle);
		result.bytes = api->result_get_bytes(result.handle);
		result.length = api->result_get_length(result.handle);
		result.log = api->result_get_error_message(result.handle);
	}
	return result;
}

void bridge_free(bridge_api *api, void *result) { api->result_release(result); }
