"""A few episodes of our own in ALFRED's layout, so that its readers are tested without its data."""

import json

import numpy as np

POSES = {"Apple_a": (0.2, 1.18, 0.6), "Mug_b": (-0.3, 1.12, -0.5), "Tomato_c": (0.2, 1.17, -0.3)}
TASKS = [
    (
        "pick_and_place_simple",
        "Apple",
        "GarbageCan",
        ["Put an apple in the bin.", "Throw the apple in the trash."],
    ),
    ("pick_and_place_simple", "Mug", "SinkBasin", ["Put the mug in the sink.", "Move a mug to the sink."]),
    ("pick_cool_then_place_in_recep", "Tomato", "SinkBasin", ["Put a cold tomato in the sink."]),
    ("pick_heat_then_place_in_recep", "Apple", "Fridge", ["Put a heated apple in the fridge."]),
]


def path_of(index, room=1):
    kind, target, parent, _ = TASKS[index]
    return f"valid_seen/{kind}-{target}-None-{parent}-{room}/trial_{index}"


def trajectory(index):
    kind, target, parent, sentences = TASKS[index]
    turn = {
        "api_action": {"action": "RotateLeft"},
        "discrete_action": {"action": "RotateLeft_90", "args": {}},
    }
    return {
        "task_type": kind,
        "pddl_params": {
            "object_target": target,
            "parent_target": parent,
            "mrecep_target": "",
            "toggle_target": "",
            "object_sliced": False,
        },
        "scene": {
            "scene_num": 1,
            "random_seed": 0,
            "dirty_and_empty": index == 1,
            "init_action": {"x": -1.0, "y": 0.901, "z": 0.5, "rotation": 90, "horizon": 30},
            "object_toggles": [],
            "object_poses": [
                {
                    "objectName": name,
                    "position": dict(zip("xyz", at, strict=True)),
                    "rotation": dict.fromkeys("xyz", 0),
                }
                for name, at in POSES.items()
            ],
        },
        "turk_annotations": {"anns": [{"task_desc": text, "high_descs": [text]} for text in sentences]},
        "plan": {"low_actions": [turn] * 20, "high_pddl": []},
    }


def write_json(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content))


def write_tiny_alfred(root):
    listing = []
    for index, (*_, sentences) in enumerate(TASKS):
        write_json(root / "data/json_2.1.0" / path_of(index) / "traj_data.json", trajectory(index))
        listing += [
            {"task": path_of(index).partition("/")[2], "repeat_idx": n} for n in range(len(sentences))
        ]
    # Room 7 is a tune room. It is built from room 1's furniture all the same.
    train = [path_of(0, room).replace("valid_seen", "train") for room in (1, 7)]
    for path in train:
        write_json(root / "data/json_2.1.0" / path / "traj_data.json", trajectory(0))
    train = [{"task": path.partition("/")[2], "repeat_idx": 0} for path in train]
    splits = {"valid_seen": listing, "train": train}
    for split, index in (("tests_seen", 0), ("tests_unseen", 1)):
        public = {name: trajectory(index)[name] for name in ("scene", "turk_annotations")}
        write_json(
            root / f"data/json_2.1.0/{split}/trial_{index}/traj_data.json",
            public | {"task_id": f"trial_{index}"},
        )
        splits[split] = [{"task": f"trial_{index}", "repeat_idx": n} for n in range(2)]
    write_json(root / "data/splits/oct21.json", splits)
    fixed = "Cabinet CounterTop Drawer Faucet Fridge GarbageCan Microwave Sink SinkBasin StoveBurner"
    write_json(root / "gen/layouts/FloorPlan1-objects.json", fixed.split())
    write_json(root / "gen/layouts/FloorPlan1-openable.json", {})
    beside_island = [(-1.0, z / 4) for z in range(-6, 8)]
    past_its_ends = [(x / 4, z) for x in range(-4, 7) for z in (-1.5, 1.5)]
    np.save(root / "gen/layouts/FloorPlan1-layout.npy", np.array(beside_island + past_its_ends))
    return root
