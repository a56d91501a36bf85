import numpy as np
import torch
from transformers import SegformerConfig, SegformerForSemanticSegmentation, SegformerImageProcessor

from disco_core.geometry import Pose, Transform
from disco_core.records import BodyState, Frame, Outcome
from disco_perception.detector import Detector, cut_by_depth, label_for
from support.bags import pinhole


def test_a_segmentation_model_in_a_folder_gives_masks_and_its_own_labels(tmp_path):
    names = {0: "couch", 1: "grand piano, piano"}
    model = SegformerForSemanticSegmentation(
        SegformerConfig(id2label=names, depths=[1] * 4, decoder_hidden_size=8)
    )
    model.decode_head.classifier.bias.data = torch.tensor([0.0, 99.0])
    for part in (model, SegformerImageProcessor(size={"height": 64, "width": 64})):
        part.save_pretrained(tmp_path)
    depth = np.full((48, 64), 2.0, "f") * (np.arange(64) >= 10)
    places = Transform.of_pose(Pose()), Transform.of_camera(1, 0)
    frame = Frame(
        1,
        np.zeros((48, 64, 3), "u1"),
        pinhole(64, 48, 50),
        *places,
        BodyState(Outcome.NO_ACTION, "", 0),
        depth,
    )
    detector = Detector(str(tmp_path))
    detections = detector(frame).detections
    assert detector.capabilities.labels == ("Sofa", "GrandPiano")
    assert [it.label for it in detections.items] == ["GrandPiano"] and np.array_equal(
        detections.masks, depth > 0
    )


def test_a_detectors_labels_become_our_classes_or_new_ones():
    names = ["couch", "cell phone", "chair", "oven", "potted plant", "cup-merged", "N/A"]
    assert list(map(label_for, names)) == [
        "Sofa",
        "CellPhone",
        "ArmChair",
        "Oven",
        "PottedPlant",
        "CupMerged",
        "",
    ]


def test_a_box_is_cut_to_what_is_near_within_it():
    thing = np.zeros((60, 60), bool)
    thing[5:55, 20:40] = True
    assert np.array_equal(cut_by_depth(np.where(thing, 1.5, 3.0), np.ones_like(thing), 500), thing)
