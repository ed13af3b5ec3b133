//! Brings each frame's counters, hits and beams back to the CPU, once the host says it has finished.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use ash::prelude::VkResult;
use ash::vk;
use glam::{DVec3, Vec3};

use super::counts::whole_id;
use super::shared::{
    BeamLinks, BeamMotion, BeamRecord, Counters, Draws, HitContact, HitMotion, HitName, MAX_WEAPONS, NO_TARGET,
};
use super::simulation::{FollowLog, HitLog, Operation, State};
use super::weapon_table::Entry;
use super::{Beam, Config, Counts, Hit, Report, Sighting, TargetId, Technique, Timing, WeaponId};
use crate::Result;
use crate::gpu::sync::{COMPUTE, HOST_READ, TRANSFER_READ, TRANSFER_WRITE};
use crate::gpu::{Buffer, Commands, Device, PendingTimes, Timestamps, lock};

/// The timings of this many frames are kept for a host that does not take them.
const MOST_PENDING: usize = 16;

pub struct Readback {
    owner: u32,
    /// For each weapon, as of the last frame collected.
    pub counts: Vec<Counts>,
    /// For each weapon, the beams that had ended in the last step that was reported. They are drawn until the next.
    pub ended: Vec<u32>,
    /// Each frame in flight has its own timestamps, and its own copy of the counters.
    pub timestamps: Vec<Timestamps>,
    /// Of the frames that have been reported, oldest first.
    pending_times: VecDeque<Vec<PendingTimes>>,
    counters: Vec<Buffer>,
    draws: Vec<Buffer>,
    /// Oldest first.
    pub in_flight: VecDeque<RecordedFrame>,
    /// The step and the origin that the frames recorded so far leave the GPU at.
    pub next_step: u64,
    origin: DVec3,
}

/// What the CPU knew when it recorded a frame.
pub struct RecordedFrame {
    slot: usize,
    /// By each weapon, in all the steps so far.
    fired: Vec<u64>,
    /// Of each weapon. A volley that ripples has taken ids for beams that are not fired yet.
    next_ids: Vec<u64>,
    first_step: u64,
    /// The origin during each of its steps, and at its end.
    origins: Vec<DVec3>,
    last_origin: DVec3,
    copies: Copies,
    /// By each renderer that has drawn it.
    drawing: Mutex<Vec<RendererWork>>,
}

/// What a frame brings back only if it is asked to.
pub struct Copies {
    pub beams: Option<BeamCopy>,
    pub followed: Option<FollowLog>,
}

pub struct RendererWork {
    pub timestamps: Arc<Timestamps>,
    pub draws_beams: bool,
    pub is_tiled: bool,
}

/// Room for a copy of the live beams.
pub struct BeamCopy {
    motions: Buffer,
    links: Buffer,
    records: Buffer,
    /// Of each row of the target table.
    generations: Vec<u32>,
}

impl Readback {
    pub fn new(device: &Arc<Device>, config: &Config, owner: u32) -> Result<Self> {
        Ok(Self {
            owner,
            counts: vec![Counts::default(); MAX_WEAPONS as usize],
            ended: vec![0; MAX_WEAPONS as usize],
            timestamps: config
                .per_frame(|slot| Timestamps::new(device, &format!("compute times {slot}"), config.timings))?,
            counters: config.per_frame(|slot| {
                Buffer::readback(device, &format!("counters readback {slot}"), size_of::<Counters>())
            })?,
            draws: config
                .per_frame(|slot| Buffer::readback(device, &format!("draws readback {slot}"), size_of::<Draws>()))?,
            pending_times: VecDeque::new(),
            in_flight: VecDeque::new(),
            next_step: config.first_step,
            origin: DVec3::ZERO,
        })
    }

