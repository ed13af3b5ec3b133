//! A small engine of plain ash, with the library as its guest. `docs/embedding.md` walks through it.
//!
//!     cargo run --release --example host
//!
//! Drones fly in, a turret fires at each until its hit points are gone, and the last frame is saved
//! as `host.png`. Read `main`, then `Game`, then `draw`. The rest is set-up that your engine has already.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use ash::vk::{AccessFlags2 as Access, ImageLayout as Layout, PipelineStageFlags2 as Stage};
use ash::{khr, vk};
use glam::{Mat4, Vec3, Vec4, vec3};
use gpu_allocator::vulkan::{Allocator as GpuAllocator, AllocatorCreateDesc};
use homing_beams::{
    Allocation, Allocator, Appearance, Attachments, Beams, Config, Impact, Material, MemoryLocation, MemoryRequest,
    READ_STAGES, Renderer, Report, Requirements, Shape, Target, TargetId, Trail, View, Volley, Weapon, WeaponId,
};

const EXTENT: vk::Extent2D = vk::Extent2D { width: 960, height: 540 };
const COLOR_FORMAT: vk::Format = vk::Format::R8G8B8A8_SRGB;
const DEPTH_FORMAT: vk::Format = vk::Format::D32_SFLOAT;
const FRAMES_IN_FLIGHT: u32 = 2;
const FRAMES: u64 = 272;

/// They differ, as they will for you. So a frame holds one step or two, and shows a time between steps.
const STEPS_A_SECOND: f64 = 60.0;
const FRAMES_A_SECOND: f64 = 50.0;

fn main() -> Result<()> {
    let gpu = Gpu::new()?;
    let (images, frames) = (Images::new(&gpu)?, Frames::new(&gpu)?);

    let config = Config::default().step_rate(STEPS_A_SECOND).frames_in_flight(FRAMES_IN_FLIGHT);
    let attachments =
        Attachments::default().color_format(COLOR_FORMAT).sampled_depth(Some(Layout::SHADER_READ_ONLY_OPTIMAL));
    // SAFETY: the device has the requirements. Both are dropped before it, and after it has gone idle.
    let (mut beams, mut renderer) = unsafe {
        let beams =
            Beams::new(&gpu.instance, gpu.physical, &gpu.device, &gpu.families, gpu.allocator.clone(), &config)?;
        let renderer = Renderer::new(&beams, &attachments, &Material::default())?;
        (beams, renderer)
    };
    let mut game = Game::new(&mut beams)?;
    let view = View::new(Mat4::IDENTITY.to_cols_array(), projection().to_cols_array(), EXTENT);

    for frame in 1..=FRAMES {
        // 1. Wait for the frame that last used this frame's buffers, and hear what happened in it.
        let [compute, graphics] = frames.begin(&gpu, frame)?;
        // SAFETY: that frame has just been waited for.
        game.take_hits(unsafe { beams.begin_frame() }, &mut beams)?;

        // 2. Take the steps that are due. None of this touches the GPU.
        let now = frame as f64 / FRAMES_A_SECOND * STEPS_A_SECOND;
        while (game.steps as f64) < now {
            game.tick(&mut beams)?;
            beams.step();
        }
        let lag = (game.steps as f64 - now) as f32;

        // 3. Simulate, on the compute queue. It waits for nothing.
        // SAFETY: the buffer is recording, and is submitted below.
        unsafe {
            beams.cmd_simulate(compute)?;
            beams.cmd_write_instances(compute, lag, &[view])?;
        }
        gpu.submit(gpu.compute, compute, &[], at(frames.simulated, frame, Stage::ALL_COMMANDS))?;

        // 4. Draw, on the graphics queue. It waits for this frame's compute work.
        draw(&gpu, graphics, &images, &game.squares(&beams, lag)?, &beams, &mut renderer)?;
        if frame == FRAMES {
            images.copy_out(&gpu, graphics);
        }
        let simulated = at(frames.simulated, frame, READ_STAGES);
        gpu.submit(gpu.graphics, graphics, &[simulated], at(frames.drawn, frame, Stage::ALL_COMMANDS))?;
    }

    // SAFETY: only this thread uses the queues.
    unsafe { gpu.device.device_wait_idle() }?;
    // SAFETY: every frame has finished.
    while let Some(report) = unsafe { beams.collect() } {
        game.take_hits(report, &mut beams)?;
    }
    let counts = beams.counts(game.laser)?;
    println!("{} fired, {} hit, {} in flight, {} drones destroyed", counts.fired, counts.hit, counts.alive, game.kills);
    images.save("host.png")?;

    drop((renderer, beams));
    images.destroy(&gpu);
    frames.destroy(&gpu);
    gpu.destroy();
    Ok(())
}

