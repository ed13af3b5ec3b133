//! Every pipeline of the simulation. All are built at the start, so that none is built in play.

use std::sync::Arc;

use crate::Result;
use crate::beams::shared::simulate::{Constants, LAYOUT};
use crate::beams::shared::{INTERCEPT, commands};
use crate::beams::weapon_table::{Flight, Needs};
use crate::gpu::{Pipeline, Pipelines};

const EVERY_LAW: u32 = u32::MAX;
const EVERYTHING: Flight = Flight { laws: EVERY_LAW, seeking: true, collisions: true };

/// `fly` runs for every beam in every step, and what it has no need of still costs it registers. So it
/// has variants. These are the ones that leave something out, the simplest first.
const SIMPLE_FLIGHTS: [Flight; 3] = [
    Flight { laws: 1 << INTERCEPT, seeking: false, collisions: false },
    Flight { laws: EVERY_LAW, seeking: false, collisions: false },
    Flight { laws: EVERY_LAW, seeking: true, collisions: false },
];

pub struct SimulationPipelines {
    pub bin_bodies: Arc<Pipeline>,
    pub seek: Arc<Pipeline>,
    simple_flights: Vec<(Flight, Arc<Pipeline>)>,
    any_flight: Arc<Pipeline>,
    /// Without the logging of bounces and passes, and with it.
    physics_flights: [Arc<Pipeline>; 2],
    /// Without physics, and with it. So is `emit`.
    pub extend_trails: [Arc<Pipeline>; 2],
    pub count: Arc<Pipeline>,
    pub retire: Arc<Pipeline>,
    pub compact: Arc<Pipeline>,
    pub share_impacts: Arc<Pipeline>,
    pub start_impacts: Arc<Pipeline>,
    pub share_trails: Arc<Pipeline>,
    pub release_trails: Arc<Pipeline>,
    pub emit: [Arc<Pipeline>; 2],
    pub command: Arc<Pipeline>,
    pub shift: Arc<Pipeline>,
    pub forget: Arc<Pipeline>,
}

impl SimulationPipelines {
    pub fn new(pipelines: &Pipelines) -> Result<Self> {
        let variant = |shader, Flight { laws, seeking, collisions }, physics, reporting| {
            pipelines.compute(shader, LAYOUT, &Constants { laws, seeking, collisions, physics, reporting }.list())
        };
        let build = |shader| variant(shader, EVERYTHING, true, true);
        let both = |shader| Ok([variant(shader, EVERYTHING, false, false)?, build(shader)?]);
        let simple_flights = SIMPLE_FLIGHTS.iter().map(|&needs| Ok((needs, variant("fly.comp", needs, false, false)?)));
        Ok(Self {
            bin_bodies: build("bin_bodies.comp")?,
            seek: build("seek.comp")?,
            simple_flights: simple_flights.collect::<Result<_>>()?,
            any_flight: build("fly.comp")?,
            physics_flights: [variant("fly_physics.comp", EVERYTHING, true, false)?, build("fly_physics.comp")?],
            extend_trails: both("extend_trails.comp")?,
            count: build("count.comp")?,
            retire: build("retire.comp")?,
            compact: build("compact.comp")?,
            share_impacts: build("share_impacts.comp")?,
            start_impacts: build("start_impacts.comp")?,
            share_trails: build("share_trails.comp")?,
            release_trails: build("release_trails.comp")?,
            emit: both("emit.comp")?,
            command: pipelines.compute("command.comp", commands::LAYOUT, &[])?,
            shift: build("shift.comp")?,
            forget: build("forget.comp")?,
        })
    }

    /// The simplest variant that has all that a step needs.
    pub fn fly(&self, Needs { flight: needs, physics, reporting, .. }: Needs) -> &Pipeline {
        if physics {
            return &self.physics_flights[usize::from(reporting)];
        }
        let will_do = |has: &Flight| {
            needs.laws & !has.laws == 0 && needs.seeking <= has.seeking && needs.collisions <= has.collisions
        };
        self.simple_flights.iter().find(|(has, _)| will_do(has)).map_or(&self.any_flight, |(_, pipeline)| pipeline)
    }
}
