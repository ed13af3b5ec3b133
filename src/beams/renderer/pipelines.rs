//! The pipelines that draw beams into one kind of render pass.

use std::mem::offset_of;
use std::sync::Arc;

use ash::vk::{self, Format, ImageLayout as Layout};

use super::super::instances::attribute;
use super::super::shared::{MAX_VIEWS, Segment};
use crate::error::require;
use crate::gpu::{Binding, Blend, Device, Graphics, Pipeline, Pipelines, Vertices};
use crate::{Attachments, Error, Instances, Result, Technique};

const BEAMS: Vertices = Vertices { stride: Instances::BINDING.stride, attributes: &Instances::ATTRIBUTES };

const SEGMENTS: Vertices = Vertices {
    stride: size_of::<Segment>() as u32,
    attributes: &[
        attribute(0, Format::R32G32B32A32_SFLOAT, offset_of!(Segment, older)),
        attribute(1, Format::R32G32B32A32_SFLOAT, offset_of!(Segment, newer)),
        attribute(2, Format::R16G16B16A16_SFLOAT, offset_of!(Segment, older_color_and_width)),
        attribute(3, Format::R16G16B16A16_SFLOAT, offset_of!(Segment, newer_color_and_width)),
    ],
};

/// The views and the material; the texture and the depth buffers; then what only splats read.
pub fn layout() -> Vec<vk::DescriptorType> {
    [&[Binding::DYNAMIC; 2][..], &[Binding::IMAGE; 5], &[Binding::STORAGE; 3], &[Binding::TEXELS]].concat()
}

/// What else is compiled into them.
#[derive(Clone, Copy)]
pub struct Variant {
    pub is_textured: bool,
    pub is_focused: bool,
    pub is_orthographic: bool,
    pub may_splat: bool,
}

pub struct DrawPipelines {
    /// One for each technique.
    pub quads: Vec<Arc<Pipeline>>,
    /// Without cores, and with them.
    pub trails: [Arc<Pipeline>; 2],
    pub lines: Arc<Pipeline>,
    pub overdraw: Arc<Pipeline>,
    /// Absent where nothing can be splatted.
    pub splats: Option<SplatPipelines>,
}

pub struct SplatPipelines {
    /// One for each technique.
    pub splat: Vec<Arc<Pipeline>>,
    pub add: Arc<Pipeline>,
}

impl DrawPipelines {
    pub fn new(pipelines: &Pipelines, attachments: Attachments, variant: Variant) -> Result<Self> {
        check(&pipelines.device, &attachments)?;
        let Variant { is_textured, is_focused, is_orthographic, may_splat } = variant;
        let (layout, samples, is_multiview) = (layout(), attachments.samples.as_raw(), attachments.view_mask != 0);
        let constants = |technique: Technique| {
            [
                attachments.sampled_depth.is_some().into(),
                samples,
                is_textured.into(),
                technique as u32,
                is_multiview.into(),
                is_orthographic.into(),
                is_focused.into(),
            ]
        };
        let additive = |(vertex, fragment): (&'static str, &'static str), instances: Option<Vertices>| Graphics {
            vertex,
            instances,
            attachments,
            ..Graphics::fullscreen(fragment, attachments.color_format, Blend::Add)
        };
        let create =
            |name: &str, graphics: Graphics| pipelines.graphics(name, graphics, &layout, &constants(Technique::Exact));

        let quads = Technique::ALL
            .iter()
            .map(|&it| pipelines.graphics(it.name(), additive(it.shaders(), Some(BEAMS)), &layout, &constants(it)));
        let create_splats = || -> Result<SplatPipelines> {
            let splat = Technique::ALL.iter().map(|&it| pipelines.compute("splat.comp", &layout, &constants(it)));
            let add = create("add splats", additive(("fullscreen.vert", "add_splats.frag"), None))?;
            Ok(SplatPipelines { splat: splat.collect::<Result<_>>()?, add })
        };
        let trails = |has_cores: bool| {
            let constants = [&constants(Technique::Exact)[..], &[has_cores.into()]].concat();
            pipelines.graphics("trails", additive(("trail.vert", "trail.frag"), Some(SEGMENTS)), &layout, &constants)
        };
        let study = additive(("study.vert", "study.frag"), Some(BEAMS));
        let lines = Graphics { topology: vk::PrimitiveTopology::LINE_LIST, blend: Blend::Over, ..study };
        Ok(Self {
            quads: quads.collect::<Result<_>>()?,
            trails: [trails(false)?, trails(true)?],
            lines: create("study lines", lines)?,
            overdraw: create("overdraw", study)?,
            splats: (may_splat && samples == 1 && !is_multiview).then(create_splats).transpose()?,
        })
    }
}

fn check(device: &Device, attachments: &Attachments) -> Result<()> {
    let &Attachments { color_format, depth_format, stencil_format, sampled_depth, samples, view_mask, .. } =
        attachments;
    let supports = |format: Format, feature: vk::FormatFeatureFlags, job: &str| {
        let has = device.format_features(format).contains(feature);
        has.then_some(()).ok_or_else(|| Error::Unsupported(format!("the GPU cannot {job} the format {format:?}")))
    };
    supports(color_format, vk::FormatFeatureFlags::COLOR_ATTACHMENT_BLEND, "blend into")?;
    for format in [depth_format, stencil_format].into_iter().filter(|&format| format != Format::UNDEFINED) {
        supports(format, vk::FormatFeatureFlags::DEPTH_STENCIL_ATTACHMENT, "keep depth or stencil in")?;
    }
    let readable = [
        Layout::SHADER_READ_ONLY_OPTIMAL,
        Layout::DEPTH_STENCIL_READ_ONLY_OPTIMAL,
        Layout::DEPTH_READ_ONLY_STENCIL_ATTACHMENT_OPTIMAL,
        Layout::DEPTH_READ_ONLY_OPTIMAL,
        Layout::READ_ONLY_OPTIMAL,
        Layout::GENERAL,
    ];
    let is_readable = sampled_depth.is_none_or(|layout| readable.contains(&layout));
    require(is_readable, "sampled_depth", "a layout in which shaders can read depth")?;
    let is_offered =
        samples.as_raw().is_power_of_two() && device.limits.framebuffer_color_sample_counts.contains(samples);
    require(is_offered, "samples", "one sample count that the GPU offers")?;
    require(view_mask < 1 << MAX_VIEWS, "view_mask", "within the first 8 layers")
}
