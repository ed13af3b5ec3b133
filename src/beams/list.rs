//! A frame's beams lie in lists, each of which one pipeline draws.

use super::shared::{DrawCommand, MAX_LISTS};
use super::{Appearance, Technique};

#[derive(Clone, Copy, PartialEq)]
pub struct List {
    pub technique: Technique,
    /// Whether its beams have an opacity, or only glow.
    pub is_matter: bool,
}

const _: () = assert!(List::COUNT <= MAX_LISTS);

impl List {
    pub const COUNT: u32 = 2 * Technique::ALL.len() as u32;

    pub fn all() -> impl Iterator<Item = Self> {
        Technique::ALL.iter().flat_map(|&technique| [false, true].map(|is_matter| Self { technique, is_matter }))
    }

    pub fn of(appearance: &Appearance) -> Self {
        Self { technique: appearance.technique, is_matter: appearance.opacity > 0.0 }
    }

    pub fn index(self) -> usize {
        2 * self.technique as usize + usize::from(self.is_matter)
    }

    /// Where its command lies, given the offset of one of the arrays in `Draws`.
    pub fn draw_offset(self, array: usize) -> usize {
        array + self.index() * size_of::<DrawCommand>()
    }
}
