//! Every pipeline of a renderer. All are built at the start, so that none is built in play.

use std::mem::offset_of;
use std::sync::Arc;

use ash::vk::{self, Format, ImageLayout as Layout};

use super::Material;
use crate::beams::set_aside::SetAside;
use crate::beams::shared::draw::{Constants, LAYOUT};
use crate::beams::shared::{BLOCK, Instance, MAX_VIEWS, Patch, Segment, composite};
use crate::error::{check, require};
use crate::gpu::{Blend, Device, Graphics, Pipeline, Pipelines, Vertices, attribute};
use crate::{Attachments, Config, Error, Instances, Layer, Result, Technique};

/// A round of the tiles takes this many splats, and fewer of those that cost more: trails, textures and samples.
/// That bounds its memory, and how long a dispatch can last. Windows resets a driver after 2 s.
const MOST_SPLATS: u32 = 1 << 20;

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
    /// Absent without a depth buffer.
    pub measure_solids: Option<Arc<Pipeline>>,
    /// Each is absent if there can never be a crowd of its kind.
    pub exact: Option<SplatPipelines>,
    pub sprites: Option<SplatPipelines>,
    pub trails: Option<SplatPipelines>,
    /// A variant for trails without a core, which saves a branch at each pixel.
    pub plain_trails: Option<SplatPipelines>,
    pub plan: Arc<Pipeline>,
    pub sort: Arc<Pipeline>,
    pub draw: Arc<Pipeline>,
}

/// The two passes that depend on what is drawn.
pub struct SplatPipelines {
    pub project: Arc<Pipeline>,
    pub shade: Arc<Pipeline>,
    /// The most splats that one round takes.
    pub most_splats: u32,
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
            is_exact: false,
            cored: true,
            block_pixels: BLOCK * BLOCK,
        };
        let adding = |shaders, vertices| Graphics { vertices, ..Graphics::new(shaders, light, Blend::Add) };
        let in_host = |shaders, vertices| Graphics { attachments: *host, ..adding(shaders, vertices) };
        let graphics = |name, graphics| pipelines.graphics(name, graphics, LAYOUT, &constants.list());
        let compute = |shader, constants: Constants| pipelines.compute(shader, LAYOUT, &constants.list());

        let ever = SetAside::ever(config);
        let tiles_beams = ever.beams && host.layers.contains(&Layer::Beams);
        let tiles_trails = ever.trails && host.layers.contains(&Layer::Trails);
        let splats = |[project, shade]: [&'static str; 2], constants: Constants, cost: u32| -> Result<_> {
            let (project, shade) = (compute(project, constants)?, compute(shade, constants)?);
            Ok(SplatPipelines { project, shade, most_splats: MOST_SPLATS / cost / constants.samples })
        };
        let tiles = || -> Result<_> {
            let (beams, trails) =
                (["project_beams.comp", "shade_beams.comp"], ["project_trails.comp", "shade_trails.comp"]);
            let exact = Constants { is_exact: true, textured: false, ..constants };
            Ok(TilePipelines {
                measure_solids: constants.solids.then(|| compute("measure_solids.comp", constants)).transpose()?,
                exact: tiles_beams.then(|| splats(beams, exact, 1)).transpose()?,
                sprites: tiles_beams
                    .then(|| splats(beams, constants, if constants.textured { 4 } else { 1 }))
                    .transpose()?,
                trails: tiles_trails.then(|| splats(trails, constants, 2)).transpose()?,
                plain_trails: tiles_trails
                    .then(|| splats(trails, Constants { cored: false, ..constants }, 2))
                    .transpose()?,
                plan: compute("plan_tiles.comp", constants)?,
                sort: compute("sort_splats.comp", constants)?,
                draw: graphics("tiles", adding(["tile.vert", "tile.frag"], Some(PATCHES)))?,
            })
        };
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
            tiles: (tiles_beams || tiles_trails).then(tiles).transpose()?,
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
    /// How many splats a round of this frame may need, or of one with more beams.
    pub fn room_for(&self, config: &Config, set_aside: SetAside) -> u32 {
        let room = |splats: &Option<SplatPipelines>, is_used: bool, most: u32| {
            splats.as_ref().filter(|_| is_used).map_or(0, |it| it.most_splats.min(most))
        };
        room(&self.exact, set_aside.beams, config.capacity).max(room(
            &self.trails,
            set_aside.trails,
            config.trail_segments(),
        ))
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
