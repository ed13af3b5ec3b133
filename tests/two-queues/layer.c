// The layer's place in the loader's chain. README.md says what the layer is for.
#include "layer.h"

struct Next next;
static VkInstance the_instance;
static PFN_vkGetInstanceProcAddr next_instance_proc;
static PFN_vkGetDeviceProcAddr next_device_proc;

static VkResult CreateInstance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *allocator,
                               VkInstance *instance) {
    VkLayerInstanceCreateInfo *link = (void *)info->pNext;
    while (link->sType != VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO || link->function != VK_LAYER_LINK_INFO)
        link = (void *)link->pNext;
    next_instance_proc = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;

    VkResult result = ((PFN_vkCreateInstance)next_instance_proc(NULL, "vkCreateInstance"))(info, allocator, instance);
    if (result != VK_SUCCESS) return result;
    the_instance = *instance;
    families_open_instance(*instance, next_instance_proc);
    faults_open_instance(*instance, next_instance_proc);
    return VK_SUCCESS;
}

static VkResult CreateDevice(VkPhysicalDevice gpu, const VkDeviceCreateInfo *info,
                             const VkAllocationCallbacks *allocator, VkDevice *device) {
    if (!schedule_open_device()) return VK_ERROR_INITIALIZATION_FAILED;
    VkLayerDeviceCreateInfo *link = (void *)info->pNext;
    while (link->sType != VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO || link->function != VK_LAYER_LINK_INFO)
        link = (void *)link->pNext;
    PFN_vkVoidFunction create = link->u.pLayerInfo->pfnNextGetInstanceProcAddr(the_instance, "vkCreateDevice");
    next_device_proc = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;

    // Whatever is asked for, the driver opens one queue.
    VkDeviceQueueCreateInfo queue = info->pQueueCreateInfos[0];
    queue.queueFamilyIndex = 0;
    VkDeviceCreateInfo single = *info;
    single.queueCreateInfoCount = 1;
    single.pQueueCreateInfos = &queue;
    VkResult result = ((PFN_vkCreateDevice)create)(gpu, &single, allocator, device);
    if (result != VK_SUCCESS) return result;

#define LOAD(name) \
    next.name = (PFN_vk##name)next_device_proc(*device, "vk" #name); \
    if (!next.name) next.name = (PFN_vk##name)next_device_proc(*device, "vk" #name "KHR");
    NEXT_FUNCTIONS(LOAD)
    families_open_device(*device);
    faults_open_device();
    garbage_open_device();
    journal_open_device();
    stages_open_device();
    return VK_SUCCESS;
}

static PFN_vkVoidFunction GetDeviceProcAddr(VkDevice device, const char *name);
static PFN_vkVoidFunction GetInstanceProcAddr(VkInstance instance, const char *name);

// A hook also serves its function's KHR alias.
static PFN_vkVoidFunction find_hook(const char *name) {
    static const Hook chain_hooks[] = {
        HOOK(CreateInstance), HOOK(CreateDevice), HOOK(GetInstanceProcAddr), HOOK(GetDeviceProcAddr), {0},
    };
    const Hook *lists[] = {chain_hooks, family_hooks, fault_hooks, garbage_hooks, journal_hooks, stage_hooks, submit_hooks, NULL};
    for (const Hook **list = lists; *list; list++) {
        for (const Hook *hook = *list; hook->name; hook++) {
            size_t length = strlen(hook->name);
            if (strncmp(name, hook->name, length)) continue;
            if (!name[length] || !strcmp(name + length, "KHR")) return hook->function;
        }
    }
    return NULL;
}

static PFN_vkVoidFunction GetDeviceProcAddr(VkDevice device, const char *name) {
    PFN_vkVoidFunction below = next_device_proc(device, name), hook = find_hook(name);
    return below && hook ? hook : below;
}

static PFN_vkVoidFunction GetInstanceProcAddr(VkInstance instance, const char *name) {
    PFN_vkVoidFunction hook = find_hook(name);
    return hook || !next_instance_proc ? hook : next_instance_proc(instance, name);
}

__attribute__((visibility("default"))) VkResult vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *it) {
    it->loaderLayerInterfaceVersion = 2;
    it->pfnGetInstanceProcAddr = GetInstanceProcAddr;
    it->pfnGetDeviceProcAddr = GetDeviceProcAddr;
    it->pfnGetPhysicalDeviceProcAddr = NULL;
    return VK_SUCCESS;
}
