//! Pictures, and what they should be: rays marched in float64 through glowing ellipsoids.

use ash::vk;
use glam::{DMat3, DMat4, DVec2, DVec3, DVec4, dvec2, dvec3};
use homing_beams::{Appearance, Beams, Technique, View, Volley};

pub const EXTENT: vk::Extent2D = vk::Extent2D { width: 192, height: 144 };

/// A solid triangle. It cuts through some of [`BEAMS`], and hides parts of others.
pub const WALL: [DVec3; 3] = [dvec3(-1.5, -4.0, 1.0), dvec3(4.5, -3.0, -0.5), dvec3(0.3, 4.0, -0.6)];

/// Side-on, aslant and nearly end-on from [`camera`], behind, through and before the wall.
pub const BEAMS: [Ellipsoid; 3] = [
    Ellipsoid {
        centre: dvec3(0.5, 1.5, -3.0),
        axis: dvec3(1.0, 0.2, 0.0),
        width: 1.2,
        length: 7.0,
        color: dvec3(0.6, 0.1, 0.1),
    },
    Ellipsoid {
        centre: dvec3(0.8, -1.0, 0.0),
        axis: dvec3(0.6, 0.3, 1.0),
        width: 1.5,
        length: 5.0,
        color: dvec3(0.1, 0.6, 0.1),
    },
    Ellipsoid {
        centre: dvec3(-2.0, 0.5, 3.0),
        axis: dvec3(0.4, 0.2, 1.0),
        width: 0.9,
        length: 4.0,
        color: dvec3(0.1, 0.1, 0.6),
    },
];

/// It looks at the origin.
pub fn camera(eye: DVec3) -> DMat4 {
    let back = eye.normalize();
    let right = DVec3::Y.cross(back).normalize();
    DMat4::from_cols(right.extend(0.0), back.cross(right).extend(0.0), back.extend(0.0), eye.extend(1.0)).inverse()
}

pub const EYE: DVec3 = dvec3(2.0, 1.5, 12.0);

/// With y down, and the depth buffer's value `a + b / depth`.
pub fn perspective(a: f64, b: f64) -> DMat4 {
    DMat4::from_cols(DVec4::X * 1.5, DVec4::Y * -2.0, DVec4::new(0.0, 0.0, -a, -1.0), DVec4::Z * b)
}

/// 10 m high, with the depth buffer's value 0 at the depth `from` and 1 at `to`.
pub fn orthographic(from: f64, to: f64) -> DMat4 {
    DMat4::from_cols(
        DVec4::X * 0.15,
        DVec4::Y * -0.2,
        DVec4::Z / (from - to),
        DVec4::new(0.0, 0.0, from / (from - to), 1.0),
    )
}

pub fn view_of(camera: DMat4, projection: DMat4) -> View {
    // As most engines have them.
    View::new(camera.as_mat4().to_cols_array(), projection.as_mat4().to_cols_array(), EXTENT)
}

/// Reversed and infinite.
pub fn plain_view() -> View {
    view_of(camera(EYE), perspective(0.0, 0.1))
}

pub fn to_clip(view: &View) -> DMat4 {
    DMat4::from_cols_array(&view.projection) * DMat4::from_cols_array(&view.view)
}

/// 1 if the camera looks down −Z, and −1 if it looks down +Z.
pub fn facing(view: &View) -> f64 {
    if view.left_handed || view.projection[11] > 0.0 { -1.0 } else { 1.0 }
}

#[derive(Clone, Copy)]
pub struct Ellipsoid {
    pub centre: DVec3,
    pub axis: DVec3,
    pub width: f64,
    pub length: f64,
    pub color: DVec3,
}

