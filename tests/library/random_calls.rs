//! Any sequence of calls loses no beam, and repeats no hit and no event.

use std::collections::{HashMap, HashSet};

use proptest::prelude::*;
use proptest::test_runner::{Config as Settings, RngSeed, TestRunner};

use crate::support::*;

const LIFETIME: f32 = 0.25;
const LIFETIME_STEPS: usize = 15;
const KINDS: [EventKind; 5] =
    [EventKind::Hit, EventKind::Expire, EventKind::Remove, EventKind::Bounce, EventKind::Pass];

#[derive(Clone, Debug)]
enum Call {
    Add([f32; 3]),
    /// These pick among the targets that exist.
    Remove(usize),
    Change(usize, [f32; 3], bool),
    Fire {
        weapon: usize,
        count: u32,
        targets: Vec<usize>,
    },
    Shift([f32; 3]),
    /// These choose by a weapon, a tag, or both.
    RemoveBeams(Option<usize>, Option<u32>),
    Retarget(Option<usize>, Option<u32>, usize),
    ReadBack(Option<usize>, Option<u32>),
    Clear,
    Save,
    /// It goes back to the last save that has arrived.
    Restore,
    /// Its steps have random calls between them too.
    Step,
    EndFrame,
}

fn any_calls() -> impl Strategy<Value = Vec<Call>> {
    let point = || prop::array::uniform3(-4.0_f32..4.0);
    let fire = (0..4_usize, 0..150_u32, prop::collection::vec(0..99_usize, 0..4));
    let chosen = || (prop::option::weighted(0.7, 0..4_usize), prop::option::weighted(0.7, 0..3_u32));
    let call = prop_oneof![
        18 => point().prop_map(Call::Add),
        12 => (0..99_usize).prop_map(Call::Remove),
        12 => (0..99_usize, point(), any::<bool>()).prop_map(|(pick, to, dormant)| Call::Change(pick, to, dormant)),
        36 => fire.prop_map(|(weapon, count, targets)| Call::Fire { weapon, count, targets }),
        6 => point().prop_map(Call::Shift),
        6 => chosen().prop_map(|(weapon, tag)| Call::RemoveBeams(weapon, tag)),
        6 => (chosen(), 0..99_usize).prop_map(|((weapon, tag), pick)| Call::Retarget(weapon, tag, pick)),
        6 => chosen().prop_map(|(weapon, tag)| Call::ReadBack(weapon, tag)),
        1 => Just(Call::Clear),
        6 => Just(Call::Save),
        3 => Just(Call::Restore),
    ];
    let then = |last: Call| {
        prop::collection::vec(call.clone(), 0..3).prop_map(move |calls| [calls, vec![last.clone()]].concat())
    };
    let frame = (prop::collection::vec(then(Call::Step), 0..=5), then(Call::EndFrame))
        .prop_map(|(steps, end)| [steps.concat(), end].concat());
    prop::collection::vec(frame, 20..50).prop_map(|frames| frames.concat())
}

#[derive(Clone)]
struct Fired {
    tag: u32,
    born: usize,
    /// Each target that it has had, and the step from which on.
    targets: Vec<(usize, Option<TargetId>)>,
    /// The step before which it was first chosen for removal.
    doomed: Option<usize>,
    bounces: u32,
}

/// What the calls have said and the reports have told, with every position measured from the first origin.
#[derive(Clone, Default)]
struct Model {
    origin: Vec3,
    targets: Vec<(TargetId, Target)>,
    /// The targets that were awake in each step.
    steps: Vec<HashMap<TargetId, Vec3>>,
    /// Each beam, until it is accounted for.
    beams: HashMap<(WeaponId, u64), Fired>,
    fired: u64,
    /// Of each of the `KINDS`.
    events: [u64; 5],
    passes: HashSet<(u64, Option<TargetId>, u64)>,
}

/// A game that rolls its own state back with the beams.
struct Game<'a> {
    host: Host<'a>,
    weapons: [WeaponId; 4],
    model: Model,
    /// The model at each save, and the bytes that have arrived.
    snapshots: Vec<Model>,
    saves: Vec<Vec<u8>>,
    restores: u64,
}

