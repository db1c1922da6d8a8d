// Stands in for the Objective-C runtime and for MoltenVK. It makes a surface only
// from a layer that is in the window, and the handle holds the layer's scale.
#define VK_USE_PLATFORM_METAL_EXT
#include <string.h>
#include <vulkan/vulkan.h>

char window;
static char view, layer, layer_class;
static void *view_layer;
static int wants_layer;
static double layer_scale;

void *objc_getClass(const char *name) { return strcmp(name, "CAMetalLayer") ? 0 : &layer_class; }
const char *sel_registerName(const char *name) { return name; }

// Pointers and doubles travel in different registers, so one signature takes both.
void *objc_msgSend(void *self, const char *selector, void *argument, double number) {
	if (self == &layer_class && !strcmp(selector, "new")) return &layer;
	if (self == &window && !strcmp(selector, "contentView")) return &view;
	if (self == &view && !strcmp(selector, "setLayer:")) view_layer = argument;
	if (self == &view && !strcmp(selector, "setWantsLayer:")) wants_layer = view_layer && (char)(size_t)argument;
	if (self == &layer && !strcmp(selector, "setContentsScale:")) layer_scale = number;
	return 0;
}

static VkResult create(VkInstance instance, const VkMetalSurfaceCreateInfoEXT *info, const void *allocator, uint64_t *surface) {
	if (info->sType != VK_STRUCTURE_TYPE_METAL_SURFACE_CREATE_INFO_EXT || info->pNext || info->flags || allocator ||
	    info->pLayer != &layer || view_layer != &layer || !wants_layer)
		return VK_ERROR_INITIALIZATION_FAILED;
	*surface = 100 * layer_scale;
	return VK_SUCCESS;
}

// Only instance 1 has the extension.
PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *name) {
	return instance == (VkInstance)1 && !strcmp(name, "vkCreateMetalSurfaceEXT") ? (PFN_vkVoidFunction)create : 0;
}
