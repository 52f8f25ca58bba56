//! The overlay's text and timeline.

use foothold_sim::glam::{DVec3, Vec3Swizzles};
use foothold_sim::{Character, GroundKind, MoveSlot, Verdict};
use godot::classes::canvas_item::TextureFilter;
use godot::classes::control::MouseBehaviorRecursive;
use godot::classes::image::Format;
use godot::classes::node::{AutoTranslateMode, InternalMode};
use godot::classes::text_server::AutowrapMode;
use godot::classes::{ColorRect, Image, ImageTexture, Label, TextureRect};
use godot::prelude::*;

use super::press;
use super::recorder::{REMEMBERED_STEPS, Recorder, TRACKS};
use crate::nodes::character::move_node;

/// In pixels.
const WIDTH: f32 = 340.0;
const MARGIN: f32 = 8.0;
const FONT_SIZE: i32 = 13;
/// The most of the viewport's width that the text takes. Pixel-art games have viewports narrower than it.
const MAX_SHARE: f32 = 0.45;
/// Texels down one row of the timeline, the first of which is a gap.
const ROW: usize = 4;

pub struct Panel {
    frame: Gd<ColorRect>,
    names: Gd<Label>,
    strip: Gd<TextureRect>,
    text: Gd<Label>,
    timeline: Gd<ImageTexture>,
}

impl Panel {
    pub fn under(layer: &mut Node) -> Self {
        let mut frame = ColorRect::new_alloc();
        frame.set_color(Color::BLACK.with_alpha(0.7));
        frame.set_position(Vector2::splat(MARGIN));
        frame.set_mouse_behavior_recursive(MouseBehaviorRecursive::DISABLED);
        frame.set_auto_translate_mode(AutoTranslateMode::DISABLED);

        let mut text = label();
        text.set_autowrap_mode(AutowrapMode::WORD_SMART);
        text.set_custom_minimum_size(Vector2::new(WIDTH, 0.0));
        let mut names = label();
        names.set_text(&TRACKS.map(|(name, _)| name).join("\n"));
        let mut timeline = ImageTexture::new_gd();
        timeline.set_image(timeline_image(None).as_ref());
        let mut strip = TextureRect::new_alloc();
        strip.set_texture(&timeline);
        strip.set_texture_filter(TextureFilter::NEAREST);
        frame.add_child(&names);
        frame.add_child(&strip);
        frame.add_child(&text);
        layer.add_child_ex(&frame).internal(InternalMode::BACK).done();
        Self { frame, names, strip, text, timeline }
    }

    pub fn show(&mut self, text: Option<GString>, recorder: Option<&Recorder>) {
        self.frame.set_visible(text.is_some());
        if let Some(text) = text {
            self.text.set_text(&text);
            self.timeline.update(timeline_image(recorder).as_ref());
            self.lay_out();
        }
    }

    /// By hand, since Debian's release template logs errors whenever a container is freed.
    fn lay_out(&mut self) {
        let (corner, names) = (Vector2::splat(MARGIN), self.names.get_minimum_size() + Vector2::RIGHT * MARGIN);
        self.names.set_position(corner);
        self.strip.set_position(corner + Vector2::RIGHT * names.x);
        self.strip.set_size(Vector2::new(WIDTH - names.x, names.y));
        self.text.set_position(corner + Vector2::DOWN * (names.y + MARGIN));
        self.text.reset_size();
        self.frame.set_size(self.text.get_rect().end() + corner);
        let room = self.frame.get_viewport_rect().size.x * MAX_SHARE;
        self.frame.set_scale(Vector2::splat((room / WIDTH).min(1.0)));
    }
}

fn label() -> Gd<Label> {
    let mut label = Label::new_alloc();
    label.add_theme_font_size_override("font_size", FONT_SIZE);
    label.add_theme_color_override("font_color", Color::WHITE);
    label.add_theme_constant_override("line_spacing", 0);
    label
}

