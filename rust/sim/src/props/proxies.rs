//! Characters among props. The rules of mass and strength are those of [`crate::rigid`], with props as the engine.

use std::collections::BTreeMap;

use foothold_dynamics::WarmStart;
use glam::DVec3;

use super::{Prop, PropId, Props};
use crate::level::{BodyId, Bulk, Level, LevelView, Piece};
use crate::rigid::{CONTACT_GAP, Effort, Memory, Proxy, RigidBodies};
use crate::{Aabb, Character, CharacterId, MAX_SPEED, check_vector};

/// What a character's proxy hands from one step to the next.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct SavedProxy {
    pub fallen: DVec3,
    pub solved: Option<DVec3>,
    pub is_pressed: bool,
    pub driver: Option<(PropId, u8)>,
    /// The speed that it has just landed on a prop at.
    pub impact_speed: Option<f64>,
    pub warm_starts: Vec<WarmStart>,
}

impl SavedProxy {
    pub fn is_plausible(&self) -> bool {
        let speeds = [self.fallen, self.solved.unwrap_or_default(), DVec3::splat(self.impact_speed.unwrap_or(0.0))];
        speeds.into_iter().all(|speed| check_vector("", speed, MAX_SPEED * 1e3).is_ok())
            && self.warm_starts.iter().all(WarmStart::is_plausible)
    }
}

/// A character that is near props in this step.
pub(super) struct Visitor<'a> {
    pub id: CharacterId,
    pub character: &'a Character,
    pub is_paused: bool,
    pub region: Aabb,
    /// In order of id.
    pub props: Vec<PropId>,
    pub proxy: Proxy,
    /// The visitor that it stands on, if that passes its weight to a prop.
    pub under: Option<usize>,
    /// It does something that no prop may sleep through.
    pub stirs: bool,
}

/// The props round one character.
pub(super) struct Engine<'a> {
    pub props: &'a Props,
    pub near: &'a [PropId],
    pub seconds: f64,
}

impl Engine<'_> {
    fn each(&self) -> impl Iterator<Item = &Prop> {
        self.near.iter().filter_map(|&id| self.props.get(id))
    }
}

impl RigidBodies for Engine<'_> {
    fn feels(&self, body: BodyId, layers: u32) -> bool {
        self.props.of_body(body).is_some_and(|prop| prop.settings.mask & layers != 0 && !prop.is_paused)
    }

    fn velocity_at(&self, body: BodyId, point: DVec3) -> DVec3 {
        self.props.of_body(body).filter(|prop| !prop.is_paused).map_or(DVec3::ZERO, |prop| prop.velocity_at(point))
    }

    /// A loaded state does not name its floor, so that is always found by where the feet touch it.
    fn floor(&self, character: &Character, level: &Level) -> Option<(BodyId, Bulk)> {
        let ground = character.local().ground().filter(|_| character.stands_on().is_none())?;
        let (view, region) = (level.view(character.frame()), Aabb::around([ground.point]).grown(CONTACT_GAP));
        let bears = |prop: &&Prop| {
            let mut found = false;
            view.pieces_of(prop.body, &region, |piece| found |= ground.is_on(&piece, ground.point));
            found && prop.form.as_ref().is_some_and(|form| character.filter().admits(prop.body, form.layers))
        };
        self.each().find(bears).and_then(|prop| Some((prop.body, level.bulk(prop.body)?)))
    }

    fn pieces_near(&self, level: LevelView, region: &Aabb, visit: &mut dyn FnMut(Piece, u32, f64)) {
        for (prop, form) in self.each().filter_map(|prop| Some((prop, prop.form.as_ref()?))) {
            let (shift, turn) = prop.travel(&form.solid, self.seconds);
            let travel = shift.length() + turn;
            level.pieces_of(prop.body, &region.grown(travel), |piece| visit(piece, form.layers, travel));
        }
    }

    /// Contacts are found across gaps, and any overlap would push.
    fn contact_depth(&self) -> f64 {
        0.0
    }
}

impl Props {
    /// Those of `characters` that may meet a prop in `seconds`, with their proxies planned. Each comes after the one
    /// that it stands on.
    pub(super) fn visitors<'a>(
        &self,
        characters: impl Iterator<Item = (CharacterId, &'a Character, bool)>,
        level: &Level,
        seconds: f64,
    ) -> Vec<Visitor<'a>> {
        let (mut visitors, mut riders) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for (id, character, is_paused) in characters {
            let region = character.bounds().grown(CONTACT_GAP).swept(character.state().velocity() * seconds);
            let mut props = Vec::new();
            self.near(&region, |id, prop| {
                let (layers, capsule) = (prop.form.as_ref().map_or(0, |form| form.layers), character.capsule());
                let meets = layers & capsule.mask != 0 || prop.settings.mask & capsule.layers != 0;
                props.extend((meets && !character.exceptions().contains(&prop.body)).then_some(id));
            });
            if props.is_empty() && character.stands_on().is_none() {
                continue;
            }
            props.sort_unstable();
            let proxy = Proxy::default();
            let visitor = Visitor { id, character, is_paused, region, props, proxy, under: None, stirs: false };
            match character.stands_on() {
                Some(under) => riders.entry(under).or_default().push(visitor),
                None => visitors.push(visitor),
            }
        }
        let mut next = 0;
        while next < visitors.len() || !riders.is_empty() {
            if next == visitors.len() {
                let strays = riders.pop_first().into_iter().flat_map(|(_, strays)| strays);
                visitors.extend(strays.filter(|stray| !stray.props.is_empty()));
                continue;
            }
            let (planned, [visitor, ..]) = visitors.split_at_mut(next) else { break };
            self.plan(visitor, visitor.under.map(|under| &planned[under].proxy), level, seconds);
            let (id, load) = (visitor.id, visitor.proxy.is_load().then(|| visitor.props.clone()));
            for mut rider in riders.remove(&id).into_iter().flatten() {
                rider.under = load.as_ref().map(|_| next);
                rider.props.extend(load.iter().flatten());
                rider.props.sort_unstable();
                rider.props.dedup();
                visitors.extend(Some(rider).filter(|rider| !rider.props.is_empty()));
            }
            next += 1;
        }
        visitors
    }

    fn plan(&self, visitor: &mut Visitor, under: Option<&Proxy>, level: &Level, seconds: f64) {
        let (character, saved) = (visitor.character, visitor.character.proxy.as_deref());
        if let Some(&SavedProxy { fallen, solved, is_pressed, driver, .. }) = saved {
            let driver = driver.and_then(|(id, steps)| Some((self.get(id)?.body, steps)));
            visitor.proxy.memory = Memory { fallen, solved, is_pressed, driver };
        }
        let effort = Effort { has_stepped: !visitor.is_paused, impact_speed: saved.and_then(|it| it.impact_speed) };
        let engine = Engine { props: self, near: &visitor.props, seconds };
        visitor.proxy.plan(character, level, &engine, effort, under, seconds);
        let state = character.state();
        let is_carried = !visitor.proxy.is_load() && state.is_on_floor() && state.floor_velocity() != DVec3::ZERO;
        visitor.stirs =
            effort.has_stepped && (state.velocity() != DVec3::ZERO || is_carried || effort.impact_speed.is_some());
    }

    pub(super) fn save_proxy(&self, proxy: &Proxy, warm_starts: Vec<WarmStart>) -> SavedProxy {
        let Memory { fallen, solved, is_pressed, driver } = proxy.memory;
        let driver = driver.and_then(|(body, steps)| Some((self.id_of(body)?, steps)));
        SavedProxy { fallen, solved, is_pressed, driver, impact_speed: None, warm_starts }
    }
}
