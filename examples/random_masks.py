from ssde.methods.ssde import Ssde


class RandomMasks(Ssde):
    """SSDE in which each task gets a random third of every layer."""

    uses = ("task identity",)

    @classmethod
    def choose_units(cls, plan, rng):
        layers, width = plan.sac.actor_layers, plan.sac.sparse_width
        for _ in plan.sequence.tasks:
            yield [rng.permutation(width) < width // 3 for _ in range(layers)]
