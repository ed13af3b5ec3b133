//! Any sequence of calls loses no beam and repeats no hit.

use std::collections::HashMap;

use proptest::prelude::*;
use proptest::test_runner::{Config as Settings, RngSeed, TestRunner};

use crate::support::*;

const LIFETIME: f32 = 0.25;
const LIFETIME_STEPS: usize = 15;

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
    /// Its steps have random calls between them too.
    Step,
    EndFrame,
}

fn any_calls() -> impl Strategy<Value = Vec<Call>> {
    let point = || prop::array::uniform3(-4.0_f32..4.0);
    let fire = (0..3_usize, 0..150_u32, prop::collection::vec(0..99_usize, 0..4));
    let call = prop_oneof![
        3 => point().prop_map(Call::Add),
        2 => (0..99_usize).prop_map(Call::Remove),
        2 => (0..99_usize, point(), any::<bool>()).prop_map(|(pick, to, dormant)| Call::Change(pick, to, dormant)),
        4 => fire.prop_map(|(weapon, count, targets)| Call::Fire { weapon, count, targets }),
        1 => point().prop_map(Call::Shift),
    ];
    let then = |last: Call| {
        prop::collection::vec(call.clone(), 0..3).prop_map(move |calls| [calls, vec![last.clone()]].concat())
    };
    let frame = (prop::collection::vec(then(Call::Step), 0..=5), then(Call::EndFrame))
        .prop_map(|(steps, end)| [steps.concat(), end].concat());
    prop::collection::vec(frame, 10..30).prop_map(|frames| frames.concat())
}

/// What the calls have said, with every position measured from the first origin.
#[derive(Default)]
struct Model {
    origin: Vec3,
    targets: Vec<(TargetId, Target)>,
    /// The targets that were awake in each step.
    steps: Vec<HashMap<TargetId, Vec3>>,
    /// Each beam's tag, target and step of birth, until it is accounted for.
    beams: HashMap<(WeaponId, u64), (u32, Option<TargetId>, usize)>,
    hits: u64,
}

impl Model {
    fn call(&mut self, host: &mut Host, weapons: &[WeaponId], tag: u32, call: &Call) {
        let (origin, count) = (self.origin, self.targets.len());
        let shifted = |target: Target| target.position((Vec3::from(target.position) - origin).into());
        match *call {
            Call::Add(at) => self.targets.push((host.add_target(shifted(sphere(at))).unwrap(), sphere(at))),
            Call::Remove(_) | Call::Change(..) if count == 0 => {}
            Call::Remove(pick) => host.remove_target(self.targets.remove(pick % count).0).unwrap(),
            Call::Change(pick, to, dormant) => {
                let (id, target) = &mut self.targets[pick % count];
                *target = sphere(to).dormant(dormant);
                host.set_target(*id, shifted(*target)).unwrap();
            }
            Call::Fire { weapon, count: beams, ref targets } => {
                let targets: Vec<_> =
                    targets.iter().filter(|_| count > 0).map(|pick| self.targets[pick % count].0).collect();
                let volley =
                    Volley::default().count(beams).spread(180.0).spacing(0.001).muzzle((Vec3::Y * 9.0 - origin).into());
                for id in host.fire(weapons[weapon], &volley.targets(&targets).tag(tag)).unwrap() {
                    let target = targets.get(id as usize % targets.len().max(1)).copied();
                    assert!(self.beams.insert((weapons[weapon], id), (tag, target, self.steps.len())).is_none());
                }
            }
            Call::Shift(offset) => {
                host.shift_origin(offset).unwrap();
                self.origin += Vec3::from(offset);
            }
            Call::Step => {
                host.step();
                self.steps.push(
                    self.targets.iter().filter(|it| !it.1.dormant).map(|(id, it)| (*id, it.position.into())).collect(),
                );
            }
            Call::EndFrame => {
                host.run(0);
                self.take_hits(host);
            }
        }
    }

    fn take_hits(&mut self, host: &mut Host) {
        for hit in
            host.reports.drain(..).inspect(|report| assert_eq!(report.hits_lost, 0)).flat_map(|report| report.hits)
        {
            let (tag, target, _) =
                self.beams.remove(&(hit.weapon, hit.beam)).expect("a hit came twice, or from no beam");
            assert_eq!((hit.tag, Some(hit.target)), (tag, target));
            // A time on the line between two steps can belong to either.
            let steps = [-1e-4, 1e-4].map(|slack| self.steps.get((hit.time * 60.0 + slack) as usize));
            let mut centres = steps.iter().flatten().filter_map(|awake| awake.get(&hit.target));
            assert!(centres.any(|centre| centre.distance(Vec3::from(hit.position) + self.origin) < 0.501), "{hit:?}");
            self.hits += 1;
        }
    }
}

#[test]
fn every_beam_fired_is_alive_hit_expired_or_dropped() {
    on_one_queue_and_two(|gpu| {
        let settings = Settings {
            cases: 8,
            rng_seed: RngSeed::Fixed(9),
            failure_persistence: None,
            max_shrink_iters: 30,
            ..Settings::default()
        };
        let totals = std::cell::Cell::new([0; 4]);
        let cases = (any_calls(), 1..=4_u32, prop::sample::select(&[300, 50_000][..]));
        let result = TestRunner::new(settings).run(&cases, |(calls, frames_in_flight, capacity)| {
            let mut host = Host::new(gpu, Config::default().frames_in_flight(frames_in_flight).capacity(capacity));
            let weapons = [Weapon::default(), missile(Lost::LastPlace).speed([60.0; 2]), bullet().speed([50.0; 2])];
            let weapons = weapons.map(|it| {
                host.add_weapon(
                    it.lifetime([LIFETIME; 2]).trail(Some(Trail::default())).impact(Some(Impact::default())),
                )
                .unwrap()
            });
            let mut model = Model::default();
            (0..)
                .zip(calls.iter().chain(&[Call::Step]))
                .for_each(|(tag, call)| model.call(&mut host, &weapons, tag, call));

            let (alive, fired) = (host.live_beams(), model.beams.len() as u64 + model.hits);
            model.take_hits(&mut host);
            let age = |born: usize| model.steps.len() - born;
            for beam in &alive {
                let (tag, target, born) =
                    model.beams.remove(&(beam.weapon, beam.id)).expect("a beam is listed twice, or has hit");
                prop_assert!(
                    beam.tag == tag && (beam.target == target || beam.target.is_none()) && age(born) <= LIFETIME_STEPS
                );
            }

            // What is left has expired or was dropped. A young beam cannot have expired.
            let sum = |of: fn(Counts) -> u64| weapons.iter().map(|&it| of(host.counts(it).unwrap())).sum::<u64>();
            let (expired, dropped) = (sum(|it| it.expired), sum(|it| it.dropped));
            let young = model.beams.values().filter(|it| age(it.2) < LIFETIME_STEPS).count() as u64;
            prop_assert_eq!(
                [sum(|it| it.fired), sum(|it| it.alive), sum(|it| it.hit)],
                [fired, alive.len() as u64, model.hits]
            );
            prop_assert!(
                expired + dropped == model.beams.len() as u64 && young <= dropped && (dropped == 0 || capacity == 300)
            );
            let seen = [alive.len() as u64, model.hits, expired, dropped];
            totals.set(std::array::from_fn(|fate| totals.get()[fate] + seen[fate]));
            Ok(())
        });
        result.unwrap();
        assert!(totals.get().iter().all(|&count| count > 500), "each fate must be met: {totals:?}");
    });
}
