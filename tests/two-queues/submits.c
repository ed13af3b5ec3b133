// Hands submits to schedule.c, and tells it what the host waits for.
#include "layer.h"
#include <pthread.h>
#include <stdio.h>

// Two threads may each use a queue, and both queues are the same real one.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
#define LOCKED(statement) \
    do { \
        pthread_mutex_lock(&lock); \
        statement; \
        pthread_mutex_unlock(&lock); \
    } while (0)

static Batch *copy_submit(Family family, const void *submits, uint32_t index) {
    const VkSubmitInfo *info = (const VkSubmitInfo *)submits + index;
    const VkTimelineSemaphoreSubmitInfo *values =
        find_in_chain(info->pNext, VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO);
    Batch *batch = new_batch(family, info->waitSemaphoreCount, info->commandBufferCount, info->signalSemaphoreCount);
    for (uint32_t i = 0; i < batch->wait_count; i++) {
        batch->waits[i].semaphore = info->pWaitSemaphores[i];
        batch->waits[i].value = values && i < values->waitSemaphoreValueCount ? values->pWaitSemaphoreValues[i] : 0;
        batch->waits[i].stageMask = info->pWaitDstStageMask[i];
    }
    for (uint32_t i = 0; i < batch->command_count; i++) batch->commands[i] = info->pCommandBuffers[i];
    for (uint32_t i = 0; i < batch->signal_count; i++) {
        batch->signals[i].semaphore = info->pSignalSemaphores[i];
        batch->signals[i].value =
            values && i < values->signalSemaphoreValueCount ? values->pSignalSemaphoreValues[i] : 0;
    }
    return batch;
}

static Batch *copy_submit2(Family family, const void *submits, uint32_t index) {
    const VkSubmitInfo2 *info = (const VkSubmitInfo2 *)submits + index;
    Batch *batch =
        new_batch(family, info->waitSemaphoreInfoCount, info->commandBufferInfoCount, info->signalSemaphoreInfoCount);
    for (uint32_t i = 0; i < batch->wait_count; i++) batch->waits[i] = info->pWaitSemaphoreInfos[i];
    for (uint32_t i = 0; i < batch->command_count; i++) batch->commands[i] = info->pCommandBufferInfos[i].commandBuffer;
    for (uint32_t i = 0; i < batch->signal_count; i++) batch->signals[i] = info->pSignalSemaphoreInfos[i];
    return batch;
}

static void check_acquire(const Batch *batch) {
    for (uint32_t wait = 0; wait < batch->wait_count; wait++) {
        for (uint32_t i = 0; i < batch->command_count; i++) {
            if (!is_strictly_acquired(batch->waits[wait].semaphore) || !draws_beams(batch->commands[i])) continue;
            fputs("two-queues: the wait for the swapchain image holds up an indirect draw\n", stderr);
            abort();
        }
    }
}

static VkResult submit(VkQueue queue, uint32_t count, const void *submits, VkFence fence,
                       Batch *copy(Family, const void *, uint32_t)) {
    pthread_mutex_lock(&lock);
    // A submit of no batches still signals its fence.
    uint32_t batches = device_is_lost ? 0 : count ? count : 1;
    for (uint32_t i = 0; i < batches; i++) {
        Batch *batch = count ? copy(family_of(queue), submits, i) : new_batch(family_of(queue), 0, 0, 0);
        if (i == batches - 1) batch->fence = fence;
        check_acquire(batch);
        schedule(batch);
    }
    pthread_mutex_unlock(&lock);
    return device_is_lost ? VK_ERROR_DEVICE_LOST : VK_SUCCESS;
}

static VkResult QueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *submits, VkFence fence) {
    return submit(queue, count, submits, fence, copy_submit);
}

static VkResult QueueSubmit2(VkQueue queue, uint32_t count, const VkSubmitInfo2 *submits, VkFence fence) {
    note("submit");
    LOCKED(count_toward_device_loss());
    return submit(queue, count, submits, fence, copy_submit2);
}

