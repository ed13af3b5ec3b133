//! The whole idea in one file of plain ash: one emitter, one law, one dispatch, one draw, one PNG.
//!
//!     cargo run --release --example minimal
//!
//! It shares no Rust with the program. It does use two of its shader includes, unchanged, as your
//! own engine could. Read the three shaders first, then `record`; the rest is set-up.

use std::mem::offset_of;

use anyhow::{Context, Result};
use ash::{khr, vk};
use shaderc::ShaderKind;

const BEAMS: u32 = 64;
const EXTENT: vk::Extent2D = vk::Extent2D { width: 960, height: 540 };

/// An sRGB image blends in linear light, and stores what a PNG wants.
const FORMAT: vk::Format = vk::Format::R8G8B8A8_SRGB;

const INCLUDES: [(&str, &str); 2] = [
    ("homing.glsl", include_str!("../shaders/lib/homing.glsl")),
    ("classic.glsl", include_str!("../shaders/lib/classic.glsl")),
];

/// A thread for each beam. The emitter has fired one a step, so beam i has flown for i + 1 steps.
/// A game would keep the buffer, and run one step in each dispatch.
const FLY: &str = r#"#version 450
#include "homing.glsl"

struct Beam {
    vec3 position;
    float unused;
    vec3 velocity;
    float unused_too;
    vec2 size;
};

layout(local_size_x = 64) in;
layout(binding = 0, std430) writeonly buffer Beams { Beam beams[]; };

const vec3 MUZZLE = vec3(-6, -2.5, -10);
const vec3 TARGET = vec3(14, 3, -22);
const float DT = 1.0 / 60.0;
const uint STEPS_TO_ARRIVE = 64;

void main() {
    // The golden angle fans the beams out evenly. Vulkan specifies sin and cos only from -180 to 180 degrees.
    uint id = gl_GlobalInvocationID.x;
    float turn = radians(mod(float(id) * 137.50776 + 180.0, 360.0) - 180.0);
    vec3 p = MUZZLE, v = vec3(0, 10.0 + 26.0 * cos(turn), 26.0 * sin(turn) - 12.0);

    for (uint step = 0; step <= id; step++) {
        float T = float(STEPS_TO_ARRIVE - step) * DT;
        v = steer_intercept(v, TARGET - p, vec3(0), T, 1e30, DT);
        p += v * DT;
    }
    beams[id] = Beam(p, 0.0, v, 0.0, vec2(0.3, 2));
}
"#;

/// Four vertices for each beam. The eye is at the origin, and looks down −Z.
const VERTEX: &str = r#"#version 450
#include "classic.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 velocity;
layout(location = 2) in vec2 size; // width, and length from tip to tip
layout(location = 0) out vec2 st;

const vec3 EYE = vec3(0);
const vec2 FOCAL = vec2(2.0 * 9.0 / 16.0, -2); // Vulkan's y points down
const float NEAR = 0.1;

void main() {
    vec3 axis = normalize(velocity);
    ClassicQuad quad = classic_quad(position, axis, size.x, size.y, EYE);

    st = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
    vec3 corner = classic_corner(quad, axis, size.x, size.y, st.s, st.t);
    gl_Position = vec4(corner.xy * FOCAL, NEAR, -corner.z);
}
"#;

/// A round glow. The quad's shape is what makes it a beam.
const FRAGMENT: &str = r#"#version 450
layout(location = 0) in vec2 st;
layout(location = 0) out vec4 added;

void main() {
    vec2 xy = 2.0 * st - 1.0;
    float glow = pow(max(1.0 - dot(xy, xy), 1e-9), 1.5);
    added = vec4(vec3(0.05, 0.45, 2) * glow + pow(glow, 4.0), 1);
}
"#;

/// As the compute shader writes it and the vertex shader reads it. std430 aligns a `vec3`, and so
/// the whole struct, to 16 bytes.
#[repr(C, align(16))]
struct Beam {
    position: [f32; 4],
    velocity: [f32; 4],
    size: [f32; 2],
}

