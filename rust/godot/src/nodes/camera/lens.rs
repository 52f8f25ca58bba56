//! Reading a `Camera3D`'s lens, and changing it for a while without losing the user's values.

use foothold_camera::{Lens, Rect, TexelGrid};
use foothold_sim::glam::{DVec2, dvec2};
use godot::classes::Camera3D;
use godot::classes::camera_3d::{KeepAspect, ProjectionType};

use crate::bindings::convert::ToSim;

pub fn lens_of(camera: &Camera3D) -> Lens {
    let [x, y, z, w] = camera.get_camera_projection().cols;
    let half = 1.0 / dvec2(x.x.into(), y.y.into());
    let window = Rect::around(dvec2(z.x.into(), z.y.into()) * half, half * 2.0);
    // A viewport with no size has no projection.
    let window = if window.size().is_finite() { window } else { Rect::around(DVec2::ZERO, DVec2::ONE) };
    Lens { window, orthographic: w.w == 1.0, near: camera.get_near().into(), far: camera.get_far().into() }
}

pub fn texel_grid(camera: &Camera3D, texels_per_meter: f64) -> Option<TexelGrid> {
    let viewport = camera.get_viewport()?;
    let pixels = (viewport.get_visible_rect().size * viewport.get_stretch_transform().scale()).round().to_sim();
    (pixels.min_element() > 0.0).then_some(TexelGrid { texels_per_meter, pixels })
}

/// How much a camera shows along the side that it keeps: in metres if orthographic, else for each metre ahead.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Span {
    pub length: f64,
    pub orthographic: bool,
}

impl Span {
    pub fn of(camera: &Camera3D) -> Self {
        let orthographic = camera.get_projection() == ProjectionType::ORTHOGONAL;
        let length = if orthographic { camera.get_size() } else { 2.0 * (camera.get_fov().to_radians() / 2.0).tan() };
        Self { length: length.into(), orthographic }
    }

    /// The length at which the other projection frames things `distance` away alike.
    pub fn converted(self, orthographic: bool, distance: f64) -> f64 {
        match (self.orthographic, orthographic) {
            (false, true) => self.length * distance.max(1.0),
            (true, false) => self.length / distance.max(1.0),
            _ => self.length,
        }
    }
}

/// A property that the rig overrides. A value that the rig did not write is the user's.
#[derive(Default)]
struct Loan {
    /// The user's value and the one written over it.
    values: Option<(f32, f32)>,
}

impl Loan {
    /// The value to write, if the property, which is `now`, should change to `change` of the user's value.
    fn lend(&mut self, now: f32, change: impl FnOnce(f32) -> f32) -> Option<f32> {
        let own = self.values.filter(|&(_, written)| written == now).map_or(now, |(own, _)| own);
        let wanted = change(own);
        self.values = (wanted != own).then_some((own, wanted));
        (wanted != now).then_some(wanted)
    }
}

#[derive(Default)]
pub struct LensLoans {
    size: Loan,
    fov: Loan,
    near: Loan,
}

impl LensLoans {
    /// Grows an orthographic frame by `zoom` and fits it to `grid`, then mixes in `from`: another
    /// camera's span, at its distance, with its weight.
    pub fn set_span(
        &mut self,
        camera: &mut Camera3D,
        grid: Option<TexelGrid>,
        zoom: f64,
        from: Option<(Span, f64, f64)>,
    ) {
        if grid.is_none() && zoom == 1.0 && from.is_none() && self.size.values.is_none() && self.fov.values.is_none() {
            return;
        }
        let orthographic = camera.get_projection() == ProjectionType::ORTHOGONAL;
        let from = from.map(|(span, distance, weight)| (span.converted(orthographic, distance), weight));
        let mixed = |own: f64, from: f64, weight: f64| (own + (from - own) * weight) as f32;
        let keeps_width = camera.get_keep_aspect_mode() == KeepAspect::WIDTH;
        if let Some(size) = self.size.lend(camera.get_size(), |own| {
            let own = grid.map_or(f64::from(own) * zoom, |grid| {
                let pixels = grid.pixels[usize::from(!keeps_width)];
                grid.fit_at_least(grid.fit(own.into(), pixels) * zoom, pixels)
            });
            from.filter(|_| orthographic).map_or(own as f32, |(length, weight)| mixed(own, length, weight))
        }) {
            camera.set_size(size);
        }
        if let Some(fov) = self.fov.lend(camera.get_fov(), |own| {
            from.filter(|_| !orthographic).map_or(own, |(length, weight)| {
                mixed(own.into(), (2.0 * (length / 2.0).atan()).to_degrees(), weight).clamp(1.0, 179.0)
            })
        }) {
            camera.set_fov(fov);
        }
    }

    /// Draws the near plane in until its corners are within the `clearance` for a lens.
    pub fn fit_near(&mut self, camera: &mut Camera3D, lens: &mut Lens, clearance: impl FnOnce(&Lens) -> f64) {
        if let Some(near) = self.near.lend(lens.near as f32, |own| {
            let own_lens = Lens { near: own.into(), ..*lens };
            if lens.orthographic { own } else { own * (clearance(&own_lens) / own_lens.near_reach()).min(1.0) as f32 }
        }) {
            camera.set_near(near);
            lens.near = near.into();
        }
    }
}
