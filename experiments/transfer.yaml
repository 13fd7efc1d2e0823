# Figures 1 and 7: how fast each method learns a new task, against single-task SAC.
groups:
  - methods: [ssde, ssde-released, cotasp, packnet, clonex]
    sequences: [cw10-v1]
    preset: matched
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  - methods: [finetune, l2, ewc, mas, vcl, hat, reservoir, agem]
    sequences: [cw10-v1]
    preset: matched
    seeds: [0, 1, 2, 3, 4]
  - methods: [ssde, ssde-released, cotasp, packnet]
    sequences: [cw10]
    preset: laptop
    seeds: [0, 1, 2, 3, 4]
paper:
  groups:
    - methods: [ssde-released, cotasp, packnet, clonex, finetune, l2, ewc, mas, vcl, hat, reservoir, agem]
      sequences: [cw10-v1]
      seeds: [0, 1, 2, 3, 4]
