//! Writes the world's state to the nodes.

use foothold_sim::CharacterId;

use super::Simulation;

impl Simulation {
    /// Makes every node show the world's state.
    pub fn show(&self) {
        // Platforms go first, since a character may be the child of one.
        for index in 0.. {
            let Some(id) = self.decks.borrow().get(index).map(|deck| deck.id) else { break };
            let pose = self.world().platform_pose(id);
            let placement = pose.and_then(|pose| self.decks.borrow_mut()[index].placement(&pose));
            if let Some(seen) = placement.and_then(|placement| self.bodies.place(&placement)) {
                self.with_deck(id, |deck| deck.seen = seen);
            }
        }
        for index in 0.. {
            if !self.show_actor_at(index) {
                break;
            }
        }
        self.each_observer(|observer| observer.show(self));
    }

    pub fn show_actor(&self, id: CharacterId) {
        if let Some(index) = self.actor_index(id) {
            self.show_actor_at(index);
        }
    }

    /// Returns whether there is such an actor.
    #[inline]
    fn show_actor_at(&self, index: usize) -> bool {
        let (id, placement) = match self.actors.borrow_mut().get_mut(index) {
            Some(actor) => (actor.id, self.world().character(actor.id).and_then(|it| actor.placement(it))),
            None => return false,
        };
        if let Some(seen) = placement.and_then(|placement| self.bodies.place(&placement))
            && let Some(actor) = self.actors.borrow_mut().get_mut(index).filter(|actor| actor.id == id)
        {
            actor.seen = seen;
        }
        true
    }
}
