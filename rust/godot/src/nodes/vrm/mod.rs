//! Humanoid bodies and clips: `.vrm` and `.vrma` files, and retargeting.

pub mod body;
mod file;
#[cfg(feature = "editor")]
pub mod first_scan;
#[cfg(feature = "editor")]
mod import;
mod mipmaps;
pub mod standard;

use foothold_humanoid::retarget;
use godot::classes::{Animation, BoneMap, Skeleton3D};
use godot::prelude::*;

use body::Body;

/// Loads `.vrma` clips and `.vrm` bodies at run time, and retargets clips onto any humanoid skeleton.
///
/// Files inside the project need none of this: they are imported, so `load()` reads them, and a `PlatformerAnimator`
/// retargets what it is given. On failure each method prints the cause and returns null.
#[derive(GodotClass)]
#[class(no_init, base = Object)]
pub struct PlatformerHumanoid;

#[godot_api]
impl PlatformerHumanoid {
    /// Reads a `.vrma` file from anywhere, such as `user://`. The clip is named after the file.
    #[func]
    fn load_vrma(path: GString) -> Option<Gd<Animation>> {
        file::only_imported(&path).or_else(|| reported(&format!("load {path}"), file::load_clip(&path)))
    }

    /// Reads the bytes of a `.vrma` file. `clip_name` is what a `PlatformerAnimator` matches to a pose.
    #[func]
    fn parse_vrma(bytes: PackedByteArray, clip_name: GString) -> Option<Gd<Animation>> {
        reported(&format!("read the clip {clip_name}"), file::read_clip(bytes.as_slice(), &clip_name))
    }

    /// Reads a `.vrm` file (0.x or 1.0) from anywhere. Add the result to the tree, or free it.
    #[func]
    fn load_vrm(path: GString) -> Option<Gd<Node3D>> {
        let imported = file::only_imported::<PackedScene>(&path).and_then(|scene| scene.try_instantiate_as());
        imported.or_else(|| reported(&format!("load {path}"), file::load_body(&path)))
    }

    /// Reads the bytes of a `.vrm` file. Add the result to the tree, or free it.
    #[func]
    fn parse_vrm(bytes: PackedByteArray) -> Option<Gd<Node3D>> {
        reported("read the VRM body", file::read_body(bytes.as_slice(), &"Body".into()))
    }

    /// Returns a copy of a `.vrma` clip that plays on `skeleton`, for your own `AnimationPlayer` or `AnimationTree`.
    /// `root` is that mixer's `root_node`. `bone_map` may be null, and is needed only for bones with unusual names.
    #[func]
    fn retarget(
        clip: Option<Gd<Animation>>,
        skeleton: Option<Gd<Skeleton3D>>,
        root: Option<Gd<Node>>,
        bone_map: Option<Gd<BoneMap>>,
    ) -> Option<Gd<Animation>> {
        let result = || {
            let ((clip, skeleton), root) = clip.zip(skeleton).zip(root).ok_or("the clip, skeleton or root is null")?;
            if root != skeleton.clone().upcast() && !root.is_ancestor_of(&skeleton) {
                return Err("the skeleton is not under the root".into());
            }
            let target = Body::read(&skeleton, root.get_path_to(&skeleton), bone_map.as_ref());
            let source = standard::body_of(&clip).ok_or("it is neither a .vrma nor a clip of %GeneralSkeleton")?;
            let sampled = retarget(source.rig()?, &source.sample(&clip)?, target.rig()?);
            let mut result = target.new_clip(&sampled);
            result.set_name(&clip.get_name());
            result.set_loop_mode(clip.get_loop_mode());
            Ok(result)
        };
        reported("retarget the clip", result())
    }

    /// Returns the bones found in `skeleton`: each name in Godot's humanoid profile, to the skeleton's name for it.
    #[func]
    fn find_bones(skeleton: Gd<Skeleton3D>) -> VarDictionary {
        Body::read(&skeleton, NodePath::default(), None).bone_names()
    }
}

fn reported<T>(action: &str, result: Result<T, String>) -> Option<T> {
    result.inspect_err(|cause| godot_error!("Cannot {action}: {cause}.")).ok()
}
