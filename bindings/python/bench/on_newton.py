"""The towel in Newton's VBD solver on the CPU, with self contact. A substep is a captured graph."""

import newton
import warp
from peer import Array, Task, serve


class Vbd:
    def __init__(
        self, task: Task, substeps: int, iterations: int, stiffness: float, contact: float
    ) -> None:
        """`stiffness` is the triangles', in N/m, and `contact` a contact's."""
        builder = newton.ModelBuilder(up_axis="Y")
        ground = builder.default_shape_cfg.copy()
        ground.ke, ground.kd, ground.mu = contact, 0.0, task.friction
        builder.add_ground_plane(cfg=ground)
        builder.add_cloth_mesh(
            pos=warp.vec3(),
            rot=warp.quat_identity(),
            scale=1.0,
            vel=warp.vec3(),
            vertices=[warp.vec3(*point) for point in task.positions],
            indices=task.triangles.ravel().tolist(),
            density=task.density,
            tri_ke=stiffness,
            tri_ka=stiffness,
            tri_kd=0.0,
            edge_ke=task.bend / 0.01,
            edge_kd=0.0,  # over a third of the two triangles' heights
            particle_radius=task.thickness / 2,
        )
        builder.color(include_bending=True)
        self.model = model = builder.finalize(device="cpu")
        model.soft_contact_ke, model.soft_contact_kd = contact, 0.0
        model.soft_contact_mu = task.friction
        base = newton.solvers.SolverBase
        self.solver = newton.solvers.SolverVBD(
            model,
            iterations=iterations,
            particle_enable_self_contact=True,
            particle_self_contact_margin=task.thickness,
            # In a substep no vertex may go further than about half of the margin and the gap.
            particle_self_contact_gap=max(0.025 / substeps - task.thickness, task.thickness / 2),
            collision_frequency_type={
                base.CollisionSlot.SOFT_SELF_CONTACT: base.CollisionFrequencyType.PRE_INIT
            },
        )
        self.pipeline = newton.CollisionPipeline(model)
        self.contacts = self.pipeline.contacts()
        self.now, self.later, self.control = model.state(), model.state(), model.control()
        with warp.ScopedCapture(device="cpu") as capture:
            self.pipeline.collide(self.now, self.contacts)
            self.solver.step(
                self.now, self.later, self.control, self.contacts, 1 / (task.fps * substeps)
            )
            warp.copy(self.now.particle_q, self.later.particle_q)
            warp.copy(self.now.particle_qd, self.later.particle_qd)
        self.graph, self.substeps, self.pins = capture.graph, substeps, task.pins
        self.points, self.flags = self.now.particle_q.numpy(), model.particle_flags.numpy()
        self.flags[self.pins] &= ~int(newton.ParticleFlags.ACTIVE)

    def frame(self, start: Array, end: Array) -> None:
        for k in range(1, self.substeps + 1):
            if len(self.pins):
                self.points[self.pins] = start + (end - start) * k / self.substeps
            warp.capture_launch(self.graph)

    def release(self) -> None:
        self.flags[self.pins] |= int(newton.ParticleFlags.ACTIVE)
        self.pins = self.pins[:0]

    def positions(self) -> Array:
        return self.points


if __name__ == "__main__":
    warp.config.log_level = warp.LOG_WARNING
    serve(Vbd)
