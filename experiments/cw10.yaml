# Tables 2, 3 (left) and 10; Figures 4 (right), 6 and 12: every method on ten tasks.
sequences: [cw10-v1]
preset: matched
seeds: [0, 1, 2, 3, 4]
groups:
  - methods: [ssde-released, ssde, cotasp, packnet, clonex]
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  - methods: [finetune, l2, ewc, mas, vcl, hat, reservoir, agem, mtl, mtl-popart]
  - { methods: [l2], set: { l2.coefficient: 1e5 } }
  - { methods: [finetune], set: { protocol.reset_critic: false } }
  - methods: [ssde-released, ssde, cotasp, packnet]
    preset: full
  - methods: [ssde-released, ssde, cotasp, packnet]
    sequences: [cw10]
    preset: laptop
paper:
  groups:
    - methods: [ssde-released, ssde, cotasp, packnet, clonex]
    - methods: [finetune, l2, ewc, mas, vcl, hat, reservoir, agem, mtl, mtl-popart]
    - methods: [ssde-released, cotasp, packnet]
      sequences: [cw10]