    /// Records the copies that end a frame's simulation, and notes what that frame did.
    pub fn record(
        &mut self,
        commands: Commands,
        state: &State,
        slot: usize,
        operations: &[Operation],
        weapons: &[Entry],
        copies: Copies,
    ) {
        commands.copy(&state.counters, &self.counters[slot]);
        if let Some(copy) = &copies.beams {
            commands.copy(&state.motions, &copy.motions);
            commands.copy(&state.links, &copy.links);
            commands.copy(&state.records, &copy.records);
        }
        commands.barrier(COMPUTE.and(TRANSFER_WRITE), HOST_READ);

        let mut origins = Vec::new();
        for operation in operations {
            match operation {
                Operation::Step(_) => origins.push(self.origin),
                Operation::ShiftOrigin(offset) => self.origin += offset.as_dvec3(),
                _ => {}
            }
        }
        let first_step = self.next_step;
        self.next_step += origins.len() as u64;
        self.in_flight.push_back(RecordedFrame {
            slot,
            fired: weapons.iter().map(|entry| entry.stepped).collect(),
            next_ids: weapons.iter().map(|entry| entry.fired).collect(),
            first_step,
            origins,
            last_origin: self.origin,
            copies,
            drawing: Mutex::default(),
        });
    }

    /// Records the copy of a frame's draws, once they have been counted.
    pub fn record_draws(&self, commands: Commands, draws: &Buffer, slot: usize) {
        commands.barrier(COMPUTE, TRANSFER_READ);
        commands.copy(draws, &self.draws[slot]);
        commands.barrier(TRANSFER_WRITE, HOST_READ);
    }

    /// Adds a renderer's work to the report of the frame that was recorded last.
    pub fn also_report(&self, drawing: RendererWork) {
        self.in_flight.back().inspect(|frame| lock(&frame.drawing).push(drawing));
    }

    /// Reads the oldest frame, which the GPU has finished. `origin` is the host's present one.
    pub fn collect(&mut self, hit_logs: &[HitLog], config: &Config, origin: DVec3) -> Option<Report> {
        let frame = self.in_flight.pop_front()?;
        let counters = &self.counters[frame.slot].read::<Counters>()[0];
        let hits_before: u64 = self.counts.iter().map(|counts| counts.hit).sum();
        for ((counts, &fired), &tally) in self.counts.iter_mut().zip(&frame.fired).zip(&counters.tallies) {
            counts.update(fired, tally);
        }
        self.ended.copy_from_slice(&counters.ended);
        let hits_since = self.counts.iter().map(|counts| counts.hit).sum::<u64>() - hits_before;

        let hits = self.read_hits(&frame, &hit_logs[frame.slot], counters.hits as usize, config, origin);
        let shift = frame.last_origin - origin;
        let drawing = lock(&frame.drawing);
        let timed = [&self.timestamps[frame.slot]].into_iter().chain(drawing.iter().map(|it| &*it.timestamps));
        self.pending_times.push_back(timed.filter_map(Timestamps::take).collect());
        if self.pending_times.len() > MOST_PENDING {
            self.pending_times.pop_front();
        }
        Some(Report {
            hits_lost: hits_since.saturating_sub(hits.len() as u64),
            hits,
            quads: drawing
                .iter()
                .filter(|it| it.draws_beams)
                .map(|it| count_quads(&self.draws[frame.slot].read()[0], it.is_tiled))
                .max()
                .unwrap_or(0),
            followed: self.read_followed(&frame, config, origin),
            beams: frame
                .copies
                .beams
                .as_ref()
                .map(|copy| self.read_beams(&frame, copy, counters.beams as usize, config, shift)),
        })
    }

    pub fn take_timings(&mut self) -> Option<Vec<Timing>> {
        let passes = match self.pending_times.front()?.iter().map(PendingTimes::read).collect::<VkResult<Vec<_>>>() {
            Err(vk::Result::NOT_READY) => return None,
            // Any other error is the device's, which the host's next submit reports.
            passes => passes.unwrap_or_default(),
        };
        self.pending_times.pop_front();
        Some(passes.into_iter().flatten().map(Timing::new).collect())
    }

