"""The towel as a MuJoCo flex, whose edges are equality constraints, with self collision."""

import mujoco
import numpy as np
from peer import Array, Task, serve


def numbers(array: Array) -> str:
    return " ".join(map(str, array.ravel()))


class Flex:
    def __init__(
        self, task: Task, substeps: int, iterations: int, impedance: float, search: str
    ) -> None:
        """`impedance` is the edges' and the contacts'. Time constants are two substeps."""
        h = 1 / (task.fps * substeps)
        corners = task.positions[task.triangles]
        area = (
            np.linalg.norm(
                np.cross(*(corners[:, 1:] - corners[:, :1]).swapaxes(0, 1)), axis=1
            ).sum()
            / 2
        )
        soft = f'solref="{2 * h} 1" solimp="{impedance} {impedance} 0.001"'
        hands = [
            f'<body name="hand{k}" mocap="true" pos="{numbers(task.positions[v])}"/>'
            for k, v in enumerate(task.pins)
        ]
        grips = [
            f'<connect body1="towel_{v}" body2="hand{k}" anchor="0 0 0" '
            f'solref="{2 * h} 1" solimp="0.999 0.999 0.001"/>'
            for k, v in enumerate(task.pins)
        ]
        self.model = mujoco.MjModel.from_xml_string(f"""
            <mujoco>
              <option timestep="{h}" gravity="0 -9.81 0" solver="CG" iterations="{iterations}"
                      tolerance="1e-6" jacobian="sparse"/>
              <size memory="200M"/>
              <worldbody>
                <geom type="plane" size="2 2 0.1" zaxis="0 1 0"
                      friction="{task.friction}" {soft}/>
                {"".join(hands)}
                <flexcomp name="towel" type="direct" dim="2" radius="{task.thickness / 2}"
                          mass="{task.density * area}" point="{numbers(task.positions)}"
                          element="{numbers(task.triangles)}">
                  <edge equality="true" {soft}/>
                  <contact selfcollide="{search}" internal="false"
                           friction="{task.friction}" {soft}/>
                  <elasticity young="{12 * task.bend / task.thickness**3}" poisson="0"
                              thickness="{task.thickness}" elastic2d="bend"/>
                </flexcomp>
              </worldbody>
              <equality>{"".join(grips)}</equality>
            </mujoco>""")
        self.data = mujoco.MjData(self.model)
        self.substeps = substeps

    def frame(self, start: Array, end: Array) -> None:
        for k in range(1, self.substeps + 1):
            self.data.mocap_pos[:] = start + (end - start) * k / self.substeps
            mujoco.mj_step(self.model, self.data)

    def release(self) -> None:
        self.data.eq_active[self.model.eq_type == mujoco.mjtEq.mjEQ_CONNECT] = False

    def positions(self) -> Array:
        return self.data.flexvert_xpos


if __name__ == "__main__":
    mujoco.set_mju_user_warning(lambda text: None)  # or it leaves a log in the working folder
    serve(Flex)
