//! What a host says about a target.

use glam::{Quat, Vec4};

use crate::Result;
use crate::error::{SIGNED, check, require};
use crate::settings::settings;

settings! {
    /// A body that beams home on, hit and collide with. The library does not draw it.
    #[derive(PartialEq)]
    pub struct Target {
        /// Its centre, at the start of the next step. Setting it is a jump, which hits nothing on the way.
        position: [f32; 3] = [0.0; 3],
        /// In m/s. It moves by this through each step, until you set it again.
        velocity: [f32; 3] = [0.0; 3],
        /// Its shape and size.
        shape: Shape = Shape::Sphere { radius: 1.0 },
        /// How it is turned, as a quaternion in the order x, y, z, w. It does not turn during a step.
        rotation: [f32; 4] = [0.0, 0.0, 0.0, 1.0],
        /// From 0 to 31. It stops the beams of any weapon whose
        /// [`collides`](crate::Weapon#structfield.collides) has the bit `1 << group`.
        group: u32 = 0,
        /// While this is set, nothing hits it, and beams treat it as [`Lost`](crate::Lost). They can still be fired at it.
        dormant: bool = false,
    }
}

/// The solid that a [`Target`] fills. A beam that is inside a sphere, a box or a capsule hits it at once, but one
/// that only leaves its surface does not.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A ball.
    Sphere {
        /// In metres.
        radius: f32,
    },
    /// A box, along the target's own axes.
    Box {
        /// Its full extents, in metres.
        size: [f32; 3],
    },
    /// A cylinder with round ends, along the target's own Y axis.
    Capsule {
        /// In metres.
        radius: f32,
        /// From tip to tip, so at least twice the radius.
        height: f32,
    },
    /// An endless ground through the target's position, which faces its own +Y. It stops a beam that is
    /// on or under it and going down. So beams can be fired up from it.
    Plane,
}

/// A target that has been added. It carries a generation, so it is never mistaken for a later
/// target. Another [`Beams`](super::Beams) refuses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TargetId {
    pub(super) owner: u32,
    pub(super) row: u32,
    pub(super) generation: u32,
}

impl Target {
    pub(super) fn check(&self) -> Result<()> {
        check("position", &self.position, SIGNED)?;
        check("velocity", &self.velocity, SIGNED)?;
        check("rotation", &self.rotation, SIGNED)?;
        require(Vec4::from(self.rotation).length() > 1e-6, "rotation", "a quaternion other than zero")?;
        check("group", &[self.group], 0..=31)?;
        match self.shape {
            Shape::Sphere { radius } => check("radius", &[radius], 1e-9..=1e9),
            Shape::Box { size } => check("size", &size, 1e-9..=1e9),
            Shape::Capsule { radius, height } => {
                check("radius", &[radius], 1e-9..=1e9).and(check("height", &[height], 2.0 * radius..=2e9))
            }
            Shape::Plane => Ok(()),
        }
    }

    pub(super) fn unit_rotation(&self) -> Quat {
        Quat::from_array(self.rotation).normalize()
    }
}