fn main() -> Result<()> {
    let gpu = Gpu::new()?;
    let job = Job::new(&gpu)?;
    gpu.run(|commands| record(&gpu, commands, &job))?;

    let pixels = job.pixels.read(&gpu)?;
    image::save_buffer("minimal.png", &pixels, EXTENT.width, EXTENT.height, image::ColorType::Rgba8)?;
    println!("minimal.png");

    job.destroy(&gpu);
    gpu.destroy();
    Ok(())
}

/// The frame: steer, draw, copy out.
fn record(gpu: &Gpu, commands: vk::CommandBuffer, job: &Job) {
    use vk::{AccessFlags as Access, ImageLayout as Layout, PipelineStageFlags as Stage};
    let device = &gpu.device;
    let barrier = |from: (Stage, Access), to: (Stage, Access), layouts: Option<(Layout, Layout)>| {
        let memory = [vk::MemoryBarrier::default().src_access_mask(from.1).dst_access_mask(to.1)];
        let image = layouts.map(|(old, new)| {
            vk::ImageMemoryBarrier::default()
                .src_access_mask(from.1)
                .dst_access_mask(to.1)
                .old_layout(old)
                .new_layout(new)
                .image(job.target.image)
                .subresource_range(WHOLE_IMAGE)
        });
        let flags = vk::DependencyFlags::empty();
        // SAFETY: the buffer is recording, outside a render pass.
        unsafe { device.cmd_pipeline_barrier(commands, from.0, to.0, flags, &memory, &[], image.as_slice()) };
    };

    // 1. Steer.
    let (point, fly) = (vk::PipelineBindPoint::COMPUTE, &job.fly);
    // SAFETY: the set points at a buffer with room for every thread's beam.
    unsafe {
        device.cmd_bind_pipeline(commands, point, fly.pipeline);
        device.cmd_bind_descriptor_sets(commands, point, fly.layout, 0, &[fly.set], &[]);
        device.cmd_dispatch(commands, BEAMS / 64, 1, 1);
    }

    // The same buffer is now read as vertex attributes. With two queues, this is a semaphore.
    barrier((Stage::COMPUTE_SHADER, Access::SHADER_WRITE), (Stage::VERTEX_INPUT, Access::VERTEX_ATTRIBUTE_READ), None);
    let drawing = (Stage::COLOR_ATTACHMENT_OUTPUT, Access::COLOR_ATTACHMENT_READ | Access::COLOR_ATTACHMENT_WRITE);
    barrier((Stage::TOP_OF_PIPE, Access::NONE), drawing, Some((Layout::UNDEFINED, Layout::COLOR_ATTACHMENT_OPTIMAL)));

    // 2. Draw: four vertices, and an instance for each beam.
    let black = vk::ClearValue { color: vk::ClearColorValue { float32: [0.0, 0.0, 0.0, 1.0] } };
    let attachments = [vk::RenderingAttachmentInfo::default()
        .image_view(job.target.view)
        .image_layout(Layout::COLOR_ATTACHMENT_OPTIMAL)
        .load_op(vk::AttachmentLoadOp::CLEAR)
        .store_op(vk::AttachmentStoreOp::STORE)
        .clear_value(black)];
    let pass = vk::RenderingInfo::default().render_area(EXTENT.into()).layer_count(1).color_attachments(&attachments);
    // SAFETY: the image is in its attachment layout, and the buffer holds BEAMS instances.
    unsafe {
        gpu.rendering.cmd_begin_rendering(commands, &pass);
        device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, job.draw);
        device.cmd_bind_vertex_buffers(commands, 0, &[job.beams.raw], &[0]);
        device.cmd_draw(commands, 4, BEAMS, 0, 0);
        gpu.rendering.cmd_end_rendering(commands);
    }

    // 3. Copy the picture to where the CPU can read it.
    let copying = Layout::TRANSFER_SRC_OPTIMAL;
    barrier(drawing, (Stage::TRANSFER, Access::TRANSFER_READ), Some((Layout::COLOR_ATTACHMENT_OPTIMAL, copying)));
    let layer = vk::ImageSubresourceLayers::default().aspect_mask(vk::ImageAspectFlags::COLOR).layer_count(1);
    let region = vk::BufferImageCopy::default().image_subresource(layer).image_extent(EXTENT.into());
    // SAFETY: the image is in that layout, and the buffer has four bytes for each of its pixels.
    unsafe { device.cmd_copy_image_to_buffer(commands, job.target.image, copying, job.pixels.raw, &[region]) };
    barrier((Stage::TRANSFER, Access::TRANSFER_WRITE), (Stage::HOST, Access::HOST_READ), None);
}

