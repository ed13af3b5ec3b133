//! Calls the library as a host does, under validation, on one queue and on two. Pictures and paths
//! are held against maths that is computed another way. Without a Vulkan device these tests fail.

mod cameras;
mod collisions;
mod commands;
mod endings;
mod guest;
mod hits;
mod instances;
mod light;
mod lights;
mod matter;
mod mistakes;
mod origin;
#[path = "../places/mod.rs"]
mod places;
mod porting_page;
mod ports;
mod random_calls;
mod recipes;
mod render_passes;
mod saves;
mod support;
mod targets;
mod tiles;
mod tints;
mod trails;
mod volleys;
mod weapons;
