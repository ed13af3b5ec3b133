//! Runs frames without a window, and reads their pictures back.

use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result};
use ash::vk;
use half::f16;
use homing_beams::Layer;
use homing_beams::gpu::sync::{self, HOST_READ, TRANSFER_READ, TRANSFER_WRITE};
use homing_beams::gpu::{Buffer, Image, Texture};
use image::buffer::ConvertBuffer;
use image::{Rgb32FImage, Rgba32FImage, RgbaImage};

use super::Gpu;
use super::frame::Frames;
use super::once::run_once;
use super::painter::Painter;
use super::record::DrawRequest;
use super::resources::Resources;
use super::shader_folder::ShaderFolder;
use super::shaders::Shaders;
use super::world::World;

/// The tone mapper writes sRGB values itself, as it does for most windows.
pub const OUTPUT_FORMAT: vk::Format = vk::Format::R8G8B8A8_UNORM;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    Picture,
    LinearLight,
    Timings,
}

pub struct Offscreen<W: World> {
    // Dropping `frames` waits for the GPU, so it comes first.
    pub frames: Frames,
    pub resources: Resources<W>,
    pub shaders: Shaders,
    output: Option<Texture>,
    pub study: Option<Layer>,
    pub effects_alone: bool,
    /// In place of the world's own.
    pub camera: Option<W::Camera>,
}

impl<W: World> Offscreen<W> {
    /// `create` gets the format of the finished picture, if there is one.
    pub fn showing(
        gpu: &Rc<Gpu>,
        size: vk::Extent2D,
        goal: Goal,
        create: impl FnOnce(&Shaders, Option<vk::Format>) -> Result<Resources<W>>,
    ) -> Result<Self> {
        let (shaders, format) = (Shaders::new(gpu), (goal != Goal::LinearLight).then_some(OUTPUT_FORMAT));
        Ok(Self {
            resources: create(&shaders, format)?,
            frames: Frames::new(gpu, gpu.compute.is_some(), goal == Goal::Timings)?,
            output: format.map(|format| Texture::attachment(gpu, "output", format, size)).transpose()?,
            study: None,
            effects_alone: false,
            camera: None,
            shaders,
        })
    }

    /// Fails on the first shader that cannot be used.
    pub fn load_shaders(&mut self, folder: Option<&Path>) -> Result<()> {
        ShaderFolder::new(folder)?.load_changes(&mut self.shaders, self.resources.world.beams_mut(), Err)
    }

    /// A frame that draws nothing.
    pub fn skip(&mut self, steps: u32) -> Result<()> {
        self.frames.begin(&mut self.resources)?;
        self.frames.submit(&mut self.resources, steps, None)
    }

    pub fn draw(&mut self, steps: u32, lag: f64, overlay: Option<&mut Painter>) -> Result<()> {
        let output = self.output.as_ref().map(|texture| texture.image);
        let (&mut Self { camera, study, effects_alone, .. }, overlays) = (&mut *self, Vec::from_iter(overlay));
        let request = DrawRequest { camera, area: None, lag, study, effects_alone, output, swapchain: None, overlays };
        self.frames.begin(&mut self.resources)?;
        output.map_or(Ok(()), |output| self.resources.fit(output.extent))?;
        self.frames.submit(&mut self.resources, steps, Some(request))
    }

    pub fn finish(&mut self) -> Result<()> {
        self.frames.finish(&mut self.resources)
    }

    /// The last frame as the window would show it.
    pub fn read_picture(&self) -> Result<RgbaImage> {
        let image = self.output.as_ref().context("no picture was drawn")?.image;
        let bytes = read_back(&self.shaders.gpu, image, sync::COLOR, 4)?.read().to_vec();
        RgbaImage::from_raw(image.extent.width, image.extent.height, bytes).context("the picture has the wrong size")
    }

    /// The last frame before bloom and tone mapping.
    pub fn read_light(&self) -> Result<Rgb32FImage> {
        Ok(self.read_light_and_alpha()?.convert())
    }

    pub fn read_light_and_alpha(&self) -> Result<Rgba32FImage> {
        let image = self.resources.drawing.as_ref().context("no picture was drawn")?.targets.picture.image;
        let halves = image.format == vk::Format::R16G16B16A16_SFLOAT;
        let buffer = read_back(&self.shaders.gpu, image, sync::FRAGMENT_READ, if halves { 8 } else { 16 })?;
        let channels = match halves {
            true => buffer.read().iter().map(|&bits| f16::from_bits(bits).to_f32()).collect(),
            false => buffer.read().to_vec(),
        };
        Rgba32FImage::from_raw(image.extent.width, image.extent.height, channels)
            .context("the picture has the wrong size")
    }
}

/// `last_use` is how the frame left the image.
fn read_back(gpu: &Rc<Gpu>, image: Image, last_use: sync::Use, bytes_per_pixel: usize) -> Result<Buffer> {
    let bytes = image.extent.width as usize * image.extent.height as usize * bytes_per_pixel;
    let buffer = Buffer::readback(gpu, "picture readback", bytes)?;
    run_once(gpu, "read picture", gpu.graphics, |commands| {
        commands.transition(image, last_use, TRANSFER_READ);
        commands.copy_to_buffer(image, &buffer);
        commands.barrier(TRANSFER_WRITE, HOST_READ);
    })?;
    Ok(buffer)
}
