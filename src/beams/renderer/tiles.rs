//! The second way to draw, for crowds of small beams and thin trails: compute shaders sort them into tiles of the screen,
//! and add up each tile's in registers. `shaders/tiles/bindings.glsl` lists the passes.

use std::mem::offset_of;
use std::sync::Arc;

use ash::vk::{self, BufferUsageFlags as Usage};

use super::draws::FrameDraws;
use super::light::Eye;
use super::pipelines::{SplatPipelines, TilePipelines};
use crate::beams::shared::{
    Bin, GROUP_SIZE, Patch, Place, Round, SMALL_TRAILS, SPARE_PATCHES, SPLAT_WORDS, Solids, TILE, TileCounters,
};
use crate::gpu::sync::{COMPUTE, FRAGMENT_READ, INDIRECT, TRANSFER_WRITE, Use, VERTICES};
use crate::gpu::{Buffer, Device, Image, Load, Pipeline, Timestamps};
use crate::{Layer, Result, Technique};

const SPLAT_BYTES: usize = SPLAT_WORDS as usize * size_of::<u32>();
const PATCH_BYTES: usize = (TILE * TILE) as usize * size_of::<[f32; 3]>();

const DRAWING: Use = INDIRECT.and(VERTICES).and(FRAGMENT_READ);

/// How many tiles cover a picture, across and down.
#[derive(Clone, Copy, Default)]
pub struct TileGrid([usize; 2]);

impl TileGrid {
    fn over(extent: vk::Extent2D) -> Self {
        Self([extent.width, extent.height].map(|side| side.div_ceil(TILE) as usize))
    }

    /// One that is as large as any of these eyes needs. `None` if that is too large for the device, or if
    /// multiview stretches an eye over a viewport of another size, in which its small beams may not be small.
    pub fn largest(eyes: &[Eye], limits: &vk::PhysicalDeviceLimits) -> Option<Self> {
        let grid = eyes.iter().map(|eye| Self::over(eye.area(limits).extent)).reduce(Self::max)?;
        // A group for each patch must also fit in one row of a dispatch.
        let most = (limits.max_storage_buffer_range as usize / PATCH_BYTES).min(65_534);
        let has_own_viewport =
            |Eye { camera, .. }: &Eye| camera.params.viewport == [camera.viewport.width, camera.viewport.height];
        (grid.most_patches() <= most && eyes.iter().all(has_own_viewport)).then_some(grid)
    }

    fn max(self, other: Self) -> Self {
        Self([0, 1].map(|axis| self.0[axis].max(other.0[axis])))
    }

    fn tiles(self) -> usize {
        self.0.iter().product()
    }

    fn bins(self) -> usize {
        self.0.iter().map(|tiles| 2 * tiles + 1).product()
    }

    fn bin_bytes(self) -> usize {
        size_of::<TileCounters>() + self.bins() * size_of::<Bin>()
    }

    fn most_patches(self) -> usize {
        self.tiles() + SPARE_PATCHES as usize
    }
}

/// Rounds, eyes and frames all share these, because they are drawn one after another.
pub struct TileBuffers {
    pub bins: Buffer,
    pub solids: Buffer,
    pub splats: Buffer,
    pub places: Buffer,
    pub sorted: Buffer,
    pub patches: Buffer,
    pub patch_light: Buffer,
    pub patch_optical_depth: Buffer,
}

impl TileBuffers {
    /// With no grid and no splats they only fill the bindings.
    pub fn new(device: &Arc<Device>, grid: Option<TileGrid>, splats: usize) -> Result<Arc<Self>> {
        let (patches, grid) = (grid.map_or(0, TileGrid::most_patches), grid.unwrap_or_default());
        let buffer = |name: &str, bytes: usize, usage: Usage| Buffer::storage(device, name, bytes, usage);
        Ok(Arc::new(Self {
            bins: buffer("bins", grid.bin_bytes(), Usage::INDIRECT_BUFFER | Usage::TRANSFER_DST)?,
            solids: buffer("solids in bins", grid.bins() * size_of::<Solids>(), Usage::TRANSFER_DST)?,
            splats: buffer("splats", splats * SPLAT_BYTES, Usage::empty())?,
            places: buffer("places in bins", splats * size_of::<Place>(), Usage::empty())?,
            sorted: buffer("sorted splats", splats * SPLAT_BYTES, Usage::empty())?,
            patches: buffer("patches", patches * size_of::<Patch>(), Usage::VERTEX_BUFFER)?,
            patch_light: buffer("patches' light", patches * PATCH_BYTES, Usage::empty())?,
            patch_optical_depth: buffer("patches' optical depth", patches * PATCH_BYTES / 3, Usage::empty())?,
        }))
    }

