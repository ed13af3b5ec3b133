// Failures that real drivers have, at the calls that the environment names.
#include "layer.h"

typedef struct {
    long n, calls;
} Fault;

bool device_is_lost;
static Fault out_of_date, stale_present, suboptimal, out_of_memory, lost;

// How often each query pool has been asked for results since its reset. Pools that collide share a count.
#define POOLS 4093
static long not_ready_for, times_asked[POOLS];

static PFN_vkGetPhysicalDeviceFormatProperties next_formats;
static bool lacks_float32_blend;

static bool is_strict;
static VkSemaphore acquired;

long setting(const char *name, long fallback) {
    const char *text = getenv(name);
    return text ? atol(text) : fallback;
}

void faults_open_instance(VkInstance instance, PFN_vkGetInstanceProcAddr next_proc) {
    next_formats = (PFN_vkGetPhysicalDeviceFormatProperties)next_proc(instance, "vkGetPhysicalDeviceFormatProperties");
    lacks_float32_blend = setting("TWO_QUEUES_NO_FLOAT32_BLEND", 0);
}

void faults_open_device(void) {
    out_of_date = (Fault){.n = setting("TWO_QUEUES_OUT_OF_DATE_EVERY", 0)};
    stale_present = (Fault){.n = setting("TWO_QUEUES_STALE_PRESENT_EVERY", 0)};
    suboptimal = (Fault){.n = setting("TWO_QUEUES_SUBOPTIMAL_EVERY", 0)};
    out_of_memory = (Fault){.n = setting("TWO_QUEUES_OUT_OF_MEMORY_AT", 0)};
    lost = (Fault){.n = setting("TWO_QUEUES_DEVICE_LOST_AT", 0)};
    not_ready_for = setting("TWO_QUEUES_NOT_READY_FOR", 0);
    is_strict = setting("TWO_QUEUES_STRICT_ACQUIRE", 0);
    device_is_lost = false;
}

// Each of these counts one call.
static bool from_nth(Fault *fault) { return fault->n > 0 && ++fault->calls >= fault->n; }
static bool every_nth(Fault *fault) { return fault->n > 0 && ++fault->calls % fault->n == 0; }
void count_toward_device_loss(void) { device_is_lost |= from_nth(&lost); }
bool present_is_stale(void) { return every_nth(&stale_present); }
bool query_is_late(VkQueryPool pool) { return times_asked[(uint64_t)pool % POOLS]++ < not_ready_for; }

bool is_strictly_acquired(VkSemaphore semaphore) { return is_strict && semaphore == acquired; }

static void CmdResetQueryPool(VkCommandBuffer commands, VkQueryPool pool, uint32_t first, uint32_t count) {
    times_asked[(uint64_t)pool % POOLS] = 0;
    next.CmdResetQueryPool(commands, pool, first, count);
}

static VkResult AllocateMemory(VkDevice device, const VkMemoryAllocateInfo *info,
                               const VkAllocationCallbacks *allocator, VkDeviceMemory *memory) {
    if (from_nth(&out_of_memory)) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    return next.AllocateMemory(device, info, allocator, memory);
}

static VkResult AcquireNextImageKHR(VkDevice device, VkSwapchainKHR swapchain, uint64_t timeout, VkSemaphore semaphore,
                                    VkFence fence, uint32_t *index) {
    if (every_nth(&out_of_date)) return VK_ERROR_OUT_OF_DATE_KHR;
    acquired = semaphore;
    VkResult result = next.AcquireNextImageKHR(device, swapchain, timeout, semaphore, fence, index);
    return result == VK_SUCCESS && every_nth(&suboptimal) ? VK_SUBOPTIMAL_KHR : result;
}

static void GetPhysicalDeviceFormatProperties(VkPhysicalDevice gpu, VkFormat format, VkFormatProperties *out) {
    next_formats(gpu, format, out);
    if (lacks_float32_blend && format == VK_FORMAT_R32G32B32A32_SFLOAT)
        out->optimalTilingFeatures &= ~VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT;
}

const Hook fault_hooks[] = {
    HOOK(AllocateMemory), HOOK(AcquireNextImageKHR), HOOK(CmdResetQueryPool), HOOK(GetPhysicalDeviceFormatProperties), {0},
};