impl Ellipsoid {
    /// Fires a beam that is born here at the end of the next step, and flies at 10 m/s.
    pub fn fire(&self, beams: &mut Beams, technique: Technique) {
        let look = Appearance::default().technique(technique).width(self.width as f32).length(self.length as f32);
        let weapon = beams.add_weapon(super::bullet().appearance(look.color(self.color.as_vec3().into()))).unwrap();
        let volley = Volley::default().muzzle(self.centre.as_vec3().into()).direction(self.axis.as_vec3().into());
        beams.fire(weapon, &volley.start(1.0)).unwrap();
    }

    /// As it is drawn: at least 3 pixels across, and dimmer by as much as its outline has grown.
    fn widened(self, view: &View) -> Self {
        let to_camera = DMat4::from_cols_array(&view.view);
        let centre = to_camera.transform_point3(self.centre);
        let (sight, depth) = if view.projection[11] == 0.0 { (DVec3::Z, 1.0) } else { (centre, centre.z.abs()) };
        let least = 3.0 * depth * 2.0 / (view.projection[5] * f64::from(view.viewport.height)).abs();
        let (sin, cos) = sight.angle_between(to_camera.transform_vector3(self.axis)).sin_cos();
        let area = |it: Self| it.width * f64::hypot(it.length * sin, it.width * cos);
        let grown = Self { width: self.width.max(least), length: self.length.max(least), ..self };
        Self { color: self.color * area(self) / area(grown), ..grown }
    }

    /// ¾∫(1 − |x|²) ds in the space where it is the unit sphere, by the midpoint rule.
    fn glow(&self, ray: Ray, end: f64) -> f64 {
        let scaled =
            |it: DVec3| it.project_onto(self.axis) * 2.0 / self.length + it.reject_from(self.axis) * 2.0 / self.width;
        let (start, along) = (scaled(ray.start - self.centre), scaled(ray.along));
        let (a, b) = (along.dot(along), start.dot(along));
        let root = (b * b - a * (start.dot(start) - 1.0)).max(0.0).sqrt();
        let near = ((-b - root) / a).max(0.0);
        let slice = (((root - b) / a).min(end) - near).max(0.0) / 64.0;
        let density = |n: u8| 1.0 - (start + along * (near + slice * (f64::from(n) + 0.5))).length_squared();
        if slice > 0.0 { 0.75 * (0..64).map(density).sum::<f64>() * slice * a.sqrt() } else { 0.0 }
    }
}

/// `along` goes one metre deep.
#[derive(Clone, Copy)]
pub struct Ray {
    pub start: DVec3,
    pub along: DVec3,
}

impl Ray {
    /// From the eye, or from an orthographic view's near plane. `None` outside the viewport.
    pub fn through(view: &View, point: DVec2) -> Option<Self> {
        let vk::Viewport { x, y, width, height, .. } = view.viewport;
        let ndc = (point - glam::vec2(x, y).as_dvec2()) / glam::vec2(width, height).as_dvec2() * 2.0 - 1.0;
        let (unproject, to_world) =
            (DMat4::from_cols_array(&view.projection).inverse(), DMat4::from_cols_array(&view.view).inverse());
        let at = |z: f64| unproject.project_point3(ndc.extend(z));
        let (start, along) = match view.projection[11] {
            0.0 => (
                if (at(0.0) - at(1.0)).z * facing(view) > 0.0 { at(0.0) } else { at(1.0) },
                DVec3::NEG_Z * facing(view),
            ),
            _ => (DVec3::ZERO, at(0.5) / at(0.5).z.abs()),
        };
        let ray = Self { start: to_world.transform_point3(start), along: to_world.transform_vector3(along) };
        (ndc.abs().max_element() < 1.0).then_some(ray)
    }

    /// Where it meets the plane `corner + s·along_s + t·along_t`: s, t and how far along it that is.
    pub fn meets(&self, corner: DVec3, along_s: DVec3, along_t: DVec3) -> DVec3 {
        DMat3::from_cols(along_s, along_t, -self.along).inverse() * (self.start - corner)
    }

    pub fn to_wall(self) -> f64 {
        let hit = self.meets(WALL[0], WALL[1] - WALL[0], WALL[2] - WALL[0]);
        if hit.min_element() >= 0.0 && hit.x + hit.y <= 1.0 { hit.z } else { f64::INFINITY }
    }
}