    /// These if they have room for this grid and this many splats, or else larger ones.
    pub fn fitting(self: &Arc<Self>, device: &Arc<Device>, grid: TileGrid, splats: usize) -> Result<Arc<Self>> {
        let had = self.splats.size / SPLAT_BYTES;
        let has_room = grid.bin_bytes() <= self.bins.size && grid.most_patches() * PATCH_BYTES <= self.patch_light.size;
        if has_room && splats <= had { Ok(self.clone()) } else { Self::new(device, Some(grid), splats.max(had)) }
    }
}

/// The tiles' commands for one eye. They are recorded outside a render pass.
pub struct TilePasses<'a> {
    pub draws: FrameDraws<'a>,
    pub timestamps: &'a Timestamps,
    pub pipelines: &'a TilePipelines,
    pub buffers: &'a TileBuffers,
    /// The eye's part of the light image, and its viewport in that.
    pub light: Image,
    pub viewport: vk::Viewport,
}

impl TilePasses<'_> {
    /// Adds what the frame has set aside of one layer to the light image.
    pub fn record(&self, layer: Layer) {
        let FrameDraws { contents, config, is_matter, .. } = self.draws;
        let pipelines = &self.pipelines.kinds[usize::from(is_matter)];
        let mut is_first = true;
        let mut rounds = |splats: &Option<SplatPipelines>, list: u32, quad: u32, count: u32| {
            let Some(splats) = splats else { return };
            let (extent, origin) = (self.light.extent, [self.viewport.x, self.viewport.y]);
            for first in (0..count).step_by(splats.most_splats as usize) {
                let most = splats.most_splats.min(count - first);
                let round = Round { extent: [extent.width, extent.height], origin, list, quad, first, most };
                self.round(splats, &round, std::mem::take(&mut is_first));
            }
        };
        match layer {
            Layer::Beams if contents.set_aside.beams => {
                for list in contents.lists.iter().filter(|list| list.is_matter == is_matter) {
                    let splats = if list.technique == Technique::Exact { &pipelines.exact } else { &pipelines.sprites };
                    for quad in 0..list.technique.quads() {
                        rounds(splats, list.index() as u32, quad, contents.most_beams[list.index()]);
                    }
                }
            }
            Layer::Trails if contents.set_aside.trails && contents.trails[usize::from(is_matter)] => {
                let splats =
                    if contents.has_trail_cores || is_matter { &pipelines.trails } else { &pipelines.plain_trails };
                rounds(splats, SMALL_TRAILS, 0, config.trail_segments())
            }
            _ => {}
        }
    }

    fn round(&self, splats: &SplatPipelines, round: &Round, is_first: bool) {
        let Self { timestamps, pipelines, buffers, .. } = *self;
        let (commands, grid) = (self.draws.commands, TileGrid::over(self.light.extent));
        let [bin, shade, draw] = match round.list {
            SMALL_TRAILS => ["bin trails", "shade trails", "draw trail tiles"],
            _ => ["bin into tiles", "shade tiles", "draw tiles"],
        };
        let bind = |pipeline: &Pipeline| commands.bind(pipeline, self.draws.set, &self.draws.offsets, round);
        let run = |pipeline: &Pipeline, groups: u32| {
            commands.barrier(COMPUTE, COMPUTE);
            bind(pipeline);
            commands.dispatch(groups);
        };
        let measure_solids = pipelines.measure_solids.as_ref().filter(|_| is_first);

        timestamps.pass(commands, bin, || {
            // The last round may still be drawing from these buffers.
            commands.barrier(DRAWING.and(COMPUTE), TRANSFER_WRITE);
            commands.zero(&buffers.bins, 0..grid.bin_bytes());
            if measure_solids.is_some() {
                commands.zero(&buffers.solids, 0..grid.bins() * size_of::<Solids>());
            }
            commands.barrier(TRANSFER_WRITE.and(DRAWING), COMPUTE);
            if let Some(pipeline) = measure_solids {
                run(pipeline, grid.tiles() as u32);
            }
            run(&splats.project, round.most.div_ceil(GROUP_SIZE));
            run(&pipelines.plan, (grid.bins() as u32).div_ceil(GROUP_SIZE));
            run(&pipelines.sort, round.most.div_ceil(GROUP_SIZE));
        });
        timestamps.pass(commands, shade, || {
            commands.barrier(COMPUTE, COMPUTE.and(INDIRECT));
            bind(&splats.shade);
            commands.dispatch_indirect(&buffers.bins, offset_of!(TileCounters, groups));
            commands.barrier(COMPUTE, DRAWING);
        });
        timestamps.pass(commands, draw, || {
            commands.render_over(self.light, Load::Kept, || {
                bind(&pipelines.kinds[usize::from(self.draws.is_matter)].draw);
                commands.draw_indirect(&buffers.patches, &buffers.bins, offset_of!(TileCounters, draw));
            });
        });
    }
}
