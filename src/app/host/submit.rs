//! Recording work for a queue, submitting it, and knowing when it is done.

use anyhow::{Context, Result};
use ash::vk;
use homing_beams::gpu::{Commands, Owned};

use super::{Gpu, Queue};

/// A command buffer with a pool of its own, for one queue.
pub struct Recorder {
    pool: Owned<vk::CommandPool>,
    buffer: vk::CommandBuffer,
    queue: Queue,
    name: String,
}

impl Recorder {
    pub fn new(gpu: &Gpu, name: &str, queue: Queue) -> Result<Self> {
        let info = vk::CommandPoolCreateInfo::default()
            .queue_family_index(queue.family)
            .flags(vk::CommandPoolCreateFlags::TRANSIENT);
        // SAFETY: the device has a queue of this family.
        let pool = Owned::new(gpu, name, unsafe { gpu.device.create_command_pool(&info, None) })?;
        let info = vk::CommandBufferAllocateInfo::default().command_pool(*pool).command_buffer_count(1);
        // SAFETY: the pool is alive, and frees the buffer when it goes.
        let buffer = unsafe { gpu.device.allocate_command_buffers(&info) }?[0];
        Ok(Self { pool, buffer, queue, name: name.to_owned() })
    }

    /// Starts afresh. The GPU must have finished what this last submitted.
    pub fn begin(&self) -> Result<Commands<'_>> {
        let device = &*self.pool.device;
        let info = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the caller has waited, so the pool's one buffer is not pending.
        unsafe {
            device.reset_command_pool(*self.pool, vk::CommandPoolResetFlags::empty())?;
            device.begin_command_buffer(self.buffer, &info)?;
        }
        device.name(self.buffer, &self.name); // RenderDoc forgets it at each reset.
        Ok(Commands { device, raw: self.buffer })
    }

    pub fn submit(&self, waits: &[vk::SemaphoreSubmitInfo], signals: &[vk::SemaphoreSubmitInfo]) -> Result<()> {
        let device = &self.pool.device;
        let buffers = [vk::CommandBufferSubmitInfo::default().command_buffer(self.buffer)];
        let info = vk::SubmitInfo2::default()
            .wait_semaphore_infos(waits)
            .command_buffer_infos(&buffers)
            .signal_semaphore_infos(signals);
        // SAFETY: the buffer is recording, and every wait's signal has already been submitted.
        let submitted = unsafe {
            device
                .end_command_buffer(self.buffer)
                .and_then(|()| device.synchronization2.queue_submit2(self.queue.raw, &[info], vk::Fence::null()))
        };
        submitted.context("cannot submit work to the GPU")
    }
}

/// A semaphore that counts. Queues and the CPU can all wait for it to reach a value.
pub struct Timeline(Owned<vk::Semaphore>);

impl Timeline {
    pub fn new(gpu: &Gpu, name: &str) -> Result<Self> {
        let mut kind = vk::SemaphoreTypeCreateInfo::default().semaphore_type(vk::SemaphoreType::TIMELINE);
        let info = vk::SemaphoreCreateInfo::default().push_next(&mut kind);
        // SAFETY: the device has timeline semaphores enabled.
        Ok(Self(Owned::new(gpu, name, unsafe { gpu.device.create_semaphore(&info, None) })?))
    }

    /// A wait or a signal for a submit.
    pub fn at(&self, value: u64, stage: vk::PipelineStageFlags2) -> vk::SemaphoreSubmitInfo<'static> {
        semaphore_at(*self.0, stage).value(value)
    }

    /// Blocks the CPU until the count reaches a value whose signal has been submitted.
    pub fn wait(&self, value: u64) -> Result<()> {
        let (semaphores, values) = ([*self.0], [value]);
        let info = vk::SemaphoreWaitInfo::default().semaphores(&semaphores).values(&values);
        // SAFETY: the semaphore is a live timeline.
        unsafe { self.0.device.wait_semaphores(&info, u64::MAX) }.context("cannot wait for the GPU")
    }
}

/// A wait or a signal on a binary semaphore.
pub fn semaphore_at(semaphore: vk::Semaphore, stage: vk::PipelineStageFlags2) -> vk::SemaphoreSubmitInfo<'static> {
    vk::SemaphoreSubmitInfo::default().semaphore(semaphore).stage_mask(stage)
}
