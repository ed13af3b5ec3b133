//! The calls that make up a frame, and the checks that they come in order.

use ash::vk;

use super::checked_view::CheckedView;
use super::instances::{FrameContents, ShownTime};
use super::list::List;
use super::set_aside::SetAside;
use super::shared::{MAX_LISTS, MAX_VIEWS};
use super::simulation::{FollowLog, Operation, Simulation, Transfer};
use super::weapon_table::Entry;
use super::{Beams, Instances, Report, Selection, SmallBeams, Timing, View, WeaponId};
use crate::error::check;
use crate::gpu::{Commands, pixels_of};
use crate::{Error, Result};

/// A frame that could have up to this many events gets room for them all.
const SURE_EVENTS: u64 = 1 << 20;

/// How far the present frame has got.
pub enum Progress {
    Idle,
    Begun,
    Simulated {
        /// The weapon of the beam that it follows.
        followed: Option<WeaponId>,
        /// For each weapon, upper bounds on the beams that it has alive, and on those that it draws.
        most: Vec<(u64, u64)>,
    },
    Written(FrameContents),
}

impl Beams {
    /// Starts a frame, and returns the report of the one *F* frames back, where *F* is
    /// [`Config::frames_in_flight`](crate::Config#structfield.frames_in_flight). The report is empty if
    /// there is no such frame, or if it has been reported already.
    ///
    /// A frame that never reaches [`Self::cmd_simulate`] does not count, so you can give up on one,
    /// as when the swapchain is out of date.
    ///
    /// # Safety
    /// The GPU has finished all the work of the frame *F* frames back, compute and drawing alike,
    /// and the CPU has waited for that.
    #[must_use = "each hit is reported only once"]
    pub unsafe fn begin_frame(&mut self) -> Report {
        let is_slot_taken = self.readback.in_flight.len() == self.config.frames_in_flight as usize;
        // SAFETY: with this many in flight, the oldest is the one that the caller has waited for.
        let report = if is_slot_taken { unsafe { self.collect() } } else { None };
        self.progress = Progress::Begun;
        report.unwrap_or_default()
    }

    /// Returns the report of the oldest frame that has not been reported, if there is one. Use it to
    /// get a report sooner than [`Self::begin_frame`] would give it, and for the last frames of a run.
    ///
    /// # Safety
    /// The GPU has finished all the work of that frame, and the CPU has waited for that.
    #[must_use = "each hit is reported only once"]
    pub unsafe fn collect(&mut self) -> Option<Report> {
        self.readback.collect(&self.simulation.hit_logs, &self.config, self.origin)
    }

    /// Returns the timings of the oldest frame that has been reported, once the driver has them. Some
    /// drivers are late, and this never waits, so call it until it returns `None`, and again in the
    /// next frame. Each frame's come once and in order. Those of the last 16 frames are kept.
    ///
    /// They are those of these passes that the frame had: `simulate`, `write instances`, `write trails`,
    /// `write sparks` and `find lights`, and then for each renderer `draw beams`, `draw trails` and `draw sparks`. Without
    /// [`time_draws`](crate::Attachments#structfield.time_draws), those three are one, `draw light`. Each round of the
    /// [tiles](crate::SmallBeams) adds `bin into tiles`, `shade tiles` and `draw tiles` or, for trails, `bin trails`,
    /// `shade trails` and `draw trail tiles`. So a name can come more than once. What goes into your own render pass is yours to time.
    pub fn take_timings(&mut self) -> Option<Vec<Timing>> {
        self.readback.take_timings()
    }

