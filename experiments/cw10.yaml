# Tables 2, 3 (left) and 10; Figures 4 (right), 6 and 12: every method on ten tasks.
groups:
  - methods: [ssde, ssde-released, cotasp, packnet, clonex]
    sequences: [cw10-v1]
    preset: matched
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  - methods: [finetune, l2, ewc, mas, vcl, hat, reservoir, agem, mtl, mtl-popart]
    sequences: [cw10-v1]
    preset: matched
    seeds: [0, 1, 2, 3, 4]
  - methods: [ssde, ssde-released, cotasp, packnet]
    sequences: [cw10]
    preset: laptop
    seeds: [0, 1, 2, 3, 4]
  - methods: [ssde, cotasp]
    sequences: [cw10-v1]
    preset: laptop
    seeds: [0, 1, 2, 3, 4]
paper:
  seeds: [0, 1, 2, 3, 4]
  groups:
    - methods: [ssde, cotasp, packnet, clonex, finetune, l2, ewc, mas, vcl, hat, reservoir, agem, mtl, mtl-popart]
      sequences: [cw10-v1]
    - methods: [ssde, cotasp, packnet]
      sequences: [cw10]