/// Reversed depth with no far plane. The camera is at the origin, and looks down −Z.
fn projection() -> Mat4 {
    const FOCAL: f32 = 2.0;
    const NEAR: f32 = 0.1;
    let aspect = EXTENT.width as f32 / EXTENT.height as f32;
    // Vulkan's y points down.
    Mat4::from_cols(Vec4::X * FOCAL / aspect, Vec4::Y * -FOCAL, Vec4::NEG_W, Vec4::Z * NEAR)
}

struct Game {
    laser: WeaponId,
    drones: BTreeMap<TargetId, Drone>,
    steps: u64,
    kills: u32,
}

struct Drone {
    hit_points: u32,
    /// The damage of all that has been fired at it, so that the turret knows when to stop.
    doomed: u32,
}

const DRONE_RADIUS: f32 = 0.9;
const HIT_POINTS: u32 = 24;

impl Game {
    fn new(beams: &mut Beams) -> Result<Self> {
        let laser = Weapon::default()
            .speed([22.0, 30.0])
            .lifetime([0.9, 1.3])
            .appearance(Appearance::default().width(0.22).length(1.8).color([0.1, 0.6, 2.0]).core(4.0))
            .trail(Some(Trail::default().width(0.12).color([0.03, 0.25, 1.0])))
            .impact(Some(Impact::default().color([3.0, 1.0, 0.2])));
        Ok(Self { laser: beams.add_weapon(laser)?, drones: BTreeMap::new(), steps: 0, kills: 0 })
    }

    /// The game's rules, for one step.
    fn tick(&mut self, beams: &mut Beams) -> Result<()> {
        if self.steps.is_multiple_of(30) {
            let lane = (self.steps / 30 * 3 % 5) as f32;
            let drone = Target::default().position([24.0, 2.5 * lane - 4.0, -30.0]).velocity([-9.0, 0.0, 0.0]);
            let drone = drone.shape(Shape::Sphere { radius: DRONE_RADIUS });
            self.drones.insert(beams.add_target(drone)?, Drone { hit_points: HIT_POINTS, doomed: 0 });
        }

        // A target moves by its velocity until it is set again. These bob up and down.
        for &id in self.drones.keys() {
            let mut target = beams.target(id)?;
            target.velocity[1] = 2.0 * (0.5 * target.position[0]).cos();
            beams.set_target(id, target)?;
        }

        // The tag comes back with each hit. Here it is the damage.
        let (count, damage) = (4, 2);
        let next = self.drones.iter_mut().find(|(_, drone)| drone.doomed < HIT_POINTS);
        if let Some((&id, drone)) = next.filter(|_| self.steps.is_multiple_of(10)) {
            let volley = Volley::default().muzzle([-11.0, -6.0, -18.0]).direction([0.2, 1.0, -0.4]).spread(40.0);
            beams.fire(self.laser, &volley.count(count).tag(damage).targets(&[id]))?;
            drone.doomed += count * damage;
        }
        self.steps += 1;
        Ok(())
    }

    fn take_hits(&mut self, report: Report, beams: &mut Beams) -> Result<()> {
        for hit in report.hits {
            // Hits arrive a few frames late, so the target may have been removed since.
            let Some(drone) = self.drones.get_mut(&hit.target) else { continue };
            drone.hit_points = drone.hit_points.saturating_sub(hit.tag);
            if drone.hit_points == 0 {
                self.drones.remove(&hit.target);
                beams.remove_target(hit.target)?;
                self.kills += 1;
            }
        }
        Ok(())
    }

    /// Each drone, `lag` steps back in time like the beams. It turns red as it is damaged.
    fn squares(&self, beams: &Beams, lag: f32) -> Result<Vec<Square>> {
        let square = |(&id, drone): (&TargetId, &Drone)| {
            let target = beams.target(id)?;
            let centre = Vec3::from(target.position) - Vec3::from(target.velocity) * lag / STEPS_A_SECOND as f32;
            let color = vec3(0.8, 0.03, 0.02).lerp(vec3(0.25, 0.3, 0.35), drone.hit_points as f32 / HIT_POINTS as f32);
            Ok(Square { centre, half_side: 0.7 * DRONE_RADIUS, color })
        };
        self.drones.iter().map(square).collect()
    }
}

