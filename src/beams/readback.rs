//! Brings each frame's counters, hits and beams back to the CPU, once the host says it has finished.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use ash::prelude::VkResult;
use ash::vk;
use glam::{DVec3, Vec3};

use super::counts::whole_id;
use super::list::List;
use super::outcomes::{Log, Moment};
use super::saved_beams::PendingSave;
use super::sections::Writer;
use super::shared::{BeamMotion, BeamName, Counters, Draws, MAX_WEAPONS, NO_TARGET};
use super::simulation::{BeamCopy, FollowLog, HitLog, Operation, ReadBack, State, Transfer};
use super::weapon_table::Entry;
use super::{Beam, Config, Counts, Report, Sighting, TargetId, Timing, WeaponId};
use crate::Result;
use crate::gpu::sync::{COMPUTE, HOST_READ, TRANSFER_READ, TRANSFER_WRITE};
use crate::gpu::{Buffer, Commands, Device, PendingTimes, Timestamps, lock};

/// The timings of this many frames are kept for a host that does not take them.
const MOST_PENDING: usize = 16;

pub struct Readback {
    pub owner: u32,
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
    pub origin: DVec3,
    /// The most events that a frame has had.
    pub most_events: u64,
    /// Those that the last reports have done with.
    pub spare_copies: Vec<BeamCopy>,
    /// How many restores there have been. What the frames before the last one did has been undone.
    timeline: u64,
    /// Oldest first.
    saves: VecDeque<PendingSave>,
    /// What a restored save holds, until the next frame takes it.
    carried: Log,
}

/// What the CPU knew when it recorded a frame.
pub struct RecordedFrame {
    slot: usize,
    /// By each weapon, in all the steps so far.
    fired: Vec<u64>,
    /// Of each weapon. A volley that ripples has taken ids for beams that are not fired yet.
    next_ids: Vec<u64>,
    timeline: u64,
    carried: Log,
    /// One for each of its operations.
    moments: Vec<Moment>,
    /// The operations that have a transfer, each with its rank.
    transfers: Vec<(usize, Option<ReadBack>, Transfer)>,
    followed: Option<FollowLog>,
    /// By each renderer that has drawn it.
    drawing: Mutex<Vec<RendererWork>>,
}

