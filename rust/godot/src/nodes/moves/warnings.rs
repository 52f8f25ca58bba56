//! The mistakes that people make with moves.

use foothold_sim::ready::{Climb, Crouch, Glide, GroundPound, Kind, LedgeGrab, Slide, Sprint, Swim};
use godot::prelude::*;

use super::PlatformerMove;
use super::ready::{class_of, moves_of};

pub(super) const NEEDS_CHARACTER: &str = "A PlatformerMove acts on its parent, which must be a PlatformerCharacter.";

/// Whether a move of kind `above` is active at the times when one of kind `below` ought to take over from it.
fn shuts_out(above: &Kind, below: &Kind) -> bool {
    let is = |kind: &Kind, others: &[Kind]| others.iter().any(|other| other.name == kind.name);
    let takes_over_from: &[Kind] = match below {
        _ if is(below, &[Swim::KIND, Climb::KIND, LedgeGrab::KIND, GroundPound::KIND]) => {
            &[Glide::KIND, Slide::KIND, Crouch::KIND, Sprint::KIND]
        }
        _ if is(below, &[Glide::KIND]) => &[Slide::KIND, Crouch::KIND, Sprint::KIND],
        _ if is(below, &[Slide::KIND]) => &[Crouch::KIND, Sprint::KIND],
        _ if is(below, &[Crouch::KIND]) => &[Sprint::KIND],
        _ => &[],
    };
    is(above, takes_over_from)
}

pub(super) fn of(this: &PlatformerMove) -> PackedStringArray {
    let node = this.base();
    let Some(character) = node.get_parent().filter(|parent| parent.is_class("PlatformerCharacter")) else {
        // A move that is the root of a scene of its own gets its parent later.
        return node.get_owner().map(|_| NEEDS_CHARACTER.into()).into_iter().collect();
    };
    let Some(kind) = this.ready.as_ref().map(|ready| ready.kind).filter(|_| this.get_enabled()) else {
        return PackedStringArray::new();
    };
    let mut above = moves_of(&character).take_while(|other| other.instance_id() != node.instance_id());
    let blocker = above.find(|other| {
        let other = other.bind();
        other.get_enabled() && other.ready.as_ref().is_some_and(|ready| shuts_out(ready.kind, kind))
    });
    let order = blocker.map(|other| {
        format!("It cannot start while {0} is active, because that is above it. Move it above {0}.", other.get_name())
    });
    order.into_iter().chain(missing_zone(kind, &character)).map(|warning| warning.as_str().into()).collect()
}

/// A character's own scene has no level to look in.
fn missing_zone(kind: &Kind, character: &Gd<Node>) -> Option<String> {
    let needs = [(Swim::KIND.name, "PlatformerWater"), (Climb::KIND.name, "PlatformerLadder")];
    let (_, zone) = needs.into_iter().find(|(name, _)| *name == kind.name)?;
    let level = character.get_owner()?;
    let is_missing = level.find_children_ex("*").type_(zone).owned(false).done().is_empty();
    is_missing.then(|| format!("This scene has no {zone}, and a {} starts only in one.", class_of(kind)))
}
