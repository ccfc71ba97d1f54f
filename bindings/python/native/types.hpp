// The library's objects, enums and structs, as convert.hpp needs them. A new member is one F().
#pragma once

#include "convert.hpp"
#include "picture.h"

OBJECT(world, false);
OBJECT(pattern, false);
OBJECT(binding, false);
OBJECT(scene, false);
OBJECT(mesh, false);
OBJECT(picture, true);
OBJECT(cloth, true);
OBJECT(collider, true);
OBJECT(body, true);
OBJECT(joint, true);

ENUM(isa, "auto", "scalar", "sse2", "avx2", "avx512", "neon", "simd128");
ENUM(quality, "fast", "default", "stiff", "accurate");
ENUM(multilevel, "auto", "off", "on");
ENUM(contact_kind, "exact", "quick");
ENUM(grain, "uv", "direction", "flat");
ENUM(paint, "density", "stretch", "bend", "friction", "drag", "lift");
ENUM(touch, "goes_on", "began", "ended");
ENUM(joint_type, "point", "distance", "fixed", "hinge", "subspace");
ENUM(shape, "plane", "sphere", "capsule", "box", "hull", "mesh");

STRUCT(transform, zeros, F(translation), F(rotation));
STRUCT(world_def, twill_world_defaults, F(gravity), F(wind), F(isa), F(threads), F(timing),
       F(longest_step), F(dimensions), F(higher_gravity));

STRUCT(fabric, twill_fabric_defaults, F(density), F(stretch), F(shear), F(bend), F(thickness),
       F(friction), F(damping), F(drag), F(lift));
STRUCT(fast_report, sized, F(weight), F(extension), F(bending), F(shear_rigidity), F(thickness));
STRUCT(kes_report, sized, F(weight), F(extension), F(bending), F(shear_rigidity), F(thickness),
       F(friction));

STRUCT(stitch, zeros, F(vertex), F(a), F(b), F(t));
STRUCT(pattern_def, twill_pattern_defaults, F(positions), F(vertex_count), F(triangles),
       F(triangle_count), F(fabrics), F(fabric_count), F(triangle_fabrics), F(grain), F(warp),
       F(uvs), F(clamped), F(clamped_count), F(stitches), F(stitch_count), F(sewing_speed),
       F(weld));
STRUCT(rope_def, twill_rope_defaults, F(positions), F(lines), F(clamped), F(vertex_count),
       F(line_count), F(clamped_count), F(density), F(radius), F(stretch), F(bend), F(friction),
       F(damping), F(drag));
STRUCT(pattern_info, sized, F(vertex_count), F(particle_count), F(welded_vertices),
       F(unused_vertices), F(triangle_count), F(dropped_triangles), F(non_manifold_edges),
       F(grain_fallbacks), F(row_count), F(colour_count), F(lane_occupancy), F(area), F(mass),
       F(bytes));

STRUCT(cloth_settings, twill_cloth_defaults, F(quality), F(substeps), F(iterations), F(multilevel),
       F(linear_damping), F(linear_inertia), F(angular_inertia), F(wind), F(layers), F(tethers),
       F(self_contact), F(sleep), F(paused), F(contact), F(pop_distance), F(pop_angle),
       F(layer_order), F(interpolate), F(local_damping), F(speed_limit), F(spin_limit),
       F(leash_scale), F(reel_speed), F(pressure));
STRUCT(leash_def, twill_leash_defaults, F(radii), F(backstop_radii), F(backstop_distances),
       F(frequencies));

STRUCT(spot, zeros, F(vertices), F(weights));
STRUCT(attachment, zeros, F(spot), F(other_spot), F(length));
STRUCT(cast, twill_cast_defaults, F(cloth), F(origin), F(direction), F(distance), F(radius),
       F(layers));
STRUCT(hit, sized, F(cloth), F(triangle), F(spot), F(point), F(normal), F(distance));
STRUCT(line, zeros, F(from), F(to), F(kind), F(value));
STRUCT(render_mesh, sized, F(positions), F(position_stride), F(normals), F(normal_stride),
       F(tangents), F(tangent_stride));

STRUCT(collider_def, twill_collider_defaults, F(shape), F(center), F(normal), F(a), F(b), F(radius),
       F(radius_b), F(half_size), F(positions), F(vertex_count), F(triangles), F(triangle_count),
       F(transform), F(friction), F(layers), F(joints), F(weights), F(joint_count),
       F(bind_positions), F(pop_distance), F(pop_angle), F(higher_center), F(higher_normal),
       F(higher_half_size));