impl Game<'_> {
    fn call(&mut self, call: &Call) {
        let Self { host, weapons, model, .. } = self;
        let (origin, count, now) = (model.origin, model.targets.len(), model.steps.len());
        let shifted = |target: Target| target.position((Vec3::from(target.position) - origin).into());
        // Spheres of the second group are passed through, and those of the third are bounced off.
        let body = |at: [f32; 3]| sphere(at).group(at[0].to_bits() % 3);
        let selection = |weapon: Option<usize>, tag| Selection::default().weapon(weapon.map(|it| weapons[it])).tag(tag);
        match *call {
            Call::Add(at) => model.targets.push((host.add_target(shifted(body(at))).unwrap(), body(at))),
            Call::Remove(_) | Call::Change(..) | Call::Retarget(..) if count == 0 => {}
            Call::Remove(pick) => host.remove_target(model.targets.remove(pick % count).0).unwrap(),
            Call::Change(pick, to, dormant) => {
                let (id, target) = &mut model.targets[pick % count];
                *target = body(to).dormant(dormant);
                host.set_target(*id, shifted(*target)).unwrap();
            }
            Call::Fire { weapon, count: beams, ref targets } => {
                let targets =
                    Vec::from_iter(targets.iter().filter(|_| count > 0).map(|pick| model.targets[pick % count].0));
                let volley =
                    Volley::default().count(beams).spread(180.0).spacing(0.001).muzzle((Vec3::Y * 9.0 - origin).into());
                for id in host.fire(weapons[weapon], &volley.targets(&targets).tag(beams % 3)).unwrap() {
                    let targets = vec![(now, targets.get(id as usize % targets.len().max(1)).copied())];
                    let beam = Fired { tag: beams % 3, born: now, targets, doomed: None, bounces: 0 };
                    assert!(model.beams.insert((weapons[weapon], id), beam).is_none());
                    model.fired += 1;
                }
            }
            Call::Shift(offset) => {
                host.shift_origin(offset).unwrap();
                model.origin += Vec3::from(offset);
            }
            Call::RemoveBeams(weapon, tag) => {
                host.command(&selection(weapon, tag), Command::Remove { event: true, impact: true }).unwrap();
                model.doom(selection(weapon, tag));
            }
            Call::Clear => {
                host.clear();
                model.doom(Selection::default());
            }
            Call::Retarget(weapon, tag, pick) => {
                let target = Some(model.targets[pick % count].0);
                host.command(&selection(weapon, tag), Command::Retarget(target)).unwrap();
                model.chosen(selection(weapon, tag)).for_each(|beam| beam.targets.push((now, target)));
            }
            Call::ReadBack(weapon, tag) => host.command(&selection(weapon, tag), Command::ReadBack).unwrap(),
            Call::Save => {
                host.request_save(&[]).unwrap();
                self.snapshots.push(model.clone());
            }
            Call::Restore => match self.saves.last().map(|bytes| host.restore(bytes)) {
                None | Some(Err(Error::OutOfOrder(_))) => {}
                Some(result) => {
                    (_, *model, self.restores) =
                        (result.unwrap(), self.snapshots[self.saves.len() - 1].clone(), self.restores + 1)
                }
            },
            Call::Step => {
                host.step();
                model.steps.push(
                    model.targets.iter().filter(|it| !it.1.dormant).map(|(id, it)| (*id, it.position.into())).collect(),
                );
            }
            Call::EndFrame => {
                host.run(0);
                self.take_reports();
            }
        }
    }

    fn take_reports(&mut self) {
        for report in self.host.reports.drain(..) {
            assert!(report.hits_lost + report.events_lost == 0 && report.events.is_sorted_by_key(|it| it.time));
            let hits =
                report.events.iter().filter(|it| it.kind == EventKind::Hit).map(|it| (it.weapon, it.beam, it.time));
            assert!(hits.eq(report.hits.iter().map(|it| (it.weapon, it.beam, it.time))));
            assert!(report.chosen.iter().all(|beams| beams.is_sorted_by(|a, b| (a.weapon, a.id) < (b.weapon, b.id))));
            report.events.iter().for_each(|event| self.model.take(event));
            self.saves.extend(report.saves);
        }
    }
}

impl Model {
    fn chosen(&mut self, Selection { weapon, tag, .. }: Selection) -> impl Iterator<Item = &mut Fired> {
        let all = self.beams.iter_mut().filter(move |((own, _), _)| weapon.is_none_or(|it| it == *own));
        all.map(|(_, beam)| beam).filter(move |beam| tag.is_none_or(|it| it == beam.tag))
    }

    /// Those that have yet to be born never are.
    fn doom(&mut self, chosen: Selection) {
        let (now, before) = (self.steps.len(), self.beams.len());
        self.chosen(chosen).for_each(|beam| _ = beam.doomed.get_or_insert(now));
        self.beams.retain(|_, beam| beam.doomed != Some(beam.born));
        self.fired -= (before - self.beams.len()) as u64;
    }

