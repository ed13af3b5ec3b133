// Chooses the order in which the two queues' batches reach the one real queue. The held queue's
// batches stay here until something needs one of them; the other queue's go at once.
#include "layer.h"
#include <stdio.h>

typedef struct Timeline {
    struct Timeline *other;
    VkSemaphore semaphore;
    // The highest value whose signal has gone to the driver.
    uint64_t value;
} Timeline;

static Family held_family;
static Batch *oldest_held;
static uint64_t batches_made;
static Timeline *timelines;

bool schedule_open_device(void) {
    // A device that was destroyed without a last wait leaves these behind.
    for (Batch *old; (old = oldest_held); free(old)) oldest_held = old->later;
    while (timelines) forget_timeline(timelines->semaphore);

    const char *hold = getenv("TWO_QUEUES_HOLD");
    if (!hold) hold = "";
    held_family = !strcmp(hold, "compute") ? COMPUTE : !strcmp(hold, "graphics") ? GRAPHICS : NO_FAMILY;
    if (held_family != NO_FAMILY || !*hold) return true;
    fprintf(stderr, "TWO_QUEUES_HOLD is \"%s\"; make it compute, graphics or empty\n", hold);
    return false;
}

// The link to the timeline, or to NULL for a binary semaphore.
static Timeline **link_to(VkSemaphore semaphore) {
    Timeline **link = &timelines;
    while (*link && (*link)->semaphore != semaphore) link = &(*link)->other;
    return link;
}

void track_timeline(VkSemaphore semaphore, uint64_t value) {
    Timeline **link = link_to(semaphore);
    if (!*link) *link = calloc(1, sizeof **link);
    (*link)->semaphore = semaphore;
    if (value > (*link)->value) (*link)->value = value;
}

void forget_timeline(VkSemaphore semaphore) {
    Timeline **link = link_to(semaphore), *timeline = *link;
    if (timeline) *link = timeline->other;
    free(timeline);
}

// The batch and its arrays are one allocation.
Batch *new_batch(Family family, uint32_t waits, uint32_t commands, uint32_t signals) {
    size_t semaphore_bytes = (waits + signals) * sizeof(VkSemaphoreSubmitInfo);
    Batch *batch = malloc(sizeof *batch + semaphore_bytes + commands * sizeof(VkCommandBuffer));
    *batch = (Batch){.serial = ++batches_made, .family = family, .wait_count = waits, .command_count = commands,
                     .signal_count = signals, .waits = (void *)(batch + 1)};
    batch->signals = batch->waits + waits;
    batch->commands = (void *)(batch->signals + signals);
    return batch;
}

// The held batch that a wait needs, if there is one.
static Batch *held_signaller(VkSemaphore semaphore, uint64_t value) {
    const Timeline *timeline = *link_to(semaphore);
    if (timeline && timeline->value >= value) return NULL;
    for (Batch *batch = oldest_held; batch; batch = batch->later) {
        for (uint32_t i = 0; i < batch->signal_count; i++) {
            const VkSemaphoreSubmitInfo *signal = &batch->signals[i];
            if (signal->semaphore == semaphore && (!timeline || signal->value >= value)) return batch;
        }
    }
    return NULL;
}

// Every device has vkQueueSubmit, so everything goes through it. Waiting at all stages is never too late.
static void run(const Batch *batch) {
    uint32_t waits = batch->wait_count, all = waits + batch->signal_count;
    VkSemaphore semaphores[all + 1];
    uint64_t values[all + 1];
    VkPipelineStageFlags stages[all + 1];
    for (uint32_t i = 0; i < all; i++) {
        const VkSemaphoreSubmitInfo *it = i < waits ? &batch->waits[i] : &batch->signals[i - waits];
        semaphores[i] = it->semaphore, values[i] = it->value, stages[i] = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
        if (i >= waits && *link_to(it->semaphore)) track_timeline(it->semaphore, it->value);
    }
    VkTimelineSemaphoreSubmitInfo timeline_info = {
        VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO, NULL, waits, values, batch->signal_count, values + waits,
    };
    VkSubmitInfo info = {
        VK_STRUCTURE_TYPE_SUBMIT_INFO, timelines ? &timeline_info : NULL, waits, semaphores, stages,
        batch->command_count, batch->commands, batch->signal_count, semaphores + waits,
    };
    // The call that submitted a held batch has returned, so this is the only way left to fail it.
    if (next.QueueSubmit(real_queue, 1, &info, batch->fence) != VK_SUCCESS) device_is_lost = true;
}

// A queue keeps its order, so the batches before `last` go too.
static void release_through(const Batch *last) {
    uint64_t serial = last ? last->serial : 0;
    while (oldest_held && oldest_held->serial <= serial) {
        Batch *batch = oldest_held;
        oldest_held = batch->later;
        run(batch);
        free(batch);
    }
}

void release_signal(VkSemaphore semaphore, uint64_t value) { release_through(held_signaller(semaphore, value)); }

void release_next_signal(VkSemaphore semaphore) {
    const Timeline *timeline = *link_to(semaphore);
    if (timeline) release_signal(semaphore, timeline->value + 1);
}

void release_fence(VkFence fence) {
    const Batch *batch = oldest_held;
    while (batch && batch->fence != fence) batch = batch->later;
    release_through(batch);
}

void release_queue(Family family) {
    while (family == held_family && oldest_held) release_through(oldest_held);
}

static bool misses_a_read(const Batch *batch, const VkSemaphoreSubmitInfo *wait) {
    for (uint32_t i = 0; i < batch->command_count; i++)
        if (is_too_late(wait->stageMask, batch->commands[i])) return true;
    return false;
}

// A wait for held work at too late a stage does not hold up the commands, only the signals after them.
static void run_after_waits(Batch *batch) {
    VkSemaphoreSubmitInfo timely[batch->wait_count + 1], late[batch->wait_count + 1];
    Batch head = *batch, tail = *batch;
    head.waits = timely, tail.waits = late;
    head.wait_count = tail.wait_count = 0;
    for (uint32_t i = 0; i < batch->wait_count; i++) {
        VkSemaphoreSubmitInfo wait = batch->waits[i];
        Batch *part = held_signaller(wait.semaphore, wait.value) && misses_a_read(batch, &wait) ? &tail : &head;
        part->waits[part->wait_count++] = wait;
    }
    if (tail.wait_count) head.signal_count = 0, head.fence = VK_NULL_HANDLE, tail.command_count = 0;

    for (uint32_t i = 0; i < head.wait_count; i++) release_signal(timely[i].semaphore, timely[i].value);
    run(&head);
    for (uint32_t i = 0; i < tail.wait_count; i++) release_signal(late[i].semaphore, late[i].value);
    if (tail.wait_count) run(&tail);
}

// Takes ownership of the batch.
void schedule(Batch *batch) {
    if (batch->family == held_family) {
        Batch **end = &oldest_held;
        while (*end) end = &(*end)->later;
        *end = batch;
    } else {
        run_after_waits(batch);
        free(batch);
    }
}
