"""Simulated seconds a second on one core: `crabbot trials` against MuJoCo driving the same robot.

Crabbot's time is that of the whole process: start-up, deduction, sensors, referee and report.
MuJoCo's is that of its stepping loop alone. Both are processor time. Run it through scripts/bench-speed.
"""

import argparse
import importlib
import json
import math
import os
import statistics
import subprocess
import time
from typing import Any

# By name, so that the type checker needs no MuJoCo.
mujoco: Any = importlib.import_module("mujoco")

RADIUS_M, TRACK_M, SQUARE_M = 0.033, 0.120, 0.300
FREE_RAD_S, STALL_NM = 120 * math.tau / 60, 0.10
STEP_S, STEPS_PER_TICK = 0.005, 2

# The `default` robot, with the masses and shapes of src/sim/body.rs.
WHEEL = """
<body pos="0 {y} {radius}">
  <joint name="{name}" axis="0 1 0" damping="{damping}"/>
  <inertial pos="0 0 0" mass="0.07" diaginertia="7.6e-5 7.6e-5 7.6e-5"/>
  <geom type="sphere" size="{radius}" friction="0.75" priority="1"/>
</body>"""
WHEELS = "".join(
    WHEEL.format(name=name, y=y, radius=RADIUS_M, damping=STALL_NM / FREE_RAD_S)
    for name, y in [("left", TRACK_M / 2), ("right", -TRACK_M / 2)]
)
MODEL = f"""
<mujoco>
  <option timestep="{STEP_S}"/>
  <default><geom contype="1" conaffinity="0"/></default>
  <worldbody>
    <geom type="plane" size="0 0 1" contype="0" conaffinity="1"/>
    <body>
      <freejoint/>
      <inertial pos="-0.02 0 0.0165" mass="0.21" diaginertia="7.6e-4 7.6e-4 7.6e-4"/>
      <geom type="capsule" fromto="-0.072 0 0.006 0.072 0 0.0096" size="0.006"
            condim="1" priority="1"/>
      {WHEELS}
    </body>
  </worldbody>
  <actuator>
    <motor joint="left" gear="{STALL_NM}"/>
    <motor joint="right" gear="{STALL_NM}"/>
  </actuator>
</mujoco>"""


def duty(radians_to_go: float) -> float:
    return max(-0.7, min(0.7, 0.6 * radians_to_go))


def time_mujoco(sim_seconds: float) -> float:
    """Drives round and round a square on wheel angles, deciding every 10 ms as Crabbot does."""
    model = mujoco.MjModel.from_xml_string(MODEL)
    data = mujoco.MjData(model)
    position, control = data.qpos, data.ctrl
    side, corner = SQUARE_M / RADIUS_M, math.pi / 2 * TRACK_M / 2 / RADIUS_M
    left_goal = right_goal = side
    legs, furthest_m = 0, 0.0
    started = time.process_time()
    for _ in range(round(sim_seconds / STEP_S / STEPS_PER_TICK)):
        left, right = left_goal - position[7], right_goal - position[8]
        if abs(left) + abs(right) < 0.1:
            legs += 1
            left_goal += -corner if legs % 2 else side
            right_goal += corner if legs % 2 else side
            furthest_m = max(furthest_m, math.hypot(position[0], position[1]))
        control[0], control[1] = duty(left), duty(right)
        mujoco.mj_step(model, data, STEPS_PER_TICK)
    elapsed = time.process_time() - started
    if legs < sim_seconds / 3 or furthest_m < SQUARE_M:
        raise SystemExit(
            "MuJoCo's robot did not drive its square, so its time means nothing"
        )
    return sim_seconds / elapsed


def time_crabbot(binary: str, runs: int) -> float:
    options = f"trials --runs {runs} --jobs 1 --conditions demo-day --json".split()
    started = sum(os.times()[2:4])
    report = subprocess.run([binary, *options], check=True, capture_output=True).stdout
    return float(json.loads(report)["sim_seconds"]) / (sum(os.times()[2:4]) - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="the crabbot binary")
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--runs", type=int, default=400, help="missions in each round")
    args = parser.parse_args()
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

    print(f"Simulated seconds a second, on one core (MuJoCo {mujoco.__version__})\n")
    print("| round | Crabbot | MuJoCo | ratio |\n| --- | --- | --- | --- |")
    ratios = []
    for number in range(1, args.rounds + 1):
        ours, theirs = time_crabbot(args.binary, args.runs), time_mujoco(1500)
        ratios.append(ours / theirs)
        print(
            f"| {number} | {ours:.0f} | {theirs:.0f} | {ratios[-1]:.2f} |", flush=True
        )
    print(f"\nMedian ratio: {statistics.median(ratios):.2f}")


if __name__ == "__main__":
    main()
