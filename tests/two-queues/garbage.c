// A software driver's new memory is zero, and a GPU's is not. This fills each buffer and image as it is bound.
#include "layer.h"

// A NaN as a float, and a huge index as an integer.
#define GARBAGE 0x7fc3a5d9

static bool is_on;

void garbage_open_device(void) { is_on = setting("TWO_QUEUES_GARBAGE", 0); }

// A software driver can map any memory, even twice, and needs no unmapping.
static void fill(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size) {
    uint32_t *words;
    if (!is_on) return;
    if (next.MapMemory(device, memory, offset, size, 0, (void **)&words) != VK_SUCCESS) abort();
    for (VkDeviceSize i = 0; i < size / 4; i++) words[i] = GARBAGE;
}

static VkResult BindBufferMemory(VkDevice device, VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize offset) {
    VkMemoryRequirements needs;
    next.GetBufferMemoryRequirements(device, buffer, &needs);
    fill(device, memory, offset, needs.size);
    return next.BindBufferMemory(device, buffer, memory, offset);
}

static VkResult BindImageMemory(VkDevice device, VkImage image, VkDeviceMemory memory, VkDeviceSize offset) {
    VkMemoryRequirements needs;
    next.GetImageMemoryRequirements(device, image, &needs);
    fill(device, memory, offset, needs.size);
    return next.BindImageMemory(device, image, memory, offset);
}

const Hook garbage_hooks[] = {HOOK(BindBufferMemory), HOOK(BindImageMemory), {0}};
