//! Which queues to use. It is pure, so that it can be tested on the tables of GPUs that are not here.

use ash::vk::QueueFlags;

#[derive(Clone, Copy, Debug)]
pub struct Family {
    pub flags: QueueFlags,
    pub count: u32,
    pub timestamp_bits: u32,
    /// Whether it can present to the window; true when there is no window.
    pub presents: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct QueueIndex {
    pub family: u32,
    pub index: u32,
}

/// A queue that draws, computes and presents, and another for the simulation if there is one.
pub fn choose(families: &[Family]) -> Option<(QueueIndex, Option<QueueIndex>)> {
    let computing = || (0..).zip(families).filter(|(_, family)| family.flags.contains(QueueFlags::COMPUTE));
    let draws = |family: &Family| family.flags.contains(QueueFlags::GRAPHICS);
    let (graphics, main) = computing().find(|(_, family)| draws(family) && family.presents)?;

    // A compute-only family is the hardware's own asynchronous queue, so it is the first choice.
    let other_family = computing().filter(|(index, _)| *index != graphics).min_by_key(|(_, family)| draws(family));
    let second_queue = (main.count > 1).then_some(QueueIndex { family: graphics, index: 1 });
    let compute = other_family.map(|(family, _)| QueueIndex { family, index: 0 }).or(second_queue);
    Some((QueueIndex { family: graphics, index: 0 }, compute))
}
