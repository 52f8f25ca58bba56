//! Keeps the results of one bake's trials for the next, which then repeats only those near a change.
//!
//! A result is filed under a hash of all that it could depend on, to the bit. So a bake gives the same map with any cache.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::DAffine3;
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use crate::fingerprint::dimensions;
use crate::layout::Place;
use crate::sandbox::{STRAY, Sandbox};
use crate::{Survey, abilities, zones};
use foothold_sim::format::encode;
use foothold_sim::level::{Body, Collider, Zone};
use foothold_sim::{Aabb, BoxTree};
use serde::Serialize;

/// Each with whether the bake under way has used it.
type Results = BTreeMap<u128, (Arc<dyn Any + Send + Sync>, bool)>;

/// What earlier bakes have worked out. Give each bake of a level the same one.
#[derive(Debug, Default)]
pub struct BakeCache {
    results: Mutex<Results>,
    misses: AtomicUsize,
}

impl BakeCache {
    /// How many results the bakes so far have had to work out.
    pub fn misses(&self) -> usize {
        self.misses.load(Relaxed)
    }

    fn results(&self) -> MutexGuard<'_, Results> {
        self.results.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Ends a bake, so that the cache does not grow with each edit.
    pub(super) fn drop_unused(&self) {
        self.results().retain(|_, (_, is_used)| std::mem::take(is_used));
    }
}

/// A cache, and the hashes of what is in one survey's level.
pub(super) struct Memo<'a> {
    survey: &'a Survey,
    cache: &'a BakeCache,
    settings: u128,
    /// Each collider, zone, hazard and platform, by everywhere that it goes.
    contents: BoxTree<u128>,
    platforms: Vec<u128>,
}

fn hash(value: &impl Serialize) -> u128 {
    xxh3_128(&encode(value))
}

fn hash_collider(collider: &Collider, pose: &DAffine3) -> u128 {
    let mut hash = Xxh3::with_seed(hash(&collider.one_way.map(|it| [it.margin, it.arc_degrees])) as u64);
    collider.shape.primitives(&(*pose * collider.offset), &Aabb::EVERYWHERE, |_, primitive| {
        let (vectors, number) = dimensions(&primitive).unwrap_or_default();
        let numbers = vectors.iter().flat_map(|vector| vector.to_array()).chain([number]);
        numbers.for_each(|number| hash.update(&number.to_le_bytes()));
    });
    hash.digest128()
}

fn hash_body(body: &Body, colliders: &[Collider]) -> u128 {
    let shapes: Vec<_> = colliders.iter().map(|it| hash_collider(it, &body.pose)).collect();
    hash(&(shapes, body.pose, body.surface_velocity, body.surface_spin, format!("{:?}", body.kind)))
}

fn hash_zone(zone: &Zone) -> u128 {
    let shapes: Vec<_> = zone.colliders.iter().map(|it| hash_collider(it, &zone.pose)).collect();
    hash(&(shapes, zone.pose, zones::describe(zone)))
}

impl<'a> Memo<'a> {
    pub fn new(survey: &'a Survey, cache: &'a BakeCache) -> Self {
        let (world, character) = (&survey.world, &survey.character);
        let (mut contents, mut platforms) = (BoxTree::default(), Vec::new());
        for ((id, body, path, _), platform) in world.platforms().zip(&survey.layout.platforms) {
            let riders = world.level.zones.iter().filter(|(_, zone)| zone.carrier == Some(body));
            let riders = riders.fold(0, |sum: u128, (_, zone)| sum.wrapping_add(hash_zone(zone)));
            let body = world.level.body(body).map(|body| hash_body(body, &body.colliders));
            let own = hash(&(body, riders, format!("{path:?}"), world.platform_seconds(id)));
            contents.insert(platform.bounds.grown(STRAY), own);
            platforms.push(own);
        }
        for (_, body) in survey.level().bodies() {
            for collider in &body.colliders {
                let bounds = collider.shape.bounds_at(&(body.pose * collider.offset));
                contents.insert(bounds, hash_body(body, std::slice::from_ref(collider)));
            }
        }
        for (_, zone) in survey.level().zones.iter().filter(|(_, zone)| zone.bounds() != Aabb::EMPTY) {
            contents.insert(zone.bounds(), hash_zone(zone));
        }
        for hazard in &survey.layout.hazards {
            contents.insert(hazard.bounds(), hash(hazard));
        }
        let settings = (character.capsule(), character.movement(), world.rules(), survey.seconds, survey.options);
        let lane = world.level.lanes.values().next().map(|lane| {
            let carrier = lane.carrier.and_then(|(body, _)| world.platforms().position(|it| it.1 == body));
            (hash(&lane.curve.vertices()), lane.pose, carrier.map(|index| platforms[index]))
        });
        let course = (survey.plane(), lane, survey.layout.frame);
        let settings = hash(&(format!("{settings:?}"), abilities::describe(character), course));
        Self { survey, cache, settings, contents, platforms }
    }

    /// The box round all that touches `region`.
    pub fn bounds_near(&self, region: &Aabb) -> Aabb {
        let mut all = Aabb::EMPTY;
        self.contents.visit(region, |bounds, _| all = all.union(bounds));
        all
    }

    /// Stands for a platform, whose number changes when another comes or goes.
    pub fn platform(&self, platform: Option<u32>) -> Option<u128> {
        platform.map(|platform| self.platforms[platform as usize])
    }

    pub fn place(&self, place: Place) -> impl Serialize + use<> {
        (place.at, self.platform(place.platform))
    }

    /// What `work` gives. It may depend only on `inputs`, the settings, and what a sandbox for `region` holds.
    pub async fn get<T: Clone + Send + Sync + 'static>(
        &self,
        region: &Aabb,
        inputs: impl Serialize,
        work: impl AsyncFnOnce() -> T,
    ) -> T {
        // A sum, since the order of bodies is an accident.
        let mut near = self.settings;
        self.contents.visit(&Sandbox::extent(&self.survey.character, region), |_, it| near = near.wrapping_add(*it));
        let key = hash(&(near, inputs));
        let known = self.cache.results().get_mut(&key).and_then(|(result, is_used)| {
            *is_used = true;
            result.downcast_ref().cloned()
        });
        if let Some(known) = known {
            return known;
        }
        let result = work().await;
        self.cache.misses.fetch_add(1, Relaxed);
        self.cache.results().insert(key, (Arc::new(result.clone()), true));
        result
    }
}
