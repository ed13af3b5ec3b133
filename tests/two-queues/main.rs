//! Tests the layer itself: if it held nothing back, the tests that rely on it could not fail.
//! It is a program with one test, because it changes its own environment.

#[path = "../places/mod.rs"]
mod places;
#[path = "mod.rs"]
mod two_queues;

use ash::{khr, vk};
use two_queues::Hold;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Wait {
    Nothing,
    Binary,
    Timeline,
    /// For the value that the timeline starts with.
    PastValue,
    HostTimeline,
    HostFence,
}

#[test]
fn a_held_submit_runs_only_when_something_waits_for_it() {
    use Wait::*;
    for hold in [Hold::Nothing, Hold::Compute, Hold::Graphics] {
        for (name, value) in two_queues::environment(hold) {
            // SAFETY: no other test runs in this process, and the driver's threads went with the last device.
            unsafe { std::env::set_var(name, value) };
        }
        for wait in [Nothing, Binary, Timeline, PastValue, HostTimeline, HostFence] {
            for submit2 in [false, true] {
                let first_family = u32::from(hold != Hold::Graphics);
                // SAFETY: only one instance is alive at a time, as the layer needs.
                let ran = unsafe { first_runs_before_second(first_family, wait, submit2) }.unwrap();
                let wanted = hold == Hold::Nothing || !matches!(wait, Nothing | PastValue);
                assert_eq!(ran, wanted, "holding {hold:?}, waiting for {wait:?}, vkQueueSubmit2: {submit2}");
            }
        }
    }
}

/// On a new device, submits to one queue and then to the other. The first submit sets an event,
/// which tells whether it has run without counting as a wait.
unsafe fn first_runs_before_second(first_family: u32, wait: Wait, submit2: bool) -> ash::prelude::VkResult<bool> {
    // SAFETY: every handle is made here, and destroyed once the device is idle.
    unsafe {
        let entry = ash::Entry::load().unwrap();
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_2);
        let instance =
            entry.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
        let gpu = instance.enumerate_physical_devices()?[0];
        assert_eq!(instance.get_physical_device_queue_family_properties(gpu).len(), 2);
        let families = [first_family, 1 - first_family];
        let queue_infos =
            families.map(|it| vk::DeviceQueueCreateInfo::default().queue_family_index(it).queue_priorities(&[1.0]));
        let extensions = [khr::synchronization2::NAME.as_ptr()];
        let mut timelines = vk::PhysicalDeviceTimelineSemaphoreFeatures::default().timeline_semaphore(true);
        let mut synchronization2 = vk::PhysicalDeviceSynchronization2Features::default().synchronization2(true);
        let info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queue_infos)
            .enabled_extension_names(&extensions)
            .push_next(&mut timelines)
            .push_next(&mut synchronization2);
        let device = instance.create_device(gpu, &info, None)?;

        let kind = if wait == Wait::Binary { vk::SemaphoreType::BINARY } else { vk::SemaphoreType::TIMELINE };
        let mut kind = vk::SemaphoreTypeCreateInfo::default().semaphore_type(kind);
        let semaphore = device.create_semaphore(&vk::SemaphoreCreateInfo::default().push_next(&mut kind), None)?;
        let fences = [device.create_fence(&Default::default(), None)?, device.create_fence(&Default::default(), None)?];
        let event = device.create_event(&Default::default(), None)?;
        let pool_info = vk::CommandPoolCreateInfo::default().queue_family_index(first_family);
        let pool = device.create_command_pool(&pool_info, None)?;
        let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
        let commands = device.allocate_command_buffers(&info)?;
        device.begin_command_buffer(commands[0], &Default::default())?;
        device.cmd_set_event(commands[0], event, vk::PipelineStageFlags::ALL_COMMANDS);
        device.end_command_buffer(commands[0])?;

        let submit = |which: usize, waits: &[u64], commands: &[vk::CommandBuffer], signals: &[u64]| {
            let queue = device.get_device_queue(families[which], 0);
            if submit2 {
                let all = vk::PipelineStageFlags2::ALL_COMMANDS;
                let at = |&value| vk::SemaphoreSubmitInfo::default().semaphore(semaphore).value(value).stage_mask(all);
                let [waits, signals] = [waits, signals].map(|values| values.iter().map(at).collect::<Vec<_>>());
                let commands: Vec<_> =
                    commands.iter().map(|&it| vk::CommandBufferSubmitInfo::default().command_buffer(it)).collect();
                let info = vk::SubmitInfo2::default()
                    .wait_semaphore_infos(&waits)
                    .command_buffer_infos(&commands)
                    .signal_semaphore_infos(&signals);
                khr::synchronization2::Device::new(&instance, &device).queue_submit2(queue, &[info], fences[which])
            } else {
                let (semaphores, stages) = ([semaphore], [vk::PipelineStageFlags::ALL_COMMANDS]);
                let mut values = vk::TimelineSemaphoreSubmitInfo::default()
                    .wait_semaphore_values(waits)
                    .signal_semaphore_values(signals);
                let info = vk::SubmitInfo::default()
                    .wait_semaphores(&semaphores[..waits.len()])
                    .wait_dst_stage_mask(&stages[..waits.len()])
                    .command_buffers(commands)
                    .signal_semaphores(&semaphores[..signals.len()])
                    .push_next(&mut values);
                device.queue_submit(queue, &[info], fences[which])
            }
        };

        const PATIENCE: u64 = 60_000_000_000;
        submit(0, &[], &commands, &[1])?;
        match wait {
            Wait::HostFence => device.wait_for_fences(&fences[..1], true, PATIENCE)?,
            Wait::HostTimeline => device
                .wait_semaphores(&vk::SemaphoreWaitInfo::default().semaphores(&[semaphore]).values(&[1]), PATIENCE)?,
            _ => {}
        }
        let waits: &[u64] = match wait {
            Wait::Binary | Wait::PastValue => &[0],
            Wait::Timeline => &[1],
            _ => &[],
        };
        submit(1, waits, &[], &[])?;
        device.wait_for_fences(&fences[1..], true, PATIENCE)?;
        let ran = device.get_event_status(event)?;
        device.device_wait_idle()?;
        assert!(device.get_event_status(event)?, "an idle device still holds a submit");

        device.destroy_command_pool(pool, None);
        device.destroy_event(event, None);
        fences.into_iter().for_each(|fence| device.destroy_fence(fence, None));
        device.destroy_semaphore(semaphore, None);
        device.destroy_device(None);
        instance.destroy_instance(None);
        Ok(ran)
    }
}