/// All that the frame uses.
struct Job {
    beams: Buffer,
    pixels: Buffer,
    target: Target,
    fly: Fly,
    draw: vk::Pipeline,
}

impl Job {
    fn new(gpu: &Gpu) -> Result<Self> {
        use vk::{BufferUsageFlags as Usage, MemoryPropertyFlags as Memory};
        let (beam_bytes, pixel_bytes) = (BEAMS * size_of::<Beam>() as u32, EXTENT.width * EXTENT.height * 4);
        let beams = Buffer::new(gpu, beam_bytes, Usage::STORAGE_BUFFER | Usage::VERTEX_BUFFER, Memory::DEVICE_LOCAL)?;
        let pixels = Buffer::new(gpu, pixel_bytes, Usage::TRANSFER_DST, Memory::HOST_VISIBLE | Memory::HOST_COHERENT)?;
        let fly = Fly::new(gpu, &beams)?;
        // The draw binds nothing, so any layout will do.
        let draw = create_draw_pipeline(gpu, fly.layout)?;
        Ok(Self { beams, pixels, target: Target::new(gpu)?, fly, draw })
    }

    fn destroy(self, Gpu { device, .. }: &Gpu) {
        // SAFETY: the queue is idle, and nothing else holds these.
        unsafe {
            device.destroy_pipeline(self.draw, None);
            device.destroy_pipeline(self.fly.pipeline, None);
            device.destroy_pipeline_layout(self.fly.layout, None);
            device.destroy_descriptor_pool(self.fly.pool, None);
            device.destroy_descriptor_set_layout(self.fly.set_layout, None);
            device.destroy_image_view(self.target.view, None);
            device.destroy_image(self.target.image, None);
            device.free_memory(self.target.memory, None);
            for buffer in [self.beams, self.pixels] {
                device.destroy_buffer(buffer.raw, None);
                device.free_memory(buffer.memory, None);
            }
        }
    }
}

/// What makes it a beam renderer: attributes for each instance, additive blending, no culling and
/// no depth write.
fn create_draw_pipeline(gpu: &Gpu, layout: vk::PipelineLayout) -> Result<vk::Pipeline> {
    let stages = [gpu.compile(VERTEX, ShaderKind::Vertex)?, gpu.compile(FRAGMENT, ShaderKind::Fragment)?];

    let stride = size_of::<Beam>() as u32;
    let buffers = [vk::VertexInputBindingDescription { binding: 0, stride, input_rate: vk::VertexInputRate::INSTANCE }];
    let attribute = |location: u32, format: vk::Format, offset: usize| {
        vk::VertexInputAttributeDescription::default().location(location).format(format).offset(offset as u32)
    };
    let attributes = [
        attribute(0, vk::Format::R32G32B32_SFLOAT, offset_of!(Beam, position)),
        attribute(1, vk::Format::R32G32B32_SFLOAT, offset_of!(Beam, velocity)),
        attribute(2, vk::Format::R32G32_SFLOAT, offset_of!(Beam, size)),
    ];
    let input = vk::PipelineVertexInputStateCreateInfo::default()
        .vertex_binding_descriptions(&buffers)
        .vertex_attribute_descriptions(&attributes);
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_STRIP);
    // There are no indices, so this changes nothing. But Metal cannot turn it off, and MoltenVK warns of that.
    let assembly = assembly.primitive_restart_enable(true);

    let viewports = [vk::Viewport::default().width(EXTENT.width as f32).height(EXTENT.height as f32).max_depth(1.0)];
    let scissors = [EXTENT.into()];
    let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors);
    let raster = vk::PipelineRasterizationStateCreateInfo::default().cull_mode(vk::CullModeFlags::NONE).line_width(1.0);
    let samples = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);

    let additive = [vk::PipelineColorBlendAttachmentState::default()
        .blend_enable(true)
        .src_color_blend_factor(vk::BlendFactor::ONE)
        .dst_color_blend_factor(vk::BlendFactor::ONE)
        .dst_alpha_blend_factor(vk::BlendFactor::ONE)
        .color_write_mask(vk::ColorComponentFlags::RGBA)];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&additive);
    let mut formats = vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&[FORMAT]);

    let info = vk::GraphicsPipelineCreateInfo::default()
        .stages(&stages)
        .vertex_input_state(&input)
        .input_assembly_state(&assembly)
        .viewport_state(&viewport)
        .rasterization_state(&raster)
        .multisample_state(&samples)
        .color_blend_state(&blend)
        .layout(layout)
        .push_next(&mut formats);
    // SAFETY: `info` points only at locals, and a pipeline does not need its modules once it is made.
    unsafe {
        let created = gpu.device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None);
        stages.iter().for_each(|stage| gpu.device.destroy_shader_module(stage.module, None));
        Ok(created.map_err(|(_, error)| error)?[0])
    }
}