/// Where a pixel's depth samples lie, from its corner. Without any, nothing hides the beams.
pub const NO_WALL: &[DVec2] = &[];
pub const ONE_SAMPLE: &[DVec2] = &[dvec2(0.5, 0.5)];
pub const FOUR_SAMPLES: &[DVec2] =
    &[dvec2(0.375, 0.125), dvec2(0.875, 0.375), dvec2(0.125, 0.625), dvec2(0.625, 0.875)];

#[derive(Clone, PartialEq)]
pub struct Picture(pub Vec<DVec3>);

impl Picture {
    /// `shade` gets each pixel's corner.
    pub fn from_fn(shade: impl Fn(DVec2) -> DVec3) -> Self {
        let corner = |index: u32| glam::uvec2(index % EXTENT.width, index / EXTENT.width).as_dvec2();
        Self((0..EXTENT.width * EXTENT.height).map(|index| shade(corner(index))).collect())
    }

    pub fn trace(views: &[View], beams: &[Ellipsoid], samples: &[DVec2]) -> Self {
        let drawn = Vec::from_iter(views.iter().map(|view| Vec::from_iter(beams.iter().map(|it| it.widened(view)))));
        let shade = |view: &View, beams: &[Ellipsoid], corner: DVec2| {
            let ray = Ray::through(view, corner + 0.5)?;
            let unit = ray.along.normalize();
            let is_near =
                |it: &&Ellipsoid| unit.cross(it.centre - ray.start).length_squared() < it.length.powi(2) / 4.0;
            let near = Vec::from_iter(beams.iter().filter(is_near));
            let light = |end: f64| near.iter().map(|beam| beam.color * beam.glow(ray, end)).sum::<DVec3>();
            let ends = samples.iter().filter_map(|&sample| Some(Ray::through(view, corner + sample)?.to_wall()));
            Some(if samples.is_empty() {
                light(f64::INFINITY)
            } else {
                ends.map(light).sum::<DVec3>() / samples.len() as f64
            })
        };
        Self::from_fn(|corner| views.iter().zip(&drawn).filter_map(|(view, beams)| shade(view, beams, corner)).sum())
    }

    pub fn total(&self) -> f64 {
        self.0.iter().sum::<DVec3>().element_sum()
    }

    /// The light that is out of place, as a share of `wanted`'s.
    pub fn misplaced(&self, wanted: &Self) -> f64 {
        assert!(wanted.total() > 1.0, "there is next to nothing to see");
        self.0.iter().zip(&wanted.0).map(|(a, b)| (a - b).abs().element_sum()).sum::<f64>() / wanted.total()
    }

    /// If they differ, it saves the two, one above the other.
    #[track_caller]
    pub fn assert_matches(&self, wanted: &Self, share: f64) {
        let misplaced = self.misplaced(wanted);
        if misplaced > share || misplaced.is_nan() {
            let path = format!(
                "{}/{}.png",
                crate::places::scratch(),
                std::thread::current().name().unwrap().replace(':', "-")
            );
            let bytes: Vec<u8> = self
                .0
                .iter()
                .chain(&wanted.0)
                .flat_map(|it| it.to_array())
                .map(|it| (it.sqrt() * 255.0) as u8)
                .collect();
            image::save_buffer(&path, &bytes, EXTENT.width, 2 * EXTENT.height, image::ColorType::Rgb8).unwrap();
            panic!("{misplaced} of the light is misplaced, and the limit is {share}; see {path}");
        }
    }
}

/// A host with these beams in flight.
pub fn host_with<'a>(gpu: &'a super::Gpu, beams: &[Ellipsoid], technique: Technique) -> super::Host<'a> {
    let mut host = super::Host::new(gpu, homing_beams::Config::default());
    beams.iter().for_each(|beam| beam.fire(&mut host, technique));
    host.step();
    host
}
