//! All that joins the library to wgpu. Each of the four traps is marked.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use glam::Mat4;
use homing_beams::ash::{khr, vk};
use homing_beams::gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc};
use homing_beams::{Attachments, Beams, Config, Material, Renderer, Report, Requirements, View};
use wgpu::hal::api::Vulkan;
use wgpu::hal::vulkan::CreateDeviceCallback;

const FRAMES_IN_FLIGHT: usize = 2;

/// Opens wgpu's device with the library's [`Requirements`] added.
pub fn open_device(adapter: &wgpu::Adapter) -> Result<(wgpu::Device, wgpu::Queue)> {
    // Trap 1: wgpu chains a struct for each feature, and Vulkan forbids those beside `Requirements::vulkan11` and
    // `vulkan12`. So the two older features that the library needs are asked of wgpu, and the rest are chained singly.
    let required_features = wgpu::Features::INDIRECT_FIRST_INSTANCE | wgpu::Features::MULTIVIEW;
    let wanted = wgpu::DeviceDescriptor { required_features, required_limits: adapter.limits(), ..Default::default() };
    let mut scalar_layout = vk::PhysicalDeviceScalarBlockLayoutFeatures::default().scalar_block_layout(true);

    // SAFETY: the handles are the adapter's own, and the callback only adds what the device has.
    unsafe {
        let raw = adapter.as_hal::<Vulkan>().context("wgpu is not using Vulkan")?;
        let Requirements { extensions, mut dynamic_rendering, mut synchronization2, .. } =
            Requirements::new(raw.shared_instance().raw_instance(), raw.raw_physical_device())?;
        let add: Box<CreateDeviceCallback> = Box::new(|device| {
            device.extensions.retain(|name| !extensions.contains(name));
            device.extensions.extend(extensions);
            *device.create_info = device
                .create_info
                .push_next(&mut scalar_layout)
                .push_next(&mut dynamic_rendering)
                .push_next(&mut synchronization2);
        });
        let device =
            raw.open_with_callback(required_features, &wanted.required_limits, &wanted.memory_hints, Some(add))?;
        Ok(adapter.create_device_from_hal(device, &wanted)?)
    }
}

pub struct Guest {
    pub beams: Beams,
    renderer: Renderer,
    rendering: khr::dynamic_rendering::Device,
    in_flight: VecDeque<wgpu::SubmissionIndex>,
    /// It comes last, so that it outlives the rest.
    device: wgpu::Device,
}

impl Guest {
    pub fn new(device: &wgpu::Device) -> Result<Self> {
        // Trap 2: wgpu keeps a depth buffer that is being sampled in this layout, and not in SHADER_READ_ONLY_OPTIMAL.
        let depth_layout = vk::ImageLayout::DEPTH_STENCIL_READ_ONLY_OPTIMAL;
        let attachments =
            Attachments::default().color_format(vk::Format::R8G8B8A8_SRGB).sampled_depth(Some(depth_layout));
        let config = Config::default().frames_in_flight(FRAMES_IN_FLIGHT as u32);

        // SAFETY: `open_device` has enabled the requirements. The guest keeps the device alive, and waits for it when dropped.
        unsafe {
            let hal = device.as_hal::<Vulkan>().context("wgpu is not using Vulkan")?;
            let (instance, physical_device, raw) =
                (hal.shared_instance().raw_instance(), hal.raw_physical_device(), hal.raw_device());
            let allocator = Allocator::new(&AllocatorCreateDesc {
                instance: instance.clone(),
                device: raw.clone(),
                physical_device,
                debug_settings: Default::default(),
                buffer_device_address: false,
                allocation_sizes: Default::default(),
            })?;
            let beams = Beams::new(
                instance,
                physical_device,
                raw,
                &[hal.queue_family_index()],
                Arc::new(Mutex::new(allocator)),
                &config,
            )?;
            let renderer = Renderer::new(&beams, &attachments, &Material::default())?;
            let rendering = khr::dynamic_rendering::Device::new(instance, raw);
            Ok(Self { beams, renderer, rendering, in_flight: VecDeque::new(), device: device.clone() })
        }
    }

    /// Submits `solids`, which has drawn `color` and `depth`, and then the beams. Returns the report of an earlier frame.
    pub fn submit(
        &mut self,
        queue: &wgpu::Queue,
        mut solids: wgpu::CommandEncoder,
        color: &wgpu::TextureView,
        depth: &wgpu::TextureView,
        view: Mat4,
        projection: Mat4,
    ) -> Result<Report> {
        // wgpu cannot see what raw commands do, so it is told the states in which they need its textures.
        let states = [(color, wgpu::TextureUses::COLOR_TARGET), (depth, wgpu::TextureUses::RESOURCE)];
        let transitions =
            states.map(|(view, state)| wgpu::TextureTransition { texture: view.texture(), selector: None, state });
        solids.transition_resources([].into_iter(), transitions.into_iter());

        // Trap 3: in wgpu's clip space +Y is up. It turns its picture over by a negative height, and so must the beams.
        let extent = vk::Extent2D { width: color.texture().width(), height: color.texture().height() };
        let view = View::new(view.to_cols_array(), projection.to_cols_array(), extent);
        let view = view.viewport(view.viewport.y(view.viewport.height).height(-view.viewport.height));

        if self.in_flight.len() == FRAMES_IN_FLIGHT {
            self.device.poll(wgpu::PollType::Wait { submission_index: self.in_flight.pop_front(), timeout: None })?;
        }
        // Trap 4: an encoder takes either wgpu's commands or raw ones, so the beams get one of their own.
        let mut encoder = self.device.create_command_encoder(&Default::default());
        // SAFETY: the frame before last has finished. All goes to one queue, after `solids`, and is submitted below.
        let report = unsafe {
            let commands = encoder
                .as_hal_mut::<Vulkan, _, _>(|it| it.map(|it| it.raw_handle()))
                .context("wgpu is not using Vulkan")?;
            let [color, depth] = [color, depth].map(|view| view.as_hal::<Vulkan>().map(|it| it.raw_handle()));
            let report = self.beams.begin_frame();
            self.beams.cmd_simulate(commands)?;
            self.beams.cmd_write_instances(commands, 0.0, &[view])?;
            self.renderer.cmd_prepare(commands, &self.beams, depth)?;

            let target = vk::RenderingAttachmentInfo::default().image_view(color.unwrap_or_default());
            let targets =
                [target.image_layout(vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL).load_op(vk::AttachmentLoadOp::LOAD)];
            let pass =
                vk::RenderingInfo::default().render_area(extent.into()).layer_count(1).color_attachments(&targets);
            self.rendering.cmd_begin_rendering(commands, &pass);
            self.renderer.cmd_draw(commands, &self.beams, 0)?;
            self.rendering.cmd_end_rendering(commands);
            report
        };
        self.in_flight.push_back(queue.submit([solids.finish(), encoder.finish()]));
        Ok(report)
    }
}

impl Drop for Guest {
    fn drop(&mut self) {
        // If the device is lost, it is not using anything either.
        let _ = self.device.poll(wgpu::PollType::wait_indefinitely());
    }
}