/// One column for each step, the newest on the right.
fn timeline_image(recorder: Option<&Recorder>) -> Option<Gd<Image>> {
    let samples = recorder.map(Recorder::samples);
    let mut texels = Vec::new();
    for (track, (_, color)) in TRACKS.into_iter().enumerate() {
        let (mut row, lit) = ([[255, 255, 255, 24]; REMEMBERED_STEPS], color.to_u32(ColorChannelOrder::RGBA));
        let steps = row.iter_mut().rev().zip(samples.iter().flat_map(|samples| samples.iter().rev()));
        steps.filter(|(_, sample)| sample.tracks[track]).for_each(|(texel, _)| *texel = lit.to_be_bytes());
        texels.extend_from_slice(&[0; REMEMBERED_STEPS * 4]);
        (1..ROW).for_each(|_| texels.extend_from_slice(row.as_flattened()));
    }
    Image::create_from_data(REMEMBERED_STEPS as i32, (TRACKS.len() * ROW) as i32, false, Format::RGBA8, &texels.into())
}

fn numbers(vector: DVec3) -> String {
    // Adding zero turns -0.00 into 0.00.
    let DVec3 { x, y, z } = (vector * 100.0).round() / 100.0 + 0.0;
    format!("({x:.2}, {y:.2}, {z:.2})")
}

pub fn report(recorder: &Recorder) -> Option<String> {
    let node = recorder.node()?;
    let floor_body = recorder.floor_node().map_or("unnamed".into(), |body| body.get_name().to_string());
    let zones = node.bind().get_zones();
    let zones = zones.iter_shared().map(|zone| format!("in zone: {}", zone.get_name()));
    recorder.read(|character, world| {
        let state = character.state();
        let floor = state.ground().map_or(format!("none for {:.2} s", state.air_time()), |ground| {
            let kind = match ground.kind {
                GroundKind::OneWay => ", one-way",
                GroundKind::Wedge => ", wedged",
                GroundKind::Solid | GroundKind::Character(_) => "",
            };
            let moving = Some(state.floor_velocity()).filter(|velocity| *velocity != DVec3::ZERO);
            let moving = moving.map_or(String::new(), |velocity| format!(", moving {}", numbers(velocity)));
            format!("{floor_body}, {:.1}°{kind}{moving}", ground.normal.dot(state.up()).min(1.0).acos().to_degrees())
        });
        let blocked = [(state.wall_normal().is_some(), ", on a wall"), (state.is_on_ceiling(), ", on a ceiling")];
        let blocked: String = blocked.into_iter().filter_map(|(holds, text)| holds.then_some(text)).collect();
        let air_jumps = character.air_jumps_left();
        [
            format!("{}: {}, tick {}", node.get_name(), character.pose_name(), world.tick()),
            format!("position: {}", numbers(state.position())),
            format!(
                "velocity: {}, {:.2} m/s horizontal",
                numbers(state.velocity()),
                state.local().velocity().xz().length()
            ),
            format!("floor: {floor}"),
            format!("contacts: {}{blocked}", character.touches(&world.level).len()),
            format!(
                "left: coyote {:.2} s, buffer {:.2} s, air jumps {air_jumps}",
                state.coyote_left(),
                state.buffer_left()
            ),
            format!("last press: {}", press::explain(recorder.fate(), character)),
        ]
        .into_iter()
        .chain((character.uses_gravity_areas() || !state.frame().is_identity()).then(|| {
            format!("up: {}, gravity {:.2} m/s²", numbers(state.up()), character.own_gravity(world.rules().gravity))
        }))
        .chain(zones)
        .chain(character.moves.slots().iter().map(|slot| move_line(character, slot)))
        .collect::<Vec<_>>()
        .join("\n")
    })
}

/// What became of a move in the last step.
fn move_line(character: &Character, slot: &MoveSlot) -> String {
    let name = |slot: &MoveSlot| move_node(slot.handle).map(|node| node.get_name().to_string()).unwrap_or_default();
    let active = character.active_move().and_then(|key| character.moves.get(key));
    let fate = match (slot.verdict(), active) {
        (_, Some(active)) if active.key() == slot.key() => {
            format!("active for {:.2} s", character.active_move_seconds())
        }
        _ if slot.disabled => "not enabled".into(),
        (Verdict::Active, _) => "has just stopped".into(),
        (Verdict::Declined, _) if !slot.is_hosted() => "its conditions are not met".into(),
        (Verdict::Declined, _) => "_can_start() said no".into(),
        (Verdict::Failed, _) => "_can_start() is missing, or gave no bool".into(),
        (Verdict::Outranked, Some(active)) => format!("not asked while {} is active", name(active)),
        _ => "not asked yet".into(),
    };
    format!("move {}: {fate}", name(slot))
}
