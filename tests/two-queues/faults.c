// Failures that real drivers have, at the calls that the environment names.
#include "layer.h"

typedef struct {
    long n, calls;
} Fault;

bool device_is_lost;
static Fault out_of_date, stale_present, suboptimal, out_of_memory, lost;

long setting(const char *name, long fallback) {
    const char *text = getenv(name);
    return text ? atol(text) : fallback;
}

void faults_open_device(void) {
    out_of_date = (Fault){.n = setting("TWO_QUEUES_OUT_OF_DATE_EVERY", 0)};
    stale_present = (Fault){.n = setting("TWO_QUEUES_STALE_PRESENT_EVERY", 0)};
    suboptimal = (Fault){.n = setting("TWO_QUEUES_SUBOPTIMAL_EVERY", 0)};
    out_of_memory = (Fault){.n = setting("TWO_QUEUES_OUT_OF_MEMORY_AT", 0)};
    lost = (Fault){.n = setting("TWO_QUEUES_DEVICE_LOST_AT", 0)};
    device_is_lost = false;
}

// Each of these counts one call.
static bool from_nth(Fault *fault) { return fault->n > 0 && ++fault->calls >= fault->n; }
static bool every_nth(Fault *fault) { return fault->n > 0 && ++fault->calls % fault->n == 0; }
void count_toward_device_loss(void) { device_is_lost |= from_nth(&lost); }
bool present_is_stale(void) { return every_nth(&stale_present); }

static VkResult AllocateMemory(VkDevice device, const VkMemoryAllocateInfo *info,
                               const VkAllocationCallbacks *allocator, VkDeviceMemory *memory) {
    if (from_nth(&out_of_memory)) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    return next.AllocateMemory(device, info, allocator, memory);
}

static VkResult AcquireNextImageKHR(VkDevice device, VkSwapchainKHR swapchain, uint64_t timeout, VkSemaphore semaphore,
                                    VkFence fence, uint32_t *index) {
    if (every_nth(&out_of_date)) return VK_ERROR_OUT_OF_DATE_KHR;
    VkResult result = next.AcquireNextImageKHR(device, swapchain, timeout, semaphore, fence, index);
    return result == VK_SUCCESS && every_nth(&suboptimal) ? VK_SUBOPTIMAL_KHR : result;
}

const Hook fault_hooks[] = {HOOK(AllocateMemory), HOOK(AcquireNextImageKHR), {0}};
