//! Plays a scene through the library. Targets follow their formulas and emitters their schedules,
//! where a game would follow its own rules.

use anyhow::{Context, Result};
use glam::DVec3;
use homing_beams::{Beam, Beams, Config, Counts, Event, EventKind, Hit, Report, Shape, Target, TargetId, WeaponId};

use super::pools::Pools;
use super::reader::suggest;
use super::weapons::{self, floats};
use super::{BeamName, Followed, GROUND, PathPoint, Scene, origin, schedule};

pub const MOST_STEPS_PER_FRAME: u32 = 64;

pub struct Playback {
    pub scene: Scene,
    pub beams: Beams,
    pub first_step: u64,
    pub next_step: u64,
    /// Of each of the scene's targets.
    pub targets: Vec<TargetId>,
    /// The point of the scene from which the GPU measures positions.
    pub origin: DVec3,
    /// What finished frames have told, each with its position in the scene. A tag is an emitter's index.
    pub hits: Vec<(Hit, DVec3)>,
    pub hits_lost: u64,
    pub events: Vec<(Event, DVec3)>,
    pub events_lost: u64,
    pub live_beams: Vec<(Beam, DVec3)>,
    pub followed: Option<Followed>,
    anchor: DVec3,
    room: Pools,
    ground: Option<TargetId>,
    emitters: Vec<Firing>,
    by_hand: Vec<HandVolley>,
}

struct Firing {
    weapon: WeaponId,
    targets: Vec<TargetId>,
    /// The counts when its homing was last edited. Hit rates start from these.
    earlier: Counts,
    /// Each warning is given once.
    is_too_far: bool,
    /// For trails, and for impacts.
    lacks_room: [bool; 2],
}

/// Beams fired by hand from one emitter at one target.
#[derive(Clone, Copy, Debug)]
pub struct HandVolley {
    pub emitter: usize,
    pub target: usize,
    pub count: u32,
}

impl Playback {
    /// No beam is in flight at `start` seconds. `create` gets `config`, with the scene's needs filled in.
    pub fn new(scene: Scene, start: f64, config: Config, create: impl FnOnce(Config) -> Result<Beams>) -> Result<Self> {
        let (pools, next_step) = (Pools::new(&scene), scene.steps_until(start));
        let config = config.capacity(pools.beams).step_rate(scene.step_rate).seed(scene.seed).first_step(next_step);
        let mut beams = create(config.trails(pools.trails).impacts(pools.impacts).sparks(pools.sparks))?;

        let (anchor, groups) = (origin::anchor(&scene), scene.groups());
        let origin = anchor + origin::travel(&scene, start);

        // Each is dormant until a step that it exists in. One that has come and gone starts from its last place.
        let targets = scene.targets.iter().map(|target| {
            let end = target.stop.map(|stop| scene.steps_until(stop));
            let end = end.filter(|&end| end <= next_step && target.exists_in(end.saturating_sub(1), scene.step_rate));
            let last_place = end.map_or(DVec3::ZERO, |end| target.motion.at(end as f64 / scene.step_rate) - origin);
            beams.add_target(
                with_shape_and_group(Target::default(), target, &groups)
                    .position(floats(last_place))
                    .dormant(end.is_none()),
            )
        });
        let targets = targets.collect::<homing_beams::Result<Vec<_>>>()?;
        // It is added last, so it loses a tie. Its group is the first.
        let ground = is_ground_struck(&scene).then(|| beams.add_target(Target::default().shape(Shape::Plane)));

        let emitters = scene.emitters.iter().map(|emitter| {
            let weapon = beams.add_weapon(weapons::weapon(&scene, emitter, &groups)?)?;
            let targets = ids_of(&emitter.targets, &scene, &targets);
            Ok(Firing { weapon, targets, earlier: Counts::default(), is_too_far: false, lacks_room: [false; 2] })
        });
        let emitters = emitters.collect::<Result<_>>()?;
        Ok(Self {
            origin,
            ground: ground.transpose()?,
            scene,
            beams,
            first_step: next_step,
            next_step,
            targets,
            hits: Vec::new(),
            hits_lost: 0,
            events: Vec::new(),
            events_lost: 0,
            live_beams: Vec::new(),
            followed: None,
            anchor,
            room: pools,
            emitters,
            by_hand: Vec::new(),
        })
    }

    /// Has every emitter report these, until the next edit.
    pub fn ask_for(&mut self, events: &'static [EventKind]) -> Result<()> {
        let groups = self.scene.groups();
        for (emitter, firing) in self.scene.emitters.iter().zip(&self.emitters) {
            self.beams.set_weapon(firing.weapon, weapons::weapon(&self.scene, emitter, &groups)?.events(events))?;
        }
        Ok(())
    }

