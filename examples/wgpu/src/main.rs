//! The library as a guest in wgpu. wgpu draws a pillar, and the beams curve round it, against wgpu's own depth buffer.
//!
//!     cargo run --manifest-path examples/wgpu/Cargo.toml --example pillar
//!
//! The last frame is saved as `wgpu.png`. This file is an ordinary wgpu program, and `guest.rs` is all the glue.

mod guest;

use anyhow::Result;
use glam::Mat4;
use homing_beams::{Appearance, Beams, Impact, Pattern, Target, Trail, Volley, Weapon};
use wgpu::util::DeviceExt;

use guest::Guest;

const SIZE: wgpu::Extent3d = wgpu::Extent3d { width: 960, height: 540, depth_or_array_layers: 1 };
const COLOR_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;
const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// One upright quad, 14 m in front of the eye.
const PILLAR: &str = "
    @group(0) @binding(0) var<uniform> to_clip: mat4x4f;
    @vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
        return to_clip * vec4f(f32(index & 1) * 2.0 - 1.0, f32(index >> 1) * 15.0 - 9.0, -14.0, 1.0);
    }
    @fragment fn fragment() -> @location(0) vec4f { return vec4f(0.1, 0.06, 0.04, 1.0); }
";

fn main() -> Result<()> {
    let mut options = wgpu::InstanceDescriptor::new_without_display_handle();
    options.backends = wgpu::Backends::VULKAN;
    let adapter = pollster::block_on(wgpu::Instance::new(options).request_adapter(&Default::default()))?;
    let (device, queue) = guest::open_device(&adapter)?;
    let mut guest = Guest::new(&device)?;

    let [color, depth] = [COLOR_FORMAT, DEPTH_FORMAT].map(|format| attachment(&device, format));
    let [color_view, depth_view] = [&color, &depth].map(|texture| texture.create_view(&Default::default()));
    let projection = glam::camera::rh::proj::directx::perspective(60_f32.to_radians(), 16.0 / 9.0, 0.1, 100.0);
    let (pipeline, bindings) = pillar(&device, projection);
    fire(&mut guest.beams)?;

    let mut hits = 0;
    for _frame in 0..25 {
        guest.beams.step();
        guest.beams.step();

        let mut solids = device.create_command_encoder(&Default::default());
        let mut pass = solids.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &color_view,
                depth_slice: None,
                resolve_target: None,
                ops: cleared(wgpu::Color { r: 0.004, g: 0.006, b: 0.02, a: 1.0 }),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth_view,
                depth_ops: Some(cleared(1.0)),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass.draw(0..4, 0..1);
        drop(pass);
        hits += guest.submit(&queue, solids, &color_view, &depth_view, Mat4::IDENTITY, projection)?.hits.len();
    }
    println!("{hits} hits so far");
    save(&device, &queue, &color)
}

/// A spiral of lasers goes from the lower left to a target at the upper right, behind the pillar.
fn fire(beams: &mut Beams) -> Result<()> {
    let laser = Weapon::default().lifetime([0.6; 2]).appearance(Appearance::default().color([0.2, 0.6, 2.0]).core(1.0));
    let laser = beams.add_weapon(laser.trail(Some(Trail::default())).impact(Some(Impact::default().flash(5.0))))?;
    let target = [beams.add_target(Target::default().position([13.0, 5.0, -20.0]))?];
    let volley = Volley::default().muzzle([-14.0, -6.0, -20.0]).direction([1.0, 0.4, 0.0]).targets(&target);
    beams.fire(laser, &volley.count(48).pattern(Pattern::Ring).places(Some(12)).spread(70.0).spacing(1.0))?;
    Ok(())
}

fn cleared<T>(value: T) -> wgpu::Operations<T> {
    wgpu::Operations { load: wgpu::LoadOp::Clear(value), store: wgpu::StoreOp::Store }
}

fn attachment(device: &wgpu::Device, format: wgpu::TextureFormat) -> wgpu::Texture {
    use wgpu::TextureUsages as Usages;
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: SIZE,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: Usages::RENDER_ATTACHMENT | Usages::TEXTURE_BINDING | Usages::COPY_SRC,
        view_formats: &[],
    })
}

fn pillar(device: &wgpu::Device, to_clip: Mat4) -> (wgpu::RenderPipeline, wgpu::BindGroup) {
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(PILLAR.into()),
    });
    let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers: &[] },
        primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(COLOR_FORMAT.into())],
        }),
        multiview_mask: None,
        cache: None,
    });
    let contents = to_clip.to_cols_array().map(f32::to_ne_bytes);
    let info = wgpu::util::BufferInitDescriptor {
        label: None,
        contents: contents.as_flattened(),
        usage: wgpu::BufferUsages::UNIFORM,
    };
    let buffer = device.create_buffer_init(&info);
    let entries = &[wgpu::BindGroupEntry { binding: 0, resource: buffer.as_entire_binding() }];
    let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries,
    });
    (pipeline, bindings)
}

fn save(device: &wgpu::Device, queue: &wgpu::Queue, picture: &wgpu::Texture) -> Result<()> {
    let (row, usage) = (4 * SIZE.width, wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ);
    let buffer = &device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: (row * SIZE.height).into(),
        usage,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row), ..Default::default() };
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(picture.as_image_copy(), wgpu::TexelCopyBufferInfo { buffer, layout }, SIZE);
    queue.submit([encoder.finish()]);
    buffer.map_async(wgpu::MapMode::Read, .., drop);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    Ok(image::save_buffer("wgpu.png", &buffer.get_mapped_range(..), SIZE.width, SIZE.height, image::ColorType::Rgba8)?)
}