// A present is not held, so it takes along the batches before it.
static VkResult QueuePresentKHR(VkQueue queue, const VkPresentInfoKHR *info) {
    pthread_mutex_lock(&lock);
    release_queue(family_of(queue));
    for (uint32_t i = 0; i < info->waitSemaphoreCount; i++) release_signal(info->pWaitSemaphores[i], 0);
    VkResult result = next.QueuePresentKHR(real_queue, info);
    pthread_mutex_unlock(&lock);
    return result == VK_SUCCESS && present_is_stale() ? VK_ERROR_OUT_OF_DATE_KHR : result;
}

static VkResult CreateSemaphore(VkDevice device, const VkSemaphoreCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkSemaphore *semaphore) {
    const VkSemaphoreTypeCreateInfo *type = find_in_chain(info->pNext, VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO);
    VkResult result = next.CreateSemaphore(device, info, allocator, semaphore);
    if (result == VK_SUCCESS && type && type->semaphoreType == VK_SEMAPHORE_TYPE_TIMELINE)
        LOCKED(track_timeline(*semaphore, type->initialValue));
    return result;
}

static void DestroySemaphore(VkDevice device, VkSemaphore semaphore, const VkAllocationCallbacks *allocator) {
    LOCKED(forget_timeline(semaphore));
    next.DestroySemaphore(device, semaphore, allocator);
}

static VkResult SignalSemaphore(VkDevice device, const VkSemaphoreSignalInfo *info) {
    LOCKED(track_timeline(info->semaphore, info->value));
    return next.SignalSemaphore(device, info);
}

static VkResult QueueWaitIdle(VkQueue queue) {
    VkResult result;
    note("idle");
    LOCKED(release_queue(family_of(queue)); result = next.QueueWaitIdle(real_queue));
    return device_is_lost ? VK_ERROR_DEVICE_LOST : result;
}

static VkResult DeviceWaitIdle(VkDevice device) {
    VkResult result;
    note("idle");
    LOCKED(release_queue(GRAPHICS); release_queue(COMPUTE); result = next.DeviceWaitIdle(device));
    return device_is_lost ? VK_ERROR_DEVICE_LOST : result;
}

// A lost device has no work running, so these two drain the real one before they report the loss.
static VkResult WaitSemaphores(VkDevice device, const VkSemaphoreWaitInfo *info, uint64_t timeout) {
    for (uint32_t i = 0; i < info->semaphoreCount; i++) LOCKED(release_signal(info->pSemaphores[i], info->pValues[i]));
    return device_is_lost ? DeviceWaitIdle(device) : next.WaitSemaphores(device, info, timeout);
}

static VkResult WaitForFences(VkDevice device, uint32_t count, const VkFence *fences, VkBool32 all, uint64_t timeout) {
    for (uint32_t i = 0; i < count; i++) LOCKED(release_fence(fences[i]));
    return device_is_lost ? DeviceWaitIdle(device) : next.WaitForFences(device, count, fences, all, timeout);
}

// A poll counts as a wait, or a loop that polls would never end.
static VkResult GetFenceStatus(VkDevice device, VkFence fence) {
    LOCKED(release_fence(fence));
    return next.GetFenceStatus(device, fence);
}

static VkResult GetSemaphoreCounterValue(VkDevice device, VkSemaphore semaphore, uint64_t *value) {
    LOCKED(release_next_signal(semaphore));
    return next.GetSemaphoreCounterValue(device, semaphore, value);
}

// Any held batch may be the one that writes the queries.
static VkResult GetQueryPoolResults(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count, size_t size,
                                    void *data, VkDeviceSize stride, VkQueryResultFlags flags) {
    if (flags & VK_QUERY_RESULT_WAIT_BIT) LOCKED(release_queue(GRAPHICS); release_queue(COMPUTE));
    else if (query_is_late(pool)) return VK_NOT_READY;
    return next.GetQueryPoolResults(device, pool, first, count, size, data, stride, flags);
}

const Hook submit_hooks[] = {
    HOOK(QueueSubmit), HOOK(QueueSubmit2), HOOK(QueuePresentKHR), HOOK(CreateSemaphore), HOOK(DestroySemaphore),
    HOOK(SignalSemaphore), HOOK(QueueWaitIdle), HOOK(DeviceWaitIdle), HOOK(WaitSemaphores), HOOK(WaitForFences),
    HOOK(GetFenceStatus), HOOK(GetSemaphoreCounterValue), HOOK(GetQueryPoolResults), {0},
};