    /// Fires in the next step.
    pub fn fire(&mut self, volley: HandVolley) {
        self.by_hand.push(volley);
    }

    /// From the next step on. No frame may be in flight.
    pub fn follow(&mut self, BeamName { emitter, id }: &BeamName) -> Result<()> {
        let names = Vec::from_iter(self.scene.emitters.iter().map(|it| it.name.as_str()));
        let index = names.iter().position(|name| name == emitter);
        let index = index
            .with_context(|| format!("there is no emitter {emitter:?} to follow; {}", suggest(emitter, &names)))?;
        self.set_followed(Some(Followed { emitter: index, id: *id, path: Vec::new() }))
    }

    /// The same, for one of the live beams as it is now.
    pub fn follow_from(&mut self, point: PathPoint) -> Result<()> {
        self.set_followed(Some(Followed { emitter: point.beam.tag as usize, id: point.beam.id, path: vec![point] }))
    }

    pub fn set_followed(&mut self, followed: Option<Followed>) -> Result<()> {
        self.beams.follow(followed.as_ref().map(|it| (self.emitters[it.emitter].weapon, it.id)))?;
        self.followed = followed;
        Ok(())
    }

    pub fn followed_name(&self) -> Option<BeamName> {
        self.followed.as_ref().map(|it| BeamName { emitter: self.scene.emitters[it.emitter].name.clone(), id: it.id })
    }

    pub fn name_of(&self, target: TargetId) -> &str {
        // They were added in order, to an empty table. The one that has no name is the ground.
        self.targets.binary_search(&target).map_or(GROUND, |index| &self.scene.targets[index].name)
    }

    /// Whether it can go on as this scene, which has the same emitters and targets, without starting again.
    pub fn has_room_for(&self, scene: &Scene) -> bool {
        let fixed = |it: &Scene| (it.seed, it.step_rate, it.capacity, it.ground.is_some(), is_ground_struck(it));
        fixed(scene) == fixed(&self.scene) && self.room.has_room_for(scene)
    }

    /// Goes on as such a scene, and returns the old one. Beams in flight take on its looks and its laws.
    pub fn edit(&mut self, scene: Scene) -> Result<Scene> {
        let groups = scene.groups();
        for (target, &id) in scene.targets.iter().zip(&self.targets) {
            self.beams.set_target(id, with_shape_and_group(self.beams.target(id)?, target, &groups))?;
        }
        for ((emitter, old), firing) in scene.emitters.iter().zip(&self.scene.emitters).zip(&mut self.emitters) {
            if emitter.homing != old.homing {
                firing.earlier = self.beams.counts(firing.weapon)?;
            }
            self.beams.set_weapon(firing.weapon, weapons::weapon(&scene, emitter, &groups)?)?;
            firing.targets = ids_of(&emitter.targets, &scene, &self.targets);
        }
        Ok(std::mem::replace(&mut self.scene, scene))
    }

    /// Takes this many steps, which may be none.
    pub fn advance(&mut self, steps: u32) -> Result<()> {
        (0..steps).try_for_each(|_| self.step())
    }

    fn step(&mut self) -> Result<()> {
        let Self { scene, beams, next_step: step, .. } = self;
        let seconds = *step as f64 / scene.step_rate;
        let origin = self.anchor + origin::travel(scene, seconds);
        if origin != self.origin {
            beams.shift_origin(floats(origin - self.origin))?;
            self.origin = origin;
        }

        for (target, &id) in scene.targets.iter().zip(&self.targets) {
            let [start, end] = [*step, *step + 1].map(|step| target.motion.at(step as f64 / scene.step_rate));
            let moving =
                beams.target(id)?.position(floats(start - origin)).velocity(floats((end - start) * scene.step_rate));
            beams.set_target(id, moving.dormant(!target.exists_in(*step, scene.step_rate)))?;
        }
        if let Some((id, ground)) = self.ground.zip(scene.ground) {
            beams.set_target(id, beams.target(id)?.position([0.0, (ground.height - origin.y) as f32, 0.0]))?;
        }

        // Where capacity runs out, births take the room in this order.
        for (index, (emitter, firing)) in scene.emitters.iter().zip(&mut self.emitters).enumerate() {
            for &HandVolley { target, count, .. } in self.by_hand.iter().filter(|it| it.emitter == index) {
                let volley =
                    weapons::hand_volley(scene, emitter, origin, *step, count).targets(&self.targets[target..=target]);
                beams.fire(firing.weapon, &volley.tag(index as u32))?;
            }
            for run in schedule::births(emitter, *step, scene.step_rate) {
                let volley = weapons::volley(scene, emitter, origin, *step, run).targets(&firing.targets);
                if let Some(warning) = origin::too_far(scene, emitter, volley.muzzle.map(f64::from).into())
                    && !std::mem::replace(&mut firing.is_too_far, true)
                {
                    log::warn!("emitter {:?}: {warning}", emitter.name);
                }
                beams.fire(firing.weapon, &volley.tag(index as u32))?;
            }
        }
        self.by_hand.clear();
        beams.step();
        *step += 1;
        Ok(())
    }

