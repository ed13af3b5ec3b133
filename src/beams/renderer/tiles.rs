//! The second way to draw a beam, for crowds of small ones: compute shaders sort them into tiles of the screen,
//! and add up each tile's in registers. `shaders/tiles/bindings.glsl` lists the passes.

use std::mem::offset_of;
use std::sync::Arc;

use ash::vk::{self, BufferUsageFlags as Usage};

use super::draws::FrameDraws;
use super::light::Eye;
use super::pipelines::TilePipelines;
use crate::beams::shared::{Bin, GROUP_SIZE, Patch, Place, Round, SPARE_PATCHES, Solids, PackedSplat, TILE, TileCounters};
use crate::gpu::sync::{COMPUTE, FRAGMENT_READ, INDIRECT, TRANSFER_WRITE, Use, VERTICES};
use crate::gpu::{Buffer, Device, Image, Load, Pipeline, Timestamps};
use crate::{Result, Technique};

const PATCH_BYTES: usize = (TILE * TILE) as usize * size_of::<[f32; 3]>();

const DRAWING: Use = INDIRECT.and(VERTICES).and(FRAGMENT_READ);

/// How many tiles cover a picture, across and down.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct TileGrid([usize; 2]);

impl TileGrid {
    fn over(extent: vk::Extent2D) -> Self {
        Self([extent.width, extent.height].map(|side| side.div_ceil(TILE) as usize))
    }

    /// One that is as large as any of these eyes needs. `None` if that is too large for the device, or if
    /// multiview stretches an eye over a viewport of another size, in which its small beams may not be small.
    pub fn largest(eyes: &[Eye], limits: &vk::PhysicalDeviceLimits) -> Option<Self> {
        let grid = eyes.iter().map(|eye| Self::over(eye.area(limits).extent)).reduce(Self::max)?;
        let most = (limits.max_storage_buffer_range as usize / PATCH_BYTES).min(65_534);
        let is_true = |Eye { camera, .. }: &Eye| camera.params.viewport == [camera.viewport.width, camera.viewport.height];
        (grid.most_patches() <= most && eyes.iter().all(is_true)).then_some(grid)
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
}

impl TileBuffers {
    /// With no grid and no splats they only fill the bindings.
    pub fn new(device: &Arc<Device>, grid: Option<TileGrid>, splats: usize) -> Result<Arc<Self>> {
        let (patches, grid) = (grid.map_or(0, TileGrid::most_patches), grid.unwrap_or_default());
        let buffer = |name: &str, bytes: usize, usage: Usage| Buffer::storage(device, name, bytes, usage);
        Ok(Arc::new(Self {
            bins: buffer("bins", grid.bin_bytes(), Usage::INDIRECT_BUFFER | Usage::TRANSFER_DST)?,
            solids: buffer("solids in bins", grid.bins() * size_of::<Solids>(), Usage::TRANSFER_DST)?,
            splats: buffer("splats", splats * size_of::<PackedSplat>(), Usage::empty())?,
            places: buffer("places in bins", splats * size_of::<Place>(), Usage::empty())?,
            sorted: buffer("sorted splats", splats * size_of::<PackedSplat>(), Usage::empty())?,
            patches: buffer("patches", patches * size_of::<Patch>(), Usage::VERTEX_BUFFER)?,
            patch_light: buffer("patches' light", patches * PATCH_BYTES, Usage::empty())?,
        }))
    }

    pub fn has_room_for(&self, grid: TileGrid) -> bool {
        grid.bin_bytes() <= self.bins.size && grid.most_patches() * PATCH_BYTES <= self.patch_light.size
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
    /// Adds the small beams to the light image, with rounds for each quad of each technique.
    pub fn record(&self) {
        let (contents, vk::Extent2D { width, height }) = (self.draws.contents, self.light.extent);
        let (extent, origin) = ([width, height], [self.viewport.x, self.viewport.y]);
        let mut is_first = true;
        for &technique in &contents.techniques {
            for quad in 0..technique.quads() {
                for first in (0..contents.most_small).step_by(self.pipelines.round as usize) {
                    let most = (contents.most_small - first).min(self.pipelines.round);
                    let round = Round { extent, origin, technique: technique as u32, quad, first, most };
                    self.round(&round, std::mem::take(&mut is_first));
                }
            }
        }
    }

    fn round(&self, round: &Round, is_first: bool) {
        let Self { timestamps, pipelines, buffers, .. } = *self;
        let (commands, grid) = (self.draws.commands, TileGrid::over(self.light.extent));
        let splats = if round.technique == Technique::Exact as u32 { &pipelines.exact } else { &pipelines.sprites };
        let bind = |pipeline: &Pipeline| commands.bind(pipeline, self.draws.set, &self.draws.offsets, round);
        let run = |pipeline: &Pipeline, groups: u32| {
            commands.barrier(COMPUTE, COMPUTE);
            bind(pipeline);
            commands.dispatch(groups);
        };
        let measure_solids = pipelines.measure_solids.as_ref().filter(|_| is_first);

        timestamps.pass(commands, "bin into tiles", || {
            // The last round may still be drawing from these buffers.
            commands.barrier(DRAWING.and(COMPUTE), TRANSFER_WRITE);
            commands.zero(&buffers.bins, 0..grid.bin_bytes());
            if measure_solids.is_some() {
                commands.zero(&buffers.solids, 0..grid.bins() * size_of::<Solids>());
            }
            commands.barrier(TRANSFER_WRITE.and(COMPUTE).and(DRAWING), COMPUTE);
            if let Some(pipeline) = measure_solids {
                run(pipeline, grid.tiles() as u32);
            }
            run(&splats.project, round.most.div_ceil(GROUP_SIZE));
            run(&pipelines.plan, (grid.bins() as u32).div_ceil(GROUP_SIZE));
            run(&pipelines.sort, round.most.div_ceil(GROUP_SIZE));
        });
        timestamps.pass(commands, "shade tiles", || {
            commands.barrier(COMPUTE, COMPUTE.and(INDIRECT));
            bind(&splats.shade);
            commands.dispatch_indirect(&buffers.bins, offset_of!(TileCounters, groups));
            commands.barrier(COMPUTE, DRAWING);
        });
        timestamps.pass(commands, "draw tiles", || {
            commands.render_over(self.light, Load::Kept, || {
                bind(&pipelines.draw);
                commands.draw_indirect(&buffers.patches, &buffers.bins, offset_of!(TileCounters, draw));
            });
        });
    }
}
