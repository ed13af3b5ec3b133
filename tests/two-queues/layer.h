// What the layer's files share. It serves one instance and one device at a time, so its state is global.
#pragma once
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vk_layer.h>

#define NEXT_FUNCTIONS(F) \
    F(AcquireNextImageKHR) F(AllocateMemory) F(BeginCommandBuffer) F(CmdBindVertexBuffers) F(CmdDrawIndirect) \
    F(CmdResetQueryPool) F(CreateBuffer) F(CreateCommandPool) F(CreateImage) F(CreateSemaphore) F(DestroySemaphore) \
    F(DeviceWaitIdle) F(GetDeviceQueue) F(GetFenceStatus) F(GetQueryPoolResults) F(GetSemaphoreCounterValue) \
    F(QueuePresentKHR) F(QueueSubmit) F(QueueWaitIdle) F(SignalSemaphore) F(WaitForFences) F(WaitSemaphores) \
    F(BindBufferMemory) F(BindImageMemory) F(GetBufferMemoryRequirements) F(GetImageMemoryRequirements) F(MapMemory) \
    F(CreateComputePipelines) F(CreateGraphicsPipelines) F(CreatePipelineCache)

// The device functions of the driver, or of the layer below this one.
extern struct Next {
#define DECLARE(name) PFN_vk##name name;
    NEXT_FUNCTIONS(DECLARE)
} next;

// Each file lists the functions that it intercepts, and ends the list with an empty entry.
typedef struct {
    const char *name;
    PFN_vkVoidFunction function;
} Hook;
#define HOOK(name) {"vk" #name, (PFN_vkVoidFunction)name}
extern const Hook family_hooks[], fault_hooks[], garbage_hooks[], journal_hooks[], stage_hooks[], submit_hooks[];

static inline const void *find_in_chain(const void *chain, VkStructureType type) {
    const VkBaseInStructure *link = chain;
    while (link && link->sType != type) link = link->pNext;
    return link;
}

// families.c
typedef enum { GRAPHICS, COMPUTE, NO_FAMILY } Family;
extern VkQueue real_queue;
void families_open_instance(VkInstance instance, PFN_vkGetInstanceProcAddr next_proc);
void families_open_device(VkDevice device);
Family family_of(VkQueue queue);

// faults.c
extern bool device_is_lost;
long setting(const char *name, long fallback);
void faults_open_instance(VkInstance instance, PFN_vkGetInstanceProcAddr next_proc);
void faults_open_device(void);
void count_toward_device_loss(void);
bool present_is_stale(void);
bool query_is_late(VkQueryPool pool);
bool is_strictly_acquired(VkSemaphore semaphore);

// garbage.c
void garbage_open_device(void);

// journal.c
void journal_open_device(void);
void note(const char *call);

// stages.c
void stages_open_device(void);
bool is_too_late(VkPipelineStageFlags2 wait_stages, VkCommandBuffer commands);
bool draws_beams(VkCommandBuffer commands);

// schedule.c. The caller holds the lock in submits.c.
typedef struct Batch {
    struct Batch *later;
    uint64_t serial;
    Family family;
    uint32_t wait_count, command_count, signal_count;
    VkSemaphoreSubmitInfo *waits, *signals;
    VkCommandBuffer *commands;
    VkFence fence;
} Batch;

bool schedule_open_device(void);
void track_timeline(VkSemaphore semaphore, uint64_t value);
void forget_timeline(VkSemaphore semaphore);
Batch *new_batch(Family family, uint32_t waits, uint32_t commands, uint32_t signals);
void schedule(Batch *batch);
void release_signal(VkSemaphore semaphore, uint64_t value);
void release_next_signal(VkSemaphore semaphore);
void release_fence(VkFence fence);
void release_queue(Family family);
