//! Every pipeline that writes instances. All are built at the start, so that none is built in play.

use std::sync::Arc;

use crate::Result;
use crate::beams::shared::instances::{Constants, LAYOUT};
use crate::gpu::{Pipeline, Pipelines};

pub struct InstancePipelines {
    pub plan_draws: Arc<Pipeline>,
    pub write_instances: Arc<Pipeline>,
    /// A variant of `write_instances` for one view, with no curves, tips, inherited velocities, extras, coats or lights. docs/performance.md shows it to pay.
    pub write_plain: Arc<Pipeline>,
    pub write_sinking: Arc<Pipeline>,
    pub measure_trails: Arc<Pipeline>,
    pub write_trails: Arc<Pipeline>,
    pub write_sparks: Arc<Pipeline>,
    pub write_puffs: Arc<Pipeline>,
    pub find_lights: Arc<Pipeline>,
    pub choose_lights: Arc<Pipeline>,
}

impl InstancePipelines {
    pub fn new(pipelines: &Pipelines) -> Result<Self> {
        let usual = Constants { changing: true, many_views: true, lighting: true };
        let build = |shader, constants: Constants| pipelines.compute(shader, LAYOUT, &constants.list());
        Ok(Self {
            plan_draws: build("plan_draws.comp", usual)?,
            write_instances: build("write_instances.comp", usual)?,
            write_plain: build(
                "write_instances.comp",
                Constants { changing: false, many_views: false, lighting: false },
            )?,
            write_sinking: build("write_sinking.comp", usual)?,
            measure_trails: build("measure_trails.comp", usual)?,
            write_trails: build("write_trails.comp", usual)?,
            write_sparks: build("write_sparks.comp", usual)?,
            write_puffs: build("write_puffs.comp", usual)?,
            find_lights: build("find_lights.comp", usual)?,
            choose_lights: build("choose_lights.comp", usual)?,
        })
    }
}
