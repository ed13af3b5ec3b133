//! The kinds of value that a flag can take.

use std::ops::RangeInclusive;

use ash::vk;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::app::scene::limits;

pub fn one_of<T: Copy + Send + Sync + 'static>(
    choices: impl IntoIterator<Item = (&'static str, T)>,
) -> impl TypedValueParser<Value = T> {
    let choices: Vec<_> = choices.into_iter().collect();
    PossibleValuesParser::new(choices.iter().map(|&(name, _)| name)).try_map(move |text| {
        choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&text)).map(|&(_, value)| value).ok_or("unknown")
    })
}

pub fn number(range: RangeInclusive<f64>) -> impl TypedValueParser<Value = f64> {
    move |text: &str| {
        let number = text.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("write a number from {} to {}", range.start(), range.end()))
    }
}

pub fn seconds() -> impl TypedValueParser<Value = f64> {
    number(0.0..=limits::STEPS as f64)
}

pub fn size(text: &str) -> Result<vk::Extent2D, String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=limits::IMAGE_SIDE).contains(side));
    let extent = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some(vk::Extent2D { width: side(width)?, height: side(height)? }));
    extent.ok_or_else(|| format!("write WIDTHxHEIGHT, such as 1280x720, each from 1 to {}", limits::IMAGE_SIDE))
}

pub fn setting(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write KEY=VALUE, such as emitter.width=0.5")?;
    Ok((key.trim().to_owned(), value.trim().to_owned()))
}

#[derive(Clone)]
pub struct Sweep {
    /// A scene's key, or a flag without its dashes.
    pub name: String,
    pub values: Vec<String>,
}

/// All the values' runs are on the GPU at once.
const MOST_VALUES: usize = 16;

pub fn sweep(text: &str) -> Result<Sweep, String> {
    let (name, list) = setting(text).map_err(|_| "write NAME=VALUES, such as emitter.width=0.1,0.2,0.4")?;
    // A comma within brackets is a part of a value.
    let mut depth = 0;
    let parts = list.split(|letter| {
        depth += i32::from("[{".contains(letter)) - i32::from("]}".contains(letter));
        letter == ',' && depth == 0
    });
    let values = Vec::from_iter(parts.map(str::trim).filter(|it| !it.is_empty()).map(str::to_owned));
    match values.len() {
        1..=MOST_VALUES => Ok(Sweep { name: name.trim_start_matches('-').to_owned(), values }),
        count => Err(format!("that is {count} values; write 1 to {MOST_VALUES}, with commas between them")),
    }
}
