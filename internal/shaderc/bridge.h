// The part of libshaderc's stable C interface that Sinter calls, declared here
// so that building needs no shaderc headers.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
	char *name;
	size_t name_length;
	char *content;
	size_t content_length;
	void *user_data;
} bridge_include;

typedef bridge_include *(*bridge_resolve)(void *, char *, int, char *, size_t);
typedef void (*bridge_release)(void *, bridge_include *);
typedef void *(*bridge_compile)(void *, const char *, size_t, int, const char *, const char *, void *);

// In the order of the names in shaderc.go.
typedef struct {
	void *(*compiler_initialize)(void);
	void *(*options_initialize)(void);
	void (*options_release)(void *);
	void (*add_macro_definition)(void *, const char *, size_t, const char *, size_t);
	void (*set_generate_debug_info)(void *);
	void (*set_forced_version_profile)(void *, int, int);
	void (*set_include_callbacks)(void *, bridge_resolve, bridge_release, void *);
	void (*set_suppress_warnings)(void *);
	void (*set_target_env)(void *, int, uint32_t);
	void (*set_target_spirv)(void *, int);
	void (*set_auto_bind_uniforms)(void *, bool);
	bridge_compile compile_into_spv;
	bridge_compile compile_into_preprocessed_text;
	void (*result_release)(void *);
	size_t (*result_get_length)(void *);
	int (*result_get_compilation_status)(void *);
	const char *(*result_get_bytes)(void *);
	const char *(*result_get_error_message)(void *);
} bridge_api;

typedef struct {
	int stage, glsl_version;
	uint32_t spirv_version, vulkan_version;
	bool debug, preprocess;
	uintptr_t includer;
} bridge_job;

typedef struct {
	void *handle;
	int status;
	const char *bytes, *log;
	size_t length;
} bridge_result;

void *bridge_start(bridge_api *api);
// macros holds NUL-terminated names and values in turn, then an empty name.
bridge_result bridge_run(bridge_api *api, void *compiler, bridge_job job,
	const char *name, const char *text, size_t length, const char *macros);
void bridge_free(bridge_api *api, void *result);
