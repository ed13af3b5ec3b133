//! The bytes of a save: a name, a version, a run of sections, and a CRC-32 of all that. A section is its length
//! in bytes and then an array, laid out as in memory. Every platform that has Vulkan 1.2 is little-endian.

use bytemuck::Pod;

use crate::error::require;
use crate::{Error, Result};

const NAME: &[u8] = b"homing-beams";

/// Raise it with any change to what is saved, the shaders' structs included.
const VERSION: u32 = 2;

pub struct Writer(Vec<u8>);

pub struct Reader<'a>(&'a [u8]);

impl Writer {
    pub fn new() -> Self {
        Self([NAME, &VERSION.to_le_bytes()].concat())
    }

    pub fn put<T: Pod>(&mut self, items: &[T]) {
        self.0.extend((size_of_val(items) as u64).to_le_bytes());
        self.0.extend(bytemuck::cast_slice(items));
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.0.extend(crc32fast::hash(&self.0).to_le_bytes());
        self.0
    }
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<Self> {
        require(bytes.starts_with(NAME), "saved", "one of `Report::saves`, and these bytes are something else")?;
        let (version, rest) = bytes[NAME.len()..].split_first_chunk().ok_or_else(damaged)?;
        let version = u32::from_le_bytes(*version);
        require(version == VERSION, "saved", &format!("of version {VERSION}, and not {version}"))?;
        let (sections, checksum) = rest.split_last_chunk().ok_or_else(damaged)?;
        intact(crc32fast::hash(&bytes[..bytes.len() - checksum.len()]).to_le_bytes() == *checksum)?;
        Ok(Self(sections))
    }

    pub fn take<T: Pod>(&mut self) -> Result<Vec<T>> {
        let (length, rest) = self.0.split_first_chunk().ok_or_else(damaged)?;
        let (section, rest) = rest.split_at_checked(u64::from_le_bytes(*length) as usize).ok_or_else(damaged)?;
        self.0 = rest;
        intact(section.len().is_multiple_of(size_of::<T>())).map(|()| bytemuck::pod_collect_to_vec(section))
    }

    pub fn take_one<T: Pod>(&mut self) -> Result<T> {
        self.take()?.pop().ok_or_else(damaged)
    }
}

/// The checksum finds accidents. But a save comes from a file, so whatever is used as an index is checked too.
pub fn intact(holds: bool) -> Result<()> {
    if holds { Ok(()) } else { Err(damaged()) }
}

/// No counter gets this far, so one that is below it cannot overflow.
pub const MOST_COUNTED: u64 = 1 << 56;

fn damaged() -> Error {
    Error::Invalid { name: "saved", wanted: "whole, and these bytes are damaged or cut short".to_owned() }
}