/// The compute pipeline, and the descriptor that gives it the beams.
struct Fly {
    set_layout: vk::DescriptorSetLayout,
    pool: vk::DescriptorPool,
    set: vk::DescriptorSet,
    layout: vk::PipelineLayout,
    pipeline: vk::Pipeline,
}

impl Fly {
    fn new(gpu: &Gpu, beams: &Buffer) -> Result<Self> {
        let (device, kind) = (&gpu.device, vk::DescriptorType::STORAGE_BUFFER);
        let bindings = [vk::DescriptorSetLayoutBinding::default()
            .descriptor_type(kind)
            .descriptor_count(1)
            .stage_flags(vk::ShaderStageFlags::COMPUTE)];
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        // SAFETY: `info` is complete.
        let set_layouts = [unsafe { device.create_descriptor_set_layout(&info, None) }?];

        let sizes = [vk::DescriptorPoolSize { ty: kind, descriptor_count: 1 }];
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        // SAFETY: `info` is complete.
        let pool = unsafe { device.create_descriptor_pool(&info, None) }?;
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&set_layouts);
        // SAFETY: the pool has room for exactly this set.
        let set = unsafe { device.allocate_descriptor_sets(&info) }?[0];

        let buffers = [vk::DescriptorBufferInfo { buffer: beams.raw, offset: 0, range: vk::WHOLE_SIZE }];
        let write = vk::WriteDescriptorSet::default().dst_set(set).descriptor_type(kind).buffer_info(&buffers);
        // SAFETY: the set is new, so nothing is using it.
        unsafe { device.update_descriptor_sets(&[write], &[]) };

        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&set_layouts);
        // SAFETY: `info` is complete.
        let layout = unsafe { device.create_pipeline_layout(&info, None) }?;
        let stage = gpu.compile(FLY, ShaderKind::Compute)?;
        let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout);
        // SAFETY: the shader's one binding is the layout's, and its module is not needed afterwards.
        let pipeline = unsafe {
            let created = device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None);
            device.destroy_shader_module(stage.module, None);
            created.map_err(|(_, error)| error)?[0]
        };
        Ok(Self { set_layout: set_layouts[0], pool, set, layout, pipeline })
    }
}

struct Buffer {
    raw: vk::Buffer,
    memory: vk::DeviceMemory,
    bytes: u32,
}

