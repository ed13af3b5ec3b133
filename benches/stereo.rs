//! Times a crowd in stereo and in one view, in alternate frames. `scripts/bench` runs it, and measures all else through the program.
//! It prints the median of each, in milliseconds. It borrows the tests' host, and has no depth buffer and no composite.
#![expect(dead_code, unused_imports, reason = "it needs only a part of what the tests share")]

#[path = "../tests/places/mod.rs"]
mod places;
#[path = "../tests/library/support/mod.rs"]
mod support;

use support::*;

const BEAMS: u32 = 262_144;
const PAIRS: usize = 9;

/// The camera of the streaks in `scripts/bench`, moved to one side.
fn eye(side: f64) -> View {
    let zoom = 1.0 / 15_f64.to_radians().tan();
    let mut projection = perspective(0.0, 0.1);
    (projection.x_axis.x, projection.y_axis.y) = (zoom * 9.0 / 16.0, -zoom);
    let view = view_of(DMat4::from_translation(dvec3(-side, 0.0, -1000.0)), projection);
    view.viewport(view.viewport.width(1280.0).height(720.0))
}

fn main() {
    let gpu = Gpu::with_one_queue();
    let mut host = Host::new(&gpu, Config::default().capacity(BEAMS).timings(true));
    let look = Appearance::default().width(3.42).length(10.2).color([0.02, 0.05, 0.1]);
    let weapon = host.add_weapon(bullet().speed([1.0, 2.0]).appearance(look)).unwrap();
    host.fire(weapon, &Volley::default().count(BEAMS).direction([0.0, 0.0, 1.0]).spread(180.0).radius(260.0)).unwrap();
    host.run(1);

    let mut ways = [(0b11, vec![eye(-3.0), eye(3.0)]), (0, vec![eye(0.0)])].map(|(view_mask, views)| {
        let attachments = Attachments::default().view_mask(view_mask);
        // SAFETY: each frame is waited for.
        (unsafe { Renderer::new(&host, &attachments, &Material::default()) }.unwrap(), views, Vec::new())
    });
    for _ in 0..PAIRS {
        for (renderer, views, times) in &mut ways {
            // SAFETY: the buffer is recording, and runs after the frame's compute work.
            host.draw(0.0, views, |commands, beams| unsafe { renderer.cmd_prepare(commands, beams, None) }.unwrap());
            host.finish();
            let passes = std::iter::from_fn(|| host.take_timings()).last().unwrap();
            times.push(passes.iter().map(|pass| pass.milliseconds).sum::<f64>());
        }
    }
    for (_, _, times) in &mut ways {
        times.sort_by(f64::total_cmp);
        println!("{}", times[PAIRS / 2]);
    }
}
