//! The rules that join a scene's tables: names must lead somewhere, and the whole must fit.

use super::reader::{Key, Parsed, Table, suggest};
use super::{Emitter, GROUND, Scene, limits};

pub fn check(scene: &Scene, top: &Table) -> Parsed<()> {
    let groups = scene.groups();
    if let Some(extra) = groups.get(limits::GROUPS) {
        let first = scene.targets.iter().position(|target| target.group == *extra).unwrap_or(0);
        let message = format!("a scene can have {} groups, the ground's among them; merge some", limits::GROUPS);
        return Err(top.get("target").items()[first].get("group").problem(message));
    }

    let targets: Vec<&str> = scene.targets.iter().map(|target| target.name.as_str()).collect();
    let (mut entries, mut births) = (0, 0_u64);
    for (emitter, table) in scene.emitters.iter().zip(top.get("emitter").items()) {
        entries += emitter.targets.len();
        let most = limits::TARGET_ENTRIES;
        let message = format!("the emitters' target lists have over {most} entries in all; shorten them");
        table.get("target").require(entries <= most, message)?;

        check_names(&table, &targets, &groups)?;
        check_times(emitter, &table, scene.step_rate)?;

        births = births.saturating_add(emitter.most_births_within(scene.dt()));
        let most = limits::BIRTHS_PER_STEP;
        let message = format!("the scene would fire over {most} beams in one step; lower `rate` or `burst`");
        table.get(if emitter.burst > 0 { "burst" } else { "rate" }).require(births <= most, message)?;
    }

    let (alive, most) = (scene.most_alive(), limits::BEAMS);
    let message = format!(
        "the emitters can have {alive} beams alive, and the limit is {most}; lower `rate`, `burst` or `lifetime`, \
         or set `capacity` at the top of the file to drop the excess"
    );
    top.get("emitter").require(scene.capacity.is_some() || alive <= most.into(), message)
}

fn check_names(emitter: &Key, targets: &[&str], groups: &[&str]) -> Parsed<()> {
    for key in emitter.get("target").items() {
        let name = key.text()?;
        if !targets.contains(&name) {
            return Err(key.problem(format!("no [[target]] is named {name:?}; {}", suggest(name, targets))));
        }
    }
    for key in Emitter::GROUP_KEYS.into_iter().flat_map(|name| emitter.get(name).items()) {
        let name = key.text()?;
        let fix = match name {
            _ if groups.contains(&name) => continue,
            GROUND => "add a [ground] table".to_owned(),
            _ if targets.contains(&name) => "that is a target's name, so write its `group` instead".to_owned(),
            _ => suggest(name, groups),
        };
        return Err(key.problem(format!("nothing is in the group {name:?}; {fix}")));
    }
    Ok(())
}

/// The limits that depend on the step rate.
fn check_times(emitter: &Emitter, table: &Key, step_rate: f64) -> Parsed<()> {
    let longest = limits::STEPS as f64 / step_rate;
    let message = format!("at this `step_rate` a beam can live for {longest} s; write a number up to that");
    table.get("lifetime").require(emitter.lifetime.max <= longest, message)?;

    let (interval, shortest) =
        (emitter.burst_interval.unwrap_or(f64::MAX), 1.0 / (limits::BURSTS_PER_STEP * step_rate));
    let message =
        format!("that is over {} bursts in a step; write a number from {shortest} on", limits::BURSTS_PER_STEP);
    table.get("burst_interval").require(interval >= shortest, message)?;

    let (key, ripple) = (table.get("burst_spacing"), emitter.ripple());
    let message = format!("over {} bursts would ripple at once; lower it, or raise `burst_interval`", limits::RIPPLES);
    key.require(ripple / interval <= limits::RIPPLES, message)?;

    // Births go in the order of their times, so beams that mingle each cost the CPU a volley.
    let mingles = ripple > interval || (ripple > 0.0 && emitter.rate > 0.0);
    let rippling = Emitter { rate: 0.0, ..emitter.clone() }.most_births_within(1.0 / step_rate);
    let most = limits::MINGLED_BIRTHS;
    let message = format!(
        "where a burst ripples through a stream or another burst, it can fire {most} beams in a step; lower `burst`, \
         or give each an emitter of its own"
    );
    key.require(!mingles || rippling <= most, message)
}