    fn take(&mut self, event: &Event) {
        let (name, step) = ((event.weapon, event.beam), event.time * 60.0);
        let beam = self.beams.get_mut(&name).expect("an event came after its beam's end, or from no beam");
        assert!(event.tag == beam.tag && beam.doomed.is_none_or(|doomed| step <= doomed as f64 + 1e-4), "{event:?}");
        // A time on the line between two steps can belong to either.
        let steps = [-1e-4, 1e-4].map(|slack| (step + slack) as usize);
        let own = steps.map(|step| beam.targets.iter().rfind(|it| it.0 <= step).and_then(|it| it.1));
        if let Some(target) = event.target {
            let mut centres = steps.iter().filter_map(|&step| self.steps.get(step)?.get(&target));
            assert!(
                centres.any(|centre| centre.distance(Vec3::from(event.position) + self.origin) < 0.501),
                "{event:?}"
            );
        }
        beam.bounces += u32::from(event.kind == EventKind::Bounce);
        let is_right = match event.kind {
            EventKind::Hit => own.contains(&event.target) || beam.bounces == 2,
            EventKind::Expire => (step - (beam.born + LIFETIME_STEPS) as f64).abs() < 0.2,
            EventKind::Remove => beam.doomed == Some(step.round() as usize),
            EventKind::Bounce => beam.bounces <= 2,
            _ => self.passes.insert((event.beam, event.target, event.time.to_bits())),
        };
        assert!(is_right, "{event:?}");
        let kind = KINDS.iter().position(|&it| it == event.kind).unwrap();
        self.events[kind] += 1;
        if kind < 3 {
            self.beams.remove(&name);
        }
    }
}

#[test]
fn every_beam_fired_is_alive_hit_expired_removed_or_dropped() {
    on_one_queue_and_two(|gpu| {
        let settings = Settings {
            cases: 12,
            rng_seed: RngSeed::Fixed(9),
            failure_persistence: None,
            max_shrink_iters: 30,
            ..Settings::default()
        };
        let totals = std::cell::Cell::new([0; 8]);
        let cases = (any_calls(), 1..=4_u32, prop::sample::select(&[300, 50_000][..]), prop::bool::weighted(0.85));
        let result = TestRunner::new(settings).run(&cases, |(calls, frames_in_flight, capacity, has_physics)| {
            let mut host = Host::new(gpu, Config::default().frames_in_flight(frames_in_flight).capacity(capacity));
            let rushing = missile(Lost::Straight).speed([90.0; 2]);
            let last =
                if has_physics { rushing.passes(1 << 1).bounces_off(1 << 2).bounces(2).drag(1.0) } else { rushing };
            let weapons =
                [Weapon::default(), missile(Lost::LastPlace).speed([60.0; 2]), bullet().speed([50.0; 2]), last];
            let weapons = weapons.map(|it| {
                let it = it.lifetime([LIFETIME; 2]).events(&KINDS);
                host.add_weapon(it.trail(Some(Trail::default())).impact(Some(Impact::default()))).unwrap()
            });
            let mut game =
                Game { host, weapons, model: Model::default(), snapshots: Vec::new(), saves: Vec::new(), restores: 0 };
            calls.iter().chain(&[Call::Step]).for_each(|call| game.call(call));

            let alive = game.host.live_beams();
            game.take_reports();
            let Game { host, mut model, snapshots, saves, restores, .. } = game;
            for beam in &alive {
                let fired = model.beams.remove(&(beam.weapon, beam.id)).expect("a beam is listed twice, or has ended");
                prop_assert!(
                    beam.tag == fired.tag && (beam.target == fired.targets.last().unwrap().1 || beam.target.is_none())
                );
                prop_assert!(fired.doomed.is_none() && model.steps.len() - fired.born <= LIFETIME_STEPS);
            }

            // What is left was dropped.
            let sum = |of: fn(Counts) -> u64| weapons.iter().map(|&it| of(host.counts(it).unwrap())).sum::<u64>();
            let ([hit, expired, removed, bounced, passed], dropped) = (model.events, model.beams.len() as u64);
            prop_assert_eq!(
                [
                    sum(|it| it.fired),
                    sum(|it| it.alive),
                    sum(|it| it.hit),
                    sum(|it| it.expired),
                    sum(|it| it.removed),
                    sum(|it| it.dropped)
                ],
                [model.fired, alive.len() as u64, hit, expired, removed, dropped]
            );
            prop_assert!((dropped == 0 || capacity == 300) && saves.len() == snapshots.len());
            let seen = [alive.len() as u64, hit, expired, removed, dropped, bounced, passed, 100 * restores];
            totals.set(std::array::from_fn(|fate| totals.get()[fate] + seen[fate]));
            Ok(())
        });
        result.unwrap();
        assert!(totals.get().iter().all(|&count| count > 500), "each fate must be met: {totals:?}");
    });
}
