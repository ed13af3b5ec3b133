//! The pair of shaders in docs/porting.md, as it is printed there.

use crate::cameras::projections;
use crate::support::*;

const UNIFORM: &str = "@group(0) @binding(0) var<uniform> camera: Camera;";

/// With the camera as a constant, so that it needs no descriptor.
fn shaders_for(view: &View) -> Vec<u32> {
    let page = std::fs::read_to_string(format!("{}/docs/porting.md", root())).unwrap();
    let pair = page.split("```wgsl").nth(1).unwrap().split("```").next().unwrap();

    let eye = DMat4::from_cols_array(&view.view).inverse().w_axis.truncate();
    let offset_to_clip = (to_clip(view) * DMat4::from_translation(eye)).to_cols_array();
    let pixel = 2.0 / (view.projection[5] * f64::from(view.viewport.height)).abs();
    let list = |numbers: &[f64]| numbers.iter().map(|it| format!("{it:?}")).collect::<Vec<_>>().join(", ");
    let (matrix, eye) = (list(&offset_to_clip), list(&eye.to_array()));
    let camera = format!("var<private> camera = Camera(mat4x4f({matrix}), vec3f({eye}), {pixel:?});");
    let library = Language::Wgsl.read("exact") + &Language::Wgsl.read("thin");
    Language::Wgsl.compile(&(library + &pair.replace(UNIFORM, &camera)))
}

fn photograph(gpu: &Gpu, beams: &[Ellipsoid], view: View) -> Picture {
    let (canvas, spirv) = (Canvas::new(gpu, Attachments::default()), shaders_for(&view));
    let Attachments { color_format, samples, .. } = canvas.attachments;
    let pipeline = Pipeline::from_spirv(gpu, (&spirv, c"vertex"), Some((&spirv, c"fragment")), color_format, samples);
    pipeline.photograph(&mut host_with(gpu, beams, Technique::Exact), &canvas, 0.0, view, Technique::Exact)
}

#[test]
fn its_shaders_give_the_ray_traced_picture_in_each_convention() {
    let gpu = Gpu::with_one_queue();
    for name in ["standard", "reversed and infinite", "left-handed", "negative viewport"] {
        let (_, view) = projections().into_iter().find(|it| it.0 == name).unwrap();
        println!("{name}");
        photograph(&gpu, &BEAMS, view).assert_matches(&Picture::trace(&[view], &BEAMS, NO_WALL), 0.005);
    }
}

#[test]
fn its_shaders_keep_the_light_of_a_thin_beam() {
    // From the side, the light is in proportion to the width. The thin one is a third of a pixel wide.
    let gpu = Gpu::with_one_queue();
    let [wide, thin] = [0.8, 0.04].map(|width| {
        let beam = Ellipsoid { width, axis: DVec3::X, ..BEAMS[0] };
        photograph(&gpu, &[beam], view_of(camera(DVec3::Z * 14.0), perspective(0.0, 0.1))).total() / width
    });
    assert!((thin / wide - 1.0).abs() < 0.05, "{thin} is not {wide}");
}
