//! The kinds of value that a key can hold, and how a file spells each.

use glam::{DVec2, DVec3, DVec4};
use serde::{Serialize, Serializer};

use super::form::{Choice, Description, Field, Form, Span, Value};
use super::limits::CURVE_POINTS;
use super::reader::{Key, Parsed};

/// Three numbers, or one for all three axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct PerAxis(pub DVec3);

/// Factors at evenly spaced points.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Curve<T>(pub Vec<T>);

pub fn write_choice<T: Choice, S: Serializer>(chosen: &T, serializer: S) -> Result<S::Ok, S::Error> {
    T::choices().into_iter().find(|(_, choice)| choice == chosen).map(|(name, _)| name).serialize(serializer)
}

impl<T: Choice> Value for T {
    fn read(&mut self, key: &Key, _: &Description) -> Parsed<()> {
        let (names, choices): (Vec<_>, Vec<_>) = T::choices().into_iter().unzip();
        key.choice(&names).map(|index| *self = choices[index])
    }

    fn form(&mut self) -> Form<'_> {
        Form::Choice(self)
    }
}

impl<T: Value + Default> Value for Option<T> {
    fn read(&mut self, key: &Key, described: &Description) -> Parsed<()> {
        self.get_or_insert_default().read(key, described)
    }

    fn fields(&mut self) -> Vec<Field<'_>> {
        self.as_mut().map(T::fields).unwrap_or_default()
    }

    fn form(&mut self) -> Form<'_> {
        Form::Optional(self)
    }
}

impl Value for f64 {
    fn read(&mut self, key: &Key, described: &Description) -> Parsed<()> {
        key.number(described.limit.clone()).map(|number| *self = number)
    }

    fn form(&mut self) -> Form<'_> {
        Form::Numbers(std::slice::from_mut(self))
    }
}

impl Value for u32 {
    fn read(&mut self, key: &Key, described: &Description) -> Parsed<()> {
        key.count(*described.limit.end() as u32).map(|count| *self = count)
    }

    fn form(&mut self) -> Form<'_> {
        Form::Count(self)
    }
}

impl Value for u64 {
    /// TOML's integers are signed.
    fn read(&mut self, key: &Key, described: &Description) -> Parsed<()> {
        key.count(*described.limit.end() as i64 as u64).map(|count| *self = count)
    }

    fn form(&mut self) -> Form<'_> {
        Form::Seed(self)
    }
}

impl Value for bool {
    fn read(&mut self, key: &Key, _: &Description) -> Parsed<()> {
        key.boolean().map(|boolean| *self = boolean)
    }

    fn form(&mut self) -> Form<'_> {
        Form::Flag(self)
    }
}

impl Value for String {
    fn read(&mut self, key: &Key, Description { limit, .. }: &Description) -> Parsed<()> {
        *self = key.text()?.to_owned();
        let wanted = format!("write {} to {} characters", limit.start(), limit.end());
        key.require(limit.contains(&(self.chars().count() as f64)), wanted)
    }

    fn form(&mut self) -> Form<'_> {
        Form::Text(self)
    }
}

/// One name, or a list of them.
impl Value for Vec<String> {
    fn read(&mut self, key: &Key, _: &Description) -> Parsed<()> {
        *self = key.items().iter().map(|item| item.text().map(str::to_owned)).collect::<Parsed<_>>()?;
        Ok(())
    }

    fn form(&mut self) -> Form<'_> {
        Form::Names(self)
    }
}

impl Value for DVec2 {
    fn read(&mut self, key: &Key, described: &Description) -> Parsed<()> {
        key.numbers(&[2], "[u, v]", &described.limit).map(|numbers| *self = Self::from_slice(&numbers))
    }

    fn form(&mut self) -> Form<'_> {
        Form::Numbers(self.as_mut())
    }
}

impl Value for DVec3 {
    fn read(&mut self, key: &Key, described: &Description) -> Parsed<()> {
        let form = "a list of three numbers, such as [0, 1, 0]";
        key.numbers(&[3], form, &described.limit).map(|numbers| *self = Self::from_slice(&numbers))
    }

