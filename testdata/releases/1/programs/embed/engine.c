#include "engine.h"

#include <stdio.h>

#define TRY(call) do { e->failed = #call; VkResult result = (call); if (result < 0) return result; } while (0)
#define STEP(call) do { VkResult result = (call); if (result < 0) return result; } while (0)
#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name

static VkBool32 VKAPI_CALL onMessage(VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT type,
                                     const VkDebugUtilsMessengerCallbackDataEXT *data, void *engine) {
    __atomic_add_fetch(&((Engine *)engine)->messages, 1, __ATOMIC_RELAXED);
    fprintf(stderr, "validation: %s\n", data->pMessage);
    return VK_FALSE;
}

static VkResult createInstance(Engine *e, int validate) {
    const char *layer = "VK_LAYER_KHRONOS_validation", *extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    VkApplicationInfo app = {TYPE(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_1};
    VkValidationFeatureEnableEXT sync = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    VkValidationFeaturesEXT features = {TYPE(VALIDATION_FEATURES_EXT), .enabledValidationFeatureCount = 1, .pEnabledValidationFeatures = &sync};
    VkInstanceCreateInfo info = {
        TYPE(INSTANCE_CREATE_INFO), .pNext = validate ? &features : NULL, .pApplicationInfo = &app,
        .enabledLayerCount = validate, .ppEnabledLayerNames = &layer,
        .enabledExtensionCount = validate, .ppEnabledExtensionNames = &extension,
    };
    TRY(vkCreateInstance(&info, NULL, &e->instance));
    if (!validate) return VK_SUCCESS;
    VkDebugUtilsMessengerCreateInfoEXT messenger = {
        TYPE(DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT), .pfnUserCallback = onMessage, .pUserData = e,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
    };
    PFN_vkCreateDebugUtilsMessengerEXT createMessenger = (void *)vkGetInstanceProcAddr(e->instance, "vkCreateDebugUtilsMessengerEXT");
    TRY(createMessenger(e->instance, &messenger, NULL, &e->messenger));
    return VK_SUCCESS;
}

static VkResult createDevice(Engine *e) {
    uint32_t n = 1, family = 0;
    TRY(vkEnumeratePhysicalDevices(e->instance, &n, &e->gpu));
    if (n == 0) return VK_ERROR_INCOMPATIBLE_DRIVER;
    VkQueueFamilyProperties families[16];
    vkGetPhysicalDeviceQueueFamilyProperties(e->gpu, &n, NULL);
    if (n > 16) n = 16;
    vkGetPhysicalDeviceQueueFamilyProperties(e->gpu, &n, families);
    while (family + 1 < n && !(families[family].queueFlags & VK_QUEUE_GRAPHICS_BIT)) family++;

    float priority = 1;
    VkDeviceQueueCreateInfo queue = {TYPE(DEVICE_QUEUE_CREATE_INFO), .queueFamilyIndex = family, .queueCount = 1, .pQueuePriorities = &priority};
    VkDeviceCreateInfo device = {TYPE(DEVICE_CREATE_INFO), .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue};
    TRY(vkCreateDevice(e->gpu, &device, NULL, &e->device));
    vkGetDeviceQueue(e->device, family, 0, &e->queue);
    VkCommandPoolCreateInfo pool = {TYPE(COMMAND_POOL_CREATE_INFO), .queueFamilyIndex = family};
    TRY(vkCreateCommandPool(e->device, &pool, NULL, &e->pool));
    VkCommandBufferAllocateInfo cmd = {TYPE(COMMAND_BUFFER_ALLOCATE_INFO), .commandPool = e->pool, .commandBufferCount = 1};
    TRY(vkAllocateCommandBuffers(e->device, &cmd, &e->cmd));
    return VK_SUCCESS;
}

static VkResult allocate(Engine *e, VkMemoryRequirements needs, VkMemoryPropertyFlags flags, VkDeviceMemory *memory) {
    VkPhysicalDeviceMemoryProperties all;
    vkGetPhysicalDeviceMemoryProperties(e->gpu, &all);
    VkMemoryAllocateInfo info = {TYPE(MEMORY_ALLOCATE_INFO), .allocationSize = needs.size};
    for (uint32_t i = all.memoryTypeCount; i-- > 0;) {
        if (needs.memoryTypeBits >> i & 1 && (all.memoryTypes[i].propertyFlags & flags) == flags) info.memoryTypeIndex = i;
    }
    TRY(vkAllocateMemory(e->device, &info, NULL, memory));
    return VK_SUCCESS;
}

static VkResult createBuffer(Engine *e, Buffer *b, size_t size, VkBufferUsageFlags usage) {
    VkBufferCreateInfo info = {TYPE(BUFFER_CREATE_INFO), .size = size, .usage = usage};
    TRY(vkCreateBuffer(e->device, &info, NULL, &b->handle));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(e->device, b->handle, &needs);
    STEP(allocate(e, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT, &b->memory));
    TRY(vkBindBufferMemory(e->device, b->handle, b->memory, 0));
    TRY(vkMapMemory(e->device, b->memory, 0, VK_WHOLE_SIZE, 0, &b->mapped));
    return VK_SUCCESS;
}

static VkResult createImage(Engine *e, Image *image, VkFormat format, VkImageUsageFlags usage, VkImageAspectFlags aspect) {
    VkImageCreateInfo info = {
        TYPE(IMAGE_CREATE_INFO), .imageType = VK_IMAGE_TYPE_2D, .format = format, .extent = {SIZE, SIZE, 1},
        .mipLevels = 1, .arrayLayers = 1, .samples = 1, .usage = usage,
    };
    TRY(vkCreateImage(e->device, &info, NULL, &image->handle));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(e->device, image->handle, &needs);
    STEP(allocate(e, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, &image->memory));
    TRY(vkBindImageMemory(e->device, image->handle, image->memory, 0));
    VkImageViewCreateInfo view = {
        TYPE(IMAGE_VIEW_CREATE_INFO), .image = image->handle, .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = format,
        .subresourceRange = {aspect, 0, 1, 0, 1},
    };
    TRY(vkCreateImageView(e->device, &view, NULL, &image->view));
    return VK_SUCCESS;
}

static VkResult createRenderPass(Engine *e) {
    STEP(createImage(e, &e->color, (VkFormat)COLOR_FORMAT, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT, VK_IMAGE_ASPECT_COLOR_BIT));
    STEP(createImage(e, &e->depth, (VkFormat)DEPTH_FORMAT, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, VK_IMAGE_ASPECT_DEPTH_BIT));
    VkAttachmentDescription attachments[] = {
        {.format = (VkFormat)COLOR_FORMAT, .samples = 1, .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR, .finalLayout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
         .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE},
        {.format = (VkFormat)DEPTH_FORMAT, .samples = 1, .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR, .finalLayout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
         .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE},
    };
    VkAttachmentReference color = {0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL}, depth = {1, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
    VkSubpassDescription subpass = {.colorAttachmentCount = 1, .pColorAttachments = &color, .pDepthStencilAttachment = &depth};
    VkSubpassDependency toCopy = {
        .dstSubpass = VK_SUBPASS_EXTERNAL,
        .srcStageMask = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT, .srcAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
        .dstStageMask = VK_PIPELINE_STAGE_TRANSFER_BIT, .dstAccessMask = VK_ACCESS_TRANSFER_READ_BIT,
    };
    VkRenderPassCreateInfo pass = {
        TYPE(RENDER_PASS_CREATE_INFO), .attachmentCount = 2, .pAttachments = attachments,
        .subpassCount = 1, .pSubpasses = &subpass, .dependencyCount = 1, .pDependencies = &toCopy,
    };
    TRY(vkCreateRenderPass(e->device, &pass, NULL, &e->renderPass));
    VkImageView views[] = {e->color.view, e->depth.view};
    VkFramebufferCreateInfo framebuffer = {
        TYPE(FRAMEBUFFER_CREATE_INFO), .renderPass = e->renderPass, .attachmentCount = 2, .pAttachments = views,
        .width = SIZE, .height = SIZE, .layers = 1,
    };
    TRY(vkCreateFramebuffer(e->device, &framebuffer, NULL, &e->framebuffer));
    return VK_SUCCESS;
}

// The frame set is what assets/engine/camera.glsl declares, for all the template's stages.
static VkResult createFrameSet(Engine *e) {
    VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT};
    VkDescriptorSetLayoutCreateInfo setLayout = {TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), .bindingCount = 1, .pBindings = &binding};
    TRY(vkCreateDescriptorSetLayout(e->device, &setLayout, NULL, &e->frameLayout));
    VkPipelineLayoutCreateInfo layout = {TYPE(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = 1, .pSetLayouts = &e->frameLayout};
    TRY(vkCreatePipelineLayout(e->device, &layout, NULL, &e->layout));
    VkDescriptorPoolSize size = {binding.descriptorType, 1};
    VkDescriptorPoolCreateInfo pool = {TYPE(DESCRIPTOR_POOL_CREATE_INFO), .maxSets = 1, .poolSizeCount = 1, .pPoolSizes = &size};
    TRY(vkCreateDescriptorPool(e->device, &pool, NULL, &e->descriptors));
    VkDescriptorSetAllocateInfo set = {TYPE(DESCRIPTOR_SET_ALLOCATE_INFO), .descriptorPool = e->descriptors, .descriptorSetCount = 1, .pSetLayouts = &e->frameLayout};
    TRY(vkAllocateDescriptorSets(e->device, &set, &e->frameSet));
    VkDescriptorBufferInfo camera = {e->camera.handle, 0, VK_WHOLE_SIZE};
    VkWriteDescriptorSet write = {TYPE(WRITE_DESCRIPTOR_SET), .dstSet = e->frameSet, .descriptorCount = 1, .descriptorType = binding.descriptorType, .pBufferInfo = &camera};
    vkUpdateDescriptorSets(e->device, 1, &write, 0, NULL);
    return VK_SUCCESS;
}

VkResult engineOpen(Engine *e, int validate, size_t vertexBytes, size_t cameraBytes) {
    STEP(createInstance(e, validate));
    STEP(createDevice(e));
    STEP(createRenderPass(e));
    STEP(createBuffer(e, &e->vertices, vertexBytes, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT));
    STEP(createBuffer(e, &e->camera, cameraBytes, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT));
    STEP(createBuffer(e, &e->picture, 4 * SIZE * SIZE, VK_BUFFER_USAGE_TRANSFER_DST_BIT));
    return createFrameSet(e);
}

VkResult engineBeginFrame(Engine *e) {
    VkCommandBufferBeginInfo begin = {TYPE(COMMAND_BUFFER_BEGIN_INFO), .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    TRY(vkResetCommandPool(e->device, e->pool, 0));
    TRY(vkBeginCommandBuffer(e->cmd, &begin));
    return VK_SUCCESS;
}

void engineBeginPass(Engine *e) {
    VkClearValue clear[] = {{.color = {{0.02f, 0.025f, 0.035f, 1}}}, {.depthStencil = {1, 0}}};
    VkRenderPassBeginInfo pass = {
        TYPE(RENDER_PASS_BEGIN_INFO), .renderPass = e->renderPass, .framebuffer = e->framebuffer,
        .renderArea.extent = {SIZE, SIZE}, .clearValueCount = 2, .pClearValues = clear,
    };
    VkViewport viewport = {0, 0, SIZE, SIZE, 0, 1};
    VkDeviceSize start = 0;
    vkCmdBeginRenderPass(e->cmd, &pass, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdSetViewport(e->cmd, 0, 1, &viewport);
    vkCmdSetScissor(e->cmd, 0, 1, &pass.renderArea);
    vkCmdBindVertexBuffers(e->cmd, 0, 1, &e->vertices.handle, &start);
    vkCmdBindDescriptorSets(e->cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, e->layout, 0, 1, &e->frameSet, 0, NULL);
}

VkResult engineEndFrame(Engine *e) {
    VkBufferImageCopy all = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, .imageExtent = {SIZE, SIZE, 1}};
    VkMemoryBarrier toHost = {TYPE(MEMORY_BARRIER), .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT, .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
    VkSubmitInfo submit = {TYPE(SUBMIT_INFO), .commandBufferCount = 1, .pCommandBuffers = &e->cmd};
    vkCmdEndRenderPass(e->cmd);
    vkCmdCopyImageToBuffer(e->cmd, e->color.handle, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, e->picture.handle, 1, &all);
    vkCmdPipelineBarrier(e->cmd, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &toHost, 0, NULL, 0, NULL);
    TRY(vkEndCommandBuffer(e->cmd));
    TRY(vkQueueSubmit(e->queue, 1, &submit, VK_NULL_HANDLE));
    TRY(vkQueueWaitIdle(e->queue));
    return VK_SUCCESS;
}

static void destroyDevice(Engine *e) {
    vkDestroyCommandPool(e->device, e->pool, NULL);
    vkDestroyDescriptorPool(e->device, e->descriptors, NULL);
    vkDestroyPipelineLayout(e->device, e->layout, NULL);
    vkDestroyDescriptorSetLayout(e->device, e->frameLayout, NULL);
    vkDestroyFramebuffer(e->device, e->framebuffer, NULL);
    vkDestroyRenderPass(e->device, e->renderPass, NULL);
    Buffer buffers[] = {e->vertices, e->camera, e->picture};
    for (int i = 0; i < 3; i++) {
        vkDestroyBuffer(e->device, buffers[i].handle, NULL);
        vkFreeMemory(e->device, buffers[i].memory, NULL);
    }
    Image images[] = {e->color, e->depth};
    for (int i = 0; i < 2; i++) {
        vkDestroyImageView(e->device, images[i].view, NULL);
        vkDestroyImage(e->device, images[i].handle, NULL);
        vkFreeMemory(e->device, images[i].memory, NULL);
    }
    vkDestroyDevice(e->device, NULL);
}

int engineClose(Engine *e) {
    if (e->device) destroyDevice(e);
    if (e->messenger) {
        PFN_vkDestroyDebugUtilsMessengerEXT destroy = (void *)vkGetInstanceProcAddr(e->instance, "vkDestroyDebugUtilsMessengerEXT");
        destroy(e->instance, e->messenger, NULL);
    }
    if (e->instance) vkDestroyInstance(e->instance, NULL);
    return e->messages;
}

void *engineGetInstanceProcAddr(void) { return (void *)vkGetInstanceProcAddr; }
