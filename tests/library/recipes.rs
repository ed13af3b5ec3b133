//! The recipes of docs/embedding.md, as they are printed there, and what each must do.

use crate::support::*;

const WALLS: u32 = 1;
const ENEMIES: u32 = 2;

fn bomb(beams: &mut Beams, enemy_fire: WeaponId, centre: [f32; 3]) -> Result<()> {
    let near = Selection::default().weapon(Some(enemy_fire)).sphere(Some((centre, 20.0)));
    beams.command(&near, Command::Remove { event: false, impact: true })
}

fn ricochet(bullet: Weapon) -> Weapon {
    bullet.collides(1 << ENEMIES).bounces_off(1 << WALLS).bounces(3).events(&[EventKind::Bounce])
}

fn piercing(bullet: Weapon) -> Weapon {
    bullet.collides(1 << WALLS).passes(1 << ENEMIES).events(&[EventKind::Pass])
}

fn grenade(bullet: Weapon) -> Weapon {
    let thrown = bullet.lifetime([3.0; 2]).gravity([0.0, -9.8, 0.0]).drag(0.5).hit_radius(0.1);
    thrown.bounces_off(1 << WALLS).bounces(u32::MAX).restitution(0.4).events(&[EventKind::Expire])
}

fn burst(beams: &mut Beams, shrapnel: WeaponId, event: &Event) -> Result<()> {
    beams.fire(shrapnel, &Volley::default().muzzle(event.position).count(200).spread(180.0)).map(drop)
}

fn fused(missile: Weapon) -> Weapon {
    missile.hit_radius(5.0).collides(1 << ENEMIES).events(&[EventKind::Hit])
}

fn save(beams: &mut Beams, enemies: &[TargetId]) -> Result<()> {
    beams.request_save(enemies) // The bytes come in a later report's `saves`.
}

fn load(beams: &mut Beams, bytes: &[u8], enemies: &mut Vec<TargetId>) -> Result<()> {
    *enemies = beams.restore(bytes)?;
    Ok(())
}

fn advance(beams: &mut Beams, lag: &mut f32, real_seconds: f32, pace: f32) {
    *lag -= real_seconds * pace * 60.0;
    while *lag < 0.0 {
        beams.step();
        *lag += 1.0;
    }
}

#[test]
fn the_page_prints_these_functions() {
    let page = std::fs::read_to_string(format!("{}/docs/embedding.md", root())).unwrap();
    let recipes = page.split("## Recipes").nth(1).unwrap().split("\n## ").next().unwrap();
    let blocks = Vec::from_iter(recipes.split("```rust\n").skip(1).map(|rest| rest.split("```").next().unwrap()));
    assert_eq!(blocks.len(), 7);
    blocks.iter().for_each(|block| assert!(include_str!("recipes.rs").contains(block), "{block}"));
}

#[test]
fn each_does_what_the_page_says() -> Result<()> {
    let gpu = Gpu::with_one_queue();
    let mut host = Host::new(&gpu, Config::default());
    host.add_target(Target::default().shape(Shape::Plane).position([0.0, -1.0, 0.0]).group(WALLS))?;
    let mut enemies =
        Vec::from_iter((1..=5).map(|n| host.add_target(sphere([2.0 * n as f32, 0.0, 0.0]).group(ENEMIES)).unwrap()));
    let shots = [
        (ricochet(bullet()), [0.0, 0.0, 0.0], [1.0, -1.0, 0.0]),
        (piercing(bullet()), [0.0, 0.0, 0.0], [1.0, 0.0, 0.0]),
        (grenade(bullet()), [0.0, 0.0, 0.0], [0.0, 1.0, 1.0]),
        (fused(bullet()), [2.0, 20.0, 0.0], [0.0, -1.0, 0.0]),
    ];
    let weapons = shots.map(|(weapon, muzzle, direction)| {
        let weapon = host.add_weapon(weapon).unwrap();
        host.fire(weapon, &Volley::default().muzzle(muzzle).direction(direction)).map(|_| weapon).unwrap()
    });
    let (shrapnel, mut lag) = (host.add_weapon(bullet())?, 0.0);
    advance(&mut host, &mut lag, 30.005, 0.1);
    assert!((lag - 0.97).abs() < 1e-3);
    host.run(0);

    let events = host.events();
    let [bounced, pierced, thrown, near] =
        weapons.map(|weapon| Vec::from_iter(events.iter().filter(|it| it.weapon == weapon)));
    assert!(bounced.len() == 1 && host.hits()[0].target == enemies[0]);
    assert_eq!(Vec::from_iter(pierced.iter().filter_map(|it| it.target)), enemies);
    assert!((thrown[0].time - 3.0).abs() < 1e-6 && (-0.9..-0.8).contains(&thrown[0].position[1]), "{thrown:?}");
    assert_near(near[0].position, [2.0, 5.5, 0.0], 1e-4);

    burst(&mut host, shrapnel, thrown[0])?;
    host.step();
    save(&mut host, &enemies)?;
    bomb(&mut host, shrapnel, thrown[0].position)?;
    let bytes = host.saves().remove(0);
    assert_eq!(host.counts(shrapnel)?.removed, 200);
    load(&mut host, &bytes, &mut enemies)?;
    assert_eq!((host.live_beams().len(), enemies.len()), (201, 5));
    Ok(())
}
