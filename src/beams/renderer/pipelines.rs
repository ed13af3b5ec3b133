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
use crate::{Alpha, Attachments, Config, Error, Instances, Layer, Result, Technique};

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
    /// These draw into the light image: what only glows, and matter.
    pub quads: [QuadPipelines; 2],
    /// Absent if this renderer can never use the tiles.
    pub tiles: Option<TilePipelines>,
    /// These four draw in the host's render pass.
    pub composite: Arc<Pipeline>,
    pub composite_matter: Arc<Pipeline>,
    pub study_lines: Arc<Pipeline>,
    pub overdraw: Arc<Pipeline>,
}

pub struct QuadPipelines {
    sprites: Arc<Pipeline>,
    classic: Arc<Pipeline>,
    exact: Arc<Pipeline>,
    /// The same as `exact`, but never with a texture.
    pub sparks: Arc<Pipeline>,
    pub trails: Arc<Pipeline>,
}

pub struct TilePipelines {
    /// Absent without a depth buffer.
    pub measure_solids: Option<Arc<Pipeline>>,
    pub plan: Arc<Pipeline>,
    pub sort: Arc<Pipeline>,
    /// For what only glows, and for matter.
    pub kinds: [TileKind; 2],
}

pub struct TileKind {
    /// Each is absent if there can never be such a crowd.
    pub exact: Option<SplatPipelines>,
    pub sprites: Option<SplatPipelines>,
    pub trails: Option<SplatPipelines>,
    /// A variant for glowing trails without a core, which saves a branch at each pixel.
    pub plain_trails: Option<SplatPipelines>,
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
        let glow = Constants {
            solids: host.sampled_depth.is_some(),
            samples: host.samples.as_raw(),
            layered: host.view_mask != 0,
            one_texture: material.texture.is_some(),
            texture_array: material.textures.is_some(),
            focused: material.focus > 0.0,
            is_exact: false,
            cored: true,
            matter: false,
            block_pixels: BLOCK * BLOCK,
        };
        let (matter, is_textured) = (Constants { matter: true, ..glow }, glow.one_texture || glow.texture_array);
        let adding = |name: &str, shaders, vertices, constants: Constants| {
            let name = if constants.matter { &format!("{name} of matter") } else { name };
            let graphics = Graphics { vertices: Some(vertices), ..Graphics::new(shaders, light, Blend::Add) };
            pipelines.graphics(name, graphics, LAYOUT, &constants.list())
        };
        let compute = |shader, constants: Constants| pipelines.compute(shader, LAYOUT, &constants.list());

        let quads = |constants: Constants| -> Result<_> {
            let coated = || adding("coated sprites", ["coated.vert", "coated.frag"], BEAMS, constants);
            let coated = (constants.matter || is_textured).then(coated).transpose()?;
            let sprites = |name, vertex| {
                coated.clone().map_or_else(|| adding(name, [vertex, "sprite.frag"], BEAMS, constants), Ok)
            };
            let exact = |constants| adding("exact", ["exact.vert", "exact.frag"], BEAMS, constants);
            let sparks = exact(Constants { one_texture: false, texture_array: false, ..constants })?;
            let trails = if constants.matter { ["smoke.vert", "smoke.frag"] } else { ["trail.vert", "trail.frag"] };
            Ok(QuadPipelines {
                sprites: sprites("sprites", "sprite.vert")?,
                classic: sprites("classic", "classic.vert")?,
                exact: if is_textured { exact(constants)? } else { sparks.clone() },
                sparks,
                trails: adding("trails", trails, SEGMENTS, constants)?,
            })
        };

        let ever = SetAside::ever(config);
        let tiles_beams = ever.beams && host.layers.contains(&Layer::Beams);
        let tiles_trails = ever.trails && host.layers.contains(&Layer::Trails);
        let splats = |is_needed: bool, [project, shade]: [&'static str; 2], constants: Constants, cost: u32| {
            let most_splats = MOST_SPLATS / cost / constants.samples;
            let build = || {
                Ok(SplatPipelines {
                    project: compute(project, constants)?,
                    shade: compute(shade, constants)?,
                    most_splats,
                })
            };
            let built: Result<_> = is_needed.then(build).transpose();
            built
        };
        let tile_kind = |constants: Constants| -> Result<_> {
            let (beams, cost) = (["project_beams.comp", "shade_beams.comp"], if is_textured { 4 } else { 1 });
            let trails = ["project_trails.comp", "shade_trails.comp"];
            Ok(TileKind {
                exact: splats(tiles_beams, beams, Constants { is_exact: true, ..constants }, cost)?,
                sprites: splats(tiles_beams, beams, constants, cost)?,
                trails: splats(tiles_trails, trails, constants, 2)?,
                plain_trails: splats(
                    tiles_trails && !constants.matter,
                    trails,
                    Constants { cored: false, ..constants },
                    2,
                )?,
                draw: adding("tiles", ["tile.vert", "tile.frag"], PATCHES, constants)?,
            })
        };
        let tiles = || -> Result<_> {
            Ok(TilePipelines {
                measure_solids: glow.solids.then(|| compute("measure_solids.comp", glow)).transpose()?,
                plan: compute("plan_tiles.comp", glow)?,
                sort: compute("sort_splats.comp", glow)?,
                kinds: [tile_kind(glow)?, tile_kind(matter)?],
            })
        };

        let in_host = |shaders, blend| Graphics { attachments: *host, ..Graphics::new(shaders, light, blend) };
        let over = if host.alpha == Alpha::Kept { Blend::PremultipliedColor } else { Blend::Premultiplied };
        let composite = |name, fragment| {
            pipelines.graphics(name, in_host(["composite.vert", fragment], over), composite::LAYOUT, &[])
        };
        let study = |name, topology, blend| {
            let graphics = Graphics { topology, vertices: Some(BEAMS), ..in_host(["study.vert", "study.frag"], blend) };
            pipelines.graphics(name, graphics, LAYOUT, &glow.list())
        };
        Ok(Self {
            quads: [quads(glow)?, quads(matter)?],
            tiles: (tiles_beams || tiles_trails).then(tiles).transpose()?,
            composite: composite("composite", "composite.frag")?,
            composite_matter: composite("composite of matter", "composite_matter.frag")?,
            study_lines: study("study lines", vk::PrimitiveTopology::LINE_LIST, Blend::Over)?,
            overdraw: study("overdraw", vk::PrimitiveTopology::TRIANGLE_STRIP, Blend::Add)?,
        })
    }
}

impl QuadPipelines {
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
        let TileKind { exact, trails, .. } = &self.kinds[0];
        room(exact, set_aside.beams, config.capacity).max(room(trails, set_aside.trails, config.trail_segments()))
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
