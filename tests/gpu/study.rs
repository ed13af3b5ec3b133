//! The study views, and shaders from a folder.

use crate::support::*;

const CENTRE: DVec3 = dvec3(0.0, 0.0, -8.0);
const SIDE_ON: Beam = Beam { centre: CENTRE, axis: DVec3::X, width: 1.0, length: 4.0 };

#[test]
fn quads_outlines_each_quad_over_its_beam() {
    let picture = light(&SIDE_ON.scene("stretched"), "--view quads");
    let lines = picture.minus(&light(&SIDE_ON.scene("stretched"), ""));
    let (width, height) = (4.0 / 8.0 / PIXEL, 1.0 / 8.0 / PIXEL);
    assert_near(lines.count(is_lit) as f64, 2.0 * (width + height), 0.05);
    assert_near(lines.extent().0, width, 0.03);
    assert!(picture.toward(CENTRE).x > 0.95);
}

#[test]
fn basis_draws_u_v_and_the_axis() {
    let picture = light(&Beam::turned(CENTRE, 40.0).scene("classic"), "--view basis");
    for channel in 0..3 {
        assert!(picture.count(|pixel| pixel[channel] > 0.7 * pixel.element_sum()) > 10, "{channel}");
    }
}

#[test]
fn overdraw_counts_the_quads_on_a_pixel() {
    let crossing = Beam { axis: DVec3::Y, ..SIDE_ON }.emitter("b", "burst = 2");
    let picture = light(&(SIDE_ON.scene("classic") + &crossing), "--view overdraw");
    let layers = [(0.0, 0.0), (1.9, 0.45), (0.45, 1.9), (1.0, 1.0)].map(|(x, y)| picture.toward(dvec3(x, y, -8.0)).x);
    assert_eq!(layers, [3.0, 1.0, 2.0, 0.0]);
}

#[test]
fn a_shader_from_a_folder_replaces_the_built_in_one() {
    let folder = Folder::with(&SIDE_ON.scene("exact"));
    folder.edit_shader("draw/exact.frag", "light_of(glow, seen.whole, share)", "vec4(3, 0, 0, 0) * seen.glow");
    let wanted = folder.render("a.exr", "").map(|pixel| pixel * dvec3(3.0, 0.0, 0.0));
    folder.render("b.exr", "--shaders spv").assert_matches(&wanted, 1e-3);

    let whole = std::fs::read(folder.path("spv/exact.frag.spv")).unwrap();
    for broken in [&b"not SPIR-V"[..], &whole[..whole.len() / 8 * 4], &[]] {
        folder.write("spv/exact.frag.spv", broken);
        assert_mentions(&folder.refuse(1, "render scene.toml --out c.png --shaders spv"), &["exact.frag.spv"]);
    }
}
