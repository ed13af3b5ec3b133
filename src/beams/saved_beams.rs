//! The part of a save that only the GPU knows: the beams, their trails and impacts, the counts, and the hits that the
//! host had yet to hear of.

use bytemuck::{Pod, Zeroable, cast_slice};
use glam::DVec3;

use super::outcomes::{Entry, Log};
use super::sections::{MOST_COUNTED, Reader, Writer, intact};
use super::shared::{
    ALIVE, BeamExtras, BeamLinks, BeamMotion, BeamRecord, Counters, DispatchCommand, GROUP_SIZE, ImpactState, NO_TRAIL,
    TrailHistory,
};
use super::simulation::Arrays;
use super::target_table::TARGET_ROWS;
use super::{Config, Counts};
use crate::Result;
use crate::error::require;
use crate::gpu::{Buffer, groups_in_a_row};

/// A save that has been asked for, and that waits for its frame.
pub struct PendingSave {
    /// It holds the CPU's part already.
    pub writer: Writer,
    /// Of each weapon: the last counts that were reported, but with all that has been fired.
    pub counts: Vec<Counts>,
    pub unreported: Log,
    pub origin: DVec3,
    /// How many restores came before it.
    pub timeline: u64,
}

pub struct SavedBeams {
    pub arrays: Arrays<Vec<u8>>,
    pub counts: Vec<Counts>,
    /// From the origin of that time.
    pub unreported: Log,
}

impl PendingSave {
    pub fn finish(mut self, copies: &Arrays<Buffer>) -> Vec<u8> {
        let (writer, counters) = (&mut self.writer, &copies.counters.read::<Counters>()[0]);
        let ended = self.counts.iter_mut().zip(counters.tallies).map(|(counts, tally)| {
            counts.update(counts.fired, tally);
            [counts.fired, counts.hit, counts.expired, counts.removed, counts.trails_lost, counts.impacts_lost]
        });
        writer.put(&Vec::from_iter(ended));
        let live = counters.beams as usize;
        writer.put(&copies.motions.read::<BeamMotion>()[..live]);
        writer.put(&copies.links.read::<BeamLinks>()[..live]);
        writer.put(&copies.records.read::<BeamRecord>()[..live]);
        writer.put(&copies.extras.read::<BeamExtras>()[..live]);
        put_pool(writer, copies.trails.read(), |trail: &TrailHistory| trail.newest != 0);
        put_pool(writer, copies.impacts.read(), |impact: &ImpactState| impact.used != 0);
        writer.put(&counters.trail_demand[..self.counts.len()]);
        self.unreported.carry(-self.origin);
        writer.put(&self.unreported.hits);
        writer.put(&self.unreported.events);
        self.writer.finish()
    }
}

impl SavedBeams {
    pub fn read(reader: &mut Reader, config: &Config, weapons: usize) -> Result<Self> {
        let ended: Vec<[u64; 6]> = reader.take()?;
        let (motions, links): (Vec<BeamMotion>, Vec<BeamLinks>) = (reader.take()?, reader.take()?);
        let (records, extras): (Vec<BeamRecord>, Vec<BeamExtras>) = (reader.take()?, reader.take()?);
        let live = motions.len();
        require(
            live <= config.capacity as usize,
            "capacity",
            &format!("at least {live}, to hold the beams of this save"),
        )?;

        let is_known = |weapon: u32, row: u32| (weapon as usize) < weapons && row < TARGET_ROWS;
        let trails = take_pool(reader, config.trail_entries(), |it: &TrailHistory| is_known(it.weapon, 0))?;
        let impacts = take_pool(reader, config.impact_entries(), |it: &ImpactState| is_known(it.weapon, it.target))?;
        let trail_demand: Vec<u32> = reader.take()?;
        let unreported = Log { hits: reader.take()?, events: reader.take()? };
        intact(
            [links.len(), records.len(), extras.len()] == [live; 3]
                && [ended.len(), trail_demand.len()] == [weapons; 2],
        )?;
        intact(
            links.iter().all(|it| {
                is_known(it.weapon, it.target) && (it.trail == NO_TRAIL || it.trail < config.trail_entries())
            }),
        )?;
        intact(records.iter().all(|it| it.fate == ALIVE) && ended.as_flattened().iter().all(|&it| it < MOST_COUNTED))?;
        intact(unreported.hits.iter().chain(&unreported.events).all(|it: &Entry| is_known(it.weapon, it.row)))?;

        let counts_of = |[fired, hit, expired, removed, trails_lost, impacts_lost]: [u64; 6]| Counts {
            fired,
            hit,
            expired,
            removed,
            trails_lost,
            impacts_lost,
            ..Counts::default()
        };
        let mut counts = Vec::from_iter(ended.into_iter().map(counts_of));
        links.iter().for_each(|it| counts[it.weapon as usize].alive += 1);
        let mut counters = counters_for(live as u32);
        for (weapon, counts) in counts.iter_mut().enumerate() {
            (counters.tallies[weapon], counters.trail_demand[weapon]) = (counts.tally(), trail_demand[weapon]);
            counts.update(counts.fired, counts.tally());
        }
        let arrays = Arrays {
            counters: cast_slice(&[counters]).into(),
            motions: cast_slice(&motions).into(),
            links: cast_slice(&links).into(),
            records: cast_slice(&records).into(),
            extras: cast_slice(&extras).into(),
            trails: cast_slice(&trails).into(),
            impacts: cast_slice(&impacts).into(),
        };
        Ok(Self { arrays, counts, unreported })
    }
}

/// As `count.comp` leaves them for this many beams.
fn counters_for(beams: u32) -> Counters {
    let groups = beams.div_ceil(GROUP_SIZE);
    let x = groups_in_a_row(groups);
    let groups = DispatchCommand { x, y: groups.div_ceil(x.max(1)), z: 1 };
    Counters { beams, beam_groups: groups, drawn: beams, drawn_groups: groups, ..Counters::zeroed() }
}

/// Only the entries that are in use, with their places.
fn put_pool<T: Pod>(writer: &mut Writer, pool: &[T], is_used: fn(&T) -> bool) {
    let (places, entries): (Vec<u32>, Vec<T>) =
        (0..).zip(pool).filter(|(_, it)| is_used(it)).map(|(at, it)| (at, *it)).unzip();
    writer.put(&places);
    writer.put(&entries);
}

fn take_pool<T: Pod>(reader: &mut Reader, size: u32, is_valid: impl Fn(&T) -> bool) -> Result<Vec<T>> {
    let mut pool = vec![T::zeroed(); size as usize];
    for (place, entry) in reader.take::<u32>()?.into_iter().zip(reader.take()?) {
        intact(place < size && is_valid(&entry))?;
        pool[place as usize] = entry;
    }
    Ok(pool)
}
