//! Ways that the game vouches for.

use foothold_reach::{Link, Map};
use foothold_sim::glam::DVec3;
use foothold_sim::{Event, Movement, Plane};

use crate::site::{Ending, Site, at};

const PAD: DVec3 = DVec3::new(3.0, 0.0, 0.0);
const ISLAND: DVec3 = DVec3::new(20.0, 3.0, 0.0);

fn linked(plane: Plane) -> Site {
    let mut site = Site::new(plane, Movement::default());
    site.block(DVec3::ZERO, at(10.0, 1.0, 4.0));
    site.block(ISLAND, at(6.0, 1.0, 4.0));
    site.links.push(Link { start: PAD, end: ISLAND + DVec3::Y });
    site
}

#[test]
fn a_follower_waits_at_a_link_for_the_game_to_take_it() {
    for (plane, delay, is_cannon) in [(Plane::Free, 0, false), (Plane::Side, 200, false), (Plane::Free, 0, true)] {
        let (mut site, from, to) = (linked(plane), at(-4.0, 0.0, 0.0), ISLAND + DVec3::X * 2.0);
        let map = Map::from_bytes(&site.bake().to_bytes()).unwrap().into();
        assert!(site.route(&map, to, from).is_none(), "it goes one way");
        let (route, id) = (site.route(&map, from, to).unwrap(), site.spawn(from));
        site.follow_route(id, &route);
        while site.feet(id).distance(PAD) > 0.6 {
            assert_eq!(site.run(id, 0.02), Ending::TimedOut);
        }
        (0..delay).for_each(|_| site.step());
        let character = site.world.character_mut(id).unwrap();
        assert!(!character.events().contains(&Event::RouteFailed));
        if is_cannon { character.launch(at(8.2, 11.76, 0.0), 0.0) } else { character.teleport(ISLAND + DVec3::Y) }
            .unwrap();
        assert_eq!(site.run(id, 10.0), Ending::Finished, "at {}", site.feet(id));
        assert!(site.feet(id).distance(to) < 0.05);
    }
}

#[test]
fn a_link_that_takes_nobody_fails_the_route() {
    let mut site = linked(Plane::Side);
    let (route, id) = (site.route(&site.bake(), DVec3::ZERO, ISLAND).unwrap(), site.spawn(DVec3::ZERO));
    site.follow_route(id, &route);
    assert_eq!(site.run(id, 15.0), Ending::Failed);
    assert!(site.feet(id).distance(PAD) < 0.05);
}

#[test]
fn a_link_needs_a_floor_at_each_end_and_is_in_the_fingerprint() {
    let mut site = linked(Plane::Side);
    let fresh = site.bake();
    assert!(fresh.has_link(&site.links[0]));
    for (start, end) in [(PAD, at(12.0, 3.0, 0.0)), (PAD + DVec3::Y * 5.0, ISLAND)] {
        site.links = vec![Link { start, end }];
        let map = site.bake();
        assert!(!map.has_link(&site.links[0]) && site.route(&map, DVec3::ZERO, ISLAND).is_none());
        assert_ne!(map.fingerprint(), fresh.fingerprint());
    }
}
