//! What the CPU and the shaders both read. The shaders use the scalar block layout, which is C's.
//!
//! A `fraction` is a time within a step, from 0 at its start to 1 at its end.

use glam::{UVec3, Vec2, Vec3};

use crate::gpu::layout::shared_with_shaders;
use crate::scene::limits;

pub const GROUP_SIZE: u32 = 128;
pub const MAX_IMPACTS: u32 = 1024;
/// As many as fit in one uniform window.
pub const LAUNCHES_PER_DISPATCH: usize = 100;
pub const TRAIL_POINTS: u32 = 64;
pub const NO_TARGET: u32 = 1023;
pub const TECHNIQUES: usize = 5;

shared_with_shaders! {
    /// All that the simulation keeps of a beam.
    pub struct StoredBeam {
        /// The age is in steps. Adding 1 is exact, so it stays the birth fraction plus whole steps.
        pub position_age: [f32; 4],
        /// The lifetime is in seconds.
        pub velocity_lifetime: [f32; 4],
        /// The low 32 bits of its number within its emitter.
        pub id: u32,
        pub route: Route,
    }

    pub struct Hit {
        pub position: Vec3,
        pub fraction: f32,
        pub id: u32,
        pub route: Route,
    }

    /// One emitter's counters. They wrap.
    pub struct Tally {
        pub born: u32,
        pub hit: u32,
        pub expired: u32,
        pub dropped: u32,
    }

    /// The simulation's counters, and the arguments of its indirect dispatches.
    pub struct Counters {
        pub beam_groups: UVec3,
        pub beams: u32,
        pub death_groups: UVec3,
        /// Counts up during `fly`; `count` then moves it to `deaths`.
        pub dying: u32,
        pub deaths: u32,
        pub survivors: u32,
        pub holes_found: u32,
        pub holes_filled: u32,
        pub first_impact: u32,
        pub new_impacts: u32,
        /// Since the frame's first step.
        pub hits_logged: u32,
        pub tallies: [Tally; limits::EMITTERS],
    }

    pub struct Trail {
        pub id: u32,
        pub emitter: u32,
        pub birth_step: u32,
        /// The number of the last point written, or 0 for a trail that is not in use.
        pub newest: u32,
        /// A ring of positions, each with its time in steps since the start of `birth_step`.
        pub points: [[f32; 4]; TRAIL_POINTS as usize],
    }

    pub struct Impact {
        pub position: Vec3,
        pub step: u32,
        pub normal: Vec3,
        pub fraction: f32,
        /// The target's.
        pub velocity: Vec3,
        pub emitter: u32,
        /// For the sparks' random numbers.
        pub key: u32,
        pub used: u32,
    }

    /// How one emitter's beams fly.
    pub struct HomingParams {
        pub law: u32,
        pub delay: f32,
        pub arrival: f32,
        pub max_acceleration: f32,
        /// By law: the intensity, the strength, or the chord of one step's turn.
        pub gain: f32,
        pub has_impact: u32,
        pub first_trail: u32,
        pub trails: u32,
        /// Steps from one trail point to the next.
        pub trail_interval: u32,
    }

    /// A target at the start of a step, and its mean velocity over that step.
    pub struct Target {
        pub position: Vec3,
        pub velocity: Vec3,
        pub radius: f32,
    }

    /// Beams of one emitter that are born at even intervals within a step.
    pub struct Launch {
        pub emitter: u32,
        pub first_id: u32,
        /// Its first beam's rank among all the step's births.
        pub first_birth: u32,
        pub count: u32,
        pub first_fraction: f32,
        /// In steps.
        pub spacing: f32,
        /// At the first birth, as is the sway's angle.
        pub muzzle: Vec3,
        pub muzzle_velocity: Vec3,
        pub sway_amplitude: Vec3,
        pub sway_angle: Vec3,
        /// In radians a second.
        pub sway_rate: Vec3,
        pub direction: Vec3,
        /// 1 − the cosine of the spread.
        pub cone: f32,
        pub radius: f32,
        pub speed: Vec2,
        pub lifetime: Vec2,
        /// Where its list starts among the target lists or, if `targets` is 0, the one target itself.
        pub first_target: u32,
        pub targets: u32,
    }

    pub struct Step {
        pub dt: f32,
        pub number: u32,
        pub in_frame: u32,
        pub seed: u32,
        pub capacity: u32,
        pub launches: u32,
        /// Every beam whose id is a multiple of this leaves a trail.
        pub trail_stride: u32,
        /// The size of the impact pool.
        pub impacts: u32,
    }

    /// How one emitter's beams look.
    pub struct Appearance {
        pub color: [u16; 4],
        pub width: f32,
        pub rest_length: f32,
        pub stretch: f32,
        pub technique: u32,
    }

    pub struct EffectAppearance {
        pub trail_color: Vec3,
        pub trail_width: f32,
        pub trail_steps: f32,
        pub impact_color: Vec3,
        pub impact_seconds: f32,
        pub flash: f32,
        pub sparks: u32,
        pub spark_speed: f32,
    }

    /// The instant that a frame shows.
    pub struct FrameParams {
        pub dt: f32,
        pub steps_done: u32,
        /// How far it is behind the end of the last step, in steps.
        pub lag: f32,
        pub emitters: u32,
        /// Beams shorter than this on screen are splatted; 0 for none.
        pub splat_pixels: f32,
        pub impacts: u32,
        /// Two for the flash, and one for each spark of the emitter that has most.
        pub impact_threads: u32,
    }

    /// A beam's vertex attributes.
    pub struct Instance {
        pub position: Vec3,
        pub velocity: Vec3,
        pub size: Vec2,
        /// Half floats: red, green, blue, and the white of the core.
        pub color: [u16; 4],
    }

    /// The vertex attributes of a piece of trail.
    pub struct Segment {
        pub older: [f32; 4],
        pub newer: [f32; 4],
        pub color_and_width: [u16; 4],
    }

    /// `VkDrawIndirectCommand`.
    pub struct DrawCommand {
        pub vertex_count: u32,
        pub instance_count: u32,
        pub first_vertex: u32,
        pub first_instance: u32,
    }

    /// A `VkDispatchIndirectCommand` for the `count` instances before `end`.
    pub struct SplatCommand {
        pub groups: UVec3,
        pub count: u32,
        pub end: u32,
    }

    pub struct Draws {
        pub quads: [DrawCommand; TECHNIQUES],
        pub splats: [SplatCommand; TECHNIQUES],
        pub trails: DrawCommand,
        pub sparks: DrawCommand,
    }

    pub struct View {
        /// From an offset from the eye. Depth is reversed, with no far plane.
        pub offset_to_clip: [f32; 16],
        pub eye: Vec3,
        pub near: f32,
        /// The eye that quads are built for.
        pub shape_eye: Vec3,
        /// The size of a pixel one metre deep.
        pub pixel: f32,
        pub right: Vec3,
        pub up: Vec3,
        pub forward: Vec3,
        /// Half the width and height of the view, one metre deep.
        pub half_extent: Vec2,
        pub viewport: Vec2,
        /// A linear ramp's slope and intercept, an exponential's density, and a squared one's.
        pub fog: [f32; 4],
    }

    pub struct Material {
        pub tiling: Vec2,
        pub offset: Vec2,
        pub softness: f32,
    }

    /// Which of a beam's quads, or which study lines, a draw is for.
    pub struct Part {
        pub technique: u32,
        pub quad: u32,
        pub lines: u32,
    }
}