pub struct RendererWork {
    pub timestamps: Arc<Timestamps>,
    pub draws_beams: bool,
    pub is_tiled: bool,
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
            most_events: 0,
            spare_copies: Vec::new(),
            timeline: 0,
            saves: VecDeque::new(),
            carried: Log::default(),
        })
    }

    /// `writer` holds the CPU's part. The save gathers all that is reported from now until its own frame.
    pub fn begin_save(&mut self, writer: Writer, weapons: &[Entry], origin: DVec3) {
        let counts = self.counts.iter().zip(weapons).map(|(&counts, entry)| Counts { fired: entry.stepped, ..counts });
        let (counts, unreported) = (counts.collect(), Log::default());
        self.saves.push_back(PendingSave { writer, counts, unreported, origin, timeline: self.timeline });
    }

    pub fn restore(&mut self, counts: &[Counts], mut unreported: Log, origin: DVec3) {
        self.counts.fill(Counts::default());
        self.counts[..counts.len()].copy_from_slice(counts);
        self.ended.fill(0);
        unreported.carry(origin);
        (self.carried, self.timeline) = (unreported, self.timeline + 1);
    }

    /// Records the copies that end a frame's simulation, and notes what that frame did.
    pub fn record(
        &mut self,
        commands: Commands,
        state: &State,
        slot: usize,
        operations: impl Iterator<Item = (Operation, Transfer)>,
        weapons: &[Entry],
        followed: Option<FollowLog>,
    ) {
        commands.copy(&state.counters, &self.counters[slot]);
        commands.barrier(COMPUTE.and(TRANSFER_WRITE), HOST_READ);

        let (mut moments, mut transfers) = (Vec::new(), Vec::new());
        for (rank, (operation, transfer)) in operations.enumerate() {
            match &operation {
                Operation::Step(_) => self.next_step += 1,
                Operation::ShiftOrigin(offset) => self.origin += offset.as_dvec3(),
                Operation::Restore(restore) => (self.next_step, self.origin) = (restore.next_step, restore.origin),
                _ => {}
            }
            moments.push(Moment { steps_done: self.next_step, origin: self.origin });
            match (operation, transfer) {
                (_, Transfer::None) => {}
                (Operation::ReadBack(read), transfer) => transfers.push((rank, Some(read), transfer)),
                (_, transfer) => transfers.push((rank, None, transfer)),
            }
        }
        self.in_flight.push_back(RecordedFrame {
            slot,
            fired: weapons.iter().map(|entry| entry.stepped).collect(),
            next_ids: weapons.iter().map(|entry| entry.fired).collect(),
            timeline: self.timeline,
            carried: std::mem::take(&mut self.carried),
            moments,
            transfers,
            followed,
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
        let mut frame = self.in_flight.pop_front()?;
        let (counters, hit_log) = (&self.counters[frame.slot].read::<Counters>()[0], &hit_logs[frame.slot]);
        let mut log = Log::read(hit_log, counters, &frame.moments, &frame.next_ids, config.step_rate);
        log.hits.splice(..0, frame.carried.hits.drain(..));
        log.events.splice(..0, frame.carried.events.drain(..));
        self.most_events = self.most_events.max(counters.events.into());

        let mut report = Report::default();
        if frame.timeline == self.timeline {
            for ((counts, &fired), &tally) in self.counts.iter_mut().zip(&frame.fired).zip(&counters.tallies) {
                counts.update(fired, tally);
            }
            self.ended.copy_from_slice(&counters.ended);
            (report.hits, report.events) = log.for_host(self.owner, origin);
            report.hits_lost = counters.hits.saturating_sub(hit_log.hits).into();
            report.events_lost = counters.events.saturating_sub(hit_log.events).into();
            report.followed = self.read_followed(&frame, config, origin);
        }
        for (rank, read, transfer) in std::mem::take(&mut frame.transfers) {
            match (read, transfer) {
                (Some(read), Transfer::ReadBack(copy)) => {
                    let beams = self.read_beams(&frame, &read, &copy, config, frame.moments[rank].origin - origin);
                    if read.is_request {
                        report.beams = Some(beams)
                    } else {
                        report.chosen.push(beams)
                    }
                    self.spare_copies.push(*copy);
                }
                (_, Transfer::Save(copies)) => report.saves.extend(self.saves.pop_front().map(|mut save| {
                    save.unreported.extend(&log, rank as u32);
                    save.finish(&copies)
                })),
                _ => {}
            }
        }
        let later_saves = self.saves.iter_mut().filter(|save| save.timeline == frame.timeline);
        later_saves.for_each(|save| save.unreported.extend(&log, u32::MAX));

        let drawing = lock(&frame.drawing);
        let timed = [&self.timestamps[frame.slot]].into_iter().chain(drawing.iter().map(|it| &*it.timestamps));
        self.pending_times.push_back(timed.filter_map(Timestamps::take).collect());
        if self.pending_times.len() > MOST_PENDING {
            self.pending_times.pop_front();
        }
        let quads = |it: &RendererWork| count_quads(&self.draws[frame.slot].read()[0], it.is_tiled);
        Some(Report { quads: drawing.iter().filter(|it| it.draws_beams).map(quads).max().unwrap_or(0), ..report })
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

    fn read_beams(
        &self,
        frame: &RecordedFrame,
        read: &ReadBack,
        copy: &BeamCopy,
        config: &Config,
        shift: DVec3,
    ) -> Vec<Beam> {
        let beam = |(&motion, name): (&BeamMotion, &BeamName)| {
            let weapon = WeaponId { owner: self.owner, index: name.weapon };
            let id = whole_id(frame.next_ids[weapon.index as usize], name.id);
            beam_of((weapon, id), name.tag, self.target_in(name.target, &read.generations), motion, config, shift)
        };
        let stored = copy.motions.read().iter().zip(copy.names.read());
        let mut beams: Vec<Beam> = stored.take(copy.count.read::<u32>()[0] as usize).map(beam).collect();
        beams.sort_unstable_by_key(|beam| (beam.weapon, beam.id));
        beams
    }

    fn read_followed(&self, frame: &RecordedFrame, config: &Config, origin: DVec3) -> Vec<Sighting> {
        let Some(log) = &frame.followed else { return Vec::new() };
        let sightings = log.read().map(|(step, thread, entry)| {
            let moment = frame.moments[frame.moments.partition_point(|it| it.steps_done <= step)];
            let shift = moment.origin - origin;
            let target = self.target_in(entry.target, &log.generations);
            Sighting {
                beam: beam_of((log.weapon, log.id), entry.tag, target, entry.motion, config, shift),
                time: moment.time(entry.last_fraction, config.step_rate),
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

fn count_quads(draws: &Draws, is_tiled: bool) -> u64 {
    let quads = |list: List| {
        let [large, followed, small, sinking] = [&draws.quads[..], &draws.followed, &draws.small, &draws.sinking]
            .map(|draws| u64::from(draws[list.index()].instance_count));
        u64::from(list.technique.quads()) * (large + followed + sinking + if is_tiled { 0 } else { small })
    };
    List::all().map(quads).sum()
}

fn moved(position: [f32; 3], shift: DVec3) -> [f32; 3] {
    (Vec3::from(position).as_dvec3() + shift).as_vec3().into()
}
