//! An emitter: when and where its beams are born, how they steer, and how they look.

use glam::{DVec3, DVec4};
use homing_beams::{Law, Parameter, Technique};
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::Motion;
use super::limits::{self, COLOR, COORDINATE, DURATION, EFFECT_DURATION, MAGNITUDE, SIZE};
use super::reader::{Key, Parsed, Table, suggest};
use super::scenery::read_rgba;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Emitter {
    pub name: String,
    #[serde(flatten)]
    pub motion: Motion,
    pub direction: DVec3,
    pub spread: f64,
    pub radius: f64,
    pub rate: f64,
    pub burst: u32,
    pub burst_interval: Option<f64>,
    pub speed: Span,
    pub lifetime: Span,
    pub width: f64,
    pub length: f64,
    pub stretch: f64,
    pub color: DVec4,
    pub core: f64,
    #[serde(serialize_with = "write_technique")]
    pub technique: Technique,
    /// Beam i takes entry i mod n.
    #[serde(rename = "target")]
    pub targets: Vec<String>,
    pub homing: Option<Homing>,
    pub trail: Option<Trail>,
    pub impact: Option<Impact>,
}

/// A range that each beam draws its own value from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub min: f64,
    pub max: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Homing {
    pub law: Law,
    pub delay: f64,
}

/// An absent width or colour follows the beam's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Trail {
    pub duration: f64,
    pub width: Option<f64>,
    pub color: Option<DVec3>,
}

/// An absent flash or colour follows the beam's width and colour.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Impact {
    pub duration: f64,
    pub flash: Option<f64>,
    pub sparks: u32,
    pub speed: f64,
    pub color: Option<DVec3>,
}

impl Emitter {
    /// What is allowed, but probably not meant.
    pub(super) fn warning(&self) -> Option<String> {
        if self.rate == 0.0 && self.burst == 0 {
            return Some("it has no `rate` and no `burst`, so it fires only when a target is clicked".to_owned());
        }
        let Homing { law, delay } = self.homing?;
        if delay >= self.lifetime.max {
            return Some(format!("beams expire within its delay of {delay} s, and never steer; shorten `delay`"));
        }
        let Law::Intercept { arrival, .. } = law else { return None };
        let arrives = arrival * self.lifetime.min;
        (delay > arrives).then(|| {
            format!(
                "its delay of {delay} s passes the arrival time of {arrives:.3} s, so beams will jump to the \
                 target; shorten `delay`, or raise `arrival` or `lifetime`"
            )
        })
    }

    pub fn set_law(&mut self, law: Option<Law>) {
        let delay = self.homing.map_or(0.0, |homing| homing.delay);
        self.homing = law.map(|law| Homing { law, delay });
    }

    /// An upper bound on the births in any stretch of time this long.
    pub fn most_births_within(&self, seconds: f64) -> u64 {
        let stream = if self.rate > 0.0 { (self.rate * seconds) as u64 + 1 } else { 0 };
        stream + u64::from(self.burst) * self.most_bursts_within(seconds)
    }

    pub fn most_bursts_within(&self, seconds: f64) -> u64 {
        self.burst_interval.map_or(1, |interval| (seconds / interval + 1e-6) as u64 + 1)
    }

    pub(super) const KEYS: &[&str] = &[
        "name",
        "position",
        "velocity",
        "sway",
        "direction",
        "spread",
        "radius",
        "rate",
        "burst",
        "burst_interval",
        "speed",
        "lifetime",
        "width",
        "length",
        "stretch",
        "color",
        "core",
        "technique",
        "target",
        "homing",
        "trail",
        "impact",
    ];

