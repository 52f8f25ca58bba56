//! Reads `.vrma` and `.vrm` files with Godot's glTF reader, once they have passed their checks.

use foothold_humanoid::retarget;
use foothold_humanoid::vrm::{Kind, Vrm};
use godot::classes::file_access::ModeFlags;
use godot::classes::{
    Animation, AnimationPlayer, ClassDb, Engine, FileAccess, GltfDocument, GltfDocumentExtensionConvertImporterMesh,
    GltfState, ResourceLoader, Skeleton3D,
};
use godot::global::{Error, error_string};
use godot::prelude::*;

use super::body::{BONES_META, Body, all_of};
use super::{mipmaps, standard};

/// What a file was imported as, where that is all there is of it, as in an exported game.
pub fn only_imported<T: Inherits<Resource>>(path: &GString) -> Option<Gd<T>> {
    let imported = !FileAccess::file_exists(path) && ResourceLoader::singleton().exists(path);
    imported.then(|| try_load(path).ok()).flatten()
}

pub fn load_clip(path: &GString) -> Result<Gd<Animation>, String> {
    read_clip(read_file(path, Kind::Clip)?.as_slice(), &path.get_file().get_basename())
}

pub fn load_body(path: &GString) -> Result<Gd<Node3D>, String> {
    read_body(read_file(path, Kind::Body)?.as_slice(), &path.get_file().get_basename())
}

pub fn read_clip(bytes: &[u8], name: &GString) -> Result<Gd<Animation>, String> {
    let (scene, source) = read_scene(bytes, Kind::Clip)?;
    let player = all_of::<AnimationPlayer>(&scene).pop();
    let found = player.and_then(|player| player.get_animation(&StringName::from(&player.get_animation_list().get(0)?)));
    scene.free();
    let sampled = source.sample(&found.ok_or("Godot's glTF reader found no animation in it")?)?;
    let target = standard::body();
    let mut clip = target.new_clip(&retarget(source.rig()?, &sampled, target.rig()?));
    clip.set_name(name);
    clip.set_meta(standard::VRMA_META, &true.to_variant());
    Ok(clip)
}

pub fn read_body(bytes: &[u8], name: &GString) -> Result<Gd<Node3D>, String> {
    let (mut scene, _) = read_scene(bytes, Kind::Body)?;
    if !name.is_empty() {
        scene.set_name(&StringName::from(name));
    }
    scene.try_cast().map_err(|scene| {
        scene.free();
        "its root is not a 3D node".into()
    })
}

fn read_file(path: &GString, kind: Kind) -> Result<PackedByteArray, String> {
    let Some(mut file) = FileAccess::open(path, ModeFlags::READ) else {
        return Err(error_string(FileAccess::get_open_error().ord().into()).to_string().to_lowercase());
    };
    let length = file.get_length();
    kind.check_size(length).map_err(|error| error.to_string())?;
    Ok(file.get_buffer(length as i64))
}

/// The file's scene, which the caller must free, and its humanoid.
fn read_scene(bytes: &[u8], kind: Kind) -> Result<(Gd<Node>, Body), String> {
    let vrm = Vrm::read(bytes, kind).map_err(|error| error.to_string())?;
    if !ClassDb::singleton().class_exists("GLTFDocument") {
        return Err("this build of Godot has no glTF module, so the file must be imported in the editor".into());
    }
    let mut state = GltfState::new_gd();
    // A humanoid's bones are nodes that need not be in any skin.
    state.set_import_as_skeleton_bones(true);
    state.set_handle_binary_image(GltfState::HANDLE_BINARY_EMBED_AS_UNCOMPRESSED);
    let scene = generate(&vrm, &state).ok_or("it is damaged: Godot's glTF reader refused it")?;
    mipmaps::add(&state);

    let nodes = state.get_nodes();
    let mut names = VarDictionary::new();
    for (bone, node) in vrm.nodes.pairs() {
        names.set(bone.name(), &nodes.get(node).map(|node| node.get_name()).unwrap_or_default());
    }
    let skeleton = all_of::<Skeleton3D>(&scene).into_iter().max_by_key(|skeleton| skeleton.get_bone_count());
    let body = skeleton.ok_or_else(|| "it is not a humanoid: it has no skeleton".into()).and_then(|mut skeleton| {
        skeleton.set_meta(BONES_META, &names.to_variant());
        let body = Body::read(&skeleton, scene.get_path_to(&skeleton), None);
        body.rig()?;
        Ok(body)
    });
    match body {
        Ok(body) => Ok((scene, body)),
        Err(cause) => {
            scene.free();
            Err(cause)
        }
    }
}

fn generate(vrm: &Vrm, state: &Gd<GltfState>) -> Option<Gd<Node>> {
    // Only a running game has this step registered. The editor leaves it to its scene importer.
    let convert = Engine::singleton().is_editor_hint().then(GltfDocumentExtensionConvertImporterMesh::new_gd);
    convert.iter().for_each(GltfDocument::register_gltf_document_extension);
    let mut document = GltfDocument::new_gd();
    let read = document.append_from_buffer(&PackedByteArray::from(vrm.glb.as_slice()), "", state) == Error::OK;
    let scene = read.then(|| document.generate_scene_ex(state).bake_fps(vrm.frame_rate as f32).done());
    convert.iter().for_each(GltfDocument::unregister_gltf_document_extension);
    scene.flatten()
}