    fn form(&mut self) -> Form<'_> {
        Form::Numbers(self.as_mut())
    }
}

/// A colour. An alpha that is left out is the default's, or 1 where there is no default.
impl Value for DVec4 {
    fn read(&mut self, key: &Key, described: &Description) -> Parsed<()> {
        let channels = key.numbers(&[3, 4], "[red, green, blue] or [red, green, blue, alpha]", &described.limit)?;
        let alpha = channels.get(3).copied().unwrap_or(if described.is_required { 1.0 } else { self.w });
        *self = DVec3::from_slice(&channels).extend(alpha);
        Ok(())
    }

    fn form(&mut self) -> Form<'_> {
        Form::Numbers(self.as_mut())
    }
}

impl Value for PerAxis {
    fn read(&mut self, key: &Key, described: &Description) -> Parsed<()> {
        let numbers = key.numbers(&[1, 3], "a number, or [x, y, z]", &described.limit)?;
        self.0 = DVec3::from_array(std::array::from_fn(|axis| numbers[axis % numbers.len()]));
        Ok(())
    }

    fn form(&mut self) -> Form<'_> {
        Form::Numbers(self.0.as_mut())
    }
}

impl Value for Span {
    fn read(&mut self, key: &Key, described: &Description) -> Parsed<()> {
        let ends = key.numbers(&[1, 2], "a number, or [min, max]", &described.limit)?;
        let (min, max) = (ends[0], ends[ends.len() - 1]);
        *self = Self { min, max };
        key.require(min <= max, format!("the range is backwards; write [{max}, {min}]"))
    }

    fn form(&mut self) -> Form<'_> {
        Form::Span(self)
    }
}

impl Serialize for Span {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.min == self.max { self.min.serialize(serializer) } else { [self.min, self.max].serialize(serializer) }
    }
}

impl Value for Curve<f64> {
    fn read(&mut self, key: &Key, described: &Description) -> Parsed<()> {
        let (lengths, form) =
            (Vec::from_iter(1..=CURVE_POINTS), format!("1 to {CURVE_POINTS} numbers, such as [1, 1, 0]"));
        key.numbers(&lengths, &form, &described.limit).map(|numbers| self.0 = numbers)
    }

    fn form(&mut self) -> Form<'_> {
        Form::Curve(&mut self.0)
    }
}

impl Value for Curve<DVec3> {
    fn read(&mut self, key: &Key, described: &Description) -> Parsed<()> {
        let items = key.items();
        let fits = (1..=CURVE_POINTS).contains(&items.len()) && items.iter().all(|item| item.items().len() == 3);
        key.require(fits, format!("write a list of 1 to {CURVE_POINTS} colours, such as [[1, 1, 1], [1, 0.2, 0]]"))?;
        self.0 = vec![DVec3::ZERO; items.len()];
        self.0.iter_mut().zip(&items).try_for_each(|(color, item)| color.read(item, described))
    }

    fn form(&mut self) -> Form<'_> {
        Form::ColorCurve(&mut self.0)
    }
}

/// A table that a scene can have many of, each with a `name` of its own.
pub trait Named: Value + Default {}

impl<T: Named> Value for Vec<T> {
    fn read(&mut self, key: &Key, described: &Description) -> Parsed<()> {
        let (items, most) = (key.items(), *described.limit.end() as usize);
        if let Some(extra) = items.get(most) {
            return Err(extra.problem(format!("there are {}, and the limit is {most}; remove some", items.len())));
        }
        let mut names = std::collections::HashSet::new();
        for item in &items {
            let (key, mut table) = (item.get("name"), T::default());
            if let Ok(name) = key.text() {
                key.require(names.insert(name), format!("{name:?} is used twice; give each its own name"))?;
            }
            table.read(item, described)?;
            self.push(table);
        }
        Ok(())
    }

    fn form(&mut self) -> Form<'_> {
        Form::Tables(self.iter_mut().map(|table| table as &mut dyn Value).collect())
    }
}
