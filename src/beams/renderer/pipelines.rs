//! Every pipeline of a renderer. All are built at the start, so that none is built in play.

use std::mem::offset_of;
use std::sync::Arc;

use ash::vk::{self, Format, ImageLayout as Layout};

use super::Material;
use crate::beams::shared::draw::{Constants, LAYOUT};
use crate::beams::shared::{EXACT, Instance, MAX_VIEWS, Patch, Segment, composite};
use crate::error::{check, require};
use crate::gpu::{Blend, Device, Graphics, Pipeline, Pipelines, Vertices, attribute};
use crate::{Attachments, Config, Error, Instances, Layer, Result, Technique};

const BEAMS: Vertices = Vertices::per_instance::<Instance>(&Instances::ATTRIBUTES);

const SEGMENTS: Vertices = Vertices::per_instance::<Segment>(&[
    attribute(0, Format::R32G32B32A32_SFLOAT, offset_of!(Segment, older)),
    attribute(1, Format::R32G32B32A32_SFLOAT, offset_of!(Segment, newer)),
    attribute(2, Format::R16G16B16A16_SFLOAT, offset_of!(Segment, older_color_and_width)),
    attribute(3, Format::R16G16B16A16_SFLOAT, offset_of!(Segment, newer_color_and_width)),
]);

const PATCHES: Vertices = Vertices::per_instance::<Patch>(&[
    attribute(0, Format::R32G32_UINT, offset_of!(Patch, tile)),
    attribute(1, Format::R32_UINT, offset_of!(Patch, nth)),
    attribute(2, Format::R32_UINT, offset_of!(Patch, count)),
]);

pub struct DrawPipelines {
    /// These four draw into the light image.
    sprites: Arc<Pipeline>,
    classic: Arc<Pipeline>,
    exact: Arc<Pipeline>,
    pub trails: Arc<Pipeline>,
    /// These three draw in the host's render pass.
    pub composite: Arc<Pipeline>,
    pub study_lines: Arc<Pipeline>,
    pub overdraw: Arc<Pipeline>,
    /// Absent if this renderer can never use the tiles.
    pub tiles: Option<TilePipelines>,
}

pub struct TilePipelines {
    pub bin: Arc<Pipeline>,
    pub plan: Arc<Pipeline>,
    pub sort: Arc<Pipeline>,
    /// A variant for the usual technique, which docs/performance.md shows to pay.
    shade_exact: Arc<Pipeline>,
    shade_any: Arc<Pipeline>,
    pub draw: Arc<Pipeline>,
}

impl DrawPipelines {
    pub fn new(
        pipelines: &Pipelines,
        config: &Config,
        host: &Attachments,
        material: &Material,
        light: Format,
    ) -> Result<Self> {
        check_attachments(&pipelines.device, host)?;
        let constants = Constants {
            solids: host.sampled_depth.is_some(),
            samples: host.samples.as_raw(),
            layered: host.view_mask != 0,
            textured: material.texture.is_some(),
            focused: material.focus > 0.0,
            techniques: u32::MAX,
        };
        let adding = |shaders, vertices| Graphics { vertices, ..Graphics::new(shaders, light, Blend::Add) };
        let in_host = |shaders, vertices| Graphics { attachments: *host, ..adding(shaders, vertices) };
        let graphics = |name, graphics| pipelines.graphics(name, graphics, LAYOUT, &constants.list());
        let compute = |shader, constants: Constants| pipelines.compute(shader, LAYOUT, &constants.list());

        let tiles = || -> Result<_> {
            Ok(TilePipelines {
                bin: compute("bin_beams.comp", constants)?,
                plan: compute("plan_tiles.comp", constants)?,
                sort: compute("sort_beams.comp", constants)?,
                shade_exact: compute("shade_patches.comp", Constants { techniques: 1 << EXACT, ..constants })?,
                shade_any: compute("shade_patches.comp", constants)?,
                draw: graphics("tiles", adding(["tile.vert", "tile.frag"], Some(PATCHES)))?,
            })
        };
        let is_plain = host.samples == vk::SampleCountFlags::TYPE_1 && host.view_mask == 0;
        let has_tiles =
            is_plain && host.layers.contains(&Layer::Beams) && config.small_beams.may_use_tiles(config.capacity);
        let study = in_host(["study.vert", "study.frag"], Some(BEAMS));
        let composite = in_host(["composite.vert", "composite.frag"], None);
        let (sprites, classic) = match material.texture {
            Some(_) => (["sprite.vert", "textured.frag"], ["sprite.vert", "textured.frag"]),
            None => (["sprite.vert", "sprite.frag"], ["classic.vert", "sprite.frag"]),
        };
        Ok(Self {
            sprites: graphics("sprites", adding(sprites, Some(BEAMS)))?,
            classic: graphics("classic", adding(classic, Some(BEAMS)))?,
            exact: graphics("exact", adding(["exact.vert", "exact.frag"], Some(BEAMS)))?,
            trails: graphics("trails", adding(["trail.vert", "trail.frag"], Some(SEGMENTS)))?,
            composite: pipelines.graphics("composite", composite, composite::LAYOUT, &[])?,
            study_lines: graphics(
                "study lines",
                Graphics { topology: vk::PrimitiveTopology::LINE_LIST, blend: Blend::Over, ..study },
            )?,
            overdraw: graphics("overdraw", study)?,
            tiles: has_tiles.then(tiles).transpose()?,
        })
    }

    pub fn of(&self, technique: Technique) -> &Pipeline {
        match technique {
            Technique::Classic => &self.classic,
            Technique::Exact => &self.exact,
            _ => &self.sprites,
        }
    }
}

impl TilePipelines {
    pub fn shade(&self, techniques: &[Technique]) -> &Pipeline {
        if techniques == [Technique::Exact] { &self.shade_exact } else { &self.shade_any }
    }
}

fn check_attachments(device: &Device, attachments: &Attachments) -> Result<()> {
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
    let is_light = |layer: &Layer| matches!(layer, Layer::Beams | Layer::Trails | Layer::Impacts);
    require(
        attachments.layers.iter().all(is_light),
        "layers",
        "beams, trails or impacts; `cmd_draw_layer` draws the study views",
    )?;
    check("brightest", attachments.brightest.as_slice(), 0.0..=f32::MAX)?;
    require(view_mask < 1 << MAX_VIEWS, "view_mask", "within the first 8 layers")
}