impl Buffer {
    fn new(gpu: &Gpu, bytes: u32, usage: vk::BufferUsageFlags, properties: vk::MemoryPropertyFlags) -> Result<Self> {
        let info = vk::BufferCreateInfo::default().size(bytes.into()).usage(usage);
        // SAFETY: the memory is allocated to the new buffer's own requirements.
        unsafe {
            let raw = gpu.device.create_buffer(&info, None)?;
            let memory = gpu.allocate(gpu.device.get_buffer_memory_requirements(raw), properties)?;
            gpu.device.bind_buffer_memory(raw, memory, 0)?;
            Ok(Self { raw, memory, bytes })
        }
    }

    fn read(&self, gpu: &Gpu) -> Result<Vec<u8>> {
        // SAFETY: the memory is host-visible and this long, and the GPU has finished writing it.
        unsafe {
            let mapped = gpu.device.map_memory(self.memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())?;
            let bytes = std::slice::from_raw_parts(mapped.cast::<u8>(), self.bytes as usize).to_vec();
            gpu.device.unmap_memory(self.memory);
            Ok(bytes)
        }
    }
}

const WHOLE_IMAGE: vk::ImageSubresourceRange = vk::ImageSubresourceRange {
    aspect_mask: vk::ImageAspectFlags::COLOR,
    base_mip_level: 0,
    level_count: 1,
    base_array_layer: 0,
    layer_count: 1,
};

/// The image that is drawn to.
struct Target {
    image: vk::Image,
    memory: vk::DeviceMemory,
    view: vk::ImageView,
}

impl Target {
    fn new(gpu: &Gpu) -> Result<Self> {
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(FORMAT)
            .extent(EXTENT.into())
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_SRC);
        let view = vk::ImageViewCreateInfo::default()
            .view_type(vk::ImageViewType::TYPE_2D)
            .format(FORMAT)
            .subresource_range(WHOLE_IMAGE);
        // SAFETY: the memory is allocated to the new image's own requirements, and bound before the view is made.
        unsafe {
            let image = gpu.device.create_image(&info, None)?;
            let requirements = gpu.device.get_image_memory_requirements(image);
            let memory = gpu.allocate(requirements, vk::MemoryPropertyFlags::DEVICE_LOCAL)?;
            gpu.device.bind_image_memory(image, memory, 0)?;
            Ok(Self { image, memory, view: gpu.device.create_image_view(&view.image(image), None)? })
        }
    }
}

/// The first GPU that will do, with one queue.
struct Gpu {
    _entry: ash::Entry,
    instance: ash::Instance,
    physical: vk::PhysicalDevice,
    device: ash::Device,
    rendering: khr::dynamic_rendering::Device,
    family: u32,
}

