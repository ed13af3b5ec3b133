//! A small rail shooter, and the library's showcase. This file has its rules.
//!
//! All of it is measured from the rail, so the camera stays near the origin while the land streams by.
//! The game never tests for a hit itself: every point of damage comes from an [`Event`].

mod arsenal;
mod daylight;
mod defence;
mod enemy;
pub mod hud;
mod land;
mod pilot;
mod show;

use std::collections::VecDeque;

use anyhow::Result;
use glam::{Vec2, Vec3, vec2, vec3};
use homing_beams::{Beams, Command, Event, EventKind, Pattern, Selection, Shape, Target, TargetId, Technique, Volley};
use serde::Serialize;

use arsenal::Arsenal;
use daylight::Daylight;
use defence::Defence;
use enemy::{Enemy, Kind};
use land::Land;
pub use show::{skip, steps_in};

pub const STEP_RATE: u32 = 60;
const DT: f32 = 1.0 / STEP_RATE as f32;
const MOST_LOCKS: usize = 8;
const FULL_HEALTH: u32 = 100;

// The groups that beams collide with.
const PLAYER: u32 = 0;
const ENEMIES: u32 = 1;
const COVER: u32 = 2;
const SHIELD: u32 = 3;
const GRAZE: u32 = 4;

/// Where the lasers leave from, relative to the eye.
const CRAFT: Vec3 = vec3(0.0, -2.0, -7.0);

/// A hit is reported two frames late, however many steps that is. So that the demo goes the same way at
/// any frame rate, it puts at most this many steps in a frame, and acts on each hit twice as many later.
const DEMO_STEPS: u32 = 4;

pub struct Game {
    pub beams: Beams,
    pub hand: Hand,
    pub tally: Tally,
    pub technique: Technique,
    /// The one that the key swaps it with.
    other_technique: Technique,
    is_demo: bool,
    arsenal: Arsenal,
    defence: Defence,
    land: Land,
    run: Run,
    player: TargetId,
    /// Where the cursor was in the last step.
    aim: Vec2,
    events: VecDeque<Event>,
    step: u32,
    /// How many of the next frame's steps have been played already.
    played_ahead: u32,
}

/// What the player's hand, or the demo's, is doing.
#[derive(Clone, Copy, Default)]
pub struct Hand {
    /// The cursor, on a screen one metre in front of the eye. +Y is up.
    pub aim: Vec2,
    is_held: bool,
    /// The button has been let go since the last step, even if it is down again by now.
    has_let_go: bool,
    /// These have been pressed since the last step.
    pub wants_bomb: bool,
    pub wants_shield: bool,
}

/// `score`, `health` and `seconds` are of the present run. The rest are over all runs.
#[derive(Default, Serialize)]
pub struct Tally {
    pub locks: u32,
    pub fired: u32,
    pub hits: u32,
    pub kills: u32,
    /// Torpedoes, which count among the kills too.
    pub shot_down: u32,
    /// Enemy shots that cover stopped, and that it did not.
    pub blocked: u32,
    pub hits_taken: u32,
    /// Enemy shots that came close, that the shield turned back, and that a bomb cleared.
    pub grazed: u32,
    pub reflected: u32,
    pub bombed: u32,
    pub wins: u32,
    pub losses: u32,
    pub score: u32,
    pub health: u32,
    pub seconds: f32,
}

/// All that a restart throws away.
#[derive(Default)]
struct Run {
    first_step: u32,
    enemies: Vec<Enemy>,
    locks: Vec<TargetId>,
    /// The steps of the last lock, of the last hit on the player, and of the run's end.
    locked_at: u32,
    hurt_at: Option<u32>,
    ended_at: Option<u32>,
}

impl Hand {
    pub fn set_button(&mut self, is_down: bool) {
        self.has_let_go |= self.is_held && !is_down;
        self.is_held = is_down;
    }
}

impl Game {
    fn new(mut beams: Beams, technique: Technique, is_demo: bool) -> Result<Self> {
        Ok(Self {
            hand: Hand::default(),
            tally: Tally { health: FULL_HEALTH, ..Tally::default() },
            technique,
            other_technique: if technique == Technique::Stretched { Technique::Exact } else { Technique::Stretched },
            is_demo,
            arsenal: Arsenal::new(&mut beams)?,
            defence: Defence::new(&mut beams)?,
            land: Land::new(&mut beams)?,
            run: Run::default(),
            player: beams.add_target(Target::default().shape(Shape::Sphere { radius: 1.0 }).group(PLAYER))?,
            aim: Vec2::ZERO,
            events: VecDeque::new(),
            step: 0,
            played_ahead: 0,
            beams,
        })
    }

    /// Beams in flight change too.
    pub fn swap_technique(&mut self) -> Result<()> {
        std::mem::swap(&mut self.technique, &mut self.other_technique);
        self.dress_weapons()
    }

