//! The render pass that a pipeline is made for.

use ash::vk;

use crate::settings::settings;

settings! {
    /// The render pass that you draw the beams in. It has one colour attachment.
    pub struct Attachments {
        /// Any format that can be blended. Beams add light to it, and leave its alpha alone.
        color_format: vk::Format = vk::Format::R16G16B16A16_SFLOAT,
        /// The format of the pass's depth attachment, if it has one. Beams neither test nor write it.
        depth_format: vk::Format = vk::Format::UNDEFINED,
        /// Likewise for its stencil attachment.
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
        /// Whether [`Config::timings`](crate::Config#structfield.timings) covers the draws too. A device that
        /// draws tile by tile, as Apple's GPUs and software drivers do, cannot time a draw inside a render
        /// pass, and is slowed by trying. There, put timestamps of your own round the whole pass.
        time_draws: bool = true,
    }
}
