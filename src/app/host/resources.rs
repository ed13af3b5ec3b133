//! A scene, and all that is made on the GPU for it.

use std::rc::Rc;

use anyhow::Result;
use ash::vk;
use homing_beams::{Attachments, Config, Material, Renderer, SmallBeams};

use super::post::{Post, PostImages};
use super::scenery::Scenery;
use super::shaders::Shaders;
use super::world::World;
use super::{FRAMES_IN_FLIGHT, Gpu, light_format};
use crate::app::scene::{Playback, Scene};
use crate::gpu::Texture;

pub struct SceneResources<W = Playback> {
    pub world: W,
    /// Absent for a scene that is only simulated.
    pub drawing: Option<Drawing>,
    gpu: Rc<Gpu>,
}

pub struct Drawing {
    pub scenery: Scenery,
    pub renderer: Renderer,
    pub post: Option<Post>,
    pub targets: RenderTargets,
    _texture: Option<Texture>,
}

/// All that depends on the picture's size. Frames share it, because they are drawn one after another.
pub struct RenderTargets {
    pub light: Texture,
    pub depth: Texture,
    pub post: Option<PostImages>,
}

impl SceneResources {
    /// The clock starts at `start` seconds. The scene fills in the rest of `config`.
    pub fn for_simulating(gpu: &Rc<Gpu>, scene: Scene, start: f64, config: Config) -> Result<Self> {
        let world = Playback::new(scene, start, config, |config| gpu.create_beams(config))?;
        Ok(Self { world, drawing: None, gpu: gpu.clone() })
    }

    pub fn for_drawing(
        shaders: &Shaders,
        scene: Scene,
        start: f64,
        extent: vk::Extent2D,
        output: Option<vk::Format>,
        small_beams: SmallBeams,
    ) -> Result<Self> {
        let config = config_for_drawing().hit_capacity(0).small_beams(small_beams);
        Self::new(
            shaders,
            Playback::new(scene, start, config, |config| shaders.gpu.create_beams(config))?,
            extent,
            output,
        )
    }
}

/// What the frame needs of any beams that it draws.
pub fn config_for_drawing() -> Config {
    Config::default().frames_in_flight(FRAMES_IN_FLIGHT as u32).timings(true)
}

impl<W: World> SceneResources<W> {
    /// With no `output` format, drawing stops at the linear light.
    pub fn new(shaders: &Shaders, mut world: W, extent: vk::Extent2D, output: Option<vk::Format>) -> Result<Self> {
        let Shaders { gpu, pipelines, .. } = shaders;
        shaders.apply_to(world.beams_mut())?;
        let (scene, beams) = (world.scene(), world.beams());

        let format = light_format::choose(gpu, scene, extent, output.is_some());
        let depth_layout = scene.has_solids().then_some(vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL);
        let attachments = Attachments::default().color_format(format).sampled_depth(depth_layout).time_draws(false);
        let texture = upload_texture(gpu, scene)?;
        let material = Material::default()
            .texture(texture.as_ref().map(|texture| texture.image.view))
            .tiling(scene.material.tiling.as_vec2().into())
            .offset(scene.material.offset.as_vec2().into())
            .focus(scene.material.focus as f32)
            .fade_distance(scene.material.softness.map_or(0.0, |softness| 1.0 / softness) as f32);
        let post = output.map(|output| Post::new(pipelines, scene.bloom, output)).transpose()?;
        let drawing = Some(Drawing {
            scenery: Scenery::new(pipelines, scene, world.snapshot(None, 0.0).has_lights, format)?,
            // SAFETY: the texture is dropped after it, and `drop` below waits for the GPU.
            renderer: unsafe { Renderer::new(beams, &attachments, &material) }?,
            targets: RenderTargets::new(gpu, post.as_ref(), format, extent)?,
            post,
            _texture: texture,
        });
        Ok(Self { world, drawing, gpu: gpu.clone() })
    }

    pub fn resize(&mut self, extent: vk::Extent2D) -> Result<()> {
        if let Some(Drawing { post, targets, .. }) = &mut self.drawing
            && targets.light.image.extent != extent
        {
            self.gpu.wait_idle();
            *targets = RenderTargets::new(&self.gpu, post.as_ref(), targets.light.image.format, extent)?;
        }
        Ok(())
    }
}

impl<W> Drop for SceneResources<W> {
    fn drop(&mut self) {
        self.gpu.wait_idle();
    }
}

impl RenderTargets {
    fn new(gpu: &Gpu, post: Option<&Post>, format: vk::Format, extent: vk::Extent2D) -> Result<Self> {
        let light = Texture::attachment(gpu, "linear light", format, extent)?;
        let depth = Texture::attachment(gpu, "scene depth", vk::Format::D32_SFLOAT, extent)?;
        let post = post.map(|post| post.images(gpu, light.image)).transpose()?;
        Ok(Self { light, depth, post })
    }
}

fn upload_texture(gpu: &Gpu, scene: &Scene) -> Result<Option<Texture>> {
    let Some(texture) = &scene.material.texture else { return Ok(None) };
    let (width, height) = texture.pixels.dimensions();
    Texture::upload(gpu, "the beam texture", vk::Extent2D { width, height }, texture.pixels.as_raw()).map(Some)
}
