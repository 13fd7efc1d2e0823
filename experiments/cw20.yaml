# Table 3, right: the ten tasks twice over. CW10's single-task runs are the reference for both passes.
preset: laptop
references: false
groups:
  - methods: [ssde]
    sequences: [cw20]
    seeds: [0]
  - methods: [single-task]
    sequences: [cw10]
    seeds: [0, 1, 2]
paper:
  seeds: [0, 1, 2, 3, 4]
  groups:
    - methods: [ssde, cotasp, packnet, clonex, finetune, l2, ewc, mas, vcl, hat, reservoir, agem, mtl, mtl-popart]
      sequences: [cw20-v1]
    - methods: [single-task]
      sequences: [cw10-v1]
