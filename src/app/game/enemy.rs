//! The enemies: when they come, how they fly, and what they fire.

use anyhow::Result;
use glam::{Vec3, vec3};
use homing_beams::{Beams, Pattern, Shape, Target, TargetId, Volley};

use super::arsenal::{Arsenal, TORPEDO_SPEED};
use super::{DT, ENEMIES, STEP_RATE};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Drone,
    Gunship,
    /// A beam, and a target that flies along with it so that it can be shot down.
    Torpedo,
    Boss,
}

/// Drones and gunships. One wave comes every `WAVE_STEPS`, and then the boss.
const WAVES: [(u32, u32); 12] =
    [(4, 0), (6, 0), (8, 0), (2, 1), (8, 0), (4, 2), (10, 0), (0, 3), (8, 1), (12, 0), (6, 2), (8, 3)];
const WAVE_STEPS: u32 = 7 * STEP_RATE;

/// A drone or a gunship that lives this many seconds flies off.
const STAY: f32 = 8.0;

pub struct Enemy {
    pub id: TargetId,
    pub kind: Kind,
    pub health: u32,
    /// Until this step, enough lasers are on their way to kill it.
    pub doomed_until: u32,
    /// A torpedo's id among its weapon's beams.
    pub beam: Option<u64>,
    /// In steps, as is the age at which it was last hit.
    pub age: u32,
    pub hurt_at: Option<u32>,
    /// Where it weaves about.
    station: Vec3,
    /// Its number in its wave, which keeps them out of step.
    rank: u32,
    /// The age at which it is removed.
    last_age: u32,
}

impl Kind {
    pub fn radius(self) -> f32 {
        match self {
            Self::Drone | Self::Torpedo => 1.3,
            Self::Gunship => 2.4,
            Self::Boss => 5.5,
        }
    }

    pub fn health(self) -> u32 {
        match self {
            Self::Drone | Self::Torpedo => 1,
            Self::Gunship => 5,
            Self::Boss => 150,
        }
    }
}

/// The enemies that come in this step of a run.
pub fn arrivals(beams: &mut Beams, step: u32) -> Result<Vec<Enemy>> {
    let wave = step / WAVE_STEPS;
    let (drones, gunships) = match WAVES.get(wave as usize) {
        _ if !step.is_multiple_of(WAVE_STEPS) => return Ok(Vec::new()),
        Some(&counts) => counts,
        None if wave as usize == WAVES.len() => {
            return Ok(vec![Enemy::new(beams, Kind::Boss, vec3(0.0, 10.0, -62.0), 0)?]);
        }
        None => (2, 0),
    };
    // From −1 at the left of the row to 1 at its right.
    let across = |rank: u32, count: u32| (2 * rank + 1) as f32 / count as f32 - 1.0;
    let drones = (0..drones).map(|rank| {
        let x = across(rank, drones);
        let y = [12.0 - 12.0 * x * x, 1.0 + 12.0 * x.abs(), 7.0 + 6.0 * (6.0 * x).sin()][wave as usize % 3];
        (Kind::Drone, vec3(30.0 * x, y, -46.0 - 6.0 * (rank % 2) as f32), rank)
    });
    let gunships = (0..gunships).map(|rank| (Kind::Gunship, vec3(32.0 * across(rank, gunships), 17.0, -64.0), rank));
    drones.chain(gunships).map(|(kind, station, rank)| Enemy::new(beams, kind, station, rank)).collect()
}

impl Enemy {
    fn new(beams: &mut Beams, kind: Kind, station: Vec3, rank: u32) -> Result<Self> {
        let id = beams.add_target(Target::default().shape(Shape::Sphere { radius: kind.radius() }).group(ENEMIES))?;
        let last_age = if kind == Kind::Boss { u32::MAX } else { (STAY as u32 + 3) * STEP_RATE };
        let enemy = Self {
            id,
            kind,
            health: kind.health(),
            doomed_until: 0,
            beam: None,
            age: 0,
            hurt_at: None,
            station,
            rank,
            last_age,
        };
        beams.set_target(id, beams.target(id)?.position(enemy.place_at(0).into()))?;
        Ok(enemy)
    }

