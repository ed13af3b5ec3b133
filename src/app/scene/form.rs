//! A key and its value, as the parser and an editor see them.
//! Every [`Value`] has one of these forms, so the panel has a widget for every key.

use std::any::Any;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use glam::DVec3;
use homing_beams::{Law, Parameter};

use super::reader::{Key, Parsed};

#[derive(Clone)]
pub struct Description {
    pub name: &'static str,
    /// Empty for a plain number, and for what is no number.
    pub unit: &'static str,
    /// Of each number in the value. For a name it is that of the length, and for a list of tables, of their count.
    pub limit: RangeInclusive<f64>,
    /// Any other key has the value that its table's `default()` gives it.
    pub is_required: bool,
}

/// A key of one table, with the place where its value is kept.
pub struct Field<'a> {
    pub key: Description,
    pub value: &'a mut dyn Value,
}

/// What a key can hold. `values.rs` has the plain kinds, and `keys!` makes the tables.
pub trait Value: Any {
    /// Replaces the default with what the file says.
    fn read(&mut self, key: &Key, described: &Description) -> Parsed<()>;

    /// How an editor changes it.
    fn form(&mut self) -> Form<'_>;

    /// The keys inside it, if it is a table.
    fn fields(&mut self) -> Vec<Field<'_>> {
        Vec::new()
    }
}

/// A range that each beam draws its own value from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Span {
    pub min: f64,
    pub max: f64,
}

/// One of a few words.
pub trait Choice: Copy + PartialEq + 'static {
    fn choices() -> Vec<(&'static str, Self)>;
}

pub enum Form<'a> {
    Numbers(&'a mut [f64]),
    Span(&'a mut Span),
    Count(&'a mut u32),
    Seed(&'a mut u64),
    Flag(&'a mut bool),
    Text(&'a mut String),
    Path(&'a mut PathBuf),
    Names(&'a mut Vec<String>),
    Curve(&'a mut Vec<f64>),
    ColorCurve(&'a mut Vec<DVec3>),
    Choice(&'a mut dyn Choose),
    Optional(&'a mut dyn Optional),
    /// A law, and the keys that every law has.
    Homing(&'a mut Law, Vec<Field<'a>>),
    Table(Vec<Field<'a>>),
    /// The emitters, or the targets.
    Tables(Vec<&'a mut dyn Value>),
}

/// The keys that one law has of its own.
pub fn fields_of(law: &mut Law) -> impl Iterator<Item = Field<'_>> {
    law.parameters().into_iter().map(|Parameter { name, unit, value, range, .. }| Field {
        key: Description { name, unit, limit: range, is_required: false },
        value,
    })
}

/// A [`Choice`] of any type.
pub trait Choose {
    /// Each choice once, and whether it is the present one.
    fn words(&self) -> Vec<(&'static str, bool)>;
    fn choose(&mut self, word: &str);
}

impl<T: Choice> Choose for T {
    fn words(&self) -> Vec<(&'static str, bool)> {
        let mut choices = T::choices();
        choices.dedup_by_key(|(_, choice)| *choice);
        choices.into_iter().map(|(word, choice)| (word, choice == *self)).collect()
    }

    fn choose(&mut self, word: &str) {
        *self = T::choices().into_iter().find(|(known, _)| *known == word).map_or(*self, |(_, choice)| choice);
    }
}

/// A key that a file may leave out.
pub trait Optional {
    fn given(&mut self) -> Option<&mut dyn Value>;
    /// Takes its value out, or puts one in. `spare` keeps the value meanwhile.
    fn switch(&mut self, spare: &mut Option<Box<dyn Any>>, key: &Description);
}

impl<T: Value + Default> Optional for Option<T> {
    fn given(&mut self) -> Option<&mut dyn Value> {
        Some(self.as_mut()?)
    }

    fn switch(&mut self, spare: &mut Option<Box<dyn Any>>, key: &Description) {
        match (self.take(), spare.take().and_then(|it| it.downcast().ok())) {
            (Some(value), _) => *spare = Some(Box::new(value)),
            (None, Some(value)) => *self = Some(*value),
            (None, None) => fill(self.insert(T::default()).form(), key),
        }
    }
}

/// Gives a first value to what has no default.
fn fill(form: Form, key: &Description) {
    match form {
        Form::Numbers(numbers) => numbers.fill(1_f64.clamp(*key.limit.start(), *key.limit.end())),
        Form::Span(span) => *span = Span { min: 0.0, max: 100.0 },
        Form::Curve(points) => *points = vec![1.0; 2],
        Form::ColorCurve(points) => *points = vec![DVec3::ONE; 2],
        Form::Table(fields) => {
            fields.into_iter().filter(|it| it.key.is_required).for_each(|it| fill(it.value.form(), &it.key));
        }
        _ => {}
    }
}
