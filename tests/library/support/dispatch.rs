//! Arrays of floats: one run of a compute shader over one, or a copy of one out of a buffer.

use ash::vk;

use super::Gpu;

/// The shader finds `data` in a storage buffer at binding 0. Returns what it leaves there.
pub fn dispatch(gpu: &Gpu, spirv: &[u32], groups: u32, data: &[f32]) -> Vec<f32> {
    let (device, kind, stage) = (&gpu.device, vk::DescriptorType::STORAGE_BUFFER, vk::ShaderStageFlags::COMPUTE);
    let (buffer, memory) = gpu.mapped_buffer(size_of_val(data) as u64, vk::BufferUsageFlags::STORAGE_BUFFER);
    let mapped = memory.mapped().unwrap().cast::<f32>().as_ptr();
    // SAFETY: each info is complete, the memory is as long as `data`, and the device is idle before it is read.
    unsafe {
        mapped.copy_from(data.as_ptr(), data.len());

        let bindings =
            [vk::DescriptorSetLayoutBinding::default().descriptor_type(kind).descriptor_count(1).stage_flags(stage)];
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        let set_layouts = [device.create_descriptor_set_layout(&info, None).unwrap()];
        let sizes = [vk::DescriptorPoolSize { ty: kind, descriptor_count: 1 }];
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        let set_pool = device.create_descriptor_pool(&info, None).unwrap();
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(set_pool).set_layouts(&set_layouts);
        let sets = device.allocate_descriptor_sets(&info).unwrap();
        let buffers = [vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE }];
        let write = vk::WriteDescriptorSet::default().dst_set(sets[0]).descriptor_type(kind).buffer_info(&buffers);
        device.update_descriptor_sets(&[write], &[]);

        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&set_layouts);
        let layout = device.create_pipeline_layout(&info, None).unwrap();
        let module = device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(spirv), None).unwrap();
        let stage = vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main");
        let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout);
        let pipeline = device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None).unwrap()[0];

        run_once(gpu, |commands| {
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::COMPUTE, pipeline);
            device.cmd_bind_descriptor_sets(commands, vk::PipelineBindPoint::COMPUTE, layout, 0, &sets, &[]);
            device.cmd_dispatch(commands, groups, 1, 1);
        });
        let results = std::slice::from_raw_parts(mapped, data.len()).to_vec();

        device.destroy_pipeline(pipeline, None);
        device.destroy_shader_module(module, None);
        device.destroy_pipeline_layout(layout, None);
        device.destroy_descriptor_pool(set_pool, None);
        device.destroy_descriptor_set_layout(set_layouts[0], None);
        device.destroy_buffer(buffer, None);
        results
    }
}

/// The first floats of a transfer source.
pub fn read_floats(gpu: &Gpu, source: vk::Buffer, count: usize) -> Vec<f32> {
    let size = 4 * count as u64;
    let (buffer, memory) = gpu.mapped_buffer(size, vk::BufferUsageFlags::TRANSFER_DST);
    // SAFETY: both buffers are that long, and the device is idle before the copy is read.
    unsafe {
        run_once(gpu, |it| gpu.device.cmd_copy_buffer(it, source, buffer, &[vk::BufferCopy::default().size(size)]));
        let floats = std::slice::from_raw_parts(memory.mapped().unwrap().cast::<f32>().as_ptr(), count).to_vec();
        gpu.device.destroy_buffer(buffer, None);
        floats
    }
}

/// Afterwards the CPU can read what the commands wrote.
fn run_once(gpu: &Gpu, record: impl FnOnce(vk::CommandBuffer)) {
    let device = &gpu.device;
    // SAFETY: each info is complete, and the device is idle before the pool goes.
    unsafe {
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(gpu.families[0]);
        let pool = device.create_command_pool(&info, None).unwrap();
        let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
        let commands = device.allocate_command_buffers(&info).unwrap()[0];
        device.begin_command_buffer(commands, &Default::default()).unwrap();
        record(commands);
        let barriers = [vk::MemoryBarrier2::default()
            .src_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
            .src_access_mask(vk::AccessFlags2::MEMORY_WRITE)
            .dst_stage_mask(vk::PipelineStageFlags2::HOST)
            .dst_access_mask(vk::AccessFlags2::HOST_READ)];
        gpu.synchronization2.cmd_pipeline_barrier2(commands, &vk::DependencyInfo::default().memory_barriers(&barriers));
        device.end_command_buffer(commands).unwrap();
        let queue = device.get_device_queue(gpu.families[0], 0);
        device
            .queue_submit(queue, &[vk::SubmitInfo::default().command_buffers(&[commands])], vk::Fence::null())
            .unwrap();
        gpu.wait_idle();
        device.destroy_command_pool(pool, None);
    }
}
