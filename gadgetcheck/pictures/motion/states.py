"""A machine in all its states, side by side."""

from math import ceil, sqrt

from gadgetcheck.pictures.motion.boxes import key_of, lone_box
from gadgetcheck.pictures.scene import GREY, Scene, Text, shifted
from puzzles.model.machines import Machine

IN_A_ROW = 4


def states_scene(machine: Machine) -> Scene:
    box, one = lone_box(machine), Scene()
    fixed = [*box.dots(), *box.port_names(0.25)]
    one.include([box.outline(), *fixed], 0.3)
    size, scene = one.high - one.low, Scene()
    states = list(dict.fromkeys([machine.start, *machine.states]))
    columns = max(IN_A_ROW, ceil(sqrt(len(states))))
    for number, state in enumerate(states):
        row, column = divmod(number, columns)
        scene.over += shifted(
            [box.outline(), *box.look(state), *fixed], complex(column * size.real, row * size.imag)
        )
    if len(states) > 1:
        scene.over.append(Text(complex(box.high.real / 2, -0.2), "start", 0.22, GREY))
    scene.include(scene.over)
    scene.key = key_of(scene.over)
    return scene