/// The solids, and then the beams, which read the solids' depth.
fn draw(
    gpu: &Gpu,
    commands: vk::CommandBuffer,
    images: &Images,
    squares: &[Square],
    beams: &Beams,
    renderer: &mut Renderer,
) -> Result<()> {
    let (color, depth) = (&images.color, &images.depth);
    let coloring = (Stage::COLOR_ATTACHMENT_OUTPUT, Access::COLOR_ATTACHMENT_READ | Access::COLOR_ATTACHMENT_WRITE);
    let testing = (Stage::EARLY_FRAGMENT_TESTS | Stage::LATE_FRAGMENT_TESTS, Access::DEPTH_STENCIL_ATTACHMENT_WRITE);
    let sampling = (Stage::FRAGMENT_SHADER | Stage::COMPUTE_SHADER, Access::SHADER_READ);

    // The frame before may still be using both images.
    gpu.barrier(commands, color, coloring, coloring, [Layout::UNDEFINED, color.attached]);
    gpu.barrier(commands, depth, sampling, testing, [Layout::UNDEFINED, depth.attached]);
    gpu.render(commands, color, Some(depth), || squares.iter().for_each(|square| square.draw(gpu, commands)));

    gpu.barrier(commands, color, coloring, coloring, [color.attached; 2]);
    gpu.barrier(commands, depth, testing, sampling, [depth.attached, Layout::SHADER_READ_ONLY_OPTIMAL]);
    // SAFETY: the depth is readable, and the submit waits for the compute work at READ_STAGES.
    unsafe { renderer.cmd_prepare(commands, beams, Some(depth.view)) }?;
    // SAFETY: the render pass is of the kind that the renderer was made for.
    Ok(gpu.render(commands, color, None, || unsafe { renderer.cmd_draw(commands, beams, 0) })?)
}

/// What stands in for your meshes: a rectangle that is cleared to a colour and a depth.
struct Square {
    centre: Vec3,
    half_side: f32,
    color: Vec3,
}

impl Square {
    fn draw(&self, gpu: &Gpu, commands: vk::CommandBuffer) {
        let size = glam::vec2(EXTENT.width as f32, EXTENT.height as f32);
        let corner = |side: f32| projection().project_point3(self.centre + vec3(side, -side, 0.0) * self.half_side);
        let [low, high] =
            [-1.0, 1.0].map(|side| ((corner(side).truncate() + 1.0) / 2.0 * size).clamp(0.0 * size, size).as_uvec2());
        let offset = vk::Offset2D { x: low.x as i32, y: low.y as i32 };
        let extent = vk::Extent2D { width: high.x - low.x, height: high.y - low.y };

        let color = vk::ClearValue { color: vk::ClearColorValue { float32: self.color.extend(1.0).into() } };
        let depth = vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth: corner(0.0).z, stencil: 0 } };
        let clears = [(vk::ImageAspectFlags::COLOR, color), (vk::ImageAspectFlags::DEPTH, depth)]
            .map(|(aspect_mask, clear_value)| vk::ClearAttachment { aspect_mask, color_attachment: 0, clear_value });
        if extent.width > 0 && extent.height > 0 {
            let area = vk::ClearRect { rect: vk::Rect2D { offset, extent }, base_array_layer: 0, layer_count: 1 };
            // SAFETY: it is inside a render pass with both attachments, and within its area.
            unsafe { gpu.device.cmd_clear_attachments(commands, &clears, &[area]) };
        }
    }
}

struct Gpu {
    _entry: ash::Entry,
    instance: ash::Instance,
    physical: vk::PhysicalDevice,
    device: ash::Device,
    /// Of the compute queue and the graphics queue. They are the same where the GPU has only one.
    families: [u32; 2],
    compute: vk::Queue,
    graphics: vk::Queue,
    allocator: Arc<Mutex<GpuAllocator>>,
    synchronization2: khr::synchronization2::Device,
    rendering: khr::dynamic_rendering::Device,
}

