// twill._core: the library's functions, under their C names without the prefix. A new one is one
// CALL(). Objects are destroyed through their handles.
#include "function.hpp"
#include "types.hpp"

#include <nanobind/stl/string.h>

namespace {

// A few calls in the forms that the conversions know.
const char *twill_isa_at(uint32_t index) {
    twill_isa isas[16];
    return index < twill_isa_list(isas, 16) ? twill_isa_name(isas[index]) : nullptr;
}

const char *twill_phase_at(uint32_t index) {
    return twill_phase_name(twill_phase(index));
}

twill_status twill_cloth_explain_bit(const twill_cloth *cloth, uint32_t bit, char *text,
                                     size_t capacity, twill_error *error) {
    return twill_cloth_explain(cloth, twill_warning(bit), text, capacity, error);
}

twill_status twill_pattern_from_bytes(const void *buffer, size_t bytes, twill_pattern **pattern,
                                      twill_error *error) {
    return twill_pattern_load(buffer, bytes, nullptr, pattern, error);
}

twill_status twill_world_get_broken(const twill_world *world, void *addresses, uint32_t capacity,
                                    uint32_t *count, twill_error *error) {
    return twill_world_get_broken_joints(world, static_cast<twill_joint **>(addresses), capacity,
                                         count, error);
}

// The argument of numpy.dtype, for an array of these structs.
template <class T> nb::dict layout() {
    nb::list names, formats, offsets;
    for (const Field &field : Struct<T>::fields()) {
        names.append(field.name);
        formats.append(field.format());
        offsets.append(field.offset);
    }
    nb::dict all;
    all["names"] = names;
    all["formats"] = formats;
    all["offsets"] = offsets;
    all["itemsize"] = sizeof(T);
    return all;
}

// Copies memory that an object owns.
nb::bytes copy_from(nb::handle owner, uintptr_t address, size_t size) {
    Call call;
    call.use(owner, *nb::cast<Handle &>(owner).kind, "owner");
    call.begin();
    return nb::bytes(reinterpret_cast<const void *>(address), size);
}

void bind_worlds(nb::module_ &m) {
    CALL(version);
    CALL(isa_at);
    CALL(phase_at);
    CALL(world_create);
    SLOW(world_step);
    CALL(world_set_gravity_n);
    CALL(world_dimensions);
    CALL(world_set_wind);
    CALL(world_isa);
    CALL(world_time);
    CALL(world_step_count);
    CALL(world_hash);
    CALL(world_get_contacts);
    CALL(world_get_profile);
    CALL(world_cast);
    CALL(world_get_lines);
    CALL(world_save);
    SLOW(world_restore);
    SLOW(world_restore_by_id);
    CALL(snapshot_get_ids);
    m.attr("LINE") = layout<twill_line>();
    m.attr("CONTACT") = layout<twill_contact>();
}

void bind_patterns(nb::module_ &m) {
    CALL(fabric_defaults);
    CALL(fabric_preset_name);
    CALL(fabric_preset);
    CALL(fabric_from_fast);
    CALL(fabric_from_kes);
    SLOW(pattern_create);
    SLOW(pattern_create_rope);
    CALL(pattern_get_info);
    CALL(pattern_save);
    SLOW(pattern_from_bytes);
    SLOW(binding_create_mesh);
    CALL(binding_blend);
    m.attr("STITCH") = layout<twill_stitch>();
    m.attr("HARD") = TWILL_HARD;
}

void bind_cloths(nb::module_ &m) {
    CALL(cloth_create);
    CALL(cloth_id);
    CALL(cloth_set_id);
    CALL(cloth_set_settings);
    CALL(cloth_get_settings);
    CALL(cloth_asleep);
    CALL(cloth_get_bounds);
    CALL(cloth_get_positions);
    CALL(cloth_get_velocities);
    CALL(cloth_get_normals);
    CALL(cloth_get_tangents);
    CALL(cloth_set_moment);
    CALL(cloth_reset);
    SLOW(cloth_take_motion);
    CALL(cloth_paint);
    CALL(cloth_set_vertex_layers);
    CALL(cloth_get_rotations);
    CALL(cloth_get_pin_forces);
    CALL(cloth_attach);
    CALL(cloth_apply_impulse);
    CALL(cloth_set_positions);
    CALL(cloth_set_velocities);
    CALL(cloth_set_forces);
    CALL(cloth_set_masses);
    CALL(cloth_pin);
    CALL(cloth_unpin);
    CALL(cloth_move_pins);
    CALL(cloth_set_leash);
    CALL(cloth_set_pose);
    CALL(cloth_set_skin);
    CALL(cloth_set_joints);
    CALL(cloth_move_frame);
    CALL(cloth_teleport);
    CALL(cloth_get_health);
    CALL(cloth_explain_bit);
}

void bind_colliders(nb::module_ &m) {
    CALL(collider_create);
    CALL(collider_id);
    CALL(collider_set_id);
    CALL(collider_move);
    CALL(collider_teleport);
    CALL(collider_deform);
    CALL(collider_set_joints);
    CALL(collider_snap);
    CALL(collider_set_layers);
    CALL(collider_get_wrench);
}

void bind_bodies(nb::module_ &m) {
    CALL(body_create);
    CALL(body_id);
    CALL(body_set_id);
    CALL(body_get_state);
    CALL(body_set_state);
    CALL(body_set_velocity);
    CALL(body_get_settings);
    CALL(body_set_settings);
    CALL(body_get_info);
    CALL(body_add_force);
    CALL(body_add_torque);
    CALL(body_add_impulse);
    CALL(body_add_angular_impulse);
    CALL(body_wake);
    CALL(cloth_pin_to_body);
    CALL(body_get_triangles);
    CALL(swap_axial);
    CALL(world_body_count);
    CALL(world_set_body_budget);
    CALL(world_read_bodies);
    CALL(world_get_body_contacts);
    CALL(world_get_body_events);
    CALL(world_cast_bodies);
    CALL(world_get_broken);
    CALL(joint_create);
    CALL(joint_id);
    CALL(joint_set_id);
    CALL(joint_get_settings);
    CALL(joint_set_settings);
    CALL(joint_get_state);
    m.attr("BODY_CONTACT") = layout<twill_body_contact>();
}

void bind_scenes(nb::module_ &m) {
    CALL(mesh_formats);
    SLOW(mesh_load);
    CALL(mesh_get_data);
    CALL(fabric_parse);
    SLOW(scene_load);
    SLOW(scene_step);
    SLOW(scene_check);
    CALL(scene_warning);
    SLOW(scene_restore);
    CALL(scene_get_info);
    CALL(scene_world);
    CALL(scene_cloth);
    CALL(scene_pattern);
    CALL(scene_collider);
    CALL(scene_body);
    CALL(scene_joint);
    CALL(scene_get_mesh);
    CALL(scene_get_positions);
    CALL(scene_get_view);
    SLOW(picture_create);
    CALL(picture_frame);
    SLOW(picture_watch);
    SLOW(picture_draw);
}

} // namespace

NB_MODULE(_core, m) {
    nb::set_leak_warnings(false); // a daemon thread may hold a world as Python exits
    nb::class_<Handle>(m, "Handle")
        .def("destroy", &Handle::destroy)
        .def_prop_ro("address",
                     [](const Handle &h) { return reinterpret_cast<uintptr_t>(h.object); });
    m.def("copy_from", copy_from);
    bind_worlds(m);
    bind_patterns(m);
    bind_cloths(m);
    bind_colliders(m);
    bind_bodies(m);
    bind_scenes(m);
}
