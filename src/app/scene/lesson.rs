//! The key `lesson`. `app::lesson` draws each one.

use super::form::Choice;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Lesson {
    #[default]
    None,
    /// A pane for each technique.
    Techniques,
    /// One beam with its quad and its vectors, and the same from outside.
    Anatomy,
    /// Each emitter's law and hit rate.
    HitRates,
}

impl Choice for Lesson {
    fn choices() -> Vec<(&'static str, Self)> {
        vec![
            ("none", Self::None),
            ("techniques", Self::Techniques),
            ("anatomy", Self::Anatomy),
            ("hit-rates", Self::HitRates),
        ]
    }
}

impl Lesson {
    pub fn has_panes(self) -> bool {
        matches!(self, Self::Techniques | Self::Anatomy)
    }
}
