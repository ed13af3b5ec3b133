//! The program. It uses the library as any other host would, through its public API alone.

mod camera;
mod cli;
mod commands;
mod follow;
mod game;
mod gif;
mod host;
mod hulls;
mod interrupt;
mod lesson;
mod output;
mod overlay;
mod pane;
mod scene;
mod shared;
mod show;
mod terminal;
mod timing;
mod timing_report;
mod watch;
mod window;

use std::io::Write;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use ash::vk;
use gpu_allocator::AllocationError;

use cli::{Cli, Command};
use commands::{bench, film, lists, render, simulate, suite};

pub fn main() -> ExitCode {
    let logged = env_logger::Env::default().default_filter_or("error,homing_beams=info");
    env_logger::Builder::from_env(logged)
        .format(|out, record| match record.level() {
            log::Level::Info => writeln!(out, "{}", record.args()),
            log::Level::Warn => writeln!(out, "warning: {}", record.args()),
            level => writeln!(out, "{}: {}", level.as_str().to_lowercase(), record.args()),
        })
        .init();

    let status = match execute(Cli::from_arguments()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            // There is nobody to tell if standard error is closed.
            let _ = writeln!(std::io::stderr(), "error: {error:#}{}", advice(&error));
            ExitCode::FAILURE
        }
    };
    interrupt::resume();
    status
}

fn execute(Cli { device, command }: Cli) -> Result<()> {
    let command = command.unwrap_or_default();
    if let Some(stem) = command.stem_of_captures() {
        // SAFETY: no thread has been started yet.
        unsafe { host::capture::attach(&stem) }?;
    }
    match command {
        Command::Run(run) => window::viewer::run(&device, &run),
        Command::Play(play) => match &play.out {
            None => window::play::run(&device, &play),
            Some(out) => film::run(&device, &play, out),
        },
        Command::Render(render) => render::run(&device, &render),
        Command::Simulate(simulate) => simulate::run(&device, &simulate),
        Command::Bench(bench) => bench::run(&device, &bench),
        Command::Suite(suite) => suite::run(&device, &suite),
        Command::Scenes { name } => lists::scenes(name.as_deref()),
        Command::Devices => lists::devices(&device),
    }?;
    // The device is gone by now, so this counts leaks too.
    let errors = host::validation_errors();
    ensure!(errors == 0, "Vulkan validation reported {errors} errors");
    Ok(())
}

/// What to do about the faults that any Vulkan call can report.
fn advice(error: &anyhow::Error) -> &'static str {
    if is_out_of_memory(error) {
        "; close other programs, or lower --size or the scene's `capacity`"
    } else if is_device_lost(error) {
        "; the driver has reset the GPU, so start again, and if it recurs try fewer beams or a newer driver"
    } else if is_caused_by(error, vk::Result::ERROR_SURFACE_LOST_KHR) {
        "; the window or its display has gone, so start again"
    } else {
        ""
    }
}

fn is_out_of_memory(error: &anyhow::Error) -> bool {
    is_caused_by(error, vk::Result::ERROR_OUT_OF_DEVICE_MEMORY)
        || is_caused_by(error, vk::Result::ERROR_OUT_OF_HOST_MEMORY)
        || error.chain().any(|cause| matches!(cause.downcast_ref(), Some(AllocationError::OutOfMemory)))
}

/// Where a fault is the GPU's, carrying on with the old scene or shader would be no use.
fn is_device_lost(error: &anyhow::Error) -> bool {
    is_caused_by(error, vk::Result::ERROR_DEVICE_LOST)
}

fn is_caused_by(error: &anyhow::Error, result: vk::Result) -> bool {
    error.chain().any(|cause| cause.downcast_ref() == Some(&result))
}
