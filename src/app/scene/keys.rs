//! Each key of a scene file is described once, by a line of [`keys!`]: its name, type, default, unit
//! and limit. The parser reads a file by those descriptions, and the panel makes its widgets from them.

use super::form::Field;
use super::reader::{Parsed, Table};

pub fn names(fields: &[Field]) -> Vec<&'static str> {
    fields.iter().map(|field| field.key.name).collect()
}

/// Reads each key that the table has. A required one that it lacks is refused by its own reader.
pub fn read_fields(table: &Table, fields: Vec<Field>) -> Parsed<()> {
    for Field { key: described, value } in fields {
        let key = table.get(described.name);
        if key.is_given() || described.is_required {
            value.read(&key, &described)?;
        }
    }
    Ok(())
}

/// Declares a table. Each line reads `name: type = default, "unit", limit;`.
///
/// - A key with no default is required. One that is no number needs no unit and limit.
/// - `field as "name"` gives a key another name in the file.
/// - `..field: Type;` takes in all the keys of another table.
/// - `where` names a function for the rules that join several keys. It runs after they have been read.
macro_rules! keys {
    ($($(#[$attribute:meta])* pub struct $table:ident $(where $rules:path)? {$(
        $(..$inner:ident: $inner_kind:ty;)?
        $(#[$field_attribute:meta])*
        $field:ident $(as $name:literal)?: $kind:ty $(= $default:expr)? $(, $unit:literal, $limit:expr)?;
    )*})*) => {$(
        $(#[$attribute])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize)]
        pub struct $table {$(
            $(#[serde(flatten)] pub $inner: $inner_kind,)?
            $(#[$field_attribute])*
            $(#[serde(rename = $name)])?
            pub $field: $kind,
        )*}

        impl Default for $table {
            fn default() -> Self {
                Self {$($($inner: Default::default(),)? $field: keys!(@first $($default,)? Default::default()),)*}
            }
        }

        impl $crate::app::scene::form::Value for $table {
            fn read(&mut self, key: &$crate::app::scene::reader::Key, _: &$crate::app::scene::form::Description) -> $crate::app::scene::reader::Parsed<()> {
                let table = key.table(&$crate::app::scene::keys::names(&self.fields()))?;
                $crate::app::scene::keys::read_fields(&table, self.fields())$(.and_then(|()| $rules(self, &table)))?
            }

            fn form(&mut self) -> $crate::app::scene::form::Form<'_> {
                $crate::app::scene::form::Form::Table(self.fields())
            }

            fn fields(&mut self) -> Vec<$crate::app::scene::form::Field<'_>> {
                std::iter::empty()$($(.chain(self.$inner.fields()))?.chain([$crate::app::scene::form::Field {
                    key: $crate::app::scene::form::Description {
                        name: keys!(@first $($name,)? stringify!($field)),
                        unit: keys!(@first $($unit,)? ""),
                        limit: keys!(@first $($limit,)? 0.0..=0.0),
                        is_required: stringify!($($default)?).is_empty(),
                    },
                    value: &mut self.$field,
                }]))*.collect()
            }
        }
    )*};
    (@first $first:expr $(, $rest:expr)?) => { $first };
}
pub(super) use keys;