    /// It swoops in from afar, weaves, and climbs away.
    fn place_at(&self, age: u32) -> Vec3 {
        let seconds = age as f32 * DT;
        let turn = 0.9 * seconds + 0.5 * self.rank as f32;
        let weave = vec3(5.0 * turn.sin(), 2.0 * (1.7 * turn).cos(), 3.0 * turn.cos());
        let late = if self.kind == Kind::Boss { 0.0 } else { (seconds - STAY).max(0.0) };
        self.station + weave + vec3(0.0, 40.0, -500.0) * (-2.2 * seconds).exp() + vec3(0.0, 9.0, 5.0) * late * late
    }

    /// Sets its target's course for the next step.
    pub fn tick(&mut self, beams: &mut Beams) -> Result<()> {
        let target = beams.target(self.id)?;
        let target = match self.kind {
            Kind::Torpedo if target.position[2] > 0.0 => target.dormant(true),
            Kind::Torpedo => target,
            _ => target.velocity(((self.place_at(self.age + 1) - Vec3::from(target.position)) / DT).into()),
        };
        self.age += 1;
        Ok(beams.set_target(self.id, target)?)
    }

    /// Fires whatever is due. A volley's tag is the damage that each of its beams does.
    pub fn attack(&self, beams: &mut Beams, arsenal: &Arsenal, player: TargetId) -> Result<Option<Self>> {
        let (me, targets) = (beams.target(self.id)?, [player]);
        let volley = Volley::default().muzzle(me.position).muzzle_velocity(me.velocity).targets(&targets).aim(true);
        let is_in_range = self.age > 100 && me.position[2] < -25.0 && self.health > 0;
        let every = |steps: u32, offset: u32| is_in_range && self.age % steps == offset % steps;

        let (weapon, volley) = match self.kind {
            Kind::Drone if every(130, 110 + 23 * self.rank) => (arsenal.bolt, volley.count(2).spacing(9.0).tag(2)),
            Kind::Gunship if every(150, 0) => (arsenal.bolt, volley.count(5).pattern(Pattern::Fan).spread(7.0).tag(2)),
            Kind::Gunship | Kind::Boss if every(200, 105 + 30 * self.rank) => {
                return self.launch(beams, arsenal, player).map(Some);
            }
            Kind::Boss if self.age % 480 < 240 && every(40, 0) => {
                let ring = volley.count(20).pattern(Pattern::Ring).azimuth(self.age as f32);
                (arsenal.ring, ring.spread([3.5, 7.0, 11.0][self.age as usize / 40 % 3]).tag(2))
            }
            Kind::Boss if self.age % 480 >= 240 && every(3, 0) => {
                let arms = volley.count(3).pattern(Pattern::Ring).azimuth(3.5 * self.age as f32);
                (arsenal.spiral, arms.spread(3.0 + (self.age % 240) as f32 / 25.0).tag(1))
            }
            Kind::Boss if every(70, 1) => (arsenal.bolt, volley.tag(2)),
            _ => return Ok(None),
        };
        beams.fire(weapon, &volley)?;
        Ok(None)
    }

    /// A torpedo flies straight, so a target with the same velocity stays with it.
    fn launch(&self, beams: &mut Beams, arsenal: &Arsenal, player: TargetId) -> Result<Self> {
        let muzzle = beams.target(self.id)?.position;
        let way = (Vec3::from(beams.target(player)?.position) - Vec3::from(muzzle)).normalize();
        let ids = beams.fire(arsenal.torpedo, &Volley::default().muzzle(muzzle).direction(way.into()).tag(10))?;
        let torpedo = Self { beam: Some(ids.start), ..Self::new(beams, Kind::Torpedo, Vec3::ZERO, 0)? };
        beams.set_target(
            torpedo.id,
            beams.target(torpedo.id)?.position(muzzle).velocity((way * TORPEDO_SPEED).into()),
        )?;
        Ok(torpedo)
    }

    /// Returns whether that killed it.
    pub fn hurt(&mut self) -> bool {
        (self.health, self.hurt_at) = (self.health - 1, Some(self.age));
        if self.health == 0 {
            // Its wreck stays for as long as its blasts need something to strike.
            self.last_age =
                self.age + if self.kind == Kind::Torpedo { 0 } else { Arsenal::blast_steps(self.kind.radius()) };
        }
        self.health == 0
    }

    pub fn vanish(&mut self) {
        self.last_age = self.age;
    }

    pub fn is_gone(&self) -> bool {
        self.age > self.last_age
    }
}