impl Gpu {
    fn new() -> Result<Self> {
        // SAFETY: each handle is used with the one that it came from, and `destroy` frees them in order.
        unsafe {
            // macOS does not look for the loader where the Vulkan SDK or Homebrew puts it.
            let entry = ash::Entry::load().or_else(|_| ash::Entry::load_from("/usr/local/lib/libvulkan.dylib"));
            let entry = entry
                .or_else(|_| ash::Entry::load_from("/opt/homebrew/lib/libvulkan.dylib"))
                .context("no Vulkan loader was found")?;
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_2);
            let mut info = vk::InstanceCreateInfo::default().application_info(&application);
            // MoltenVK is listed only on request.
            let portability = [khr::portability_enumeration::NAME.as_ptr()];
            if cfg!(target_os = "macos") {
                info = info
                    .enabled_extension_names(&portability)
                    .flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
            }
            let instance = entry.create_instance(&info, None)?;

            // The library says what it needs of a GPU, and we add what we need ourselves.
            let usable = |physical| Some((physical, Requirements::new(&instance, physical).ok()?));
            let (physical, mut needs) =
                instance.enumerate_physical_devices()?.into_iter().find_map(usable).context("no GPU will do")?;
            needs.vulkan12.timeline_semaphore = vk::TRUE;

            let offered = instance.get_physical_device_queue_family_properties(physical);
            let both = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
            let family = |flags| offered.iter().position(|it| it.queue_flags & both == flags).map(|index| index as u32);
            let graphics = family(both).context("no queue draws and computes")?;
            let families = [family(vk::QueueFlags::COMPUTE).unwrap_or(graphics), graphics];
            let mut queues = families
                .map(|it| vk::DeviceQueueCreateInfo::default().queue_family_index(it).queue_priorities(&[1.0]))
                .to_vec();
            queues.dedup_by_key(|queue| queue.queue_family_index);
            let device = needs
                .with_device_info(|info| instance.create_device(physical, &info.queue_create_infos(&queues), None))?;

            let allocator = GpuAllocator::new(&AllocatorCreateDesc {
                instance: instance.clone(),
                device: device.clone(),
                physical_device: physical,
                debug_settings: Default::default(),
                buffer_device_address: false,
                allocation_sizes: Default::default(),
            })?;
            Ok(Self {
                compute: device.get_device_queue(families[0], 0),
                graphics: device.get_device_queue(families[1], 0),
                allocator: Arc::new(Mutex::new(allocator)),
                synchronization2: khr::synchronization2::Device::new(&instance, &device),
                rendering: khr::dynamic_rendering::Device::new(&instance, &device),
                _entry: entry,
                instance,
                physical,
                device,
                families,
            })
        }
    }

    fn submit(
        &self,
        queue: vk::Queue,
        commands: vk::CommandBuffer,
        waits: &[vk::SemaphoreSubmitInfo],
        signal: vk::SemaphoreSubmitInfo,
    ) -> Result<()> {
        let (buffers, signals) = ([vk::CommandBufferSubmitInfo::default().command_buffer(commands)], [signal]);
        let info = vk::SubmitInfo2::default()
            .wait_semaphore_infos(waits)
            .command_buffer_infos(&buffers)
            .signal_semaphore_infos(&signals);
        // SAFETY: the buffer is recording, and each wait's signal has been submitted.
        unsafe {
            self.device.end_command_buffer(commands)?;
            Ok(self.synchronization2.queue_submit2(queue, &[info], vk::Fence::null())?)
        }
    }

    fn barrier(
        &self,
        commands: vk::CommandBuffer,
        image: &Image,
        from: (Stage, Access),
        to: (Stage, Access),
        layouts: [Layout; 2],
    ) {
        let barrier = [vk::ImageMemoryBarrier2::default()
            .src_stage_mask(from.0)
            .src_access_mask(from.1)
            .dst_stage_mask(to.0)
            .dst_access_mask(to.1)
            .old_layout(layouts[0])
            .new_layout(layouts[1])
            .image(image.raw)
            .subresource_range(image.range)];
        // SAFETY: the buffer is recording, outside a render pass.
        unsafe {
            self.synchronization2
                .cmd_pipeline_barrier2(commands, &vk::DependencyInfo::default().image_memory_barriers(&barrier))
        };
    }

    /// With a depth buffer, both attachments start at zero. Without one, it draws over what is there.
    fn render<R>(
        &self,
        commands: vk::CommandBuffer,
        color: &Image,
        depth: Option<&Image>,
        draw: impl FnOnce() -> R,
    ) -> R {
        let load = if depth.is_some() { vk::AttachmentLoadOp::CLEAR } else { vk::AttachmentLoadOp::LOAD };
        let attach = |image: &Image| {
            vk::RenderingAttachmentInfo::default().image_view(image.view).image_layout(image.attached).load_op(load)
        };
        let (colors, depth) = ([attach(color)], depth.map(attach).unwrap_or_default());
        let pass = vk::RenderingInfo::default().render_area(EXTENT.into()).layer_count(1);
        // SAFETY: the images are in their attachment layouts, and the pass is ended below.
        unsafe {
            self.rendering.cmd_begin_rendering(commands, &pass.color_attachments(&colors).depth_attachment(&depth))
        };
        let result = draw();
        // SAFETY: it ends the pass begun above.
        unsafe { self.rendering.cmd_end_rendering(commands) };
        result
    }

    fn destroy(self) {
        drop(self.allocator);
        // SAFETY: all that was made on the device is gone.
        unsafe {
            self.device.destroy_device(None);
            self.instance.destroy_instance(None);
        }
    }
}

