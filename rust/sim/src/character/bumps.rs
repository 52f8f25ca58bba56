//! Tells new side contacts from those that go on.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::Character;
use crate::{CharacterId, Contact, Event, MoveContext};

/// How many side contacts a character keeps track of.
pub(crate) const MAX_SIDE_CONTACTS: usize = 16;
/// The cosine within which a wall that turns, or goes on into the next body, is the same wall.
const SAME_WALL: f64 = 0.85;

/// A side contact of the last step. Like a floor, it names no body.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SideContact {
    normal: DVec3,
    character: Option<CharacterId>,
    /// Only the other character's move touched this one.
    is_passive: bool,
}

impl SideContact {
    fn is(&self, contact: &Contact) -> bool {
        self.character == contact.character && (self.character.is_some() || self.normal.dot(contact.normal) > SAME_WALL)
    }
}

impl MoveContext<'_> {
    /// Call after the character's own move, in each step of a world in which anyone reports bumps.
    pub(crate) fn find_bumps(&mut self) {
        self.bumps.clear();
        let was_touching = self.side_contacts.iter().any(|side| !side.is_passive);
        let looks = self.reports_bumps || was_touching || self.crowd.is_some() && self.state.moves.wall.is_some();
        let mut contacts = if looks { self.contacts() } else { Vec::new() };
        contacts.retain(|it| !self.shape.is_walkable(it.normal) && !self.shape.is_walkable(-it.normal));
        contacts.truncate(MAX_SIDE_CONTACTS);
        contacts.iter_mut().for_each(|contact| *contact = contact.to_world(self.frame()));
        let before = std::mem::take(&mut self.side_contacts);
        for contact in contacts {
            let is_new = !before.iter().chain(&self.side_contacts).any(|side| side.is(&contact));
            self.side_contacts.push(SideContact {
                normal: contact.normal,
                character: contact.character,
                is_passive: false,
            });
            if is_new {
                self.report_bump(contact);
            }
        }
        // Whether another character still touches this one is known only once all have moved.
        self.touched_before = before;
    }
}

impl Character {
    /// The new side contacts of the last step, if it [reports them](Self::reports_bumps).
    pub fn bumps(&self) -> &[Contact] {
        &self.bumps
    }

    fn report_bump(&mut self, contact: Contact) {
        if self.reports_bumps {
            self.events.push(Event::Bumped(self.bumps.len() as u8));
            self.bumps.push(contact);
        }
    }

    /// If its side contact number `index` is its own touch on a character: that character, and the contact that it has.
    pub(crate) fn touch_on_other(&self, own: CharacterId, index: usize) -> Option<Option<(CharacterId, Contact)>> {
        let SideContact { normal, character, is_passive } = *self.side_contacts.get(index)?;
        let ([bottom, top], upward) = (self.capsule_ends(), self.frame().to_local_rounded(normal, DVec3::ZERO).y);
        let middle = if upward < 0.0 {
            top
        } else if upward > 0.0 {
            bottom
        } else {
            (bottom + top) * 0.5
        };
        let (point, velocity) = (middle - normal * self.current_radius(), self.state.velocity());
        let contact = Contact {
            body: self.body,
            collider: 0,
            character: Some(own),
            point,
            normal: -normal,
            velocity,
            distance: 0.0,
        };
        Some(character.filter(|_| !is_passive).map(|other| (other, contact)))
    }

    pub(crate) fn take_touch(&mut self, contact: Contact, is_paused: bool) {
        if is_paused
            || self.side_contacts.iter().any(|side| side.is(&contact))
            || self.side_contacts.len() == MAX_SIDE_CONTACTS
        {
            return;
        }
        self.side_contacts.push(SideContact { normal: contact.normal, character: contact.character, is_passive: true });
        if !self.touched_before.iter().any(|side| side.is(&contact)) {
            self.report_bump(contact);
            self.end_events();
        }
    }
}
