"""A whole kind of run in one file: estimate each coin's chance of heads, a toss at a time."""

from dataclasses import dataclass

from ssde.plan import BaseConfig, BaseTrainer, Plan
from ssde.records.identity import Origin
from ssde.seeds import stream

COINS, TOSSES = {"fair": 0.5, "bent": 0.9}, 20


class Tosses(BaseTrainer):
    def __init__(self, seed, state):
        self.seed, self.heads, self.rows = seed, state["heads"], state["rows"]

    @property
    def steps(self):
        return len(self.heads)

    @property
    def tasks_finished(self):
        return self.steps // TOSSES

    def advance(self, save_point):
        name, chance = list(COINS.items())[self.tasks_finished]
        self.heads.append(stream(self.seed, name, self.steps).random() < chance)
        if self.steps % TOSSES == 0:
            share, position = sum(self.heads[-TOSSES:]) / TOSSES, self.tasks_finished
            self.rows["evaluations"].append([self.steps, position, position, name, TOSSES, share, share, share])

    def state(self):
        return {"heads": self.heads, "rows": self.rows}


@dataclass(frozen=True)
class Coins(BaseConfig, Plan):
    command = "tests.toy_run:Coins"

    def resolve(self):
        return self

    def record(self):
        names = {"method": self.method, "sequence": self.sequence, "preset": self.preset, "seed": self.seed}
        tasks = [{"env": name, "steps": TOSSES} for name in COINS]
        return names | {"benchmark": "coins", "tasks": tasks, "interleaved": False, "changes": {}}

    def origin(self, to_train, memo):
        return Origin()

    def start(self, folder, state):
        return Tosses(self.seed, state or {"heads": [], "rows": {"evaluations": [], "diagnostics": []}})