    fn read_hits(&self, frame: &RecordedFrame, log: &HitLog, count: usize, config: &Config, origin: DVec3) -> Vec<Hit> {
        let hit = |((motion, name), contact): ((&HitMotion, &HitName), &HitContact)| {
            let weapon = WeaponId { owner: self.owner, index: name.weapon };
            let nth_step = contact.step.wrapping_sub(frame.first_step as u32);
            Some(Hit {
                weapon,
                beam: whole_id(frame.next_ids[weapon.index as usize], name.id),
                tag: name.tag,
                target: TargetId { owner: self.owner, row: name.target, generation: name.generation },
                time: ((frame.first_step + u64::from(nth_step)) as f64 + f64::from(contact.fraction))
                    / config.step_rate,
                position: moved(motion.position, frame.origins.get(nth_step as usize)? - origin),
                velocity: motion.velocity,
                normal: contact.normal,
            })
        };
        let logged = log.motions.read().iter().zip(log.names.read()).zip(log.contacts.read());
        let mut hits: Vec<Hit> = logged.take(count).filter_map(hit).collect();
        // Threads log them in any order.
        hits.sort_unstable_by(|a, b| a.time.total_cmp(&b.time).then((a.weapon, a.beam).cmp(&(b.weapon, b.beam))));
        hits
    }

    fn read_beams(
        &self,
        frame: &RecordedFrame,
        copy: &BeamCopy,
        count: usize,
        config: &Config,
        shift: DVec3,
    ) -> Vec<Beam> {
        let beam = |((&motion, links), record): ((&BeamMotion, &BeamLinks), &BeamRecord)| {
            let weapon = WeaponId { owner: self.owner, index: links.weapon };
            let id = whole_id(frame.next_ids[weapon.index as usize], record.id);
            beam_of((weapon, id), record.tag, self.target_in(links.target, &copy.generations), motion, config, shift)
        };
        let stored = copy.motions.read().iter().zip(copy.links.read()).zip(copy.records.read());
        let mut beams: Vec<Beam> = stored.take(count).map(beam).collect();
        beams.sort_unstable_by_key(|beam| (beam.weapon, beam.id));
        beams
    }

    fn read_followed(&self, frame: &RecordedFrame, config: &Config, origin: DVec3) -> Vec<Sighting> {
        let Some(log) = &frame.copies.followed else { return Vec::new() };
        let sightings = log.read().map(|(step, thread, entry)| {
            let shift = frame.origins[(step - frame.first_step) as usize] - origin;
            let target = self.target_in(entry.target, &log.generations);
            Sighting {
                beam: beam_of((log.weapon, log.id), entry.tag, target, entry.motion, config, shift),
                time: (step as f64 + f64::from(entry.last_fraction)) / config.step_rate,
                has_ended: entry.has_ended != 0,
                has_hit: entry.has_hit != 0,
                thread,
            }
        });
        sightings.collect()
    }

    fn target_in(&self, row: u32, generations: &[u32]) -> Option<TargetId> {
        let generation = generations.get(row as usize).filter(|_| row != NO_TARGET);
        generation.map(|&generation| TargetId { owner: self.owner, row, generation })
    }
}

fn beam_of(
    (weapon, id): (WeaponId, u64),
    tag: u32,
    target: Option<TargetId>,
    motion: BeamMotion,
    config: &Config,
    shift: DVec3,
) -> Beam {
    let BeamMotion { position, age_in_steps, velocity, lifetime } = motion;
    let age = (f64::from(age_in_steps) * config.dt()) as f32;
    Beam { weapon, id, tag, target, age, lifetime, position: moved(position, shift), velocity }
}

impl BeamCopy {
    pub fn new(device: &Arc<Device>, beams: u32, generations: Vec<u32>) -> Result<Self> {
        let buffer = |bytes: usize| Buffer::readback(device, "beam readback", beams as usize * bytes);
        let (motions, links) = (buffer(size_of::<BeamMotion>())?, buffer(size_of::<BeamLinks>())?);
        Ok(Self { motions, links, records: buffer(size_of::<BeamRecord>())?, generations })
    }
}

fn count_quads(draws: &Draws, is_tiled: bool) -> u64 {
    let quads = |&technique: &Technique| {
        let [large, followed, small, sinking] = [&draws.quads[..], &draws.followed, &draws.small, &draws.sinking]
            .map(|draws| u64::from(draws[technique as usize].instance_count));
        u64::from(technique.quads()) * (large + followed + sinking + if is_tiled { 0 } else { small })
    };
    Technique::ALL.iter().map(quads).sum()
}

fn moved(position: [f32; 3], shift: DVec3) -> [f32; 3] {
    (Vec3::from(position).as_dvec3() + shift).as_vec3().into()
}
