//! A world, and all that is made on the GPU to draw it.

use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;
use ash::vk;
use homing_beams::gpu::{Pipelines, Texture};
use homing_beams::{Alpha, Attachments, Config, Renderer};

use super::post::{Post, PostImages};
use super::scenery::Scenery;
use super::shaders::Shaders;
use super::world::{Look, World};
use super::{FRAMES_IN_FLIGHT, Gpu, upload};

pub struct Resources<W> {
    pub world: W,
    /// Absent for a world that is only simulated.
    pub drawing: Option<Drawing>,
    gpu: Rc<Gpu>,
}

pub struct Drawing {
    pub look: Look,
    pub scenery: Scenery,
    pub renderer: Renderer,
    pub post: Option<Post>,
    pub targets: RenderTargets,
    output: Option<vk::Format>,
    pipelines: Arc<Pipelines>,
    _textures: [Option<upload::Layers>; 2],
}

/// All that depends on the picture's size. Frames share it, because they are drawn one after another.
pub struct RenderTargets {
    /// The scenery and the beams together, in linear light.
    pub picture: Texture,
    pub depth: Texture,
    pub post: Option<PostImages>,
}

/// What the frame needs of any beams that it draws.
pub fn config_for_drawing() -> Config {
    Config::default().frames_in_flight(FRAMES_IN_FLIGHT as u32).timings(true)
}

impl<W: World> Resources<W> {
    pub fn undrawn(gpu: &Rc<Gpu>, world: W) -> Self {
        Self { world, drawing: None, gpu: gpu.clone() }
    }

    /// `output` is the finished picture's format. With none, drawing stops at the linear light.
    pub fn new(shaders: &Shaders, mut world: W, extent: vk::Extent2D, output: Option<vk::Format>) -> Result<Self> {
        shaders.apply_to(world.beams_mut())?;
        let drawing = Some(Drawing::new(&shaders.gpu, &shaders.pipelines, &world, extent, output)?);
        Ok(Self { world, drawing, gpu: shaders.gpu.clone() })
    }

    /// Call before a frame draws. It makes new images if the size has changed.
    pub fn fit(&mut self, extent: vk::Extent2D) -> Result<()> {
        if let Some(drawing) = self.drawing.as_mut().filter(|it| it.targets.picture.image.extent != extent) {
            self.gpu.wait_idle();
            let format = drawing.targets.picture.image.format;
            drawing.targets = RenderTargets::new(&self.gpu, drawing.post.as_ref(), format, extent)?;
        }
        Ok(())
    }

    /// Call after the world has been edited. If its look has changed, the drawing is made anew, or else stays as it was.
    pub fn follow_look(&mut self) -> Result<()> {
        if let Some(drawing) = self.drawing.as_mut().filter(|it| it.look != self.world.look()) {
            self.gpu.wait_idle();
            let extent = drawing.targets.picture.image.extent;
            *drawing = Drawing::new(&self.gpu, &drawing.pipelines, &self.world, extent, drawing.output)?;
        }
        Ok(())
    }
}

impl Drawing {
    fn new(
        gpu: &Gpu,
        pipelines: &Arc<Pipelines>,
        world: &impl World,
        extent: vk::Extent2D,
        output: Option<vk::Format>,
    ) -> Result<Self> {
        // The library adds to the picture once, so half floats are enough for the eye. Light that is itself the result gets more.
        let format = if output.is_some() { vk::Format::R16G16B16A16_SFLOAT } else { gpu.finest_color_format() };
        let look = world.look();
        let depth_layout = look.has_solids.then_some(vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL);
        let attachments = Attachments::default()
            .color_format(format)
            .sampled_depth(depth_layout)
            .time_draws(false)
            .alpha(Alpha::Coverage);
        let texture = upload::texture(gpu, "the beam texture", look.texture.as_slice())?;
        let layers = upload::texture(gpu, "the weapons' textures", &look.layers)?;
        let material = look.material.texture(texture.as_ref().map(|it| it.texture.image.view));
        let material = material.textures(layers.as_ref().map(|it| *it.all_layers));
        let post = output.map(|output| Post::new(pipelines, look.has_bloom, output)).transpose()?;
        Ok(Self {
            scenery: Scenery::new(pipelines, &look, format)?,
            // SAFETY: the textures are dropped after it, and whoever drops a `Drawing` waits for the GPU first.
            renderer: unsafe { Renderer::new(world.beams(), &attachments, &material) }?,
            targets: RenderTargets::new(gpu, post.as_ref(), format, extent)?,
            look,
            post,
            output,
            pipelines: pipelines.clone(),
            _textures: [texture, layers],
        })
    }
}

impl<W> Drop for Resources<W> {
    fn drop(&mut self) {
        self.gpu.wait_idle();
    }
}

impl RenderTargets {
    fn new(gpu: &Gpu, post: Option<&Post>, format: vk::Format, extent: vk::Extent2D) -> Result<Self> {
        let picture = Texture::attachment(gpu, "linear picture", format, extent)?;
        let depth = Texture::attachment(gpu, "scene depth", vk::Format::D32_SFLOAT, extent)?;
        let post = post.map(|post| post.images(gpu, picture.image)).transpose()?;
        Ok(Self { picture, depth, post })
    }
}
