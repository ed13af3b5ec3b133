// Shows the driver's first queue family as two, and keeps the made-up one from the driver.
#include "layer.h"

VkQueue real_queue;

// A dispatchable handle points at the loader's table.
static struct { void *loader_table; } compute_queue;

static PFN_vkGetPhysicalDeviceQueueFamilyProperties next_families;
static PFN_vkGetPhysicalDeviceSurfaceSupportKHR next_surface_support;

// These are looked up at once, because later the loader answers with the top of the chain.
void families_open_instance(VkInstance instance, PFN_vkGetInstanceProcAddr next_proc) {
    next_families =
        (PFN_vkGetPhysicalDeviceQueueFamilyProperties)next_proc(instance, "vkGetPhysicalDeviceQueueFamilyProperties");
    next_surface_support =
        (PFN_vkGetPhysicalDeviceSurfaceSupportKHR)next_proc(instance, "vkGetPhysicalDeviceSurfaceSupportKHR");
}

void families_open_device(VkDevice device) {
    next.GetDeviceQueue(device, 0, 0, &real_queue);
    compute_queue.loader_table = *(void **)real_queue = *(void **)device;
}

Family family_of(VkQueue queue) { return queue == real_queue ? GRAPHICS : COMPUTE; }

static void describe(VkPhysicalDevice gpu, Family family, VkQueueFamilyProperties *out) {
    uint32_t one = 1;
    next_families(gpu, &one, out);
    out->queueCount = 1;
    out->timestampValidBits = setting("TWO_QUEUES_TIMESTAMP_BITS", out->timestampValidBits);
    if (family == COMPUTE) out->queueFlags = VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT;
}

static void GetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice gpu, uint32_t *count,
                                                   VkQueueFamilyProperties *out) {
    if (!out || *count > 2) *count = 2;
    for (uint32_t i = 0; out && i < *count; i++) describe(gpu, i, &out[i]);
}

static void GetPhysicalDeviceQueueFamilyProperties2(VkPhysicalDevice gpu, uint32_t *count,
                                                    VkQueueFamilyProperties2 *out) {
    if (!out || *count > 2) *count = 2;
    for (uint32_t i = 0; out && i < *count; i++) describe(gpu, i, &out[i].queueFamilyProperties);
}

static VkResult GetPhysicalDeviceSurfaceSupportKHR(VkPhysicalDevice gpu, uint32_t family, VkSurfaceKHR surface,
                                                   VkBool32 *supported) {
    *supported = VK_FALSE;
    return family == GRAPHICS ? next_surface_support(gpu, 0, surface, supported) : VK_SUCCESS;
}

static void GetDeviceQueue(VkDevice device, uint32_t family, uint32_t index, VkQueue *queue) {
    *queue = family == COMPUTE ? (VkQueue)&compute_queue : real_queue;
}

static void GetDeviceQueue2(VkDevice device, const VkDeviceQueueInfo2 *info, VkQueue *queue) {
    GetDeviceQueue(device, info->queueFamilyIndex, info->queueIndex, queue);
}

static VkResult CreateCommandPool(VkDevice device, const VkCommandPoolCreateInfo *info,
                                  const VkAllocationCallbacks *allocator, VkCommandPool *pool) {
    VkCommandPoolCreateInfo first = *info;
    first.queueFamilyIndex = 0;
    return next.CreateCommandPool(device, &first, allocator, pool);
}

static VkResult CreateBuffer(VkDevice device, const VkBufferCreateInfo *info, const VkAllocationCallbacks *allocator,
                             VkBuffer *buffer) {
    VkBufferCreateInfo unshared = *info;
    unshared.sharingMode = VK_SHARING_MODE_EXCLUSIVE;
    return next.CreateBuffer(device, &unshared, allocator, buffer);
}

static VkResult CreateImage(VkDevice device, const VkImageCreateInfo *info, const VkAllocationCallbacks *allocator,
                            VkImage *image) {
    VkImageCreateInfo unshared = *info;
    unshared.sharingMode = VK_SHARING_MODE_EXCLUSIVE;
    return next.CreateImage(device, &unshared, allocator, image);
}

// Names and labels could carry the made-up queue's handle, so they stop here.
static VkResult SetDebugUtilsObjectNameEXT(VkDevice device, const VkDebugUtilsObjectNameInfoEXT *info) {
    return VK_SUCCESS;
}
static void QueueBeginDebugUtilsLabelEXT(VkQueue queue, const VkDebugUtilsLabelEXT *label) {}
static void QueueInsertDebugUtilsLabelEXT(VkQueue queue, const VkDebugUtilsLabelEXT *label) {}
static void QueueEndDebugUtilsLabelEXT(VkQueue queue) {}

const Hook family_hooks[] = {
    HOOK(GetPhysicalDeviceQueueFamilyProperties), HOOK(GetPhysicalDeviceQueueFamilyProperties2),
    HOOK(GetPhysicalDeviceSurfaceSupportKHR), HOOK(GetDeviceQueue), HOOK(GetDeviceQueue2), HOOK(CreateCommandPool),
    HOOK(CreateBuffer), HOOK(CreateImage), HOOK(SetDebugUtilsObjectNameEXT), HOOK(QueueBeginDebugUtilsLabelEXT),
    HOOK(QueueInsertDebugUtilsLabelEXT), HOOK(QueueEndDebugUtilsLabelEXT), {0},
};
