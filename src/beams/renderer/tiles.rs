//! The second way to draw a beam, for crowds of small ones: compute shaders sort them into tiles of the screen,
//! and add up each tile's in shared memory. `shaders/tiles/bindings.glsl` lists the passes.

use std::mem::offset_of;
use std::sync::Arc;

use ash::vk::{self, BufferUsageFlags as Usage};

use super::pipelines::TilePipelines;
use crate::Result;
use crate::beams::instances::{FrameContents, FrameInstances};
use crate::beams::shared::{Bin, Draws, GROUP_SIZE, Patch, Place, SPARE_PATCHES, TILE, TileCounters};
use crate::gpu::sync::{COMPUTE, FRAGMENT_READ, INDIRECT, TRANSFER_WRITE, Use, VERTICES};
use crate::gpu::{Buffer, Commands, Device, Pipeline, Timestamps};

/// Four half floats for each pixel.
const PATCH_BYTES: usize = (TILE * TILE) as usize * size_of::<[u16; 4]>();

const DRAWING: Use = INDIRECT.and(VERTICES).and(FRAGMENT_READ);

/// How many tiles cover a viewport, across and down.
#[derive(Clone, Copy, Default)]
pub struct TileGrid([usize; 2]);

impl TileGrid {
    /// `None` if the viewport is not whole pixels from the attachment's corner, or is too large for the device.
    pub fn over(viewport: &vk::Viewport, limits: &vk::PhysicalDeviceLimits) -> Option<Self> {
        let is_plain = [viewport.x, viewport.y, viewport.width.fract(), viewport.height.fract()] == [0.0; 4];
        let grid = Self([viewport.width, viewport.height].map(|side| (side as usize).div_ceil(TILE as usize)));
        let most = (limits.max_storage_buffer_range as usize / PATCH_BYTES)
            .min(limits.max_compute_work_group_count[0] as usize);
        (is_plain && grid.most_patches() <= most).then_some(grid)
    }

    fn bins(self) -> usize {
        self.0.iter().map(|tiles| 2 * tiles + 1).product()
    }

    fn bin_bytes(self) -> usize {
        size_of::<TileCounters>() + self.bins() * size_of::<Bin>()
    }

    fn most_patches(self) -> usize {
        self.0.iter().product::<usize>() + SPARE_PATCHES as usize
    }
}

/// Frames share these, because they are drawn one after another.
pub struct TileBuffers {
    pub bins: Buffer,
    pub places: Buffer,
    pub sorted: Buffer,
    pub patches: Buffer,
    pub patch_light: Buffer,
}

impl TileBuffers {
    /// With no grid they hold nothing, and only fill the bindings.
    pub fn new(device: &Arc<Device>, grid: Option<TileGrid>, capacity: u32) -> Result<Arc<Self>> {
        let (bin_bytes, patches, beams) =
            grid.map_or((0, 0, 0), |grid| (grid.bin_bytes(), grid.most_patches(), capacity as usize));
        let buffer = |name: &str, bytes: usize, usage: Usage| Buffer::storage(device, name, bytes, usage);
        Ok(Arc::new(Self {
            bins: buffer("bins", bin_bytes, Usage::INDIRECT_BUFFER | Usage::TRANSFER_DST)?,
            places: buffer("places in bins", beams * size_of::<Place>(), Usage::empty())?,
            sorted: buffer("sorted beams", beams * size_of::<u32>(), Usage::empty())?,
            patches: buffer("patches", patches * size_of::<Patch>(), Usage::VERTEX_BUFFER)?,
            patch_light: buffer("patches' light", patches * PATCH_BYTES, Usage::empty())?,
        }))
    }

    pub fn has_room_for(&self, grid: TileGrid) -> bool {
        grid.bin_bytes() <= self.bins.size && grid.most_patches() * PATCH_BYTES <= self.patch_light.size
    }

    /// Turns the small beams into patches of light, outside a render pass. `bind` binds a pipeline with its descriptors.
    pub fn shade(
        &self,
        commands: Commands,
        timestamps: &Timestamps,
        pipelines: &TilePipelines,
        bind: &dyn Fn(&Pipeline),
        (frame, contents): (&FrameInstances, &FrameContents),
        grid: TileGrid,
    ) {
        let for_each_instance = |pipeline: &Pipeline| {
            bind(pipeline);
            commands.dispatch_indirect(&frame.draws, offset_of!(Draws, instance_groups));
        };
        timestamps.pass(commands, "bin into tiles", || {
            // The last frame may still be drawing from these buffers.
            commands.barrier(DRAWING.and(COMPUTE), TRANSFER_WRITE);
            commands.zero(&self.bins, 0..grid.bin_bytes());
            commands.barrier(TRANSFER_WRITE.and(COMPUTE).and(DRAWING), COMPUTE);
            for_each_instance(&pipelines.bin);
            commands.barrier(COMPUTE, COMPUTE);
            bind(&pipelines.plan);
            commands.dispatch((grid.bins() as u32).div_ceil(GROUP_SIZE));
            commands.barrier(COMPUTE, COMPUTE);
            for_each_instance(&pipelines.sort);
        });
        timestamps.pass(commands, "shade tiles", || {
            commands.barrier(COMPUTE, COMPUTE.and(INDIRECT));
            bind(pipelines.shade(&contents.techniques));
            commands.dispatch_indirect(&self.bins, offset_of!(TileCounters, groups));
            commands.barrier(COMPUTE, DRAWING);
        });
    }

    /// Adds those patches to the light image, with the pipeline that is bound.
    pub fn draw(&self, commands: Commands) {
        commands.draw_indirect(&self.patches, &self.bins, offset_of!(TileCounters, draw));
    }
}
