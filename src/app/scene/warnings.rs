//! What a scene is allowed to say, but probably does not mean.

use glam::DVec3;
use homing_beams::Pattern;

use super::{Emitter, Scene};

impl Scene {
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.emitters.iter().filter_map(|it| Some(format!("emitter {:?}: {}", it.name, it.warning()?)))
    }
}

impl Emitter {
    fn warning(&self) -> Option<String> {
        if self.rate == 0.0 && self.burst == 0 {
            return Some("it has no `rate` and no `burst`, so it fires only when a target is clicked".to_owned());
        }
        if self.spin != 0.0 && self.pattern == Pattern::Random {
            return Some("`spin` turns only a ring or a fan; set `pattern`".to_owned());
        }
        if self.pattern != Pattern::Random && self.spread == 0.0 {
            return Some("its pattern has no `spread`, so all its beams leave the same way".to_owned());
        }
        if self.bounces > 0 && self.bounces_off.is_empty() {
            return Some("it has `bounces`, but nothing to bounce off; name a group in `bounces_off`".to_owned());
        }
        if self.thrust > 0.0
            && self.speed.max == 0.0
            && self.inherit == 0.0
            && self.gravity == DVec3::ZERO
            && self.homing.is_none()
        {
            return Some("`thrust` acts along the velocity, and there is none; give it a small `speed`".to_owned());
        }
        if self.trail.as_ref().is_some_and(|trail| trail.smoke.is_some() && trail.opacity == 0.0) {
            return Some("its trail has `smoke`, but only glows; give the trail an `opacity`, such as 3".to_owned());
        }
        let delay = self.homing?.seeking.delay;
        (delay >= self.lifetime.max)
            .then(|| format!("beams expire within its delay of {delay} s, and never steer; shorten `delay`"))
    }
}
