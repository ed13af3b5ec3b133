//! Where the tests find things. Each place is found at run time, so that `scripts/pack` can take them to another machine.

use std::env;

/// The project's folder, in which Cargo starts a test.
pub fn root() -> String {
    env::current_dir().unwrap().display().to_string()
}

/// A file beside the folder `deps`, in which the running test lies.
pub fn built(name: &str) -> String {
    env::current_exe().unwrap().ancestors().nth(2).unwrap().join(name).display().to_string()
}

/// A folder for what the tests write.
pub fn scratch() -> String {
    let folder = built("scratch");
    std::fs::create_dir_all(&folder).unwrap();
    folder
}