    fn dress_weapons(&mut self) -> Result<()> {
        let daylight = self.daylight(0.0);
        self.arsenal.dress(&mut self.beams, self.technique, &daylight)
    }

    fn daylight(&self, lag: f64) -> Daylight {
        Daylight::at((f64::from(self.step - self.run.first_step) - lag) / f64::from(STEP_RATE))
    }

    pub fn restart(&mut self) -> Result<()> {
        let old = std::mem::replace(&mut self.run, Run { first_step: self.step, ..Run::default() });
        (self.tally.score, self.tally.health) = (0, FULL_HEALTH);
        self.defence = Defence::fresh(self.defence.spheres);
        self.beams.clear();
        Ok(old.enemies.iter().try_for_each(|enemy| self.beams.remove_target(enemy.id))?)
    }

    /// Plays a frame's steps before it is recorded, so that the displays can show the same moment as the picture.
    /// Returns how many it has taken, which the frame must then be given.
    pub fn play_ahead(&mut self, steps: u32) -> Result<u32> {
        self.played_ahead = if self.is_demo { steps.min(DEMO_STEPS) } else { steps };
        (0..self.played_ahead).try_for_each(|_| self.tick())?;
        Ok(self.played_ahead)
    }

    fn tick(&mut self) -> Result<()> {
        let due = f64::from(self.step.saturating_sub(2 * DEMO_STEPS)) / f64::from(STEP_RATE);
        while let Some(event) = self.events.pop_front_if(|event| !self.is_demo || event.time < due) {
            self.take_event(event)?;
        }
        let hand = if self.is_demo { pilot::steer(self) } else { self.hand };
        self.hand = Hand { aim: self.hand.aim, is_held: self.hand.is_held, ..Hand::default() };
        if hand.is_held || hand.has_let_go {
            self.lock(hand.aim);
        }
        if hand.has_let_go {
            self.release()?;
        }
        self.aim = hand.aim;

        // The craft leans toward the cursor, which is how the player dodges.
        let player = self.beams.target(self.player)?;
        let wanted = (hand.aim * 6.0).clamp(vec2(-4.5, -2.5), vec2(4.5, 2.5)).extend(0.0);
        self.beams.set_target(self.player, player.velocity(((wanted - self.eye(0.0)) * 1.5).into()))?;
        self.defence.tick(&mut self.beams, &self.arsenal, self.player, hand)?;

        match self.run.ended_at {
            None => self.tally.seconds = (self.step + 1 - self.run.first_step) as f32 / STEP_RATE as f32,
            Some(end) if self.is_demo && self.step > end + 3 * STEP_RATE => self.restart()?,
            Some(_) => {}
        }
        self.dress_weapons()?;
        self.land.tick(&mut self.beams, self.step)?;
        self.move_enemies()?;
        self.beams.step();
        self.step += 1;
        Ok(())
    }

    /// Locks on what the cursor has swept over on its way to `aim`. It takes a moment to lock on one enemy twice.
    fn lock(&mut self, aim: Vec2) {
        let (from, way) = (self.aim, aim - self.aim);
        let under = self.lockable().filter(|&(enemy, place, radius)| {
            let nearest = from + way * ((place - from).dot(way) / way.length_squared().max(1e-9)).clamp(0.0, 1.0);
            let is_ready = self.step >= self.run.locked_at + 5 || !self.run.locks.contains(&enemy.id);
            is_ready && nearest.distance(place) < radius + hud::CURSOR_RADIUS
        });
        for id in Vec::from_iter(under.map(|(enemy, ..)| enemy.id).take(MOST_LOCKS - self.run.locks.len())) {
            self.run.locks.push(id);
            self.run.locked_at = self.step;
            self.tally.locks += 1;
        }
    }

    /// The enemies that another lock would not be wasted on, each with its place and radius on the screen.
    fn lockable(&self) -> impl Iterator<Item = (&Enemy, Vec2, f32)> {
        self.run.enemies.iter().filter_map(|enemy| {
            let (place, depth) = show::on_screen(self.position(enemy.id, 0.0) - self.eye(0.0));
            let is_open =
                self.locks_on(enemy) < enemy.health && self.step >= enemy.doomed_until && self.tally.health > 0;
            (is_open && (4.0..130.0).contains(&depth)).then(|| (enemy, place, enemy.kind.radius() / depth))
        })
    }

    fn locks_on(&self, enemy: &Enemy) -> u32 {
        self.run.locks.iter().filter(|&&id| id == enemy.id).count() as u32
    }