    /// Records all the steps, shifts and commands since the last frame. Call it once in each frame, even if
    /// there are none.
    ///
    /// # Safety
    /// `commands` is recording, outside a render pass, for a queue that computes. It will be
    /// submitted once, after the compute work of the frame before, and to the same queue. To change
    /// queues, wait for the old one first.
    pub unsafe fn cmd_simulate(&mut self, commands: vk::CommandBuffer) -> Result<()> {
        let Progress::Begun = self.progress else {
            return Err(Error::OutOfOrder("call `cmd_simulate` once after each `begin_frame`"));
        };
        let slot = (self.frames_recorded % u64::from(self.config.frames_in_flight)) as usize;
        let request = self.wants_readback.then(|| self.read_back(&Selection::default(), true));
        let (transfers, log) = self.allocate(slot, request.as_ref())?;

        // Nothing fails from here on.
        let most = self
            .each_unaccounted()
            .zip(&self.readback.ended)
            .map(|((_, alive), &ended)| (alive, alive + u64::from(ended)));
        self.progress = Progress::Simulated { followed: log.as_ref().map(|log| log.weapon), most: most.collect() };
        self.wants_readback = false;
        self.frames_recorded += 1;
        let operations = Vec::from_iter(self.operations.drain(..).chain(request));
        let commands = Commands { device: &self.pipelines.device, raw: commands };
        let timestamps = &self.readback.timestamps[slot];
        timestamps.reset();
        timestamps.pass(commands, "simulate", || {
            self.simulation.record(commands, &self.config, slot, &operations, &transfers, log.as_ref());
        });
        let operations = operations.into_iter().zip(transfers);
        self.readback.record(commands, &self.simulation.state, slot, operations, &self.weapons.entries, log);
        self.weapons.entries.iter_mut().for_each(|entry| entry.most_events = (false, 0));
        Ok(())
    }

    /// All the memory that the next frame needs: a transfer for each operation, and the log of a followed beam.
    fn allocate(&mut self, slot: usize, last: Option<&Operation>) -> Result<(Vec<Transfer>, Option<FollowLog>)> {
        self.simulation.make_room_in_log(&self.config, slot, self.most_hits(), self.most_events())?;
        let (alive, mut spare) = (self.most_alive(), std::mem::take(&mut self.readback.spare_copies));
        let Simulation { follower, state, .. } = &self.simulation;
        let transfers = self.operations.iter().chain(last).map(|it| Transfer::new(it, state, alive, &mut spare));
        let log = |beam| follower.begin(state, slot, &self.operations, beam, self.targets.generations());
        Ok((transfers.collect::<Result<_>>()?, self.followed_once_fired().map(log).transpose()?))
    }

    /// Records the copy of what this frame shows, which is all that drawing reads. Leave it out of a
    /// frame that draws nothing.
    ///
    /// `lag` is how far the picture is behind the end of the last step, from 0 to 1 steps. Beams are
    /// drawn that far back along their paths, so that they move smoothly at any frame rate, and
    /// those that end later in that step are still drawn.
    ///
    /// `views` are all that will be drawn in this frame, from 1 to 8. A beam that none of them sees is left out.
    ///
    /// # Safety
    /// `commands` is recording, outside a render pass. It runs after this frame's
    /// [`Self::cmd_simulate`], on the same queue.
    pub unsafe fn cmd_write_instances(&mut self, commands: vk::CommandBuffer, lag: f32, views: &[View]) -> Result<()> {
        let Progress::Simulated { followed, ref most } = self.progress else {
            return Err(Error::OutOfOrder("call `cmd_write_instances` once after each `cmd_simulate`"));
        };
        check("lag", &[lag], 0.0..=1.0)?;
        check("views.len()", &[views.len()], 1..=MAX_VIEWS as usize)?;
        let device = &self.pipelines.device;
        let cameras = views.iter().map(|view| CheckedView::new(view, &device.limits)).collect::<Result<Vec<_>>>()?;

        // A view that is for study is about quads.
        let is_study = views.iter().any(|view| view.frozen_view.is_some() || view.technique.is_some());
        let crowd = cameras.iter().map(|it| SmallBeams::crowd(pixels_of(it.viewport).extent)).fold(0, u32::max);
        let (mut alive, mut with_trails, mut drawn) = (0, 0, [0; MAX_LISTS as usize]);
        for (Entry { weapon, .. }, &(most_alive, most_drawn)) in self.weapons.entries.iter().zip(most) {
            alive += most_alive;
            with_trails += weapon.trail.map_or(0, |_| most_alive);
            drawn[List::of(&weapon.appearance).index()] += most_drawn;
        }
        let capped = |beams: u64| beams.min(self.config.capacity.into()) as u32;
        let set_aside = SetAside::new(&self.config, crowd, capped(alive), with_trails.min(u32::MAX.into()) as u32);
        let set_aside = if is_study || !self.allows_tiles() { SetAside::default() } else { set_aside };
        let contents = FrameContents::new(&self.weapons.entries, cameras, set_aside, drawn.map(capped), followed);

        let (slot, time) =
            (self.slot(), ShownTime { steps_done: self.readback.next_step, lag, origin: self.readback.origin });
        let passes = self.instance_writer.begin(slot, &self.config, &self.weapons.entries, &contents, time);
        let commands = Commands { device, raw: commands };
        passes.record(commands, &self.readback.timestamps[slot], &self.simulation.state);
        self.readback.record_draws(commands, &self.instance_writer.frames[slot].draws, slot);
        self.progress = Progress::Written(contents);
        Ok(())
    }

