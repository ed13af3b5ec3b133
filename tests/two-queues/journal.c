// Writes down the calls that stall a frame, a line for each, among the submits.
#include <stdio.h>

#include "layer.h"

static FILE *journal;

void journal_open_device(void) {
    const char *path = getenv("TWO_QUEUES_JOURNAL");
    if (journal) fclose(journal);
    journal = path ? fopen(path, "w") : NULL;
}

void note(const char *call) {
    if (!journal) return;
    fprintf(journal, "%s\n", call);
    fflush(journal);
}

static VkResult CreateComputePipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                       const VkComputePipelineCreateInfo *infos,
                                       const VkAllocationCallbacks *allocator, VkPipeline *pipelines) {
    note(cache ? "pipeline" : "uncached pipeline");
    return next.CreateComputePipelines(device, cache, count, infos, allocator, pipelines);
}

static VkResult CreateGraphicsPipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                        const VkGraphicsPipelineCreateInfo *infos,
                                        const VkAllocationCallbacks *allocator, VkPipeline *pipelines) {
    note(cache ? "pipeline" : "uncached pipeline");
    return next.CreateGraphicsPipelines(device, cache, count, infos, allocator, pipelines);
}

static VkResult CreatePipelineCache(VkDevice device, const VkPipelineCacheCreateInfo *info,
                                    const VkAllocationCallbacks *allocator, VkPipelineCache *cache) {
    note(info->initialDataSize ? "loaded cache" : "empty cache");
    return next.CreatePipelineCache(device, info, allocator, cache);
}

const Hook journal_hooks[] = {
    HOOK(CreateComputePipelines), HOOK(CreateGraphicsPipelines), HOOK(CreatePipelineCache), {0},
};
