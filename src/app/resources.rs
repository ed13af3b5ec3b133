//! A scene, and all that is made on the GPU for it.

use std::rc::Rc;

use anyhow::Result;
use ash::vk;

use super::post::{Post, PostImages};
use super::scenery::Scenery;
use crate::beams::{InstanceWriter, Renderer, Simulation, SmallBeams, View, ViewResources};
use crate::gpu::{FRAMES_IN_FLIGHT, Gpu, Pipelines, Texture, Uniforms};
use crate::scene::Scene;

pub struct SceneResources {
    pub scene: Scene,
    pub uniforms: Uniforms,
    pub simulation: Simulation,
    /// Absent in a resources that is only simulated.
    pub drawing: Option<Drawing>,
    gpu: Rc<Gpu>,
}

/// What a resources is for.
#[derive(Clone, Copy)]
pub enum Purpose {
    Simulate {
        log_hits: bool,
    },
    /// With no output format, drawing stops at the linear light.
    Draw {
        extent: vk::Extent2D,
        output: Option<vk::Format>,
        small_beams: SmallBeams,
    },
}

pub struct Drawing {
    pub instance_writer: InstanceWriter,
    pub scenery: Scenery,
    pub renderer: Renderer,
    pub post: Option<Post>,
    pub targets: RenderTargets,
    _texture: Texture,
}

/// All that depends on the picture's size. Frames share it, because they are drawn one after another.
pub struct RenderTargets {
    pub light: Texture,
    pub depth: Texture,
    pub view_resources: ViewResources,
    pub post: Option<PostImages>,
}

impl SceneResources {
    /// The clock starts at `start` seconds.
    pub fn new(pipelines: &Pipelines, scene: Scene, start: f64, purpose: Purpose) -> Result<Self> {
        let gpu = pipelines.gpu.clone();
        let drawing = Uniforms::room_for::<View>(1)
            + InstanceWriter::uniform_bytes(&scene)
            + Scenery::uniform_bytes(&scene)
            + Renderer::UNIFORM_BYTES;
        let uniforms = Uniforms::new(&gpu, Simulation::uniform_bytes(&scene) + drawing, FRAMES_IN_FLIGHT)?;
        let log_hits = matches!(purpose, Purpose::Simulate { log_hits: true });
        let simulation = Simulation::new(pipelines, &uniforms, &scene, scene.steps_until(start), log_hits)?;

        let mut drawing = None;
        if let Purpose::Draw { extent, output, small_beams } = purpose {
            let format = light_format(&gpu, &scene, output.is_some());
            let texture = upload_texture(&gpu, &scene)?;
            let instance_writer = InstanceWriter::new(pipelines, &uniforms, &scene, &simulation)?;
            let renderer = Renderer::new(pipelines, &scene, format, texture.image, small_beams)?;
            let post = output.map(|output| Post::new(pipelines, scene.bloom, output)).transpose()?;
            let scenery = Scenery::new(pipelines, &uniforms, &scene, format)?;
            let targets =
                RenderTargets::new(&gpu, &uniforms, &instance_writer, &renderer, post.as_ref(), format, extent)?;
            drawing = Some(Drawing { instance_writer, scenery, renderer, post, targets, _texture: texture });
        }
        Ok(Self { scene, uniforms, simulation, drawing, gpu })
    }

    pub fn resize(&mut self, extent: vk::Extent2D) -> Result<()> {
        if let Some(Drawing { instance_writer, renderer, post, targets, .. }) = &mut self.drawing
            && targets.light.image.extent != extent
        {
            self.gpu.wait_idle();
            let format = targets.light.image.format;
            *targets = RenderTargets::new(
                &self.gpu,
                &self.uniforms,
                instance_writer,
                renderer,
                post.as_ref(),
                format,
                extent,
            )?;
        }
        Ok(())
    }

    /// The time that a frame shows, if it is `lag` steps behind the simulation.
    pub fn seconds(&self, lag: f64) -> f64 {
        (self.simulation.next_step() as f64 - lag) / self.scene.step_rate
    }
}

impl Drop for SceneResources {
    fn drop(&mut self) {
        self.gpu.wait_idle();
    }
}

impl RenderTargets {
    fn new(
        gpu: &Rc<Gpu>,
        uniforms: &Uniforms,
        instance_writer: &InstanceWriter,
        renderer: &Renderer,
        post: Option<&Post>,
        format: vk::Format,
        extent: vk::Extent2D,
    ) -> Result<Self> {
        let light = Texture::attachment(gpu, "linear light", format, extent)?;
        let depth = Texture::attachment(gpu, "scene depth", vk::Format::D32_SFLOAT, extent)?;
        let view_resources = renderer.view_resources(gpu, uniforms, instance_writer, depth.image)?;
        let post = post.map(|post| post.images(gpu, light.image)).transpose()?;
        Ok(Self { light, depth, view_resources, post })
    }
}

/// A half float stops growing at about 2,048 times what is added to it. That shows where more beams
/// than that can pile up, and where the light itself is the result, not `shown` through the tone
/// curve. Blending and filtering in float32 are optional.
fn light_format(gpu: &Gpu, scene: &Scene, shown: bool) -> vk::Format {
    use vk::FormatFeatureFlags as Feature;
    let float32 = vk::Format::R32G32B32A32_SFLOAT;
    let features = gpu.format_features(float32);
    let piles_up = scene.most_alive() > 2048 && features.contains(Feature::SAMPLED_IMAGE_FILTER_LINEAR);
    if features.contains(Feature::COLOR_ATTACHMENT_BLEND) && (piles_up || !shown) {
        float32
    } else {
        vk::Format::R16G16B16A16_SFLOAT
    }
}

/// A scene without a texture gets one white texel, because the binding must hold something.
fn upload_texture(gpu: &Rc<Gpu>, scene: &Scene) -> Result<Texture> {
    let ((width, height), pixels) = match &scene.material.texture {
        Some(texture) => (texture.pixels.dimensions(), texture.pixels.as_raw().as_slice()),
        None => ((1, 1), &[255; 4][..]),
    };
    Texture::upload(gpu, "the beam texture", vk::Extent2D { width, height }, pixels)
}