/// Two timeline semaphores, which count the frames that each queue has finished, and each frame in
/// flight's command buffers.
struct Frames {
    simulated: vk::Semaphore,
    drawn: vk::Semaphore,
    pools: Vec<vk::CommandPool>,
    buffers: Vec<Vec<vk::CommandBuffer>>,
}

fn at(semaphore: vk::Semaphore, frame: u64, stages: Stage) -> vk::SemaphoreSubmitInfo<'static> {
    vk::SemaphoreSubmitInfo::default().semaphore(semaphore).value(frame).stage_mask(stages)
}

impl Frames {
    fn new(Gpu { device, families, .. }: &Gpu) -> Result<Self> {
        let mut timeline = vk::SemaphoreTypeCreateInfo::default().semaphore_type(vk::SemaphoreType::TIMELINE);
        let info = vk::SemaphoreCreateInfo::default().push_next(&mut timeline);
        let (mut pools, mut buffers) = (Vec::new(), Vec::new());
        // SAFETY: each info is complete, and the device has a queue of each family.
        unsafe {
            for &family in families {
                let flags = vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER;
                let pool = device.create_command_pool(
                    &vk::CommandPoolCreateInfo::default().queue_family_index(family).flags(flags),
                    None,
                )?;
                let info =
                    vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(FRAMES_IN_FLIGHT);
                buffers.push(device.allocate_command_buffers(&info)?);
                pools.push(pool);
            }
            Ok(Self {
                simulated: device.create_semaphore(&info, None)?,
                drawn: device.create_semaphore(&info, None)?,
                pools,
                buffers,
            })
        }
    }

    /// Waits for the frame that last used this frame's two command buffers, and begins them.
    fn begin(&self, gpu: &Gpu, frame: u64) -> Result<[vk::CommandBuffer; 2]> {
        let (semaphores, earlier) = ([self.simulated, self.drawn], [frame.saturating_sub(FRAMES_IN_FLIGHT.into()); 2]);
        let buffers = [0, 1].map(|queue| self.buffers[queue][frame as usize % FRAMES_IN_FLIGHT as usize]);
        // SAFETY: that frame has been submitted, and once it has finished its buffers are free.
        unsafe {
            gpu.device.wait_semaphores(
                &vk::SemaphoreWaitInfo::default().semaphores(&semaphores).values(&earlier),
                u64::MAX,
            )?;
            buffers.iter().try_for_each(|&buffer| gpu.device.begin_command_buffer(buffer, &Default::default()))?;
        }
        Ok(buffers)
    }

    fn destroy(self, Gpu { device, .. }: &Gpu) {
        // SAFETY: the device is idle.
        unsafe {
            self.pools.into_iter().for_each(|pool| device.destroy_command_pool(pool, None));
            [self.simulated, self.drawn].into_iter().for_each(|semaphore| device.destroy_semaphore(semaphore, None));
        }
    }
}

/// What stands in for a swapchain: two attachments, and a buffer to read the picture from.
struct Images {
    color: Image,
    depth: Image,
    pixels: vk::Buffer,
    pixel_memory: Box<dyn Allocation>,
}

struct Image {
    raw: vk::Image,
    view: vk::ImageView,
    range: vk::ImageSubresourceRange,
    /// Its layout while it is drawn to.
    attached: Layout,
    _memory: Box<dyn Allocation>,
}

const PICTURE_BYTES: u32 = EXTENT.width * EXTENT.height * 4;