    /// This frame's instances, for your own shaders, after [`Self::cmd_write_instances`].
    ///
    /// Read them in this frame only, after a semaphore or a barrier that waits for compute shaders'
    /// writes. The same buffers come back every *F* frames.
    pub fn instances(&self) -> Result<Instances> {
        let frame = &self.instance_writer.frames[self.written()?.0];
        Ok(Instances { buffer: *frame.instances.raw, draws: *frame.draws.raw, lights: *frame.lights.raw })
    }

    /// The present frame's slot, and what its buffers hold.
    pub(super) fn written(&self) -> Result<(usize, &FrameContents)> {
        match &self.progress {
            Progress::Written(contents) => Ok((self.slot(), contents)),
            _ => Err(Error::OutOfOrder("call `cmd_write_instances` in each frame before you draw")),
        }
    }

    /// Which of the buffers for frames in flight the last frame that was recorded uses.
    fn slot(&self) -> usize {
        ((self.frames_recorded - 1) % u64::from(self.config.frames_in_flight)) as usize
    }

    /// The GPU keeps only 32 bits of an id, so it could take another beam for one that is yet to be fired.
    fn followed_once_fired(&self) -> Option<(WeaponId, u64)> {
        self.followed.filter(|&(weapon, id)| id < self.weapons.entries[weapon.index as usize].fired)
    }

    /// For each weapon, the beams that were alive at the last report, and all that were fired since.
    pub(super) fn each_unaccounted(&self) -> impl Iterator<Item = (&Entry, u64)> {
        let weapons = self.weapons.entries.iter().zip(&self.readback.counts);
        weapons.map(|(entry, counts)| (entry, counts.alive + (entry.stepped - counts.fired)))
    }

    fn unaccounted(&self, counts_in: fn(&Entry) -> bool) -> u64 {
        self.each_unaccounted().filter(|(entry, _)| counts_in(entry)).map(|(_, beams)| beams).sum()
    }

    fn most_alive(&self) -> u32 {
        self.unaccounted(|_| true).min(self.config.capacity.into()) as u32
    }

    /// How many events the operations that have yet to be recorded get room for.
    fn most_events(&self) -> u64 {
        let each = self.each_unaccounted().map(|(Entry { most_events: (at_end, before), .. }, beams)| {
            beams.saturating_mul(u64::from(*at_end) + before)
        });
        // Hardly any beam enters every target that it could.
        let likely =
            (4 * self.most_in_frame(|entry| entry.most_events != (false, 0))).max(2 * self.readback.most_events);
        each.fold(0, u64::saturating_add).min(likely.max(SURE_EVENTS))
    }

    fn most_hits(&self) -> u64 {
        self.most_in_frame(|entry| entry.can_hit)
    }

    /// An upper bound on such beams in the steps that have yet to be recorded.
    fn most_in_frame(&self, counts_in: fn(&Entry) -> bool) -> u64 {
        let births = self.operations.iter().filter_map(Operation::step).map(|step| u64::from(step.births.count));
        self.unaccounted(counts_in).min(u64::from(self.config.capacity) + births.sum::<u64>())
    }
}