    /// One volley ripples out, with a laser for each lock.
    fn release(&mut self) -> Result<()> {
        for index in 0..self.run.enemies.len() {
            if self.locks_on(&self.run.enemies[index]) >= self.run.enemies[index].health {
                self.run.enemies[index].doomed_until = self.step + 80;
            }
        }
        let locks = std::mem::take(&mut self.run.locks);
        let volley = Volley::default()
            .count(locks.len() as u32)
            .targets(&locks)
            .muzzle((self.eye(0.0) + CRAFT).into())
            .muzzle_velocity(self.beams.target(self.player)?.velocity)
            .direction([0.0, 0.8, -0.6])
            .pattern(Pattern::Fan)
            .spread(80.0)
            .azimuth(if self.tally.fired.is_multiple_of(2) { 0.0 } else { 180.0 })
            .spacing(3.0);
        self.beams.fire(self.arsenal.laser, &volley)?;
        self.tally.fired += volley.count;
        Ok(())
    }

    fn move_enemies(&mut self) -> Result<()> {
        let Self { beams, arsenal, run, .. } = self;
        if run.ended_at.is_none() {
            run.enemies.extend(enemy::arrivals(beams, self.step - run.first_step)?);
        }
        let mut launched = Vec::new();
        for enemy in &mut run.enemies {
            enemy.tick(beams)?;
            if run.ended_at.is_none() {
                launched.extend(enemy.attack(beams, arsenal, self.player)?);
            }
        }
        run.enemies.extend(launched);
        for gone in run.enemies.extract_if(.., |enemy| enemy.is_gone()) {
            beams.remove_target(gone.id)?;
            run.locks.retain(|&id| id != gone.id);
        }
        Ok(())
    }

    fn take_event(&mut self, Event { kind, weapon, beam, tag, target, time, .. }: Event) -> Result<()> {
        if weapon == self.arsenal.laser {
            return target.into_iter().try_for_each(|id| self.hurt_enemy(id));
        }
        // A torpedo that has ended is no longer there to be shot down.
        let has_ended = weapon == self.arsenal.torpedo && kind != EventKind::Pass;
        self.run.enemies.iter_mut().filter(|it| has_ended && it.beam == Some(beam)).for_each(Enemy::vanish);

        let is_in_play =
            self.run.ended_at.is_none() && time * f64::from(STEP_RATE) > f64::from(self.run.first_step + 1);
        self.tally.reflected += u32::from(kind == EventKind::Bounce);
        self.tally.bombed += u32::from(kind == EventKind::Remove);
        self.tally.blocked += u32::from(target.is_some_and(|id| self.land.has(id)));
        if is_in_play && kind == EventKind::Pass {
            (self.tally.grazed, self.tally.score) = (self.tally.grazed + 1, self.tally.score + 10);
        } else if is_in_play && target == Some(self.player) {
            self.tally.hits_taken += 1;
            self.tally.health = self.tally.health.saturating_sub(tag);
            self.run.hurt_at = Some(self.step);
            if self.tally.health == 0 {
                (self.run.ended_at, self.tally.losses) = (Some(self.step), self.tally.losses + 1);
                self.run.locks.clear();
                let craft = self.eye(0.0) + CRAFT;
                self.arsenal.explode(&mut self.beams, craft, 0.5, &[])?;
            }
        }
        Ok(())
    }

    /// `id` may be a wall, or an enemy that has died since.
    fn hurt_enemy(&mut self, id: TargetId) -> Result<()> {
        let place = self.position(id, 0.0);
        let Some(enemy) = self.run.enemies.iter_mut().find(|it| it.id == id && it.health > 0) else { return Ok(()) };
        self.tally.hits += 1;
        if enemy.hurt() {
            self.tally.kills += 1;
            self.tally.score += 100 * enemy.kind.health();
            let radius = enemy.kind.radius();
            if enemy.kind == Kind::Torpedo {
                // Its own impact shows, and a fireball so near would blind the player.
                let torpedo = Selection::default().weapon(Some(self.arsenal.torpedo)).id(enemy.beam);
                self.beams.command(&torpedo, Command::Remove { event: false, impact: true })?;
                self.tally.shot_down += 1;
            } else {
                // What it has yet to fire goes with it.
                let unfired = Selection::default().target(Some(self.player)).sphere(Some((place.into(), radius)));
                self.beams.command(&unfired, Command::Remove { event: false, impact: false })?;
                self.arsenal.explode(&mut self.beams, place, radius, &[id])?;
            }
            if enemy.kind == Kind::Boss && self.run.ended_at.is_none() {
                (self.run.ended_at, self.tally.wins) = (Some(self.step), self.tally.wins + 1);
                self.tally.score += 100 * self.tally.health;
            }
        }
        Ok(())
    }

    /// Of a target, `lag` steps back in time like the beams.
    fn position(&self, id: TargetId, lag: f32) -> Vec3 {
        self.beams.target(id).map_or(Vec3::ZERO, |it| Vec3::from(it.position) - Vec3::from(it.velocity) * lag * DT)
    }

    fn eye(&self, lag: f32) -> Vec3 {
        self.position(self.player, lag)
    }
}
