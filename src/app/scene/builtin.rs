//! The scenes that are embedded in the program.

pub const DEFAULT: &str = "lock-on";

const SCENES: [(&str, &str); 10] = [
    (DEFAULT, include_str!("../../../scenes/lock-on.toml")),
    ("compare", include_str!("../../../scenes/compare.toml")),
    ("laws", include_str!("../../../scenes/laws.toml")),
    ("incoming", include_str!("../../../scenes/incoming.toml")),
    ("missiles", include_str!("../../../scenes/missiles.toml")),
    ("swarm", include_str!("../../../scenes/swarm.toml")),
    ("patterns", include_str!("../../../scenes/patterns.toml")),
    ("walls", include_str!("../../../scenes/walls.toml")),
    ("anatomy", include_str!("../../../scenes/anatomy.toml")),
    ("daylight", include_str!("../../../scenes/daylight.toml")),
];

pub fn names() -> [&'static str; 10] {
    SCENES.map(|(name, _)| name)
}

pub fn text(name: &str) -> Option<&'static str> {
    SCENES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, text)| *text)
}

/// Each scene's name, and the comment on its first line.
pub fn summaries() -> impl Iterator<Item = (&'static str, &'static str)> {
    SCENES.into_iter().map(|(name, text)| (name, text.lines().next().unwrap_or("").trim_start_matches("# ")))
}
