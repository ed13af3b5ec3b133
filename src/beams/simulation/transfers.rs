//! The memory through which a read-back, a save or a restore passes. It belongs to one frame.

use std::sync::Arc;

use ash::vk::BufferUsageFlags as Usage;

use super::arrays::Arrays;
use super::{Operation, State};
use crate::beams::shared::{BeamExtras, BeamLinks, BeamMotion, BeamName, BeamRecord, commands};
use crate::gpu::{Buffer, DescriptorSet, Device};
use crate::{MemoryLocation, Result};

/// Each operation has one.
pub enum Transfer {
    None,
    ReadBack(Box<BeamCopy>),
    Save(Box<Arrays<Buffer>>),
    Restore(Box<Arrays<Buffer>>),
}

/// Room for a copy of some beams, and what `command.comp` needs to write there.
pub struct BeamCopy {
    pub count: Buffer,
    pub motions: Buffer,
    pub names: Buffer,
    pub set: DescriptorSet,
}

impl Transfer {
    /// No more than `alive` beams are alive. A radar reads back in every frame, so it takes one of the `spare` copies if it can.
    pub fn new(operation: &Operation, state: &State, alive: u32, spare: &mut Vec<BeamCopy>) -> Result<Self> {
        let device = &state.counters.raw.device;
        Ok(match operation {
            Operation::ReadBack(read) => {
                let bytes = read.most as usize * size_of::<BeamMotion>();
                let fitting = (0..spare.len()).filter(|&nth| spare[nth].motions.size >= bytes);
                let smallest = fitting.min_by_key(|&nth| spare[nth].motions.size).map(|nth| spare.swap_remove(nth));
                let room = (bytes + bytes / 2).min(state.motions.size).max(bytes) / size_of::<BeamMotion>();
                Self::ReadBack(Box::new(smallest.map_or_else(|| BeamCopy::new(device, state, room), Ok)?))
            }
            Operation::Save => {
                let beams = alive as usize;
                let sizes = Arrays {
                    counters: state.counters.size,
                    motions: beams * size_of::<BeamMotion>(),
                    links: beams * size_of::<BeamLinks>(),
                    records: beams * size_of::<BeamRecord>(),
                    extras: beams * size_of::<BeamExtras>(),
                    trails: state.trails.size,
                    impacts: state.impacts.size,
                };
                Self::Save(Box::new(sizes.try_map(|&bytes| Buffer::readback(device, "save", bytes))?))
            }
            Operation::Restore(restore) => Self::Restore(Box::new(restore.arrays.try_map(|bytes| {
                let mut buffer =
                    Buffer::new(device, "restore", bytes.len(), Usage::TRANSFER_SRC, MemoryLocation::Upload)?;
                buffer.write(0, bytes);
                Ok(buffer)
            })?)),
            _ => Self::None,
        })
    }
}

impl BeamCopy {
    pub fn new(device: &Arc<Device>, state: &State, room: usize) -> Result<Self> {
        let array =
            |name, bytes| Buffer::new(device, name, room * bytes, Usage::STORAGE_BUFFER, MemoryLocation::Readback);
        let (motions, names) =
            (array("copied motions", size_of::<BeamMotion>())?, array("copied names", size_of::<BeamName>())?);
        let set = DescriptorSet::new(device, "command", commands::LAYOUT)?;
        let State { counters, links, records, deaths, copied, .. } = state;
        let (copied_motions, copied_names) = (&motions, &names);
        let bindings = commands::Bindings {
            counters,
            motions: &state.motions,
            links,
            records,
            deaths,
            copied,
            copied_motions,
            copied_names,
        };
        set.write(bindings.list());
        Ok(Self { count: Buffer::readback(device, "copied count", size_of::<u32>())?, motions, names, set })
    }
}
