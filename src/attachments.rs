//! The render pass that a [`Renderer`](crate::Renderer) is made for, and what it draws there.

use ash::vk;

use crate::settings::settings;

settings! {
    /// The render pass that you draw the beams in. It has one colour attachment.
    pub struct Attachments {
        /// Any format that can be blended.
        color_format: vk::Format = vk::Format::R16G16B16A16_SFLOAT,
        /// What becomes of its alpha.
        alpha: Alpha = Alpha::Kept,
        /// The format of the pass's depth attachment, if it has one. Beams neither test nor write it.
        depth_format: vk::Format = vk::Format::UNDEFINED,
        /// The format of the pass's stencil attachment, if it has one.
        stencil_format: vk::Format = vk::Format::UNDEFINED,
        /// For solids to hide beams, the beams' shaders read your depth buffer as a texture. This is
        /// the layout that it is in then: `SHADER_READ_ONLY_OPTIMAL`, or
        /// `DEPTH_STENCIL_READ_ONLY_OPTIMAL` if it is attached too. With `None`, nothing hides them.
        sampled_depth: Option<vk::ImageLayout> = None,
        /// For MSAA. The depth buffer has as many samples as the colour attachment.
        samples: vk::SampleCountFlags = vk::SampleCountFlags::TYPE_1,
        /// For multiview, a bit for each layer that is drawn: `0b11` is stereo.
        view_mask: u32 = 0,
        /// Your `VkRenderPass` and the index of its subpass, or `None` for dynamic rendering. With a
        /// render pass, still set the other fields to match it.
        subpass: Option<(vk::RenderPass, u32)> = None,
        /// Which of [`Layer::Beams`], [`Layer::Trails`] and [`Layer::Impacts`] the renderer draws.
        layers: &'static [Layer] = &[Layer::Beams, Layer::Trails, Layer::Impacts],
        /// A bit for each index that you will give to [`cmd_draw`](crate::Renderer::cmd_draw). If this renderer
        /// draws only some of a frame's views, it then spends nothing on the others.
        views: u32 = u32::MAX,
        /// Whether the light is added up in half floats, and not in float32. That halves its memory and
        /// bandwidth, but each blend can lose a thousandth of what is there, so a pile of faint beams comes out too dark.
        /// A GPU that cannot blend float32 always gets half floats.
        half_floats: bool = false,
        /// The most light that is added to a channel. A brighter pixel is dimmed to this, which keeps its hue. With
        /// `None` it is what `color_format` holds: 1 for UNORM and sRGB, and 64,512 for floats of under 32 bits.
        brightest: Option<f32> = None,
        /// Whether [`Config::timings`](crate::Config#structfield.timings) times each layer apart. Each then gets a
        /// render pass of its own, which slows a GPU that draws tile by tile, as Apple's do.
        time_draws: bool = true,
    }
}

/// What a renderer does to the alpha of your picture. Clear that to zero, and the last two give you the effects alone,
/// with their colour premultiplied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Alpha {
    /// It is left alone.
    Kept,
    /// The share that matter hides is laid over it. Light adds none, so this is exact, and suits a float format.
    Coverage,
    /// The same, but at least the brightest channel of the light, up to 1. So the colour can be divided by it, as a
    /// sprite with straight alpha needs, and a laser does not vanish. Light then hides what is behind it, too.
    CoverageOrLight,
}

/// A part of the picture that can be drawn by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layer {
    /// The beams.
    Beams,
    /// Their trails.
    Trails,
    /// The flashes, sparks and puffs of their hits.
    Impacts,
    /// For study: each quad's outline.
    Outlines,
    /// For study: the outlines, and the vectors that build each quad.
    Basis,
    /// For study: adds 1 for each quad that covers a pixel.
    Overdraw,
}
