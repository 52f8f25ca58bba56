//! Copies of what a layer draws. They share the originals' meshes, so they run no scripts and animate with them.

use foothold_sim::camera::Rect;
use foothold_sim::glam::{DVec2, IVec2, Vec3Swizzles, ivec2};
use godot::classes::node::InternalMode;
use godot::classes::{GeometryInstance3D, MeshInstance3D};
use godot::prelude::*;

use crate::convert::{ToEngine, ToSim};

/// What a copy takes from its original only when it is made.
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

/// What a copy follows from frame to frame.
#[derive(Clone, Copy, PartialEq)]
struct Look {
    /// Relative to the layer.
    pose: Transform3D,
    bounds: Aabb,
    visible: bool,
    transparency: f32,
    mesh: Rid,
    material: Option<InstanceId>,
}

struct Original {
    node: Gd<GeometryInstance3D>,
    /// The nodes from this one up to the layer.
    path: Vec<Gd<Node3D>>,
    look: Option<Look>,
    copies: Vec<(IVec2, Gd<MeshInstance3D>)>,
}

impl Original {
    fn look(&self) -> Look {
        Look {
            pose: self.path.iter().fold(Transform3D::IDENTITY, |pose, node| node.get_transform() * pose),
            bounds: self.node.get_aabb(),
            visible: self.node.is_visible_in_tree(),
            transparency: self.node.get_transparency(),
            mesh: self.node.get_base(),
            material: self.node.get_material_override().map(|material| material.instance_id()),
        }
    }

    fn dress(&self, copy: &mut Gd<MeshInstance3D>, look: &Look) {
        if let Ok(original) = self.node.clone().try_cast::<MeshInstance3D>() {
            copy.set_mesh(original.get_mesh().as_ref());
            for surface in 0..original.get_surface_override_material_count() {
                copy.set_surface_override_material(surface, original.get_surface_override_material(surface).as_ref());
            }
        } else {
            copy.set_base(look.mesh);
        }
        copy.set_material_override(self.node.get_material_override().as_ref());
        copy.set_transparency(look.transparency);
        copy.set_visible(look.visible);
    }
}

#[derive(Default)]
pub struct Repeats {
    originals: Vec<Original>,
    /// The first and last repeat that have copies. The span only grows, so that a moving frame makes no nodes.
    span: (IVec2, IVec2),
    /// The step and the layer's basis that the copies were placed for.
    placed_for: Option<(DVec2, Basis)>,
}

impl Repeats {
    /// Starts again from the drawn nodes among `descendants` of `layer`.
    pub fn collect(&mut self, layer: &Gd<Node3D>, descendants: &[Gd<Node>]) {
        for (_, copy) in std::mem::take(self).originals.into_iter().flat_map(|original| original.copies) {
            if copy.is_instance_valid() {
                copy.free();
            }
        }
        // Particles on the GPU are emitted from wherever they were last drawn, so they cannot be drawn twice.
        let drawn = descendants.iter().filter(|node| !node.is_class("GPUParticles3D"));
        for node in drawn.filter_map(|node| node.clone().try_cast::<GeometryInstance3D>().ok()) {
            let ancestors = std::iter::successors(Some(node.clone().upcast::<Node3D>()), |it| it.get_parent_node_3d());
            let path: Vec<_> = ancestors.take_while(|ancestor| ancestor != layer).collect();
            if path.last().is_some_and(|top| top.get_parent_node_3d().as_ref() == Some(layer)) {
                self.originals.push(Original { node, path, look: None, copies: Vec::new() });
            }
        }
    }

    /// Brings copies up to date with their originals. Returns the originals' bounds from the layer's origin, in world axes.
    pub fn follow(&mut self, step: DVec2, basis: Basis) -> Option<(Rect, [f64; 2])> {
        let moved = self.placed_for.replace((step, basis)) != Some((step, basis));
        let mut bounds: Option<Aabb> = None;
        for original in &mut self.originals {
            let look = original.look();
            let before = original.look.replace(look);
            if moved || before != Some(look) {
                let only_moved =
                    before.is_some_and(|before| look == Look { pose: look.pose, bounds: look.bounds, ..before });
                for (cell, copy) in &original.copies {
                    copy.clone().set_transform(place(&look, *cell, step, basis));
                    if !only_moved {
                        original.dress(&mut copy.clone(), &look);
                    }
                }
            }
            let own = Transform3D::new(basis, Vector3::ZERO) * look.pose * look.bounds;
            bounds = Some(bounds.map_or(own, |bounds| bounds.merge(own)));
        }
        let (min, max) = bounds.map(|bounds| (bounds.position.to_sim(), bounds.end().to_sim()))?;
        Some((Rect { min: min.xy(), max: max.xy() }, [min.z, max.z]))
    }

    /// Adds the copies that are missing from `first` to `last`.
    pub fn cover(&mut self, layer: &mut Gd<Node3D>, first: IVec2, last: IVec2) {
        let (old, new) = (self.span, (self.span.0.min(first), self.span.1.max(last)));
        let Some((step, basis)) = self.placed_for.filter(|_| old != new) else { return };
        self.span = new;
        let cells = (new.0.y..=new.1.y).flat_map(|y| (new.0.x..=new.1.x).map(move |x| ivec2(x, y)));
        for cell in cells.filter(|&cell| cell.clamp(old.0, old.1) != cell) {
            for original in &mut self.originals {
                let Some(look) = original.look else { continue };
                let mut copy = MeshInstance3D::new_alloc();
                for property in DRAWING {
                    copy.set(property, &original.node.get(property));
                }
                copy.set_transform(place(&look, cell, step, basis));
                original.dress(&mut copy, &look);
                layer.add_child_ex(&copy).internal(InternalMode::BACK).done();
                original.copies.push((cell, copy));
            }
        }
    }
}

fn place(look: &Look, cell: IVec2, step: DVec2, basis: Basis) -> Transform3D {
    look.pose.translated(basis.inverse() * (cell.as_dvec2() * step).extend(0.0).to_engine())
}
