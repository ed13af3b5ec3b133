//! One step's bodies: the targets that beams can collide with or turn to. This lists them, and chooses
//! a grid to lay over them. `shaders/simulate/bin_bodies.comp` fills that grid.

use bytemuck::Zeroable;
use glam::{Mat3, Vec3};

use super::shared::{Body, GRID_CELLS, GRID_ENTRIES, GRID_MARGIN, GridParams};
use super::{Shape, Target};

/// With more, fewer beams test a body in vain, but a fast beam has more cells to cross.
const CELLS_FOR_EACH_BODY: f32 = 64.0;
const MOST_CELLS_A_SIDE: f32 = 256.0;

pub struct Bodies {
    pub list: Vec<Body>,
    pub grid: GridParams,
}

impl Bodies {
    /// `targets` are the oldest first, each with its row.
    pub fn new(targets: &[(u32, &Target)], dt: f32) -> Self {
        let (planes, solids): (Vec<_>, Vec<_>) = targets.iter().partition(|(_, target)| target.shape == Shape::Plane);
        let list: Vec<Body> = planes.iter().chain(&solids).map(|&(row, target)| body(row, target, dt)).collect();
        let solids = &list[planes.len()..];
        let groups = solids.iter().fold(0, |groups, body| groups | 1 << body.group);
        let grid = GridParams { groups, bodies: list.len() as u32, planes: planes.len() as u32, ..grid_over(solids) };
        Self { list, grid }
    }
}

fn body(row: u32, target: &Target, dt: f32) -> Body {
    let reach = match target.shape {
        Shape::Sphere { radius } => Vec3::splat(radius),
        Shape::Box { size } => Mat3::from_quat(target.unit_rotation()).abs() * Vec3::from(size) / 2.0,
        Shape::Plane => Vec3::ZERO,
    };
    let start = Vec3::from(target.position);
    let end = start + Vec3::from(target.velocity) * dt;
    Body { low: (start.min(end) - reach).into(), row, high: (start.max(end) + reach).into(), group: target.group }
}

/// The finest grid that fits in the buffer, with cells no smaller than a typical body.
fn grid_over(bodies: &[Body]) -> GridParams {
    let one_cell = GridParams { cells: [1; 3], ..GridParams::zeroed() };
    if bodies.is_empty() {
        return one_cell;
    }
    let quantile = |share: f32, of: &dyn Fn(&Body) -> f32| {
        let mut values: Vec<f32> = bodies.iter().map(of).collect();
        *values.select_nth_unstable_by(((bodies.len() - 1) as f32 * share).round() as usize, f32::total_cmp).1
    };
    let size = |body: &Body| Vec3::from(body.high) - Vec3::from(body.low);

    // The farthest few are left to the outer cells, so that they cannot make every cell large.
    let low = Vec3::from([0, 1, 2].map(|axis| quantile(0.02, &|body| body.low[axis])));
    let high = Vec3::from([0, 1, 2].map(|axis| quantile(0.98, &|body| body.high[axis])));
    // A cell is also far larger than a position's rounding.
    let least = (high - low).max_element() / MOST_CELLS_A_SIDE;
    let least = least.max(1e-4 * low.abs().max(high.abs()).max_element()).max(1e-6);
    let mut side = quantile(0.5, &|body| size(body).min_element()).max(least);

    let most_cells = (CELLS_FOR_EACH_BODY * bodies.len() as f32).min(GRID_CELLS as f32);
    loop {
        let cells = ((high - low) / side).ceil().max(Vec3::ONE);
        // The margin counts twice on each side, which covers the shader's rounding.
        let most_entries = |body| ((size(body) / side + 4.0 * GRID_MARGIN).floor() + 2.0).min(cells).element_product();
        if cells.element_product() <= most_cells && bodies.iter().map(most_entries).sum::<f32>() < GRID_ENTRIES as f32 {
            return GridParams {
                corner: low.into(),
                cells_per_metre: 1.0 / side,
                cells: cells.as_uvec3().into(),
                ..one_cell
            };
        }
        side *= 1.15;
    }
}
