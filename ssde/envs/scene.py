"""A task's MuJoCo model: our scene around the installed Meta-World's arm, made to behave as it did on MuJoCo 2."""

from importlib.metadata import distribution
from pathlib import Path
from xml.etree import ElementTree

import mujoco

SCENES = Path(__file__).with_name("scenes")


def build_model(task: str) -> mujoco.MjModel:
    """Its sites are the goal, the hand, the right and left fingertips, then the scene's own."""
    root = ElementTree.parse(SCENES / "arm.xml").getroot()
    _add_arm(root)
    root.extend(ElementTree.parse(SCENES / f"{task}.xml").getroot())
    model = mujoco.MjModel.from_xml_string(ElementTree.tostring(root, "unicode"))
    _soften_as_mujoco_2(model)
    return model


def _add_arm(root: ElementTree.Element) -> None:
    """Meta-World's links and joints, with our colliding shapes and sites. Its meshes are only drawn."""
    objects = Path(str(distribution("metaworld").locate_file("metaworld/assets/objects")))
    links = ElementTree.parse(objects / "assets" / "xyz_base.xml").findall("body")
    (ours,) = root.findall("arm")
    root.remove(ours)
    assets, world = ElementTree.SubElement(root, "asset"), ElementTree.SubElement(root, "worldbody")
    world.extend(links)
    for body in world.iter("body"):
        for part in [part for part in body if part.tag in ("geom", "site", "camera")]:
            body.remove(part)
            if (mesh := part.get("mesh")) and mesh != "pedestal":
                ElementTree.SubElement(assets, "mesh", file=str(objects / "meshes" / "xyz_base" / f"{mesh}.stl"))
                look = {"class": "drawn", "type": "mesh", "mesh": mesh, "rgba": "0.55 0.12 0.12 1"}
                ElementTree.SubElement(body, "geom", look, pos=part.get("pos", "0 0 0"))
        body.extend(ours.findall(f"body[@name='{body.get('name')}']/*"))


def _soften_as_mujoco_2(model: mujoco.MjModel) -> None:
    """A constraint's softness follows from its bodies' inverse weights, which MuJoCo 3 estimates in other ways."""
    model.eq_data[0] = 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1  # the hand follows its target with no offset
    hand = model.body("hand").invweight0
    hand[1] = hand[0]  # the weld's rotation was as soft as its translation
    for body in map(model.body, range(model.nbody)):
        if body.name in ("nail", "lever", "peg"):  # a centred body on a slide: its armature counted too
            weight = 1 / (body.mass[0] + model.dof_armature[body.dofadr[0]])
            model.dof_invweight0[body.dofadr[0]], body.invweight0[0] = weight, weight / 3
        elif body.name == "faucet":  # fitted: a contact that brakes the handle is found more often now
            body.invweight0[0] *= 1.4
