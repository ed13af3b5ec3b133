//! A frame loop that keeps the library's contract, and waits for nothing more. Unlike the example's,
//! it is made of fences and binary semaphores.

use std::ops::{Deref, DerefMut};

use ash::vk;
use homing_beams::{Beam, Beams, Config, Event, Hit, READ_STAGES, Report, View};

use super::{Canvas, Gpu, Picture};

pub struct Host<'a> {
    pub gpu: &'a Gpu,
    pub beams: Beams,
    /// From each `begin_frame` and each `collect`.
    pub reports: Vec<Report>,
    slots: Vec<Slot>,
    frames: usize,
}

/// Each pair is the compute queue's, and then the graphics queue's.
struct Slot {
    pools: [vk::CommandPool; 2],
    buffers: [vk::CommandBuffer; 2],
    fences: [vk::Fence; 2],
    simulated: vk::Semaphore,
}

impl<'a> Host<'a> {
    pub fn new(gpu: &'a Gpu, config: Config) -> Self {
        let device = &gpu.device;
        // SAFETY: each info is complete.
        let slot = |_| unsafe {
            let pool = |family| {
                device.create_command_pool(&vk::CommandPoolCreateInfo::default().queue_family_index(family), None)
            };
            let pools = gpu.families.map(|family| pool(family).unwrap());
            let info = vk::CommandBufferAllocateInfo::default().command_buffer_count(1);
            let signalled = vk::FenceCreateInfo::default().flags(vk::FenceCreateFlags::SIGNALED);
            Slot {
                pools,
                buffers: pools.map(|pool| device.allocate_command_buffers(&info.command_pool(pool)).unwrap()[0]),
                fences: pools.map(|_| device.create_fence(&signalled, None).unwrap()),
                simulated: device.create_semaphore(&Default::default(), None).unwrap(),
            }
        };
        let beams = gpu.beams(config).unwrap();
        Self { gpu, beams, reports: Vec::new(), slots: (0..config.frames_in_flight).map(slot).collect(), frames: 0 }
    }

    /// Waits for the frame that last used the next slot, and begins its two command buffers.
    pub fn begin(&mut self) -> [vk::CommandBuffer; 2] {
        let (device, slot) = (&self.gpu.device, &self.slots[self.frames % self.slots.len()]);
        // SAFETY: the fences cover all that the slot last submitted.
        unsafe {
            device.wait_for_fences(&slot.fences, true, u64::MAX).unwrap();
            self.reports.push(self.beams.begin_frame());
            for (pool, buffer) in slot.pools.into_iter().zip(slot.buffers) {
                device.reset_command_pool(pool, Default::default()).unwrap();
                device.begin_command_buffer(buffer, &Default::default()).unwrap();
            }
        }
        slot.buffers
    }

    /// On one queue there is no semaphore.
    pub fn submit(&mut self) {
        let (gpu, slot) = (self.gpu, &self.slots[self.frames % self.slots.len()]);
        let has_two_queues = gpu.families[0] != gpu.families[1];
        let at = |stages| {
            has_two_queues.then(|| vk::SemaphoreSubmitInfo::default().semaphore(slot.simulated).stage_mask(stages))
        };
        let semaphores = [(None, at(vk::PipelineStageFlags2::ALL_COMMANDS)), (at(READ_STAGES), None)];
        for (index, (wait, signal)) in semaphores.iter().enumerate() {
            let buffers = [vk::CommandBufferSubmitInfo::default().command_buffer(slot.buffers[index])];
            let info = vk::SubmitInfo2::default().command_buffer_infos(&buffers);
            let info = info.wait_semaphore_infos(wait.as_slice()).signal_semaphore_infos(signal.as_slice());
            // SAFETY: the buffer is recording, and its fence has been waited for.
            unsafe {
                gpu.device.end_command_buffer(slot.buffers[index]).unwrap();
                gpu.device.reset_fences(&[slot.fences[index]]).unwrap();
                let queue = gpu.device.get_device_queue(gpu.families[index], 0);
                gpu.synchronization2.queue_submit2(queue, &[info], slot.fences[index]).unwrap();
            }
        }
        self.frames += 1;
    }

    /// A frame of this many steps that draws nothing.
    pub fn run(&mut self, steps: u32) {
        (0..steps).for_each(|_| self.beams.step());
        let [compute, _] = self.begin();
        // SAFETY: the buffer is recording, and is submitted next.
        unsafe { self.beams.cmd_simulate(compute) }.unwrap();
        self.submit();
    }

    /// A frame of the steps taken so far, whose graphics commands `record` records.
    pub fn draw(&mut self, lag: f32, views: &[View], record: impl FnOnce(vk::CommandBuffer, &Beams)) {
        let [compute, graphics] = self.begin();
        // SAFETY: the buffer is recording, and is submitted below.
        unsafe { self.beams.cmd_simulate(compute).and_then(|()| self.beams.cmd_write_instances(compute, lag, views)) }
            .unwrap();
        record(graphics, &self.beams);
        self.submit();
    }

    /// Draws one frame with a renderer of its own, and returns the canvas's first layer.
    pub fn photograph(&mut self, canvas: &Canvas, views: &[View]) -> Picture {
        let mut renderer = canvas.renderer(self);
        self.draw(0.0, views, |commands, beams| canvas.draw(commands, beams, &mut renderer, views));
        self.finish();
        canvas.read(0)
    }

    /// Waits for every frame, and takes their reports.
    pub fn finish(&mut self) {
        self.gpu.wait_idle();
        // SAFETY: the device is idle.
        self.reports.extend(std::iter::from_fn(|| unsafe { self.beams.collect() }));
    }

    /// Those since the last call.
    pub fn hits(&mut self) -> Vec<Hit> {
        self.finish();
        self.reports.iter_mut().flat_map(|report| std::mem::take(&mut report.hits)).collect()
    }

    /// Those since the last call.
    pub fn events(&mut self) -> Vec<Event> {
        self.finish();
        self.reports.iter_mut().flat_map(|report| std::mem::take(&mut report.events)).collect()
    }

    /// Runs a frame, and returns the saves that have come since the last call.
    pub fn saves(&mut self) -> Vec<Vec<u8>> {
        self.run(0);
        self.finish();
        self.reports.iter_mut().flat_map(|report| std::mem::take(&mut report.saves)).collect()
    }

    pub fn live_beams(&mut self) -> Vec<Beam> {
        self.beams.request_readback();
        self.run(0);
        self.finish();
        self.reports.last_mut().unwrap().beams.take().unwrap()
    }
}

impl Deref for Host<'_> {
    type Target = Beams;

    fn deref(&self) -> &Beams {
        &self.beams
    }
}

impl DerefMut for Host<'_> {
    fn deref_mut(&mut self) -> &mut Beams {
        &mut self.beams
    }
}

impl Drop for Host<'_> {
    fn drop(&mut self) {
        self.gpu.wait_idle();
        let device = &self.gpu.device;
        for slot in &self.slots {
            // SAFETY: the device is idle.
            unsafe {
                slot.pools.iter().for_each(|&pool| device.destroy_command_pool(pool, None));
                slot.fences.iter().for_each(|&fence| device.destroy_fence(fence, None));
                device.destroy_semaphore(slot.simulated, None);
            }
        }
    }
}
