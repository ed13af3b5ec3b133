//! Hits and events, on their way from the GPU's log to a report or into a save.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3};

use super::counts::whole_id;
use super::shared::{Counters, HitContact, HitMotion, HitName, NO_TARGET};
use super::simulation::HitLog;
use super::{Event, EventKind, Hit, TargetId, WeaponId};

#[derive(Clone, Default)]
pub struct Log {
    pub hits: Vec<Entry>,
    pub events: Vec<Entry>,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Entry {
    time: f64,
    /// From the first origin.
    position: [f64; 3],
    beam: u64,
    velocity: [f32; 3],
    normal: [f32; 3],
    kind: u32,
    pub weapon: u32,
    tag: u32,
    pub row: u32,
    generation: u32,
    /// Its rank among its frame's operations.
    operation: u32,
}

/// The state of the world once an operation is over.
#[derive(Clone, Copy)]
pub struct Moment {
    pub steps_done: u64,
    pub origin: DVec3,
}

impl Moment {
    /// Of a fraction of the last step.
    pub fn time(self, fraction: f32, step_rate: f64) -> f64 {
        (self.steps_done as f64 - 1.0 + f64::from(fraction)) / step_rate
    }
}

impl Log {
    /// Of a frame that has finished, with a moment for each of its operations and the next id of each weapon.
    pub fn read(log: &HitLog, counters: &Counters, moments: &[Moment], next_ids: &[u64], step_rate: f64) -> Self {
        let read = |first: u32, count: u32| {
            let all = log.motions.read().iter().zip(log.names.read()).zip(log.contacts.read());
            let mut entries = Vec::from_iter(all.skip(first as usize).take(count as usize).filter_map(
                |((motion, name), contact)| {
                    let (HitMotion { position, velocity }, HitName { id, tag, weapon, target: row, generation }) =
                        (*motion, *name);
                    let HitContact { operation, fraction, normal, kind } = *contact;
                    let (moment, beam) =
                        (moments.get(operation as usize)?, whole_id(*next_ids.get(weapon as usize)?, id));
                    let (time, position) =
                        (moment.time(fraction, step_rate), Vec3::from(position).as_dvec3() + moment.origin);
                    Some(Entry {
                        time,
                        position: position.into(),
                        beam,
                        velocity,
                        normal,
                        kind,
                        weapon,
                        tag,
                        row,
                        generation,
                        operation,
                    })
                },
            ));
            // Threads log them in any order, but each logs its own beam's in the right one.
            entries.sort_by(|a, b| a.time.total_cmp(&b.time).then((a.weapon, a.beam).cmp(&(b.weapon, b.beam))));
            entries
        };
        Self { hits: read(0, counters.hits.min(log.hits)), events: read(log.hits, counters.events.min(log.events)) }
    }

    /// Adds what `other` has from before this operation of its frame.
    pub fn extend(&mut self, other: &Self, operation: u32) {
        self.hits.extend(other.hits.iter().filter(|it| it.operation < operation));
        self.events.extend(other.events.iter().filter(|it| it.operation < operation));
    }

    /// Moves them all, and makes them part of the first operation of whatever frame they join.
    pub fn carry(&mut self, offset: DVec3) {
        for entry in self.hits.iter_mut().chain(&mut self.events) {
            (entry.position, entry.operation) = ((DVec3::from(entry.position) + offset).into(), 0);
        }
    }

    /// With handles of this `owner`, and positions from this `origin`.
    pub fn for_host(&self, owner: u32, origin: DVec3) -> (Vec<Hit>, Vec<Event>) {
        let event =
            |&Entry { time, position, beam, velocity, normal, kind, weapon, tag, row, generation, .. }: &Entry| {
                let kind = EventKind::ALL.into_iter().find(|it| it.for_shaders() == kind)?;
                let (weapon, position) =
                    (WeaponId { owner, index: weapon }, (DVec3::from(position) - origin).as_vec3().into());
                let target = (row != NO_TARGET).then_some(TargetId { owner, row, generation });
                Some(Event { kind, weapon, beam, tag, target, time, position, velocity, normal })
            };
        let hit = |Event { weapon, beam, tag, target, time, position, velocity, normal, .. }| {
            Some(Hit { weapon, beam, tag, target: target?, time, position, velocity, normal })
        };
        (self.hits.iter().filter_map(event).filter_map(hit).collect(), self.events.iter().filter_map(event).collect())
    }
}