impl Images {
    fn new(gpu: &Gpu) -> Result<Self> {
        let info = vk::BufferCreateInfo::default().size(PICTURE_BYTES.into()).usage(vk::BufferUsageFlags::TRANSFER_DST);
        // SAFETY: `info` is complete, and the memory meets the buffer's requirements.
        unsafe {
            let pixels = gpu.device.create_buffer(&info, None)?;
            let request = MemoryRequest::default().requirements(gpu.device.get_buffer_memory_requirements(pixels));
            let pixel_memory = gpu.allocator.allocate(&request.location(MemoryLocation::Readback))?;
            gpu.device.bind_buffer_memory(pixels, pixel_memory.memory(), pixel_memory.offset())?;
            Ok(Self {
                color: Image::new(gpu, COLOR_FORMAT)?,
                depth: Image::new(gpu, DEPTH_FORMAT)?,
                pixels,
                pixel_memory,
            })
        }
    }

    fn copy_out(&self, gpu: &Gpu, commands: vk::CommandBuffer) {
        let (drawn, copying) =
            ((Stage::COLOR_ATTACHMENT_OUTPUT, Access::COLOR_ATTACHMENT_WRITE), Layout::TRANSFER_SRC_OPTIMAL);
        gpu.barrier(commands, &self.color, drawn, (Stage::COPY, Access::TRANSFER_READ), [self.color.attached, copying]);
        let layer = vk::ImageSubresourceLayers::default().aspect_mask(vk::ImageAspectFlags::COLOR).layer_count(1);
        let region = vk::BufferImageCopy::default().image_subresource(layer).image_extent(EXTENT.into());
        let copied = vk::MemoryBarrier2::default().src_stage_mask(Stage::COPY).src_access_mask(Access::TRANSFER_WRITE);
        let to_host = [copied.dst_stage_mask(Stage::HOST).dst_access_mask(Access::HOST_READ)];
        // SAFETY: the image is in that layout, and the buffer holds all its pixels.
        unsafe {
            gpu.device.cmd_copy_image_to_buffer(commands, self.color.raw, copying, self.pixels, &[region]);
            gpu.synchronization2
                .cmd_pipeline_barrier2(commands, &vk::DependencyInfo::default().memory_barriers(&to_host));
        }
    }

    fn save(&self, path: &str) -> Result<()> {
        let start = self.pixel_memory.mapped().context("the picture is not mapped")?;
        // SAFETY: the copy has finished, and fills the mapping.
        let rgba = unsafe { std::slice::from_raw_parts(start.as_ptr(), PICTURE_BYTES as usize) };
        let rgb: Vec<u8> = rgba.chunks(4).flat_map(|pixel| &pixel[..3]).copied().collect();
        Ok(image::save_buffer(path, &rgb, EXTENT.width, EXTENT.height, image::ColorType::Rgb8)?)
    }

    fn destroy(self, Gpu { device, .. }: &Gpu) {
        // SAFETY: the device is idle.
        unsafe {
            device.destroy_buffer(self.pixels, None);
            for image in [&self.color, &self.depth] {
                device.destroy_image_view(image.view, None);
                device.destroy_image(image.raw, None);
            }
        }
    }
}

impl Image {
    fn new(Gpu { device, allocator, .. }: &Gpu, format: vk::Format) -> Result<Self> {
        use vk::{ImageAspectFlags as Aspect, ImageUsageFlags as Usage};
        let (aspect, usage, attached) = match format {
            DEPTH_FORMAT => (
                Aspect::DEPTH,
                Usage::DEPTH_STENCIL_ATTACHMENT | Usage::SAMPLED,
                Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
            ),
            _ => (Aspect::COLOR, Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC, Layout::COLOR_ATTACHMENT_OPTIMAL),
        };
        let info = vk::ImageCreateInfo::default().image_type(vk::ImageType::TYPE_2D).format(format).usage(usage);
        let info = info.extent(EXTENT.into()).mip_levels(1).array_layers(1).samples(vk::SampleCountFlags::TYPE_1);
        let range = vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(1).layer_count(1);
        // SAFETY: each info is complete, and the memory meets the image's requirements.
        unsafe {
            let raw = device.create_image(&info, None)?;
            let request = MemoryRequest::default().requirements(device.get_image_memory_requirements(raw));
            let memory = allocator.allocate(&request.linear(false))?;
            device.bind_image_memory(raw, memory.memory(), memory.offset())?;
            let info =
                vk::ImageViewCreateInfo::default().image(raw).view_type(vk::ImageViewType::TYPE_2D).format(format);
            Ok(Self {
                raw,
                view: device.create_image_view(&info.subresource_range(range), None)?,
                range,
                attached,
                _memory: memory,
            })
        }
    }
}
