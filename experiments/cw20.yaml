# Table 3, right: the ten tasks twice over. CW10's single-task runs are the reference for both passes.
sequences: [cw20-v1]
preset: matched
seeds: [0, 1, 2, 3, 4]
references: false
groups:
  - methods: [ssde-released, cotasp, packnet, clonex]
  - methods: [finetune, l2, ewc, mas, vcl, hat, reservoir, agem, mtl, mtl-popart]
    seeds: [0, 1, 2]
  - methods: [single-task]
    sequences: [cw10-v1]
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
paper:
  groups:
    - methods: [ssde-released, cotasp, packnet, clonex, finetune, l2, ewc, mas, vcl, hat, reservoir, agem, mtl, mtl-popart]
    - methods: [single-task]
      sequences: [cw10-v1]