    /// Keeps what a finished frame has to tell.
    pub fn apply_report(&mut self, report: Report) {
        let in_scene = |position: [f32; 3]| self.origin + DVec3::from(position.map(f64::from));
        self.hits.extend(report.hits.into_iter().map(|hit| (hit, in_scene(hit.position))));
        self.hits_lost += report.hits_lost;
        self.events.extend(report.events.into_iter().map(|event| (event, in_scene(event.position))));
        self.events_lost += report.events_lost;
        if let Some(followed) = &mut self.followed {
            report
                .followed
                .into_iter()
                .for_each(|it| followed.add(it, in_scene(it.beam.position), self.scene.step_rate));
        }
        if let Some(beams) = report.beams {
            self.live_beams = beams.into_iter().map(|beam| (beam, in_scene(beam.position))).collect();
        }
    }

    pub fn warn_of_lost_effects(&mut self) {
        for (emitter, firing) in self.scene.emitters.iter().zip(&mut self.emitters) {
            let Counts { trails_lost, impacts_lost, .. } = self.beams.counts(firing.weapon).unwrap_or_default();
            let pools = [("trail", trails_lost, self.room.trails), ("impact", impacts_lost, self.room.impacts)];
            for ((effect, lost, room), has_warned) in pools.into_iter().zip(&mut firing.lacks_room) {
                if lost > 0 && !std::mem::replace(has_warned, true) {
                    log::warn!(
                        "emitter {:?}: there is room for {room} {effect}s at once, so its {effect}s are thinned out; \
                         fire fewer beams, or shorten `{effect}.duration`",
                        emitter.name
                    );
                }
            }
        }
    }

    /// For each emitter, as of the last frame that was reported.
    pub fn counts(&self) -> Vec<Counts> {
        self.emitters.iter().filter_map(|firing| self.beams.counts(firing.weapon).ok()).collect()
    }

    /// For each emitter, the beams that have hit and those that have expired, since its homing was last edited.
    pub fn hits_and_misses(&self) -> impl Iterator<Item = (u64, u64)> {
        let since =
            |(now, Firing { earlier, .. }): (Counts, &Firing)| (now.hit - earlier.hit, now.expired - earlier.expired);
        self.counts().into_iter().zip(&self.emitters).map(since)
    }

    pub fn alive(&self) -> u64 {
        self.counts().iter().map(|counts| counts.alive).sum()
    }

    /// The time that a frame shows, if it is `lag` steps behind the simulation.
    pub fn seconds(&self, lag: f64) -> f64 {
        (self.next_step as f64 - lag) / self.scene.step_rate
    }

    /// The targets that such a frame shows, each with its index and its place from the origin.
    pub fn shown_targets(&self, lag: f64) -> impl Iterator<Item = (usize, &super::Target, DVec3)> {
        let (step, seconds) = ((self.next_step as f64 - lag + 1e-6) as u64, self.seconds(lag));
        let all = self.scene.targets.iter().enumerate();
        all.filter(move |(_, target)| target.visible && target.exists_in(step, self.scene.step_rate))
            .map(move |(index, target)| (index, target, target.motion.at(seconds) - self.origin))
    }
}

fn with_shape_and_group(old: Target, target: &super::Target, groups: &[&str]) -> Target {
    let radius = target.radius.unwrap_or_default() as f32;
    let shape = match (target.size, target.height) {
        (Some(size), _) => Shape::Box { size: floats(size) },
        (None, Some(height)) => Shape::Capsule { radius, height: height as f32 },
        (None, None) => Shape::Sphere { radius },
    };
    old.shape(shape).group(groups.iter().position(|group| *group == target.group).unwrap_or(0) as u32)
}

fn ids_of(names: &[String], scene: &Scene, ids: &[TargetId]) -> Vec<TargetId> {
    names.iter().filter_map(|name| Some(ids[scene.targets.iter().position(|target| target.name == *name)?])).collect()
}

fn is_ground_struck(scene: &Scene) -> bool {
    scene.ground.is_some() && scene.emitters.iter().flat_map(|it| it.named_groups()).any(|group| group == GROUND)
}
