//! One step's bodies: the targets that beams can collide with or turn to. They are put into a tree of boxes,
//! which is known as a bounding volume hierarchy. `shaders/simulate/tree.glsl` has its layout, and that of the grid.

use glam::{Mat3, Vec3};

use super::shared::{GRID_SLOTS, NO_TARGET, Node, TREE_DEPTH, TreeParams};
use super::{Shape, Target};

/// Boxes are this much larger than their bodies, in metres and as a share of their coordinates. That covers
/// the near misses that the shaders count as hits.
const MARGIN: (f32, f32) = (1e-3, 1e-6);

/// Half the side of a plane's box. The shaders multiply it by up to 10²⁰.
const ENDLESS: f32 = 1e17;

/// A body that reaches into more cells than this is left out of the grid.
const MOST_CELLS: f32 = 64.0;
const SLOTS_FOR_EACH_BODY: u32 = 64;

pub struct Tree {
    pub nodes: Vec<Node>,
    pub params: TreeParams,
}

impl Tree {
    /// Each of `bodies` comes with its row. `stride` is what a step of the beams for which the grid is meant covers.
    pub fn new<'a>(bodies: impl Iterator<Item = (u32, &'a Target)>, stride: f32, dt: f32) -> Self {
        let (mut nodes, mut solids) = (Vec::new(), Vec::new());
        for (row, target) in bodies {
            match target.shape {
                Shape::Plane => add(&mut nodes, &mut [leaf(row, target, dt)], 0),
                _ => solids.push(leaf(row, target, dt)),
            }
        }
        let root = nodes.len() as u32;

        // A cell holds a typical body, and a step of a beam. Where the bodies are plays no part.
        let mut sizes = Vec::from_iter(solids.iter().map(|it| size(it).max_element()));
        sizes.sort_unstable_by(f32::total_cmp);
        let side = 2.0 * sizes.get(sizes.len() / 2).unwrap_or(&1.0).max(stride);
        let is_small = |node: &Node| ((size(node) / side).ceil() + 1.0).element_product() <= MOST_CELLS;
        let (mut small, mut large): (Vec<_>, Vec<_>) = solids.iter().partition(|it| is_small(it));
        // The body of the middle size is small, so the root has two subtrees here too.
        if !large.is_empty() {
            nodes.push(parent(nodes.len(), &solids));
            add(&mut nodes, &mut large, 1);
        }
        let first_small = nodes.len() as u32;
        add(&mut nodes, &mut small, 1);

        let slots = (SLOTS_FOR_EACH_BODY * small.len() as u32).clamp(1, GRID_SLOTS);
        let params =
            TreeParams { root, small: first_small, end: nodes.len() as u32, cells_per_metre: 1.0 / side, slots };
        Self { nodes, params }
    }
}

/// Adds a node round these leaves, and then its subtrees. They part half way across the leaves' centres, so a
/// few bodies that lie far from the rest are set aside at once.
fn add(nodes: &mut Vec<Node>, leaves: &mut [Node], depth: u32) {
    if !leaves.is_empty() {
        nodes.push(parent(nodes.len(), leaves));
    }
    if leaves.len() < 2 {
        return;
    }
    let centres = leaves.iter().map(centre);
    let (low, high) = centres.fold((Vec3::MAX, Vec3::MIN), |(low, high), it| (low.min(it), high.max(it)));
    let (axis, middle) = ((high - low).max_position(), low.midpoint(high));
    let mut below = 0;
    for index in 0..leaves.len() {
        if centre(&leaves[index])[axis] < middle[axis] {
            leaves.swap(index, below);
            below += 1;
        }
    }
    // Those that share one centre may part anyhow. So do those that would make the tree too deep for the shader's stack.
    let (left, right) = leaves.split_at_mut(if below == 0 || depth + leaves.len().ilog2() + 3 >= TREE_DEPTH {
        leaves.len() / 2
    } else {
        below
    });
    add(nodes, left, depth + 1);
    add(nodes, right, depth + 1);
}

/// The node at this index, round one leaf or more.
fn parent(index: usize, leaves: &[Node]) -> Node {
    let around = |a: Node, b: &Node| {
        let ([low, high], centres) = (union([a.low, a.high], [b.low, b.high]), union(a.centres, b.centres));
        Node { low, high, centres, groups: a.groups | b.groups, row: NO_TARGET, ..a }
    };
    leaves[1..].iter().fold(Node { end: (index + 2 * leaves.len() - 1) as u32, ..leaves[0] }, around)
}

fn leaf(row: u32, target: &Target, dt: f32) -> Node {
    let reach = match target.shape {
        Shape::Sphere { radius } => Vec3::splat(radius),
        Shape::Box { size } => Mat3::from_quat(target.unit_rotation()).abs() * Vec3::from(size) / 2.0,
        Shape::Capsule { radius, height } => {
            (target.unit_rotation() * Vec3::Y).abs() * (height / 2.0 - radius) + radius
        }
        Shape::Plane => Vec3::splat(ENDLESS),
    };
    let start = Vec3::from(target.position);
    let end = start + Vec3::from(target.velocity) * dt;
    let margin = Vec3::splat(MARGIN.0 + MARGIN.1 * (end.abs() + reach).max_element());
    let grown = |by: Vec3| [start.min(end) - by, start.max(end) + by].map(Into::into);
    let [low, high] = grown(reach + margin);
    Node { low, high, centres: grown(margin), end: 0, groups: 1 << target.group, row }
}

fn union([a_low, a_high]: [[f32; 3]; 2], [b_low, b_high]: [[f32; 3]; 2]) -> [[f32; 3]; 2] {
    [Vec3::from(a_low).min(b_low.into()).into(), Vec3::from(a_high).max(b_high.into()).into()]
}

fn centre(node: &Node) -> Vec3 {
    Vec3::from(node.low).midpoint(node.high.into())
}

fn size(node: &Node) -> Vec3 {
    Vec3::from(node.high) - Vec3::from(node.low)
}
