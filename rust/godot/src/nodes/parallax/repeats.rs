//! Copies of what a layer draws. They share the originals' meshes, so they run no scripts and animate with them.

use foothold_camera::Rect;
use foothold_sim::glam::{DVec2, IVec2, Vec3Swizzles, ivec2};
use godot::classes::node::InternalMode;
use godot::classes::{GeometryInstance3D, MeshInstance3D};
use godot::prelude::*;

use crate::bindings::convert::{ToEngine, ToSim};

/// What a copy takes from its original only when the layer is collected.
const DRAWING: [&str; 9] = [
    "layers",
    "material_overlay",
    "cast_shadow",
    "gi_mode",
    "extra_cull_margin",
    "custom_aabb",
    "lod_bias",
    "sorting_offset",
    "sorting_use_aabb_center",
];
/// How many originals have their mesh and material looked at on one frame. All have their pose and visibility.
const SKINS_PER_FRAME: usize = 8;
/// After this many frames with under half of the repeats in view, the rest are freed.
const SURPLUS_FRAMES: u32 = 120;

/// The first and last of a block of repeats.
type Span = (IVec2, IVec2);

#[derive(Clone, Copy, PartialEq)]
struct Skin {
    mesh: Rid,
    bounds: Aabb,
    material: Option<InstanceId>,
    transparency: f32,
}

impl Skin {
    fn of(node: &GeometryInstance3D) -> Self {
        let material = node.get_material_override().map(|material| material.instance_id());
        Self { mesh: node.get_base(), bounds: node.get_aabb(), material, transparency: node.get_transparency() }
    }
}

struct Original {
    node: Gd<GeometryInstance3D>,
    /// The nodes from this one up to the layer.
    path: Vec<Gd<Node3D>>,
    /// Those of `DRAWING` that are not at their defaults.
    drawing: Vec<(&'static str, Variant)>,
    /// Relative to the layer.
    pose: Transform3D,
    visible: bool,
    skin: Skin,
    copies: Vec<(IVec2, Gd<MeshInstance3D>)>,
}

impl Original {
    fn dress(&self, copy: &mut MeshInstance3D) {
        if let Ok(original) = self.node.clone().try_cast::<MeshInstance3D>() {
            copy.set_mesh(original.get_mesh().as_ref());
            for surface in 0..original.get_surface_override_material_count() {
                copy.set_surface_override_material(surface, original.get_surface_override_material(surface).as_ref());
            }
        } else {
            copy.set_base(self.skin.mesh);
        }
        copy.set_material_override(self.node.get_material_override().as_ref());
        copy.set_transparency(self.skin.transparency);
    }

    fn place(&self, copy: &mut MeshInstance3D, cell: IVec2, (step, basis): (DVec2, Basis)) {
        copy.set_transform(self.pose.translated(basis.inverse() * (cell.as_dvec2() * step).extend(0.0).to_engine()));
        copy.set_visible(self.visible);
    }

    /// Returns whether anything has changed.
    fn follow(&mut self, grid: (DVec2, Basis), grid_changed: bool, with_skin: bool) -> bool {
        let pose = self.path.iter().map(|node| node.get_transform()).reduce(|pose, parent| parent * pose);
        let (pose, visible) = (pose.unwrap_or(self.pose), self.node.is_visible_in_tree());
        let skin = if with_skin { Skin::of(&self.node) } else { self.skin };
        let (moved, reskinned) = (grid_changed || (pose, visible) != (self.pose, self.visible), skin != self.skin);
        (self.pose, self.visible, self.skin) = (pose, visible, skin);
        if moved {
            self.copies.iter().for_each(|(cell, copy)| self.place(&mut copy.clone(), *cell, grid));
        }
        if reskinned {
            self.copies.iter().for_each(|(_, copy)| self.dress(&mut copy.clone()));
        }
        moved || reskinned
    }
}

#[derive(Default)]
pub struct Repeats {
    originals: Vec<Original>,
    /// The repeats that have copies. It shrinks only after a while, so that a moving frame makes no nodes.
    span: Span,
    surplus_frames: u32,
    /// The step and the layer's basis that the copies are placed for.
    grid: Option<(DVec2, Basis)>,
    bounds: Option<Aabb>,
    next_skin: usize,
}

impl Repeats {
    /// Starts again from the drawn nodes among `descendants` of `layer`.
    pub fn collect(&mut self, layer: &Gd<Node3D>, descendants: &[Gd<Node>]) {
        self.keep_only(Span::default());
        *self = Self::default();
        let blank = MeshInstance3D::new_alloc();
        // Particles on the GPU are emitted from wherever they were last drawn, so they cannot be drawn twice.
        let drawn = descendants.iter().filter(|node| !node.is_class("GPUParticles3D"));
        for node in drawn.filter_map(|node| node.clone().try_cast::<GeometryInstance3D>().ok()) {
            let ancestors = std::iter::successors(Some(node.clone().upcast::<Node3D>()), |it| it.get_parent_node_3d());
            let path: Vec<_> = ancestors.take_while(|ancestor| ancestor != layer).collect();
            if path.last().is_some_and(|top| top.get_parent_node_3d().as_ref() == Some(layer)) {
                let drawing = DRAWING.into_iter().map(|name| (name, node.get(name)));
                let drawing = drawing.filter(|(name, value)| *value != blank.get(*name)).collect();
                let (pose, skin) = (Transform3D::IDENTITY, Skin::of(&node));
                self.originals.push(Original { node, path, drawing, pose, visible: true, skin, copies: Vec::new() });
            }
        }
        blank.free();
    }

