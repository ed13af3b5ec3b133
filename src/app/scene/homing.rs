//! An emitter's `homing`. The library says which keys each law has.

use homing_beams::{Law, Lost};
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::form::{Choice, Description, Field, Form, Value, fields_of};
use super::keys::{keys, names, read_fields};
use super::limits::MAGNITUDE;
use super::reader::{Key, Parsed};
use super::values::write_choice;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Homing {
    #[serde(flatten, serialize_with = "write_law")]
    pub law: Law,
    #[serde(flatten)]
    pub seeking: Seeking,
}

keys! {
    /// The keys that every law has.
    #[derive(Copy)]
    pub struct Seeking {
        delay: f64 = 0.0, "s", MAGNITUDE;
        #[serde(serialize_with = "write_choice")]
        lost: Lost = Lost::Straight;
    }
}

impl Choice for Lost {
    fn choices() -> Vec<(&'static str, Self)> {
        vec![("straight", Self::Straight), ("last-place", Self::LastPlace), ("nearest", Self::Nearest)]
    }
}

impl Homing {
    pub fn new(law: Law) -> Self {
        Self { law, seeking: Seeking::default() }
    }

    fn names_for(laws: &[Law]) -> Vec<&'static str> {
        let mut all = vec!["law"];
        for name in laws.iter().flat_map(|&law| names(&Self::new(law).fields())) {
            all.extend((!all.contains(&name)).then_some(name));
        }
        all
    }
}

impl Default for Homing {
    fn default() -> Self {
        Self::new(Law::ALL[0])
    }
}

impl Value for Homing {
    fn read(&mut self, key: &Key, _: &Description) -> Parsed<()> {
        let table = key.table(&Self::names_for(Law::ALL))?;
        let laws: Vec<_> = Law::ALL.iter().map(|law| law.name()).collect();
        self.law = Law::ALL[table.get("law").choice(&laws)?];
        table.allow(&Self::names_for(&[self.law])).map_err(|mut problem| {
            problem.message += &format!(" (these are the keys of the law {:?})", self.law.name());
            problem
        })?;
        read_fields(&table, self.fields())
    }

    /// The keys of its present law.
    fn fields(&mut self) -> Vec<Field<'_>> {
        fields_of(&mut self.law).chain(self.seeking.fields()).collect()
    }

    fn form(&mut self) -> Form<'_> {
        Form::Homing(&mut self.law, self.seeking.fields())
    }
}

fn write_law<S: Serializer>(law: &Law, serializer: S) -> Result<S::Ok, S::Error> {
    let (mut table, mut law) = (serializer.serialize_map(None)?, *law);
    table.serialize_entry("law", law.name())?;
    // A file says that there is no cap by leaving the key out.
    for parameter in law.parameters().iter().filter(|it| it.value.is_finite()) {
        table.serialize_entry(parameter.name, parameter.value)?;
    }
    table.end()
}
