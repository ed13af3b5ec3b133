//! What a host learns from a frame that has finished.

use super::{EventKind, TargetId, WeaponId};
use crate::gpu::TimedPass;

/// What one finished frame has to tell. Its positions are measured from the present origin, even if
/// that has been shifted since.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The hits of that frame's steps, by time, then weapon, then beam. Each is reported once.
    pub hits: Vec<Hit>,
    /// How many more there were than a [`Config::hit_capacity`](crate::Config#structfield.hit_capacity) that you set,
    /// or than the device can bind, which is 5,000,000 or more.
    /// Which ones are lost is left to chance.
    pub hits_lost: u64,
    /// What the weapons and the commands have asked to hear of, in the same order. Events have room of their own, so
    /// they never displace a hit.
    pub events: Vec<Event>,
    /// How many more there were than [`Config::event_capacity`](crate::Config#structfield.event_capacity) had room for.
    pub events_lost: u64,
    /// For each [`Command::ReadBack`](crate::Command::ReadBack) of that frame, in order, its beams by weapon and then id.
    pub chosen: Vec<Vec<Beam>>,
    /// For each [`Beams::request_save`](crate::Beams::request_save) of that frame, in order, what [`Beams::restore`](crate::Beams::restore) takes.
    pub saves: Vec<Vec<u8>>,
    /// The beams that were alive after those steps, by weapon and then id, if
    /// [`Beams::request_readback`](crate::Beams::request_readback) asked for them.
    pub beams: Option<Vec<Beam>>,
    /// A sighting for each of that frame's steps that the [followed](crate::Beams::follow) beam took, in order.
    pub followed: Vec<Sighting>,
    /// How many quads its beams were drawn with. [`SmallBeams`](crate::SmallBeams) that the tiles drew take none.
    pub quads: u64,
}

/// A beam's first contact with its target, or with one that it collides with, which ends the beam.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// What fired it.
    pub weapon: WeaponId,
    /// The beam's id: its number among that weapon's beams. It is off by a multiple of 2³² if the
    /// weapon has fired that many more since.
    pub beam: u64,
    /// The [`tag`](crate::Volley#structfield.tag) of the volley that fired it.
    pub tag: u32,
    /// What it hit. You may have removed that since.
    pub target: TargetId,
    /// In seconds since the start of step 0.
    pub time: f64,
    /// Of the beam's [`Anchor`](crate::Anchor).
    pub position: [f32; 3],
    /// The beam's, in m/s.
    pub velocity: [f32; 3],
    /// A unit vector out of the target's surface there.
    pub normal: [f32; 3],
}

/// Something that has happened to a beam. Where nothing else is said, a field is as in a [`Hit`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// What has happened.
    pub kind: EventKind,
    /// What fired it.
    pub weapon: WeaponId,
    /// The beam's id.
    pub beam: u64,
    /// The [`tag`](crate::Volley#structfield.tag) of the volley that fired it.
    pub tag: u32,
    /// What it touched. An expiry and a removal have none.
    pub target: Option<TargetId>,
    /// In seconds since the start of step 0.
    pub time: f64,
    /// Of the beam's [`Anchor`](crate::Anchor).
    pub position: [f32; 3],
    /// The beam's, in m/s. After a bounce it is the new one.
    pub velocity: [f32; 3],
    /// A unit vector out of the target's surface there, or zero if there is no target.
    pub normal: [f32; 3],
}

/// A beam in flight.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Beam {
    /// What fired it.
    pub weapon: WeaponId,
    /// Its number among that weapon's beams.
    pub id: u64,
    /// The [`tag`](crate::Volley#structfield.tag) of the volley that fired it.
    pub tag: u32,
    /// It may have been removed. It is `None` if the beam never had one, or has given it up.
    pub target: Option<TargetId>,
    /// In seconds.
    pub age: f32,
    /// The age at which it expires.
    pub lifetime: f32,
    /// Of its [`Anchor`](crate::Anchor).
    pub position: [f32; 3],
    /// In m/s.
    pub velocity: [f32; 3],
}

/// The [followed](crate::Beams::follow) beam at the end of one of its steps.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sighting {
    /// Its state. Once it has hit, its `target` is what it struck.
    pub beam: Beam,
    /// The end of the step or, if that came first, the end of the beam. In seconds since the start of step 0.
    pub time: f64,
    /// Whether this was its last step.
    pub has_ended: bool,
    /// Whether it ended in a [`Hit`].
    pub has_hit: bool,
    /// What computed this step.
    pub thread: Thread,
}

/// One invocation of a compute shader, as a debugger such as RenderDoc asks for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Thread {
    /// The label of its dispatch: `emit` in the step of a beam's birth, and then `fly`.
    pub pass: &'static str,
    /// Which of the step's dispatches with that label, from 0. `emit` has more than one if there are very many volleys.
    pub dispatch: u32,
    /// Its `gl_WorkGroupID`.
    pub group: [u32; 3],
    /// Its `gl_LocalInvocationID`.
    pub thread: [u32; 3],
}

/// How long a pass took on the GPU, from [`Beams::take_timings`](crate::Beams::take_timings). There are none unless
/// [`Config::timings`](crate::Config#structfield.timings) is set and the queues have timestamps.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Timing {
    /// Its name, which is also its debug label. Later versions may have other passes.
    pub pass: &'static str,
    /// From its start to its end.
    pub milliseconds: f64,
    /// The raw timestamps of those two, to place it on your profiler's timeline.
    pub ticks: [u64; 2],
}

impl Timing {
    pub(super) fn new(timed: TimedPass) -> Self {
        Self { pass: timed.name, milliseconds: timed.milliseconds, ticks: timed.ticks }
    }
}