    /// How many nodes one repeat takes.
    pub fn nodes(&self) -> usize {
        self.originals.len()
    }

    /// Brings copies up to date. Returns the originals' extent and depths from the layer's origin, in world axes.
    pub fn follow(&mut self, step: DVec2, basis: Basis) -> Option<(Rect, [f64; 2])> {
        let grid_changed = self.grid.replace((step, basis)) != Some((step, basis));
        let skins = self.next_skin..self.next_skin + SKINS_PER_FRAME;
        self.next_skin = if skins.end < self.originals.len() { skins.end } else { 0 };
        let mut changed = false;
        for (index, original) in self.originals.iter_mut().enumerate() {
            changed |= original.follow((step, basis), grid_changed, skins.contains(&index));
        }
        if changed {
            let bounds = self.originals.iter().map(|original| original.pose * original.skin.bounds).reduce(Aabb::merge);
            self.bounds = bounds.map(|bounds| Transform3D::new(basis, Vector3::ZERO) * bounds);
        }
        let (min, max) = self.bounds.map(|bounds| (bounds.position.to_sim(), bounds.end().to_sim()))?;
        Some((Rect { min: min.xy(), max: max.xy() }, [min.z, max.z]))
    }

    /// Sees to it that the repeats in `wanted` have copies.
    pub fn cover(&mut self, layer: &mut Gd<Node3D>, wanted: Span) {
        let with = |span: Span| (span.0.min(wanted.0), span.1.max(wanted.1));
        let count = |(first, last): Span| (last - first + 1).element_product();
        let has_surplus = count(self.span) > 2 * count(with(Span::default())) + 2;
        self.surplus_frames = if has_surplus { self.surplus_frames + 1 } else { 0 };
        if self.surplus_frames > SURPLUS_FRAMES {
            let needed = with(Span::default());
            self.keep_only((needed.0.max(self.span.0), needed.1.min(self.span.1)));
        }

        let (old, new) = (self.span, with(self.span));
        let Some(grid) = self.grid.filter(|_| old != new) else { return };
        self.span = new;
        let cells = (new.0.y..=new.1.y).flat_map(|y| (new.0.x..=new.1.x).map(move |x| ivec2(x, y)));
        for cell in cells.filter(|&cell| cell.clamp(old.0, old.1) != cell) {
            for original in &mut self.originals {
                let mut copy = MeshInstance3D::new_alloc();
                original.drawing.iter().for_each(|(name, value)| copy.set(*name, value));
                original.place(&mut copy, cell, grid);
                original.dress(&mut copy);
                layer.add_child_ex(&copy).internal(InternalMode::BACK).done();
                original.copies.push((cell, copy));
            }
        }
    }

    fn keep_only(&mut self, span: Span) {
        self.span = span;
        for original in &mut self.originals {
            let outside = original.copies.extract_if(.., |(cell, _)| (*cell).clamp(span.0, span.1) != *cell);
            outside.filter(|(_, copy)| copy.is_instance_valid()).for_each(|(_, copy)| copy.free());
        }
    }
}
