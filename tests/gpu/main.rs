//! Runs the program as a user does, under validation, and holds what comes out against maths that
//! is computed another way. Without a Vulkan device these tests fail.

mod against_model;
mod animation;
mod bad_input;
mod collisions;
mod custom_law;
mod docs;
mod effects;
mod examples;
mod firing;
mod follow;
mod game;
mod invariance;
mod large_worlds;
mod lessons;
mod look;
mod lost;
mod material;
mod matter;
mod model;
mod orthographic;
mod outputs;
mod page;
mod panel;
mod physics;
mod picture_size;
#[path = "../places/mod.rs"]
mod places;
mod queues;
mod renderdoc;
mod scenery;
mod shader_folder;
mod shapes;
mod simulation;
mod small_beams;
mod stalls;
mod study;
mod support;
mod timing;
mod turning_circle;
mod versus;
mod window;