impl Gpu {
    fn new() -> Result<Self> {
        // SAFETY: the loader stays loaded for as long as the `Gpu` holds `entry`.
        let entry = unsafe {
            // macOS does not look where the Vulkan SDK or Homebrew puts it.
            let entry = ash::Entry::load().or_else(|_| ash::Entry::load_from("/usr/local/lib/libvulkan.dylib"));
            entry.or_else(|_| ash::Entry::load_from("/opt/homebrew/lib/libvulkan.dylib"))
        };
        let entry = entry.context("no Vulkan loader was found")?;
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_2);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);
        // MoltenVK is listed only on request.
        let portability = [khr::portability_enumeration::NAME.as_ptr()];
        if cfg!(target_os = "macos") {
            info = info.enabled_extension_names(&portability).flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
        }
        // SAFETY: `info` points only at locals.
        let instance = unsafe { entry.create_instance(&info, None) }.context("no Vulkan driver was found")?;

        let usable = |physical: vk::PhysicalDevice| {
            // SAFETY: the device came from this instance, and these only read.
            let (extensions, families) = unsafe {
                let extensions = instance.enumerate_device_extension_properties(physical).ok()?;
                (extensions, instance.get_physical_device_queue_family_properties(physical))
            };
            let has = |name| extensions.iter().any(|it| it.extension_name_as_c_str() == Ok(name));
            let both = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
            let family = families.iter().position(|family| family.queue_flags.contains(both))? as u32;
            has(khr::dynamic_rendering::NAME).then(|| (physical, family, has(khr::portability_subset::NAME)))
        };
        // SAFETY: the instance is alive.
        let all = unsafe { instance.enumerate_physical_devices() }?;
        let (physical, family, is_subset) =
            all.into_iter().find_map(usable).context("no GPU has VK_KHR_dynamic_rendering")?;

        let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
        // A device that is less than all of Vulkan, as MoltenVK's is, must be told that we know.
        let mut extensions = vec![khr::dynamic_rendering::NAME.as_ptr()];
        extensions.extend(is_subset.then_some(khr::portability_subset::NAME.as_ptr()));
        let mut features = vk::PhysicalDeviceDynamicRenderingFeatures::default().dynamic_rendering(true);
        let info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .push_next(&mut features);
        // SAFETY: the GPU has this family and these extensions.
        let device = unsafe { instance.create_device(physical, &info, None) }?;
        let rendering = khr::dynamic_rendering::Device::new(&instance, &device);
        Ok(Self { _entry: entry, instance, physical, device, rendering, family })
    }

    fn allocate(&self, needs: vk::MemoryRequirements, properties: vk::MemoryPropertyFlags) -> Result<vk::DeviceMemory> {
        // SAFETY: it only reads.
        let kinds = unsafe { self.instance.get_physical_device_memory_properties(self.physical) }.memory_types;
        let fits = |&index: &usize| {
            needs.memory_type_bits >> index & 1 == 1 && kinds[index].property_flags.contains(properties)
        };
        let index = (0..kinds.len()).find(fits).context("no kind of memory fits")?;
        let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index as u32);
        // SAFETY: the index is one of this device's.
        Ok(unsafe { self.device.allocate_memory(&info, None) }?)
    }

    /// From GLSL to a pipeline stage. The caller destroys its module.
    fn compile(&self, source: &str, kind: ShaderKind) -> Result<vk::PipelineShaderStageCreateInfo<'static>> {
        let mut options = shaderc::CompileOptions::new()?;
        options.set_include_callback(|name, _, _, _| {
            let (_, text) = INCLUDES.iter().find(|(known, _)| *known == name).ok_or("no such include")?;
            Ok(shaderc::ResolvedInclude { resolved_name: name.to_owned(), content: text.to_string() })
        });
        let spirv = shaderc::Compiler::new()?.compile_into_spirv(source, kind, "minimal.rs", "main", Some(&options))?;
        let info = vk::ShaderModuleCreateInfo::default().code(spirv.as_binary());
        // SAFETY: the words came straight from the compiler.
        let module = unsafe { self.device.create_shader_module(&info, None) }?;
        let stage = match kind {
            ShaderKind::Vertex => vk::ShaderStageFlags::VERTEX,
            ShaderKind::Fragment => vk::ShaderStageFlags::FRAGMENT,
            _ => vk::ShaderStageFlags::COMPUTE,
        };
        Ok(vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main"))
    }

    /// Records one command buffer, submits it, and waits.
    fn run(&self, record: impl FnOnce(vk::CommandBuffer)) -> Result<()> {
        let device = &self.device;
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(self.family);
        // SAFETY: the buffer comes from a new pool for the queue's family.
        let (pool, commands) = unsafe {
            let pool = device.create_command_pool(&info, None)?;
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let commands = device.allocate_command_buffers(&info)?;
            device.begin_command_buffer(commands[0], &vk::CommandBufferBeginInfo::default())?;
            (pool, commands)
        };
        record(commands[0]);
        // SAFETY: the buffer is recording, and its pool goes only once the queue is idle.
        unsafe {
            device.end_command_buffer(commands[0])?;
            let queue = device.get_device_queue(self.family, 0);
            device.queue_submit(queue, &[vk::SubmitInfo::default().command_buffers(&commands)], vk::Fence::null())?;
            device.queue_wait_idle(queue)?;
            device.destroy_command_pool(pool, None);
        }
        Ok(())
    }

    fn destroy(self) {
        // SAFETY: all that was made from them is gone.
        unsafe {
            self.device.destroy_device(None);
            self.instance.destroy_instance(None);
        }
    }
}
