# The runs that the book's verdicts rest on, in the order in which they are run: `make study`, `make study-left`.
# The rows, the seeds and the deciding settings were fixed before the first run. No seed is added to turn a verdict.
# The rules are in book/guide/results.md. A method with a coefficient waits for its search, in coefficients_cw.yaml.
sequences: [cw10-v1]
preset: matched
seeds: [0, 1, 2, 3, 4]
references: false
blocks:
  - name: Table 3's rivals
    decides: [1, 3, 4b, 5, 7, 13]
    groups:
      - { methods: [ssde-released], seeds: &ten [0, 1, 2, 3, 4, 5, 6, 7, 8, 9], keep_policy: "cw:stick-pull" }
      - { methods: [ssde, cotasp, packnet, clonex, single-task], seeds: *ten }
      # Two controls. Does a new task need new features? Can this setting show transfer at all?
      - { methods: [l2], set: &frozen_features { l2.coefficient: 1e5 } }
      - { methods: [finetune], set: &kept_critic { protocol.reset_critic: false } }

  - name: the paper's budget
    decides: [2]
    preset: full
    groups:
      - methods: [ssde-released, ssde, cotasp, packnet, single-task]
      - { methods: [l2], set: *frozen_features, seeds: [0, 1, 2] }

  - name: Table 4
    decides: [10, 11]
    methods: [ssde-released]
    groups:
      - { set: { ssde.beta: 1 }, seeds: *ten }
      - { set: { ssde.resets: false }, seeds: *ten }
      - { set: { ssde.task_dictionary: false }, seeds: *ten }
      - set: { ssde.beta: 1, ssde.resets: false }
      - set: { ssde.score: redo }
      # Two controls. The descriptions may not matter; and without the task dictionary a sub-network is also smaller.
      - set: { ssde.shuffle_descriptions: true }
      - set: { ssde.size_matched: true }

  - name: the rest of Table 3
    decides: [4a, 4c]
    methods: &baselines [finetune, l2, ewc, mas, vcl, hat, reservoir, agem, mtl, mtl-popart]

  - name: when capacity runs out
    groups:
      - { methods: [ssde-released, cotasp], set: { sac.sparse_width: 96 } }
      - { methods: [packnet, single-task], set: { sac.dense_width: 32 } }

  - name: Tables 6 and 7
    decides: [12]
    methods: [ssde-released]
    groups:
      - grid: { ssde.beta: [0.1, 0.5, 0.7] }
      - grid: { ssde.tau: [0.2, 0.4, 0.8] }

  - name: Table 1, on one machine
    decides: [6]
    sequences: [cw3]
    preset: quick
    methods: [ssde-released, cotasp, packnet]

  - name: Tables 2 and 10
    sequences: [cw10]
    preset: laptop
    methods: [ssde-released, ssde, cotasp, packnet, single-task]

  - name: Table 9
    decides: [14, 15]
    sequences: [halfcheetah-compositionality]
    preset: laptop
    groups:
      - methods: [ssde-released, ssde, csp, rewire, single-task]
      # Two controls: the first task's policy on all four tasks, and a reference that is not undertrained.
      - { methods: [single-task], set: { protocol.freeze_after: 1 } }
      - { methods: [single-task], set: { steps_per_task: 1000000 }, seeds: [0, 1, 2] }

  - name: CW20's rivals
    sequences: [cw20-v1]
    methods: [ssde-released, cotasp, packnet, clonex]

  - name: later methods
    groups:
      - methods: [reset-distill, progressive, componet, recall]
      - { methods: [packnet], set: *kept_critic }

  - name: the rest of CW20
    sequences: [cw20-v1]
    methods: *baselines
    seeds: [0, 1, 2]

  - name: the paper's own learner
    preset: paper
    seeds: [0, 1, 2]
    groups:
      - { methods: [single-task], sequences: [sequences/shelf-place.yaml] }
      - { methods: [ssde-released], sequences: [sequences/hammer.yaml] }

  - name: GRAPA
    decides: [17, 18, 19, 20]
    command: grapa
    sequences: [mfkt-subset]
    preset: laptop
    methods: [grapa, packnet, lwf, separate, grapa-reuse-all, grapa-fixed-rate, grapa-binary]