STRUCT(contact, zeros, F(cloth), F(collider), F(other_cloth), F(vertex), F(position), F(normal),
       F(force), F(body));

STRUCT(part, twill_part_defaults, F(shape), F(radius), F(half_size), F(a), F(b), F(points),
       F(point_count), F(position), F(rotation), F(quaternion));
STRUCT(body_state, twill_body_state_defaults, F(position), F(rotation), F(velocity), F(spin),
       F(quaternion), F(angular_velocity));
STRUCT(body_settings, twill_body_settings_defaults, F(friction), F(restitution), F(linear_damping),
       F(angular_damping), F(gravity_scale), F(layers), F(sleep), F(events));
STRUCT(body_def, twill_body_defaults, F(parts), F(part_count), F(mass), F(density), F(state),
       F(settings));
STRUCT(body_info, sized, F(mass), F(center), F(inertia), F(angular_momentum), F(kinetic_energy),
       F(asleep));
STRUCT(body_arrays, sized, F(positions), F(rotations), F(velocities), F(spins), F(quaternions),
       F(matrices), F(rotors));
STRUCT(body_contact, zeros, F(body), F(other_body), F(collider), F(touch), F(position), F(normal),
       F(force), F(depth), F(speed));
STRUCT(slice, twill_slice_defaults, F(state), F(view), F(w), F(detail));
STRUCT(body_cast, twill_body_cast_defaults, F(ignored), F(origin), F(direction), F(distance),
       F(radius), F(layers));
STRUCT(body_hit, sized, F(body), F(part), F(point), F(normal), F(distance));
STRUCT(joint_settings, twill_joint_settings_defaults, F(min_distance), F(max_distance),
       F(min_angle), F(max_angle), F(motor_speed), F(max_motor_torque), F(break_force),
       F(break_torque));
STRUCT(joint_def, twill_joint_defaults, F(type), F(axis_count), F(a), F(b), F(anchor), F(anchor_b),
       F(axes), F(hinge_axis), F(settings));
STRUCT(joint_state, sized, F(broken_at), F(force), F(torque), F(angle), F(distance), F(broken));

STRUCT(health, sized, F(substeps), F(iterations), F(multilevel), F(asleep), F(mean_strain),
       F(max_strain), F(residual), F(mean_speed), F(max_speed), F(penetration), F(seam_gap),
       F(clamped_moves), F(contacts), F(guarded_moves), F(crossings), F(recoveries), F(warnings),
       F(bytes), F(pops), F(skipped_time), F(pierced), F(kinetic_energy));
STRUCT(profile, sized, F(step_seconds), F(phase_seconds), F(phase_calls), F(cloths),
       F(sleeping_cloths), F(colours), F(lane_occupancy), F(particles), F(rows), F(contacts),
       F(visits), F(bytes));

STRUCT(mesh_def, twill_mesh_defaults, F(path), F(nodes), F(without));
STRUCT(mesh_data, sized, F(name), F(vertex_count), F(triangle_count), F(stitch_count), F(positions),
       F(rest_positions), F(triangles), F(uvs), F(paint), F(stitches), F(lines), F(line_count));
STRUCT(bare_mesh, twill_bare_mesh_defaults, F(cloth), F(without), F(animation), F(body),
       F(render_mesh), F(scale), F(pin), F(leash), F(floor), F(linear_damping), F(warp), F(up),
       F(self_contact), F(tethers), F(flat_uvs));
STRUCT(scene_def, twill_scene_defaults, F(path), F(text), F(bare), F(frames),
       F_AS(quality, twill_quality), F(substeps), F(iterations), F_AS(multilevel, twill_multilevel),
       F_AS(contact, twill_contact_kind), F(fps), F(wind), F(fabric), F(world), F(rest_as_stored));
STRUCT(scene_info, sized, F(cloth_count), F(collider_count), F(frames), F(fps), F(time),
       F(steps_taken), F(step_seconds), F(last_step_seconds), F(hash), F(body_count),
       F(joint_count), F(slice_w));
STRUCT(picture_def, sized, F(width), F(height), F(azimuth), F(elevation), F(follow));
