//! `PlatformerDebugOverlay`: shows what the simulation knows of one character. It only ever reads.

mod lines;
mod panel;
mod press;
mod recorder;

use std::rc::Rc;

use godot::classes::node::ProcessMode;
use godot::classes::notify::NodeNotification;
use godot::classes::{CanvasLayer, ICanvasLayer};
use godot::prelude::*;

use self::lines::{Lines, Shown};
use self::panel::Panel;
use self::recorder::Recorder;
use crate::bindings::checked;
use crate::bindings::node_class::Weak;
use crate::bindings::relay::{self, Heard, Wants};
use crate::nodes::character::PlatformerCharacter;
use crate::nodes::players;

/// Over a game's own interface.
const LAYER: i32 = 100;

/// Shows, in a running game, what a [PlatformerCharacter] stands on and touches, and why its last press did not jump.
///
/// Add it anywhere in the scene. It works in exported games and during a pause, and never changes the simulation.
/// [member CanvasLayer.visible] turns it off, and [member CanvasLayer.offset] moves its panel.
#[derive(GodotClass)]
#[class(tool, base = CanvasLayer)]
pub struct PlatformerDebugOverlay {
    /// The character to watch. Empty watches the one that this node is under, or else the player.
    #[export]
    #[var(get, set)]
    character: PhantomVar<Option<Gd<PlatformerCharacter>>>,
    /// Shows the text and the timeline of the jump windows.
    #[export_group(name = "Show")]
    #[export]
    show_panel: bool,
    /// Draws the capsule, its velocity, its floor and its contacts.
    #[export]
    show_contacts: bool,
    /// Draws the way that the feet have come in the last 180 steps, in the timeline's colours.
    #[export]
    show_trail: bool,
    /// Draws the simulation's copy of the colliders within this many metres of the character. 0 turns it off.
    #[export(range = (0.0, 20.0, 0.5, suffix = "m"))]
    #[var(set)]
    collider_range: f64,

    chosen: Weak<PlatformerCharacter>,
    recorder: Option<Rc<Recorder>>,
    /// Made on the first tick or frame of a game.
    views: Option<(Panel, Lines)>,
    base: Base<CanvasLayer>,
}

#[godot_api]
impl PlatformerDebugOverlay {
    /// The panel's text, for a log or a bug report. It is up to date while the overlay is hidden too.
    #[func]
    fn get_report(&self) -> GString {
        let report = self.recorder.as_deref().and_then(panel::report);
        report.as_deref().unwrap_or("No character to watch: give one a JumpInput, or choose one.").into()
    }

    #[func]
    fn get_character(&self) -> Option<Gd<PlatformerCharacter>> {
        self.chosen.get()
    }

    #[func]
    fn set_character(&mut self, character: Option<Gd<PlatformerCharacter>>) {
        self.chosen = Weak::to(character);
    }

    #[func]
    fn set_collider_range(&mut self, value: f64) {
        checked::set_number::<Self>("collider_range", &mut self.collider_range, value, 0.0..=20.0);
    }
}

#[godot_api]
impl ICanvasLayer for PlatformerDebugOverlay {
    fn init(base: Base<CanvasLayer>) -> Self {
        base.to_init_gd().set_layer(LAYER);
        base.to_init_gd().set_process_mode(ProcessMode::ALWAYS);
        Self {
            character: PhantomVar::default(),
            show_panel: true,
            show_contacts: true,
            show_trail: true,
            collider_range: 3.0,
            chosen: Weak::default(),
            recorder: None,
            views: None,
            base,
        }
    }

    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE => {
                let this = self.to_gd();
                let wants = Wants { frames: Some(relay::AFTER_CAMERAS), ticks: true, events: true };
                relay::attach(&mut self.base_mut(), wants, move |heard| this.clone().bind_mut().hear(heard));
            }
            NodeNotification::EXIT_TREE => self.recorder = None,
            _ => {}
        }
    }
}

impl PlatformerDebugOverlay {
    fn hear(&mut self, heard: Heard) {
        match heard {
            Heard::Tick => self.find_character(),
            Heard::Event(event) => self.recorder.iter().for_each(|recorder| recorder.hear(&event)),
            Heard::Frame(_) => {
                self.find_character();
                self.recorder.iter().for_each(|recorder| recorder.give_up_on_lost_press());
                self.draw();
            }
            _ => {}
        }
    }

    fn find_character(&mut self) {
        if self.views.is_none() {
            let panel = Panel::under(&mut self.base_mut());
            let lines = Lines::under(&mut self.base_mut());
            self.views = Some((panel, lines));
        }
        let above = || {
            std::iter::successors(self.base().get_parent(), |node| node.get_parent()).find_map(|it| it.try_cast().ok())
        };
        let player = || players::nearest(&self.views.as_ref()?.1.node, None);
        let character = self.chosen.get().or_else(above).or_else(player);
        let kept = self.recorder.take().filter(|it| character.as_ref().is_some_and(|node| it.watches(node)));
        self.recorder = kept.or_else(|| Recorder::start(character?));
    }

    fn draw(&mut self) {
        let visible = self.base().is_visible();
        let text = (visible && self.show_panel).then(|| self.get_report());
        if let Some((panel, lines)) = &mut self.views {
            let recorder = self.recorder.as_deref().filter(|_| visible);
            panel.show(text, recorder);
            let shown =
                Shown { contacts: self.show_contacts, trail: self.show_trail, collider_range: self.collider_range };
            lines.show(&shown, recorder);
        }
    }
}
