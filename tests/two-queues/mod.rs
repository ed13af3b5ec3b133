//! Puts the two-queues layer between the validation layer and whichever driver the tests run on.

use std::env;
use std::ffi::OsString;
use std::process::Command;
use std::sync::LazyLock;

use crate::places::{root, scratch};

const LAYERS: &str = "VK_LAYER_KHRONOS_validation:VK_LAYER_TEST_two_queues";

/// The queue whose submits run as late as the program's waits allow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hold {
    Nothing,
    Compute,
    Graphics,
}

/// The variables to set before a Vulkan instance is made. The first call builds the layer.
pub fn environment(hold: Hold) -> Vec<(&'static str, OsString)> {
    static SEARCH_PATH: LazyLock<Option<(&str, OsString)>> = LazyLock::new(search_path);
    let hold = match hold {
        Hold::Nothing => "",
        Hold::Compute => "compute",
        Hold::Graphics => "graphics",
    };
    let mut variables = vec![("VK_INSTANCE_LAYERS", LAYERS.into()), ("TWO_QUEUES_HOLD", hold.into())];
    variables.extend(SEARCH_PATH.clone());
    variables
}

/// Older loaders stack layers in the order in which they find them, so ours goes last.
fn search_path() -> Option<(&'static str, OsString)> {
    // Under the `run` script the loader finds it already.
    if env::var_os("VK_INSTANCE_LAYERS").is_some_and(|layers| layers == LAYERS) {
        return None;
    }
    let folder = build();
    let set = |name| env::var_os(name).filter(|value| !value.is_empty());
    let (name, mut path, ours) = match set("VK_LAYER_PATH") {
        Some(path) => ("VK_LAYER_PATH", path, format!(":{folder}/vulkan/explicit_layer.d")),
        None => {
            let path = set("XDG_DATA_DIRS").unwrap_or_else(|| "/usr/local/share:/usr/share".into());
            ("XDG_DATA_DIRS", path, format!(":{folder}"))
        }
    };
    path.push(ours);
    Some((name, path))
}

fn build() -> String {
    let mut build = Command::new(root() + "/tests/two-queues/build");
    let output = build.arg(scratch() + "/two-queues").output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "the layer needs a C compiler and the Vulkan headers:\n{errors}");
    String::from_utf8(output.stdout).unwrap().trim_end().to_owned()
}
