"""A sentence for each built-in task: the only thing that SSDE's allocation knows of a task.

After a change here, run `python -m tools.embed_descriptions`.
"""

# The method's input data as printed in Table 11 of the SSDE paper, in the order of CW10.
CW10 = {
    "hammer": "Hammer a screw on the wall.",
    "push-wall": "Bypass a wall and push a puck to a goal.",
    "faucet-close": "Rotate the faucet clockwise.",
    "push-back": "Pull a puck to a goal.",
    "stick-pull": "Grasp a stick and pull a cup with the stick.",
    "handle-press-side": "Press a handle down sideways.",
    "push": "Push the puck to a goal.",
    "shelf-place": "Pick and place a puck onto a shelf.",
    "window-close": "Push and close a window.",
    "peg-unplug-side": "Unplug a peg sideways.",
}

# Meta-World's other forty are this project's.
DESCRIPTIONS = CW10 | {
    "assembly": "Lift a ring and lower it over a peg.",
    "basketball": "Lift a ball and drop it through a hoop.",
    "bin-picking": "Move a cube from one bin to the other.",
    "box-close": "Lift a lid and set it on a box.",
    "button-press": "Push a button in from the front.",
    "button-press-topdown": "Push a button down from above.",
    "button-press-topdown-wall": "Get past a wall and push a button down from above.",
    "button-press-wall": "Get past a wall and push a button in from the front.",
    "coffee-button": "Press the button of a coffee machine.",
    "coffee-pull": "Draw a mug away from a coffee machine.",
    "coffee-push": "Slide a mug up to a coffee machine.",
    "dial-turn": "Turn a dial half way round.",
    "disassemble": "Lift a ring off a peg.",
    "door-close": "Swing a door shut.",
    "door-lock": "Turn the lock of a door to lock it.",
    "door-open": "Swing a door open by its handle.",
    "door-unlock": "Turn the lock of a door to unlock it.",
    "drawer-close": "Slide a drawer shut.",
    "drawer-open": "Pull a drawer out by its handle.",
    "faucet-open": "Turn the faucet anticlockwise.",
    "hand-insert": "Carry a block down into a hole.",
    "handle-press": "Push a handle down from the front.",
    "handle-pull": "Raise a handle from the front.",
    "handle-pull-side": "Raise a handle from the side.",
    "lever-pull": "Swing a lever upward.",
    "peg-insert-side": "Lift a peg and slide it into a hole from the side.",
    "pick-out-of-hole": "Lift a puck out of a hole.",
    "pick-place": "Lift a puck and carry it to a goal.",
    "pick-place-wall": "Lift a puck and carry it past a wall to a goal.",
    "plate-slide": "Slide a plate forward into a goal.",
    "plate-slide-back": "Slide a plate back out of a goal.",
    "plate-slide-back-side": "Slide a plate sideways out of a goal.",
    "plate-slide-side": "Slide a plate sideways into a goal.",
    "reach": "Move the gripper to a goal.",
    "reach-wall": "Move the gripper past a wall to a goal.",
    "soccer": "Knock a ball into a net.",
    "stick-push": "Lift a stick and shove a cup with it.",
    "sweep": "Brush a block to the edge of the table.",
    "sweep-into": "Brush a block into a hole.",
    "window-open": "Slide a window open.",
}

CHEETAHS = {
    # As printed in Table 8 of the SSDE paper.
    "halfcheetah:tinyfoot": "halfcheetah with a tiny foot.",
    "halfcheetah:moon": "halfcheetah in a small gravity environment.",
    "halfcheetah:carry_stuff_hugegravity": "halfcheetah is carrying heavy stuff.",
    "halfcheetah:tinyfoot_moon": "halfcheetah with a tiny foot and in a small gravity environment.",
    # The rest are this project's.
    "halfcheetah:normal": "halfcheetah in ordinary conditions.",
    "halfcheetah:hugefoot": "halfcheetah on oversized feet.",
    "halfcheetah:carry_stuff": "halfcheetah under a load.",
    "halfcheetah:hugegravity": "halfcheetah where gravity is strong.",
    "halfcheetah:rainfall": "halfcheetah on slippery ground.",
    "halfcheetah:hugefoot_rainfall": "halfcheetah on oversized feet and on slippery ground.",
    "halfcheetah:inverted_actions": "halfcheetah whose motors turn the wrong way.",
    "halfcheetah:defective_module": "halfcheetah with half of its sensors broken.",
}
BUILT_IN = DESCRIPTIONS | {f"cw:{task}": text for task, text in CW10.items()} | CHEETAHS

EXAMPLES = (
    "Swing a pendulum up under normal gravity.",
    "Swing a pendulum up under weak gravity.",
    "Swing a pendulum up under strong gravity.",
)
"""Those of `examples/pendulums.yaml`, whose embeddings are shipped too."""
