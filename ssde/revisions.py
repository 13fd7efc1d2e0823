"""The revision of each part of the code that decides a result.

A revision goes up whenever its part's behaviour changes, which makes the runs of earlier revisions stale.
`tests/revisions/` ties each number to a short run. `book/guide/developing.md` says how to raise one.
"""

REVISIONS = {
    # SAC, the training loop and the evaluation.
    "learner": 1,
    # The simulator's wrapper, its task descriptions and its input features.
    "benchmark/continual-world": 1,
    "benchmark/metaworld-v1": 2,
    "benchmark/metaworld-v2": 1,
    "benchmark/brax-spring": 1,
    "benchmark/gym": 1,
    # A method also depends on the revision of any method that it subclasses.
    "method/ssde": 1,
    "method/ssde-released": 2,
    "method/ssde-plus": 1,
    "method/finetune": 1,
    "method/single-task": 1,
    "method/l2": 1,
    "method/ewc": 1,
    "method/mas": 1,
    "method/vcl": 1,
    "method/packnet": 1,
    "method/hat": 1,
    "method/cotasp": 2,
    "method/reservoir": 1,
    "method/agem": 1,
    "method/clonex": 1,
    "method/mtl": 1,
    "method/mtl-popart": 1,
    "method/csp": 1,
    "method/rewire": 1,
    "method/reset-distill": 1,
    "method/progressive": 1,
    "method/componet": 1,
    "method/recall": 1,
    # `ssde grapa`: its networks and training, its reading and splitting of images, and its methods.
    "learner/images": 1,
    "benchmark/images": 1,
    "method/images/grapa": 1,
    "method/images/grapa-reuse-all": 1,
    "method/images/grapa-fixed-rate": 1,
    "method/images/grapa-binary": 1,
    "method/images/packnet": 1,
    "method/images/lwf": 1,
    "method/images/separate": 1,
}


def revisions_of(*parts: str) -> dict[str, int]:
    return {part: REVISIONS[part] for part in parts}
