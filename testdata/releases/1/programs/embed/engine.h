// The engine's Vulkan objects. Nothing here knows of Sinter.
#include <vulkan/vulkan.h>

enum { SIZE = 512, COLOR_FORMAT = VK_FORMAT_R8G8B8A8_SRGB, DEPTH_FORMAT = VK_FORMAT_D16_UNORM };

typedef struct {
    VkBuffer handle;
    VkDeviceMemory memory;
    void *mapped;
} Buffer;

typedef struct {
    VkImage handle;
    VkDeviceMemory memory;
    VkImageView view;
} Image;

typedef struct {
    VkInstance instance;
    VkDebugUtilsMessengerEXT messenger;
    VkPhysicalDevice gpu;
    VkDevice device;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer cmd;
    VkRenderPass renderPass;
    VkFramebuffer framebuffer;
    Image color, depth;
    Buffer vertices, camera, picture;
    VkDescriptorSetLayout frameLayout;
    VkPipelineLayout layout;
    VkDescriptorPool descriptors;
    VkDescriptorSet frameSet;

    // failed is the last call that was tried, for an error message.
    const char *failed;
    // messages counts what the validation layer has said.
    int messages;
} Engine;

VkResult engineOpen(Engine *e, int validate, size_t vertexBytes, size_t cameraBytes);
VkResult engineBeginFrame(Engine *e);
void engineBeginPass(Engine *e);
// engineEndFrame ends the pass, submits, and waits until the picture can be read.
VkResult engineEndFrame(Engine *e);
// engineClose returns the number of validation messages.
int engineClose(Engine *e);
void *engineGetInstanceProcAddr(void);