/// Ten bits each of emitter, target and, in a hit, the step's place in its frame.
#[repr(transparent)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Route(u32);

impl Route {
    pub fn emitter(self) -> usize {
        self.0 as usize & 1023
    }

    pub fn target(self) -> usize {
        self.0 as usize >> 10 & 1023
    }

    pub fn step_in_frame(self) -> u64 {
        (self.0 >> 20).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::Uniforms;
    use crate::scene::Technique;

    #[test]
    fn constants_match_the_shaders() {
        let glsl = include_str!("../../shaders/common/shared.glsl");
        let sizes = [
            ("GROUP_SIZE", GROUP_SIZE as usize),
            ("MAX_EMITTERS", limits::EMITTERS),
            ("MAX_TARGETS", limits::TARGETS),
            ("MAX_TARGET_ENTRIES", limits::TARGET_ENTRIES),
            ("MAX_IMPACTS", MAX_IMPACTS as usize),
            ("LAUNCHES_PER_DISPATCH", LAUNCHES_PER_DISPATCH),
            ("TRAIL_POINTS", TRAIL_POINTS as usize),
            ("NO_TARGET", NO_TARGET as usize),
            ("TECHNIQUES", TECHNIQUES),
        ];
        for (name, value) in sizes.into_iter().chain(Technique::ALL.map(|it| (it.name(), it as usize))) {
            assert!(glsl.contains(&format!("const uint {} = {value};", name.to_uppercase())), "{name}");
        }
    }

    #[test]
    fn the_largest_scene_fits_the_guaranteed_limits() {
        let beams = limits::BEAMS as usize;
        for bytes in [beams * size_of::<StoredBeam>(), beams * size_of::<Instance>(), 2 * beams * size_of::<Hit>()] {
            assert!(bytes <= 128 << 20);
        }
        assert!(limits::BEAMS.div_ceil(GROUP_SIZE) <= 65_535);
        let tables = [
            limits::EMITTERS * size_of::<HomingParams>(),
            limits::EMITTERS * size_of::<EffectAppearance>(),
            limits::TARGETS * size_of::<Target>(),
            limits::TARGET_ENTRIES * size_of::<u32>(),
            LAUNCHES_PER_DISPATCH * size_of::<Launch>(),
        ];
        assert!(tables.iter().all(|&bytes| bytes <= Uniforms::WINDOW));
    }
}