    pub(super) fn read(table: &Table, name: String, targets: &[&str], step_rate: f64) -> Parsed<Self> {
        let shortest_interval = 1.0 / (limits::BURSTS_PER_STEP * step_rate);
        let longest_life = DURATION.end().min(limits::STEPS as f64 / step_rate);
        let emitter = Self {
            name,
            motion: Motion::read(table)?,
            direction: table.get("direction").vector(COORDINATE)?,
            spread: table.get("spread").number_or(0.0, 0.0..=180.0)?,
            radius: table.get("radius").number_or(0.0, MAGNITUDE)?,
            rate: table.get("rate").number_or(0.0, 0.0..=limits::RATE)?,
            burst: table.get("burst").or(0, |key| key.count(limits::BIRTHS_PER_STEP as u32))?,
            burst_interval: table.get("burst_interval").optional(|key| key.number(shortest_interval..=1e6))?,
            speed: Span::read(&table.get("speed"), MAGNITUDE)?,
            lifetime: Span::read(&table.get("lifetime"), *DURATION.start()..=longest_life)?,
            width: table.get("width").number(SIZE)?,
            length: table.get("length").number(0.0..=*SIZE.end())?,
            stretch: table.get("stretch").number_or(0.0, 0.0..=100.0)?,
            color: read_rgba(&table.get("color"), 1.0)?,
            core: table.get("core").number_or(0.0, 0.0..=100.0)?,
            technique: table
                .get("technique")
                .or(Technique::Exact, |key| choose(key, Technique::ALL, Technique::name))?,
            targets: table.get("target").items().iter().map(|key| read_target(key, targets)).collect::<Parsed<_>>()?,
            homing: table.get("homing").optional(Homing::read)?,
            trail: table.get("trail").optional(Trail::read)?,
            impact: table.get("impact").optional(Impact::read)?,
        };
        let has_direction = emitter.direction.length() > 1e-12;
        table.get("direction").require(has_direction, "it is zero; give the way to fire, such as [0, 0, -1]")?;
        let has_aim = emitter.homing.is_none() || !emitter.targets.is_empty();
        table.get("homing").require(has_aim, "there is nothing to home on; add `target = \"NAME\"` to this emitter")?;
        Ok(emitter)
    }
}

fn read_target(key: &Key, targets: &[&str]) -> Parsed<String> {
    let name = key.text()?;
    if !targets.contains(&name) {
        return Err(key.problem(format!("no [[target]] is named {name:?}; {}", suggest(name, targets))));
    }
    Ok(name.to_owned())
}

impl Span {
    fn read(key: &Key, range: std::ops::RangeInclusive<f64>) -> Parsed<Self> {
        let ends = key.numbers(&[1, 2], "a number, or [min, max]", range)?;
        let (min, max) = (ends[0], ends[ends.len() - 1]);
        key.require(min <= max, format!("the range is backwards; write [{max}, {min}]"))?;
        Ok(Self { min, max })
    }
}

impl Serialize for Span {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.min == self.max { self.min.serialize(serializer) } else { [self.min, self.max].serialize(serializer) }
    }
}

impl Homing {
    /// The library says which keys each law has.
    fn read(key: &Key) -> Parsed<Self> {
        let keys_of = |laws: &[Law]| {
            let mut keys = vec!["law", "delay"];
            for name in laws.to_vec().iter_mut().flat_map(Law::parameters).map(|it| it.name) {
                keys.extend((!keys.contains(&name)).then_some(name));
            }
            keys
        };
        let table = key.table(&keys_of(Law::ALL))?;
        let mut law = choose(&table.get("law"), Law::ALL, Law::name)?;
        table.allow(&keys_of(&[law])).map_err(|mut problem| {
            problem.message += &format!(" (these are the keys of the law {:?})", law.name());
            problem
        })?;
        for Parameter { name, value, range, .. } in law.parameters() {
            *value = table.get(name).number_or(*value, range)?;
        }
        Ok(Self { law, delay: table.get("delay").number_or(0.0, MAGNITUDE)? })
    }
}

impl Serialize for Homing {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mut table, mut law) = (serializer.serialize_map(None)?, self.law);
        table.serialize_entry("law", law.name())?;
        // A file says that there is no cap by leaving the key out.
        for parameter in law.parameters().iter().filter(|it| it.value.is_finite()) {
            table.serialize_entry(parameter.name, parameter.value)?;
        }
        table.serialize_entry("delay", &self.delay)?;
        table.end()
    }
}

fn choose<T: Copy>(key: &Key, choices: &[T], name: fn(T) -> &'static str) -> Parsed<T> {
    Ok(choices[key.choice(&choices.iter().copied().map(name).collect::<Vec<_>>())?])
}

fn write_technique<S: Serializer>(technique: &Technique, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(technique.name())
}

impl Trail {
    fn read(key: &Key) -> Parsed<Self> {
        let table = key.table(&["duration", "width", "color"])?;
        Ok(Self {
            duration: table.get("duration").number_or(0.5, EFFECT_DURATION)?,
            width: table.get("width").optional(|key| key.number(SIZE))?,
            color: table.get("color").optional(|key| key.vector(COLOR))?,
        })
    }
}

impl Impact {
    fn read(key: &Key) -> Parsed<Self> {
        let table = key.table(&["duration", "flash", "sparks", "speed", "color"])?;
        Ok(Self {
            duration: table.get("duration").number_or(0.6, EFFECT_DURATION)?,
            flash: table.get("flash").optional(|key| key.number(0.0..=*SIZE.end()))?,
            sparks: table.get("sparks").or(16, |key| key.count(limits::SPARKS))?,
            speed: table.get("speed").number_or(10.0, 0.0..=1e4)?,
            color: table.get("color").optional(|key| key.vector(COLOR))?,
        })
    }
}
