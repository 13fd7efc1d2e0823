# The runs that the book's verdicts rest on, in the order in which they are run: `make study`, `make study-left`.
# The rows, the seeds and the deciding settings were fixed before the first run. No seed is added to turn a verdict.
# The rules are in book/guide/results.md.
sequences: [cw10-v1]
preset: matched
seeds: [0, 1, 2, 3, 4]
references: false
blocks:
  - name: Table 3's rivals
    decides: [1, 3, 4b, 5, 7, 13]
    seeds: &ten [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
    groups:
      - { methods: [ssde], keep_policy: stick-pull }
      - methods: [ssde-released, cotasp, packnet, clonex, single-task]

  - name: the rest of Table 3
    decides: [4a, 4c]
    methods: &baselines [finetune, l2, ewc, mas, vcl, hat, reservoir, agem, mtl, mtl-popart]

  - name: Table 4
    decides: [10, 11]
    methods: [ssde]
    seeds: *ten
    groups:
      - set: { ssde.beta: 1 }
      - set: { ssde.resets: false }
      - set: { ssde.beta: 1, ssde.resets: false }
      - set: { ssde.task_dictionary: false }
      - set: { ssde.score: redo }
      # Two controls. Without the task dictionary a sub-network is also smaller; and the descriptions may not matter.
      - set: { ssde.size_matched: true }
      - set: { ssde.shuffle_descriptions: true }

  - name: Tables 2 and 10
    sequences: [cw10]
    preset: laptop
    methods: [ssde, ssde-released, cotasp, packnet, single-task]

  - name: Tables 6 and 7
    decides: [12]
    methods: [ssde]
    groups:
      - grid: { ssde.beta: [0.1, 0.5, 0.7] }
      - grid: { ssde.tau: [0.2, 0.4, 0.8] }

  - name: Table 9
    decides: [14, 15]
    sequences: [halfcheetah-compositionality]
    preset: laptop
    groups:
      - methods: [ssde, ssde-released, csp, rewire, single-task]
      # Two controls: the first task's policy on all four tasks, and a reference that is not undertrained.
      - { methods: [single-task], set: { protocol.freeze_after: 1 } }
      - { methods: [single-task], set: { steps_per_task: 1000000 }, seeds: [0, 1, 2] }

  - name: GRAPA
    decides: [17, 18, 19, 20]
    command: grapa
    sequences: [mfkt-subset]
    preset: laptop
    methods: [grapa, packnet, lwf, separate, grapa-reuse-all, grapa-fixed-rate, grapa-binary]

  - name: CW20's rivals
    sequences: [cw20-v1]
    methods: [ssde, cotasp, packnet, clonex]

  - name: does scale matter?
    groups:
      - { methods: [ssde], preset: laptop, keep_policy: stick-pull }
      - { methods: [cotasp, single-task], preset: laptop }
      - methods: [ssde]
        keep_policy: stick-pull
        set: &nearer_the_paper { protocol.features: raw, protocol.action_repeat: 2, sac.discount: 0.98 }
      - { methods: [cotasp, single-task], set: *nearer_the_paper }

  - name: the rest of CW20
    sequences: [cw20-v1]
    methods: *baselines
    seeds: [0, 1, 2]

  - name: the paper preset learns
    sequences: [sequences/window-close-v1.yaml]
    preset: paper
    methods: [ssde]
    seeds: [0]
    set: { steps_per_task: 200000 }

  - name: Table 1, on one machine
    decides: [6]
    sequences: [cw3]
    preset: quick
    methods: [ssde, cotasp, packnet]
