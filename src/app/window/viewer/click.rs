//! A click in the picture: it fires at a target, or chooses a beam to follow.

use anyhow::Result;
use glam::DVec2;

use super::Viewer;
use crate::app::scene::HandVolley;
use crate::app::{follow, lesson};

const VOLLEY_BEAMS: u32 = 16;

/// Targets and beams move, so a click may miss one by this many points.
const SLACK: f64 = 12.0;

impl Viewer<'_> {
    /// Beams crowd round a target that is under fire, so while the scene runs, the target comes first.
    pub(super) fn click(&mut self, pixel: DVec2) -> Result<()> {
        let (world, lag) = (&self.resources.world, self.controls.clock.lag);
        let panes = lesson::panes(&world.scene, self.controls.camera, world.origin, world.seconds(lag), self.area());
        let slack = SLACK * self.swapchain.surface.window.scale_factor();
        let target = panes.iter().find_map(|pane| pane.pick(world, lag, pixel, slack));

        if target.is_none() || self.controls.clock.paused {
            self.resources.world.beams.request_readback();
            self.step_and_wait(0)?;
            let world = &mut self.resources.world;
            let slack = if target.is_some() { 1.0 } else { slack };
            let beam = panes.iter().find_map(|pane| follow::pick(world, pane, lag, pixel, slack));
            world.live_beams = Vec::new();
            if let Some(beam) = beam {
                world.follow_from(beam)?;
                world.followed_name().inspect(|name| log::info!("following {name}"));
                return Ok(());
            }
        }
        if let Some((target, _)) = target {
            self.resources.world.fire(HandVolley { emitter: self.controls.emitter, target, count: VOLLEY_BEAMS });
        }
        Ok(())
    }
}
